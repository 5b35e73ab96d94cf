package peer

import (
	"slices"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// Bodies that a merge has left hooked inside each other may have no way out,
// and tremble too much for the engine to let them sleep. They would be sent for
// ever, so those that get nowhere for stuckSeconds are put to rest.
const (
	stuckSeconds = 5
	stuckMetres  = 0.04
	stuckRadians = 0.1
)

// stay is how long an awake body has been near one pose.
type stay struct {
	pose  geom.Pose
	ticks int
	last  uint64 // the tick that it was last counted
}

// restStuck looks at the bodies that this tick moved.
func (w *World) restStuck() {
	tick := w.replica.Counters().Ticks
	for i := range w.motions {
		m := &w.motions[i]
		b := w.bodies[m.Object]
		s := &b.stay
		if s.last+1 != tick || s.pose.Position.Distance(m.State.Position) > stuckMetres {
			*s = stay{pose: m.State.Pose}
		}
		s.last = tick
		// The angle costs more, so it is looked at once a second.
		if s.ticks++; s.ticks%w.tickRate != 0 {
			continue
		}
		if s.pose.Rotation.Angle(m.State.Rotation) > stuckRadians || w.Holds(b.object) {
			*s = stay{pose: m.State.Pose, last: tick}
		}
		for _, part := range w.stuckWith(b) {
			w.report(part.object, w.physics.Sleep(part.id))
		}
	}
}

// stuckWith returns b and the awake bodies in contact with it, if all are stuck.
// What is held, jointed or weightless may have good reason to be slow.
func (w *World) stuckWith(b *body) []*body {
	stuck := func(b *body) bool {
		return b != nil && b.stay.ticks >= stuckSeconds*w.tickRate && !b.floats && len(b.joints) == 0 && !w.Holds(b.object)
	}
	if !stuck(b) || w.physics.Asleep(b.id) || w.physics.Gravity() == (geom.Vec3{}) {
		return nil
	}
	group := append(w.parts[:0], b)
	for i := 0; i < len(group); i++ {
		// One that has just lost its support has not had time to fall.
		id, down := group[i].id, w.physics.Gravity().Unit().Scale(0.01)
		if hit, err := w.physics.CastBody(id, w.physics.State(id).Pose, down, physics.QueryFilter{}); err != nil || hit.Body == 0 {
			return nil
		}
		w.ids = w.physics.Near(id, w.ids[:0])
		for _, id := range w.ids {
			switch other := w.shared(id); {
			case w.physics.Kind(id) != physics.Dynamic || w.physics.Asleep(id) || slices.Contains(group, other):
			case stuck(other):
				group = append(group, other)
			default:
				return nil
			}
		}
	}
	w.parts = group
	return group
}
