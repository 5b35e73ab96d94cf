package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

func (l *lab) change(id physics.BodyID, edit func(*physics.BodyDef)) {
	l.t.Helper()
	def, err := l.Describe(id)
	l.ok(err)
	edit(&def)
	l.ok(l.Redefine(id, def))
}

// heard runs the world, and returns the kinds of its events.
func (l *lab) heard(seconds float64) (kinds []physics.ContactKind) {
	l.run(seconds, func() {
		for _, e := range l.ContactEvents(nil) {
			kinds = append(kinds, e.Kind)
		}
	})
	return kinds
}

func (l *lab) borne(id, other physics.BodyID) (force float32) {
	for _, c := range l.Contacts(id, nil) {
		if c.Other == other {
			force += c.Force
		}
	}
	return force
}

func TestASleepingCrateSlidesWhenItsSlopeIcesOver(t *testing.T) {
	l := empty(t, physics.Config{})
	tilt := turned(world, v(0, 0, 1), 0.3)
	slope := l.wall(v(100, 1, 10), tilt)
	crate := l.drop(cube(1), tilt.Mul(geom.At(0, 1, 0)))
	l.run(1)
	require.True(t, l.Asleep(crate))
	l.change(slope, func(d *physics.BodyDef) { d.Frictionless = true })
	assert.Empty(t, l.heard(1), "the contact goes on")
	assert.InEpsilon(t, g*math.Sin(0.3), l.speed(crate), 0.01)
}

func TestARedefinedBodyKeepsItsStateJointsAndGrips(t *testing.T) {
	l := empty(t, physics.Config{})
	at := geom.At(0, -1, 0)
	bob := l.add(physics.BodyDef{Shape: physics.Sphere(0.1), Pose: at, Mass: 1000})
	l.join(0, bob, physics.BallJoint(world, at, v(0, 0, 0)))
	held := l.add(physics.BodyDef{Shape: cube(0.2), Pose: geom.At(5, 0, 0), Velocity: v(1, 2, 3), Spin: v(0, 3, 0)})
	before := l.State(held)
	l.grip(held, physics.GripDef{})
	l.change(held, func(d *physics.BodyDef) {
		d.Shape, d.CenterOffset, d.Kind, d.Pose = cube(0.4), v(0.1, 0, 0), physics.Static, world
	})
	assert.Equal(t, before.Pose, l.State(held).Pose)
	assert.Less(t, l.State(held).Velocity.Distance(before.Velocity), float32(1e-6))
	assert.Equal(t, physics.Dynamic, l.Kind(held))
	l.run(0.2)
	l.change(bob, func(d *physics.BodyDef) { d.Mass = 1 })
	l.run(1, func() { require.InDelta(t, -1, l.at(bob).Y, 1e-3) })
	assert.Equal(t, float32(1), l.Mass(bob))
	assert.Less(t, l.at(held).Distance(v(5, 0, 0)), float32(1e-3))
}

func TestAStackFollowsTheShapeOfItsFoot(t *testing.T) {
	l := grounded(t, physics.Config{})
	ids := l.tower(2, 1, 0)
	for _, height := range []float32{0.4, 0.8} {
		l.run(1)
		l.change(ids[0], func(d *physics.BodyDef) { d.Shape = physics.Box(v(1.5, height, 1.5)) })
		twin := l.twin()
		l.run(2)
		twin.run(2)
		assert.InDelta(t, height+0.5, l.at(ids[1]).Y, 2e-3)
		assert.Equal(t, l.Hash(), twin.Hash())
	}
	l.change(l.ground, func(d *physics.BodyDef) { d.Shape = terrain(4, 2, func(_, _ float32) float32 { return 0.5 }) })
	l.run(2)
	assert.InDelta(t, 0.8, l.at(ids[1]).Y, 2e-3)
}

