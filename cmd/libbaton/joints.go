package main

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

func (e engine) AddJoint(a, b physics.BodyID, def physics.JointDef) (physics.JointID, error) {
	id, err := e.World.AddJoint(e.local(a), e.local(b), def)
	if err == nil {
		e.localJoints[id] = true
	}
	return id, err
}

// localJoint refuses a shared joint, which only the World may change.
func (e engine) localJoint(id physics.JointID) physics.JointID {
	if !e.localJoints[id] {
		refuse(physics.ErrNotFound, "joint %#x was removed, or is not from baton_add_joint", id)
	}
	return id
}

func (e engine) RemoveJoint(id physics.JointID) error {
	delete(e.localJoints, e.localJoint(id))
	return e.World.RemoveJoint(id)
}

func (e engine) SetControl(id physics.JointID, c physics.JointControl) error {
	return e.World.SetControl(e.localJoint(id), c)
}

func (library) MakeJoint(kind physics.JointKind, a, b geom.Pose, point, axis geom.Vec3) (physics.JointDef, error) {
	def := physics.JointDef{Kind: kind}
	switch kind {
	case physics.JointFixed:
		def = physics.FixedJoint(a, b)
	case physics.JointBall:
		def = physics.BallJoint(a, b, point)
	case physics.JointHinge:
		def = physics.HingeJoint(a, b, point, axis)
	case physics.JointSlider:
		def = physics.SliderJoint(a, b, axis)
	case physics.JointDistance:
		def = physics.DistanceJoint(a, b, point, axis)
	case physics.JointWheel:
		refuse(physics.ErrInvalid, "make a wheel's joint with baton_make_wheel_joint")
	}
	return def, def.Validate()
}

func (library) MakeConeJoint(a, b geom.Pose, point, axis geom.Vec3, cone, twist float32) (physics.JointDef, error) {
	def := physics.ConeJoint(a, b, point, axis, cone, twist)
	return def, def.Validate()
}

func (library) MakeWheelJoint(chassis, wheel geom.Pose, axle, up geom.Vec3) (physics.JointDef, error) {
	def := physics.WheelJoint(chassis, wheel, axle, up)
	return def, def.Validate()
}
