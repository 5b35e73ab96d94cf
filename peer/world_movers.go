package peer

import (
	"slices"

	"github.com/batonphys/baton/geom"
)

// glide is a pose that the game sets once a frame and that ticks follow.
type glide struct {
	target geom.Pose // as last set
	at     geom.Pose // as at the last tick
}

// advance goes a share of the way that is left. The share is by time, so steady
// motion stays steady whatever the frame rate.
func (g *glide) advance(share float32) geom.Pose {
	if share >= 1 || g.at == g.target {
		g.at = g.target
	} else {
		g.at = geom.Pose{Position: g.at.Position.Lerp(g.target.Position, share), Rotation: g.at.Rotation.Slerp(g.target.Rotation, share)}
		if g.at.Position.Distance(g.target.Position) < 1e-5 && g.at.Rotation.Angle(g.target.Rotation) < 1e-4 {
			g.at = g.target
		}
	}
	return g.at
}

// mover is an object on its way to where Move has put it.
type mover struct {
	object ObjectID
	glide
}

func (w *World) move(o ObjectID, pose geom.Pose) error {
	to, err := w.replica.Sound(geom.State{Pose: pose})
	if err != nil {
		return err
	}
	from, _ := w.view(o, w.due(w.next-1))
	if i := slices.IndexFunc(w.movers, func(m mover) bool { return m.object == o }); i >= 0 {
		w.movers[i].target = to.Pose
	} else if err = w.replica.MayMove(o); err == nil {
		w.movers = append(w.movers, mover{o, glide{target: to.Pose, at: from.Pose}})
	}
	return err
}

func (w *World) moveObjects(share float32) {
	kept := w.movers[:0]
	for _, m := range w.movers {
		// It may have been despawned or taken in hand since.
		if w.replica.Move(m.object, m.advance(share)) == nil && m.at != m.target {
			kept = append(kept, m)
		}
	}
	w.movers = kept
}
