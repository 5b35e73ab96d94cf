package main

// #include "bridge.h"
import "C"

import (
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

func goShape(s *C.BatonShape) physics.Shape {
	budget := physics.MaxParts
	return readShape(need(s, "shape"), &budget)
}

// readShape counts parts as it goes, so that a compound that holds itself ends.
func readShape(s *C.BatonShape, budget *int) physics.Shape {
	unused(s.reserved[:], "shape")
	if max(s.point_count, s.index_count) > 3*physics.MaxTriangles || s.part_count > C.size_t(*budget) {
		refuse(peer.ErrInvalid, "a shape has at most %d parts in all, and %d triangles", physics.MaxParts, physics.MaxTriangles)
	}
	*budget -= int(s.part_count)
	shape := physics.Shape{
		Kind: small[physics.ShapeKind](s.kind, "the shape's kind"), Size: goVec(s.size), Radius: float32(s.radius), Height: float32(s.height),
	}
	for _, point := range items(s.points, s.point_count, "points") {
		shape.Points = append(shape.Points, goVec(point))
	}
	for _, index := range items(s.indices, s.index_count, "indices") {
		shape.Indices = append(shape.Indices, uint32(index))
	}
	for _, part := range items(s.parts, s.part_count, "parts") {
		unused(part.reserved[:], "part")
		shape.Parts = append(shape.Parts, physics.Part{Pose: goPose(&part.pose), Shape: readShape(&part.shape, budget)})
	}
	return shape
}

func cShape(a *arena, s physics.Shape) C.BatonShape {
	shape := C.BatonShape{kind: C.uint32_t(s.Kind), size: cVec(s.Size), radius: C.float(s.Radius), height: C.float(s.Height)}
	shape.points, shape.point_count = lendAll(a, s.Points, cVec)
	shape.indices, shape.index_count = lendAll(a, s.Indices, func(i uint32) C.uint32_t { return C.uint32_t(i) })
	shape.parts, shape.part_count = lendAll(a, s.Parts, func(p physics.Part) C.BatonPart {
		return C.BatonPart{shape: cShape(a, p.Shape), pose: cPose(p.Pose)}
	})
	return shape
}

func goBodyDef(b *C.BatonBodyDef) physics.BodyDef {
	unused(need(b, "def").reserved[:], "body")
	start := goState(&b.state)
	return physics.BodyDef{
		Kind: small[physics.BodyKind](b.kind, "the body's kind"), Shape: goShape(&b.shape),
		Pose: start.Pose, Velocity: start.Velocity, Spin: start.Spin,
		Mass: float32(b.mass), Density: float32(b.density), Friction: float32(b.friction), Bounce: float32(b.bounce),
		RollingResistance: float32(b.rolling_resistance), GravityScale: float32(b.gravity_scale),
		LinearDamping: float32(b.linear_damping), AngularDamping: float32(b.angular_damping),
		Layers: uint32(b.layers), Ignore: uint32(b.ignore),
		Frictionless: bool(b.frictionless), Weightless: bool(b.weightless), Sensor: bool(b.sensor), Asleep: bool(b.asleep),
	}
}

// cBodyDef leaves out how the body started, as Describe does.
func cBodyDef(a *arena, b *physics.BodyDef) C.BatonBodyDef {
	return C.BatonBodyDef{
		kind: C.uint32_t(b.Kind), shape: cShape(a, b.Shape),
		mass: C.float(b.Mass), density: C.float(b.Density), friction: C.float(b.Friction), bounce: C.float(b.Bounce),
		rolling_resistance: C.float(b.RollingResistance), gravity_scale: C.float(b.GravityScale),
		linear_damping: C.float(b.LinearDamping), angular_damping: C.float(b.AngularDamping),
		layers: C.uint32_t(b.Layers), ignore: C.uint32_t(b.Ignore),
		frictionless: C.bool(b.Frictionless), weightless: C.bool(b.Weightless), sensor: C.bool(b.Sensor),
	}
}

func goJointDef(j *C.BatonJointDef) physics.JointDef {
	unused(need(j, "def").reserved[:], "joint")
	return physics.JointDef{
		Kind: small[physics.JointKind](j.kind, "the joint's kind"), FrameA: goPose(&j.frame_a), FrameB: goPose(&j.frame_b),
		Min: float32(j.min), Max: float32(j.max), MotorSpeed: float32(j.motor_speed), MotorForce: float32(j.motor_force),
		Limit: bool(j.limit), Collide: bool(j.collide),
	}
}

func cJointDef(j physics.JointDef) C.BatonJointDef {
	return C.BatonJointDef{
		kind: C.uint32_t(j.Kind), frame_a: cPose(j.FrameA), frame_b: cPose(j.FrameB),
		min: C.float(j.Min), max: C.float(j.Max), motor_speed: C.float(j.MotorSpeed), motor_force: C.float(j.MotorForce),
		limit: C.bool(j.Limit), collide: C.bool(j.Collide),
	}
}

func goDef(d *C.BatonDef) peer.Def {
	unused(need(d, "def").reserved[:], "def")
	def := peer.Def{
		Prefab: string(borrow(d.prefab, "prefab")), Data: copyIn(d.data, "data"),
		Policy: peer.Policy(d.policy), Body: goBodyDef(&d.body),
	}
	if joint := (peer.Joint{A: goObject(d.joint_a), B: goObject(d.joint_b), Def: goJointDef(&d.joint)}); joint != (peer.Joint{}) {
		def.Joint = &joint
	}
	return def
}

func cDef(a *arena, d *peer.Def) C.BatonDef {
	def := C.BatonDef{prefab: lend(a, d.Prefab), data: lend(a, d.Data), policy: C.uint32_t(d.Policy), body: cBodyDef(a, &d.Body)}
	if j := d.Joint; j != nil {
		def.joint_a, def.joint_b, def.joint = cObject(j.A), cObject(j.B), cJointDef(j.Def)
	}
	return def
}

//export baton_make_joint
func baton_make_joint(kind C.uint32_t, poseA, poseB *C.InPose, point, axis C.BatonVec3, out *C.BatonJointDef) C.BatonResult {
	return guard(func() error {
		a, b := goPose(poseA), goPose(poseB)
		def := physics.JointDef{Kind: small[physics.JointKind](kind, "the joint's kind")}
		switch def.Kind {
		case physics.JointFixed:
			def = physics.FixedJoint(a, b)
		case physics.JointBall:
			def = physics.BallJoint(a, b, goVec(point))
		case physics.JointHinge:
			def = physics.HingeJoint(a, b, goVec(point), goVec(axis))
		case physics.JointSlider:
			def = physics.SliderJoint(a, b, goVec(axis))
		case physics.JointDistance:
			def = physics.DistanceJoint(a, b, goVec(point), goVec(axis))
		}
		*need(out, "joint") = cJointDef(def)
		return def.Validate()
	})
}
