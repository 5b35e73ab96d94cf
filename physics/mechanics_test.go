package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

func TestFreeFall(t *testing.T) {
	l := empty(t, physics.Config{})
	plain := l.drop(cube(1), world)
	half := l.add(physics.BodyDef{Shape: cube(1), Pose: geom.At(5, 0, 0), GravityScale: 0.5})
	floats := l.add(physics.BodyDef{Shape: cube(1), Pose: geom.At(10, 0, 0), Weightless: true})
	l.run(2)
	assert.InEpsilon(t, -g*2, l.at(plain).Y, 0.002)
	assert.InEpsilon(t, -g*2, l.State(plain).Velocity.Y, 1e-4)
	assert.InEpsilon(t, -g, l.at(half).Y, 0.002)
	assert.Zero(t, l.at(floats).Y)
}

func TestDampingDecaysExponentially(t *testing.T) {
	l := empty(t, physics.Config{NoGravity: true})
	id := l.add(physics.BodyDef{Shape: cube(1), Velocity: v(4, 0, 0), Spin: v(0, 3, 0), LinearDamping: 1, AngularDamping: 0.5})
	l.run(1)
	assert.InEpsilon(t, 4*math.Exp(-1), l.speed(id), 0.01)
	assert.InEpsilon(t, 3*math.Exp(-0.5), l.State(id).Spin.Y, 0.01)
}

func TestAPendulumKeepsItsPeriodAndSwing(t *testing.T) {
	const length, radius, angle = 1, 0.05, 0.2
	start := geom.At(float32(length*math.Sin(angle)), float32(-length*math.Cos(angle)), 0)
	for name, def := range map[string]physics.JointDef{
		"ball":     physics.BallJoint(world, start, geom.Vec3{}),
		"hinge":    physics.HingeJoint(world, start, geom.Vec3{}, v(0, 0, 1)),
		"distance": physics.DistanceJoint(world, start, geom.Vec3{}, start.Position),
	} {
		l := empty(t, physics.Config{})
		bob := l.drop(physics.Sphere(radius), start)
		l.join(0, bob, def)
		var crossings []float64
		var now float64
		var swing float32
		before := l.at(bob).X
		l.run(11, func() {
			x := l.at(bob).X
			if now += float64(dt); before > 0 && x <= 0 {
				crossings = append(crossings, now+float64(dt*x/(before-x)))
			}
			if before = x; now > 9 {
				swing = max(swing, x)
			}
		})
		period := 2 * math.Pi * math.Sqrt(length/g) * (1 + angle*angle/16)
		assert.InEpsilon(t, period, (crossings[5]-crossings[0])/5, 0.002, name)
		assert.InEpsilon(t, start.Position.X, swing, 0.01, name)
	}
}

func TestABlockSlipsAtTheAngleOfFriction(t *testing.T) {
	for _, friction := range []float32{0.2, 0.6} {
		slide := func(angle float64) float32 {
			l := empty(t, physics.Config{NoSleep: true})
			slope := turned(world, v(1, 0, 2), float32(angle))
			l.add(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(v(100, 1, 100)), Pose: slope, Friction: friction})
			id := l.add(physics.BodyDef{Shape: physics.Box(v(1, 0.4, 1)), Pose: slope.Mul(geom.At(0, 0.7, 0)), Friction: friction})
			start := l.at(id)
			l.run(2)
			return l.at(id).Distance(start)
		}
		limit, degree := math.Atan(float64(friction)), math.Pi/180
		assert.Less(t, slide(limit-degree/2), float32(0.001))
		assert.Greater(t, slide(limit+degree/2), float32(0.1))
		steep := limit + 10*degree
		assert.InEpsilon(t, 2*g*(math.Sin(steep)-float64(friction)*math.Cos(steep)), slide(steep), 0.01)
	}
}

func TestBounceHeightGoesAsTheSquare(t *testing.T) {
	for _, bounce := range []float32{0.3, 0.5, 0.8, 1} {
		for _, height := range []float32{1, 1.03, 2.5} {
			for _, s := range []physics.Shape{physics.Sphere(0.2), cube(0.4)} {
				l := grounded(t, physics.Config{})
				id := l.add(physics.BodyDef{Shape: s, Pose: geom.At(0, 0.2+height, 0), Bounce: bounce})
				for l.State(id).Velocity.Y <= 0 && !l.Asleep(id) {
					l.Step(dt)
				}
				for l.State(id).Velocity.Y > 0 {
					l.Step(dt)
				}
				assert.InDelta(t, bounce*bounce*height, l.at(id).Y-0.2, 0.02*float64(height), "bounce %v from %v, shape %d", bounce, height, s.Kind)
				assert.Less(t, l.State(id).Spin.Len(), float32(0.1))
			}
		}
	}
}

func TestASlidingBallEndsUpRollingAtFiveSevenths(t *testing.T) {
	l := grounded(t, physics.Config{})
	id := l.add(physics.BodyDef{Shape: physics.Sphere(0.11), Pose: geom.At(0, 0.11, 0), Velocity: v(7, 0, 0)})
	l.run(1)
	assert.InEpsilon(t, 5, l.State(id).Velocity.X, 0.002)
	l.run(20)
	assert.InEpsilon(t, 5, l.State(id).Velocity.X, 0.002)
	assert.InEpsilon(t, -5/0.11, l.State(id).Spin.Z, 0.002)
	assert.InDelta(t, 0.11, l.at(id).Y, 1e-4)
}

