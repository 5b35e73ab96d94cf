package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// strays runs a world, and returns the furthest that a body goes sideways and down.
func (l *lab) strays(id physics.BodyID, seconds float64) (drift, sag float32) {
	start := l.at(id)
	l.run(seconds, func() {
		d := l.at(id).Sub(start)
		drift, sag = max(drift, v(d.X, 0, d.Z).Len()), max(sag, -d.Y)
	})
	l.t.Logf("drift %.2f mm, sag %.1f mm", drift*1000, sag*1000)
	return drift, sag
}

func TestTowersStandForAMinute(t *testing.T) {
	long(t)
	for name, c := range map[string]struct {
		n            int
		size, offset float32
	}{"30 of 1 m": {30, 1, 0.01}, "20 of 0.1 m": {20, 0.1, 0.001}, "20 of 0.1 m, staggered": {20, 0.1, 0.01}, "20 of 0.4 m": {20, 0.4, 0.01}} {
		t.Run(name, func(t *testing.T) {
			l := grounded(t, physics.Config{NoSleep: true})
			drift, sag := l.strays(l.tower(c.n, c.size, c.offset)[c.n-1], 60)
			assert.LessOrEqual(t, drift, float32(0.01))
			assert.LessOrEqual(t, sag, float32(0.12))
		})
	}
}

func TestACarelessTowerStandsAndSleeps(t *testing.T) {
	for seed := range uint64(6) {
		r := rand.New(rand.NewPCG(seed, 1))
		l := grounded(t, physics.Config{})
		var top physics.BodyID
		for i := range 12 {
			at := geom.At(0.04*(r.Float32()-0.5), 0.2+0.41*float32(i), 0.04*(r.Float32()-0.5))
			top = l.drop(cube(0.4), turned(at, up, r.Float32()))
		}
		l.run(6)
		assert.InDelta(t, 4.6, l.at(top).Y, 0.03, "seed %d", seed)
		assert.True(t, l.Asleep(top), "seed %d", seed)
	}
}

func TestAnOverhangingStackFalls(t *testing.T) {
	l := grounded(t, physics.Config{})
	l.wall(v(1, 1, 1), geom.At(0, 0.5, 0))
	stays, falls := l.drop(cube(0.4), geom.At(0.48, 1.2, 0)), l.drop(cube(0.4), geom.At(-0.52, 1.2, 0))
	l.run(3)
	assert.InDelta(t, 1.2, l.at(stays).Y, 0.001)
	assert.InDelta(t, 0.2, l.at(falls).Y, 0.001)
}

func TestThePyramidHoldsItsTop(t *testing.T) {
	long(t)
	l := grounded(t, physics.Config{NoSleep: true})
	var top physics.BodyID
	for row := range 20 {
		for i := range 20 - row {
			top = l.drop(cube(1), geom.At(float32(i)+float32(row-19)/2, float32(row)+0.5, 0))
		}
	}
	drift, _ := l.strays(top, 10)
	assert.LessOrEqual(t, drift, float32(0.005))
}

func TestAHundredfoldMassRests(t *testing.T) {
	for _, size := range []float32{0.2, 1} {
		for _, offset := range []float32{0, 0.1} {
			l := grounded(t, physics.Config{})
			l.add(physics.BodyDef{Shape: cube(size), Pose: geom.At(0, size/2, 0), Mass: 1})
			heavy := l.add(physics.BodyDef{Shape: cube(size), Pose: geom.At(offset*size, 1.5*size, 0), Mass: 100})
			drift, sag := l.strays(heavy, 5)
			assert.Less(t, drift, float32(0.01))
			assert.Less(t, sag, float32(0.03))
			assert.True(t, l.Asleep(heavy))
		}
	}
}

func TestABodyWithMoreContactsThanColours(t *testing.T) {
	long(t)
	var hashes []uint64
	for _, noSIMD := range []bool{false, true} {
		l := grounded(t, physics.Config{NoSIMD: noSIMD})
		l.drop(physics.Box(v(6, 0.2, 6)), geom.At(0, 0.1, 0))
		for i := range 100 {
			l.drop(cube(0.4), geom.At(0.5*float32(i%10)-2.25, 0.5, 0.5*float32(i/10)-2.25))
		}
		l.run(1.5)
		assert.Empty(t, l.Moved(nil))
		for _, id := range l.Bodies(nil)[2:] {
			assert.InDelta(t, 0.4, l.at(id).Y, 0.002)
		}
		hashes = append(hashes, l.Hash())
	}
	assert.Equal(t, hashes[0], hashes[1])
}

func TestPilesFallAsleep(t *testing.T) {
	long(t)
	l := grounded(t, physics.Config{})
	for i := range 180 {
		x, y, z := float32(i%6), float32(i/36), float32(i/6%6)
		shift := 0.4 * float32(i/36%2)
		l.drop(cube(1), geom.At(1.5*x+shift, 2+1.5*y, 1.5*z+shift))
	}
	l.run(20)
	assert.Empty(t, l.Moved(nil))
}

func TestAHeapOfEveryShapeSettlesInABowl(t *testing.T) {
	long(t)
	l := empty(t, physics.Config{})
	l.add(physics.BodyDef{Kind: physics.Static, Shape: terrain(16, 0.5, func(x, z float32) float32 { return (x*x + z*z) / 4 })})
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 30 {
		at := turned(geom.At(2*r.Float32()-1, 1+0.6*float32(i), 2*r.Float32()-1), v(r.Float32(), r.Float32(), 1), 6*r.Float32())
		l.add(physics.BodyDef{Shape: samples()[i%5].shape, Pose: at, RollingResistance: 0.02})
	}
	l.run(15)
	assert.Empty(t, l.Moved(nil))
	for _, id := range l.Bodies(nil)[1:] {
		p := l.at(id)
		assert.Greater(t, p.Y, (p.X*p.X+p.Z*p.Z)/4-0.3)
	}
}

