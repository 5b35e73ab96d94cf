package scenario

import (
	"fmt"
	"math"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// A probe is a body on which nothing acts but nudges, so its velocity is their sum. Each
// nudge is a digit of that: a unit along x, y or z, and then four units along each.
const (
	mostNudges = 6
	nudgeBase  = 4
	// nudgeUnit is in metres a second, and nudgeError is more units than rounding adds up
	// to, even on a link so full that states are rough.
	nudgeUnit, nudgeError = 4, 0.25
)

// tally is how often a state has each of a probe's nudges.
type tally [mostNudges]int

func nudgeVelocity(digit int) geom.Vec3 {
	axis := [...]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}[digit%3]
	return axis.Scale(nudgeUnit * float32(math.Pow(nudgeBase, float64(digit/3))))
}

func tallyOf(velocity geom.Vec3) (t tally, err error) {
	for axis, speed := range [...]float32{velocity.X, velocity.Y, velocity.Z} {
		speed /= nudgeUnit
		whole := math.Round(float64(speed))
		if whole < 0 || math.Abs(whole-float64(speed)) > nudgeError {
			return t, fmt.Errorf("moves at %s, which no whole nudges add up to", place(velocity))
		}
		t[axis], t[axis+3] = int(whole)%nudgeBase, int(whole)/nudgeBase
	}
	return t, nil
}

// probe is what has been done to one.
type probe struct {
	nudges [mostNudges]*nudge // nil until it is made
	seen   []tally            // on any peer
}

type nudge struct {
	by   *player
	tick int
	at   time.Duration // the sender's room time
	err  error
}

func readProbe(a *args, s *Scenario) {
	name := a.word("the probe's name")
	if s.objectNames[name] {
		a.failf("%q is also an object's name", name)
	}
	s.declare(a, name, peer.Def{Body: physics.BodyDef{
		Shape: physics.Sphere(0.2), Pose: geom.At(10*float32(len(s.objects)), 100, 0), Mass: 1, Weightless: true, Ignore: math.MaxUint32,
	}})
}

// objectOrProbe takes a name for a line that leaves a probe's velocity alone.
func (a *args) objectOrProbe() string {
	name := a.word("the object's name")
	if _, is := a.scenario.nudges[name]; is {
		return name
	}
	return a.knownObject(name)
}

func readNudge(a *args) action {
	name := a.word("the probe's name")
	digit, is := a.scenario.nudges[name]
	switch {
	case !is:
		a.failf("there is no probe %q", name)
	case digit == mostNudges:
		a.failf("a probe takes at most %d nudges; add another", mostNudges)
	default:
		a.scenario.nudges[name]++
	}
	velocity, impulse, wild := nudgeVelocity(digit), a.flag("impulse"), a.flag("wild")
	if impulse && wild {
		a.failf("only a push can be wild")
	}
	return onObject(name, func(r *run, p *player, id peer.ObjectID) (err error) {
		o := r.byID[id]
		switch v, _ := p.see(o); {
		case impulse:
			err = r.callNewer(p, "ApplyImpulse", func() error { return p.world.ApplyImpulse(id, velocity, v.Position) })
		case wild:
			err = r.call(p, "Push", func() error { return p.world.Push(id, velocity, geom.V(0, 2*model.Absurd, 0)) })
		default:
			err = r.call(p, "Push", func() error { return p.world.Push(id, velocity, geom.Vec3{}) })
		}
		r.noteNudge(p, o, digit, err)
		if wild && err != nil {
			return fmt.Errorf("%w: %w", errUnfit, err)
		}
		return err
	})
}

func (r *run) noteNudge(p *player, o *object, digit int, err error) {
	o.probe.nudges[digit] = &nudge{p, r.tick, p.world.Now(), err}
	if err == nil {
		r.did(p, o.id, touched)
		// Its peer may freeze before it next draws.
		is, _ := p.inspect(o.id)
		if t, err := tallyOf(is.State.Velocity); err == nil {
			o.probe.seen = append(o.probe.seen, t)
		}
	}
}
