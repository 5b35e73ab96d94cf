package replica

import (
	"slices"
	"time"
)

// scope holds the entries of one object, one player or the room. They come and
// go with it: an entry that outruns its object waits, unseen and uncounted.
type scope struct {
	id      objectID
	entries []*entry
	present bool // its entries are in the digest
	visible bool // the game has been told of them

	isAbsent bool
	absentAt time.Duration
}

func playerScope(id peerID) objectID { return objectID{Spawner: id} }

// scope returns a scope, making it if need be.
func (r *Replica) scope(id objectID) *scope {
	s := r.entries.scopes[id]
	if s == nil {
		s = &scope{id: id}
		r.entries.scopes[id] = s
		r.settleScope(id)
	}
	return s
}

// settleScope brings a scope into line with its object or player.
func (r *Replica) settleScope(id objectID) {
	s := r.entries.scopes[id]
	if s == nil {
		return
	}
	present := id.Spawner == 0 || r.isLive(id.Spawner)
	visible := present && (r.started || s.visible)
	if id.Counter != 0 {
		o := r.index[id]
		present, visible = o != nil && o.exists, o != nil && o.visible
	}
	r.setPresent(s, present)
	if !present && !s.isAbsent {
		s.isAbsent, s.absentAt = true, r.now
		r.entries.absent = append(r.entries.absent, s)
	}
	if visible && !s.visible {
		for _, e := range s.entries {
			r.tell(e, nil)
		}
	}
	s.visible = visible
}

func (r *Replica) setPresent(s *scope, present bool) {
	if present != s.present {
		s.present = present
		for _, e := range s.entries {
			r.digest.toggle(e.bucket, e.hash, r.now)
		}
	}
}

// dropEntries forgets those of a scope's entries that are doomed, or all if that is nil.
func (r *Replica) dropEntries(id objectID, doomed func(*entry) bool) {
	store := &r.entries
	s := store.scopes[id]
	if s == nil {
		return
	}
	s.entries = slices.DeleteFunc(s.entries, func(e *entry) bool {
		if doomed != nil && !doomed(e) {
			return false
		}
		if s.present {
			r.digest.toggle(e.bucket, e.hash, r.now)
		}
		last := len(store.list) - 1
		store.list[e.index], store.list[last].index = store.list[last], e.index
		store.list = slices.Delete(store.list, last, last+1)
		store.bytes -= e.size()
		delete(store.byKey, e.Key)
		return true
	})
	if len(s.entries) == 0 {
		delete(store.scopes, id)
	}
}

func (r *Replica) tidyScopes() {
	r.entries.absent = slices.DeleteFunc(r.entries.absent, func(s *scope) bool {
		if len(s.entries) > 0 && !s.present && (r.now-s.absentAt > forgetAfter || r.tombstones.Contains(s.id)) {
			r.dropEntries(s.id, nil)
		}
		s.isAbsent = len(s.entries) > 0 && !s.present
		return !s.isAbsent
	})
}
