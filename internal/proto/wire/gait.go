package wire

import "github.com/batonphys/baton/geom"

// Gait is how the body of a rough state is accelerating. Such states come too seldom for
// a receiver to tell that from them.
type Gait uint8

const (
	unsaid   Gait = iota // the state is exact
	coasting             // not at all
	sinking              // by half of gravity, as in a pile that gives way
	falling              // by gravity
	sliding              // against its way over the ground, by friction
	gaits    = iota
)

const (
	// friction is what slows a sliding body, as a share of gravity.
	friction = 0.4
	// maxForce is the most acceleration that is taken to last, in m/s². More is a blow.
	maxForce = 25
)

// Acceleration returns what s says of how its velocity will change, if it says anything.
func (g *Grid) Acceleration(s *State) (geom.Vec3, bool) {
	return g.Accelerate(s.gait, g.Velocity(s)), s.gait != unsaid
}

// Accelerate returns the acceleration of a gait at a velocity.
func (g *Grid) Accelerate(gait Gait, velocity geom.Vec3) geom.Vec3 {
	switch way := geom.V(velocity.X, 0, velocity.Z); {
	case gait == sinking:
		return g.down.Scale(0.5)
	case gait == falling:
		return g.down
	case gait == sliding && way != geom.Vec3{}:
		return way.Scale(-friction * g.down.Len() / way.Len())
	}
	return geom.Vec3{}
}

// GaitOf returns the gait that is likeliest to follow an acceleration.
func (g *Grid) GaitOf(accel, velocity geom.Vec3, floats bool) Gait {
	if accel.Dot(accel) > maxForce*maxForce {
		// A blow says nothing of what comes next, but what rises will fall, unless it floats.
		switch descent, brisk := velocity.Dot(g.down), float32(g.down.Len()*0.25); {
		case floats:
		case descent < -brisk:
			return falling
		case descent > brisk:
			return sinking
		}
		return coasting
	}
	best, least := coasting, accel.Dot(accel)
	for gait := sinking; gait < gaits; gait++ {
		if d := g.Accelerate(gait, velocity).Sub(accel); d.Dot(d) < least {
			best, least = gait, d.Dot(d)
		}
	}
	return best
}
