package physics_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// folded returns two cubes on a hinge or a ball joint that is 0.56 m up, each
// turned down by an angle. They land on their edges and lean on the joint.
func (l *lab) folded(kind physics.JointKind, masses [2]float32, angle, heading float32) (ids [2]physics.BodyID) {
	for k, side := range []float32{-1, 1} {
		at := turned(geom.At(0, 0.56, 0), up, heading).Mul(turned(world, v(0, 0, 1), -side*angle)).Mul(geom.At(0.3*side, 0, 0))
		ids[k] = l.add(physics.BodyDef{Shape: cube(0.4), Pose: at, Mass: masses[k]})
	}
	def := physics.HingeJoint(geom.At(-0.3, 0, 0), geom.At(0.3, 0, 0), geom.Vec3{}, v(0, 0, 1))
	def.Kind = kind
	l.join(ids[0], ids[1], def)
	return ids
}

func TestAHeavyBodyHingedToALightOneFallsAsleep(t *testing.T) {
	for _, ratio := range []float32{1, 13, 33, 100} {
		for i := range 40 {
			l := grounded(t, physics.Config{})
			ids := l.folded(physics.JointHinge, [2]float32{0.3 * ratio, 0.3}, 0.3+0.03*float32(i), float32(i))
			l.run(5)
			assert.True(t, l.Asleep(ids[0]), "%v times heavier, case %d", ratio, i)
		}
	}
}

// A cube on a ball joint and one corner swings with no friction, and may never
// stop. That must not be the solver's doing.
func TestJointedBodiesOnTheGroundGainNoEnergy(t *testing.T) {
	long(t)
	for seed := range uint64(60) {
		l, r := grounded(t, physics.Config{NoSleep: true}), rand.New(rand.NewPCG(seed, 1))
		masses := [2]float32{[]float32{0.3, 1, 4}[seed%3], 0.3}
		ids := l.folded([]physics.JointKind{physics.JointBall, physics.JointHinge}[seed%2], masses, 1.5*r.Float32(), 0)
		l.ok(l.ApplyAngularImpulse(ids[1], spread(r, 0.05)))
		// The energy is given as the height to which it would lift both.
		height := func() (sum float32) {
			for k, id := range ids {
				s := l.State(id)
				sum += masses[k] * (s.Position.Y + (s.Velocity.Dot(s.Velocity)+s.Spin.Dot(s.Spin)*0.4*0.4/6)/(2*g))
			}
			return sum / (masses[0] + masses[1])
		}
		l.run(2)
		least, gain := height(), float32(0)
		l.run(10, func() { least, gain = min(least, height()), max(gain, height()-least) })
		assert.Less(t, gain, float32(0.001), "seed %d", seed)
	}
}
