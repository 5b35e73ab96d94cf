package scene

import (
	"fmt"
	"io"
	"time"

	"github.com/batonphys/baton/internal/app/demo/game"
	"github.com/batonphys/baton/internal/app/football"
	"github.com/batonphys/baton/lockstep"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/predict"
)

// patience is the ticks for which a game with no majority waits before it plays on.
const patience = 3 * football.TickRate

type shared struct {
	*football.Shared
	io.Closer // ends the recording
	world     *peer.World
}

func newShared(setup game.Setup) (mode, error) {
	world, recording, err := setup.NewWorld(football.Name)
	if err != nil {
		return nil, err
	}
	for _, def := range football.Scenery() {
		if _, err := world.AddBody(def); err != nil {
			return nil, err
		}
	}
	g, err := football.NewShared(world)
	return &shared{Shared: g, Closer: recording, world: world}, err
}

func (g *shared) tend(playing bool) error {
	if playing {
		return g.Enter()
	}
	return nil
}

func (g *shared) settled(now time.Time) *football.View { return g.Draw(now) }

func (g *shared) Ticks() uint64 { return g.world.Stats().Ticks }

func (g *shared) note() string {
	return fmt.Sprintf("took the ball %d times", g.world.Stats().Transfers)
}

type refereed struct {
	*football.Refereed
	setup  game.Setup
	stuck  int
	events []predict.Event
}

func newRefereed(setup game.Setup) (mode, error) {
	g, err := football.NewRefereed(setup.Session, setup.Headless)
	return &refereed{Refereed: g, setup: setup}, err
}

func (g *refereed) tend(bool) error {
	g.events = g.Match.Events(g.events[:0])
	for _, e := range g.events {
		switch {
		case e.Kind == predict.RefereeChanged && e.Peer == g.setup.Session.Self():
			g.setup.Did("refereed", "the game")
		case e.Kind == predict.Problem || e.Kind == predict.Stalled:
			g.setup.Did("noticed", e.Err.Error())
		}
	}
	if g.stuck++; g.Match.Status().Err == nil {
		g.stuck = 0
	} else if g.stuck > patience {
		_ = g.Match.PlayOn() // with no candidate it may not, and waits on
	}
	return nil
}

func (g *refereed) settled(time.Time) *football.View {
	v := g.Exact()
	v.Resting = v.Resting && g.Match.Status().Referee != 0
	return v
}

func (g *refereed) note() string {
	if g.Match.Status().Referee == g.setup.Session.Self() {
		return "the referee"
	}
	return fmt.Sprintf("%d corrections", g.Match.Stats().Corrections)
}

func (g *refereed) Close() error {
	return g.Match.Close()
}

type stepped struct {
	*football.Lockstep
	setup  game.Setup
	stuck  int
	events []lockstep.Event
}

func newLockstep(setup game.Setup) (mode, error) {
	cfg := football.LockstepConfig()
	cfg.Record = setup.Record
	g, err := football.NewLockstep(setup.Session, cfg)
	return &stepped{Lockstep: g, setup: setup}, err
}

func (g *stepped) tend(bool) error {
	g.events = g.Match.Events(g.events[:0])
	for _, e := range g.events {
		switch e.Kind {
		case lockstep.Diverged, lockstep.Disputed:
			// Repair would hide it from the comparison at the end.
			return fmt.Errorf("%w at tick %d", lockstep.ErrDiverged, e.Tick)
		case lockstep.Problem, lockstep.Stalled:
			g.setup.Did("noticed", e.Err.Error())
		}
	}
	if g.stuck++; g.Match.Status().Err == nil {
		g.stuck = 0
	} else if g.stuck > patience {
		_ = g.Match.PlayOn() // a minority may not, and waits on
	}
	return nil
}

func (g *stepped) settled(time.Time) *football.View {
	v := g.Exact()
	v.Resting = v.Resting && g.Match.Status().Seat >= 0
	return v
}

func (g *stepped) note() string {
	if s := g.Match.Status(); s.Phase != lockstep.Playing && s.Phase != lockstep.Waiting {
		return s.Phase.String()
	}
	return fmt.Sprintf("%d rollbacks", g.Match.Stats().Rollbacks)
}

func (g *stepped) Close() error { return g.Match.Close() }
