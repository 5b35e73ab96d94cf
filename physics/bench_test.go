package physics_test

import (
	"testing"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// BenchmarkPile is the whole of the pile-3600 scene, for profiling.
func BenchmarkPile(b *testing.B) {
	for b.Loop() {
		l := grounded(b, physics.Config{NoSleep: true})
		for i := range 3610 {
			layer := i / 361
			shift := 0.4 * float32(layer%2)
			l.drop(cube(1), geom.At(1.5*float32(i%19)+shift, 2+1.5*float32(layer), 1.5*float32(i/19%19)+shift))
		}
		l.run(5)
	}
}

func BenchmarkCircus(b *testing.B) {
	for b.Loop() {
		newCircus(b, physics.Config{}).steps(0, 1000)
	}
}

func BenchmarkNewWorld(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		_, _ = physics.NewWorld(physics.Config{})
	}
}

// room returns n cubes at rest, half of them kinematic.
func room(b *testing.B, n int) *lab {
	l := grounded(b, physics.Config{})
	for i := range n {
		l.add(physics.BodyDef{Kind: physics.BodyKind(i % 2), Shape: cube(0.4), Pose: geom.At(float32(i%100), 0.2, float32(i/100))})
	}
	l.run(1)
	return l
}

func BenchmarkIdleTick(b *testing.B) {
	l := room(b, 10000)
	for b.Loop() {
		l.NearPairs(dt, nil)
		l.Step(dt)
	}
}

func BenchmarkTickWithOneAwake(b *testing.B) {
	l := room(b, 40)
	l.ok(l.KeepAwake(l.Bodies(nil)[1], true))
	for b.Loop() {
		l.NearPairs(dt, nil)
		l.Step(dt)
	}
}

// football returns a walled pitch with ten players and a ball, all awake.
func football(b *testing.B) *lab {
	l := grounded(b, physics.Config{NoSleep: true})
	for _, side := range []float32{-1, 1} {
		l.wall(v(0.05, 4, 20), geom.At(15*side, 2, 0))
		l.wall(v(30, 4, 0.05), geom.At(0, 2, 10*side))
	}
	for i := range 10 {
		l.add(physics.BodyDef{Shape: physics.Sphere(0.5), Pose: geom.At(2*float32(i-5), 0.5, 2), Velocity: v(1, 0, float32(i-5)), Bounce: 0.5})
	}
	l.add(physics.BodyDef{Shape: physics.Sphere(0.11), Pose: geom.At(0, 1, 0), Velocity: v(15, 3, 4), Bounce: 0.7})
	l.run(1)
	return l
}

// BenchmarkFootball compares 8 plain steps with a rollback of 8, which restores
// once and saves after every step.
func BenchmarkFootball(b *testing.B) {
	var start physics.Snapshot
	var history [8]physics.Snapshot
	l := football(b)
	l.Save(&start)
	b.Run("steps", func(b *testing.B) {
		for b.Loop() {
			l.ok(l.Restore(&start))
			for range history {
				l.Step(dt)
			}
		}
	})
	b.Run("restore", func(b *testing.B) {
		for b.Loop() {
			l.ok(l.Restore(&start))
		}
	})
	b.Run("rollback", func(b *testing.B) {
		for b.Loop() {
			l.ok(l.Restore(&start))
			for i := range history {
				l.Step(dt)
				l.Save(&history[i])
			}
		}
	})
}
