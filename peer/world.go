package peer

import (
	"fmt"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/edits"
	"github.com/batonphys/baton/physics"
)

const (
	// maxCatchUp is the most time that one Update simulates. A longer hitch is
	// skipped, or a slow machine would fall ever further behind.
	maxCatchUp = 250 * time.Millisecond
	// tickSlack lets a tick run that rounding has put just after now.
	tickSlack = 5 * time.Microsecond
	// substepRate is the engine's substeps a second, unless the game says otherwise.
	// Contacts are as stiff as substeps are short, so at any tick rate a tower
	// stands as high.
	substepRate = 360
)

// World is a room whose objects the built-in physics engine simulates. It drives
// a [Session] with the calls that a game's own engine would make.
type World struct {
	*Room
	world *world
	calls worldCalls
	_     [0]func()
}

func (w *World) use() worldCalls {
	w.used = true
	return w.calls
}

// session is all that a world may ask of the room. A game's own engine has as much.
type session interface {
	roomCalls
	Ready() bool
	Self() ID
	Member(id ID) Member
	Protocol() int
	Now() time.Duration
	Holds(o ObjectID) bool
	Carrier(o ObjectID) ObjectID
	AvatarPart(side Side) ObjectID
	Inspect(o ObjectID) (View, bool)
	Describe(o ObjectID) (Def, error)
	Sweeps(dst []Sweep) []Sweep
	StopSweeps(sweeps []Sweep) error
	Supports(pairs []Pair)
	Grips(ours, dst []Grip) ([]Grip, error)
	Impacts(solved, dst []Impact) ([]Impact, error)
	Contacts(pairs []Pair, taken []ObjectID) []ObjectID
	Changes(dst []Change) []Change
	Grab(o ObjectID, side Side) error
	Release(o ObjectID, velocity, spin geom.Vec3) error
	Control(o ObjectID) (physics.JointControl, error)
	Break(o ObjectID) error
	CheckState(state geom.State) error
	CheckMove(o ObjectID) error
	checkCharacter(o ObjectID) error
	stride(o ObjectID, to geom.Pose) error
}

// world drives the engine. Of the room's calls, it has its own version of those in
// which the engine has a part.
type world struct {
	session
	settler  physics.Settler
	problems model.Journal
	closed   bool
	config   physics.Config
	physics  *physics.World
	editor   editor
	dt       float32

	clock  steadyClock
	rate   int64
	origin time.Duration // when tick 0 was due, on that clock
	next   int64         // the next tick
	steps  int64         // how many have been run

	bodies    map[ObjectID]*body
	byIndex   []*body // by physics.BodyID.Index
	joints    map[ObjectID]*joint
	waiting   []*joint // for a body to arrive
	byJoint   map[physics.JointID]*joint
	hands     []*hand
	made      uint64 // how many hands have been
	grips     []grip
	riders    []*body // those that are carried, and our characters
	player    player
	movers    []mover
	walkers   []walker
	held      []*body // in other players' hands, at this tick
	settled   []*body // gained at rest by the changes being applied
	surfacing []gain  // since the last step
	loads     []load  // on the lifts that those changes make jump

	contacts []physics.ContactEvent // of the last Update
	broken   []physics.JointID      // those that are not shared, in this Update

	// Scratch space, so that a steady tick allocates nothing.
	changes            []Change
	sweeps             []Sweep
	near               []physics.Pair
	pairs              []Pair
	taken              []ObjectID
	ids                []physics.BodyID
	parts, towing      []*body
	motions            []Motion
	impacts            []Impact
	ourGrips, allGrips []Grip
}

// NewWorld takes over a new session, whose own methods, from Tick to Commit, are
// then no longer the game's to call. The world has nothing in it, not even a floor:
// see [World.AddBody].
func NewWorld(s *Session, cfg physics.Config) (*World, error) {
	if s == nil || s.Room == nil || s.core.clock.started || s.world != nil {
		return nil, fmt.Errorf("%w: NewWorld needs a session that has not ticked, and has no world", ErrInvalid)
	}
	if cfg.Substeps == 0 {
		cfg.Substeps = (substepRate + s.TickRate() - 1) / s.TickRate()
	}
	engine, err := physics.NewWorld(cfg)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	w := &world{
		session: &Session{Room: newRoom(s.core, s.calls)}, config: cfg, physics: engine, rate: int64(s.TickRate()), dt: 1 / float32(s.TickRate()),
		bodies: map[ObjectID]*body{}, joints: map[ObjectID]*joint{}, byJoint: map[physics.JointID]*joint{},
	}
	edits.Watch(engine, w.edited)
	edits.Share(engine, w)
	edits.Judge(engine, w.breaks)
	s.calls, s.world = w, &World{Room: s.Room, world: w, calls: w}
	return s.world, nil
}

// Physics returns the engine, for queries and for moving bodies that are not
// shared. Act on shared objects through the World, and leave stepping to it: the
// room cannot follow a change made here, and reports it as a [Problem].
func (w *World) Physics() *physics.World { return w.world.physics }

// Body returns an object's body, or zero if it has none.
func (w *World) Body(o ObjectID) physics.BodyID { return w.use().Body(o) }

func (w *world) Body(o ObjectID) physics.BodyID {
	w.sync()
	if b := w.bodies[o]; b != nil {
		return b.id
	}
	return 0
}

