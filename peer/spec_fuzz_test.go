package peer

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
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
		data, err := encodeSpec(def)
		require.NoError(f, err)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		def, err := decodeSpec(0, data)
		if err != nil || !def.hasBody() {
			return
		}
		world, err := physics.NewWorld(physics.Config{})
		require.NoError(t, err)
		_, err = world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: box})
		require.NoError(t, err)
		if body, err := world.AddBody(def.Body); err == nil {
			world.Step(1.0 / 90)
			world.Step(1.0 / 90)
			require.True(t, world.State(body).Finite())
		}
	})
}
