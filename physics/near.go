package physics

import (
	"slices"

	"github.com/batonphys/baton/physics/internal/lin"
)

// Pair is two bodies.
type Pair struct{ A, B BodyID }

// NearPairs appends the pairs that may act on each other in a coming step of dt,
// so that a caller can change their kinds first. Those are the pairs that are
// jointed, within 2 cm, or on course to touch, and in which a body is dynamic and
// awake or is kinematic with a move to make. Static bodies, sensors and one-way
// bodies are left out, and filters are respected.
func (w *World) NearPairs(dt float32, dst []Pair) []Pair {
	if w.awake.count == 0 && w.strayed.count == 0 || !(dt >= 0) {
		return dst
	}
	w.predict(lin.Clamp(dt, minStep, maxStep))
	w.findPairs()
	for i := w.active.next(0); i >= 0; i = w.active.next(i + 1) {
		p := &w.pairs[i]
		a, b := &w.bodies[p.bodies[0]], &w.bodies[p.bodies[1]]
		if !p.sensor && mayAct(a, b) && !w.jointed(p.bodies[0], p.bodies[1]) && w.mayTouch(p, a, b) {
			dst = append(dst, Pair{w.id(p.bodies[0]), w.id(p.bodies[1])})
		}
	}
	w.markLinks()
	for i := w.linking.pop(); i >= 0; i = w.linking.pop() {
		if j := &w.joints[i]; j.bodies[0] != 0 && j.bodies[1] != 0 && mayAct(&w.bodies[j.bodies[0]], &w.bodies[j.bodies[1]]) && w.firstJoint(i) {
			dst = append(dst, Pair{w.id(j.bodies[0]), w.id(j.bodies[1])})
		}
	}
	return dst
}

func mayAct(a, b *body) bool {
	return (a.awake || b.awake) && a.kind != Static && b.kind != Static && !a.oneWay && !b.oneWay &&
		!a.form.def.Sensor && !b.form.def.Sensor
}

// mayTouch tries what is known of the pair before it tests the shapes.
func (w *World) mayTouch(p *pair, a, b *body) bool {
	var d drift
	if p.drift(&d, a, b); p.clear(a, b, &d) > margin {
		return false
	}
	if p.manifolds != 0 {
		moved := d.shift.Len() + a.swung(d.turns[0]) + b.swung(d.turns[1])
		if lin.Least(&w.manifolds[p.manifolds].Base)+moved <= margin {
			return true
		}
	}
	// No spin takes any of a body beyond its reach.
	motion := b.sweep.Sub(a.sweep)
	return w.near(p.bodies[0], p.bodies[1], vec{}, margin) ||
		a.center.Distance(b.center) <= a.reach+b.reach+motion.Len()+margin && w.near(p.bodies[0], p.bodies[1], motion, partingGap+a.turn+b.turn)
}

// near reports whether body j comes within distance of body i as it moves.
func (w *World) near(i, j int32, motion vec, distance float32) bool {
	a, b := &w.bodies[i], &w.bodies[j]
	if !a.leads(b, i, j) {
		a, b, motion = b, a, motion.Neg()
	}
	fa, fb := a.frame(b.center), b.frame(b.center)
	return w.collider.Near(a.form.Geometry, &fa, b.form.Geometry, &fb, motion, distance)
}

// Near appends the bodies that are within 2 cm of a body or jointed to it, in
// order of index and whatever their kind. Sensors and one-way bodies are left
// out, as is a crowd that the body passes through, and filters are respected.
func (w *World) Near(id BodyID, dst []BodyID) []BodyID {
	i, b := w.find(id)
	if b == nil || b.oneWay || b.form.def.Sensor {
		return dst
	}
	box := b.box().Grow(margin)
	w.found = slices.DeleteFunc(w.around(i, &box), func(j int32) bool {
		return j == i || !b.meets(&w.bodies[j]) || !w.near(i, j, vec{}, margin)
	})
	for j := b.joints; j != 0; j = w.nextJoint(j, i) {
		w.found = append(w.found, w.joints[j].other(i))
	}
	slices.Sort(w.found)
	for _, j := range slices.Compact(w.found) {
		if other := &w.bodies[j]; j != 0 && !other.oneWay && !other.form.def.Sensor {
			dst = append(dst, w.id(j))
		}
	}
	return dst
}
