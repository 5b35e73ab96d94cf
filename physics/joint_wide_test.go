package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// anyJoint returns a joint of any kind that is met at two poses, with any of what that kind can have.
func anyJoint(r *rand.Rand, a, b geom.Pose) physics.JointDef {
	maybe := func(most float32) float32 { return float32(float32(r.IntN(2)) * most * r.Float32()) }
	point, axis := a.Position.Add(b.Position).Scale(0.5), spread(r, 2)
	d := []physics.JointDef{
		physics.FixedJoint(a, b), physics.BallJoint(a, b, point), physics.ConeJoint(a, b, point, axis, maybe(2), maybe(2)),
		physics.HingeJoint(a, b, point, axis), physics.SliderJoint(a, b, axis),
		physics.DistanceJoint(a, b, a.Position, point), physics.WheelJoint(a, b, axis, up),
	}[r.IntN(7)]
	if d.BreakForce = maybe(2000); d.Kind == physics.JointFixed || r.IntN(3) == 0 {
		return d
	}
	d.Stiffness, d.Damping, d.SpringForce = maybe(500), maybe(20), maybe(100)
	switch d.Kind {
	case physics.JointBall:
		d.MotorSpin, d.MotorForce, d.TargetRotation = spread(r, maybe(4)), maybe(5), geom.Turn(spread(r, 2))
	case physics.JointDistance:
		d.Min, d.Target = maybe(d.Min), maybe(1)
	default:
		d.Limit, d.Min, d.Max, d.MotorSpeed, d.MotorForce, d.Target = r.IntN(2) == 0, -maybe(1), maybe(1), maybe(2), maybe(5), maybe(1)
	}
	return d
}

// mobiles returns strings of bodies on joints of every kind, which hang and fall to the ground.
func mobiles(t *testing.T, cfg physics.Config, strings int) *lab {
	l, r := grounded(t, cfg), rand.New(rand.NewPCG(1, 2))
	for s := range strings {
		last, before := physics.BodyID(0), geom.At(0, 1, 2*float32(s))
		for i := range 5 {
			at := geom.Pose{Position: before.Position.Add(v(0.5, 0, 0)), Rotation: geom.Turn(spread(r, 4))}
			id := l.add(physics.BodyDef{Shape: physics.Capsule(0.1, 0.4), Pose: at, Mass: 2})
			def := anyJoint(r, before, at)
			if i == 0 {
				def.FrameA = before.Mul(def.FrameA)
			}
			l.join(last, id, def)
			last, before = id, at
		}
	}
	return l
}

func TestJointsHaveTheSameBitsHoweverTheyAreSolved(t *testing.T) {
	var want []byte
	for _, cfg := range []physics.Config{{}, {NoSIMD: true}, {Workers: 2}} {
		l := mobiles(t, cfg, 150)
		if l.run(0.3); want == nil {
			want = l.bytes()
		}
		assert.True(t, slices.Equal(want, l.bytes()), "%+v", cfg)
	}
}

func TestASnapshotKeepsEveryKindOfJoint(t *testing.T) {
	l, late := mobiles(t, physics.Config{}, 20), empty(t, physics.Config{})
	l.run(0.5)
	late.load(l.bytes())
	l.run(1)
	late.run(1)
	assert.True(t, slices.Equal(l.bytes(), late.bytes()))
	for _, id := range l.Bodies(nil) {
		assert.Less(t, l.speed(id), float32(30))
	}
	var s physics.Snapshot
	l.Save(&s)
	assert.Zero(t, testing.AllocsPerRun(2, func() { l.ok(l.Restore(&s)); l.run(0.1) }))
}

func TestASnapshotIsOfVersion3OnlyForNewerJoints(t *testing.T) {
	for version, defs := range map[byte][]physics.JointDef{
		1: {{Kind: physics.JointBall}, {Kind: physics.JointHinge, Limit: true, MotorForce: 1}, {Kind: physics.JointDistance, Max: 0.001}},
		3: {{Kind: physics.JointWheel}, {Kind: physics.JointBall, Limit: true}, {Kind: physics.JointBall, MotorForce: 1}, {Kind: physics.JointFixed, BreakForce: 1e9}},
	} {
		for _, def := range defs {
			l := empty(t, physics.Config{})
			l.join(0, l.drop(cube(1), world), def)
			l.run(0.1)
			assert.Equal(t, version, versionOf(l.bytes()), "%+v", def)
		}
	}
}

