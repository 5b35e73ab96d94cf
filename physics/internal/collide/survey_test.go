package collide

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics/internal/lin"
)

// lathed returns the hull of rings of some sides, spread from y=-1 to y=1.
func lathed(t testing.TB, sides int, radii ...float32) Convex {
	var points []vec
	for i, radius := range radii {
		for k := range sides {
			turn := geom.AxisAngle(vec{Y: 1}, 2*math.Pi*float32(k)/float32(sides))
			points = append(points, turn.Rotate(geom.V(radius, 2*float32(i)/float32(len(radii)-1)-1, 0)))
		}
	}
	c, err := Hull(points, 1e-3)
	require.NoError(t, err)
	return c
}

func assortedHulls(t *testing.T, r *rand.Rand) []Convex {
	var tri triangle
	tri.set([3]vec{{X: -1, Z: -1}, {Z: 1}, {X: 1, Z: -1}}, vec{Y: 1})
	return []Convex{
		tri.Convex, Box(geom.V(0.3, 0.6, 0.9)), Box(geom.V(50, 0.5, 50)), randomHull(t, r), randomHull(t, r), randomHull(t, r),
		lathed(t, 12, 0.2, 0.4, 0.5, 0.4, 0.2), lathed(t, 32, 0.5, 0.5), lathed(t, 7, 0.9, 0), lathed(t, 5, 0.02, 0.02),
	}
}

func TestASurveyRulesOutNothingThatAFullSearchFinds(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	shapes := assortedHulls(t, r)
	var c Collider
	var crossings, sides, edges, sifted int
	for i := range 3000 {
		// The triangle is only ever a.
		a, b, fb := shapes[r.IntN(len(shapes))].hull, shapes[1+r.IntN(len(shapes)-1)].hull, randomFrame(r, 1.3)
		c.placeHull(b, &fb)
		c.surveys[0].begin(a, &identity, c.verts)
		c.surveys[1].begin(b, &fb, a.verts)
		var start Patch
		start.begin(vec{}, -lin.Huge)
		for k, way := range []float32{1, -1} {
			s := &c.surveys[k]
			var want, got Patch
			want.begin(random(r, 1).Unit(), -lin.Huge)
			got = want
			widest := 0
			for f, p := range s.planes {
				gap, _ := s.gap(f)
				if want.offerSide(p.normal.Scale(way), gap); gap > want.Gap {
					widest, want.Gap = f, gap
				}
			}
			floor := start.Gap
			face, gap := s.widest(random(r, 1), floor)
			if got.Gap = gap; want.Gap > floor {
				require.Equal(t, widest, face, "case %d", i)
			}
			want.Gap = max(want.Gap, floor)
			s.offerSides(&got, way)
			require.Equal(t, want, got, "case %d", i)
			if start.Gap = gap; got.side != (vec{}) {
				sides++
			}
		}

		start.Count = i % 2
		got, want := start, start
		c.edges(&got, 10)
		for k := range c.surveys {
			s := &c.surveys[k]
			edges, sifted = edges+len(s.hull.edges), sifted+len(s.edges)
			s.witnesses = nil
		}
		c.edges(&want, 10)
		require.Equal(t, want, got, "case %d", i)
		if got.Sharp {
			crossings++
		}
	}
	assert.Greater(t, crossings, 500)
	assert.Greater(t, sides, 500)
	assert.Less(t, sifted, edges/3)
}

// BenchmarkHulls is one test of two like hulls, turned at random, that just
// touch or are deep in each other.
func BenchmarkHulls(b *testing.B) {
	for _, shape := range []struct {
		name string
		Convex
	}{
		{"8 points", lathed(b, 4, 0.7, 0.4)},
		{"60 points", lathed(b, 12, 0.2, 0.4, 0.5, 0.4, 0.2)},
		{"cylinder", lathed(b, 32, 0.5, 0.5)},
		{"256 points", lathed(b, 32, 0.2, 0.7, 0.9, 1, 1, 0.9, 0.7, 0.2)},
	} {
		r := rand.New(rand.NewPCG(5, 5))
		var c Collider
		var p Patch
		var touching, deep [64]lin.Frame
		for i := range touching {
			m := meeting{a: &shape.Convex, b: &shape.Convex, fa: identity, fb: randomFrame(r, 0.2), motion: random(r, 1).Unit().Scale(4)}
			deep[i], m.fb.Origin = m.fb, m.motion.Neg()
			c.advance(&p, &m, arrived, 0.02)
			touching[i] = m.fb
		}
		run := func(name string, frames *[64]lin.Frame) {
			b.Run(shape.name+"/"+name, func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					c.convexes(&p, &shape.Convex, &identity, &shape.Convex, &frames[i%len(frames)], 0.02)
				}
			})
		}
		run("touching", &touching)
		run("deep", &deep)
	}
}
