package physics_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

var all physics.QueryFilter

func (l *lab) hit(h physics.Hit, err error) physics.Hit {
	l.ok(err)
	return h
}

func (l *lab) overlap(s physics.Shape, at geom.Pose, f physics.QueryFilter) []physics.BodyID {
	ids, err := l.Overlap(s, at, f, nil)
	l.ok(err)
	return ids
}

func TestARayFindsTheTopOfEveryShape(t *testing.T) {
	for _, s := range append(samples(), sample{name: "mesh", shape: terrain(4, 1, flat)}) {
		l := empty(t, physics.Config{})
		id := l.add(physics.BodyDef{Kind: physics.Static, Shape: s.shape, Pose: geom.At(3, 0, 0)})
		l.wall(v(10, 1, 10), geom.At(0, -3, 0))
		top := map[string]float32{"compound": 0.5}[s.name] + s.rest
		hit := l.hit(l.CastRay(v(3, 100, 0), v(0, -200, 0), all))
		assert.Equal(t, id, hit.Body, s.name)
		assert.Less(t, hit.Point.Distance(v(3, top, 0)), float32(1e-4), s.name)
		assert.Less(t, hit.Normal.Distance(up), float32(1e-3), s.name)
		assert.Equal(t, physics.Hit{Fraction: 1}, l.hit(l.CastRay(v(3, 100, 0), v(0, -99, 0), all)), s.name)
	}
}

func TestCastsStopWhereOverlapsBegin(t *testing.T) {
	long(t)
	r := rand.New(rand.NewPCG(7, 8))
	hills := sample{name: "mesh", shape: terrain(6, 0.3, func(x, z float32) float32 { return x*x - x*z })}
	for _, a := range append(samples(), hills) {
		for _, b := range append(samples(), sample{name: "ray", shape: physics.Sphere(0.001)}) {
			l := empty(t, physics.Config{})
			l.add(physics.BodyDef{Kind: physics.Static, Shape: a.shape, Pose: geom.Pose{Rotation: geom.Turn(spread(r, 3))}})
			hits := 0
			for range 60 {
				from := geom.Pose{Position: spread(r, 1).Unit().Scale(4), Rotation: geom.Turn(spread(r, 3))}
				way := spread(r, 0.4).Sub(from.Position).Scale(2)
				hit := l.hit(l.CastShape(b.shape, from, way, all))
				if b.name == "ray" {
					hit = l.hit(l.CastRay(from.Position, way, all))
				}
				at := func(fraction float32, out float32) geom.Pose {
					return geom.Pose{Position: from.Position.Add(way.Scale(fraction)).Add(hit.Normal.Scale(out)), Rotation: from.Rotation}
				}
				if hit.Body != 0 {
					hits++
					assert.Negative(t, hit.Normal.Dot(way))
					assert.NotEmpty(t, l.overlap(physics.Sphere(0.01), geom.Pose{Position: hit.Point}, all), "%s, %s", a.name, b.name)
					touched := append(l.overlap(b.shape, at(hit.Fraction, -5e-4), all), l.overlap(b.shape, at(hit.Fraction+5e-4, 0), all)...)
					assert.NotEmpty(t, touched, "%s, %s", a.name, b.name)
				}
				for f := float32(0); f < hit.Fraction-0.002 && b.name != "ray"; f += 0.02 {
					assert.Empty(t, l.overlap(b.shape, at(f, 0), all), "%s, %s", a.name, b.name)
				}
			}
			assert.Positive(t, hits, "%s, %s", a.name, b.name)
		}
	}
}

func TestABodyIsCastAlongTheFloorToAWall(t *testing.T) {
	for _, floor := range []physics.Shape{terrain(20, 0.5, flat), physics.Compound(physics.Part{Pose: geom.At(0, -1, 0), Shape: physics.Box(v(2000, 2, 2000))})} {
		for _, s := range samples() {
			l := empty(t, physics.Config{})
			ground := l.add(physics.BodyDef{Kind: physics.Static, Shape: floor})
			wall := l.wall(v(0.05, 4, 8), geom.At(4.025, 0, 0))
			other := l.drop(cube(1), geom.At(2, 0.5, 0))
			id := l.drop(s.shape, geom.At(0, s.rest, 0))
			from, static := geom.At(0, s.rest-0.001, 0), physics.QueryFilter{StaticOnly: true}
			hit := l.hit(l.CastBody(id, from, v(10, 0, 0), static))
			assert.Equal(t, wall, hit.Body, s.name)
			assert.Less(t, hit.Normal.Distance(v(-1, 0, 0)), float32(1e-4), s.name)
			assert.InDelta(t, 4, hit.Point.X, 1e-3, s.name)
			assert.Equal(t, other, l.hit(l.CastBody(id, from, v(10, 0, 0), all)).Body, s.name)
			assert.Zero(t, l.hit(l.CastBody(id, from, v(-1, 1, 0), all)).Body, s.name)
			down := l.hit(l.CastBody(id, from, v(1, -1, 0), all))
			assert.Equal(t, ground, down.Body, s.name)
			assert.Zero(t, down.Fraction, s.name)
			assert.Less(t, down.Normal.Distance(up), float32(1e-4), s.name)
		}
	}
}

