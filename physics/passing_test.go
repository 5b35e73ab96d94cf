package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

func TestAKinematicRiderThatPassesThroughDoesNotPinItsCarrier(t *testing.T) {
	travel := func(pass func(l *lab, rider, cart physics.BodyID)) float32 {
		l := grounded(t, physics.Config{})
		cart := l.add(physics.BodyDef{Shape: physics.Box(v(4, 0.4, 2)), Pose: geom.At(0, 0.2, 0), Velocity: v(3, 0, 0), Mass: 10})
		rider := l.add(physics.BodyDef{Kind: physics.Kinematic, Shape: cube(0.4), Pose: geom.At(0, 0.58, 0)})
		for range 90 {
			pass(l, rider, cart)
			l.Step(dt)
		}
		return l.at(cart).X
	}
	const free = 3 * 3 / (2 * 0.6 * g)
	assert.InDelta(t, free, travel(func(l *lab, rider, cart physics.BodyID) { l.ok(l.PassThrough(rider, cart)) }), 0.02)
	assert.InDelta(t, free, travel(func(l *lab, rider, cart physics.BodyID) { l.ok(l.PassThrough(cart, rider)) }), 0.02)
	assert.Less(t, travel(func(*lab, physics.BodyID, physics.BodyID) {}), float32(free/2))
}

func TestPassingThroughIsForTheNamedBodiesAndOneStep(t *testing.T) {
	for name, c := range map[string]struct {
		before  func(l *lab, ball, wall physics.BodyID)
		through bool
	}{
		"asked": {func(l *lab, ball, wall physics.BodyID) { l.ok(l.PassThrough(ball, wall)) }, true},
		"a step ago": {func(l *lab, ball, wall physics.BodyID) {
			l.ok(l.PassThrough(ball, wall))
			l.Step(dt)
		}, false},
		"asked for another too": {func(l *lab, ball, wall physics.BodyID) {
			l.ok(l.PassThrough(ball, wall))
			l.ok(l.PassThrough(ball, l.wall(v(1, 1, 1), geom.At(0, 9, 0))))
		}, true},
		"asked only for another": {func(l *lab, ball, _ physics.BodyID) {
			l.ok(l.PassThrough(ball, l.wall(v(1, 1, 1), geom.At(0, 9, 0))))
		}, false},
		"then restored": {func(l *lab, ball, wall physics.BodyID) {
			l.ok(l.PassThrough(ball, wall))
			l.load(l.bytes())
		}, false},
	} {
		l := empty(t, physics.Config{NoGravity: true})
		ball, wall := l.drop(physics.Sphere(0.1), world), l.wall(v(0.05, 4, 4), geom.At(0.5, 0, 0))
		c.before(l, ball, wall)
		l.ok(l.SetState(ball, geom.State{Velocity: v(90, 0, 0)}))
		l.Step(dt)
		assert.Equal(t, c.through, l.at(ball).X > 0.5, name)
	}
}

func TestPassingThroughNeedsTwoBodies(t *testing.T) {
	l := grounded(t, physics.Config{})
	gone := l.drop(cube(1), world)
	l.ok(l.RemoveBody(gone))
	assert.ErrorIs(t, l.PassThrough(gone, l.ground), physics.ErrNotFound)
	assert.ErrorIs(t, l.PassThrough(l.ground, gone), physics.ErrNotFound)
}
