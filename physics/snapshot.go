package physics

import (
	"math"

	"github.com/batonphys/baton/internal/model/edits"
)

// Snapshot is a copy of a whole [World]. The zero Snapshot is ready to be saved
// into, and reusing one allocates nothing once it is big enough.
type Snapshot struct{ state state }

// Save copies the world into s.
func (w *World) Save(s *Snapshot) { s.state.copyFrom(&w.state) }

// Restore makes the world exactly what was saved, by this world or another: the
// same ids are valid, and the same calls will give the same bits. [World.Moved]
// and [World.ContactEvents] are empty until the next step.
func (w *World) Restore(s *Snapshot) error {
	if s == nil || s.state.substeps == 0 {
		return invalid("the snapshot is empty; fill it with Save or UnmarshalBinary")
	}
	w.edited(edits.Restore, 0)
	w.copyFrom(&s.state)
	w.moved, w.events, w.broken = w.moved[:0], w.events[:0], w.broken[:0]
	w.endPassing()
	return nil
}

func (s *state) copyFrom(from *state) {
	s.gravity, s.substeps, s.noSleep, s.substep = from.gravity, from.substeps, from.noSleep, from.substep
	s.bodies = append(s.bodies[:0], from.bodies...)
	s.pairs = append(s.pairs[:0], from.pairs...)
	s.joints = append(s.joints[:0], from.joints...)
	s.grips = append(s.grips[:0], from.grips...)
	s.walkers = append(s.walkers[:0], from.walkers...)
	s.manifolds, s.freeManifolds = append(s.manifolds[:0], from.manifolds...), append(s.freeManifolds[:0], from.freeManifolds...)
	s.pending = append(s.pending[:0], from.pending...)
	s.freeBodies.copyFrom(&from.freeBodies)
	s.freePairs.copyFrom(&from.freePairs)
	s.freeJoints.copyFrom(&from.freeJoints)
	s.freeGrips.copyFrom(&from.freeGrips)
	s.awake.copyFrom(&from.awake)
	s.active.copyFrom(&from.active)
	s.strayed.copyFrom(&from.strayed)
	s.placed.copyFrom(&from.placed)
	s.coasting.copyFrom(&from.coasting)
	s.scenery.copyFrom(&from.scenery)
	s.movers.copyFrom(&from.movers)
}

// Hash returns a digest of the kind, pose, velocity and sleep of every body, in
// order of index. One-way bodies are left out, since they change nothing else.
func (w *World) Hash() uint64 {
	h := uint64(0x9e3779b97f4a7c15)
	mix := func(word uint64) {
		h = (h ^ word) * 0xff51afd7ed558ccd
		h ^= h >> 32
	}
	for i := range w.bodies {
		b := &w.bodies[i]
		if b.form == nil || b.oneWay {
			continue
		}
		p, q := b.pose.Position, b.pose.Rotation
		values := [...]float32{p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W, b.velocity.X, b.velocity.Y, b.velocity.Z, b.spin.X, b.spin.Y, b.spin.Z, float32(b.kind)}
		for k := 0; k < len(values); k += 2 {
			mix(uint64(math.Float32bits(values[k]))<<32 | uint64(math.Float32bits(values[k+1])))
		}
		if b.awake {
			mix(1)
		}
	}
	return h
}
