package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

const carMass, wheelMass, wheelRadius, wheelbase, carTrack, carSpring = 1200, 20, 0.35, 2.6, 1.6, 40000

// saloon is a car that faces +z. Its first two wheels steer, and all are driven.
type saloon struct {
	*lab
	body   physics.BodyID
	wheels [4]physics.BodyID
	axles  [4]physics.JointID
	// The furthest that a wheel has been from its rail, and its axle from level with the body.
	adrift, wobble float32
}

func wheelPlace(i int) geom.Vec3 {
	return v(carTrack*(float32(i%2)-0.5), -0.3, wheelbase*(0.5-float32(i/2)))
}

// eachSaloon tests a car on each shape of wheel.
func eachSaloon(t *testing.T, test func(*testing.T, *saloon)) {
	for name, shape := range map[string]physics.Shape{"spheres": physics.Sphere(wheelRadius), "cylinders": physics.TrueCylinder(wheelRadius, 0.25)} {
		t.Run(name, func(t *testing.T) {
			c, at := &saloon{lab: grounded(t, physics.Config{})}, geom.At(0, wheelRadius+0.3, 0)
			c.body = c.add(physics.BodyDef{Shape: physics.Box(v(1.7, 0.5, 4)), Pose: at, Mass: carMass})
			for i := range c.wheels {
				hub := turned(geom.Pose{Position: at.Apply(wheelPlace(i))}, v(0, 0, 1), math.Pi/2)
				c.wheels[i] = c.add(physics.BodyDef{Shape: shape, Pose: hub, Mass: wheelMass, Friction: 1.5})
				def := physics.WheelJoint(at, hub, alongX, up)
				def.Stiffness, def.Damping, def.Limit, def.Min, def.Max = carSpring, 4000, true, -0.1, 0.2
				c.axles[i] = c.join(c.body, c.wheels[i], def)
			}
			test(t, c)
		})
	}
}

// drive turns the wheels at a speed over the ground, with a torque each.
func (c *saloon) drive(seconds float64, speed, torque float32, steer ...float32) {
	for i, axle := range c.axles {
		control := physics.JointControl{MotorSpeed: speed / wheelRadius, MotorForce: torque}
		if i < len(steer) {
			control.Target = steer[i]
		}
		c.ok(c.SetControl(axle, control))
	}
	c.run(seconds, func() {
		for i, wheel := range c.wheels {
			local := c.State(c.body).Inverse().Mul(c.State(wheel).Pose)
			off, axle := local.Position.Sub(wheelPlace(i)), local.Rotation.Rotate(up)
			c.adrift, c.wobble = max(c.adrift, v(off.X, 0, off.Z).Len()), max(c.wobble, axle.Y, -axle.Y)
		}
	})
}

func TestAParkedCarSagsOnItsSpringsAndSleeps(t *testing.T) {
	eachSaloon(t, func(t *testing.T, c *saloon) {
		c.drive(3, 0, 0)
		for _, axle := range c.axles {
			assert.InEpsilon(t, carMass*g/4/carSpring, c.JointPosition(axle), 0.01)
		}
		assert.True(t, c.Asleep(c.body))
		c.ok(c.ApplyImpulse(c.body, v(0, -4*carMass, 0)))
		var travel float32
		c.run(1, func() { travel = max(travel, c.JointPosition(c.axles[0])) })
		assert.InDelta(t, 0.2, travel, 0.01, "it bottoms out")
	})
}

func TestACarSpeedsUpAndBrakesByItsTorque(t *testing.T) {
	eachSaloon(t, func(t *testing.T, c *saloon) {
		const rate = 4 * 400 / wheelRadius / (carMass + 4*1.45*wheelMass)
		c.drive(4, 30, 400)
		assert.InEpsilon(t, 4*rate, c.speed(c.body), 0.01)
		c.drive(8, 30, 400)
		assert.InEpsilon(t, 30, c.speed(c.body), 0.005)
		assert.InDelta(t, 0, c.at(c.body).X, 0.5)
		from := c.at(c.body)
		c.drive(7, 0, 600)
		assert.InEpsilon(t, 30*30/(2*1.5*rate), c.at(c.body).Distance(from), 0.02)
		c.drive(2, 0, 600)
		assert.True(t, c.Asleep(c.body))
		assert.Less(t, c.adrift, float32(0.003))
		assert.Less(t, c.wobble, float32(0.01))
	})
}

func TestACarTurnsOnItsAckermannRadius(t *testing.T) {
	eachSaloon(t, func(t *testing.T, c *saloon) {
		const radius = 8
		steer := func(side float64) float32 { return float32(math.Atan(wheelbase / (radius - side*carTrack/2))) }
		c.drive(2, 4, 300)
		c.drive(1, 0, 0, steer(-1), steer(1))
		for range 4 {
			c.drive(0.5, 0, 0, steer(-1), steer(1))
			s := c.State(c.body)
			rear := s.Velocity.Add(s.Spin.Cross(s.Rotation.Rotate(v(0, -0.3, -wheelbase/2))))
			assert.InEpsilon(t, radius, rear.Len()/s.Spin.Y, 0.02)
		}
		assert.Greater(t, c.speed(c.body), float32(3), "only a wide tyre scrubs, and little")
	})
}

func TestACarKeepsItsWheelsOverBumpsAtSpeed(t *testing.T) {
	eachSaloon(t, func(t *testing.T, c *saloon) {
		for i := range 12 {
			at := turned(geom.At(float32(i%3-1)*2, -0.47, 120+9*float32(i)), v(0, 0, 1), math.Pi/2)
			c.add(physics.BodyDef{Kind: physics.Static, Shape: physics.Capsule(0.5, 4), Pose: at})
		}
		var bounce float32
		for range 120 {
			c.drive(0.1, 30, 600)
			bounce = max(bounce, c.JointPosition(c.axles[0]))
			assert.Greater(t, c.State(c.body).Rotation.Rotate(up).Y, float32(0.98))
		}
		assert.Greater(t, c.at(c.body).Z, float32(230))
		assert.Greater(t, bounce, float32(carMass*g/4/carSpring+0.02), "it felt them")
		assert.InEpsilon(t, 30, c.speed(c.body), 0.02)
		assert.Less(t, c.adrift, float32(0.01))
		assert.Less(t, c.wobble, float32(0.02))
	})
}

func TestBrakesHoldACarOnASlope(t *testing.T) {
	eachSaloon(t, func(t *testing.T, c *saloon) {
		c.ok(c.SetState(c.ground, geom.State{Pose: turned(world, alongX, 0.25).Mul(geom.At(0, -1, 0))}))
		for _, id := range append(c.wheels[:], c.body) {
			c.ok(c.SetState(id, geom.State{Pose: turned(world, alongX, 0.25).Mul(c.State(id).Pose)}))
		}
		from := c.at(c.wheels[0])
		c.drive(3, 0, 1000)
		assert.True(t, c.Asleep(c.body))
		assert.Less(t, c.at(c.wheels[0]).Distance(from), float32(0.02))
	})
}
