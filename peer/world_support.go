package peer

import (
	"slices"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model/edits"
	"github.com/batonphys/baton/physics"
)

const (
	// supportGap is how far below a body its support may be, and how far beside its centre of mass.
	supportGap = 0.01
	// tip is the angle by which a body is leant over, to find what would catch it.
	tip = 0.05
)

// checkSupport wakes a body that came to us resting on nothing, about to topple, or with a load
// inside it: it was declared so, or that came about while nobody owned it.
func (w *world) checkSupport(b *body) {
	down := w.physics.Gravity().Unit()
	if w.physics.Asleep(b.id) && (!b.floats && down != (geom.Vec3{}) && !w.balanced(b, down) || w.invaded(b)) {
		w.report(b.object, w.physics.Wake(b.id))
	}
}

// invaded reports whether what is attached or kinematic is further inside a body than supportGap.
func (w *world) invaded(b *body) bool {
	w.ids = w.physics.Near(b.id, w.ids[:0])
	inside := slices.DeleteFunc(w.ids, func(id physics.BodyID) bool {
		other := w.shared(id)
		return other == nil || other.kind != physics.Kinematic && !other.carried
	})
	if len(inside) == 0 {
		return false
	}
	def, _ := w.physics.Describe(b.id) // the engine has it
	pose := w.physics.State(b.id).Pose
	for _, way := range [...]geom.Vec3{{Y: 1}, {Y: -1}, {X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
		at := geom.Pose{Position: pose.Position.Add(way.Scale(supportGap)), Rotation: pose.Rotation}
		touched, _ := w.physics.Overlap(def.Shape, at, physics.QueryFilter{}, nil) // an error finds nothing
		if inside = slices.DeleteFunc(inside, func(id physics.BodyID) bool { return !slices.Contains(touched, id) }); len(inside) == 0 {
			return false
		}
	}
	return true
}

// balanced reports whether a body seems to have support on all sides of its centre of mass. It
// leans the body away from the support that it has found, and lets it down to find more.
func (w *world) balanced(b *body, down geom.Vec3) bool {
	pose := w.physics.State(b.id).Pose
	hit, err := w.physics.CastBody(b.id, pose, down.Scale(supportGap), physics.QueryFilter{})
	if err != nil || hit.Body == 0 {
		return err != nil
	}
	center := pose.Position.Add(pose.Rotation.Rotate(w.centerOf(b)))
	level := func(v geom.Vec3) geom.Vec3 { return v.Sub(down.Scale(v.Dot(down))) }
	for pivot, tries := hit.Point, 0; tries < 2 && hit.Normal.Dot(down) < -0.7; tries++ {
		lever := level(center.Sub(pivot))
		if lever.Len() <= supportGap {
			break
		}
		turn, lift := geom.AxisAngle(lever.Cross(down).Unit(), tip), down.Scale(2*tip*b.reach+supportGap)
		leant := geom.Pose{Position: pivot.Add(turn.Rotate(pose.Position.Sub(pivot))).Sub(lift), Rotation: turn.Mul(pose.Rotation).Unit()}
		if hit, err = w.physics.CastBody(b.id, leant, lift.Scale(2), physics.QueryFilter{}); err != nil || hit.Body == 0 {
			return err != nil
		}
		if hit.Normal.Dot(down) < -0.7 && center.Sub(hit.Point).Dot(lever.Unit()) > supportGap {
			return false // nothing catches it beyond its centre
		}
		if along := level(hit.Point.Sub(pivot)); along != (geom.Vec3{}) {
			pivot = pivot.Add(hit.Point.Sub(pivot).Scale(min(max(lever.Dot(along)/along.Dot(along), 0), 1)))
		}
	}
	return true
}

func (w *world) centerOf(b *body) geom.Vec3 {
	if b.center == nil {
		def, _ := w.physics.Describe(b.id) // the engine has it, so neither can fail
		inertia, _ := edits.Weigh(def)
		b.center = &inertia.Center
	}
	return *b.center
}
