package peer

import (
	"github.com/batonphys/baton/physics"
)

// visibleOverrun is how far an object may be drawn past its last tick unchecked.
const visibleOverrun = 0.02

func (w *World) keepOutOfWalls(v *View) {
	if v.Resting || 2*w.dt*v.Velocity.Len() < visibleOverrun {
		return
	}
	b := w.bodies[v.Object]
	if b == nil || b.kind != physics.Dynamic {
		return
	}
	last, _ := w.view(v.Object, w.due(w.next-1))
	if way := v.Position.Sub(last.Position); way.Len() > visibleOverrun {
		if hit, err := w.physics.CastBody(b.id, last.Pose, way, physics.QueryFilter{StaticOnly: true}); err == nil && hit.Body != 0 {
			stop := last.Position.Add(way.Scale(hit.Fraction))
			v.Position = stop.Add(rebound(v.Position.Sub(stop), hit.Normal, 0))
		}
	}
}
