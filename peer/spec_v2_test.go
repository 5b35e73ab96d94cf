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

// Between them, these have each kind and field that version 2 adds.
func TestADefinitionOfVersion2Stands(t *testing.T) {
	materials := []physics.BodyMaterial{{Friction: 0.5, Bounce: 0.25, RollingResistance: 0.125}, {Frictionless: true}}
	field := physics.HeightField(4, 2, 3, []float32{0, 1, 2, 3, 0.1, -5})
	field.Materials = []uint8{0, 1, 2, 1}
	mesh := physics.Mesh([]geom.Vec3{{}, {X: 1}, {Z: 1}}, []uint32{0, 1, 2})
	mesh.Materials = []uint8{2}
	joint := func(d physics.JointDef) Def {
		return Def{Joint: &Joint{A: ObjectID{Spawner: 1, Counter: 2}, B: ObjectID{Counter: 3}, Def: d}}
	}
	for _, c := range []struct {
		name string
		def  Def
	}{
		{"body", Def{Body: physics.BodyDef{
			Shape:     physics.Compound(physics.Part{Shape: physics.TrueCylinder(1, 3), Material: 2}, physics.Part{Shape: physics.Sphere(1)}),
			Materials: materials, CenterOffset: geom.V(0.25, 0.5, 0.75), Moments: geom.V(2, 3, 4), Locks: physics.LockMoveY | physics.LockTurnZ,
		}}},
		{"field", Def{Body: physics.BodyDef{Kind: physics.Static, Shape: field, Materials: materials}}},
		{"mesh", Def{Body: physics.BodyDef{Kind: physics.Static, Shape: mesh, Materials: materials}}},
		{"cone", joint(physics.JointDef{
			Kind: physics.JointBall, Limit: true, Cone: 0.5, Min: -1, Max: 1, MotorSpin: geom.V(1, 2, 3), MotorForce: 4,
			Stiffness: 5, Damping: 6, SpringForce: 7, TargetRotation: geom.Quat{Y: 1}, BreakForce: 8, BreakTorque: 9,
		})},
		{"wheel", joint(physics.JointDef{Kind: physics.JointWheel, MotorSpeed: 2, MotorForce: 3, Target: 0.25})},
	} {
		data, err := encodeSpec(c.def, 0)
		require.NoError(t, err, c.name)
		decoded, err := decodeSpec(model.NewSpec(0, golden.Message(t, "testdata/definitions-v2.txt", c.name, data[model.PolicySize:])))
		require.NoError(t, err, c.name)
		assert.Equal(t, c.def, decoded)
	}
}
