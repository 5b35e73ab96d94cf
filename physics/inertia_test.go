package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model/edits"
	"github.com/batonphys/baton/physics"
)

func TestInertiaForetellsWhatAnImpulseDoes(t *testing.T) {
	lopsided := physics.Compound(physics.Part{Pose: turned(geom.At(0.5, 0.2, 0), v(1, 2, 0), 0.7), Shape: physics.Box(v(1, 0.2, 0.4))})
	for _, s := range append(samples(), sample{name: "lopsided", shape: lopsided}) {
		for _, mass := range []float32{0, 3} {
			l := empty(t, physics.Config{})
			def := physics.BodyDef{Shape: s.shape, Pose: turned(geom.At(1, 2, 3), v(3, 1, 2), 1), Mass: mass}
			id := l.add(def)
			impulse, point := v(1, -2, 0.5).Scale(l.Mass(id)), v(1.1, 2.2, 2.9)
			l.ok(l.ApplyImpulseAt(id, impulse, point))

			in, err := edits.Weigh(def)
			require.NoError(t, err)
			q, centre := def.Pose.Rotation, def.Pose.Apply(in.Center)
			twist := q.Inverse().Rotate(point.Sub(centre).Cross(impulse))
			spin := q.Rotate(in.Turns[0].Scale(twist.X).Add(in.Turns[1].Scale(twist.Y)).Add(in.Turns[2].Scale(twist.Z)))
			velocity := impulse.Scale(1 / in.Mass).Add(spin.Cross(def.Pose.Position.Sub(centre)))
			assert.Equal(t, l.Mass(id), in.Mass, s.name)
			assert.Less(t, l.State(id).Spin.Distance(spin), 1e-4*spin.Len(), s.name)
			assert.Less(t, l.State(id).Velocity.Distance(velocity), 1e-4*velocity.Len(), s.name)
		}
	}
}

func TestInertiaIsThatOfADynamicBodyWhateverTheKind(t *testing.T) {
	in, err := edits.Weigh(physics.BodyDef{Kind: physics.Static, Shape: physics.Sphere(0.5), Mass: 10})
	require.NoError(t, err)
	assert.Less(t, in.Turns[1].Distance(v(0, 1/(0.4*10*0.5*0.5), 0)), float32(1e-3))
	for _, shape := range []physics.Shape{{}, terrain(1, 1, flat)} {
		_, err = edits.Weigh(physics.BodyDef{Kind: physics.Static, Shape: shape})
		assert.ErrorIs(t, err, physics.ErrInvalid)
	}
}
