package ownership

import (
	"cmp"
	"fmt"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/playback"
)

// AttachAvatar attaches our avatar to a carrier, or to nothing if that is zero.
func (r *Rides) AttachAvatar(carrier model.ObjectID) (err error) {
	var seat *objects.Object
	if carrier != (model.ObjectID{}) {
		seat, err = r.table.Find(carrier)
	}
	if err = cmp.Or(r.local.MayUse(model.Together, "AttachAvatar"), err); err != nil {
		return err
	}
	for c := seat; c != nil; c = r.player.Carrier(c) {
		if c.Ours() && (c.Is(model.Unseen) || c.Holding()) {
			return fmt.Errorf("%w: %v goes with our avatar, which cannot ride on it", model.ErrInvalid, seat)
		}
	}
	r.seat = seat
	for o := range r.table.All(objects.Ours) {
		if o.Is(model.Unseen) {
			r.ride(o, seat, seat != nil)
		}
	}
	return nil
}

// Attach takes an object, and fixes it at a seat in a carrier's frame.
func (r *Rides) Attach(id, to model.ObjectID, seat geom.Pose) error {
	o, err := r.reachFree(id)
	carrier, missing := r.table.Find(to)
	state, bad := r.table.Space.Sound(geom.State{Pose: seat})
	switch err = cmp.Or(r.local.MayUse(model.Together, "Attach"), err, missing, bad); {
	case err != nil:
		return err
	case o.Holding():
		return fmt.Errorf("%w: release %v first", model.ErrHeld, o)
	case carrier == o || r.player.Rides(carrier, o):
		return fmt.Errorf("%w: %v cannot ride on %v, which is or rides on it", model.ErrInvalid, o, carrier)
	case r.tows(o, carrier):
		return fmt.Errorf("%w: %v cannot ride on %v, which it moves by a joint", model.ErrInvalid, o, carrier)
	case o.Is(model.Unseen):
		return fmt.Errorf("%w: %v is part of an avatar; use AttachAvatar", model.ErrInvalid, o)
	case r.player.Depth(carrier) >= playback.MaxDepth:
		return fmt.Errorf("%w: carriers go at most %d deep", model.ErrLimit, playback.MaxDepth)
	}
	if !o.InHand {
		r.seize(o)
	}
	r.board(o, carrier, true)
	r.fix(o, carrier, state.Pose)
	return nil
}

// fix puts an attached object at a seat.
func (r *Rides) fix(o, carrier *objects.Object, seat geom.Pose) {
	o.Record.State, o.Asleep, o.Jumped = r.table.Space.Rest(seat), true, true
	o.Shown = model.Compose(r.player.Drawn(carrier), r.table.Space.Restore(o.Record.State))
}

// Detach takes an object that is attached, and frees it, with its carrier's velocity.
func (r *Rides) Detach(id model.ObjectID) error {
	o, err := r.reachFree(id)
	if err = cmp.Or(r.local.MayUse(model.Together, "Detach"), err); err == nil && o.Extras().Attached {
		if !o.InHand {
			r.seize(o)
		}
		r.detach(o)
	}
	return err
}

func (r *Rides) detach(o *objects.Object) {
	r.board(o, nil, false)
	r.set(o, o.Shown)
}

func errAttached(o *objects.Object) error {
	return fmt.Errorf("%w: %v is attached to a carrier; Detach it first", model.ErrInvalid, o)
}

// tows reports whether an object moves another, through any joints and carriers. Attached to
// that, it would pull it along with infinite force, and so itself.
func (r *Rides) tows(o, other *objects.Object) bool {
	r.towing.Clear()
	r.towing.Add(other)
	for i := 0; i < len(r.towing.Objects); i++ {
		towed := r.towing.Objects[i]
		if towed == o {
			return true
		}
		if carrier := r.player.Carrier(towed); carrier != nil {
			r.towing.Add(carrier)
		}
		if !towed.Fixed() {
			for part := range r.table.Joints.Neighbours(towed) {
				r.towing.Add(part)
			}
		}
	}
	return false
}

// untether frees an attached object that tows its own carrier, and reports whether it did. Calls
// that cross can make one. Our parts would be flung away long before its owner heard of that.
func (r *Rides) untether(o *objects.Object) bool {
	if !o.Extras().Attached || len(r.table.Joints.On(o)) == 0 {
		return false
	}
	ours := o.Ours()
	if !o.Record.Held && o.Claimable() && r.local.MayWrite() == nil {
		for part := range r.table.Joints.Neighbours(o) {
			ours = ours || part.Ours() && !part.Fixed()
		}
	}
	if carrier := r.player.Carrier(o); !ours || carrier == nil || !r.tows(o, carrier) {
		return false
	}
	if !o.Ours() {
		r.seize(o)
	}
	r.detach(o)
	return true
}
