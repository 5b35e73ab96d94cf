package natsbus_test

import (
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/batonphys/baton/signaling"
	"github.com/batonphys/baton/signaling/natsbus"
)

// Run this on any number of machines, behind any load balancer.
func Example() {
	bus, err := natsbus.Connect(natsbus.Config{URL: "nats://127.0.0.1:4222"})
	if err != nil {
		log.Fatal(err)
	}
	defer bus.Close()
	rooms, err := signaling.New(signaling.Config{Bus: bus})
	if err != nil {
		log.Fatal(err)
	}
	defer rooms.Close()

	server := &http.Server{Addr: "127.0.0.1:8080", Handler: rooms, ReadHeaderTimeout: 5 * time.Second}
	log.Print(server.ListenAndServe())
}

// A prefix is the start of a subject, and may hold no wildcard.
func ExampleConnect_prefix() {
	_, err := natsbus.Connect(natsbus.Config{Prefix: "games.*"})
	fmt.Println(err)
	// Output: natsbus: "games.*" cannot begin a subject
}