func TestEveryShapeRestsOnEveryFloor(t *testing.T) {
	floors := map[string]physics.BodyDef{
		"box":      {Shape: physics.Box(v(2000, 2, 2000)), Pose: geom.At(0, -1, 0)},
		"deep box": {Shape: cube(2000), Pose: geom.At(0, -1000, 0)},
		"hull":     {Shape: physics.Hull(prism(7, 20, 2)), Pose: geom.At(0, -1, 0)},
		"mesh":     {Shape: terrain(12, 0.3, flat)},
	}
	for name, floor := range floors {
		for _, s := range samples() {
			l := empty(t, physics.Config{})
			floor.Kind = physics.Static
			l.add(floor)
			id := l.drop(s.shape, geom.At(0.1, 1, 0))
			l.run(2)
			assert.Less(t, l.at(id).Distance(v(0.1, s.rest, 0)), float32(0.002), "%s on %s: %v", s.name, name, l.at(id))
			assert.InDelta(t, s.rest, l.at(id).Y, 3e-4, "%s on %s", s.name, name)
			assert.True(t, l.Asleep(id), "%s on %s", s.name, name)
		}
	}
}

func TestBodiesMadeInsideEachOtherEaseApart(t *testing.T) {
	for _, a := range samples()[:4] {
		for _, b := range samples()[:4] {
			for _, offset := range []geom.Vec3{{}, {X: 0.05, Y: 0.1, Z: 0.02}} {
				l := empty(t, physics.Config{NoGravity: true})
				first, second := l.drop(a.shape, world), l.drop(b.shape, geom.Pose{Position: offset})
				before := l.at(second)
				l.run(2, func() {
					assert.Less(t, l.at(second).Distance(before)/dt, float32(1.5))
					before = l.at(second)
				})
				assert.Less(t, l.speed(first)+l.speed(second), float32(0.02), "%s, %s", a.name, b.name)
				away := l.at(second).Sub(l.at(first)).Unit().Scale(0.004)
				inside, err := l.Overlap(b.shape, geom.Pose{Position: l.at(second).Add(away), Rotation: l.State(second).Rotation}, physics.QueryFilter{Skip: second}, nil)
				l.ok(err)
				assert.Empty(t, inside, "%s, %s", a.name, b.name)
			}
		}
	}
}

func TestTangledCompoundsComeApart(t *testing.T) {
	long(t)
	bar := physics.Compound(
		physics.Part{Pose: geom.At(0.4, 0, 0), Shape: physics.Sphere(0.2)},
		physics.Part{Pose: geom.At(-0.4, 0, 0), Shape: physics.Sphere(0.2)},
		physics.Part{Shape: physics.Box(v(0.8, 0.1, 0.1))},
	)
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 40 {
		at := geom.Pose{Position: spread(r, 0.2*float32(min(i, 1))), Rotation: geom.Turn(spread(r, float32(i%3)))}
		l := empty(t, physics.Config{NoGravity: true})
		l.drop(bar, world)
		box := l.drop(cube(0.5), at)
		// Tables can end up threaded through each other, but must not thrash.
		l.drop(table(), geom.At(20, 0, 0))
		threaded := l.drop(table(), geom.At(20, 0, 0).Mul(at))
		var fastest float32
		l.run(3, func() { fastest = max(fastest, l.speed(box), l.speed(threaded)) })
		assert.Empty(t, l.overlap(cube(0.49), l.State(box).Pose, physics.QueryFilter{Skip: box}), "case %d", i)
		assert.Less(t, fastest, float32(2), "case %d", i)
	}
}

func TestASqueezedBodyIsNotShotAway(t *testing.T) {
	for _, s := range []physics.Shape{cube(0.4), physics.Sphere(0.2)} {
		for _, tilt := range []float32{0, 0.02, 0.1, 0.3} {
			for _, slick := range []bool{false, true} {
				for _, steps := range []int{1, 10} {
					l := grounded(t, physics.Config{})
					id := l.add(physics.BodyDef{Shape: s, Pose: geom.At(0, 0.2, 0), Frictionless: slick})
					var jaws [2]physics.BodyID
					for k, side := range []float32{-1, 1} {
						at := turned(geom.At(side*0.4/float32(math.Cos(float64(tilt))), 0.2, 0), up, side*tilt)
						if s.Kind == physics.ShapeBox {
							at.Position.X += side * 0.2 * tilt
						}
						jaws[k] = l.add(physics.BodyDef{Kind: physics.Kinematic, Shape: cube(0.4), Pose: at})
					}
					var fastest float32
					for i := range 120 {
						if at := l.State(jaws[0]).Pose; i < steps {
							at.Position.X += 0.01 / float32(steps)
							l.ok(l.MoveKinematic(jaws[0], geom.State{Pose: at}))
						}
						l.Step(dt)
						fastest = max(fastest, l.speed(id))
					}
					assert.Less(t, fastest, 0.3+0.9/float32(steps), "shape %d, tilt %v, slick %v, in %d steps", s.Kind, tilt, slick, steps)
				}
			}
		}
	}
}
