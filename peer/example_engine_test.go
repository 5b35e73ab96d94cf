package peer_test

import (
	"fmt"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// dropEngine stands for a game's own engine. Its bodies are points that fall to the floor.
type dropEngine struct{ awake []peer.Motion }

func (e *dropEngine) apply(changes []peer.Change) {
	for _, c := range changes {
		if c.Action == peer.Simulate {
			e.awake = append(e.awake, peer.Motion{Object: c.Object, State: c.State})
		}
	}
}

func (e *dropEngine) step() []peer.Motion {
	awake := e.awake[:0]
	for _, m := range e.awake {
		if s := &m.State; s.Position.Y > 0 {
			s.Velocity.Y -= 9.81 / 90
			s.Position.Y = max(0, s.Position.Y+s.Velocity.Y/90)
			awake = append(awake, m)
		}
	}
	e.awake = awake
	return awake
}

func (e *dropEngine) nearPairs() []peer.Pair { return nil }

func (e *dropEngine) stopAtWalls(sweeps []peer.Sweep) []peer.Sweep {
	for i := range sweeps {
		sweeps[i].To.Position.Y = max(0, sweeps[i].To.Position.Y)
	}
	return sweeps
}

func tickWithEngine(s *peer.Session, engine *dropEngine, now time.Time) {
	s.Tick(now)
	check(s.StopSweeps(engine.stopAtWalls(s.Sweeps(nil))))
	s.Contacts(engine.nearPairs(), nil) // claim before solving
	engine.apply(s.Changes(nil))
	check(s.Commit(engine.step()))
}

func ExampleSession_Tick() {
	network := netsim.New(1)
	ann, ben := ok(peer.New(network.Join("ann"), peer.Config{})), ok(peer.New(network.Join("ben"), peer.Config{}))
	var anns, bens dropEngine
	frame := func(now time.Time) {
		tickWithEngine(ann, &anns, now)
		tickWithEngine(ben, &bens, now)
	}
	network.Run(time.Second, frame)
	stone, err := ann.Spawn(peer.Def{Body: physics.BodyDef{Pose: geom.At(1, 3, 0)}})
	check(err)
	network.Run(2*time.Second, frame)
	v, _ := ben.View(stone, network.Now())
	fmt.Printf("%.2f %.2f %v\n", v.Position.X, v.Position.Y, v.Resting)
	// Output: 1.00 0.00 true
}
