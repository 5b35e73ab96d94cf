package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// The tests of the JavaScript and C# bindings read the same file.
func TestGoldenCylinder(t *testing.T) {
	var got []byte
	for _, p := range physics.Cylinder(0.49, 1.3).Points {
		got = fmt.Appendf(got, "%08x %08x %08x\n", math.Float32bits(p.X), math.Float32bits(p.Y), math.Float32bits(p.Z))
	}
	assert.Equal(t, string(golden(t, "cylinder.txt", got)), string(got), "scenes that games have declared depend on these bits")
}

func TestACylinderIsRoundAtAnySize(t *testing.T) {
	for _, size := range [][2]float32{{0.5, 2}, {0.001, 0.001}, {0.012, 0.002}, {1, 0.001}, {0.001, 1}, {0.01, 10}, {500, 10}} {
		radius, height := size[0], size[1]
		l := empty(t, physics.Config{})
		id := l.drop(physics.Cylinder(radius, height), world)
		assert.InEpsilon(t, 1000*math.Pi*radius*radius*height, l.Mass(id), 0.007, size)
		for i := range 50 {
			out := geom.AxisAngle(up, float32(i)).Rotate(v(2*radius, 0, 0))
			hit, err := l.CastRay(out, out.Neg(), physics.QueryFilter{})
			l.ok(err)
			// The sides of a needle are within a hull's precision of each other, and merge.
			assert.InDelta(t, radius, hit.Point.Len(), float64(max(0.005*radius, height/16384)), size)
		}
	}
}

func TestACylinderOfNoSizeIsRefused(t *testing.T) {
	for _, size := range [][2]float32{{0, 1}, {1, 0}, {-1, 1}, {1, -1}, {nan, 1}, {1, nan}, {float32(math.Inf(1)), 1}} {
		assert.ErrorIs(t, physics.Cylinder(size[0], size[1]).Validate(), physics.ErrInvalid, size)
	}
}

func TestCylindersStandAndStack(t *testing.T) {
	for _, height := range []float32{0.3, 0.02} {
		l := grounded(t, physics.Config{})
		var top physics.BodyID
		for i := range 8 {
			top = l.drop(physics.Cylinder(0.15, height), turned(geom.At(0.01*float32(i%2), height*(float32(i)+0.5), 0), up, float32(i)))
		}
		l.run(3)
		assert.True(t, l.Asleep(top))
		assert.Less(t, l.at(top).Distance(v(0.01, 7.5*height, 0)), float32(0.01))
		assert.Greater(t, l.State(top).Rotation.Rotate(up).Y, float32(0.9999))
	}
}

// tipped stands a cylinder on its rim, at a share of the lean at which it balances.
func tipped(l *lab, radius, height float32, share float64, twist float32) physics.BodyID {
	lean := share * math.Atan(float64(2*radius/height))
	sin, cos := math.Sincos(lean)
	at := turned(geom.At(0, height/2*float32(cos)+radius*float32(sin), 0), v(0, 0, 1), float32(lean))
	return l.drop(physics.Cylinder(radius, height), at.Mul(turned(world, up, twist)))
}

func TestACylinderTopplesPastItsBalance(t *testing.T) {
	l := grounded(t, physics.Config{})
	id := tipped(l, 0.1, 0.6, 1.1, 0)
	l.run(5)
	assert.True(t, l.Asleep(id))
	assert.InDelta(t, 0.1, l.at(id).Y, 0.001)
}

func TestAWobblingCylinderSettlesUpright(t *testing.T) {
	for _, size := range [][2]float32{{0.033, 0.12}, {0.1, 0.6}, {0.2, 1.6}, {0.3, 0.9}} {
		for i := range 6 {
			l := grounded(t, physics.Config{})
			id := tipped(l, size[0], size[1], 0.85-0.05*float64(i), 0.03*float32(i))
			l.run(20)
			assert.True(t, l.Asleep(id), "size %v, start %d", size, i)
			assert.InDelta(t, size[1]/2, l.at(id).Y, 0.001, "size %v, start %d", size, i)
		}
	}
}

// lying returns a barrel on its side, that rolls along x.
func lying(l *lab, speed float32) physics.BodyID {
	const radius = 0.3
	return l.add(physics.BodyDef{
		Shape: physics.Cylinder(radius, 0.9), Pose: turned(geom.At(0, radius, 0), v(1, 0, 0), math.Pi/2),
		Velocity: v(speed, 0, 0), Spin: v(0, 0, -speed/radius),
	})
}

func TestACylinderRollsStraightAndComesToRest(t *testing.T) {
	l := grounded(t, physics.Config{})
	id := lying(l, 2)
	l.run(1, func() { assert.InDelta(t, 0.3, l.at(id).Y, 0.005) })
	s := l.State(id)
	assert.InEpsilon(t, s.Velocity.X, -0.3*s.Spin.Z, 0.1, "it rolls, and does not slide")
	l.run(20)
	assert.True(t, l.Asleep(id))
	assert.InDelta(t, 4.5, l.at(id).X, 0.5)
	assert.InDelta(t, 0, l.at(id).Z, 0.1)
}

func TestACylinderRollsDownAllButGentleSlopes(t *testing.T) {
	// Each corner takes a little speed, so it goes a share of a true cylinder's way.
	for degrees, share := range map[float64]float64{5: 0, 7: 0.6, 20: 0.8} {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		l := grounded(t, physics.Config{Gravity: v(float32(g*sin), float32(-g*cos), 0)})
		id := lying(l, 0)
		l.run(2)
		// A true cylinder gains speed at two thirds of the pull along the slope.
		ideal := 2.0 / 3 * g * sin * 2 * 2 / 2
		assert.InDelta(t, share, float64(l.at(id).X)/ideal, 0.1, "%v degrees", degrees)
	}
}
