package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

func TestAKinematicBodyArrivesPushesAndStops(t *testing.T) {
	l := grounded(t, physics.Config{})
	pusher := l.add(physics.BodyDef{Kind: physics.Kinematic, Shape: cube(1), Pose: geom.At(0, 0.5, 0)})
	id := l.add(physics.BodyDef{Shape: cube(1), Pose: geom.At(1.5, 0.5, 0), Asleep: true})
	var s geom.State
	for i := range 90 {
		s = geom.State{Pose: geom.At(float32(i+1)/90, 0.5, 0), Velocity: v(1, 0, 0)}
		l.ok(l.MoveKinematic(pusher, s))
		l.Step(dt)
		assert.Equal(t, s, l.State(pusher))
	}
	assert.InDelta(t, 2, l.at(id).X, 0.002)
	assert.InDelta(t, 1, l.State(id).Velocity.X, 0.01)
	assert.Equal(t, []physics.BodyID{id}, l.Moved(nil))
	l.run(1)
	assert.Equal(t, geom.State{Pose: s.Pose}, l.State(pusher))

	before := l.State(id)
	l.ok(l.SetState(pusher, geom.State{Pose: geom.At(5, 0.5, 0)}))
	l.run(1)
	assert.Equal(t, before, l.State(id), "a jump pushes nothing")
}

func TestAPlatformCarriesWhatSleepsOnIt(t *testing.T) {
	l := empty(t, physics.Config{})
	platform := l.add(physics.BodyDef{Kind: physics.Kinematic, Shape: physics.Box(v(4, 1, 4)), Pose: geom.At(0, -0.5, 0)})
	top := l.tower(2, 0.4, 0)[1]
	l.run(1)
	assert.True(t, l.Asleep(top))
	l.ok(l.MoveKinematic(platform, l.State(platform)))
	l.Step(dt)
	assert.True(t, l.Asleep(top), "a move to where it is wakes nothing")
	for i := range 180 {
		x := float32(i*i) / (180 * 180)
		l.ok(l.MoveKinematic(platform, geom.State{Pose: geom.At(x, x-0.5, 0)}))
		l.Step(dt)
	}
	assert.Less(t, l.at(top).Sub(l.at(platform)).Distance(v(0, 1.1, 0)), float32(0.005))
}

func TestIslandsSleepTogetherAndNeverInMidAir(t *testing.T) {
	l := grounded(t, physics.Config{})
	ids := l.tower(3, 0.4, 0)
	feather := l.add(physics.BodyDef{Shape: cube(0.4), Pose: geom.At(5, 5, 0), LinearDamping: 5000})
	steps := 0
	for ; !l.Asleep(ids[0]); steps++ {
		assert.False(t, l.Asleep(ids[2]))
		l.Step(dt)
	}
	assert.InDelta(t, 48, steps, 5)
	assert.Equal(t, append(ids, feather), l.Moved(nil), "those that fell asleep were still simulated")
	l.run(2)
	assert.Equal(t, []physics.BodyID{feather}, l.Moved(nil))
	l.ok(l.Wake(ids[2]))
	assert.False(t, l.Asleep(ids[0]))
}

func TestLosingItsSupportWakesABody(t *testing.T) {
	for name, take := range map[string]func(*lab, physics.BodyID) error{
		"removed": func(l *lab, id physics.BodyID) error { return l.RemoveBody(id) },
		"jumped":  func(l *lab, id physics.BodyID) error { return l.SetState(id, geom.State{Pose: geom.At(9, 0.5, 0)}) },
	} {
		for _, kind := range []physics.BodyKind{physics.Dynamic, physics.Kinematic, physics.Static} {
			l := grounded(t, physics.Config{})
			support := l.add(physics.BodyDef{Kind: kind, Shape: cube(1), Pose: geom.At(0, 0.5, 0), Asleep: true})
			l.add(physics.BodyDef{Shape: cube(1), Pose: geom.At(0, 1.5, 0), Asleep: true})
			top := l.add(physics.BodyDef{Shape: cube(1), Pose: geom.At(0, 2.5, 0), Asleep: true})
			l.run(0.1)
			assert.Empty(t, l.Moved(nil))
			l.ok(take(l, support))
			l.run(1)
			assert.InDelta(t, 1.5, l.at(top).Y, 0.01, "%v, %s", kind, name)
		}
	}
}

