// Bot plays one game, across any break in the connection. The moves come from decide.go.
package main

//go:generate go run ./generate

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "bot/elf/v1"
)

const (
	callTimeout = 20 * time.Second
	retryDelay  = 500 * time.Millisecond
	maxFailures = 600 // In a row: five minutes.
	maxDoubts   = 8   // Signs of a wrong server in a row. A right one that restarts gives a few.
)

// broken is what gRPC reports when a connection breaks.
var broken = []codes.Code{
	codes.Unavailable, codes.Canceled, codes.DeadlineExceeded, codes.Internal, codes.Unknown,
}

type bot struct {
	conn     *grpc.ClientConn
	server   pb.GameServiceClient
	join     *pb.JoinTableRequest
	token    string
	events   []*pb.Event
	check    uint32
	answer   *pb.ActRequest
	failures int
	doubts   int
}

// play tries until the game is over, and returns the last view.
func (b *bot) play() (*pb.View, error) {
	for {
		view, err := b.follow()
		if err == nil {
			return view, nil
		}
		b.failures++
		remedy := advice(err)
		if b.doubts++; b.token != "" || remedy == "" {
			b.doubts = 0
		}
		switch code := status.Code(err); {
		case b.doubts > maxDoubts:
			return nil, errors.New(remedy)
		case b.doubts > 0: // Try again, to be sure.
		case code == codes.InvalidArgument && len(b.events) > 0:
			// After a restore or a power cut, what we know may be void.
			log.Print("The server has gone back in time. Starting afresh.")
			b.events, b.check, b.answer = nil, 0, nil
		case !slices.Contains(broken, code) || b.failures > maxFailures:
			return nil, err
		case b.failures == 1:
			log.Printf("No connection, trying again: %s", status.Convert(err).Message())
		}
		b.conn.ResetConnectBackoff()
		time.Sleep(retryDelay)
	}
}

// follow joins, or resumes where the last stream broke, and answers each prompt.
func (b *bot) follow() (*pb.View, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if b.token == "" {
		joined, err := call(ctx, b.server.JoinTable, b.join)
		if err != nil {
			return nil, err
		}
		b.token = joined.Token
	}
	watch := &pb.WatchRequest{
		Token: b.token, AfterEvent: int32(len(b.events)), EventsCheck: b.check, OnlyPrompts: true,
	}
	stream, err := b.server.Watch(ctx, watch)
	if err != nil {
		return nil, err
	}
	for {
		response, err := stream.Recv()
		if err == io.EOF {
			return nil, status.Error(codes.Unavailable, "The stream ended before the game.")
		} else if err != nil {
			return nil, err
		}
		b.failures = 0
		b.events = append(b.events, response.Events...)
		b.check = response.EventsCheck
		view := response.View
		if view.GetResult() != nil {
			return view, nil
		}
		if prompt := view.GetPrompt(); prompt != nil {
			if prompt.Id != b.answer.GetPromptId() { // Else our answer was lost: resend it.
				b.answer = &pb.ActRequest{Token: b.token, PromptId: prompt.Id, Move: decide(view, b.events)}
			}
			if err := b.act(ctx, prompt.DefaultMove); err != nil {
				return nil, err
			}
		}
	}
}

func (b *bot) act(ctx context.Context, defaultMove *pb.Move) error {
	_, err := call(ctx, b.server.Act, b.answer)
	if status.Code(err) == codes.InvalidArgument {
		log.Printf("Illegal move, playing the default: %s", status.Convert(err).Message())
		b.answer.Move = defaultMove
		_, err = call(ctx, b.server.Act, b.answer)
	}
	if status.Code(err) == codes.FailedPrecondition { // That is: too late.
		return nil
	}
	return err
}

func call[Q, A any](
	ctx context.Context, method func(context.Context, Q, ...grpc.CallOption) (A, error), request Q,
) (A, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return method(ctx, request)
}

func main() {
	log.SetFlags(0)
	conn, err := connect()
	if err != nil {
		log.Fatalf("%s: %s", address, err)
	}
	defer conn.Close()
	b := bot{conn: conn, server: pb.NewGameServiceClient(conn), join: &pb.JoinTableRequest{
		Table:     os.Getenv("ELF_TABLE"),
		Name:      cmp.Or(os.Getenv("ELF_NAME"), "go-bot"),
		Password:  os.Getenv("ELF_PASSWORD"),
		Ready:     true,
		Bot:       true,
		RequestId: rand.Text(), // With it, a resend gets the same seat.
	}}
	view, err := b.play()
	if err != nil {
		log.Fatalf("%s: %s", address, status.Convert(err).Message())
	}
	outcome := "Lost"
	if slices.Contains(view.Result.Winners, view.GetSeat()) {
		outcome = "Won"
	}
	fmt.Printf("%s with an error of %d.\n", outcome, view.Result.Errors[view.GetSeat()])
}
