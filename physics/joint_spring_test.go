package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// sprung is a ball of 10 kg and 1 kg m² on a spring, which moves it along y or turns it about y.
type sprung struct {
	*lab
	id    physics.BodyID
	joint physics.JointID
	kind  physics.JointKind
}

// sprungMasses has the mass or the inertia that each kind's spring moves.
var sprungMasses = map[physics.JointKind]float32{physics.JointSlider: 10, physics.JointDistance: 10, physics.JointHinge: 1, physics.JointBall: 1}

func newSprung(t *testing.T, cfg physics.Config, kind physics.JointKind, change func(*physics.JointDef)) *sprung {
	s := &sprung{lab: empty(t, cfg), kind: kind}
	s.id = s.add(physics.BodyDef{Shape: physics.Sphere(0.5), Mass: 10})
	def := physics.HingeJoint(world, world, geom.Vec3{}, up)
	if def.Kind = kind; kind == physics.JointDistance {
		def = physics.DistanceJoint(world, world, v(0, -5, 0), geom.Vec3{})
		def.Target = 5
	}
	change(&def)
	s.joint = s.join(0, s.id, def)
	return s
}

func (s *sprung) aim(target float32) {
	c := physics.JointControl{Target: target}
	if s.kind == physics.JointDistance {
		c.Target += 5
	}
	if s.kind == physics.JointBall {
		c = physics.JointControl{TargetRotation: geom.AxisAngle(alongX, target)}
	}
	s.ok(s.SetControl(s.joint, c))
}

func (s *sprung) position() float32 { return s.at(s.id).Y + s.State(s.id).Rotation.Vector().Y }

func TestASpringKeepsItsPeriodAndSwing(t *testing.T) {
	for kind, mass := range sprungMasses {
		s := newSprung(t, physics.Config{NoGravity: true}, kind, func(d *physics.JointDef) { d.Stiffness = 40 * mass })
		s.aim(0.5)
		var crossings []float32
		var now, before, swing float32
		s.run(5.5, func() {
			x := s.position() - 0.5
			if now += dt; before < 0 && x >= 0 {
				crossings = append(crossings, now+dt*x/(before-x))
			}
			if before = x; now > 4.4 {
				swing = max(swing, x)
			}
		})
		assert.InEpsilon(t, 2*math.Pi/math.Sqrt(40), (crossings[5]-crossings[0])/5, 0.001, "kind %d", kind)
		assert.InEpsilon(t, 0.5, swing, 0.01, "kind %d", kind)
	}
}

func TestADampedSpringOvershootsByItsRatio(t *testing.T) {
	const frequency, ratio = 5, 0.3
	for kind, mass := range sprungMasses {
		s := newSprung(t, physics.Config{NoGravity: true}, kind, func(d *physics.JointDef) {
			d.Stiffness, d.Damping = frequency*frequency*mass, 2*ratio*frequency*mass
		})
		s.aim(1)
		var furthest float32
		s.run(1, func() { furthest = max(furthest, s.position()) })
		assert.InEpsilon(t, math.Exp(-math.Pi*ratio/math.Sqrt(1-ratio*ratio)), furthest-1, 0.01, "kind %d", kind)
	}
}

func TestASpringSagsByWeightOverStiffness(t *testing.T) {
	for _, kind := range []physics.JointKind{physics.JointSlider, physics.JointDistance} {
		for _, k := range []float32{100, 1e4} {
			s := newSprung(t, physics.Config{}, kind, func(d *physics.JointDef) { d.Stiffness, d.Damping = k, float32(2*math.Sqrt(float64(10*k))) })
			s.run(5)
			assert.InEpsilon(t, -10*g/k, s.position(), 0.002)
			assert.True(t, s.Asleep(s.id))
			force, _ := s.JointForce(s.joint)
			assert.InEpsilon(t, 10*g, force.Y, 0.002)
		}
	}
}

func TestAStiffSpringIsAPositionMotor(t *testing.T) {
	for _, k := range []float32{1e6, 1e9, 1e15} {
		for _, def := range []physics.JointDef{physics.HingeJoint(world, batPose, geom.Vec3{}, v(0, 0, 1)), physics.BallJoint(world, batPose, geom.Vec3{})} {
			l := empty(t, physics.Config{})
			def.Stiffness = k
			id, joint := l.bat(def)
			for _, angle := range []float32{2, -3, 0.3} {
				c, want := physics.JointControl{Target: angle}, geom.AxisAngle(v(0, 0, 1), angle)
				if def.Kind == physics.JointBall {
					want = geom.AxisAngle(v(1, 2, 3), angle)
					c = physics.JointControl{TargetRotation: want}
				}
				l.ok(l.SetControl(joint, c))
				l.run(1, func() { assert.Less(t, l.State(id).Apply(v(-0.5, 0, 0)).Len(), float32(0.05)) })
				assert.Less(t, l.State(id).Rotation.Angle(want), float32(0.002), "%v to %v", k, angle)
				assert.True(t, l.Asleep(id), "%v to %v", k, angle)
			}
		}
	}
}

