package peer

import (
	"slices"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

const (
	// standMetres is how far above a thing a body still stands on it, and standSlope the
	// cosine of the steepest slope that it stands on.
	standMetres, standSlope = 0.05, 0.5
	// supportRate is how often a second a body is asked what it stands on, unless it may be boarding.
	supportRate = 12
)

// findSupports tells the room what our bodies stand on, where that may be a carrier.
func (w *world) findSupports() {
	w.pairs = w.pairs[:0]
	if w.Protocol() > 1 && w.physics.Gravity() != (geom.Vec3{}) {
		for _, p := range w.near {
			if a, b := w.shared(p.A), w.shared(p.B); a != nil && b != nil {
				w.mayStand(a, b)
				w.mayStand(b, a)
			}
		}
		for _, b := range w.riders {
			w.mayStand(b, nil)
		}
	}
	w.Supports(w.pairs)
}

// mayStand casts a body of ours down, if it could ride on another that it is near, or on any.
func (w *world) mayStand(b, on *body) {
	switch {
	case !b.ours || b.held || b.asked == w.steps || b.kind != physics.Dynamic && !b.character:
		return
	case on == nil && w.physics.State(b.id).Velocity == geom.Vec3{} && !b.carried:
		return
	case on != nil && b.character && 2*on.reach > b.reach: // it must board before it can claim
	case on != nil && !on.carried && on.reach <= b.reach:
		return
	case (on == nil || on.ours || b.carried) && (w.steps+int64(b.id.Index()))%max(w.rate/supportRate, 1) != 0:
		return
	}
	b.asked = w.steps
	down := w.physics.Gravity().Unit()
	hit, err := w.physics.CastBody(b.id, w.physics.State(b.id).Pose, down.Scale(standMetres), physics.QueryFilter{})
	if err != nil || hit.Body == 0 || hit.Normal.Dot(down) > -standSlope {
		return
	}
	pair := Pair{A: b.object}
	if under := w.shared(hit.Body); under != nil {
		pair.B = under.object
	}
	w.pairs = append(w.pairs, pair)
}

// noteRider lists a body that is carried, or is a character of ours.
func (w *world) noteRider(b *body) {
	if b.rides() && !b.listed {
		b.listed, w.riders = true, append(w.riders, b)
	}
}

func (b *body) rides() bool { return b.carried || b.character && b.ours }

// seatRiders readies the step for what is carried.
func (w *world) seatRiders() {
	w.riders = slices.DeleteFunc(w.riders, func(b *body) bool {
		if b.listed = b.rides() && w.bodies[b.object] == b; !b.listed || !b.carried {
			return !b.listed
		}
		if !w.yields(b) {
			w.passCarriers(b)
		} else if carrier := w.firstCarrier(b, func(c *body) bool { return c != nil }); carrier != nil {
			carrier.bore = w.steps
		}
		return false
	})
}

// firstCarrier returns the nearest of the bodies that b rides on which passes a test, or nil.
func (w *world) firstCarrier(b *body, test func(*body) bool) *body {
	for o := w.Carrier(b.object); o != (ObjectID{}); o = w.Carrier(o) {
		if test(w.bodies[o]) {
			return w.bodies[o]
		}
	}
	return nil
}

// passCarriers has a kinematic rider pass through the simulated bodies that move it, on which it
// would press with infinite mass: its first such carrier, and those of the kinematic riders that
// tow that. So does what is joined to it, with which it would push them along for ever.
func (w *world) passCarriers(b *body) {
	w.towing = append(w.towing[:0], b)
	for i := 0; i < len(w.towing); i++ {
		carrier := w.firstCarrier(w.towing[i], w.yields)
		if carrier == nil {
			continue
		}
		for _, part := range w.joinedTo(b, nil) {
			if part != nil {
				w.report(part.object, w.physics.PassThrough(part.id, carrier.id))
			}
		}
		for _, part := range w.joinedTo(carrier, nil) {
			if part != nil && part.carried && !w.yields(part) && !slices.Contains(w.towing, part) {
				w.towing = append(w.towing, part)
			}
		}
	}
}
