package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

func second[T any](_ T, err error) error { return err }

func TestBadBodiesAreRefusedWithTheCause(t *testing.T) {
	inf := float32(math.Inf(1))
	square := []geom.Vec3{v(0, 0, 0), v(1, 1, 0), v(1, 1, 1), v(0, 0, 1)}
	loop := make([]physics.Part, 1)
	loop[0].Shape = physics.Compound(loop...)
	static := func(s physics.Shape) physics.BodyDef { return physics.BodyDef{Kind: physics.Static, Shape: s} }
	l := grounded(t, physics.Config{})
	before := l.bytes()
	for _, c := range []struct {
		cause string
		def   physics.BodyDef
	}{
		{"shape's kind", physics.BodyDef{}},
		{"radius is 0", static(physics.Sphere(0))},
		{"radius is NaN", static(physics.Sphere(nan))},
		{"height is -1", static(physics.Box(v(1, -1, 1)))},
		{"depth is +Inf", static(physics.Box(v(1, 1, inf)))},
		{"caps included", static(physics.Capsule(1, 1))},
		{"0 points", static(physics.Hull(nil))},
		{"300 points", static(physics.Hull(prism(150, 1, 1)))},
		{"flat", static(physics.Hull(square))},
		{"flat", static(physics.Hull(append(slices.Clone(square), v(0.5, 0.5001, 0.5))))},
		{"flat", static(physics.Hull(make([]geom.Vec3, 5)))},
		{"point of the hull", static(physics.Hull(append(slices.Clone(square), v(nan, 0, 0))))},
		{"no parts", static(physics.Compound())},
		{"nested", static(loop[0].Shape)},
		{"over 256 parts", static(physics.Compound(make([]physics.Part, 257)...))},
		{"mesh cannot be part", static(physics.Compound(physics.Part{Shape: terrain(1, 1, flat)}))},
		{"part's position", static(physics.Compound(physics.Part{Pose: geom.At(nan, 0, 0), Shape: cube(1)}))},
		{"2 indices", static(physics.Mesh(square, []uint32{0, 1}))},
		{"uses point 4", static(physics.Mesh(square, []uint32{0, 1, 4}))},
		{"triangle 1 of the mesh is degenerate", static(physics.Mesh(square, []uint32{0, 1, 2, 0, 1, 1}))},
		{"mesh cannot be dynamic", physics.BodyDef{Shape: terrain(1, 1, flat)}},
		{"body's kind", physics.BodyDef{Shape: cube(1), Kind: 9}},
		{"Mass is -1", physics.BodyDef{Shape: cube(1), Mass: -1}},
		{"Density is NaN", physics.BodyDef{Shape: cube(1), Density: nan}},
		{"Friction", physics.BodyDef{Shape: cube(1), Friction: -1}},
		{"Bounce", physics.BodyDef{Shape: cube(1), Bounce: 2}},
		{"position", physics.BodyDef{Shape: cube(1), Pose: geom.At(0, nan, 0)}},
		{"rotation", physics.BodyDef{Shape: cube(1), Pose: geom.Pose{Rotation: geom.Quat{W: nan}}}},
		{"spin", physics.BodyDef{Shape: cube(1), Spin: v(inf, 0, 0)}},
	} {
		for _, err := range []error{c.def.Validate(), second(l.AddBody(c.def))} {
			assert.ErrorIs(t, err, physics.ErrInvalid, c.cause)
			assert.ErrorContains(t, err, c.cause)
		}
	}
	assert.Equal(t, before, l.bytes())
}