func TestJointedDebrisChangesNothingElse(t *testing.T) {
	l, littered := mobiles(t, physics.Config{}, 6), mobiles(t, physics.Config{}, 6)
	for _, id := range littered.Bodies(nil)[1:] {
		at := littered.State(id).Pose
		tag := littered.add(physics.BodyDef{Shape: cube(0.1), Pose: at, OneWay: true})
		littered.join(id, tag, physics.ConeJoint(at, at, at.Position, up, 1, 1))
	}
	l.run(1.5)
	littered.run(1.5)
	assert.Equal(t, l.Hash(), littered.Hash())
}

func TestABodyHoldsMoreJointsThanThereAreColours(t *testing.T) {
	l := empty(t, physics.Config{})
	hub := l.add(physics.BodyDef{Shape: physics.Box(v(10, 0.2, 10)), Mass: 100})
	mount := l.join(0, hub, physics.FixedJoint(world, world))
	for i := range 81 {
		at := geom.At(float32(i%9-4), -1, float32(i/9-4))
		l.join(hub, l.add(physics.BodyDef{Shape: physics.Sphere(0.1), Pose: at, Mass: 1}), physics.DistanceJoint(world, at, at.Position.Add(up), at.Position))
	}
	l.run(1)
	force, _ := l.JointForce(mount)
	assert.InEpsilon(t, 181*g, force.Y, 0.001)
}

func TestASwungChainOf100HardlyStretches(t *testing.T) {
	long(t)
	l, slant := empty(t, physics.Config{}), turned(world, v(0, 0, 1), math.Pi/2)
	var links []physics.BodyID
	last, before := physics.BodyID(0), world
	for i := range 100 {
		at := slant.Mul(geom.At(0, -0.125-0.25*float32(i), 0))
		link := l.add(physics.BodyDef{Shape: physics.Capsule(0.05, 0.25), Pose: at, Mass: 1})
		l.join(last, link, physics.BallJoint(before, at, slant.Apply(v(0, -0.25*float32(i), 0))))
		links, last, before = append(links, link), link, at
	}
	var worst float32
	l.run(5, func() {
		var gaps float32
		var end geom.Vec3
		for _, link := range links {
			s := l.State(link)
			gaps, end = gaps+s.Apply(v(0, 0.125, 0)).Distance(end), s.Apply(v(0, -0.125, 0))
		}
		worst = max(worst, gaps/25)
	})
	assert.Less(t, worst, float32(0.025))
}

func TestATautBridgeDoesNotKeepItselfRinging(t *testing.T) {
	long(t)
	l := empty(t, physics.Config{})
	last, before := physics.BodyID(0), world
	var planks []physics.BodyID
	for i := range 16 {
		at := geom.At(0.125+0.25*float32(i), 0, 0)
		plank := l.add(physics.BodyDef{Shape: physics.Box(v(0.2, 0.05, 0.3)), Pose: at, Mass: 1})
		l.join(last, plank, physics.HingeJoint(before, at, v(0.25*float32(i), 0, 0), v(0, 0, 1)))
		planks, last, before = append(planks, plank), plank, at
	}
	l.join(last, 0, physics.HingeJoint(before, world, v(4, 0, 0), v(0, 0, 1)))
	l.run(45)
	assert.True(t, l.Asleep(planks[8]))
}

func TestABodyThatIsLockedInAPlaneMovesOnItsJointAsAnyOther(t *testing.T) {
	flat := physics.LockMoveZ | physics.LockTurnX | physics.LockTurnY
	for _, def := range []physics.JointDef{
		physics.BallJoint(world, batPose, geom.Vec3{}),
		physics.ConeJoint(world, batPose, geom.Vec3{}, alongX, 2, 1),
		physics.HingeJoint(world, batPose, geom.Vec3{}, v(0, 0, 1)),
		physics.HingeJoint(world, batPose, geom.Vec3{}, v(1e-3, 1e-3, 1)),
		physics.SliderJoint(world, batPose, v(1, -1, 1e-3)),
	} {
		var ends []geom.Vec3
		for _, locks := range []physics.Locks{0, flat} {
			l := empty(t, physics.Config{})
			id := l.add(physics.BodyDef{Shape: physics.Box(v(1, 0.1, 0.2)), Pose: batPose, Locks: locks})
			l.join(0, id, def)
			l.run(0.5)
			ends = append(ends, l.at(id))
		}
		assert.Less(t, ends[0].Distance(ends[1]), float32(0.002), "%+v", def)
	}
}

