package physics_test

import (
	"fmt"
	"math"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

func ExampleWorld_JointForce() {
	w := must(physics.NewWorld(physics.Config{}))
	at := geom.At(0, 1, 0)
	lamp := must(w.AddBody(physics.BodyDef{Shape: physics.Sphere(0.2), Pose: at, Mass: 2}))

	def := physics.DistanceJoint(geom.Pose{}, at, geom.V(0, 2, 0), at.Position)
	def.Stiffness, def.Damping, def.Target = 200, 30, 1
	def.BreakForce = 100
	cord := must(w.AddJoint(0, lamp, def))

	for !w.Asleep(lamp) {
		w.Step(1.0 / 90)
	}
	force, _ := w.JointForce(cord)
	fmt.Printf("%.1f N stretch it to %.2f m\n", force.Y, w.JointPosition(cord))

	check(w.ApplyImpulse(lamp, geom.V(0, -10, 0)))
	w.Step(1.0 / 90)
	for _, joint := range w.BrokenJoints(nil) {
		fmt.Println("the cord snapped:", joint == cord)
	}
	// Output:
	// 19.6 N stretch it to 1.10 m
	// the cord snapped: true
}

func ExampleConeJoint() {
	w := must(physics.NewWorld(physics.Config{}))
	chestPose, armPose := geom.At(0, 1.4, 0), geom.At(0.5, 1.5, 0)
	chest := must(w.AddBody(physics.BodyDef{Kind: physics.Kinematic, Shape: physics.Capsule(0.15, 0.5), Pose: chestPose}))
	arm := must(w.AddBody(physics.BodyDef{Shape: physics.Box(geom.V(0.6, 0.1, 0.1)), Pose: armPose, Mass: 4}))

	shoulder := physics.ConeJoint(chestPose, armPose, geom.V(0.2, 1.5, 0), geom.V(1, 0, 0), 1.2, 0.5)
	shoulder.MotorForce = 0.5 // friction, in N m
	must(w.AddJoint(chest, arm, shoulder))

	for !w.Asleep(arm) {
		w.Step(1.0 / 90)
	}
	fmt.Printf("it droops by %.1f rad\n", w.State(arm).Rotation.Angle(geom.Identity()))
	// Output: it droops by 1.2 rad
}

func ExampleWheelJoint() {
	w := must(physics.NewWorld(physics.Config{}))
	must(w.AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(500, 1, 500)), Pose: geom.At(0, -0.5, 0)}))

	const radius = 0.35
	at := geom.At(0, 0.65, 0)
	car := must(w.AddBody(physics.BodyDef{Shape: physics.Box(geom.V(1.7, 0.5, 4)), Pose: at, Mass: 1200}))
	var axles []physics.JointID
	for _, hub := range []geom.Pose{geom.At(-0.8, radius, 1.3), geom.At(0.8, radius, 1.3), geom.At(-0.8, radius, -1.3), geom.At(0.8, radius, -1.3)} {
		hub.Rotation = geom.AxisAngle(geom.V(0, 0, 1), math.Pi/2) // a cylinder stands along y
		wheel := must(w.AddBody(physics.BodyDef{Shape: physics.TrueCylinder(radius, 0.25), Pose: hub, Mass: 20, Friction: 1.5}))
		def := physics.WheelJoint(at, hub, geom.V(1, 0, 0), geom.V(0, 1, 0))
		def.Stiffness, def.Damping = 40000, 4000
		def.Limit, def.Min, def.Max = true, -0.1, 0.2
		axles = append(axles, must(w.AddJoint(car, wheel, def)))
	}

	for range 450 {
		for _, front := range axles[:2] {
			check(w.SetControl(front, physics.JointControl{Target: 0.1}))
		}
		for _, rear := range axles[2:] {
			check(w.SetControl(rear, physics.JointControl{MotorSpeed: 10 / radius, MotorForce: 700}))
		}
		w.Step(1.0 / 90)
	}
	fmt.Printf("%.0f m/s\n", w.State(car).Velocity.Len())
	// Output: 10 m/s
}