func TestRollingResistanceStopsABall(t *testing.T) {
	l := grounded(t, physics.Config{})
	id := l.add(physics.BodyDef{Shape: physics.Sphere(0.5), Pose: geom.At(0, 0.5, 0), Velocity: v(2, 0, 0), Spin: v(0, 0, -4), RollingResistance: 0.1})
	l.run(5)
	assert.InEpsilon(t, 2*2/(2*0.1*g*5/7), l.at(id).X, 0.02)
	assert.True(t, l.Asleep(id))
}

func TestCollisionsKeepMomentum(t *testing.T) {
	for _, a := range samples() {
		for _, b := range samples() {
			l := empty(t, physics.Config{NoGravity: true})
			first := l.add(physics.BodyDef{Shape: a.shape, Pose: geom.At(-2, a.rest, 0), Velocity: v(5, 0, 0), Mass: 2, Bounce: 0.5})
			second := l.add(physics.BodyDef{Shape: b.shape, Pose: geom.At(0, b.rest+0.05, 0.1), Mass: 3})
			l.run(1)
			// The table's origin is not its centre of mass, and is left out.
			if a.name != "compound" && b.name != "compound" {
				momentum := l.State(first).Velocity.Scale(2).Add(l.State(second).Velocity.Scale(3))
				assert.Less(t, momentum.Distance(v(10, 0, 0)), float32(1e-3), "%s, %s", a.name, b.name)
			}
			assert.Greater(t, l.at(second).X, float32(0.2), "%s, %s", a.name, b.name)
		}
	}
}

func TestEqualElasticBallsSwapVelocities(t *testing.T) {
	l := empty(t, physics.Config{NoGravity: true})
	a := l.add(physics.BodyDef{Shape: physics.Sphere(0.1), Velocity: v(3, 0, 0), Bounce: 1})
	b := l.drop(physics.Sphere(0.1), geom.At(1, 0, 0))
	l.run(1)
	assert.InDelta(t, 0, l.speed(a), 1e-3)
	assert.InDelta(t, 3, l.speed(b), 1e-3)
}

func TestATumblingBoxKeepsItsAngularMomentum(t *testing.T) {
	l := empty(t, physics.Config{NoGravity: true})
	id := l.add(physics.BodyDef{Shape: physics.Box(v(1, 2, 3)), Mass: 12, Spin: v(0.2, 6, 0.1)})
	momentum := func() geom.Vec3 {
		s := l.State(id)
		w := s.Rotation.Inverse().Rotate(s.Spin)
		return s.Rotation.Rotate(v(13*w.X, 10*w.Y, 5*w.Z))
	}
	start, flipped := momentum(), false
	l.run(10, func() { flipped = flipped || l.State(id).Rotation.Rotate(up).Y < -0.9 })
	assert.Less(t, momentum().Distance(start)/start.Len(), float32(0.005))
	assert.True(t, flipped, "a spin about the middle axis is unstable")
}

func TestMassAndInertiaComeFromTheShape(t *testing.T) {
	corners := prism(4, math.Sqrt2, 2)
	for i := range corners {
		corners[i].X += 3
	}
	for name, c := range map[string]struct {
		shape           physics.Shape
		volume, inertia float64
	}{
		"sphere":   {physics.Sphere(2), 32 * math.Pi / 3, 0.4 * 4},
		"box":      {physics.Box(v(1, 2, 3)), 6, 13.0 / 12},
		"capsule":  {physics.Capsule(1, 4), 10 * math.Pi / 3, 1.21},
		"hull":     {physics.Hull(corners), 8, 8.0 / 12},
		"compound": {physics.Compound(physics.Part{Shape: cube(1)}, physics.Part{Pose: geom.At(0, 2, 0), Shape: cube(1)}), 2, 1.0/6 + 1},
	} {
		l := empty(t, physics.Config{})
		id := l.add(physics.BodyDef{Shape: c.shape, Density: 2})
		assert.InEpsilon(t, 2*c.volume, l.Mass(id), 1e-5, name)
		l.ok(l.ApplyAngularImpulse(id, v(l.Mass(id), 0, 0)))
		assert.InEpsilon(t, 1/c.inertia, l.State(id).Spin.X, 2e-4, name)
	}
}

func TestVelocityIsThatOfTheOrigin(t *testing.T) {
	l := empty(t, physics.Config{NoGravity: true})
	// The centre of mass stands still, and the origin goes round it.
	id := l.add(physics.BodyDef{Shape: physics.Compound(physics.Part{Pose: geom.At(1, 0, 0), Shape: cube(1)}), Spin: v(0, 0, math.Pi), Velocity: v(0, -math.Pi, 0)})
	l.run(1)
	assert.Less(t, l.at(id).Distance(v(2, 0, 0)), float32(1e-4))
	assert.Less(t, l.State(id).Velocity.Distance(v(0, math.Pi, 0)), float32(1e-3))
}

func TestAnImpulseOffCentreSpinsABody(t *testing.T) {
	l := empty(t, physics.Config{})
	id := l.add(physics.BodyDef{Shape: cube(1), Mass: 6, Asleep: true})
	l.ok(l.ApplyImpulseAt(id, v(6, 0, 0), v(0, 0.5, 0)))
	assert.False(t, l.Asleep(id))
	assert.InDelta(t, 1, l.State(id).Velocity.X, 1e-6)
	assert.InDelta(t, -3, l.State(id).Spin.Z, 1e-3)
}
