package peer_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

var tangles = flag.Int("tangles", 4, "how many tangles of each kind must come to rest")

func alone(t *testing.T) (*simRoom, *simPlayer) {
	r := newSimRoom(t, clean)
	a := r.join("a", peer.Config{})
	r.untilReady()
	return r, a
}

func (p *simPlayer) link(a, b peer.ObjectID, def physics.JointDef) peer.ObjectID {
	return ok(p.Spawn(peer.Def{Joint: &peer.Joint{A: a, B: b, Def: def}}))
}

func TestAnAssemblyStretchedThroughAWallComesToRest(t *testing.T) {
	left, right, middle, axis := geom.At(-0.3, 0, 0), geom.At(0.3, 0, 0), geom.Vec3{}, geom.V(0, 0, 1)
	slider := physics.SliderJoint(left, right, axis)
	slider.Limit, slider.Min, slider.Max = true, -0.5, 0.5
	for name, joint := range map[string]physics.JointDef{
		"fixed": physics.FixedJoint(left, right), "ball": physics.BallJoint(left, right, middle), "hinge": physics.HingeJoint(left, right, middle, axis),
		"slider": slider, "rod": physics.DistanceJoint(left, right, left.Position, right.Position),
	} {
		for seed := range *tangles {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				r, a := alone(t)
				ok(a.Physics().AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(0.5, 30, 200))}))
				random := rand.New(rand.NewPCG(uint64(seed), 1))
				some := func() float32 { return 2*random.Float32() - 1 }
				var parts []peer.ObjectID
				for i, x := range []float32{-1, 1, 1.6}[:2+seed%2] {
					def := cubeAt(x, 0.7+some()/3, some()/3)
					def.Body.Pose.Rotation, def.Body.Mass = geom.Turn(geom.V(some(), some(), some())), []float32{0.3, 1, 4}[random.IntN(3)]
					def.Body.LinearDamping, def.Body.AngularDamping = 0.5, 0.5
					if parts = append(parts, ok(a.Spawn(def))); i > 0 {
						a.link(parts[i-1], parts[i], joint)
					}
				}
				r.run(time.Second)
				took := r.until("it rests", func() bool { return r.view(a, parts[0]).Resting })
				assert.Less(t, took, 20*time.Second)
				r.run(time.Second)
				for _, o := range parts {
					assert.True(t, r.view(a, o).Resting)
				}
			})
		}
	}
}