// Object returns the shared object that a body belongs to, if there is one.
func (w *World) Object(id physics.BodyID) (ObjectID, bool) {
	if b := w.world.shared(id); b != nil {
		return b.object, true
	}
	return ObjectID{}, false
}

// ContactEvents appends what began and ceased to touch in the last Update, which
// may have run several of the engine's steps, or none.
func (w *World) ContactEvents(dst []physics.ContactEvent) []physics.ContactEvent {
	return append(dst, w.world.contacts...)
}

// Update runs the ticks that are due. Call it every frame, at any frame rate. If
// it is not called for over a second, the other peers adopt our objects, and
// our hands open.
func (w *World) Update(now time.Time) { w.use().Update(now) }

func (w *world) Update(now time.Time) {
	if w.closed {
		return
	}
	w.editor.begin()
	defer w.editor.end()
	at := w.clock.read(now)
	if w.next == 0 || at-w.due(w.next) > maxCatchUp {
		w.origin, w.next = at, 0
	}
	w.contacts, w.broken = w.contacts[:0], w.broken[:0]
	for _, h := range w.hands {
		h.note(at)
	}
	for due := w.due(w.next); due <= at+tickSlack; due = w.due(w.next) {
		// What the game set in this frame is where things are now, and the tick is
		// somewhere between that and the tick before.
		share := float32(1)
		if late := at - due; late > tickSlack {
			share = w.dt / (w.dt + float32(late.Seconds()))
		}
		w.step(due, share)
		w.next++
	}
}

func (w *world) due(tick int64) time.Duration {
	return w.origin + time.Duration(tick/w.rate)*time.Second + time.Duration(tick%w.rate*int64(time.Second)/w.rate)
}

// sessionTime returns a time on our clock as the session is given it.
func sessionTime(at time.Duration) time.Time { return time.Time{}.Add(at) }

func (w *world) Close() error {
	w.closed = true
	return w.session.Close()
}

// step runs one tick, in which what the game moves goes a share of its way.
func (w *world) step(now time.Duration, share float32) {
	w.sync()
	w.held, w.steps = w.held[:0], w.steps+1
	w.Tick(sessionTime(now))
	w.stopSweeps()
	w.sync()
	for _, h := range w.hands {
		h.advance(share)
	}
	w.driveAvatar(share)
	w.moveObjects(share)
	w.sync()
	w.moveCharacters()
	w.pullGrips()
	w.near = w.physics.NearPairs(w.dt, w.near[:0])
	w.findSupports()
	w.claimContacts()
	w.surface()
	w.seatRiders()
	w.leaveToHitters()
	w.physics.Step(w.dt)
	first := len(w.contacts)
	w.contacts = w.physics.ContactEvents(w.contacts)
	w.exchangeImpacts(first)
	w.commit()
	w.sync()
}

// claimContacts takes what our bodies are about to touch, and all that leans on it.
func (w *world) claimContacts() {
	w.pairs = w.pairs[:0]
	for _, p := range w.near {
		if a, b := w.shared(p.A), w.shared(p.B); a != nil && b != nil && (a.ours || b.ours) {
			w.pairs = append(w.pairs, Pair{a.object, b.object})
		}
	}
	// A held body counts even while it is still.
	for _, b := range w.held {
		w.pairWithNeighbours(b)
	}
	for _, h := range w.hands {
		w.pairWithNeighbours(w.bodies[h.object])
	}
	for len(w.pairs) > 0 {
		w.taken, w.pairs = w.Contacts(w.pairs, w.taken[:0]), w.pairs[:0]
		w.sync() // a claim may start from elsewhere than the body was following to
		for _, o := range w.taken {
			w.pairWithNeighbours(w.bodies[o])
		}
	}
	w.sync()
}

func (w *world) pairWithNeighbours(b *body) {
	if b == nil {
		return
	}
	w.ids = w.physics.Near(b.id, w.ids[:0])
	for _, id := range w.ids {
		if other := w.shared(id); other != nil {
			w.pairs = append(w.pairs, Pair{b.object, other.object})
		}
	}
}

func (w *world) commit() {
	w.ids, w.motions = w.physics.Moved(w.ids[:0]), w.motions[:0]
	for _, id := range w.ids {
		if b := w.shared(id); b != nil {
			w.motions = append(w.motions, Motion{b.object, w.physics.State(id)})
		}
	}
	if err := w.Commit(w.motions); err != nil {
		w.stopStrays()
	}
	w.settler.Settle(w.physics, w.dt)
}

// stopStrays halts the bodies that have left the space that can be sent, as one
// that falls off the floor does in the end.
func (w *world) stopStrays() {
	for _, m := range w.motions {
		if err := w.CheckState(m.State); err != nil {
			last, _ := w.Inspect(m.Object)
			id := w.bodies[m.Object].id
			w.report(m.Object, err, w.physics.Nudge(id, geom.State{Pose: last.Pose}), w.physics.Sleep(id))
		}
	}
}

// report tells the game of errors that no call of its own could return.
func (w *world) report(o ObjectID, errs ...error) {
	for _, err := range errs {
		if err != nil {
			w.problems.Emit(model.Event{Object: o, Err: fmt.Errorf("%v: %w", o, err)})
		}
	}
}

func (w *world) Events(dst []Event) []Event {
	dst = w.session.Events(dst)
	w.problems.Events(func(e model.Event) { dst = append(dst, Event{Kind: Problem, Object: e.Object, Err: e.Err}) })
	return dst
}
