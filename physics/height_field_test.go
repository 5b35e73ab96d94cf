package physics_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// field returns n by n heights round the origin.
func field(n int, cell float32, height func(x, z float32) float32) physics.Shape {
	heights, half := make([]float32, n*n), float32(n-1)/2
	for i := range heights {
		heights[i] = height(cell*(float32(i%n)-half), cell*(float32(i/n)-half))
	}
	return physics.HeightField(cell*2*half, cell*2*half, n, heights)
}

// bumps returns a height field of 22 by 13 points half a metre apart, and the mesh that it is said to be.
func bumps(r *rand.Rand) (field, mesh physics.Shape) {
	const columns, rows = 22, 13
	field, mesh = physics.HeightField(10.5, 6, columns, nil), physics.Mesh(nil, nil)
	for i := range uint32(columns * rows) {
		x, y, z := 0.5*float32(i%columns)-5.25, 0.3*r.Float32(), 0.5*float32(i/columns)-3
		field.Heights, mesh.Points = append(field.Heights, y), append(mesh.Points, v(x, y, z))
		if i%columns < columns-1 && i/columns < rows-1 {
			mesh.Indices = append(mesh.Indices, i, i+columns, i+1, i+1, i+columns, i+columns+1)
			mesh.Materials = append(mesh.Materials, uint8(r.IntN(3)), uint8(r.IntN(3)))
		}
	}
	field.Materials = mesh.Materials
	return field, mesh
}

func (l *lab) lay(ground physics.Shape) *lab {
	l.ground = l.add(physics.BodyDef{Kind: physics.Static, Shape: ground, Materials: []physics.BodyMaterial{{Frictionless: true}, {Bounce: 0.5}}})
	return l
}

func TestAHeightFieldIsItsMesh(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	field, mesh := bumps(r)
	assert.InDelta(t, mesh.BoundingRadius()+0.005, field.BoundingRadius(), 0.005)
	a, b := empty(t, physics.Config{}).lay(field), empty(t, physics.Config{}).lay(mesh)
	hits := 0
	for i := range 1500 {
		from := geom.Pose{Position: spread(r, 6), Rotation: geom.Turn(spread(r, 3))}
		way, s := spread(r, 3).Sub(from.Position).Scale(2), samples()[i%5].shape
		if i%4 == 0 {
			way.X, way.Z = 0, way.Z*float32(i%3)
		}
		hit := a.hit(a.CastRay(from.Position, way, all))
		require.Equal(t, b.hit(b.CastRay(from.Position, way, all)), hit)
		if hit.Body != 0 {
			hits++
			require.Equal(t, field.Materials[hit.Part], hit.Material)
		}
		if i < 300 {
			require.Equal(t, b.hit(b.CastShape(s, from, way, all)), a.hit(a.CastShape(s, from, way, all)))
			from.Position.Y /= 10
			require.Equal(t, b.overlap(s, from, all), a.overlap(s, from, all))
		}
	}
	assert.Greater(t, hits, 300)

	var ids []physics.BodyID
	for i, s := range append(samples(), sample{shape: physics.TrueCylinder(0.2, 0.5)}) {
		at := geom.Pose{Position: v(1.3*float32(i)-3, 1, 0), Rotation: geom.Turn(spread(r, 3))}
		ids = append(ids, a.drop(s.shape, at))
		b.drop(s.shape, at)
	}
	a.run(1.5)
	b.run(1.5)
	for _, id := range ids {
		assert.Equal(t, b.State(id), a.State(id))
		assert.Positive(t, a.at(id).Y)
	}
}

func TestNoRaySlipsThroughASurface(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	field, mesh := bumps(r)
	for _, ground := range []physics.Shape{field, mesh} {
		l := empty(t, physics.Config{}).lay(ground)
		for range 5000 {
			// It is aimed at a corner or an edge, and more steeply than any slope.
			i := 23 + 22*r.IntN(10) + r.IntN(19)
			at := mesh.Points[i].Lerp(mesh.Points[i+[]int{0, 1, 21, 22}[r.IntN(4)]], r.Float32())
			way := spread(r, 0.3*float32(r.IntN(2))).Sub(up).Scale([]float32{1, 1000}[r.IntN(2)])
			require.Less(t, l.hit(l.CastRay(at.Sub(way), way.Scale(2), all)).Point.Distance(at), float32(1e-3))
		}
	}
}

