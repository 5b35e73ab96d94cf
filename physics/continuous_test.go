package physics_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

func spread(r *rand.Rand, size float32) geom.Vec3 {
	return v(r.Float32()-0.5, r.Float32()-0.5, r.Float32()-0.5).Scale(2 * size)
}

func TestNothingFastPassesAThinWall(t *testing.T) {
	long(t)
	slab := physics.Box(v(400, 0.05, 400))
	walls := map[string]physics.BodyDef{
		"static":    {Kind: physics.Static, Shape: slab},
		"kinematic": {Kind: physics.Kinematic, Shape: slab},
		"dynamic":   {Shape: slab, Weightless: true},
		"mesh":      {Kind: physics.Static, Shape: terrain(8, 50, flat)},
	}
	shots := append(samples(), sample{name: "football", shape: physics.Sphere(0.11)}, sample{name: "pellet", shape: physics.Sphere(0.01)})
	r := rand.New(rand.NewPCG(3, 4))
	for name, wall := range walls {
		for _, s := range shots {
			for range 20 {
				l := empty(t, physics.Config{})
				l.add(wall)
				id := l.add(physics.BodyDef{
					Shape: s.shape, Pose: geom.Pose{Position: v(0, 2+r.Float32(), 0), Rotation: geom.Turn(spread(r, 3))},
					Velocity: spread(r, 1).Sub(up.Scale(1.3)).Unit().Scale(50), Spin: spread(r, 10), Bounce: r.Float32(),
				})
				low := float32(1)
				l.run(0.5, func() { low = min(low, l.at(id).Y) })
				switch s.name {
				case "football":
					assert.Greater(t, low, float32(0.105), "%s wall", name)
				case "compound":
					assert.Greater(t, l.State(id).Apply(v(0, 0.45, 0)).Y, float32(0), "%s wall", name)
				default:
					assert.Positive(t, low, "%s, %s wall", s.name, name)
				}
			}
		}
	}
}

func TestAFastBallStaysInAClosedRoom(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 30 {
		l := empty(t, physics.Config{})
		for _, axis := range []geom.Vec3{v(1, 0, 0), up, v(0, 0, 1)} {
			size := v(2.1, 2.1, 2.1).Sub(axis.Scale(2.05))
			l.wall(size, geom.Pose{Position: axis.Scale(1.025)})
			l.wall(size, geom.Pose{Position: axis.Scale(-1.025)})
		}
		var balls []physics.BodyID
		for i := range 3 {
			balls = append(balls, l.add(physics.BodyDef{
				Shape: physics.Sphere(0.11), Pose: geom.At(0.4*float32(i-1), 0, 0), Velocity: spread(r, 1).Unit().Scale(50), Bounce: r.Float32()/2 + 0.5,
			}))
		}
		var far float32
		l.run(3, func() {
			for _, id := range balls {
				p := l.at(id)
				far = max(far, p.X, -p.X, p.Y, -p.Y, p.Z, -p.Z)
			}
		})
		assert.Less(t, far, float32(0.95))
	}
}

func TestAStruckBallDoesNotPassTheWallBehindIt(t *testing.T) {
	l := empty(t, physics.Config{NoGravity: true})
	l.wall(v(0.05, 4, 4), geom.At(0.3, 0, 0))
	ball := l.add(physics.BodyDef{Shape: physics.Sphere(0.11), Mass: 0.4, Asleep: true})
	l.add(physics.BodyDef{Shape: physics.Sphere(0.11), Pose: geom.At(-0.25, 0, 0), Mass: 2, Velocity: v(50, 0, 0)})
	l.run(1, func() { assert.Less(t, l.at(ball).X, float32(0.275)) })
}

func TestFastBallsMeetHeadOn(t *testing.T) {
	l := empty(t, physics.Config{NoGravity: true})
	a := l.add(physics.BodyDef{Shape: physics.Sphere(0.11), Velocity: v(50, 0, 0)})
	b := l.add(physics.BodyDef{Shape: physics.Sphere(0.11), Pose: geom.At(3, 0, 0), Velocity: v(-50, 0, 0)})
	l.run(0.2)
	assert.InDelta(t, 0.22, l.at(b).X-l.at(a).X, 0.005)
}

