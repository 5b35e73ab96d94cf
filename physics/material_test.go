package physics_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// halves returns floors that are of material 1 where z is negative, and of 2 elsewhere.
func halves(first, second physics.BodyMaterial) map[string]physics.BodyDef {
	mesh := terrain(2, 20, flat)
	for i := 0; i < len(mesh.Indices); i += 3 {
		material := uint8(2)
		if slices.ContainsFunc(mesh.Indices[i:i+3], func(k uint32) bool { return mesh.Points[k].Z < 0 }) {
			material = 1
		}
		mesh.Materials = append(mesh.Materials, material)
	}
	field := physics.HeightField(40, 40, 2, make([]float32, 6))
	field.Materials = []uint8{1, 1, 2, 2}
	slab := physics.Box(v(40, 1, 20))
	parts := physics.Compound(
		physics.Part{Pose: geom.At(0, -0.5, -10), Shape: physics.Compound(physics.Part{Shape: slab}), Material: 1},
		physics.Part{Pose: geom.At(0, -0.5, 10), Shape: physics.Compound(physics.Part{Shape: slab, Material: 2}), Material: 1})
	floors := map[string]physics.BodyDef{}
	for name, s := range map[string]physics.Shape{"mesh": mesh, "field": field, "compound": parts} {
		floors[name] = physics.BodyDef{Kind: physics.Static, Shape: s, Materials: []physics.BodyMaterial{first, second}}
	}
	return floors
}

func TestEachMaterialHasItsOwnFriction(t *testing.T) {
	for name, floor := range halves(physics.BodyMaterial{Friction: 0.04}, physics.BodyMaterial{Friction: 0.25}) {
		l := empty(t, physics.Config{})
		l.add(floor)
		var ids []physics.BodyID
		for _, z := range []float32{-3, 3} {
			ids = append(ids, l.add(physics.BodyDef{Shape: cube(0.2), Pose: geom.At(0, 0.1, z), Velocity: v(3, 0, 0), Friction: 1}))
		}
		// This one has half its weight on each.
		both := l.add(physics.BodyDef{Shape: physics.Box(v(2, 0.02, 1)), Pose: geom.At(0, 0.01, 0), Velocity: v(3, 0, 0), Friction: 1})
		l.run(0.2)
		assert.InEpsilon(t, 0.2*g*0.2, 3-l.speed(ids[0]), 0.03, name)
		assert.InEpsilon(t, 0.5*g*0.2, 3-l.speed(ids[1]), 0.03, name)
		if name == "compound" {
			assert.InEpsilon(t, 0.35*g*0.2, 3-l.speed(both), 0.1, name)
		}
		assert.Greater(t, 3-l.speed(both), float32(0.3*g*0.2), name)
		assert.Less(t, 3-l.speed(both), float32(0.4*g*0.2), name)
	}
}

func TestEachMaterialHasItsOwnBounceAndResistanceAndIsReported(t *testing.T) {
	for name, floor := range halves(physics.BodyMaterial{Bounce: 0.8}, physics.BodyMaterial{RollingResistance: 0.1}) {
		l := empty(t, physics.Config{})
		ground := l.add(floor)
		lively, dead := l.drop(physics.Sphere(0.1), geom.At(0, 1.1, -3)), l.drop(physics.Sphere(0.1), geom.At(0, 1.1, 3))
		rolling := func(z float32) physics.BodyID {
			return l.add(physics.BodyDef{Shape: physics.Sphere(0.1), Pose: geom.At(0, 0.1, z), Velocity: v(2, 0, 0), Spin: v(0, 0, -20)})
		}
		free, slowed := rolling(-5), rolling(5)
		met := map[physics.BodyID]uint8{}
		l.run(0.5, func() {
			for _, e := range l.ContactEvents(nil) {
				if e.Kind == physics.ContactBegan && e.A == ground {
					met[e.B] = e.MaterialA
					assert.Zero(t, e.MaterialB, name)
				}
			}
		})
		assert.Equal(t, map[physics.BodyID]uint8{lively: 1, free: 1, dead: 2, slowed: 2}, met, name)

		// The rest is played by a world that knows the floor only from bytes.
		var sent, got physics.Snapshot
		l.Save(&sent)
		data, err := sent.MarshalBinary()
		require.NoError(t, err)
		require.NoError(t, got.UnmarshalBinary(data))
		twin := empty(t, physics.Config{})
		twin.ok(twin.Restore(&got))
		var peak float32
		twin.run(0.5, func() { peak = max(peak, twin.at(lively).Y-0.1) })
		l.run(0.5)
		assert.Equal(t, l.Hash(), twin.Hash(), name)
		assert.InDelta(t, 0.64, peak, 0.02, name)
		assert.InDelta(t, 0.1, twin.at(dead).Y, 0.001, name)
		assert.InDelta(t, 2, twin.speed(free), 0.01, name)
		assert.InDelta(t, 2-0.1*g*5/7, twin.speed(slowed), 0.03, name)
	}
}

func TestBadMaterialsAreRefused(t *testing.T) {
	one, short, high := []physics.BodyMaterial{{}}, terrain(1, 1, flat), terrain(1, 1, flat)
	short.Materials, high.Materials = []uint8{1}, []uint8{0, 2}
	for cause, def := range map[string]physics.BodyDef{
		"256 Materials":                 {Shape: cube(1), Materials: make([]physics.BodyMaterial, 256)},
		"material's Friction":           {Shape: cube(1), Materials: []physics.BodyMaterial{{Friction: nan}}},
		"material's Bounce":             {Shape: cube(1), Materials: []physics.BodyMaterial{{Bounce: 2}}},
		"material's RollingResistance":  {Shape: cube(1), Materials: []physics.BodyMaterial{{RollingResistance: -1}}},
		"material 1, and the body has":  {Shape: physics.Compound(physics.Part{Shape: physics.Compound(physics.Part{Shape: cube(1), Material: 1})})},
		"material 2, and the body has":  {Kind: physics.Static, Shape: high, Materials: one},
		"1 Materials for 2 triangles; ": {Kind: physics.Static, Shape: short, Materials: one},
	} {
		err := def.Validate()
		require.ErrorIs(t, err, physics.ErrInvalid, cause)
		assert.ErrorContains(t, err, cause)
	}
}
