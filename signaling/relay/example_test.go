package relay_test

import (
	"fmt"
	"log"

	"github.com/batonphys/baton/signaling"
	"github.com/batonphys/baton/signaling/relay"
)

func Example() {
	// On the internet: relay.Config{Listen: ":3478", PublicIP: ...}.
	turn, err := relay.Listen(relay.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer turn.Close()

	// Each peer that joins is now given credentials for the relay.
	rooms, err := signaling.New(signaling.Config{ICEServers: turn.ICEServers()})
	if err != nil {
		log.Fatal(err)
	}
	defer rooms.Close()

	fmt.Println(turn.Addr().Addr())
	// Output: 127.0.0.1
}
