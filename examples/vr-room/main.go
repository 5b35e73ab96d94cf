// Command vr-room serves a room of things to stack, throw and pass, for a WebXR
// headset or a mouse, with scripted players for company. Run it from a checkout:
//
//	go run ./examples/vr-room
//	go run ./examples/vr-room --listen :8443 --tls   # for a headset on your network
//
// The game is in web/. examples/README.md describes it.
package main

import "github.com/batonphys/baton/internal/app/webhost"

func main() {
	webhost.Main(webhost.Game{Name: "vr-room", Bots: 3, NewBot: newBot})
}
