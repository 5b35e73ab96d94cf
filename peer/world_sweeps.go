package peer

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// staleForecast is how many seconds' travel make a Forecast object's guess more
// than its usual lead: its owner has probably gone.
const staleForecast = 0.3

// stopSweeps keeps guessed objects out of the static world, and out of what is at rest. A game can
// move a kinematic one anywhere, but an heir must not be left with a lift that a guess has sunk.
func (w *world) stopSweeps() {
	w.sweeps = w.Sweeps(w.sweeps[:0])
	for i := range w.sweeps {
		if b := w.bodies[w.sweeps[i].Object]; b != nil && (b.kind == physics.Dynamic || b.policy&Personal == 0) {
			w.deflect(b, &w.sweeps[i])
			b.guess, b.guessed = w.sweeps[i].To.Pose, w.steps
		}
	}
	_ = w.StopSweeps(w.sweeps) // a guess too far out to send is left as it is
}

// gain is a body that we have begun to simulate from a guess, and where that was drawn.
type gain struct {
	body *body
	from geom.Vec3
}

// surface lifts what we have begun to simulate back to the side of the scenery where its guess was,
// with its assembly. No sweep checks where a part is drawn, and what is under terrain stays under.
func (w *world) surface() {
	for _, gained := range w.surfacing {
		b := gained.body
		if s := w.physics.State(b.id); w.bodies[b.object] != b || s.Position.Distance(gained.from) > b.reach+2*s.Velocity.Len()*w.dt {
			continue // it has gone, or been teleported
		}
		lift := w.overshoot(b).Neg()
		if lift == (geom.Vec3{}) {
			continue
		}
		for _, part := range w.joinedTo(b, nil) {
			if part != nil && w.physics.Kind(part.id) == physics.Dynamic {
				s := w.physics.State(part.id)
				s.Position = s.Position.Add(part.locks.Moves(lift))
				w.report(part.object, w.physics.SetState(part.id, s))
			}
		}
	}
	w.surfacing = w.surfacing[:0]
}

// overshoot returns how far a body has gone into the scenery, if that lies between its centre and its guess.
func (w *world) overshoot(b *body) geom.Vec3 {
	from, scenery := b.guess.Apply(w.centerOf(b)), physics.QueryFilter{StaticOnly: true}
	way := w.physics.State(b.id).Apply(w.centerOf(b)).Sub(from)
	if crossed, _ := w.physics.CastRay(from, way, scenery); crossed.Body == 0 { // an error hits nothing
		return geom.Vec3{}
	}
	hit, _ := w.physics.CastBody(b.id, b.guess, way, scenery)
	return hit.Normal.Scale((1 - hit.Fraction) * way.Dot(hit.Normal))
}

// deflect slides or bounces a sweep along what it meets. Three surfaces make a corner.
func (w *world) deflect(b *body, s *Sweep) {
	at, way := s.From, s.To.Position.Sub(s.From.Position)
	wary, bounce := b.policy&Forecast == 0 || way.Len() > staleForecast*s.To.Velocity.Len(), b.bounce
	if b.kind != physics.Dynamic {
		wary, bounce = false, 0
	}
	for turn := range 3 {
		hit, resting := w.obstacle(b, at, way, wary)
		if hit.Body == 0 {
			if turn > 0 {
				s.To.Position = at.Position.Add(way)
			}
			return
		}
		at.Position = at.Position.Add(way.Scale(hit.Fraction))
		if resting && hit.Normal.Dot(w.physics.Gravity().Unit()) > -0.7 {
			// It would have knocked that aside. It waits here, so that an heir does.
			s.To.Velocity = geom.Vec3{}
			break
		}
		way = b.rebound(way.Scale(1-hit.Fraction), hit.Normal, bounce)
		s.To.Velocity = b.rebound(s.To.Velocity, hit.Normal, bounce)
	}
	s.To.Position = at.Position
}

// obstacle returns the first static body in b's way or, if it is wary, the first
// object at rest. Where a moving one was at that moment is not known.
func (w *world) obstacle(b *body, at geom.Pose, way geom.Vec3, wary bool) (hit physics.Hit, resting bool) {
	if wary {
		hit, _ = w.physics.CastBody(b.id, at, way, physics.QueryFilter{}) // an error hits nothing
		if hit.Body == 0 || w.physics.Kind(hit.Body) == physics.Static {
			return hit, false
		}
		// A character of ours meets it as a proxy.
		if other := w.shared(hit.Body); other != nil && (!other.ours || !other.character || w.Protocol() == 1) {
			if is, _ := w.Inspect(other.object); is.Resting && !is.Held {
				return hit, true
			}
		}
	}
	hit, _ = w.physics.CastBody(b.id, at, way, physics.QueryFilter{StaticOnly: true})
	return hit, false
}

// rebound turns a movement at a surface, in the ways that the body is free to go.
func (b *body) rebound(v, normal geom.Vec3, bounce float32) geom.Vec3 {
	if free := b.locks.Moves(normal); free != normal {
		normal = free.Unit()
	}
	return v.Sub(normal.Scale((1 + bounce) * min(v.Dot(normal), 0)))
}
