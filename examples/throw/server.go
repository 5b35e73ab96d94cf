package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"

	"github.com/batonphys/baton/signaling"
)

// roomURL returns the address on the command line. With none it starts a
// signaling server, which a real game would leave to `baton signal`.
func roomURL() string {
	if len(os.Args) > 1 {
		return os.Args[1]
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	server := must(signaling.New(signaling.Config{}))
	go func() { log.Fatal(http.Serve(listener, server)) }()
	url := fmt.Sprintf("ws://%s/rooms/lobby", listener.Addr())
	fmt.Println("Add a player with: go run ./examples/throw", url)
	return url
}
