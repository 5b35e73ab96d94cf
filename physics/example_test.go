package physics_test

import (
	"fmt"
	"log"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	w := must(physics.NewWorld(physics.Config{}))
	must(w.AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(100, 1, 100)), Pose: geom.At(0, -0.5, 0)}))
	ball := must(w.AddBody(physics.BodyDef{Shape: physics.Sphere(0.11), Pose: geom.At(0, 2, 0), Mass: 0.43, Bounce: 0.3}))

	for !w.Asleep(ball) {
		w.Step(1.0 / 90)
		for _, e := range w.ContactEvents(nil) {
			if e.Kind == physics.ContactBegan && e.Impulse > 1 {
				fmt.Printf("thud: %.1f N s\n", e.Impulse)
			}
		}
	}
	fmt.Printf("at rest, %.2f m up\n", w.State(ball).Position.Y)
	// Output:
	// thud: 3.4 N s
	// thud: 1.0 N s
	// at rest, 0.11 m up
}

func ExampleHingeJoint() {
	w := must(physics.NewWorld(physics.Config{}))
	at := geom.At(0.5, 1, 0)
	door := must(w.AddBody(physics.BodyDef{Shape: physics.Box(geom.V(1, 2, 0.05)), Pose: at, Mass: 20}))

	// The zero BodyID and the zero Pose stand for the world.
	def := physics.HingeJoint(geom.Pose{}, at, geom.V(0, 1, 0), geom.V(0, 1, 0))
	def.Limit, def.Max = true, 1.5
	def.MotorSpeed, def.MotorForce = 1, 50
	hinge := must(w.AddJoint(0, door, def))

	for range 180 {
		w.Step(1.0 / 90)
	}
	fmt.Printf("open by %.2f rad\n", w.JointPosition(hinge))
	// Output: open by 1.50 rad
}

func ExampleWorld_Grip() {
	w := must(physics.NewWorld(physics.Config{}))
	cubePose, handPose := geom.At(0, 1, 0), geom.At(0, 1.1, 0)
	cube := must(w.AddBody(physics.BodyDef{Shape: physics.Box(geom.V(0.2, 0.2, 0.2)), Pose: cubePose}))

	grip := must(w.Grip(cube, physics.GripDef{Anchor: cubePose.Inverse().Mul(handPose)}))
	for range 90 {
		handPose.Position.X += 2.0 / 90
		check(w.MoveGrip(grip, handPose)) // before each step
		w.Step(1.0 / 90)
	}
	check(w.ReleaseGrip(grip)) // the body keeps its velocity

	fmt.Printf("%.1f m/s\n", w.State(cube).Velocity.X)
	// Output: 2.0 m/s
}

func ExampleWorld_Restore() {
	w := must(physics.NewWorld(physics.Config{}))
	must(w.AddBody(physics.BodyDef{Shape: physics.Capsule(0.2, 1), Spin: geom.V(1, 2, 3)}))

	var before physics.Snapshot
	w.Save(&before)
	w.Step(1.0 / 90)
	first := w.Hash()

	check(w.Restore(&before))
	w.Step(1.0 / 90)
	fmt.Println(w.Hash() == first)
	// Output: true
}
