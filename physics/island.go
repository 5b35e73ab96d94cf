package physics

import (
	"iter"
	"slices"

	"github.com/batonphys/baton/internal/model/edits"
	"github.com/batonphys/baton/physics/internal/crew"
	"github.com/batonphys/baton/physics/internal/wide"
)

const (
	// A body is still while none of it is faster than stillSpeed, and an island
	// sleeps once all of it has been still for sleepTime.
	stillSpeed = 0.02
	sleepTime  = 0.5
	// driftSpeed takes the place of stillSpeed for what floats free.
	driftSpeed = 1e-4
)

// Asleep reports whether a body is dynamic and asleep.
func (w *World) Asleep(id BodyID) bool {
	_, b := w.find(id)
	return b != nil && b.kind == Dynamic && !b.awake
}

// Wake wakes a body, what it touches or is jointed to, and so on through dynamic
// bodies.
func (w *World) Wake(id BodyID) error {
	i, b := w.find(id)
	if b == nil {
		return id.notFound()
	}
	w.wake(i)
	w.wakeAround(i)
	return nil
}

// Sleep stops a dynamic body where it is. It acts on that body alone, which the
// next step wakes again if it touches one that is awake. A body in a grip stays
// awake.
func (w *World) Sleep(id BodyID) error {
	i, b := w.find(id)
	if b == nil {
		return id.notFound()
	}
	w.edited(edits.Sleep, uint64(id))
	if b.kind == Dynamic && b.grips == 0 {
		w.still(i)
	}
	if b.kind == Dynamic {
		b.velocity, b.spin = vec{}, vec{}
	}
	return nil
}

// KeepAwake keeps a body, and every dynamic body that touches it, from falling
// asleep. It works on kinematic and static bodies too.
func (w *World) KeepAwake(id BodyID, on bool) error {
	_, b := w.find(id)
	if b == nil {
		return id.notFound()
	}
	was := b.keepAwake
	if b.keepAwake = on; on && !was {
		return w.Wake(id)
	}
	return nil
}

// rouse makes one body awake.
func (w *World) rouse(i int32) {
	b := &w.bodies[i]
	if b.still = 0; b.awake {
		return
	}
	b.awake = true
	w.awake.add(i)
	for p := b.pairs; p != 0; p = w.nextPair(p, i) {
		w.active.add(p)
	}
}

// still is the inverse of rouse.
func (w *World) still(i int32) {
	b := &w.bodies[i]
	b.awake, b.sweep, b.turn = false, vec{}, 0
	w.awake.remove(i)
}

// wake wakes a dynamic body, and all that its contacts and joints lead to.
func (w *World) wake(first int32) {
	b := &w.bodies[first]
	if b.kind != Dynamic {
		return
	}
	was := b.awake
	if w.rouse(first); was {
		return
	}
	for w.stack = append(w.stack[:0], first); len(w.stack) > 0; {
		i := w.stack[len(w.stack)-1]
		w.stack = w.stack[:len(w.stack)-1]
		for k := range w.tiedTo(i) {
			if b := &w.bodies[k]; !b.awake && b.feels(&w.bodies[i]) {
				w.rouse(k)
				w.stack = append(w.stack, k)
			}
		}
	}
}

// tiedTo yields the bodies that a body's contacts and joints lead to, once for each. A contact
// outlasts the nearness that made it.
func (w *World) tiedTo(i int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for p := w.bodies[i].pairs; p != 0; p = w.nextPair(p, i) {
			if w.pairs[p].manifolds != 0 && !yield(w.pairs[p].other(i)) {
				return
			}
		}
		for j := w.bodies[i].joints; j != 0; j = w.nextJoint(j, i) {
			if k := w.joints[j].other(i); k != 0 && !yield(k) {
				return
			}
		}
	}
}

