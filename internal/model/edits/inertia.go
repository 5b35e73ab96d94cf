package edits

import "github.com/batonphys/baton/geom"

// Inertia says how a dynamic body answers an impulse, in its own frame.
type Inertia struct {
	Mass   float32
	Center geom.Vec3
	// Turns are the spins that a unit angular impulse about each axis gives it.
	Turns [3]geom.Vec3
}

// Weigh returns the inertia of a physics.BodyDef, as if it were dynamic. A mesh has none. Turns
// allows for the Locks of turns, as the body stands in its Pose; Mass does not for those of moves.
var Weigh func(def any) (Inertia, error)
