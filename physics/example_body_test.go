package physics_test

import (
	"fmt"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

func ExampleHeightField() {
	w := must(physics.NewWorld(physics.Config{}))

	ground := physics.HeightField(20, 10, 3, []float32{
		0, 0, 2, // at z = -5, for x = -10, 0 and 10
		0, 0, 2, // at z = 5
	})
	ground.Materials = []uint8{0, 0, 1, 1} // the second cell is ice
	must(w.AddBody(physics.BodyDef{Kind: physics.Static, Shape: ground, Materials: []physics.BodyMaterial{{Frictionless: true}}}))

	hit := must(w.CastRay(geom.V(5, 10, 3), geom.V(0, -20, 0), physics.QueryFilter{}))
	fmt.Println(hit.Part, hit.Material) // 3 1
	// Output: 3 1
}

func ExampleWorld_Redefine() {
	w := must(physics.NewWorld(physics.Config{}))
	snowball := must(w.AddBody(physics.BodyDef{Shape: physics.Sphere(0.1)}))

	def := must(w.Describe(snowball))
	def.Shape, def.Mass, def.Density = physics.Sphere(0.3), 0, 400
	check(w.Redefine(snowball, def))

	fmt.Printf("%.0f kg\n", w.Mass(snowball))
	// Output: 45 kg
}

func ExampleWorld_MoveCharacter() {
	w := must(physics.NewWorld(physics.Config{}))
	must(w.AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(50, 1, 50)), Pose: geom.At(0, -0.5, 0)}))
	must(w.AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(4, 0.3, 4)), Pose: geom.At(3, 0.15, 0)}))

	hero := must(w.AddBody(physics.BodyDef{Kind: physics.Kinematic, Shape: physics.Capsule(0.3, 1.8), Mass: 80, Pose: geom.At(0, 0.9, 0)}))
	for range 180 {
		must(w.MoveCharacter(hero, physics.Stride{Velocity: geom.V(2, 0, 0)}, 1.0/90)) // before each step
		w.Step(1.0 / 90)
	}

	fmt.Printf("%.0f m along, on a step of %.1f m\n", w.State(hero).Position.X, w.Footing(hero).Point.Y)
	// Output: 4 m along, on a step of 0.3 m
}
