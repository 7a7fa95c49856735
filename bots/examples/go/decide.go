package main

// Your bot's brain. The plan: predict most for us, hoard cards, and make that come true.
// Every message is explained in the schema, game.proto and event.proto.

import (
	"slices"

	pb "bot/elf/v1"
)

// decide answers view.Prompt. events is all that has happened so far, should you count cards.
func decide(view *pb.View, events []*pb.Event) *pb.Move {
	switch view.Phase {
	case pb.Phase_PHASE_PREDICT:
		return predict(view)
	case pb.Phase_PHASE_DEAL:
		return deal(view)
	case pb.Phase_PHASE_CHALLENGE:
		return challenge(view)
	case pb.Phase_PHASE_DUEL:
		return duel(view)
	case pb.Phase_PHASE_AWARD:
		return award(view)
	default:
		return view.Prompt.DefaultMove // Always legal.
	}
}

// predict expects half of the stones to go round, starting with us, and two more for us.
func predict(view *pb.View) *pb.Move {
	stones := make([]int32, len(view.Players))
	for stone := range (view.Settings.Stones + 1) / 2 {
		stones[int(view.GetSeat()+stone)%len(stones)]++
	}
	stones[view.GetSeat()] += 2
	return &pb.Move{Kind: &pb.Move_Predict{Predict: &pb.Predict{Stones: stones}}}
}

// deal keeps every card.
func deal(view *pb.View) *pb.Move {
	seats := slices.Repeat([]int32{view.GetSeat()}, int(view.Settings.Stones))
	return &pb.Move{Kind: &pb.Move_Deal{Deal: &pb.Deal{Seats: seats}}}
}

// challenge takes a stone from whoever has too many, or else from the middle.
func challenge(view *pb.View) *pb.Move {
	stone := &pb.Challenge{}
	if extra := surplus(view); slices.Max(extra) > 0 {
		seat := int32(slices.Index(extra, slices.Max(extra)))
		stone.FromSeat = &seat
	}
	return &pb.Move{Kind: &pb.Move_Challenge{Challenge: stone}}
}

// duel plays the cheapest card that takes the lead, if a win would let us award the stone.
func duel(view *pb.View) *pb.Move {
	side, behind := pb.Side_SIDE_AGAINST, view.Duel.TotalFor-view.Duel.TotalAgainst
	if view.GetSeat() == view.GetChallenger() {
		side, behind = pb.Side_SIDE_FOR, -behind
	} else if view.Duel.Defender != nil && view.Duel.GetDefender() != view.GetSeat() {
		return view.Prompt.DefaultMove // In a duel, that is to pass.
	}
	for _, card := range view.Hand { // Lowest first.
		if 0 <= behind && behind < card.Value {
			return &pb.Move{Kind: &pb.Move_Play{Play: &pb.Play{Card: card, Side: side}}}
		}
	}
	return view.Prompt.DefaultMove
}

// award gives the stone to whoever is furthest below our prediction.
func award(view *pb.View) *pb.Move {
	extra := surplus(view)
	if view.Duel.FromSeat != nil {
		extra[view.Duel.GetFromSeat()]-- // It counts for its holder until now.
	}
	seat := int32(slices.Index(extra, slices.Min(extra)))
	return &pb.Move{Kind: &pb.Move_Award{Award: &pb.Award{Seat: seat}}}
}

// surplus is, by seat, the stones held less those that we predicted.
func surplus(view *pb.View) []int32 {
	extra := make([]int32, len(view.Players))
	for seat, player := range view.Players {
		extra[seat] = player.Stones - view.Prediction[seat]
	}
	return extra
}
