package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model/edits"
	"github.com/batonphys/baton/physics"
)

// twin returns a world made from l's bytes.
func (l *lab) twin() *lab {
	other := empty(l.t, physics.Config{})
	other.ground = l.ground
	other.load(l.bytes())
	return other
}

func TestAWeightedBallRocksWithTheTextbookPeriod(t *testing.T) {
	const radius, drop, mass, moment = 0.5, 0.2, 10, 0.8
	l := grounded(t, physics.Config{NoSleep: true})
	ball := l.add(physics.BodyDef{
		Shape: physics.Sphere(radius), Pose: turned(geom.At(0, radius, 0), v(0, 0, 1), 0.1),
		Mass: mass, CenterOffset: v(0, -drop, 0), Moments: v(moment, moment, moment),
	})
	l.run(0.3)
	twin := l.twin()
	var crossings []float64
	now, before := 0.0, l.State(ball).Rotation.Z
	l.run(6, func() {
		lean := l.State(ball).Rotation.Z
		if now += float64(dt); lean > 0 && before <= 0 {
			crossings = append(crossings, now)
		}
		before = lean
		require.InDelta(t, radius, l.at(ball).Y, 1e-3)
	})
	require.GreaterOrEqual(t, len(crossings), 3)
	period := 2 * math.Pi * math.Sqrt((moment+mass*(radius-drop)*(radius-drop))/(mass*g*drop))
	assert.InEpsilon(t, period, (crossings[2]-crossings[0])/2, 0.02)
	twin.run(6)
	assert.Equal(t, l.Hash(), twin.Hash())
}

func TestABodySpinsAboutItsCentreOfMassAndIsFoundThere(t *testing.T) {
	l := empty(t, physics.Config{NoGravity: true})
	ball := l.add(physics.BodyDef{Shape: physics.Sphere(0.1), CenterOffset: v(1, 0, 0), Mass: 2, Moments: v(1, 4, 4)})
	l.ok(l.ApplyAngularImpulse(ball, v(0, 4*math.Pi, 0)))
	l.run(1)
	assert.Less(t, l.at(ball).Distance(v(2, 0, 0)), float32(0.01))
	hit, err := l.CastRay(v(2, 1, 0), v(0, -2, 0), physics.QueryFilter{})
	require.NoError(t, err)
	assert.Equal(t, ball, hit.Body)
}

func TestALockedBodyAnswersOnlyAlongItsFreeAxes(t *testing.T) {
	l := empty(t, physics.Config{})
	def := physics.BodyDef{
		Shape: cube(1), Pose: turned(world, v(0, 0, 1), math.Pi/4), Mass: 2, Moments: v(1, 3, 5), Velocity: v(1, 0, 1), Spin: v(1, 0, 1),
		Locks: physics.LockMoveZ | physics.LockTurnX | physics.LockTurnZ,
	}
	id := l.add(def)
	assert.Equal(t, geom.State{Pose: l.State(id).Pose, Velocity: v(1, 0, 0)}, l.State(id))
	l.ok(l.ApplyImpulse(id, v(2, 0, 2)))
	l.ok(l.ApplyAngularImpulse(id, v(7, 4, 7)))
	// On a fixed axle, the moment about that axle is all that counts: (1+3)/2.
	assert.Equal(t, v(2, 0, 0), l.State(id).Velocity)
	assert.Less(t, l.State(id).Spin.Distance(v(0, 2, 0)), float32(1e-5))

	in, err := edits.Weigh(def)
	require.NoError(t, err)
	assert.Less(t, def.Pose.Rotation.Rotate(in.Turns[0]).Distance(v(0, math.Sqrt2/4, 0)), float32(1e-5))
	l.ok(l.SetState(id, geom.State{Velocity: v(3, 3, 3), Spin: v(3, 3, 3)}))
	assert.Equal(t, [2]geom.Vec3{v(3, 3, 0), v(0, 3, 0)}, [2]geom.Vec3{l.State(id).Velocity, l.State(id).Spin})
	back, err := l.twin().Describe(id)
	require.NoError(t, err)
	assert.Equal(t, def.Locks, back.Locks)
}

func TestBadMassesAreRefused(t *testing.T) {
	for name, def := range map[string]physics.BodyDef{
		"CenterOffset": {CenterOffset: v(nan, 0, 0)},
		"Locks":        {Locks: 64},
		"Moments":      {Moments: v(1, 0, 1)},
		"Moments is N": {Moments: v(nan, 1, 1)},
		"Moments is 1": {Moments: v(1e-7, 1, 1)},
	} {
		def.Shape, def.Mass = cube(1), 1
		assert.ErrorIs(t, def.Validate(), physics.ErrInvalid, name)
		assert.ErrorContains(t, def.Validate(), name)
	}
}
