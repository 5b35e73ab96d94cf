package peer

import (
	"slices"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// A merge can leave bodies where they have no way out: hooked inside each other,
// or with a joint stretched through a wall. The engine goes on trying, so they
// tremble or crawl too much to sleep, and would be sent for ever. Those that have
// done so for stuckSeconds are put to rest.
const (
	stuckSeconds = 5
	// pinchedMetres is more than a load within the engine's limits stretches a joint.
	pinchedMetres = 0.01
	// hookedMetres is well over what such a load presses one body into another.
	hookedMetres = 0.03
	// flyingSpeed tells bodies that fall, caught in each other, from those held up.
	flyingSpeed = 10
	// feelMetres is how far a body is cast to find what is in its way.
	feelMetres = 0.01
)

// restStuck looks at the bodies that this tick moved.
func (w *World) restStuck() {
	tick := w.replica.Counters().Ticks
	for i := range w.motions {
		m := &w.motions[i]
		b := w.bodies[m.Object]
		g := &b.gait
		if g.last+1 != tick {
			// Bodies that woke together end their seconds at different ticks.
			*g = gait{home: m.State.Pose, from: m.State.Pose, ticks: b.id.Index() % w.tickRate}
		}
		g.last = tick
		if !g.step(m.State, b.reach, len(b.joints) > 0, w.tickRate) {
			continue
		}
		if w.Holds(b.object) {
			g.last = 0
			continue
		}
		// Most bodies are asleep again before they are worth the casts.
		stays := g.trembles && m.State.Velocity.Len() < flyingSpeed
		if stays && (slices.ContainsFunc(b.joints, w.pinched) || g.ticks > stuckSeconds*w.tickRate && w.hooked(b)) {
			g.caught++
		} else {
			g.caught = 0
		}
		for _, part := range w.stuckWith(b) {
			w.report(part.object, w.physics.Sleep(part.id))
		}
	}
}

// stuckWith returns b and the awake bodies that contacts and joints lead to, if
// all are stuck. What is held or weightless may have good reason to be slow.
func (w *World) stuckWith(b *body) []*body {
	// Being caught can be a motor, which throws an assembly about and drags along
	// what that touches.
	long, dragged := stuckSeconds*w.tickRate, b.gait.caught >= stuckSeconds
	stuck := func(part *body) bool {
		switch {
		case part == nil || part.floats || w.Holds(part.object):
			return false
		case dragged:
			return part.gait.slow >= long || part.gait.caught >= stuckSeconds || slices.Contains(w.assembly(b), part)
		}
		// Joints that are awake and do not tremble have a motor running.
		return part.gait.near >= long && (len(part.joints) == 0 || b.gait.trembles)
	}
	if !stuck(b) || w.physics.Asleep(b.id) || w.physics.Gravity() == (geom.Vec3{}) {
		return nil
	}
	w.group = append(w.group[:0], b)
	for i := 0; i < len(w.group); i++ {
		w.ids = w.physics.Near(w.group[i].id, w.ids[:0])
		for _, id := range w.ids {
			switch other := w.shared(id); {
			case w.physics.Kind(id) != physics.Dynamic || w.physics.Asleep(id) || slices.Contains(w.group, other):
			case stuck(other):
				w.group = append(w.group, other)
			default:
				return nil
			}
		}
	}
	// One that has just lost its support has not had time to fall.
	for _, part := range w.group {
		if !slices.ContainsFunc(w.assembly(part), w.heldUp) {
			return nil
		}
	}
	return w.group
}

// heldUp reports whether something outside its assembly keeps b from falling.
func (w *World) heldUp(b *body) bool {
	return w.blocked(b, w.physics.Gravity()) || slices.ContainsFunc(b.joints, func(j *joint) bool {
		return !w.movable(j.ends[0]) || !w.movable(j.ends[1]) || w.pinched(j)
	})
}

func (w *World) movable(b *body) bool { return b != nil && w.physics.Kind(b.id) == physics.Dynamic }

func (w *World) blocked(b *body, way geom.Vec3) bool {
	hit, err := w.physics.CastBody(b.id, w.physics.State(b.id).Pose, way.Unit().Scale(feelMetres), physics.QueryFilter{})
	return err == nil && hit.Body != 0
}

// hooked reports whether b is deep inside something: drawn back from that, it
// would still meet it at once.
func (w *World) hooked(b *body) bool {
	at := w.physics.State(b.id).Pose
	meets := func(way geom.Vec3, back, squarely float32) bool {
		from := geom.Pose{Position: at.Position.Sub(way.Scale(back)), Rotation: at.Rotation}
		hit, err := w.physics.CastBody(b.id, from, way.Scale(feelMetres), physics.QueryFilter{})
		return err == nil && hit.Body != 0 && hit.Fraction == 0 && -hit.Normal.Dot(way) > squarely
	}
	for _, way := range [...]geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
		// Any direction is within 55° of an axis. The shorter try rules out a small
		// body that the longer has drawn through a thin floor.
		if meets(way, hookedMetres, 0.55) && meets(way, hookedMetres/3, 0.1) {
			return true
		}
	}
	return false
}

// pinched reports whether a joint is stretched, and neither end can give way.
func (w *World) pinched(j *joint) bool {
	a, b := j.ends[0], j.ends[1]
	gap := w.stretch(j)
	return gap.Len() > pinchedMetres && (!w.movable(a) || w.blocked(a, gap)) && (!w.movable(b) || w.blocked(b, gap.Neg()))
}

// stretch leads from where a joint would have its second frame to where that is.
func (w *World) stretch(j *joint) geom.Vec3 {
	d := &j.Def
	a, b := w.physics.State(j.ends[0].id).Pose, d.FrameB.Position
	if j.ends[1] != nil {
		b = w.physics.State(j.ends[1].id).Apply(b)
	}
	apart := b.Sub(a.Apply(d.FrameA.Position))
	switch d.Kind {
	case physics.JointSlider:
		axis := a.Rotation.Mul(d.FrameA.Rotation.Unit()).Rotate(geom.V(1, 0, 0))
		travel := apart.Dot(axis)
		if d.Limit {
			travel = min(max(travel, d.Min), d.Max)
		}
		return apart.Sub(axis.Scale(travel))
	case physics.JointDistance:
		return apart.Sub(apart.Unit().Scale(min(max(apart.Len(), j.lengths[0]), j.lengths[1])))
	}
	return apart
}
