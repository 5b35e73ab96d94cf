package main

// #include "bridge.h"
import "C"

import (
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

//export baton_update
func baton_update(h C.BatonRoom, now C.double) C.BatonResult {
	return withWorld(h, func(r *room) error {
		at := goTime(now)
		r.updates = r.updates[:0]
		r.world.Update(at)
		return nil
	})
}

//export baton_body
func baton_body(h C.BatonRoom, o C.BatonObjectId, out *C.BatonBodyId) C.BatonResult {
	return withWorld(h, func(r *room) error {
		*need(out, "body") = C.BatonBodyId(r.world.Body(goObject(o)))
		return nil
	})
}

//export baton_joint
func baton_joint(h C.BatonRoom, o C.BatonObjectId, out *C.BatonJointId) C.BatonResult {
	return withWorld(h, func(r *room) error {
		*need(out, "joint") = C.BatonJointId(r.world.Joint(goObject(o)))
		return nil
	})
}

//export baton_object
func baton_object(h C.BatonRoom, body C.BatonBodyId, out *C.BatonObjectId) C.BatonResult {
	return withWorld(h, func(r *room) error {
		o, _ := r.world.Object(physics.BodyID(body))
		*need(out, "object") = cObject(o)
		return nil
	})
}

func addBody(def *C.BatonBodyDef, out *C.BatonBodyId, add func(physics.BodyDef) (physics.BodyID, error)) error {
	need(out, "body")
	id, err := add(goBodyDef(def))
	*out = C.BatonBodyId(id)
	return err
}

//export baton_add_body
func baton_add_body(h C.BatonRoom, def *C.InBodyDef, out *C.BatonBodyId) C.BatonResult {
	return withWorld(h, func(r *room) error { return addBody(def, out, r.world.AddBody) })
}

//export baton_add_prop
func baton_add_prop(h C.BatonRoom, def *C.InBodyDef, out *C.BatonBodyId) C.BatonResult {
	return withWorld(h, func(r *room) error { return addBody(def, out, r.world.AddProp) })
}

//export baton_states
func baton_states(h C.BatonRoom, bodies *C.InBodyId, count C.size_t, out *C.BatonState) C.BatonResult {
	return withWorld(h, func(r *room) error {
		engine, states := r.world.Physics(), items(out, count, "states")
		for i, body := range items(bodies, count, "bodies") {
			if !engine.Has(physics.BodyID(body)) {
				refuse(physics.ErrNotFound, "bodies[%d] was removed, or never added", i)
			}
			states[i] = cState(engine.State(physics.BodyID(body)))
		}
		return nil
	})
}

// local refuses the body of a shared object, which only the World may change.
func (r *room) local(body C.BatonBodyId) physics.BodyID {
	if o, shared := r.world.Object(physics.BodyID(body)); shared {
		refuse(peer.ErrInvalid, "that is the body of the shared object %v; act on the object", o)
	}
	return physics.BodyID(body)
}

//export baton_remove_body
func baton_remove_body(h C.BatonRoom, body C.BatonBodyId) C.BatonResult {
	return withWorld(h, func(r *room) error { return r.world.RemoveBody(physics.BodyID(body)) })
}

//export baton_set_state
func baton_set_state(h C.BatonRoom, body C.BatonBodyId, state *C.InState) C.BatonResult {
	return withWorld(h, func(r *room) error { return r.world.Physics().SetState(r.local(body), goState(state)) })
}

//export baton_move_kinematic
func baton_move_kinematic(h C.BatonRoom, body C.BatonBodyId, state *C.InState) C.BatonResult {
	return withWorld(h, func(r *room) error { return r.world.Physics().MoveKinematic(r.local(body), goState(state)) })
}

//export baton_apply_impulse
func baton_apply_impulse(h C.BatonRoom, body C.BatonBodyId, impulse C.BatonVec3, point *C.InVec3) C.BatonResult {
	return withWorld(h, func(r *room) error {
		if point == nil {
			return r.world.Physics().ApplyImpulse(r.local(body), goVec(impulse))
		}
		return r.world.Physics().ApplyImpulseAt(r.local(body), goVec(impulse), goVec(*point))
	})
}

//export baton_add_joint
func baton_add_joint(h C.BatonRoom, a, b C.BatonBodyId, def *C.InJointDef, out *C.BatonJointId) C.BatonResult {
	return withWorld(h, func(r *room) error {
		need(out, "joint")
		id, err := r.world.Physics().AddJoint(r.local(a), r.local(b), goJointDef(def))
		if *out = C.BatonJointId(id); err == nil {
			r.localJoints[id] = true
		}
		return err
	})
}

//export baton_remove_joint
func baton_remove_joint(h C.BatonRoom, joint C.BatonJointId) C.BatonResult {
	return withWorld(h, func(r *room) error {
		id := physics.JointID(joint)
		if !r.localJoints[id] {
			refuse(physics.ErrNotFound, "joint %#x was removed, or is not from baton_add_joint", id)
		}
		delete(r.localJoints, id)
		return r.world.Physics().RemoveJoint(id)
	})
}

//export baton_set_motor
func baton_set_motor(h C.BatonRoom, joint C.BatonJointId, speed, force C.float) C.BatonResult {
	return withWorld(h, func(r *room) error {
		return r.world.Physics().SetMotor(physics.JointID(joint), float32(speed), float32(force))
	})
}

//export baton_joint_position
func baton_joint_position(h C.BatonRoom, joint C.BatonJointId, out *C.float) C.BatonResult {
	return withWorld(h, func(r *room) error {
		*need(out, "position") = C.float(r.world.Physics().JointPosition(physics.JointID(joint)))
		return nil
	})
}
