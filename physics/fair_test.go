package physics_test

import (
	"flag"
	"fmt"
	"hash/fnv"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

var writeFair = flag.Bool("write-fair", false, "write testdata/fair-v3.snapshot, which a release must never do again")

// fair is a circus for all that only a snapshot of version 3 can hold.
type fair struct {
	*lab
	loose  []physics.BodyID
	walker physics.BodyID
	axles  []physics.JointID
}

func newFair(t testing.TB, cfg physics.Config) *fair {
	f := &fair{lab: empty(t, cfg)}
	hills := field(9, 2, func(x, z float32) float32 { return float32(float32(x*x)+float32(x*z)) / 200 })
	hills.Materials = slices.Repeat([]uint8{0, 0, 1, 2}, 32)
	f.add(physics.BodyDef{Kind: physics.Static, Shape: hills, Materials: []physics.BodyMaterial{{Friction: 0.2}, {Bounce: 0.5}}})
	f.add(physics.BodyDef{Kind: physics.Static, Shape: terrain(4, 0.5, func(x, z float32) float32 { return float32(x*z) / 4 }), Pose: geom.At(0, 0.3, 0)})
	for i, def := range []physics.BodyDef{
		{Shape: physics.TrueCylinder(0.3, 0.6)},
		{Shape: physics.TrueCylinder(0.2, 0.02), Spin: v(1, 40, 0)},
		{Shape: cube(0.4), Locks: physics.LockMoveZ | physics.LockTurnX | physics.LockTurnY},
		{Shape: physics.Sphere(0.2), CenterOffset: v(0, -0.1, 0), Moments: v(0.5, 0.6, 0.7)},
		{Shape: physics.Box(v(0.06, 0.0003, 0.09))},
		{Shape: cube(0.5), Mass: 5000},
		{Materials: []physics.BodyMaterial{{Frictionless: true}}, Shape: physics.Compound(
			physics.Part{Shape: physics.TrueCylinder(0.1, 0.5)}, physics.Part{Pose: geom.At(0, 0.3, 0), Shape: cube(0.2), Material: 1})},
	} {
		def.Pose = tilted(float32(i%2)/8, float32(i+2)/2, 0, i)
		f.loose = append(f.loose, f.add(def))
	}

	chassis := geom.At(-4, 0.7, -4)
	car := f.add(physics.BodyDef{Shape: physics.Box(v(1.2, 0.2, 2)), Pose: chassis, Mass: 200})
	for i := range 4 {
		at := geom.Pose{Position: chassis.Position.Add(v(float32(i%2*8-4)/5, -0.2, float32(i/2*8-4)/5)), Rotation: geom.Quat{Z: 1, W: 1}.Unit()}
		axle := physics.WheelJoint(chassis, at, v(1, 0, 0), up)
		axle.Stiffness, axle.Damping, axle.Limit, axle.Min, axle.Max = 9000, 700, true, -0.15, 0.15
		f.axles = append(f.axles, f.join(car, f.add(physics.BodyDef{Shape: physics.TrueCylinder(0.3, 0.2), Pose: at, Mass: 10}), axle))
	}

	last, before := physics.BodyID(0), world
	for i := range 4 {
		at := geom.At(float32(i+7)/2, 2, 3)
		def := physics.ConeJoint(before, at, at.Position.Sub(v(0.25, 0, 0)), v(1, 0, 0), 0.7, 0.3)
		def.MotorForce, def.Stiffness, def.BreakForce = float32(i%2), float32(i/2*30), []float32{0, 0, 0, 150}[i]
		link := f.drop(physics.Capsule(0.1, 0.4), at)
		f.join(last, link, def)
		last, before = link, at
	}
	f.walker = f.person(-2, 0.1, 0).id
	return f
}

// steps returns a hash of what the queries saw on the way.
func (f *fair) steps(from, to int) uint64 {
	seen := fnv.New64a()
	for n := from; n < to; n++ {
		for i, axle := range f.axles {
			f.ok(f.SetControl(axle, physics.JointControl{MotorSpeed: 5, MotorForce: 80, Target: float32(i/2) * wave(n, 200) / 2}))
		}
		_, err := f.MoveCharacter(f.walker, physics.Stride{Velocity: v(1, 0, wave(n, 120)-0.5), Jump: float32(n % 150 / 149 * 3)}, dt)
		f.ok(err)
		if n == 120 {
			f.ok(f.Redefine(f.loose[0], physics.BodyDef{Shape: physics.TrueCylinder(0.25, 0.7), Mass: 9}))
		}
		f.Step(dt)
		above := geom.At(wave(n, 70)-0.5, 5, wave(n, 30)-0.5)
		_, _ = fmt.Fprint(seen, f.hit(f.CastRay(above.Position, v(0.3, -6, 0.1), all)), f.Contacts(f.loose[n%len(f.loose)], nil),
			f.hit(f.CastTurning(physics.TrueCylinder(0.1, 0.4), above, v(0, -6, 0), v(2, 0, 1), all)), f.BrokenJoints(nil))
	}
	return seen.Sum64()
}

// CI compares this on each processor.
func TestGoldenHashOfWhatGamesNeed(t *testing.T) {
	for _, cfg := range []physics.Config{{}, {NoSIMD: true}} {
		f := newFair(t, cfg)
		seen := f.steps(0, 300)
		got := fmt.Sprintf("%016x %016x\n", f.Hash(), seen)
		assert.Equal(t, string(golden(t, "fair.hash", []byte(got))), got, "if the engine was meant to change, run with -update")
	}
}

// The file is of the fair after a second, so -update leaves it alone.
func TestASnapshotOfVersion3OpensWhole(t *testing.T) {
	const path = "testdata/fair-v3.snapshot"
	f := newFair(t, physics.Config{})
	defs := func() (all []physics.BodyDef) {
		for _, id := range f.Bodies(nil) {
			def := must(f.Describe(id))
			def.Pose, def.Velocity, def.Spin, def.Asleep = world, geom.Vec3{}, geom.Vec3{}, false
			all = append(all, def)
		}
		return all
	}
	want := defs()
	if f.steps(0, 90); *writeFair {
		require.NoError(t, os.WriteFile(path, f.bytes(), 0o644))
	}
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.EqualValues(t, 3, versionOf(file))
	f.lab = empty(t, physics.Config{})
	f.load(file)
	assert.True(t, slices.Equal(file, f.bytes()))
	assert.Equal(t, want, defs())
	assert.NotZero(t, f.Footing(f.walker).Ground)
	f.steps(90, 180)
	assert.InDelta(t, 0, f.at(f.walker).X, 1)
}
