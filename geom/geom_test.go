package geom_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/batonphys/baton/geom"
)

func vec(t *rapid.T, limit float32) geom.Vec3 {
	f := rapid.Float32Range(-limit, limit)
	return geom.V(f.Draw(t, "x"), f.Draw(t, "y"), f.Draw(t, "z"))
}

func TestTurnAndVectorAreInverses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := vec(t, 1.8)
		assert.Less(t, geom.Turn(v).Vector().Distance(v), float32(1e-5))
	})
}

func TestAPoseTimesItsInverseChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, v := geom.Pose{Position: vec(t, 10), Rotation: geom.Turn(vec(t, 3))}, vec(t, 10)
		assert.Less(t, p.Inverse().Mul(p).Apply(v).Distance(v), float32(1e-4))
	})
}

func TestSlerpTakesTheShortWayAtConstantSpeed(t *testing.T) {
	from, to := geom.AxisAngle(geom.V(0, 1, 0), 3), geom.AxisAngle(geom.V(0, 1, 0), -3)
	whole := 2*math.Pi - 6
	assert.InDelta(t, whole, from.Angle(to), 1e-5)
	assert.InDelta(t, whole/4, from.Angle(from.Slerp(to, 0.25)), 1e-5)
}

func TestZeroValuesNormaliseSafely(t *testing.T) {
	assert.Equal(t, geom.Identity(), geom.Quat{}.Unit())
	assert.Equal(t, geom.Vec3{}, geom.Vec3{}.Unit())
}

func TestFiniteSeesEveryField(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(-1))
	assert.True(t, geom.State{}.Finite())
	assert.False(t, geom.State{Pose: geom.At(0, nan, 0)}.Finite())
	assert.False(t, geom.State{Pose: geom.Pose{Rotation: geom.Quat{W: inf}}}.Finite())
	assert.False(t, geom.State{Velocity: geom.V(inf, 0, 0)}.Finite())
	assert.False(t, geom.State{Spin: geom.V(0, 0, nan)}.Finite())
}

func Example() {
	hand := geom.Pose{Position: geom.V(0, 1, 0), Rotation: geom.AxisAngle(geom.V(0, 1, 0), math.Pi/3)}
	tip := hand.Apply(geom.V(0, 0, -1))
	fmt.Printf("%.2f %.2f %.2f\n", tip.X, tip.Y, tip.Z)
	// Output: -0.87 1.00 -0.50
}
