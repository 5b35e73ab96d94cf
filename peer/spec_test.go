package peer

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/dev/golden"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/physics"
)

// FuzzDefinition checks that whatever another peer may define is safe to simulate.
func FuzzDefinition(f *testing.F) {
	box := physics.Box(geom.V(1, 1, 1))
	for _, def := range []Def{
		{Prefab: "marker", Data: []byte{1}},
		{Body: physics.BodyDef{Shape: physics.Capsule(0.2, 1), Mass: 2, Bounce: 0.5}},
		{Body: physics.BodyDef{Shape: physics.Hull([]geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}})}},
		{Body: physics.BodyDef{Shape: physics.Compound(physics.Part{Pose: geom.At(1, 0, 0), Shape: box}, physics.Part{Shape: box})}},
	} {
		data, err := encodeSpec(def, 0)
		require.NoError(f, err)
		f.Add(data[2:])
	}
	for _, data := range golden.All(f, "testdata/definitions-v1.txt", "testdata/definitions-v2.txt") {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		// The rules read these of any definition, whether or not it is valid.
		if traits := traitsOf(data); traits.Novelty != nil {
			if traits.Novelty(); traits.Mass != nil {
				require.Positive(t, traits.Mass().Mass)
			}
		}
		def, err := decodeSpec(model.NewSpec(0, data))
		if err != nil {
			return
		}
		written, err := encodeSpec(def, 0)
		require.NoError(t, err)
		_, err = decodeSpec(written)
		require.NoError(t, err)
		if def.Joint != nil {
			def.Body = physics.BodyDef{Shape: box}
		} else if !def.hasBody() {
			return
		}
		world, err := physics.NewWorld(physics.Config{})
		require.NoError(t, err)
		ground, err := world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: box})
		require.NoError(t, err)
		if body, err := world.AddBody(def.Body); err == nil {
			if def.Joint != nil {
				_, _ = world.AddJoint(ground, body, def.Joint.Def) // the engine may refuse it
			}
			world.Step(1.0 / 90)
			world.Step(1.0 / 90)
			require.True(t, world.State(body).Finite())
		}
	})
}

// A definition is stored in saves and compared by its hash, so its bytes may never change.
func TestADefinitionOfVersion1Stands(t *testing.T) {
	v, pose := geom.V(1, 2, 3), geom.Pose{Position: geom.V(1, 2, 3), Rotation: geom.Quat{Y: 1}}
	corners := []geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}}
	shape := physics.Compound(
		physics.Part{Pose: pose, Shape: physics.Box(v)}, physics.Part{Shape: physics.Sphere(1)},
		physics.Part{Shape: physics.Capsule(1, 3)}, physics.Part{Shape: physics.Hull(corners)})
	for name, def := range map[string]Def{
		"body": {Prefab: "crate", Data: []byte{1}, Body: physics.BodyDef{
			Shape: shape, Mass: 2, Density: 3, Friction: 0.5, Frictionless: true, Bounce: 0.25, RollingResistance: 0.125,
			LinearDamping: 4, AngularDamping: 5, GravityScale: 6, Weightless: true, Layers: 2, Ignore: 4, Sensor: true,
		}},
		"mesh": {Body: physics.BodyDef{Kind: physics.Static, Shape: physics.Mesh(corners, []uint32{0, 1, 2})}},
		"joint": {Joint: &Joint{A: ObjectID{Spawner: 1, Counter: 2}, B: ObjectID{Counter: 3}, Def: physics.JointDef{
			Kind: physics.JointHinge, FrameA: pose, FrameB: pose, Limit: true, Min: -1, Max: 1, MotorSpeed: 2, MotorForce: 3, Collide: true,
		}}},
	} {
		data, err := encodeSpec(def, 0)
		require.NoError(t, err)
		decoded, err := decodeSpec(model.NewSpec(0, golden.Message(t, "testdata/definitions-v1.txt", name, data[model.PolicySize:])))
		require.NoError(t, err)
		assert.Equal(t, def, decoded)
	}
}