func TestBadCallsLeaveTheWorldAsItWas(t *testing.T) {
	l := grounded(t, physics.Config{})
	mesh := l.add(physics.BodyDef{Kind: physics.Static, Shape: terrain(1, 1, flat)})
	stale := l.drop(cube(1), world)
	l.ok(l.RemoveBody(stale))
	id := l.drop(cube(1), geom.At(0, 0.5, 0))
	ball, bad := physics.JointDef{Kind: physics.JointBall}, geom.State{Pose: geom.At(nan, 0, 0)}
	joint, grip := l.join(0, id, ball), l.grip(id, physics.GripDef{})
	before := l.bytes()

	for _, id := range []physics.BodyID{stale, 0, 1 << 31, math.MaxUint64} {
		for i, err := range []error{
			l.RemoveBody(id), l.SetState(id, geom.State{}), l.Nudge(id, geom.State{}), l.SetKind(id, physics.Static), l.MoveKinematic(id, geom.State{}),
			l.ApplyImpulse(id, up), l.Wake(id), l.Sleep(id), l.KeepAwake(id, true), second(l.Grip(id, physics.GripDef{})),
			second(l.AddJoint(stale, id, ball)), second(l.CastBody(id, world, up, all)),
			l.RemoveJoint(physics.JointID(id)), l.SetMotor(physics.JointID(id), 0, 0), l.ReleaseGrip(physics.GripID(id)),
		} {
			assert.ErrorIs(t, err, physics.ErrNotFound, "call %d", i)
		}
		assert.Zero(t, l.State(id))
		assert.Empty(t, l.Near(id, nil))
	}
	for i, err := range []error{
		l.SetState(id, bad), l.Nudge(id, bad), l.MoveKinematic(id, geom.State{}), l.SetKind(id, 7), l.SetKind(mesh, physics.Dynamic),
		l.ApplyImpulse(id, bad.Position), l.ApplyImpulseAt(id, up, bad.Position), l.ApplyAngularImpulse(id, bad.Position),
		l.MoveGrip(grip, bad.Pose), second(l.Grip(id, physics.GripDef{MaxForce: -1})), l.SetMotor(joint, 1, 1),
		second(l.AddJoint(id, id, ball)), second(l.AddJoint(0, 0, ball)), second(l.AddJoint(0, id, physics.JointDef{})),
		second(l.AddJoint(0, id, physics.HingeJoint(world, world, up, geom.Vec3{}))),
		second(l.AddJoint(0, id, physics.JointDef{Kind: physics.JointSlider, Limit: true, Min: 1})),
		second(l.CastRay(bad.Position, up, all)), second(l.CastShape(physics.Shape{}, world, up, all)), second(l.CastBody(mesh, world, up, all)),
		second(l.Overlap(terrain(1, 1, flat), world, all, nil)), second(l.Overlap(cube(1), bad.Pose, all, nil)),
		second(physics.NewWorld(physics.Config{Gravity: bad.Position})), second(physics.NewWorld(physics.Config{Substeps: -1})),
	} {
		assert.ErrorIs(t, err, physics.ErrInvalid, "call %d", i)
	}
	l.Step(nan)
	l.Step(-1)
	assert.Equal(t, before, l.bytes())
}

// abuser makes calls at random, with values over the whole of what is allowed or,
// if mild, of a game's size.
type abuser struct {
	*rand.Rand
	mild   bool
	bodies []physics.BodyID
	joints []physics.JointID
	grips  []physics.GripID
}

func (a *abuser) size(mild, powers float64) float32 {
	if a.mild || a.IntN(2) == 0 {
		return float32(mild * (0.2 + a.Float64()))
	}
	return float32(math.Pow(10, powers*(2*a.Float64()-1)))
}

func (a *abuser) state() geom.State {
	pose := geom.Pose{Position: spread(a.Rand, a.size(1.5, 7)), Rotation: geom.Turn(spread(a.Rand, float32(a.IntN(3))))}
	return geom.State{Pose: pose, Velocity: spread(a.Rand, a.size(2, 6)), Spin: spread(a.Rand, a.size(2, 6))}
}

func (a *abuser) shape() physics.Shape {
	switch size := a.size(0.5, 5); a.IntN(7) {
	case 0:
		return physics.Sphere(size)
	case 1:
		return physics.Capsule(size/2, size+a.size(0.5, 5))
	case 2:
		return physics.Hull(prism(3+a.IntN(5), size, a.size(0.5, 5)))
	case 3:
		return physics.Compound(physics.Part{Pose: a.state().Pose, Shape: a.shape()}, physics.Part{Shape: a.shape()})
	case 4:
		return terrain(2, size, func(x, z float32) float32 { return x * z })
	default:
		return physics.Box(v(size, a.size(0.5, 5), a.size(0.5, 5)))
	}
}

