package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// pinched returns a world with two cubes, on a rod that is too short for the wall between them.
func pinched(t *testing.T) (*lab, physics.BodyID) {
	l := grounded(t, physics.Config{})
	l.wall(v(0.5, 30, 200), world)
	a := l.add(physics.BodyDef{Shape: cube(0.4), Mass: 0.3, Pose: turned(geom.At(-1, 0.6, 0.2), v(1, 1, 0).Unit(), 0.7)})
	b := l.add(physics.BodyDef{Shape: cube(0.4), Mass: 4, Pose: turned(geom.At(1, 0.9, -0.1), v(0, 1, 1).Unit(), 1.1)})
	l.join(a, b, physics.DistanceJoint(geom.At(-0.3, 0, 0), geom.At(0.3, 0, 0), v(-0.3, 0, 0), v(0.3, 0, 0)))
	return l, a
}

// awakeFor returns for how many of twenty seconds a body is awake, with a settler or with nil.
func (l *lab) awakeFor(s *physics.Settler, id physics.BodyID) float64 {
	steps := 0
	l.run(20, func() {
		if s != nil {
			s.Settle(l.World, dt)
		}
		if !l.Asleep(id) {
			steps++
		}
	})
	return float64(steps) / 90
}

func TestASettlerRestsWhatWouldTrembleForGood(t *testing.T) {
	l, id := pinched(t)
	assert.Equal(t, 20.0, l.awakeFor(nil, id))

	var s physics.Settler
	assert.InDelta(t, 5, l.awakeFor(&s, id), 1)
	l.ok(l.Wake(id))
	assert.InDelta(t, 5, l.awakeFor(&s, id), 1, "waking starts the count again")
}

func TestASettlerRestsAWheelThatItsSpringPullsAgainstAWall(t *testing.T) {
	awake := func(wallAt float32) float64 {
		l, here, there := grounded(t, physics.Config{}), geom.At(-1, 0.5, 0), geom.At(-0.2, 0.5, 0)
		l.wall(v(0.2, 30, 200), geom.At(wallAt, 0, 0))
		chassis := l.add(physics.BodyDef{Shape: cube(1), Mass: 40, Pose: here})
		wheel := l.add(physics.BodyDef{Shape: physics.Sphere(0.2), Pose: geom.At(1.2, 0.5, 0)})
		spring := physics.WheelJoint(here, there, v(0, 0, 1), v(1, 0, 0))
		spring.Stiffness, spring.Damping, spring.MotorSpeed, spring.MotorForce = 20, 10, 3, 50
		l.join(chassis, wheel, spring)
		return l.awakeFor(new(physics.Settler), wheel)
	}
	assert.InDelta(t, 6, awake(0.8), 1.5)
	assert.Equal(t, 20.0, awake(50))
}

func TestASettlerRestsWhatRocksThoughAPartOfItIsSlow(t *testing.T) {
	l, here, there := grounded(t, physics.Config{}), geom.At(0, 0.2, 0), geom.At(0, 0.2, 1)
	quick := l.add(physics.BodyDef{Shape: cube(0.4), Pose: here, Frictionless: true})
	slow := l.add(physics.BodyDef{Shape: cube(0.4), Pose: there, Frictionless: true})
	l.join(quick, slow, physics.SliderJoint(here, there, v(1, 0, 0)))
	var s physics.Settler
	steps := 0
	for ; steps < 30*90 && !l.Asleep(quick); steps++ {
		way := v(float32(1-steps/30%2*2), 0, 0)
		l.ok(l.SetState(quick, geom.State{Pose: l.State(quick).Pose, Velocity: way.Scale(0.03)}))
		l.ok(l.SetState(slow, geom.State{Pose: l.State(slow).Pose, Velocity: way.Scale(0.015)}))
		l.Step(dt)
		s.Settle(l.World, dt)
	}
	assert.InDelta(t, 20, float64(steps)/90, 1.5)
}

func TestASettlerRestsABodyThatIsStretchedBetweenTwoAnchors(t *testing.T) {
	awake := func(gap float32) float64 {
		l, at := grounded(t, physics.Config{}), geom.At(0, 2, 0)
		spit := l.add(physics.BodyDef{Shape: cube(0.4), Pose: at, Spin: v(3, 0, 0)})
		for _, side := range []float32{-1, 1} {
			ball := physics.BallJoint(at, world, v(0.2*side, 2, 0))
			ball.FrameB.Position.X += gap * side
			l.join(spit, 0, ball)
		}
		return l.awakeFor(new(physics.Settler), spit)
	}
	assert.InDelta(t, 5, awake(0.5), 1.5)
	assert.Equal(t, 20.0, awake(0.03), "one whose bearings are a little out turns on")
}

func TestASettlerLeavesAGrippedBodyAlone(t *testing.T) {
	l, id := pinched(t)
	l.run(1)
	l.grip(id, physics.GripDef{MaxForce: 0.1, MaxTorque: 0.1})
	assert.Equal(t, 20.0, l.awakeFor(new(physics.Settler), id))
}

func TestASettlerChangesNothingThatReallyMoves(t *testing.T) {
	play := func(s *physics.Settler) (geom.State, float64) {
		l, at := grounded(t, physics.Config{}), geom.At(0, 1, 0)
		bob := l.add(physics.BodyDef{Shape: physics.Sphere(0.01), Pose: at, Velocity: v(0.047, 0, 0)}) // a swing of 1.5 cm
		l.join(bob, 0, physics.DistanceJoint(at, world, at.Position, v(0, 2, 0)))
		awake := l.awakeFor(s, bob)
		return l.State(bob), awake
	}
	want, _ := play(nil)
	got, awake := play(new(physics.Settler))
	assert.Equal(t, want, got)
	assert.Equal(t, 20.0, awake)
}

func TestASettlerCountsNoStepOfABadLength(t *testing.T) {
	l, id := pinched(t)
	var s physics.Settler
	for _, bad := range []float32{0, -1, nan} {
		l.run(10, func() { s.Settle(l.World, bad) })
		assert.False(t, l.Asleep(id))
	}
}
