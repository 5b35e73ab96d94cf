package peer

import (
	"slices"

	"github.com/batonphys/baton/physics"
)

// joint is a shared joint, which is in the engine while both its bodies are.
type joint struct {
	Joint
	object   ObjectID
	id       physics.JointID
	ends     [2]*body // the second is nil for the world
	reported calls    // the game's edits
	broken   bool     // the engine has removed it
}

// Joint returns a joint object's joint in the engine, or zero while one of its
// bodies is missing.
func (w *World) Joint(o ObjectID) physics.JointID { return w.use().Joint(o) }

func (w *world) Joint(o ObjectID) physics.JointID {
	w.sync()
	if j := w.joints[o]; j != nil {
		return j.id
	}
	return 0
}

func (w *world) addJoint(o ObjectID, def Joint) {
	j := &joint{Joint: def, object: o}
	w.joints[o] = j
	w.waiting = append(w.waiting, j)
}

func (w *world) SetControl(o ObjectID, control physics.JointControl) error {
	defer w.sync()
	return w.session.SetControl(o, control)
}

// control gives a joint the control that the room has for it.
func (w *world) control(o ObjectID) {
	control, err := w.Control(o)
	if j := w.joints[o]; j != nil && err == nil {
		if j.Def = controlled(j.Def, control); j.id != 0 {
			w.report(o, w.physics.SetControl(j.id, control))
		}
	}
}

func (w *world) connectJoints() {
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
		j.ends, w.byJoint[j.id] = [2]*body{a, b}, j
		for _, end := range j.ends {
			if end != nil {
				end.joints = append(end.joints, j)
				w.settled = append(w.settled, end)
			}
		}
		return true
	})
}

func (w *world) removeJoint(o ObjectID) {
	if j := w.joints[o]; j != nil {
		w.disconnect(j)
		delete(w.joints, o)
		w.waiting = slices.DeleteFunc(w.waiting, func(k *joint) bool { return k == j })
	}
}

// loosenJoints sets a departing body's joints waiting: a Personal one may come back.
func (w *world) loosenJoints(b *body) {
	for len(b.joints) > 0 {
		j := b.joints[0]
		w.disconnect(j)
		w.waiting = append(w.waiting, j)
	}
}

func (w *world) disconnect(j *joint) {
	if delete(w.byJoint, j.id); j.id != 0 && !j.broken {
		w.report(j.object, w.physics.RemoveJoint(j.id))
	}
	for _, end := range j.ends {
		if end != nil {
			end.joints = slices.DeleteFunc(end.joints, func(k *joint) bool { return k == j })
		}
	}
	j.id, j.ends = 0, [2]*body{}
}

// yields reports whether a joint can move one of its ends.
func (w *world) yields(end *body) bool {
	return end != nil && w.physics.Kind(end.id) == physics.Dynamic
}

// joinedTo returns a body, and what its joints but one lead to through bodies that yield. The world
// is nil. The list is good until the next call.
func (w *world) joinedTo(first *body, but *joint) []*body {
	w.parts = append(w.parts[:0], first)
	for i := 0; i < len(w.parts); i++ {
		if b := w.parts[i]; w.yields(b) || i == 0 && but == nil {
			for _, j := range b.joints {
				for _, next := range j.ends {
					if j != but && !slices.Contains(w.parts, next) {
						w.parts = append(w.parts, next)
					}
				}
			}
		}
	}
	return w.parts
}
