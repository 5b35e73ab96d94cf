package peer

import (
	"cmp"
	"fmt"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/replica"
	"github.com/batonphys/baton/internal/room/objects"
)

// Session synchronises a room's objects for a physics engine of the game's own,
// and knows no geometry. See [Session.Tick], or [NewWorld] for the built-in engine.
type Session struct {
	*Room
	_ [0]func()
}

// New returns a session on a transport, which it closes when it is closed.
func New(t Transport, cfg Config) (*Session, error) {
	if t == nil || t.Self() == 0 {
		return nil, fmt.Errorf("%w: New needs a transport with an id other than zero", ErrInvalid)
	}
	cfg, err := cfg.resolve()
	if err != nil {
		return nil, err
	}
	wires := &lagged{Transport: t, period: time.Second / time.Duration(cfg.TickRate)}
	c := &core{transport: wires, lagged: wires, config: cfg, members: members{present: t.Members(nil)}}
	if c.Replica, err = replica.New(wires, cfg.replica(t.Self())); err != nil {
		return nil, err
	}
	c.points = newPoints(c.Replica)
	c.Local.Watcher = c.members.find(t.Self()).Watcher // a game may act before its first tick
	c.inboxes.rest = inbox{all: &c.inboxes, mail: &c.Mail.Inbox}
	return &Session{Room: newRoom(c, c)}, nil
}

// Tick begins a tick: it takes in what has arrived and applies the rules. A
// game with its own engine makes these calls [Config.TickRate] times a second,
// however many objects there are. A World makes them itself.
//
//	s.Tick(now)
//	s.StopSweeps(castAgainstWalls(s.Sweeps(nil))) // optional
//	s.Contacts(nearPairs, nil)                    // claim before solving
//	apply(s.Changes(nil))
//	engine.Step()
//	s.Commit(awakeBodies)
//
// When several ticks run in one frame, give each the time at which it was due.
// The game's clock may start anywhere, and may jump.
func (s *Session) Tick(now time.Time) { s.use().Tick(now) }

func (c *core) Tick(now time.Time) {
	if !c.Local.Closed {
		c.reportRefusal()
		at := c.clock.read(now)
		c.lagged.advance(at)
		c.Replica.Tick(at, c.members.read(c.transport))
		c.limitLinks()
	}
}

// Sweep is a guess at where another peer's object has got to, made because its
// packets are late or it is a [Forecast].
type Sweep struct {
	Object ObjectID
	// From is where it was last known to be.
	From geom.Pose
	// To is the guess.
	To geom.State
}

// Sweeps appends this tick's guesses. Call it straight after Tick, and hand them
// back to [Session.StopSweeps]. If you do not, guesses may pass through walls.
func (s *Session) Sweeps(dst []Sweep) []Sweep {
	s.core.Player.Sweeps(func(o ObjectID, from geom.Pose, to geom.State) { dst = append(dst, Sweep{o, from, to}) })
	return dst
}

// StopSweeps takes back every sweep, with To changed wherever the static world
// stops or turns the object. It returns the first error, and uses the other sweeps.
func (s *Session) StopSweeps(sweeps []Sweep) (err error) {
	for i := range sweeps {
		err = cmp.Or(err, s.core.Player.Stop(sweeps[i].Object, sweeps[i].To))
	}
	return err
}

// Pair is two objects that are joined, within 2 cm, or may touch in this step.
type Pair struct{ A, B ObjectID }

// Contacts takes the objects that our moving ones are about to touch, and so on
// through the pairs, so that they give way in this very step. Give it at least
// the pairs in which one object is awake or held. It appends to taken what it
// claimed: an engine that lists no sleeping pairs can call again with their
// neighbours. Pairs with an object that has gone are ignored.
func (s *Session) Contacts(pairs []Pair, taken []ObjectID) []ObjectID {
	for _, p := range pairs {
		s.core.Touches.Near(p.A, p.B)
	}
	return s.core.Touches.Spread(taken)
}

// Action says what an engine must do with an object's body. These six are all
// that there will be.
type Action model.Action

const (
	// Add creates it, as [Room.Describe] says. Another change follows at once.
	Add = Action(model.Add)
	// Remove destroys it. After a Redefine, an Add follows.
	Remove = Action(model.Remove)
	// Simulate makes it dynamic and awake, with the state. It is ours, or a proxy.
	Simulate = Action(model.Simulate)
	// Rest makes it dynamic and asleep, exactly at the state. It is ours.
	Rest = Action(model.Rest)
	// Follow makes it kinematic, and moves it to the state during this step.
	Follow = Action(model.Follow)
	// Place makes it kinematic, and puts it at the state without pushing anything.
	Place = Action(model.Place)
)