func TestWhatReallyMovesIsNeverPutToRest(t *testing.T) {
	var world geom.Pose
	axle := geom.V(0, 0, 1)
	// Each returns the part to watch.
	wheel := func(spin float32) func(a *simPlayer) peer.ObjectID {
		return func(a *simPlayer) peer.ObjectID {
			def := cubeAt(0, 1, 0)
			o := ok(a.Spawn(def))
			a.link(o, peer.ObjectID{}, physics.HingeJoint(def.Body.Pose, world, geom.V(0, 1, 0), axle))
			require.NoError(t, a.Push(o, geom.Vec3{}, axle.Scale(spin)))
			return o
		}
	}
	pendulum := func(length, speed float32) func(a *simPlayer) peer.ObjectID {
		return func(a *simPlayer) peer.ObjectID {
			def := peer.Def{Body: physics.BodyDef{Shape: physics.Sphere(0.01), Pose: geom.At(0, 0.015, 0)}}
			o := ok(a.Spawn(def))
			a.link(o, peer.ObjectID{}, physics.DistanceJoint(def.Body.Pose, world, def.Body.Pose.Position, geom.V(0, 0.015+length, 0)))
			require.NoError(t, a.Push(o, geom.V(speed, 0, 0), geom.Vec3{}))
			return o
		}
	}
	for name, build := range map[string]func(a *simPlayer) peer.ObjectID{
		"a wheel that turns once a second": wheel(2 * math.Pi),
		"a slow wheel":                     wheel(0.1),
		"a pendulum that swings 1.5 cm":    pendulum(1, 0.047),
		"a short pendulum":                 pendulum(0.05, 0.1),
		"a marble in a groove of triangles": func(a *simPlayer) peer.ObjectID {
			var points []geom.Vec3
			for _, z := range []float32{-1, 50} {
				points = append(points, geom.V(-1, 2, z), geom.V(0, 1, z), geom.V(1, 2, z))
			}
			ok(a.Physics().AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Mesh(points, []uint32{0, 3, 1, 1, 3, 4, 1, 4, 2, 2, 4, 5})}))
			o := ok(a.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Sphere(0.015), Pose: geom.At(0, 1.022, 0), Frictionless: true}}))
			require.NoError(t, a.Push(o, geom.V(0, 0, 0.3), geom.Vec3{}))
			return o
		},
		"a ball that falls while it is hooked in a cage": func(a *simPlayer) peer.ObjectID {
			cage := smallTable()
			cage.Parts = append(cage.Parts, physics.Part{Pose: geom.At(0, -0.15, 0), Shape: cage.Parts[0].Shape})
			ok(a.Spawn(peer.Def{Body: physics.BodyDef{Shape: cage, Mass: 1, Pose: geom.At(0, 2000, 0)}}))
			return ok(a.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Sphere(0.2), Mass: 1, Pose: geom.At(0, 2000, 0)}}))
		},
		"a very slow motor": func(a *simPlayer) peer.ObjectID {
			def := cubeAt(0, 1, 0)
			o := ok(a.Spawn(def))
			joint := a.link(o, peer.ObjectID{}, physics.HingeJoint(def.Body.Pose, world, geom.V(0, 1, 0), axle))
			require.NoError(t, a.Physics().SetMotor(a.Joint(joint), 0.005, 10))
			return o
		},
		"a hundredfold weight on a chain from the ceiling": func(a *simPlayer) (last peer.ObjectID) {
			ok(a.Physics().AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(4, 1, 4)), Pose: geom.At(0, 3.5, 0)}))
			above := world
			for i, mass := range []float32{1, 1, 1, 1, 100} {
				def := peer.Def{Body: physics.BodyDef{Shape: physics.Sphere(0.2), Mass: mass, Pose: geom.At(0, 2.8-0.4*float32(i), 0)}}
				o := ok(a.Spawn(def))
				a.link(o, last, physics.BallJoint(def.Body.Pose, above, geom.V(0, 3-0.4*float32(i), 0)))
				last, above = o, def.Body.Pose
			}
			require.NoError(t, a.Push(last, geom.V(0, 0, 0.5), geom.Vec3{}))
			return last
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, a := alone(t)
			o := build(a)
			r.each = func() { require.False(t, r.view(a, o).Resting, "at %v", r.net.Elapsed()) }
			r.run(13 * time.Second)
		})
	}
}

func smallTable() physics.Shape {
	side := physics.Box(geom.V(0.1, 0.3, 0.4))
	return physics.Compound(physics.Part{Pose: geom.At(0, 0.15, 0), Shape: physics.Box(geom.V(0.4, 0.1, 0.4))},
		physics.Part{Pose: geom.At(-0.15, -0.05, 0), Shape: side}, physics.Part{Pose: geom.At(0.15, -0.05, 0), Shape: side})
}

func TestBodiesHookedInsideEachOtherComeToRest(t *testing.T) {
	table := smallTable()
	for name, shape := range map[string]physics.Shape{
		"table": table, "cube": physics.Box(geom.V(0.4, 0.4, 0.4)), "ball": physics.Sphere(0.2), "capsule": physics.Capsule(0.15, 0.4),
	} {
		for seed := range *tangles {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				r, a := alone(t)
				random := rand.New(rand.NewPCG(uint64(seed), 1))
				some := func() geom.Vec3 { return geom.V(random.Float32()-0.5, random.Float32()-0.5, random.Float32()-0.5) }
				var parts []peer.ObjectID
				for _, shape := range []physics.Shape{table, shape} {
					parts = append(parts, ok(a.Spawn(peer.Def{Body: physics.BodyDef{
						Shape: shape, Mass: []float32{0.3, 1, 4}[random.IntN(3)], RollingResistance: 0.1,
						Pose: geom.Pose{Position: some().Scale(0.2).Add(geom.V(0, 0.4, 0)), Rotation: geom.Turn(some().Scale(4))},
					}})))
				}
				took := r.until("both rest", func() bool { return r.view(a, parts[0]).Resting && r.view(a, parts[1]).Resting })
				assert.Less(t, took, 20*time.Second)
			})
		}
	}
}