func TestANudgeWakesNothing(t *testing.T) {
	l := grounded(t, physics.Config{})
	ids := l.tower(3, 0.4, 0)
	l.run(1)
	s := geom.State{Pose: turned(geom.At(0.0004, 0.6, 0), up, 0.001)}
	l.ok(l.SetKind(ids[1], physics.Kinematic))
	l.ok(l.SetKind(ids[1], physics.Dynamic))
	l.ok(l.Nudge(ids[1], s))
	l.ok(l.Sleep(ids[1]))
	l.Step(dt)
	assert.Empty(t, l.Moved(nil))
	assert.Equal(t, s, l.State(ids[1]))
}

func TestKeepAwakeReachesWhatTouches(t *testing.T) {
	l := grounded(t, physics.Config{})
	top := l.tower(3, 0.4, 0)[2]
	held := l.add(physics.BodyDef{Kind: physics.Kinematic, Shape: cube(0.4), Pose: geom.At(0.41, 0.2, 0)})
	l.run(1)
	l.ok(l.KeepAwake(held, true))
	l.run(2)
	assert.False(t, l.Asleep(top))
	l.ok(l.KeepAwake(held, false))
	l.run(1)
	assert.True(t, l.Asleep(top))
}

func TestATowerSurvivesChangingOwnersEveryStep(t *testing.T) {
	l := grounded(t, physics.Config{NoSleep: true})
	ids := l.tower(10, 0.4, 0.01)
	l.run(1)
	before := l.at(ids[9])
	for i := range 300 {
		for _, id := range ids {
			l.ok(l.SetKind(id, physics.BodyKind(i/3%2^1)))
		}
		l.Step(dt)
		assert.Empty(t, l.ContactEvents(nil))
	}
	assert.Less(t, l.at(ids[9]).Distance(before), float32(0.001))
	assert.Equal(t, physics.Dynamic, l.Kind(ids[0]))
	assert.InDelta(t, 64, l.Mass(ids[0]), 0.001)
}

func TestNearPairsFollowShapesAndSpeeds(t *testing.T) {
	ball := physics.Sphere(0.5)
	for name, c := range map[string]struct {
		other physics.BodyDef
		speed float32
		want  bool
	}{
		"within 2 cm":          {physics.BodyDef{Pose: geom.At(1.015, 0, 0), Asleep: true}, 0, true},
		"beyond 2 cm":          {physics.BodyDef{Pose: geom.At(1.025, 0, 0)}, 0, false},
		"only boxes overlap":   {physics.BodyDef{Pose: geom.At(0.8, 0.8, 0)}, 0, false},
		"on course":            {physics.BodyDef{Pose: geom.At(1.3, 0, 0), Kind: physics.Kinematic}, 30, true},
		"too far":              {physics.BodyDef{Pose: geom.At(1.4, 0, 0)}, 30, false},
		"passing by":           {physics.BodyDef{Pose: geom.At(0.2, 0.75, 0.75)}, 30, false},
		"leaving":              {physics.BodyDef{Pose: geom.At(1.03, 0, 0)}, -30, false},
		"keeping its distance": {physics.BodyDef{Pose: geom.At(1.1, 0, 0), Velocity: v(30, 0, 0)}, 30, false},
		"static":               {physics.BodyDef{Pose: geom.At(1, 0, 0), Kind: physics.Static}, 0, false},
		"sensor":               {physics.BodyDef{Pose: geom.At(1, 0, 0), Sensor: true}, 0, false},
		"one-way":              {physics.BodyDef{Pose: geom.At(1, 0, 0), OneWay: true}, 0, false},
		"filtered":             {physics.BodyDef{Pose: geom.At(1, 0, 0), Ignore: 1}, 0, false},
	} {
		for _, mover := range []string{"dynamic", "kinematic", "held"} {
			l := empty(t, physics.Config{NoGravity: true})
			id := l.drop(ball, world)
			target := geom.At(c.speed*dt, 1e-6, 0)
			switch mover {
			case "dynamic":
				l.ok(l.SetState(id, geom.State{Velocity: v(c.speed, 0, 0)}))
			case "kinematic":
				l.ok(l.SetKind(id, physics.Kinematic))
				l.ok(l.MoveKinematic(id, geom.State{Pose: target}))
			default:
				l.ok(l.MoveGrip(l.grip(id, physics.GripDef{}), target))
			}
			c.other.Shape = ball
			var want []physics.Pair
			if other := l.add(c.other); c.want {
				want = append(want, physics.Pair{A: id, B: other})
			}
			assert.Equal(t, want, l.NearPairs(dt, nil), "%s, %s", name, mover)
		}
	}
}

