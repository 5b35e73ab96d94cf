package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// A bat is a box of 3 kg, 1 m long along x, whose end is at the origin.
const batTwisting, batSwinging = 3 * (0.01 + 0.04) / 12.0, 3*(1+0.01)/12.0 + 3*0.25

var batPose, alongX = geom.At(0.5, 0, 0), geom.V(1, 0, 0)

func (l *lab) bat(def physics.JointDef) (physics.BodyID, physics.JointID) {
	id := l.add(physics.BodyDef{Shape: physics.Box(v(1, 0.1, 0.2)), Pose: batPose, Mass: 3})
	return id, l.join(0, id, def)
}

// leanAndTwist splits a rotation into the angle that x leans by, and the turn about x.
func leanAndTwist(q geom.Quat) (lean, twist float64) {
	return math.Acos(float64(min(q.Rotate(alongX).X, 1))), 2 * math.Atan(float64(q.X/q.W))
}

func TestAConeHoldsALimbAtItsAngleInEveryDirection(t *testing.T) {
	for i, cone := range []float32{0, 0.05, 0.5, 1.2} {
		down := geom.AxisAngle(alongX, float32(2*i)).Rotate(v(0, -1, 0))
		l := empty(t, physics.Config{Gravity: down.Scale(g)})
		def := physics.ConeJoint(world, batPose, geom.Vec3{}, alongX, cone, 0.3)
		def.MotorForce = 0.2
		id, joint := l.bat(def)
		l.run(4, func() {
			lean, _ := leanAndTwist(l.State(id).Rotation)
			assert.Less(t, lean, float64(cone)+0.01)
		})
		sin, cos := math.Sincos(float64(cone))
		assert.InDelta(t, 0.5*sin, l.at(id).Dot(down), 0.002, "cone %v", cone)
		assert.True(t, l.Asleep(id), "cone %v", cone)
		_, torque := l.JointForce(joint)
		assert.InEpsilon(t, 3*g*0.5*cos, torque.Len(), 0.01)
	}
}

func TestATwistStopsAtItsLimitsHoweverTheLimbLeans(t *testing.T) {
	for _, lean := range []float32{0, 1, 2} {
		l := empty(t, physics.Config{NoGravity: true})
		def := physics.ConeJoint(world, batPose, geom.Vec3{}, alongX, 2.5, 0)
		def.Min, def.Max = -0.4, 1
		id, _ := l.bat(def)
		for _, want := range []float32{def.Min, def.Max} {
			at := turned(world, v(0, 1, 1), lean).Mul(batPose)
			l.ok(l.SetState(id, geom.State{Pose: at, Spin: at.Rotation.Rotate(alongX).Scale(5 * want)}))
			var furthest float64
			l.run(0.6, func() {
				_, twist := leanAndTwist(l.State(id).Rotation)
				furthest = max(furthest, twist/float64(want))
			})
			assert.InDelta(t, 1, furthest, 0.01, "lean %v", lean)
		}
	}
}

func TestATwistOfAWholeTurnIsFree(t *testing.T) {
	for _, cone := range []float32{0, 0.5} {
		l := empty(t, physics.Config{NoGravity: true})
		id, _ := l.bat(physics.ConeJoint(world, batPose, geom.Vec3{}, alongX, cone, math.Pi))
		l.ok(l.ApplyAngularImpulse(id, v(10*batTwisting, 0, 0)))
		l.run(2)
		assert.InEpsilon(t, 10, l.State(id).Spin.X, 0.001)
	}
}

func TestABallJointsFrictionSlowsASpinByItsTorque(t *testing.T) {
	for axis, inertia := range map[geom.Vec3]float32{alongX: batTwisting, v(0, 0, 1): batSwinging} {
		l := empty(t, physics.Config{NoGravity: true})
		def := physics.BallJoint(world, batPose, geom.Vec3{})
		def.MotorForce = 2 * inertia
		id, _ := l.bat(def)
		l.ok(l.SetState(id, geom.State{Pose: batPose, Spin: axis.Scale(3), Velocity: axis.Scale(3).Cross(batPose.Position)}))
		l.run(1)
		assert.InDelta(t, 1, l.State(id).Spin.Dot(axis), 0.01)
		l.run(1.2)
		assert.True(t, l.Asleep(id))
	}
}

func TestABallJointsFrictionHoldsWhatItsTorqueCan(t *testing.T) {
	for share, holds := range map[float32]bool{1.05: true, 0.9: false} {
		l := empty(t, physics.Config{NoSleep: true})
		def := physics.BallJoint(world, batPose, geom.Vec3{})
		def.MotorForce = share * 3 * g * 0.5
		id, _ := l.bat(def)
		l.run(5)
		assert.Equal(t, holds, l.at(id).Y > -0.001, "it sank to %v", l.at(id).Y)
	}
}