func pick[T any](r *rand.Rand, from []T) (none T) {
	if len(from) == 0 {
		return none
	}
	return from[len(from)-1-r.IntN(min(len(from), 25))]
}

// call makes one call. Many are refused, which is part of the test.
func (a *abuser) call(w *physics.World) {
	id, s, one := pick(a.Rand, a.bodies), a.state(), func(in int) bool { return a.IntN(in) == 0 }
	switch a.IntN(20) {
	case 0, 1:
		id, _ = w.AddBody(physics.BodyDef{
			Kind: physics.BodyKind(a.IntN(6) % 4 % 3), Shape: a.shape(), Pose: s.Pose, Velocity: s.Velocity, Spin: s.Spin, Mass: a.size(5, 15),
			Bounce: float32(a.IntN(3)) / 2, RollingResistance: float32(a.IntN(2)) / 10, Sensor: one(10), OneWay: one(6), Asleep: one(3),
		})
		a.bodies = append(a.bodies, id)
	case 2:
		_ = w.RemoveBody(id)
	case 3:
		_ = w.SetState(id, s)
	case 4:
		_ = w.SetKind(id, physics.BodyKind(a.IntN(4)%3))
	case 5:
		_ = w.MoveKinematic(id, s)
	case 6:
		_ = w.ApplyImpulseAt(id, spread(a.Rand, a.size(5, 15)), s.Position)
	case 7:
		joint, _ := w.AddJoint(id, pick(a.Rand, a.bodies), physics.JointDef{Kind: physics.JointKind(1 + a.IntN(5)), FrameA: s.Pose, Limit: one(3), Collide: one(2)})
		a.joints = append(a.joints, joint)
	case 8:
		_, _ = w.RemoveJoint(pick(a.Rand, a.joints)), w.SetMotor(pick(a.Rand, a.joints), a.size(1, 3), a.size(10, 15))
	case 9:
		grip, _ := w.Grip(id, physics.GripDef{Anchor: s.Pose, MaxForce: float32(a.IntN(2)) * a.size(100, 15)})
		a.grips = append(a.grips, grip)
	case 10:
		_, _ = w.MoveGrip(pick(a.Rand, a.grips), s.Pose), w.ReleaseGrip(pick(a.Rand, a.grips))
	case 11:
		_, _, _ = w.Sleep(id), w.Wake(pick(a.Rand, a.bodies)), w.KeepAwake(pick(a.Rand, a.bodies), one(4))
	case 12:
		_, _ = w.CastBody(id, s.Pose, s.Velocity, all)
		w.NearPairs(dt, nil)
	case 13:
		_ = w.Nudge(id, s)
	case 14:
		w.Step(a.size(0.01, 6))
	default:
		w.Step(dt)
	}
}

func TestAnyCallsKeepTheWorldFiniteAndPortable(t *testing.T) {
	long(t)
	for seed := range uint64(24) {
		// The twin has no AVX2, and is often rebuilt from bytes.
		l, twin := grounded(t, physics.Config{}), grounded(t, physics.Config{NoSIMD: true})
		a, b := abuser{Rand: rand.New(rand.NewPCG(seed, 0)), mild: seed%2 == 0}, abuser{Rand: rand.New(rand.NewPCG(seed, 0)), mild: seed%2 == 0}
		for n := range 400 {
			a.call(l.World)
			b.call(twin.World)
			if l.Hash() != twin.Hash() || !slices.Equal(l.ContactEvents(nil), twin.ContactEvents(nil)) {
				require.Failf(t, "the twins differ", "seed %d, call %d", seed, n)
			}
			for _, id := range l.Bodies(nil) {
				if !l.State(id).Finite() {
					require.Failf(t, "a body is not finite", "seed %d, call %d: %v", seed, n, l.State(id))
				}
			}
			if n%50 == 0 {
				var s physics.Snapshot
				l.Save(&s)
				l.ok(l.Restore(&s))
				require.NoError(t, s.UnmarshalBinary(twin.bytes()), "seed %d, call %d", seed, n)
				twin.ok(twin.Restore(&s))
			}
		}
	}
}