// wakeAround wakes what a body touches or is jointed to. It goes by the shapes,
// since bodies that were made asleep have no contacts yet.
func (w *World) wakeAround(i int32) {
	b := &w.bodies[i]
	w.wakeJointedTo(i)
	if b.form.def.Sensor {
		return
	}
	box := b.box().Grow(margin)
	w.found = w.oldNeighbours(i, w.movers.query(&box, b.crowded, w.found[:0]))
	for _, j := range w.found {
		if other := &w.bodies[j]; j != i && !other.awake && other.feels(b) && !other.form.def.Sensor && b.meets(other) && w.near(i, j, vec{}, margin) {
			w.wake(j)
		}
	}
}

func (w *World) wakeJointedTo(i int32) {
	for j := w.bodies[i].joints; j != 0; j = w.nextJoint(j, i) {
		if k := w.joints[j].other(i); k != 0 && !w.bodies[k].awake && w.bodies[k].feels(&w.bodies[i]) {
			w.wake(k)
		}
	}
}

func (w *World) wakeJointed() {
	for i := w.awake.next(0); i >= 0; i = w.awake.next(i + 1) {
		w.wakeJointedTo(i)
	}
}

// island is a node in a union-find of the awake bodies, by their places. The
// flags count only at a root.
type island struct {
	parent int32
	// restless islands stay awake, and so do those that are falling and not held.
	restless, falling, held bool
}

func (w *World) root(place int32) int32 {
	for w.islands[place].parent != place {
		up := &w.islands[place].parent
		*up = w.islands[*up].parent
		place = *up
	}
	return place
}

// join records a contact or a joint, which bears a load or not.
func (w *World) join(e ends, bodies [2]int32, bears bool) {
	k := 0
	if e.write[0] == wide.Discard {
		k = 1
	}
	if e.write[k] == wide.Discard {
		return
	}
	r := w.root(e.write[k])
	here := &w.islands[r]
	if e.write[1-k] == wide.Discard {
		other := &w.bodies[bodies[1-k]]
		here.restless, here.held = here.restless || other.awake || other.keepAwake, here.held || bears
	} else if q := w.root(e.write[1]); q != r {
		there := &w.islands[q]
		*here = island{r, here.restless || there.restless, here.falling || there.falling, here.held || there.held}
		there.parent = r
	}
}

// rest ends a step, and puts to sleep the islands that are ready.
func (w *World) rest() {
	ready := !w.noSleep && slices.ContainsFunc(w.notes, func(n note) bool { return n&drowsy != 0 })
	if ready {
		w.findIslands()
	}
	for k, i := range w.seated {
		if w.places[i] = wide.Still; w.notes[k]&driven != 0 {
			w.still(i)
		} else if ready && w.notes[k]&drowsy != 0 {
			if b, is := &w.bodies[i], &w.islands[w.root(int32(firstPlace+k))]; !is.restless && (is.held || !is.falling) {
				b.velocity, b.spin = vec{}, vec{}
				w.still(i)
				w.rebound(i)
			}
		}
	}
	w.shareBodies(func(w *World, s crew.Span) {
		for _, i := range w.seated[s.From:s.To] {
			w.bodies[i].place, w.bodies[i].tangles = wide.Still, 0
		}
	})
}

func (w *World) findIslands() {
	w.islands = zeroed(w.islands, firstPlace+len(w.moving))
	for k, i := range w.seated {
		b := &w.bodies[i]
		w.islands[b.place] = island{
			parent:   b.place,
			held:     b.form.def.Locks.move(w.gravity) != w.gravity,
			restless: w.notes[k]&drowsy == 0 || b.keepAwake || b.grips > 0,
			falling:  w.forces[b.place].Linear != vec{} || b.pace(&w.solver.Velocities[b.place]) > driftSpeed,
		}
	}
	for i := range w.contacts {
		c := &w.contacts[i]
		fixed := c.Write[0] == wide.Discard || c.Write[1] == wide.Discard
		w.join(ends{c.Read, c.Write}, w.touches[i].bodies, fixed && w.manifolds[c.Manifold].Total > 0)
	}
	w.joinJoints()
}