func TestANearMissIsNotDeflected(t *testing.T) {
	for _, s := range []physics.Shape{physics.Sphere(0.11), cube(0.22)} {
		for start := float32(2); start < 2.6; start += 0.05 {
			l := empty(t, physics.Config{NoGravity: true})
			l.wall(v(0.1, 2, 2), geom.At(0, -1, 0))
			id := l.add(physics.BodyDef{Shape: s, Pose: geom.At(-start, 0.115, 0), Velocity: v(50, 0, 0)})
			l.run(0.2)
			assert.Equal(t, v(50, 0, 0), l.State(id).Velocity)
		}
	}
}

func TestNothingSnagsOnAMeshsInnerEdges(t *testing.T) {
	long(t)
	for _, s := range samples() {
		for _, velocity := range []geom.Vec3{v(0.5, 0, 0), v(3, 0, 0), v(2, 0, -2), v(-1, 0, 4), v(15, 0, 2)} {
			for _, tilt := range []float32{0, 0.4} {
				floor := turned(world, v(1, 0, 1), tilt)
				l := empty(t, physics.Config{Gravity: floor.Rotation.Rotate(v(0, -g, 0))})
				mesh := terrain(40, 0.35, flat)
				for i, p := range mesh.Points {
					mesh.Points[i] = floor.Apply(p)
				}
				l.add(physics.BodyDef{Kind: physics.Static, Shape: mesh})
				velocity := floor.Rotation.Rotate(velocity)
				id := l.add(physics.BodyDef{Shape: s.shape, Pose: floor.Mul(geom.At(0, s.rest, 0)), Velocity: velocity, Frictionless: true})
				var worst float32
				l.run(float64(min(2, 5/velocity.Len())), func() { worst = max(worst, l.State(id).Velocity.Distance(velocity), l.State(id).Spin.Len()/4) })
				assert.Less(t, worst, float32(0.03), "%s at %v, tilt %v", s.name, velocity, tilt)
			}
		}
	}
}

func TestNothingTripsOnTheSeamsOfATiledFloor(t *testing.T) {
	for _, s := range samples() {
		for _, tile := range []float32{0.3, 2} {
			for _, velocity := range []geom.Vec3{v(0.3, 0, 0), v(1.5, 0, 0.2), v(4, 0, 0), v(15, 0, 1)} {
				l := empty(t, physics.Config{})
				for x := float32(-1); x < 7; x += tile {
					l.wall(v(tile, 0.2, 3), geom.At(x, -0.1, 0))
				}
				at := turned(geom.At(0.1, s.rest-0.0005, 0), up, velocity.Z)
				id := l.add(physics.BodyDef{Shape: s.shape, Pose: at, Velocity: velocity, Frictionless: true})
				assert.Zero(t, l.hit(l.CastBody(id, at, velocity.Unit().Scale(5), all)).Body, "%s at %v on %v m", s.name, velocity, tile)
				var worst float32
				l.run(float64(min(2, 5/velocity.Len())), func() { worst = max(worst, l.State(id).Velocity.Distance(velocity)) })
				assert.Less(t, worst, float32(0.05), "%s at %v on %v m", s.name, velocity, tile)
			}
		}
	}
}

func TestARidgeOfAMeshHoldsWhatLiesOnIt(t *testing.T) {
	l := empty(t, physics.Config{})
	l.add(physics.BodyDef{Kind: physics.Static, Shape: terrain(8, 1, func(x, _ float32) float32 { return float32(int(x+8) % 2) })})
	plank := l.drop(physics.Box(v(3, 0.1, 0.5)), geom.At(0, 1.2, 0.3))
	pole := l.drop(physics.Capsule(0.05, 3), turned(geom.At(0, 1.2, 2), v(0, 0, 1), 1.5708))
	ball := l.drop(physics.Sphere(0.2), geom.At(0.2, 1, -2))
	l.run(6)
	assert.InDelta(t, 1.05, l.at(plank).Y, 0.001)
	assert.InDelta(t, 1.05, l.at(pole).Y, 0.001)
	assert.InDelta(t, 0.2828, l.at(ball).Y, 0.001)
}