func TestAnArmOfStiffSpringsComesToRest(t *testing.T) {
	long(t)
	for _, kind := range []physics.JointKind{physics.JointBall, physics.JointHinge} {
		for _, spring := range [][2]float32{{1e4, 0}, {1e9, 0}, {1e9, 300}} {
			l, r := empty(t, physics.Config{}), rand.New(rand.NewPCG(1, 2))
			last, before := physics.BodyID(0), world
			for i := range 4 {
				at := geom.At(0.25+0.5*float32(i), 0, 0)
				link := l.add(physics.BodyDef{Shape: physics.Box(v(0.45, 0.1, 0.1)), Pose: at, Mass: 2})
				def := physics.HingeJoint(before, at, v(0.5*float32(i), 0, 0), spread(r, 2))
				if def.Kind, def.Stiffness, def.SpringForce = kind, spring[0], spring[1]; kind == physics.JointBall {
					def.TargetRotation = geom.Turn(spread(r, 1))
				} else {
					def.Target = r.Float32()
				}
				l.join(last, link, def)
				last, before = link, at
			}
			l.run(10)
			assert.True(t, l.Asleep(last), "kind %d, %v", kind, spring)
		}
	}
}

func TestAStiffSpringStopsAtALimit(t *testing.T) {
	for _, kind := range []physics.JointKind{physics.JointSlider, physics.JointHinge, physics.JointBall} {
		s := newSprung(t, physics.Config{}, kind, func(d *physics.JointDef) {
			if d.Stiffness, d.Limit, d.Max = 1e9, true, 0.5; kind == physics.JointBall {
				d.Cone = 1
			}
		})
		s.aim(2)
		s.run(1)
		assert.InDelta(t, 0.5, s.position(), 0.01, "kind %d", kind)
		assert.True(t, s.Asleep(s.id), "kind %d", kind)
	}
}

func TestASpringPullsWithNoMoreThanItsForce(t *testing.T) {
	for kind, mass := range sprungMasses {
		s := newSprung(t, physics.Config{NoGravity: true}, kind, func(d *physics.JointDef) { d.Stiffness, d.SpringForce = 1e7, 0.01*mass })
		s.aim(1)
		s.run(4)
		assert.InEpsilon(t, 0.01*4*4/2, s.position(), 0.005, "kind %d", kind)
	}
}

func TestASlowSpringStaysAwakeUntilItHasArrived(t *testing.T) {
	for kind, mass := range sprungMasses {
		// It is held up, as what sleeps at any speed must be.
		s := newSprung(t, physics.Config{Gravity: v(0.001, 0, 0)}, kind, func(d *physics.JointDef) { d.Stiffness, d.Damping = 50*mass, 100*mass })
		s.aim(0.03)
		s.run(2)
		assert.InEpsilon(t, 0.03*(1-math.Exp(-1)), s.position(), 0.01, "kind %d", kind)
		s.run(6)
		assert.InDelta(t, 0.03, s.position(), 0.002, "kind %d", kind)
		if kind != physics.JointDistance { // that one topples
			assert.True(t, s.Asleep(s.id), "kind %d", kind)
		}
	}
}

func TestOnlyAChangedControlWakes(t *testing.T) {
	s := newSprung(t, physics.Config{}, physics.JointHinge, func(d *physics.JointDef) { d.Stiffness = 1e6 })
	s.run(1, func() { s.aim(1) })
	assert.True(t, s.Asleep(s.id))
	s.aim(1.1)
	assert.False(t, s.Asleep(s.id))
	s.ok(s.SetMotor(s.joint, 0, 1))
	s.run(1)
	assert.InDelta(t, 1.1, s.JointPosition(s.joint), 0.001, "SetMotor keeps the target")
	assert.Zero(t, testing.AllocsPerRun(10, func() { s.aim(1) }))
}

func TestAJointWakesBodiesThatItsSpringOrConeWouldMove(t *testing.T) {
	for want, defs := range map[bool][]physics.JointDef{
		true: {
			{Kind: physics.JointHinge, Stiffness: 1},
			{Kind: physics.JointBall, Limit: true, Cone: 0.1},
			{Kind: physics.JointWheel, Stiffness: 1},
		},
		false: {
			{Kind: physics.JointHinge, Stiffness: 1, Target: 0.1},
			{Kind: physics.JointBall, Limit: true, Cone: 0.1, FrameB: turned(world, up, 0.2)},
			{Kind: physics.JointBall, MotorForce: 1, MotorSpin: up},
			{Kind: physics.JointWheel, Target: 0.1},
		},
	} {
		for _, def := range defs {
			l := empty(t, physics.Config{})
			id := l.add(physics.BodyDef{Shape: cube(1), Asleep: true})
			l.join(0, id, def)
			assert.Equal(t, want, l.Asleep(id), "%+v", def)
		}
	}
}
