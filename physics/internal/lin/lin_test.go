package lin

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
)

func TestTrigonometryAgreesWithTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 2000 {
		v := geom.V(r.Float32()-0.5, r.Float32()-0.5, r.Float32()-0.5).Scale([]float32{1e-4, 0.5, 3, 40}[i%4])
		require.InDelta(t, math.Atan2(float64(v.Y), float64(v.X)), Atan2(v.Y, v.X), 1e-6)
		require.Less(t, Exp(v).Angle(geom.Turn(v)), 1e-6*(1+v.Len()))
		require.Less(t, Log(geom.Turn(v)).Distance(geom.Turn(v).Vector()), float32(2e-6))
	}
}

func TestSymInverseAtAnyScale(t *testing.T) {
	for _, scale := range []float32{1e-15, 1, 1e25} {
		s := Sym{3, 4, 5, 1, -1, 0.5}.Scale(scale)
		inverse, v := s.Inverse(), geom.V(1, 2, 3)
		require.Less(t, inverse.Mul(s.Mul(v)).Distance(v), float32(1e-5))
	}
	require.Zero(t, Sym{XX: 1}.Inverse())
}