func TestABallJointsMotorSpinsAboutAnAxisOfItsFirstFrame(t *testing.T) {
	l := empty(t, physics.Config{})
	id := l.add(physics.BodyDef{Shape: physics.Sphere(0.5), Mass: 10})
	def := physics.ConeJoint(world, world, geom.Vec3{}, up, 0, 0)
	def.Limit, def.MotorSpin, def.MotorForce = false, v(2, -1, 2), 1.5
	joint := l.join(0, id, def)
	want := def.FrameA.Rotation.Rotate(def.MotorSpin)
	l.run(1)
	assert.Less(t, l.State(id).Spin.Distance(want.Scale(0.5)), float32(0.005), "1.5 N m on 1 kg m²")
	l.run(2)
	assert.Less(t, l.State(id).Spin.Distance(want), float32(0.001))
	l.ok(l.SetControl(joint, physics.JointControl{MotorSpin: v(0.005, 0, 0), MotorForce: 100}))
	l.run(2)
	assert.InDelta(t, 0.005, l.State(id).Spin.Y, 1e-5, "a slow motor keeps its body awake")
}

// ragdoll returns the 11 parts of one of 70 kg. Friction is in N m for each kilogram of a part.
func (l *lab) ragdoll(root geom.Pose, friction float32) (parts []physics.BodyID) {
	at := func(x, y float32) geom.Vec3 { return root.Apply(v(x, y, 0)) }
	pose := func(id physics.BodyID) geom.Pose { return l.State(id).Pose }
	part := func(x, y, radius, height, mass float32) physics.BodyID {
		parts = append(parts, l.add(physics.BodyDef{Shape: physics.Capsule(radius, height), Pose: root.Mul(geom.At(x, y, 0)), Mass: mass}))
		return parts[len(parts)-1]
	}
	join := func(a, b physics.BodyID, def physics.JointDef) {
		def.MotorForce = friction * l.Mass(b)
		l.join(a, b, def)
	}
	socket := func(a, b physics.BodyID, point geom.Vec3, cone, twist float32) {
		join(a, b, physics.ConeJoint(pose(a), pose(b), point, root.Rotation.Rotate(up), cone, twist))
	}
	limb := func(from physics.BodyID, x, top, radius, length, mass, cone float32) {
		upper, lower := part(x, top-length/2, radius, length, mass), part(x, top-1.5*length, radius*0.85, length, mass*0.6)
		socket(from, upper, at(x, top), cone, 0.5)
		bend := physics.HingeJoint(pose(upper), pose(lower), at(x, top-length), root.Rotation.Rotate(alongX))
		bend.Limit, bend.Max = true, 2.4
		join(upper, lower, bend)
	}
	hips, chest, head := part(0, 0.1, 0.13, 0.3, 12), part(0, 0.43, 0.15, 0.4, 20), part(0, 0.76, 0.1, 0.25, 5)
	socket(hips, chest, at(0, 0.24), 0.5, 0.4)
	socket(chest, head, at(0, 0.63), 0.6, 0.7)
	for _, side := range []float32{-1, 1} {
		limb(hips, 0.1*side, 0, 0.075, 0.44, 8, 1.2)
		limb(chest, 0.23*side, 0.58, 0.05, 0.3, 2.5, 1.5)
	}
	return parts
}

func TestRagdollsWithLimitsAreAsleepWithinFourSeconds(t *testing.T) {
	long(t)
	for _, friction := range []float32{0, 0.1} {
		for seed := range uint64(12) {
			l, r := grounded(t, physics.Config{}), rand.New(rand.NewPCG(seed, 1))
			parts := l.ragdoll(geom.Pose{Position: v(0, 1+r.Float32(), 0), Rotation: geom.Turn(spread(r, 6))}, friction)
			l.run(4)
			for _, part := range parts {
				assert.True(t, l.Asleep(part), "friction %v, seed %d", friction, seed)
				assert.Less(t, l.at(part).Y, float32(0.6), "it is limp: friction %v, seed %d", friction, seed)
			}
		}
	}
}

func TestLimbsHaveNoFrictionInTheAir(t *testing.T) {
	l := empty(t, physics.Config{})
	a, b := l.drop(physics.Sphere(0.2), world), l.drop(physics.Sphere(0.2), batPose)
	l.join(a, b, physics.ConeJoint(world, batPose, v(0.25, 0, 0), alongX, 0.5, 3))
	l.ok(l.SetState(b, geom.State{Pose: batPose, Spin: alongX}))
	l.run(1)
	assert.InEpsilon(t, 1, l.State(b).Spin.X, 1e-4)
}
