package peer

import (
	"time"

	"github.com/batonphys/baton/geom"
)

// Push adds to an object's velocity and spin, unless another player's hand has it.
// It takes the object, and so acts at once. Players' pushes add up: each counts at most
// once, and exactly once if we and an owner stay connected for a second.
//
// Pushes under 250 ms apart are one spell of pushing, and of two players who keep
// pushing, the later to begin keeps the object. The other's pushes are sent to it, as
// are those on what another player keeps. In a version 1 room they are [ErrNotOwner]
// instead, and of pushes that cross, one is lost. A push to over a million m/s or
// rad/s is [ErrInvalid], and a World keeps at most 1,000 m/s and 5,000 rad/s.
func (r *Room) Push(o ObjectID, velocity, spin geom.Vec3) error {
	return r.use().Push(o, velocity, spin)
}

func (c *core) Push(o ObjectID, velocity, spin geom.Vec3) error {
	return c.Pushes.Push(o, velocity, spin)
}

// ApplyImpulse is [Room.Push] with an impulse in newton seconds, at a point of the world
// on the object as we draw it. It goes by the mass and shape in the object's Def. It
// also reaches what another player holds, and another player's Personal objects.
func (r *Room) ApplyImpulse(o ObjectID, impulse, point geom.Vec3) error {
	return r.use().ApplyImpulse(o, impulse, point)
}

func (c *core) ApplyImpulse(o ObjectID, impulse, point geom.Vec3) error {
	return c.Pushes.Impulse(o, impulse, point)
}

// ApplyForce is [Room.ApplyImpulse] with a force in newtons, which acts in each tick for
// a time: one frame's, or up to a minute. The point moves with the object, and the force
// keeps its direction. Up to 4,096 act at once.
func (r *Room) ApplyForce(o ObjectID, force, point geom.Vec3, lasts time.Duration) error {
	return r.use().ApplyForce(o, force, point, lasts)
}

func (c *core) ApplyForce(o ObjectID, force, point geom.Vec3, lasts time.Duration) error {
	return c.Pushes.Force(o, force, point, lasts)
}

// Keep takes an object and locks it against other players as a hand does, but with no
// hand: for the vehicle that our player drives. Others can bump it and push it, and it
// stays ours. It lasts until Keep(o, false), our own grab, or a [Dropped] event.
//
// It is [ErrHeld] if another player holds or keeps it, and [ErrIncompatible] in a version 1
// room. What is kept is in no hand, so [Room.Holds] stays false: [View.Kept] says so on every peer.
func (r *Room) Keep(o ObjectID, keep bool) error { return r.use().Keep(o, keep) }

func (c *core) Keep(o ObjectID, keep bool) error { return c.Actions.Keep(o, keep) }