func TestWhatIsUnderAHeightFieldStaysUnder(t *testing.T) {
	l := empty(t, physics.Config{Gravity: v(0, g, 0)}).lay(field(5, 1, flat))
	id := l.drop(cube(0.4), geom.At(0.3, -3, 0.3))
	l.run(2)
	assert.InDelta(t, -0.2, l.at(id).Y, 1e-3)
}

func TestALargeHeightFieldIsSmall(t *testing.T) {
	long(t)
	const n = 2049
	ground := field(n, 2, func(x, z float32) float32 { return (x + 2*z) / 64 })
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	l := empty(t, physics.Config{}).lay(ground)
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(12*n*n))
	hit := l.hit(l.CastRay(v(2047.5, 200, 2047.5), v(0, -400, 0), all))
	assert.Equal(t, 2*(n-1)*(n-1)-1, hit.Part)
	assert.InDelta(t, 3*2047.5/64, hit.Point.Y, 1e-4)
}

func TestNewShapesGoOnFromASnapshot(t *testing.T) {
	ground, _ := bumps(rand.New(rand.NewPCG(5, 6)))
	for _, build := range []func(*lab){
		func(l *lab) { l.lay(ground).drop(cube(0.5), geom.At(0, 0.7, 0)) },
		func(l *lab) { l.fix(field(3, 2, flat), world); l.drop(cube(0.5), geom.At(0, 0.7, 0)) },
		func(l *lab) { floors["box"](l); l.roll(0.3, 0.5, 0, 2) },
	} {
		a, b := empty(t, physics.Config{}), empty(t, physics.Config{})
		build(a)
		a.run(0.3)
		var saved, read physics.Snapshot
		a.Save(&saved)
		a.ok(read.UnmarshalBinary(must(saved.MarshalBinary())))
		b.ok(b.Restore(&read))
		a.run(0.5)
		b.run(0.5)
		assert.Equal(t, a.Hash(), b.Hash())
	}
}

func TestABadHeightFieldIsRefused(t *testing.T) {
	good, l := field(3, 1, flat), empty(t, physics.Config{})
	coated := good
	coated.Materials = make([]uint8, 7)
	for want, s := range map[string]physics.Shape{
		"9 heights in 0 columns":  physics.HeightField(1, 1, 0, good.Heights),
		"9 heights in 4 columns":  physics.HeightField(1, 1, 4, good.Heights),
		"9 heights in 9 columns":  physics.HeightField(1, 1, 9, good.Heights),
		"in 16386 columns":        physics.HeightField(1e3, 1, 16386, make([]float32, 2*16386)),
		"width":                   physics.HeightField(0.0001, 1, 3, good.Heights),
		"depth":                   physics.HeightField(1, nan, 3, good.Heights),
		"height 2 of":             physics.HeightField(1, 1, 2, []float32{0, 0, float32(math.Inf(1)), 0}),
		"7 Materials for 8":       coated,
		"cannot be part of a com": physics.Compound(physics.Part{Shape: good}),
	} {
		require.ErrorContains(t, s.Validate(), want)
		_, err := l.AddBody(physics.BodyDef{Kind: physics.Static, Shape: s})
		require.ErrorIs(t, err, physics.ErrInvalid)
	}
	id := l.fix(good, world)
	_, added := l.AddBody(physics.BodyDef{Shape: good})
	_, cast := l.CastShape(good, world, up, all)
	_, thrown := l.CastBody(id, world, up, all)
	for _, err := range []error{added, cast, thrown, l.SetKind(id, physics.Kinematic)} {
		assert.ErrorContains(t, err, "a height field cannot be")
	}
}
