package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

const (
	dt = float32(1.0 / 90)
	g  = 9.81
)

var (
	v     = geom.V
	up    = geom.V(0, 1, 0)
	nan   = float32(math.NaN())
	world geom.Pose
)

// lab is a world whose calls must succeed.
type lab struct {
	*physics.World
	t      testing.TB
	ground physics.BodyID
}

func empty(t testing.TB, cfg physics.Config) *lab {
	w, err := physics.NewWorld(cfg)
	require.NoError(t, err)
	return &lab{World: w, t: t}
}

// grounded returns a world with a floor 2 km wide, whose top is at y=0.
func grounded(t testing.TB, cfg physics.Config) *lab {
	l := empty(t, cfg)
	l.ground = l.wall(v(2000, 2, 2000), geom.At(0, -1, 0))
	return l
}

// long marks a test that -short leaves out, as under the race detector.
func long(t *testing.T) {
	if testing.Short() {
		t.Skip("long")
	}
}

func cube(size float32) physics.Shape { return physics.Box(v(size, size, size)) }

func turned(at geom.Pose, axis geom.Vec3, angle float32) geom.Pose {
	at.Rotation = geom.AxisAngle(axis, angle)
	return at
}

func (l *lab) ok(err error) {
	if err != nil {
		l.t.Helper()
		require.NoError(l.t, err)
	}
}

func (l *lab) add(def physics.BodyDef) physics.BodyID {
	l.t.Helper()
	id, err := l.AddBody(def)
	l.ok(err)
	return id
}

func (l *lab) drop(s physics.Shape, at geom.Pose) physics.BodyID {
	l.t.Helper()
	return l.add(physics.BodyDef{Shape: s, Pose: at})
}

func (l *lab) wall(size geom.Vec3, at geom.Pose) physics.BodyID {
	return l.add(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(size), Pose: at})
}

func (l *lab) join(a, b physics.BodyID, def physics.JointDef) physics.JointID {
	l.t.Helper()
	id, err := l.AddJoint(a, b, def)
	l.ok(err)
	return id
}

func (l *lab) grip(id physics.BodyID, def physics.GripDef) physics.GripID {
	l.t.Helper()
	grip, err := l.Grip(id, def)
	l.ok(err)
	return grip
}

func (l *lab) at(id physics.BodyID) geom.Vec3  { return l.State(id).Position }
func (l *lab) speed(id physics.BodyID) float32 { return l.State(id).Velocity.Len() }

// run steps for some seconds, calling each after every step.
func (l *lab) run(seconds float64, each ...func()) {
	for range int(math.Round(seconds * 90)) {
		l.Step(dt)
		for _, f := range each {
			f()
		}
	}
}

func (l *lab) tower(n int, size, offset float32) (ids []physics.BodyID) {
	for i := range n {
		ids = append(ids, l.drop(cube(size), geom.At(offset*float32(i%2), size*(float32(i)+0.5), 0)))
	}
	return ids
}

// prism returns the corners of an upright prism with n sides.
func prism(n int, radius, height float32) (points []geom.Vec3) {
	for i := range n {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
		x, z := radius*float32(cos), radius*float32(sin)
		points = append(points, v(x, -height/2, z), v(x, height/2, z))
	}
	return points
}

func table() physics.Shape {
	parts := []physics.Part{{Pose: geom.At(0, 0.45, 0), Shape: physics.Box(v(1, 0.1, 0.6))}}
	for _, p := range []geom.Pose{geom.At(0.4, 0.2, 0.2), geom.At(-0.4, 0.2, 0.2), geom.At(0.4, 0.2, -0.2), geom.At(-0.4, 0.2, -0.2)} {
		parts = append(parts, physics.Part{Pose: p, Shape: physics.Box(v(0.08, 0.4, 0.08))})
	}
	return physics.Compound(parts...)
}

// terrain returns n by n squares round the origin.
func terrain(n int, cell float32, height func(x, z float32) float32) physics.Shape {
	var points []geom.Vec3
	var indices []uint32
	for i := range n + 1 {
		for k := range n + 1 {
			x, z := float32(cell*float32(i-n/2)), float32(cell*float32(k-n/2))
			points = append(points, v(x, height(x, z), z))
			if a, b := uint32(i*(n+1)+k), uint32((i+1)*(n+1)+k); i < n && k < n {
				indices = append(indices, a, a+1, b, b, a+1, b+1)
			}
		}
	}
	return physics.Mesh(points, indices)
}

func flat(_, _ float32) float32 { return 0 }

type sample struct {
	name  string
	shape physics.Shape
	// rest is the height of its origin when it stands on the ground.
	rest float32
}

func samples() []sample {
	return []sample{
		{"sphere", physics.Sphere(0.2), 0.2},
		{"box", cube(0.4), 0.2},
		{"capsule", physics.Compound(physics.Part{Pose: turned(world, v(0, 0, 1), math.Pi/2), Shape: physics.Capsule(0.15, 0.8)}), 0.15},
		{"hull", physics.Hull(prism(8, 0.3, 0.3)), 0.15},
		{"compound", table(), 0},
	}
}