// String returns the action's name in lower case.
func (a Action) String() string { return model.Action(a).String() }

// Change is one instruction to a game's engine.
type Change struct {
	Object ObjectID
	Action Action
	// Ours says that we own the object, and Held that it is in its owner's hand.
	// A Kinematic or attached object follows or is placed even when it is ours.
	Ours, Held bool
	State      geom.State

	// These are set only for an engine that has opted in: see [Session.Supports].
	//
	// Proxy says that another player's object is to be simulated for now, so that it meets
	// ours with its true mass. Commit it as one of ours. It ends with any other action.
	// Carried says that it rides on a [Room.Carrier]. While it is kinematic, it must pass
	// through that, what that rides on in turn, and what is joined to them.
	Proxy, Carried bool

	// Controlled says that the object is a joint whose [Room.Control] is not the one that the
	// engine has. Set that, and wake the joint's bodies. The Action means nothing for a joint.
	Controlled bool
}

// hover is how far above our carrier an engine that has not opted in is given another
// player's load, which would otherwise pin it down with infinite mass.
const hover = 0.01

// Changes appends what the engine must do, in order, to match the room. An
// object at rest costs nothing here.
func (s *Session) Changes(dst []Change) []Change {
	c := s.core
	c.Player.Show()
	c.Player.Carry()
	c.Table.Engine.Changes(func(o *objects.Object, a model.Action) {
		change := Change{Object: o.Record.ID, Action: Action(a), Ours: o.Ours(), Held: o.Gripped(), State: o.Shown}
		if c.Local.OptedIn {
			if change.Proxy, change.Carried = o.Proxy != nil, o.Record.Relative(); change.Proxy {
				change.State = *o.Proxy
			}
		} else if carrier := c.Player.Carrier(o); carrier != nil && carrier.Ours() && carrier.Dynamic() && !o.Ours() {
			change.State.Position = change.State.Position.Sub(c.config.Gravity.Unit().Scale(hover))
		}
		if !o.Record.Resting || c.Player.Following(o) || change.Proxy {
			change.State = c.Player.Restrain(o, change.State)
		}
		change.Controlled = c.Controls.Feed(o, a)
		dst = append(dst, change)
	})
	return dst
}

// Motion is the state of an awake body after a step.
type Motion struct {
	Object ObjectID
	State  geom.State
}

// Commit ends the tick, and sends. An object of ours that is left out has
// fallen asleep where it last was; objects that are not ours, or proxies, are
// ignored. It
// returns the first error, and uses the other states.
func (s *Session) Commit(awake []Motion) (err error) { return s.use().Commit(awake) }

func (c *core) Commit(awake []Motion) (err error) {
	if c.Local.Closed {
		return ErrClosed
	}
	for i := range awake {
		if bad := c.Claims.Simulated(awake[i].Object, awake[i].State); bad != nil && err == nil {
			err = fmt.Errorf("committing %v: %w", awake[i].Object, bad)
		}
	}
	c.Replica.Commit()
	return err
}

// Grab takes an object in hand, at once, and locks it against other players. If
// another grabbed it earlier without our having heard, a [Dropped] event follows.
// With a side, other players draw the object locked to that hand of our avatar.
// It returns [ErrHeld] if another player holds the object or anything joined to it,
// unless that is [Cooperative] and the engine has opted in. The game's engine does the holding.
func (s *Session) Grab(o ObjectID, side Side) error {
	switch side {
	case SideNone:
		return s.core.Actions.Grab(o, 0)
	case SideLeft, SideRight:
		return s.core.Actions.Grab(o, s.core.avatar.parts[side].Counter)
	}
	return fmt.Errorf("%w: side %d; use SideNone, SideLeft or SideRight", ErrInvalid, side)
}

// Release lets go of an object, which leaves at this velocity and spin and stays ours.
func (s *Session) Release(o ObjectID, velocity, spin geom.Vec3) error {
	return s.core.Actions.Release(o, velocity, spin)
}

// CheckState returns an error unless a state can be sent: it is finite, and near
// enough to the origin. Commit, Move and the like return the same.
func (s *Session) CheckState(state geom.State) error { return s.core.checkState(state) }

func (c *core) checkState(state geom.State) error {
	_, err := c.Table.Space.Sound(state)
	return err
}

// CheckMove returns the error that [Room.Move] would for an object, without moving
// it: for an engine that spreads a frame's move over its ticks.
func (s *Session) CheckMove(o ObjectID) error {
	_, err := s.core.Driver.Reach(o)
	return err
}