func TestNoJointMovesBodiesThatAreLocked(t *testing.T) {
	all := physics.LockMoveX | physics.LockMoveY | physics.LockMoveZ | physics.LockTurnX | physics.LockTurnY | physics.LockTurnZ
	r := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		l := empty(t, physics.Config{})
		a := l.add(physics.BodyDef{Shape: cube(0.2), Mass: 2, Locks: all})
		b := l.add(physics.BodyDef{Shape: cube(0.2), Mass: 2, Pose: batPose, Locks: all &^ physics.Locks(r.IntN(2)<<r.IntN(6))})
		joint := l.join(a, b, anyJoint(r, world, geom.At(0.5, 0.01, 0)))
		l.run(0.5)
		force, torque := l.JointForce(joint)
		assert.Zero(t, l.at(a))
		assert.Less(t, l.speed(b)+l.State(b).Spin.Len(), float32(30))
		assert.True(t, force.Add(torque).Finite())
	}
}

func TestABadJointIsRefusedByTheNameOfItsFault(t *testing.T) {
	for want, def := range map[string]physics.JointDef{
		"Cone is":           {Kind: physics.JointBall, Limit: true, Cone: 4},
		"has a Cone":        {Kind: physics.JointHinge, Cone: 1},
		"Max is":            {Kind: physics.JointBall, Limit: true, Max: 4},
		"Stiffness":         {Kind: physics.JointHinge, Stiffness: -1},
		"Damping":           {Kind: physics.JointSlider, Damping: nan},
		"SpringForce":       {Kind: physics.JointBall, SpringForce: -1},
		"or a spring":       {Kind: physics.JointFixed, Stiffness: 1},
		"BreakForce":        {Kind: physics.JointFixed, BreakForce: -1},
		"BreakTorque":       {Kind: physics.JointFixed, BreakTorque: nan},
		"Target is":         {Kind: physics.JointWheel, Target: 4},
		"no Target":         {Kind: physics.JointBall, Target: 1},
		"TargetRotation is": {Kind: physics.JointBall, TargetRotation: geom.Quat{X: nan}},
		"MotorSpin is":      {Kind: physics.JointBall, MotorSpin: v(0, nan, 0)},
		"no MotorSpeed":     {Kind: physics.JointBall, MotorSpeed: 1, MotorForce: 1},
		"has a MotorSpin":   {Kind: physics.JointHinge, MotorSpin: up},
		"have a motor":      {Kind: physics.JointDistance, MotorForce: 1},
		"axle upright":      physics.WheelJoint(world, world, up, up),
	} {
		err := def.Validate()
		require.ErrorIs(t, err, physics.ErrInvalid, want)
		assert.ErrorContains(t, err, want)
	}
	l := empty(t, physics.Config{})
	_, joint := l.bat(physics.HingeJoint(world, batPose, geom.Vec3{}, up))
	before := l.bytes()
	assert.ErrorContains(t, l.SetControl(joint, physics.JointControl{MotorForce: 1, Target: nan}), "Target")
	assert.ErrorIs(t, l.SetControl(joint+1, physics.JointControl{}), physics.ErrNotFound)
	assert.Equal(t, before, l.bytes())
}

func TestJointsOfAnyStrengthLeaveAWorldThatCanBeSaved(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	power := func(least, most int) float32 { return float32(math.Pow10(least + r.IntN(most-least+1))) }
	for range 300 {
		l := empty(t, physics.Config{})
		last, before := physics.BodyID(0), world
		for i := range 3 {
			at := geom.At(float32(i+1), 0, 0)
			id := l.add(physics.BodyDef{Shape: cube(power(-2, 0)), Pose: at, Mass: power(-8, 17), Locks: physics.Locks(r.IntN(2) * r.IntN(64))})
			def := anyJoint(r, before, at)
			for _, force := range []*float32{&def.Stiffness, &def.Damping, &def.SpringForce, &def.MotorForce} {
				*force *= power(-30, 12)
			}
			l.join(last, id, def)
			last, before = id, at
		}
		for range 6 {
			l.Step(power(-3, 0))
		}
		l.load(l.bytes())
		require.True(t, l.State(last).Finite())
	}
}
