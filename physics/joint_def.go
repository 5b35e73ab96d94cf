package physics

import (
	"math"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics/internal/lin"
)

// JointKind says how a joint lets its two frames move.
type JointKind uint8

const (
	// JointFixed keeps the frames together.
	JointFixed JointKind = iota + 1
	// JointBall keeps their origins together.
	JointBall
	// JointHinge lets B turn about their common x axis.
	JointHinge
	// JointSlider lets B move along their common x axis.
	JointSlider
	// JointDistance keeps their origins from Min to Max apart.
	JointDistance
	// JointWheel lets B, a wheel, turn about its own x axis and travel along A's y axis, about
	// which it is steered.
	JointWheel
)

// JointDef describes a joint. It is plain data. [FixedJoint], [BallJoint], [ConeJoint],
// [HingeJoint], [SliderJoint], [DistanceJoint] and [WheelJoint] work the frames out from the
// world's points.
type JointDef struct {
	Kind JointKind
	// FrameA and FrameB are fixed in each body. For the world, that is a pose in
	// the world.
	FrameA, FrameB geom.Pose
	// Limit keeps a hinge's angle, within ±π, or a slider's or a wheel's travel from Min
	// to Max. A distance joint always uses the two: equal for a rod, with Min zero for a
	// rope, or both zero for a rod of the length that it starts with. A spring takes the
	// place of a rod.
	Limit    bool
	Min, Max float32
	// MotorForce, if not zero, is the most force or torque with which a hinge, a slider, a
	// wheel's axle or a ball joint is driven at MotorSpeed. At a speed of zero it is friction.
	MotorSpeed, MotorForce float32
	// Collide lets the two bodies collide with each other too.
	Collide bool

	// Cone is how far a ball joint with Limit lets B's x axis lean from A's. Min and Max then
	// bound its twist about that axis, unless they are -π and π.
	Cone float32
	// MotorSpin is a ball joint's MotorSpeed: B's spin less A's, in FrameA.
	MotorSpin geom.Vec3
	// Stiffness and Damping make a spring, in N/m and N s/m or the same for a turn, which pulls
	// with at most SpringForce unless that is zero. A stiff one is a position motor. A wheel's
	// is its suspension, and pulls to a travel of zero.
	Stiffness, Damping, SpringForce float32
	// Target is the angle, travel or distance that the spring pulls to, or the angle that a
	// wheel is steered to. TargetRotation is a ball joint's: FrameB's, in FrameA.
	Target         float32
	TargetRotation geom.Quat
	// BreakForce and BreakTorque, if not zero, are the most that the joint can bear for a step.
	BreakForce, BreakTorque float32
}

// ConeJoint returns the ball joint that lets b lean from an axis by up to cone, and twist about
// it by up to twist each way.
func ConeJoint(a, b geom.Pose, point, axis geom.Vec3, cone, twist float32) JointDef {
	d := jointAt(JointBall, a, b, point, axis)
	d.Limit, d.Cone, d.Min, d.Max = true, cone, -twist, twist
	return d
}

// WheelJoint returns the joint that hangs a wheel on a chassis, at the wheel's origin. The axle
// and up are directions of the world. With no Stiffness or Limit, it has no suspension.
// A MotorSpeed above zero drives along axle × up, and a Target above zero steers towards the axle.
func WheelJoint(chassis, wheel geom.Pose, axle, up geom.Vec3) JointDef {
	x := axle.Unit()
	y := lin.MulAdd(up.Unit(), x, -up.Unit().Dot(x))
	rotation := turnTo(x)
	from := rotation.Rotate(vec{Y: 1})
	roll := lin.Atan2(from.Cross(y).Dot(x), from.Dot(y))
	if rotation = rotation.Mul(lin.Exp(vec{X: roll})).Unit(); x == (vec{}) || !(y.Len() > 1e-3) {
		rotation.W = float32(math.NaN())
	}
	return jointIn(JointWheel, chassis, wheel, geom.Pose{Position: wheel.Position, Rotation: rotation})
}

// turnTo returns a rotation that takes x to an axis. Without an axis there is no joint, which
// Validate must be able to see.
func turnTo(axis vec) geom.Quat {
	rotation := lin.Arc(vec{X: 1}, axis)
	if axis == (vec{}) {
		rotation.W = float32(math.NaN())
	}
	return rotation
}