func TestEventsFollowLayersAndTheSensorFlag(t *testing.T) {
	type kinds = []physics.ContactKind
	l := grounded(t, physics.Config{})
	shelf := l.wall(v(4, 2, 4), geom.At(0, 2, 0))
	ball := l.add(physics.BodyDef{Shape: physics.Sphere(0.2), Pose: geom.At(0, 3.2, 0), Layers: 2})
	require.Equal(t, kinds{physics.ContactBegan}, l.heard(1))
	l.change(shelf, func(d *physics.BodyDef) { d.Sensor = true })
	assert.Equal(t, kinds{physics.ContactEnded, physics.SensorEntered}, l.heard(0.3))
	l.change(shelf, func(d *physics.BodyDef) { d.Sensor, d.Ignore = false, 2 })
	assert.Equal(t, kinds{physics.SensorLeft, physics.ContactBegan}, l.heard(2))
	assert.InDelta(t, 0.2, l.at(ball).Y, 1e-3)
	l.change(shelf, func(d *physics.BodyDef) { d.Shape, d.Ignore, d.Sensor = cube(5), 0, true })
	assert.Equal(t, kinds{physics.SensorEntered}, l.heard(0.1))
}

func TestABadRedefinitionChangesNothing(t *testing.T) {
	l := grounded(t, physics.Config{})
	crate := l.drop(cube(1), geom.At(0, 0.5, 0))
	l.run(1)
	before := l.Hash()
	for _, def := range []physics.BodyDef{{}, {Shape: terrain(1, 1, flat), Kind: physics.Static}, {Shape: cube(1), OneWay: true}} {
		assert.ErrorIs(t, l.Redefine(crate, def), physics.ErrInvalid)
	}
	assert.ErrorIs(t, l.Redefine(0, physics.BodyDef{Shape: cube(1)}), physics.ErrNotFound)
	assert.Equal(t, before, l.Hash())
	def, err := l.Describe(crate)
	require.NoError(t, err)
	back, err := l.twin().Describe(crate)
	require.NoError(t, err)
	assert.Equal(t, def, back)
	assert.True(t, def.Asleep)
}

func TestContactsBearTheWeightAboveThemAwakeOrAsleep(t *testing.T) {
	l := grounded(t, physics.Config{})
	ids := l.tower(3, 0.5, 0)
	weight := l.Mass(ids[0]) * g
	for _, asleep := range []bool{false, true} {
		l.run(0.45)
		require.Equal(t, asleep, l.Asleep(ids[0]))
		contacts := l.Contacts(ids[0], nil)
		require.Len(t, contacts, 2)
		assert.Equal(t, contacts, l.twin().Contacts(ids[0], nil))
		for i, want := range []physics.Contact{{Other: l.ground, Normal: up, Force: 3 * weight}, {Other: ids[1], Point: v(0, 0.5, 0), Normal: up.Neg(), Force: 2 * weight}} {
			assert.Equal(t, want.Other, contacts[i].Other)
			assert.InEpsilon(t, want.Force, contacts[i].Force, 0.01)
			assert.Less(t, contacts[i].Point.Distance(want.Point)+contacts[i].Normal.Distance(want.Normal), float32(0.005))
		}
		assert.InEpsilon(t, 3*weight, l.borne(l.ground, ids[0]), 0.01)
	}
}

func TestContactsNameThePartAndNeedNoDynamicBody(t *testing.T) {
	l := empty(t, physics.Config{})
	corner := l.add(physics.BodyDef{Kind: physics.Kinematic, Materials: []physics.BodyMaterial{{}}, Shape: physics.Compound(
		physics.Part{Pose: geom.At(0, -0.5, 0), Shape: physics.Box(v(4, 1, 4))}, physics.Part{Pose: geom.At(1, 1, 0), Shape: physics.Box(v(1, 2, 4)), Material: 1})})
	ball := l.add(physics.BodyDef{Kind: physics.Kinematic, Shape: physics.Sphere(0.5), Pose: geom.At(0, 0.5, 0)})
	l.add(physics.BodyDef{Kind: physics.Static, Shape: cube(1), Sensor: true})
	l.wall(v(1, 1, 1), geom.At(-1.01, 0.5, 0))
	assert.ElementsMatch(t, []physics.Contact{
		{Other: corner, Normal: up}, {Other: corner, Point: v(0.5, 0.5, 0), Normal: v(-1, 0, 0), Part: 1, Material: 1},
	}, l.Contacts(ball, nil))
	assert.Empty(t, l.Contacts(0, nil))
}
