package peer

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/physics"
)

// maxGlideSpeed is how much faster than its own velocity another peer's body
// may be moved, and maxGlideSpin how much faster turned.
const maxGlideSpeed, maxGlideSpin = 0.5, 2

// follow moves another peer's body to where it is drawn. Such a body hits with
// infinite mass, so it may only hit as hard as the object really moves.
func (w *world) follow(b *body, to geom.State) {
	engine := w.physics
	was := engine.State(b.id)
	speed, spin := max(was.Velocity.Len(), to.Velocity.Len()), max(was.Spin.Len(), to.Spin.Len())
	bears := b.bore > 0 && b.bore+1 >= w.steps && !b.ours
	switch {
	case speed < model.Creep && spin < 10*model.Creep && !jolted(b.calm, to.Pose):
		// A body that trembles on the grid must wake nothing, or neighbours with
		// different owners would wake each other in turn for ever.
		w.report(b.object, engine.Nudge(b.id, geom.State{Pose: to.Pose}))
		return
	case bears, was.Position.Distance(to.Position) > (speed+maxGlideSpeed)*w.dt, was.Rotation.Angle(to.Rotation) > (spin+maxGlideSpin)*w.dt:
		// The rest of the way is a correction, which would shoot off whatever it met.
		// A rider would slip on even the least of them.
		w.wakeNeighbours(b)
		from := model.Coast(to, -w.dt)
		if b.kind == physics.Kinematic || bears {
			w.noteLoad(b, from.Mul(was.Inverse()))
		}
		w.shake(b, to)
		w.report(b.object, engine.Nudge(b.id, from))
	}
	b.calm = to.Pose
	w.report(b.object, engine.MoveKinematic(b.id, to))
}

// jolted reports whether a body has moved enough to disturb what leans on it.
func jolted(from, to geom.Pose) bool {
	return from.Position.Distance(to.Position) > jolt || from.Rotation.Angle(to.Rotation) > 10*jolt
}
