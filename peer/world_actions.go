package peer

import (
	"fmt"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// Despawn is [Session.Despawn], and also removes the object's joints and takes
// what was leaning on it, so that it falls at once.
func (w *World) Despawn(o Object) error {
	w.sync()
	b := w.bodies[o]
	if err := w.Session.Despawn(o); err != nil {
		return err
	}
	if b != nil {
		w.unsettleNeighbours(b)
		for _, j := range b.joints {
			_ = w.Session.Despawn(j.object) // if it has gone already, so much the better
		}
	}
	w.sync()
	return nil
}

// Teleport is [Session.Teleport], and also takes what was leaning on the object,
// so that it falls at once. A hand that holds the object keeps it, at the new
// offset: to take an object along with a player, move the hand first.
func (w *World) Teleport(o Object, pose geom.Pose) error {
	w.sync()
	if err := w.stopMoving(o, w.Session.Teleport(o, pose)); err != nil {
		return err
	}
	b := w.bodies[o]
	if b == nil {
		return nil
	}
	w.unsettleNeighbours(b)
	w.sync()
	for _, h := range w.hands {
		if held, full := h.Holding(); full && held == o {
			// Or the hand would snatch it back, through all that lies between.
			h.open()
			w.report(o, h.grasp(b))
		}
	}
	return nil
}

// unsettleNeighbours touches all that is near where the engine still has b.
func (w *World) unsettleNeighbours(b *body) {
	w.ids = w.physics.Near(b.id, w.ids[:0])
	for _, id := range w.ids {
		if other := w.shared(id); other != nil && other.kind == physics.Dynamic {
			// If another player has it in hand, it needs no support.
			_ = w.Push(other.object, geom.Vec3{}, geom.Vec3{})
		}
	}
}

// AddProp adds debris that only this peer has. It costs no bandwidth, and shared
// objects push it without being pushed back. Read and remove it through [World.Physics].
func (w *World) AddProp(def physics.BodyDef) (physics.BodyID, error) {
	def.OneWay = true
	id, err := w.physics.AddBody(def)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return id, nil
}
