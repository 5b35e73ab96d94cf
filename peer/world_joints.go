package peer

import (
	"slices"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// joint is a shared joint, which is in the engine while both its bodies are.
type joint struct {
	Joint
	object ObjectID
	id     physics.JointID
	ends   [2]*body // the second is nil for the world
	// lengths are a distance joint's least and greatest, which Def may leave to the engine.
	lengths [2]float32
}

// Joint returns a joint object's joint in the engine, or zero while one of its
// bodies is missing.
func (w *World) Joint(o ObjectID) physics.JointID {
	if w.watched() {
		defer w.note("Joint", o)
	}
	w.sync()
	if j := w.joints[o]; j != nil {
		return j.id
	}
	return 0
}

func (w *World) addJoint(o ObjectID, def Joint) {
	j := &joint{Joint: def, object: o}
	w.joints[o] = j
	w.waiting = append(w.waiting, j)
}

func (w *World) connectJoints() {
	w.waiting = slices.DeleteFunc(w.waiting, func(j *joint) bool {
		a, b := w.bodies[j.A], w.bodies[j.B]
		if a == nil || b == nil && j.B != (ObjectID{}) {
			return false
		}
		var other physics.BodyID
		if b != nil {
			other = b.id
		}
		var err error
		if j.id, err = w.physics.AddJoint(a.id, other, j.Def); err != nil {
			w.report(j.object, err)
			return true
		}
		if j.ends, j.lengths = [2]*body{a, b}, [2]float32{j.Def.Min, j.Def.Max}; j.Def.Max == 0 {
			length := w.physics.JointPosition(j.id)
			j.lengths = [2]float32{length, length}
		}
		for _, end := range j.ends {
			if end != nil {
				end.joints = append(end.joints, j)
				w.settled = append(w.settled, end)
			}
		}
		return true
	})
}

func (w *World) removeJoint(o ObjectID) {
	if j := w.joints[o]; j != nil {
		w.disconnect(j)
		delete(w.joints, o)
		w.waiting = slices.DeleteFunc(w.waiting, func(k *joint) bool { return k == j })
	}
}

// loosenJoints sets a departing body's joints waiting: a Personal one may come back.
func (w *World) loosenJoints(b *body) {
	for len(b.joints) > 0 {
		j := b.joints[0]
		w.disconnect(j)
		w.waiting = append(w.waiting, j)
	}
}

func (w *World) disconnect(j *joint) {
	if j.id != 0 {
		w.report(j.object, w.physics.RemoveJoint(j.id))
	}
	for _, end := range j.ends {
		if end != nil {
			end.joints = slices.DeleteFunc(end.joints, func(k *joint) bool { return k == j })
		}
	}
	j.id, j.ends = 0, [2]*body{}
}

// assembly returns b and the dynamic bodies joined to it. It is valid until the next call.
func (w *World) assembly(b *body) []*body {
	parts := append(w.parts[:0], b)
	b.seen = true
	for i := 0; i < len(parts); i++ {
		for _, j := range parts[i].joints {
			for _, end := range j.ends {
				if end != nil && !end.seen && end.kind == physics.Dynamic {
					end.seen, parts = true, append(parts, end)
				}
			}
		}
	}
	for _, part := range parts {
		part.seen = false
	}
	w.parts = parts
	return parts
}

// unite gives one owner to a resting assembly that heirs have shared out, or that
// has just been joined. The owner of its first part touches that, and the touch
// spreads along the joints.
func (w *World) unite(b *body) {
	if b.ours && w.split(b) && !slices.ContainsFunc(w.assembly(b), func(part *body) bool { return part.object.Compare(b.object) < 0 }) {
		_ = w.Push(b.object, geom.Vec3{}, geom.Vec3{}) // if it is refused, someone else is at it
	}
}

// noteSplit has unite look at an assembly of which another peer's part is at rest.
func (w *World) noteSplit(b *body) {
	if len(b.joints) == 0 {
		return
	}
	if is, _ := w.inspect(b.object); is.Record.Resting {
		for _, part := range w.assembly(b) {
			if part.ours && w.physics.Asleep(part.id) {
				w.settled = append(w.settled, part)
			}
		}
	}
}

// split reports whether something joined to b is not ours.
func (w *World) split(b *body) bool {
	return len(b.joints) > 0 && slices.ContainsFunc(w.assembly(b), func(part *body) bool { return !part.ours })
}

// rival returns the earliest claim by which another player holds a part joined to b.
func (w *World) rival(b *body) (claim authority.Claim, ok bool) {
	if len(b.joints) == 0 {
		return claim, false
	}
	for _, part := range w.assembly(b)[1:] {
		if is, _ := w.inspect(part.object); is.Record.Held && !part.ours && (!ok || earlier(is.Record.Claim, claim)) {
			claim, ok = is.Record.Claim, true
		}
	}
	return claim, ok
}

func earlier(a, b authority.Claim) bool { return a.At < b.At || a.At == b.At && a.Peer > b.Peer }
