package physics

import (
	"github.com/batonphys/baton/physics/internal/lin"
	"github.com/batonphys/baton/physics/internal/wide"
)

// escapeSpeed is how fast a body may always leave jaws that have closed on it.
const escapeSpeed = 0.1

// jaw reports whether the body can close on another and not give way.
func (b *body) jaw() bool { return b.kind == Kinematic || b.grips > 0 }

// easeSqueezes slows the bodies that are caught between two things that will not
// give way. Jaws that are nearly parallel are a wedge, which would turn a
// centimetre of closing into metres a second.
func (w *World) easeSqueezes(dt float32) {
	for i := range w.touches {
		if !w.touches[i].jaw {
			continue
		}
		for k, index := range w.touches[i].bodies {
			b, other := &w.bodies[index], &w.bodies[w.touches[i].bodies[1-k]]
			if other.jaw() && w.contacts[i].Write[k] != wide.Discard && b.grips == 0 && b.joints == 0 {
				w.ease(index, &w.touches[i], dt)
			}
		}
	}
}

// ease limits a body that has a load from a jaw, and another against it, to the
// speed that it had or that anything touching it has.
func (w *World) ease(i int32, jaw *touch, dt float32) {
	s, b := &w.solver, &w.bodies[i]
	if w.manifolds[jaw.manifold].Total == 0 {
		return
	}
	push := w.manifolds[jaw.manifold].Normal.Scale(float32(2*side(jaw.bodies, i) - 1))
	caught := false
	falling := float32(lin.Max(b.velocity.Unit().Dot(w.forces[b.place].Linear), 0) * dt)
	limit := lin.Max(escapeSpeed, b.velocity.Len()+falling)
	for index := b.pairs; index != 0; index = w.nextPair(index, i) {
		p := &w.pairs[index]
		other := &w.bodies[p.other(i)]
		firm := other.kind != Dynamic || other.grips > 0
		for k := p.manifolds; k != 0 && b.feels(other); k = w.manifolds[k].Next {
			m := &w.manifolds[k]
			if m.Total == 0 {
				continue
			}
			caught = caught || firm && push.Dot(m.Normal)*float32(2*side(p.bodies, i)-1) < -0.7
			if v := &s.Velocities[other.place]; firm {
				limit = lin.Max(limit, v.Linear.Add(v.Angular.Cross(m.Arm[1-side(p.bodies, i)])).Len())
			} else {
				limit = lin.Max(limit, other.velocity.Len())
			}
		}
	}
	if caught {
		v, move := &s.Velocities[b.place], &s.Moves[b.place]
		v.Linear, v.Angular = lin.Limit(v.Linear, limit), lin.Limit(v.Angular, lin.Max(b.spin.Len(), limit/b.form.Inner))
		move.Linear = lin.Limit(move.Linear, lin.Max(limit, maxPush)*dt)
	}
}
