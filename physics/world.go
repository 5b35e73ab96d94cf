package physics

import (
	"cmp"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model/edits"
	"github.com/batonphys/baton/physics/internal/crew"
	"github.com/batonphys/baton/physics/internal/lin"
	"github.com/batonphys/baton/physics/internal/wide"
)

type vec = geom.Vec3

// Config sets up a [World]. The zero Config works.
type Config struct {
	// Gravity, if zero, is 9.81 m/s² down; NoGravity asks for none.
	Gravity   geom.Vec3
	NoGravity bool
	// Substeps is how many parts a step is solved in, from 1 to 64; zero means
	// 4. More make stacks and joints stiffer, and cost more.
	Substeps int
	// NoSleep keeps bodies from falling asleep by themselves.
	NoSleep bool
	// NoSIMD solves contacts and joints without vector code. The results are the same.
	NoSIMD bool
	// Workers is how many threads share a large step, from 1 to 64, counting the one that
	// calls it; zero means 1. The results are the same.
	Workers int
}

const maxSubsteps = 64

// World is a set of bodies that can touch each other.
type World struct {
	state
	tell func(edits.Call, uint64)

	// The rest is working memory, on which no later step depends.
	examiner
	colliding
	ballasting
	jointing
	querying
	strider strider
	solver  wide.Solver
	loop    crew.Loop[*World]
	// dt is the length of the step under way.
	dt     float32
	strays []int32
	scouts []scouting
	seating
	regions regions
	// forces holds the acceleration of the body at each place.
	forces   []wide.Motion
	touches  []touch
	debris   []touch
	contacts []wide.Contact
	impacts  []impact
	rollers  []roller
	drives   []drive
	islands  []island
	watched  []int32
	watchers crew.Stages
	sensing  bitset
	moved    []BodyID
	events   []ContactEvent
	// crowding bodies are crowded and wait for their pairs. sunk ones may be jammed.
	crowding, sunk bitset
	buttresses     []buttress
	// passing says what each body is to pass through in the next step, if any does.
	passing []passage
	passed  []pass
	// recrowded is set whenever a body joins or leaves a crowd.
	recrowded bool
	// marks holds a stamp for each body.
	marks []uint32
	stamp uint32
	found []int32
	stack []int32
	forms [8]*form
}

// state is all that a [Snapshot] holds.
type state struct {
	gravity  vec
	substeps int32
	noSleep  bool
	// substep is the length of the last one, to which stored impulses belong.
	substep float32

	bodies    []body
	pairs     []pair
	joints    []joint
	grips     []grip
	walkers   []walker
	manifolds []wide.Manifold

	freeBodies, freePairs, freeJoints vacancies
	freeGrips                         bitset
	freeManifolds                     []int32

	// awake holds the dynamic bodies that are, and kinematic bodies with a move
	// to make. active holds at least the pairs of those.
	awake, active bitset
	// strayed bodies have new bounds and need their pairs found. placed bodies
	// were added or jumped, which sensors must hear of. coasting bodies are
	// kinematic, and report a velocity until the next step.
	strayed, placed, coasting bitset

	scenery, movers grove
	// pending events go out with the next step's.
	pending []ContactEvent
}

// NewWorld returns an empty world.
func NewWorld(cfg Config) (*World, error) {
	var c checker
	c.vector("Gravity", cfg.Gravity, maxRate)
	c.between("Substeps", float32(cfg.Substeps), 0, maxSubsteps)
	c.between("Workers", float32(cfg.Workers), 0, maxWorkers)
	if c.err != nil {
		return nil, c.err
	}
	w := &World{}
	w.solver.Crew.Hire(cfg.Workers)
	if !cfg.NoGravity {
		w.gravity = cmp.Or(cfg.Gravity, vec{Y: -9.81})
	}
	w.substeps, w.noSleep, w.solver.Portable = int32(cmp.Or(cfg.Substeps, 4)), cfg.NoSleep, cfg.NoSIMD
	return w, nil
}

// Gravity returns the acceleration of a falling body.
func (w *World) Gravity() geom.Vec3 { return w.gravity }

// Steps are from a microsecond to a second long.
const minStep, maxStep = 1e-6, 1

// Step moves the world on by dt seconds, which should be the same every time and
// no more than 1/30. It does nothing if dt is NaN or under a microsecond, and
// takes anything over a second as one.
func (w *World) Step(dt float32) {
	if !(dt >= minStep) {
		return
	}
	w.edited(edits.Step, 0)
	defer w.endPassing()
	w.seatWalkers()
	dt, w.broken = lin.Min(dt, maxStep), w.broken[:0]
	w.moved, w.events, w.pending = w.moved[:0], append(w.events[:0], w.pending...), w.pending[:0]
	for i := w.coasting.pop(); i >= 0; i = w.coasting.pop() {
		w.bodies[i].velocity, w.bodies[i].spin = vec{}, vec{}
	}
	if w.awake.count == 0 && w.placed.count == 0 && w.strayed.count == 0 {
		w.sortEvents()
		return
	}
	w.startWork()
	defer w.stopWork()
	w.predict(dt)
	w.recountCrowds()
	w.findPairs()
	w.events, w.pending = append(w.events, w.pending...), w.pending[:0]
	w.collide()
	w.freeJams()
	w.solve(dt)
	w.reportContacts()
	w.integrate()
	w.stopTunnelling()
	w.breakJoints(dt)
	w.sense()
	w.rest()
	w.sortEvents()
}

// Moved appends the dynamic bodies that the last step simulated, including those
// that fell asleep in it.
func (w *World) Moved(dst []BodyID) []BodyID {
	for _, id := range w.moved {
		if w.Has(id) {
			dst = append(dst, id)
		}
	}
	return dst
}

// newStamp returns a number that no body is marked with.
func (w *World) newStamp() uint32 {
	for len(w.marks) < len(w.bodies) {
		w.marks = append(w.marks, 0)
	}
	if w.stamp++; w.stamp == 0 {
		clear(w.marks)
		w.stamp = 1
	}
	return w.stamp
}
