package netsim_test

import (
	"fmt"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A player crashes with a cube in the air, and the other lets it land.
func Example() {
	network := netsim.New(1)
	if err := network.Set(netsim.Conditions{Delay: 50 * time.Millisecond, Loss: 0.05}); err != nil {
		panic(err)
	}
	start := func(endpoint *netsim.Endpoint) *peer.World {
		world := must(peer.NewWorld(must(peer.New(endpoint, peer.Config{})), physics.Config{}))
		floor := physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(20, 1, 20)), Pose: geom.At(0, -0.5, 0)}
		must(world.AddBody(floor))
		return world
	}
	unlucky := network.Join("ada")
	ada, bo := start(unlucky), start(network.Join("bo"))
	both := func(now time.Time) {
		ada.Update(now)
		bo.Update(now)
	}
	network.Run(2*time.Second, both)

	cube := must(ada.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Box(geom.V(1, 1, 1)), Pose: geom.At(0, 9, 0)}}))
	network.Run(300*time.Millisecond, both)
	unlucky.Crash()
	network.Run(4*time.Second, bo.Update)

	view, _ := bo.View(cube, network.Now())
	fmt.Printf("ours: %v, resting: %v, height: %.1f\n", view.Owner == bo.Self(), view.Resting, view.Position.Y)
	// Output: ours: true, resting: true, height: 0.5
}
