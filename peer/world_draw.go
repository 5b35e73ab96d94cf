package peer

import (
	"time"

	"github.com/batonphys/baton/physics"
)

// visibleOverrun is how far an object may be drawn past its last tick unchecked.
const visibleOverrun = 0.02

// Draw is [Session.Draw], and also keeps a fast object out of a wall that it
// would reach between two ticks.
func (w *World) Draw(displayTime time.Time, dst []View) []View {
	from := len(dst)
	dst = w.Session.Draw(displayTime, dst)
	for i := from; i < len(dst); i++ {
		w.keepOutOfWalls(&dst[i])
	}
	return dst
}

// View is [World.Draw] for one object. It reports whether the object exists.
func (w *World) View(o Object, displayTime time.Time) (View, bool) {
	v, ok := w.Session.View(o, displayTime)
	w.keepOutOfWalls(&v)
	return v, ok
}

func (w *World) keepOutOfWalls(v *View) {
	if v.Resting || 2*w.dt*v.Velocity.Len() < visibleOverrun {
		return
	}
	b := w.bodies[v.Object]
	if b == nil || b.kind != physics.Dynamic {
		return
	}
	last, _ := w.Session.View(v.Object, w.due(w.next-1))
	if way := v.Position.Sub(last.Position); way.Len() > visibleOverrun {
		if hit, err := w.physics.CastBody(b.id, last.Pose, way, physics.QueryFilter{StaticOnly: true}); err == nil && hit.Body != 0 {
			stop := last.Position.Add(way.Scale(hit.Fraction))
			v.Position = stop.Add(rebound(v.Position.Sub(stop), hit.Normal, 0))
		}
	}
}
