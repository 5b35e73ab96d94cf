package peer

import "github.com/batonphys/baton/geom"

// Attach takes an object, unless another player holds it, and fixes it at a seat in
// a carrier's frame: a gun in a holster, a chair in a ship. Every screen draws it
// there, wherever it draws the carrier, and it costs no bytes. It moves as a Kinematic
// body does, and adds no weight. Move and Teleport give it a new seat, and Detach, a
// grab or the carrier's going frees it. Carriers may ride on others, eight deep.
//
// What merely stands on a moving thing needs no call. Like Detach and AttachAvatar, this
// is [ErrIncompatible] in a version 1 room.
func (r *Room) Attach(o, carrier ObjectID, seat geom.Pose) error {
	return r.use().Attach(o, carrier, seat)
}

func (c *core) Attach(o, carrier ObjectID, seat geom.Pose) error {
	return c.Rides.Attach(o, carrier, seat)
}

// Detach frees an attached object, at the speed that its carrier gave it. It does nothing
// to one that is not attached.
func (r *Room) Detach(o ObjectID) error { return r.use().Detach(o) }

func (c *core) Detach(o ObjectID) error { return c.Rides.Detach(o) }

// AttachAvatar seats our avatar, with what it holds, on a carrier, or on nothing if
// that is zero. Go on giving SetAvatar poses in the world, by the carrier as you draw
// it: the others then draw the avatar in the same place on the carrier as they draw it.
// An avatar with a capsule needs no call to ride on what it stands on.
func (r *Room) AttachAvatar(carrier ObjectID) error { return r.use().AttachAvatar(carrier) }

func (c *core) AttachAvatar(carrier ObjectID) error { return c.Rides.AttachAvatar(carrier) }

// Carrier returns what an object is attached to or rides on, or zero. Cargo boards as it
// begins to move, so this may be zero while it and what it stands on are at rest.
func (r *Room) Carrier(o ObjectID) (carrier ObjectID) {
	if object := r.core.Table.Visible(o); object != nil {
		if under := r.core.Player.Carrier(object); under != nil {
			return under.Record.ID
		}
	}
	return carrier
}
