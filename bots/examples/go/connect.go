package main

// Opens the channel, with TLS if the environment asks for it, and knows a wrong kind of server.

import (
	"cmp"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"
)

var (
	address = cmp.Or(os.Getenv("ELF_ADDRESS"), "localhost:50051")
	ca      = os.Getenv("ELF_TLS_CA")
	useTLS  = ca != "" || cmp.Or(os.Getenv("ELF_TLS"), "0") != "0"
)

func connect() (*grpc.ClientConn, error) {
	security := insecure.NewCredentials()
	if ca != "" {
		var err error
		if security, err = credentials.NewClientTLSFromFile(ca, ""); err != nil {
			log.Fatalf("%s: No certificate can be read there, so set ELF_TLS_CA to a PEM file.", ca)
		}
	} else if useTLS {
		security = credentials.NewTLS(nil)
	}
	return grpc.NewClient(address,
		grpc.WithTransportCredentials(security),
		// Notice a dead link in 15 seconds.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 5 * time.Second}),
		grpc.WithDisableServiceConfig(),
		grpc.WithNoProxy(),
	)
}

// advice is what to change, if a failed join looks like the wrong server. gRPC tells only in prose.
func advice(err error) string {
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(err.Error(), p) })
	}
	foreign := []codes.Code{codes.Unimplemented, codes.Unknown, codes.Internal}
	switch {
	case says("certificate is valid for", "not valid for any names", "IP SANs", "use SANs"):
		return "Its certificate is for another name, so use that name in ELF_ADDRESS."
	case says("failed to verify certificate"):
		return "Its certificate is unknown or expired, so set ELF_TLS_CA to a valid one from its host."
	case slices.Contains(foreign, status.Code(err)) || says("frame too large", "ALPN", "no application protocol"):
		return "It is no game server, so use the port of elf-server in ELF_ADDRESS."
	case !says("handshake failed", "server preface", "reset by peer", "broken pipe"):
		return ""
	case useTLS:
		return "It does not answer in TLS, so unset ELF_TLS and ELF_TLS_CA, or check the port."
	default:
		return "It hangs up as a TLS server would, so set ELF_TLS=1 or ELF_TLS_CA, or check the port."
	}
}
