package peer

import (
	"cmp"
	"fmt"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/replica"
)

// Tick begins a tick: it takes in what has arrived and applies the rules. A
// game with its own engine makes these calls [Config.TickRate] times a second,
// however many objects there are. A World makes them itself.
//
//	s.Tick(now)
//	s.Stop(castAgainstWalls(s.Sweeps(nil))) // optional
//	s.Contacts(nearPairs, nil)              // claim before solving
//	apply(s.Changes(nil))
//	engine.Step()
//	s.Commit(awakeBodies)
//
// When several ticks run in one frame, give each the time at which it was due.
func (s *Session) Tick(now time.Time) {
	if s.closed {
		return
	}
	if !s.ticking {
		s.start, s.ticking = now, true
	}
	s.members, s.roster = s.transport.Members(s.members[:0]), s.roster[:0]
	for i := range s.members {
		m := &s.members[i]
		s.roster = append(s.roster, replica.Member{ID: m.ID, Referee: m.Referee, Backlogged: m.Backlogged, WireBytes: m.WireBytes})
	}
	s.replica.Tick(s.local(now), s.roster)
}

// Sweep is a guess at where another peer's object has got to, made because its
// packets are late or it is a [Forecast].
type Sweep struct {
	Object Object
	// From is where it was last known to be.
	From geom.Pose
	// To is the guess.
	To geom.State
}

// Sweeps appends this tick's guesses. Call it straight after Tick, and hand them
// back to [Session.Stop]. If you do not, guesses may pass through walls.
func (s *Session) Sweeps(dst []Sweep) []Sweep {
	s.replica.Sweeps(func(w replica.Sweep) { dst = append(dst, Sweep(w)) })
	return dst
}

// Stop takes back every sweep, with To changed wherever the static world stops
// or turns the object. It returns the first error, and uses the other sweeps.
func (s *Session) Stop(sweeps []Sweep) (err error) {
	for i := range sweeps {
		err = cmp.Or(err, s.replica.Stop(sweeps[i].Object, sweeps[i].To))
	}
	return err
}

// Pair is two objects that are joined, within 2 cm, or may touch in this step.
type Pair struct{ A, B Object }

// Contacts takes the objects that our moving ones are about to touch, and so on
// through the pairs, so that they give way in this very step. Give it at least
// the pairs in which one object is awake or held. It appends to taken what it
// claimed: an engine that lists no sleeping pairs can call again with their
// neighbours. Pairs with an object that has gone are ignored.
func (s *Session) Contacts(pairs []Pair, taken []Object) []Object {
	for _, p := range pairs {
		s.replica.Near(p.A, p.B)
	}
	return s.replica.Touch(taken)
}

// Action says what an engine must do with an object's body.
type Action uint8

const (
	// Add creates it, as [Session.Describe] says. Another change follows at once.
	Add = Action(replica.Add)
	// Remove destroys it.
	Remove = Action(replica.Remove)
	// Simulate makes it dynamic and awake, with the state. It is ours.
	Simulate = Action(replica.Simulate)
	// Rest makes it dynamic and asleep, exactly at the state. It is ours.
	Rest = Action(replica.Rest)
	// Follow makes it kinematic, and moves it to the state during this step.
	Follow = Action(replica.Follow)
	// Place makes it kinematic, and puts it at the state without pushing anything.
	Place = Action(replica.Place)
)

// String returns the action's name in lower case.
func (a Action) String() string {
	return nameOf(a, "none", "add", "remove", "simulate", "rest", "follow", "place")
}

// Change is one instruction to a game's engine.
type Change struct {
	Object Object
	Action Action
	// Ours says that we own the object, and Held that it is in its owner's hand.
	// A Kinematic object follows or is placed even when it is ours.
	Ours, Held bool
	State      geom.State
}

// Changes appends what the engine must do, in order, to match the room. An
// object at rest costs nothing here.
func (s *Session) Changes(dst []Change) []Change {
	s.replica.Changes(func(c replica.Change) {
		dst = append(dst, Change{c.Object, Action(c.Action), c.Ours, c.Held, c.State})
	})
	return dst
}

// Motion is the state of an awake body after a step.
type Motion struct {
	Object Object
	State  geom.State
}

// Commit ends the tick, and sends. An object of ours that is left out has
// fallen asleep where it last was; objects that are not ours are ignored. It
// returns the first error, and uses the other states.
func (s *Session) Commit(awake []Motion) (err error) {
	if s.closed {
		return ErrClosed
	}
	for i := range awake {
		if bad := s.replica.Simulated(awake[i].Object, awake[i].State); bad != nil && err == nil {
			err = fmt.Errorf("committing %v: %w", awake[i].Object, bad)
		}
	}
	s.replica.Commit()
	return err
}
