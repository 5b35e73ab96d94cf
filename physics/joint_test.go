package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// door returns a door 1 m wide, hung on the y axis.
func (l *lab) door(change func(*physics.JointDef)) (physics.BodyID, physics.JointID) {
	at := geom.At(0.5, 1.1, 0)
	id := l.add(physics.BodyDef{Shape: physics.Box(v(1, 2, 0.05)), Pose: at, Mass: 20})
	def := physics.HingeJoint(world, at, v(0, 2, 0), up)
	change(&def)
	return id, l.join(0, id, def)
}

func TestADoorSwingsToItsLimitsWithoutSagging(t *testing.T) {
	l := grounded(t, physics.Config{})
	id, hinge := l.door(func(d *physics.JointDef) { d.Limit, d.Min, d.Max = true, -0.5, 2 })
	onHinge := func() {
		assert.Less(t, l.State(id).Apply(v(-0.5, -1, 0)).Distance(v(0, 0.1, 0)), float32(0.005))
		assert.InDelta(t, 0.75, l.JointPosition(hinge), 1.255)
	}
	for _, c := range [][2]float32{{40, 2}, {-100, -0.5}} {
		l.ok(l.ApplyAngularImpulse(id, v(0, c[0], 0)))
		l.run(2, onHinge)
		assert.InDelta(t, c[1], l.JointPosition(hinge), 0.01)
		assert.True(t, l.Asleep(id))
	}
}

func TestAHingeMotorHasItsSpeedAndItsTorque(t *testing.T) {
	l := empty(t, physics.Config{})
	id, hinge := l.door(func(d *physics.JointDef) { d.MotorSpeed, d.MotorForce = 2, 10 })
	l.run(1)
	assert.InEpsilon(t, 10/(20.0/3), l.State(id).Spin.Y, 0.01)
	l.run(4)
	assert.InEpsilon(t, 2, l.State(id).Spin.Y, 0.001)
	l.ok(l.SetMotor(hinge, 0, 10))
	l.run(2.5)
	assert.True(t, l.Asleep(id))
	l.ok(l.SetMotor(hinge, -0.005, 10))
	l.run(2)
	assert.InDelta(t, -0.005, l.State(id).Spin.Y, 1e-4, "a slow motor keeps its body awake")
}

func TestAHandOpensADoor(t *testing.T) {
	l := grounded(t, physics.Config{})
	id, hinge := l.door(func(*physics.JointDef) {})
	grip := l.grip(id, physics.GripDef{Anchor: geom.At(0.4, 0, 0)})
	for i := range 90 {
		// The hand neither turns with the door nor keeps to its arc.
		sin, cos := math.Sincos(float64(i+1) / 90)
		l.ok(l.MoveGrip(grip, geom.At(0.93*float32(cos), 1.12, -0.93*float32(sin))))
		l.Step(dt)
	}
	l.run(1)
	assert.InDelta(t, 1, l.JointPosition(hinge), 0.1)
	assert.Less(t, l.State(id).Spin.Len(), float32(0.01))
	assert.Less(t, l.State(id).Apply(v(-0.5, 0, 0)).Distance(v(0, 1.1, 0)), float32(0.002))
}

func TestADrawerSlidesOnlyAlongItsRail(t *testing.T) {
	l := grounded(t, physics.Config{})
	chest, at := geom.At(0, 0.5, 0), geom.At(0, 0.8, 0)
	frame := l.add(physics.BodyDef{Shape: cube(1), Pose: chest})
	drawer := l.add(physics.BodyDef{Shape: physics.Box(v(0.8, 0.2, 0.8)), Pose: at, Mass: 3})
	def := physics.SliderJoint(chest, at, v(0, 0, 1))
	def.Limit, def.Max = true, 0.6
	rail := l.join(frame, drawer, def)
	l.ok(l.ApplyImpulseAt(drawer, v(3, -3, 9), v(0.3, 0.8, 0.4)))
	l.run(2)
	assert.Less(t, l.at(drawer).Distance(v(0, 0.8, 0.6)), float32(0.003))
	assert.Less(t, l.State(drawer).Rotation.Angle(geom.Identity()), float32(0.002))
	l.ok(l.SetMotor(rail, -0.5, 50))
	l.run(0.6)
	assert.InDelta(t, 0.3, l.JointPosition(rail), 0.01)
	l.run(2)
	assert.InDelta(t, 0, l.JointPosition(rail), 0.001)
	assert.True(t, l.Asleep(drawer))
}

func TestAChainSwingsWithoutStretching(t *testing.T) {
	long(t)
	for _, load := range []float32{1, 10} {
		l := empty(t, physics.Config{})
		var links []physics.BodyID
		last, before := physics.BodyID(0), world
		for i := range 12 {
			at := turned(geom.At(0.125+0.25*float32(i), 0, 0), v(0, 0, 1), math.Pi/2)
			def := physics.BodyDef{Shape: physics.Capsule(0.04, 0.25), Pose: at, Mass: 1}
			if i == 11 {
				def.Mass = load
			}
			link := l.add(def)
			l.join(last, link, physics.BallJoint(before, at, v(0.25*float32(i), 0, 0)))
			links, last, before = append(links, link), link, at
		}
		var furthest, highest float32
		l.run(10, func() { furthest, highest = max(furthest, l.at(last).Len()), max(highest, l.at(links[6]).Y) })
		assert.Less(t, furthest, float32(2.875*1.02))
		assert.Less(t, highest, float32(0.2), "it gained energy")
	}
}

