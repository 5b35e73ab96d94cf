// Throw is the smallest Baton game client. It joins a room and, every three
// seconds, grabs the room's one cube and throws it. Run several at once:
//
//	go run ./examples/throw ws://127.0.0.1:8080/rooms/lobby
//
// With no address it starts a server of its own, and prints where to join it.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	session := must(peer.Join(ctx, roomURL(), peer.Config{}))
	defer session.Close()

	// Every player builds the same scene. The ground is local; the cube is shared.
	world := must(peer.NewWorld(session, physics.Config{}))
	must(world.AddBody(physics.BodyDef{
		Kind: physics.Static, Shape: physics.Box(geom.V(100, 1, 100)), Pose: geom.At(0, -0.5, 0),
	}))
	cube := must(world.Declare("cube", peer.Def{Body: physics.BodyDef{
		Shape: physics.Box(geom.V(0.2, 0.2, 0.2)), Mass: 1, Pose: geom.At(1, 0.1, 0),
	}}))
	hand := world.NewHand()

	frames := time.Tick(time.Second / 60)
	for frame := 0; ctx.Err() == nil; frame++ {
		now := <-frames
		world.Update(now)
		view, ok := world.View(cube, now)
		if !ok {
			continue // still catching up with the room
		}
		if frame%180 == 30 && hand.Move(view.Pose) == nil && hand.Grab(cube) == nil {
			velocity := geom.V(-view.Position.X, 6, -view.Position.Z) // up, and toward the middle
			fmt.Println("thrown:", hand.Throw(velocity, geom.V(0, 0, 3)) == nil)
		}
		if frame%15 == 0 && !view.Resting { // a game would draw it here
			fmt.Printf("cube at %5.2f, ours: %t\n", view.Position, view.Owner == world.Self())
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
