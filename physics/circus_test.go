package physics_test

import (
	"testing"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// circus is a scene with every shape, joint and feature. It is built and driven
// with arithmetic that no processor rounds differently, and what each step does
// depends only on its number.
type circus struct {
	*lab
	loose   []physics.BodyID
	paddle  physics.BodyID
	hands   [2]physics.GripID
	hinge   physics.JointID
	scratch []physics.Pair
}

// wave goes from 0 to 1 and back in a period of steps.
func wave(step, period int) float32 {
	return float32(2*min(step%period, period-step%period)) / float32(period)
}

func tilted(x, y, z float32, n int) geom.Pose {
	return geom.Pose{Position: v(x, y, z), Rotation: geom.Quat{X: float32(n % 3), Y: float32(n % 5), Z: float32(n % 2), W: 4}.Unit()}
}

func newCircus(t testing.TB, cfg physics.Config) *circus {
	c := &circus{lab: empty(t, cfg)}
	c.add(physics.BodyDef{Kind: physics.Static, Shape: terrain(12, 0.75, func(x, z float32) float32 { return (float32(x*x) + float32(z*z)) / 7 })})
	c.wall(v(200, 2, 200), geom.At(0, -1.5, 0))
	c.add(physics.BodyDef{Kind: physics.Static, Shape: cube(1), Pose: geom.At(0, 1, 0), Sensor: true})
	shapes := []physics.Shape{
		physics.Sphere(0.2), cube(0.4), physics.Capsule(0.12, 0.7), table(), physics.Box(v(0.6, 0.2, 0.3)),
		physics.Hull([]geom.Vec3{v(0, 0.4, 0), v(0.3, 0, 0.1), v(0.1, 0, 0.3), v(-0.3, 0, 0.1), v(-0.1, 0, -0.3), v(0.2, 0, -0.2), v(0, -0.1, 0)}),
		physics.Compound(physics.Part{Shape: physics.Sphere(0.2)}, physics.Part{Pose: tilted(0.3, 0, 0, 1), Shape: physics.Capsule(0.1, 0.5)}),
	}
	for i := range 28 {
		c.loose = append(c.loose, c.add(physics.BodyDef{
			Shape: shapes[i%len(shapes)], Pose: tilted(float32(i%3-1), float32(i+3)/3, float32(i%4*2-3)/3, i),
			Bounce: float32(i%3) / 5, RollingResistance: float32(i%2) / 50, AngularDamping: float32(i%4) / 10,
		}))
	}
	for i := range 6 {
		c.drop(cube(0.5), geom.At(10, float32(2*i-1)/4, 0))
	}
	c.paddle = c.add(physics.BodyDef{Kind: physics.Kinematic, Shape: physics.Box(v(0.1, 0.6, 1.5)), Pose: geom.At(-1, 0.4, 0)})

	last, before := physics.BodyID(0), world
	for i := range 5 {
		at := geom.At(float32(i+1)/2, 3, 0)
		point := at.Position.Sub(v(0.25, 0, 0))
		hinge, slider := physics.HingeJoint(before, at, point, v(0, 0, 1)), physics.SliderJoint(before, at, v(1, 0, 0))
		hinge.Limit, hinge.Min, hinge.Max = true, -1, 1
		slider.Limit, slider.Max, slider.MotorForce = true, 0.3, 20
		defs := []physics.JointDef{physics.BallJoint(before, at, point), hinge, slider, physics.FixedJoint(before, at), physics.DistanceJoint(before, at, before.Position, point)}
		link := c.drop(shapes[i%3], at)
		if joint := c.join(last, link, defs[i]); i == 1 {
			c.hinge = joint
		}
		last, before = link, at
	}
	bar := c.drop(physics.Box(v(1, 0.1, 0.1)), geom.At(0, 0.6, 0))
	for k, x := range []float32{-0.3, 0.3} {
		c.hands[k] = c.grip(bar, physics.GripDef{Anchor: geom.At(x, 0, 0)})
	}
	return c
}

func (c *circus) step(n int) {
	c.ok(c.MoveKinematic(c.paddle, geom.State{Pose: geom.At(wave(n, 300)-1, 0.4, 0)}))
	c.ok(c.MoveGrip(c.hands[0], geom.At(-0.3, 0.6, wave(n, 200))))
	c.ok(c.MoveGrip(c.hands[1], geom.At(0.3, 0.6+wave(n, 140), 0)))
	switch id := c.loose[n/50%len(c.loose)]; n % 50 {
	case 10:
		c.ok(c.ApplyImpulseAt(id, v(1, 6, 0).Scale(c.Mass(id)), c.at(id).Add(v(0.05, 0, 0))))
	case 20:
		c.ok(c.SetKind(id, physics.Kinematic))
	case 25:
		c.ok(c.SetKind(id, physics.Dynamic))
		c.ok(c.SetMotor(c.hinge, float32(n/50%3-1), 100))
	case 40:
		if n%200 == 40 {
			c.ok(c.SetState(id, geom.State{Pose: geom.At(9, 2, 0), Velocity: v(30, -20, 0)}))
		}
	}
	c.scratch = c.NearPairs(dt, c.scratch[:0])
	c.Step(dt)
}

func (c *circus) steps(from, to int) {
	for n := from; n < to; n++ {
		c.step(n)
	}
}
