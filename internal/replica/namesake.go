package replica

import (
	"fmt"

	"github.com/batonphys/baton/authority"
)

// A peer's id is new on every start, except on a seeded virtual network. There a
// save can hold the work of a namesake: an earlier run with our id, whose
// counters and ticks are ahead of ours.

// maxSkip bounds a jump of our counter, so that no forged id can wrap it.
const maxSkip = 1 << 32

// reserve keeps us from spawning an id that the room knows of, or any before it.
// It reports false if the id is ours and impossible.
func (r *Replica) reserve(spawner peerID, counter uint64) bool {
	if spawner != r.self {
		return true
	}
	if counter > r.spawned+maxSkip {
		return false
	}
	r.spawned = max(r.spawned, counter)
	return true
}

// outrankNamesake returns a record that we may write on from, if a namesake
// wrote the present one at a tick that we have yet to reach. An adoption keeps
// the claim, and so a walk.
func (r *Replica) outrankNamesake(o *object) authority.Record {
	switch {
	case o.rec.Tick() <= r.tick:
		return o.rec.Record
	case o.is(Pinned):
		return r.pin(o, o.rec.Record)
	}
	return o.rec.Adopt(r.self, 0, r.tick)
}

// checkNamesakes refuses a save that gives a spawned object's id to another. Only
// Personal objects matter if the save replaces the room's contents.
func (r *Replica) checkNamesakes(s *Save, beside bool) error {
	hashes := s.specHashes()
	for i := range s.Objects {
		saved := &s.Objects[i]
		if o := r.index[saved.ID]; o != nil && saved.ID.Spawner != 0 && o.rec.Spec != hashes[saved.Spec] && (beside || o.is(Personal)) {
			return fmt.Errorf("%w: the save has another object with the id %v; on netsim, load it before anyone spawns, or use another seed",
				ErrConflict, saved.ID)
		}
	}
	return nil
}