func TestJointsThatCannotAllBeMetDoNotExplode(t *testing.T) {
	long(t)
	for seed := range uint64(30) {
		l, r := grounded(t, physics.Config{}), rand.New(rand.NewPCG(seed, 1))
		ids := []physics.BodyID{0}
		for i := range 4 {
			at := geom.Pose{Position: spread(r, 2).Add(v(0, 3, 0)), Rotation: geom.Turn(spread(r, 2))}
			ids = append(ids, l.add(physics.BodyDef{Shape: samples()[r.IntN(5)].shape, Pose: at, Mass: float32(1 + i*i)}))
		}
		for range 4 {
			a := r.IntN(4)
			def := physics.JointDef{Kind: physics.JointKind(1 + r.IntN(5))}
			def.FrameA.Position, def.FrameB.Position = spread(r, 1), spread(r, 0.5)
			l.join(ids[a], ids[a+1+r.IntN(4-a)], def)
		}
		var fastest float32
		l.run(2, func() { fastest = max(fastest, l.speed(ids[1]), l.speed(ids[2]), l.speed(ids[3]), l.speed(ids[4])) })
		assert.Less(t, fastest, float32(50), "seed %d", seed)
	}
}

func TestAWeldHoldsACantilever(t *testing.T) {
	l := empty(t, physics.Config{})
	at := turned(geom.At(1, 0, 0), v(1, 1, 0), 1)
	a, b := l.drop(cube(0.5), at), l.drop(cube(0.5), geom.At(1.6, 0, 0))
	l.join(a, 0, physics.FixedJoint(at, world))
	weld := l.join(a, b, physics.FixedJoint(at, geom.At(1.6, 0, 0)))
	l.run(2)
	assert.Less(t, l.at(b).Distance(v(1.6, 0, 0)), float32(0.003))
	assert.True(t, l.Asleep(b))
	l.ok(l.RemoveJoint(weld))
	l.run(1)
	assert.Less(t, l.at(b).Y, float32(-4))
	assert.ErrorIs(t, l.RemoveJoint(weld), physics.ErrNotFound)
}

func TestARopeIsSlackUntilItIsTaut(t *testing.T) {
	l := empty(t, physics.Config{})
	id := l.drop(physics.Sphere(0.1), geom.At(0, -0.5, 0))
	l.join(0, id, physics.JointDef{Kind: physics.JointDistance, Max: 2})
	l.run(0.5)
	assert.InDelta(t, -0.5-g/8, l.at(id).Y, 0.01)
	l.run(1)
	assert.InDelta(t, -2, l.at(id).Y, 0.001)

	rod := l.drop(physics.Sphere(0.1), geom.At(0.1, 3, 0))
	joint := l.join(0, rod, physics.JointDef{Kind: physics.JointDistance})
	l.run(2, func() { assert.InDelta(t, 3.0017, l.JointPosition(joint), 0.001) })
}

func TestJointsFollowKindsAndRemoval(t *testing.T) {
	l := empty(t, physics.Config{})
	top := l.add(physics.BodyDef{Kind: physics.Kinematic, Shape: cube(0.2)})
	bob := l.add(physics.BodyDef{Kind: physics.Kinematic, Shape: cube(0.2), Pose: geom.At(0, -1, 0)})
	joint := l.join(top, bob, physics.FixedJoint(world, geom.At(0, -1, 0)))
	l.ok(l.MoveKinematic(top, geom.State{Pose: geom.At(0.01, 0, 0)}))
	l.run(1)
	assert.Equal(t, v(0, -1, 0), l.at(bob), "a joint with no dynamic body is inert")
	l.ok(l.SetKind(bob, physics.Dynamic))
	l.run(1)
	assert.True(t, l.Asleep(bob))
	l.ok(l.MoveKinematic(top, geom.State{Pose: geom.At(0.02, 0, 0)}))
	l.run(1)
	assert.InDelta(t, 0.02, l.at(bob).X, 1e-3)
	l.ok(l.RemoveBody(top))
	assert.False(t, l.Asleep(bob))
	assert.ErrorIs(t, l.RemoveJoint(joint), physics.ErrNotFound)
}

func TestJointedBodiesCollideOnlyIfAsked(t *testing.T) {
	for collide, want := range map[bool]float32{true: 1, false: -2} {
		l := empty(t, physics.Config{})
		block := l.wall(v(1, 1, 1), world)
		id := l.drop(cube(1), geom.At(0, 1.01, 0))
		l.Step(dt)
		l.join(block, id, physics.JointDef{Kind: physics.JointDistance, Max: 2, Collide: collide})
		l.run(2)
		assert.InDelta(t, want, l.at(id).Y, 0.01)
	}
}
