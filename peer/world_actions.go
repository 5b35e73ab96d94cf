package peer

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

func (w *World) despawn(o ObjectID) error {
	w.sync()
	b := w.bodies[o]
	if err := w.replica.Despawn(o); err != nil {
		return err
	}
	if b != nil {
		w.unsettleNeighbours(b)
		for _, j := range b.joints {
			_ = w.replica.Despawn(j.object) // if it has gone already, so much the better
		}
	}
	w.sync()
	return nil
}

func (w *World) teleport(o ObjectID, pose geom.Pose) error {
	w.sync()
	if err := w.stopMoving(o, w.replica.Teleport(o, pose)); err != nil {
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
