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

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A player crashes with a cube in the air, and the other lets it land.
func Example() {
	floor := physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(20, 1, 20)), Pose: geom.At(0, -0.5, 0)}
	falling := peer.Def{Body: physics.BodyDef{Shape: physics.Box(geom.V(1, 1, 1)), Pose: geom.At(0, 9, 0)}}

	network := netsim.New(1) // the seed
	check(network.Set(netsim.Conditions{Delay: 50 * time.Millisecond, Loss: 0.05}))
	start := func(endpoint *netsim.Endpoint) *peer.World {
		session := must(peer.New(endpoint, peer.Config{})) // in place of peer.Join
		world := must(peer.NewWorld(session, physics.Config{}))
		must(world.AddBody(floor))
		return world
	}
	unlucky := network.Join("ada")
	ada, bo := start(unlucky), start(network.Join("bo"))
	both := func(now time.Time) { ada.Update(now); bo.Update(now) }
	if !network.RunUntil(5*time.Second, both, func() bool { return ada.Ready() && bo.Ready() }) {
		panic("the room never formed")
	}

	cube := must(ada.Spawn(falling))
	network.Run(300*time.Millisecond, both)
	unlucky.Crash()
	network.Run(4*time.Second, bo.Update)
	view, _ := bo.View(cube, network.Now()) // bo has adopted it, and it has landed

	fmt.Printf("ours: %v, resting: %v, height: %.1f\n", view.Owner == bo.Self(), view.Resting, view.Position.Y)
	// Output: ours: true, resting: true, height: 0.5
}