func TestQueryFilters(t *testing.T) {
	l := empty(t, physics.Config{})
	plain := l.drop(cube(1), world)
	layered := l.add(physics.BodyDef{Kind: physics.Static, Shape: cube(1), Layers: 4})
	sensor := l.add(physics.BodyDef{Kind: physics.Kinematic, Shape: cube(1), Sensor: true})
	for f, want := range map[physics.QueryFilter][]physics.BodyID{
		{}: {plain, layered}, {Sensors: true}: {plain, layered, sensor}, {Ignore: 4}: {plain}, {Ignore: 1}: {layered},
		{StaticOnly: true}: {layered}, {Skip: layered}: {plain},
	} {
		assert.Equal(t, want, l.overlap(physics.Sphere(0.1), world, f), "%+v", f)
	}
	assert.Empty(t, l.overlap(physics.Sphere(0.1), geom.At(0.58, 0.58, 0), all))
}

func TestFilteredBodiesPassThroughEachOther(t *testing.T) {
	l := grounded(t, physics.Config{})
	l.add(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(v(9, 1, 9)), Pose: geom.At(0, 2, 0), Layers: 2, Ignore: 4})
	var heights []float32
	for i, f := range []physics.BodyDef{{}, {Ignore: 2}, {Layers: 4}} {
		id := l.add(physics.BodyDef{Shape: cube(1), Pose: geom.At(2*float32(i), 4, 0), Layers: f.Layers, Ignore: f.Ignore})
		l.run(1.5)
		heights = append(heights, l.at(id).Y)
	}
	assert.InDeltaSlice(t, []float32{3, 0.5, 0.5}, heights, 0.001)
}

func (l *lab) record(seconds float64) (events []physics.ContactEvent) {
	l.run(seconds, func() { events = l.ContactEvents(events) })
	return events
}

func kinds(events []physics.ContactEvent) (kinds []physics.ContactKind) {
	for _, e := range events {
		kinds = append(kinds, e.Kind)
	}
	return kinds
}

func TestAContactEventHasTheImpulseOfTheImpact(t *testing.T) {
	for _, s := range []physics.Shape{physics.Sphere(0.5), cube(1)} {
		for _, bounce := range []float32{0, 0.5} {
			for gap := float32(1); gap < 1.06; gap += 0.004 {
				l := grounded(t, physics.Config{NoGravity: true})
				id := l.add(physics.BodyDef{Shape: s, Pose: geom.At(2, 0.5+gap, 0), Velocity: v(0, -5, 0), Mass: 3, Bounce: bounce})
				events := l.record(0.3)
				if bounce > 0 {
					assert.Equal(t, []physics.ContactKind{physics.ContactBegan, physics.ContactEnded}, kinds(events))
				} else if !assert.Len(t, events, 1) {
					continue
				}
				e := events[0]
				assert.Equal(t, [2]physics.BodyID{l.ground, id}, [2]physics.BodyID{e.A, e.B})
				assert.InEpsilon(t, 15*(1+bounce), e.Impulse, 0.01)
				assert.Less(t, e.Point.Distance(v(2, 0, 0)), float32(0.02))
				assert.Equal(t, up, e.Normal)
			}
		}
	}
}

func TestRemovalAndJumpsEndContacts(t *testing.T) {
	l := grounded(t, physics.Config{})
	a, b := l.drop(cube(1), geom.At(0, 0.5, 0)), l.drop(cube(1), geom.At(3, 0.5, 0))
	assert.Len(t, l.record(2), 2)
	l.ok(l.RemoveBody(a))
	l.ok(l.SetState(b, geom.State{Pose: geom.At(0, 50, 0)}))
	assert.Equal(t, []physics.ContactEvent{{Kind: physics.ContactEnded, A: l.ground, B: a}, {Kind: physics.ContactEnded, A: l.ground, B: b}}, l.record(0.1))
}

func TestASensorSeesWhatPassesAndStopsNothing(t *testing.T) {
	l := empty(t, physics.Config{NoGravity: true})
	line := l.add(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(v(0.01, 2, 2)), Sensor: true})
	l.wall(v(1, 1, 1), geom.At(0, -1, 0))
	ball := l.add(physics.BodyDef{Shape: physics.Sphere(0.11), Pose: geom.At(-1.4, 0, 0), Velocity: v(50, 0, 0)})
	passage := []physics.ContactEvent{{Kind: physics.SensorEntered, A: line, B: ball}, {Kind: physics.SensorLeft, A: line, B: ball}}
	assert.Equal(t, passage, l.record(0.5))
	assert.Equal(t, v(50, 0, 0), l.State(ball).Velocity)

	l.ok(l.SetKind(ball, physics.Kinematic))
	l.ok(l.SetState(ball, geom.State{}))
	assert.Equal(t, passage[:1], l.record(0.5))
	l.ok(l.MoveKinematic(ball, geom.State{Pose: geom.At(0.12, 0, 0)}))
	assert.Equal(t, passage[1:], l.record(0.5))
}