func TestNearListsNeighboursWhateverTheirState(t *testing.T) {
	l := grounded(t, physics.Config{})
	ids := l.tower(3, 0.4, 0)
	far := l.drop(cube(0.4), geom.At(3, 0.2, 0))
	l.join(ids[0], far, physics.JointDef{Kind: physics.JointDistance})
	l.join(far, ids[0], physics.JointDef{Kind: physics.JointDistance})
	l.add(physics.BodyDef{Shape: cube(0.4), Pose: geom.At(0.4, 0.2, 0), OneWay: true})
	assert.Len(t, l.NearPairs(dt, nil), 3)
	l.run(1)
	assert.Empty(t, l.NearPairs(dt, nil))
	l.ok(l.SetKind(ids[1], physics.Kinematic))
	assert.Equal(t, []physics.BodyID{l.ground, ids[1], far}, l.Near(ids[0], nil))
	assert.Equal(t, []physics.BodyID{ids[0], ids[2]}, l.Near(ids[1], nil))
}

func TestDebrisIsPushedAndChangesNothing(t *testing.T) {
	long(t)
	plain, littered := newCircus(t, physics.Config{}), newCircus(t, physics.Config{})
	var debris []physics.BodyID
	for i := range 400 {
		if i%10 == 0 {
			debris = append(debris, littered.add(physics.BodyDef{Shape: cube(0.3), Pose: geom.At(float32(i%7)/4-1, 3, 0.2), Mass: 1e4, OneWay: true, Bounce: 0.3}))
		}
		if i%30 == 29 {
			littered.ok(littered.RemoveBody(debris[i/30]))
		}
		plain.step(i)
		littered.step(i)
	}
	assert.Equal(t, plain.Hash(), littered.Hash())

	l := grounded(t, physics.Config{})
	block := l.add(physics.BodyDef{Shape: cube(1), Pose: geom.At(0, 0.5, 0), Asleep: true})
	chip := l.add(physics.BodyDef{Shape: cube(0.2), Pose: geom.At(0, 2, 0), OneWay: true})
	l.run(2, func() { assert.True(t, l.Asleep(block)) })
	assert.InDelta(t, 1.1, l.at(chip).Y, 0.001)
	l.ok(l.ApplyImpulse(block, v(0, 3000, 0)))
	l.run(0.2)
	assert.Greater(t, l.at(chip).Y, float32(1.4))
}

func TestBodiesThatAreAlikeShareTheirShape(t *testing.T) {
	l := empty(t, physics.Config{})
	def := physics.BodyDef{Shape: physics.Hull(prism(6, 1, 1))}
	mass := l.Mass(l.add(def))
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		id, _ := l.AddBody(def)
		l.ok(l.RemoveBody(id))
	}))
	def.Shape.Points[0].X *= 2
	assert.Greater(t, l.Mass(l.add(def)), mass, "the world keeps its own copy of the points")
	def.Pose.Position.X = nan
	assert.ErrorIs(t, second(l.AddBody(def)), physics.ErrInvalid)
}

func TestIDsAreNotReused(t *testing.T) {
	l := empty(t, physics.Config{})
	old := l.drop(cube(1), world)
	l.ok(l.RemoveBody(old))
	id := l.drop(cube(1), world)
	assert.Equal(t, old.Index(), id.Index())
	assert.False(t, l.Has(old))
	assert.Equal(t, []physics.BodyID{id}, l.Bodies(nil))
}