func jointAt(kind JointKind, a, b geom.Pose, point, axis vec) JointDef {
	return jointIn(kind, a, b, geom.Pose{Position: point, Rotation: turnTo(axis.Unit())})
}

// jointIn returns the joint whose frames are both at a pose of the world.
func jointIn(kind JointKind, a, b, at geom.Pose) JointDef {
	return JointDef{Kind: kind, FrameA: normal(a).Inverse().Mul(at), FrameB: normal(b).Inverse().Mul(at)}
}

// FixedJoint returns the joint that welds two bodies as they are at poses a and b.
// Here and in the other constructors, the world's pose is the zero Pose.
func FixedJoint(a, b geom.Pose) JointDef { return jointAt(JointFixed, a, b, between(a, b), vec{X: 1}) }

// between returns a point near both bodies, or near the one that is not the world.
func between(a, b geom.Pose) vec {
	if b == (geom.Pose{}) {
		return a.Position
	}
	return b.Position
}

// BallJoint returns the joint that pins two bodies together at a point of the world.
func BallJoint(a, b geom.Pose, point geom.Vec3) JointDef {
	return jointAt(JointBall, a, b, point, vec{X: 1})
}

// HingeJoint returns the joint that lets b turn about an axis through a point of the
// world. Its angle is zero at these poses, and grows anticlockwise.
func HingeJoint(a, b geom.Pose, point, axis geom.Vec3) JointDef {
	return jointAt(JointHinge, a, b, point, axis)
}

// SliderJoint returns the joint that lets b move along an axis of the world. Its
// travel is zero at these poses.
func SliderJoint(a, b geom.Pose, axis geom.Vec3) JointDef {
	return jointAt(JointSlider, a, b, between(a, b), axis)
}

// DistanceJoint returns a rod between two points of the world, one on each body. Set
// its Min to zero for a rope.
func DistanceJoint(a, b geom.Pose, pointA, pointB geom.Vec3) JointDef {
	length := pointA.Distance(pointB)
	return JointDef{
		Kind: JointDistance, Min: length, Max: length,
		FrameA: geom.Pose{Position: normal(a).Inverse().Apply(pointA)},
		FrameB: geom.Pose{Position: normal(b).Inverse().Apply(pointB)},
	}
}

// Validate returns an error if [World.AddJoint] would refuse the joint between
// any two bodies.
func (d JointDef) Validate() error {
	var c checker
	if d.Kind < JointFixed || d.Kind > JointWheel {
		c.fail("the joint's kind is %d; make it with FixedJoint, BallJoint, ConeJoint, HingeJoint, SliderJoint, DistanceJoint or WheelJoint", d.Kind)
	}
	if !d.FrameA.Finite() || !d.FrameB.Finite() {
		c.fail("the joint's frames are not finite; was its axis zero, or a wheel's axle upright?")
	}
	c.pose("FrameA", d.FrameA, maxPosition)
	c.pose("FrameB", d.FrameB, maxPosition)
	switch {
	case d.Kind == JointHinge, d.Kind == JointBall && d.Limit:
		c.between("Min", d.Min, -math.Pi, math.Pi)
		c.between("Max", d.Max, d.Min, math.Pi)
	case d.Kind == JointDistance:
		c.between("Min", d.Min, 0, maxPosition)
		c.between("Max", d.Max, d.Min, maxPosition)
	default:
		c.between("Min", d.Min, -maxSize, maxSize)
		c.between("Max", d.Max, d.Min, maxSize)
	}
	c.between("Cone", d.Cone, 0, math.Pi)
	c.between("Stiffness", d.Stiffness, 0, maxForce)
	c.between("Damping", d.Damping, 0, maxForce)
	c.between("SpringForce", d.SpringForce, 0, maxForce)
	c.between("BreakForce", d.BreakForce, 0, maxForce)
	c.between("BreakTorque", d.BreakTorque, 0, maxForce)
	if d.Kind == JointFixed && (d.Limit || d.sprung()) {
		c.fail("a fixed joint cannot have a limit or a spring")
	}
	if d.Kind != JointBall && d.Cone != 0 {
		c.fail("only a ball joint has a Cone")
	}
	control := d.control()
	control.check(&c, d.Kind)
	return c.err
}
