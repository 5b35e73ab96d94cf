package entries

import (
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/room/objects"
)

// scope holds the entries of one object, one player or the room. They come and
// go with it: an entry that outruns its object waits, unseen and uncounted.
type scope struct {
	id      model.ObjectID
	entries []*entry
	present bool // its entries are in the digest
	visible bool // the game has been told of them

	listed   bool // as absent, since absentAt
	absentAt time.Duration
}

// scope returns a scope, making it if need be.
func (s *Store) scope(id model.ObjectID) *scope {
	if s.scopes[id] == nil {
		s.scopes[id] = &scope{id: id}
		s.settle(id)
	}
	return s.scopes[id]
}

// Settled brings an object's entries into line with it.
func (s *Store) Settled(o *objects.Object, _ objects.Life) {
	if len(s.scopes) == 0 {
		return
	}
	if s.settle(o.Record.ID); o.Life == objects.Gone {
		s.drop(o.Record.ID)
	}
}

// SettleAll brings every entry and every object into line with who is alive.
func (s *Store) SettleAll() {
	s.settle(model.ObjectID{})
	s.settle(model.ObjectID{Spawner: s.local.Self})
	for _, p := range s.roster.Peers {
		s.settle(model.ObjectID{Spawner: p.ID})
	}
	s.table.SettleAll()
}

func (s *Store) settle(id model.ObjectID) {
	c := s.scopes[id]
	if c == nil {
		return
	}
	present := id.Spawner == 0 || s.roster.Live(id.Spawner)
	visible := present && (s.local.Started || c.visible)
	if id.Counter != 0 {
		o := s.table.Get(id)
		present, visible = o != nil && o.Life >= objects.Present, o != nil && o.Life >= objects.Visible
	}
	for i := 0; present != c.present && i < len(c.entries); i++ {
		s.digest.Toggle(c.entries[i].bucket, c.entries[i].hash)
	}
	for i := 0; visible && !c.visible && i < len(c.entries); i++ {
		s.tell(c.entries[i], nil)
	}
	if c.present, c.visible = present, visible; !present && !c.listed {
		c.listed, c.absentAt, s.absent = true, s.local.Now, append(s.absent, c)
	}
}

// drop forgets a scope's entries, but for those about who plays.
func (s *Store) drop(id model.ObjectID) { s.dropBut(id, model.Key.OfPlayers) }

func (s *Store) dropBut(id model.ObjectID, stays func(model.Key) bool) {
	c := s.scopes[id]
	if c == nil {
		return
	}
	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool {
		if stays(e.Key) {
			return false
		}
		if c.present {
			s.digest.Toggle(e.bucket, e.hash)
		}
		last := len(s.list) - 1
		s.list[e.index], s.list[last].index = s.list[last], e.index
		s.list, s.bytes = slices.Delete(s.list, last, last+1), s.bytes-Size(&e.Entry)
		delete(s.byKey, e.Key)
		return true
	})
	if len(c.entries) == 0 {
		delete(s.scopes, id)
	}
}

// DropScene forgets the room's entries, and those that wait for an object.
func (s *Store) DropScene() {
	for _, c := range s.absent {
		if !c.present && c.id.Counter != 0 {
			s.drop(c.id)
		}
	}
	s.drop(model.ObjectID{})
}

// Tidy forgets the entries whose object or player has been waited for too long.
func (s *Store) Tidy() {
	s.absent = slices.DeleteFunc(s.absent, func(c *scope) bool {
		if len(c.entries) > 0 && !c.present && (s.local.Now-c.absentAt > mesh.ForgetAfter || s.table.Tombstones.Contains(c.id)) {
			s.drop(c.id)
		}
		c.listed = len(c.entries) > 0 && !c.present
		return !c.listed
	})
}
