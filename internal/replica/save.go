package replica

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/stream"
	"github.com/batonphys/baton/internal/tombstone"
	"github.com/batonphys/baton/internal/wire"
)

// Save is a room without its players: all that is needed to start from it, or
// to merge it with a room that has played on.
type Save struct {
	Scene      SceneID
	Time       time.Duration
	Specs      [][]byte
	Objects    []SavedObject
	Tombstones []tombstone.Range
	Entries    []SavedEntry
}

// SavedObject is an object's record. Spec indexes the save's Specs.
type SavedObject struct {
	ID        authority.ObjectID
	Record    authority.Record
	Teleports uint32
	Spec      int
	State     geom.State
	// Shown is where a walk had taken it, if one had.
	Shown *geom.Pose
}

// SavedEntry is a fact, a property or an intent.
type SavedEntry struct {
	Key
	Version authority.Version
	Value   []byte
}

func (e *SavedEntry) entry() entry { return entry{Key: e.Key, version: e.Version, value: e.Value} }

func (s *Save) specHashes() []uint64 {
	hashes := make([]uint64, len(s.Specs))
	for i, data := range s.Specs {
		hashes[i] = hashBytes(data)
	}
	return hashes
}

// renew makes the record the first of a new scene.
func (o *SavedObject) renew(self peerID, at int64, tick uint64) {
	resting := o.Record.Resting
	o.Record = o.Record.Touch(self, at, tick)
	o.Record.Resting = resting
	if o.Shown != nil {
		o.State = geom.State{Pose: *o.Shown}
	}
}

// Whole reports whether we have had all of the present scene, and so may save it.
func (r *Replica) Whole() bool { return r.started }

// Save returns the room. It shares bytes that nothing changes, so it stays good.
func (r *Replica) Save() *Save {
	r.shed() // a share may have been spent since the last tick
	s := &Save{Scene: r.scene, Time: r.Now(), Tombstones: slices.Clone(r.tombstones.Ranges())}
	specs := map[*spec]int{}
	for _, o := range r.slots {
		if o == nil || !o.exists || o.is(Personal) {
			continue
		}
		if _, ok := specs[o.spec]; !ok {
			specs[o.spec], s.Specs = len(s.Specs), append(s.Specs, o.spec.data)
		}
		saved := SavedObject{ID: o.rec.ID, Record: o.rec.Record, Teleports: o.rec.Teleports, Spec: specs[o.spec], State: r.grid.Restore(o.rec.State)}
		if o.mine && o.isActive && !o.rec.Resting {
			// The game may have acted since the last write. What we write next must outrank this.
			saved.Record, saved.State = o.rec.Write(r.writeTick()-1), o.shown
		}
		if o.walk != nil {
			saved.Shown = new(o.walk.at(r.Now()).Pose)
		}
		s.Objects = append(s.Objects, saved)
	}
	for _, e := range r.entries.list {
		o := r.index[e.Scope]
		ofRoom := e.Scope == objectID{} && e.Kind != kindTerm && e.Kind != kindKick
		if ofRoom || o != nil && o.exists && !o.is(Personal) {
			s.Entries = append(s.Entries, SavedEntry{e.Key, e.version, e.value})
		}
	}
	return s
}

// Check reports what, if anything, makes a save impossible in any room.
func (s *Save) Check() error {
	if !s.Scene.plausible() || s.Time.Abs() > 1<<61 || len(s.Objects) > maxKept || len(s.Tombstones) > 2*maxRanges {
		return fmt.Errorf("%w: its scene, time or size is out of range", ErrInvalid)
	}
	for i, data := range s.Specs {
		if len(data) < policySize || len(data) > MaxSpec || (&spec{data: data}).policy()&Personal != 0 {
			return fmt.Errorf("%w: definition %d is impossible", ErrInvalid, i)
		}
	}
	for i := range s.Objects {
		o := &s.Objects[i]
		sound := o.State.Finite() && (o.Shown == nil || o.Shown.Finite()) && o.Record.Plausible(authority.Version{})
		if !sound || o.ID.Counter == 0 || o.Spec < 0 || o.Spec >= len(s.Specs) {
			return fmt.Errorf("%w: object %v is impossible", ErrInvalid, o.ID)
		}
	}
	for i := range s.Entries {
		e := s.Entries[i].entry()
		if err := e.check(); err != nil || e.Kind == kindTerm || e.Kind == kindKick {
			return fmt.Errorf("entry %q: %w", e.Name, cmp.Or(err, ErrInvalid))
		}
	}
	return nil
}

// checkSave checks that all of a save fits, beside what we have or in its place.
func (r *Replica) checkSave(s *Save, beside bool) error {
	objects, specBytes, entryBytes := 0, 0, 0
	if beside {
		objects, specBytes, entryBytes = r.count, r.specs.bytes, r.entries.bytes
	}
	for i := range s.Objects {
		if _, err := r.Sound(s.Objects[i].State); err != nil {
			return fmt.Errorf("object %v: %w", s.Objects[i].ID, err)
		}
		if !beside || r.index[s.Objects[i].ID] == nil {
			objects++
		}
	}
	for _, data := range s.Specs {
		if !beside || r.specs.byHash[hashBytes(data)] == nil {
			specBytes += len(data) + specOverhead
		}
	}
	for i := range s.Entries {
		e := s.Entries[i].entry()
		entryBytes += e.size()
	}
	if objects > maxKept || specBytes > maxSpecBytes || entryBytes > maxEntryBytes {
		return fmt.Errorf("%w: the room would have %d objects, %d MiB of definitions and %d MiB of facts and properties",
			ErrLimit, objects, specBytes>>20, entryBytes>>20)
	}
	return r.checkNamesakes(s, beside)
}

// Load merges a checked save, as if a peer had sent it all.
func (r *Replica) Load(s *Save) error {
	order := s.Scene.compare(r.scene)
	switch err := r.checkSave(s, order == 0); {
	case r.closed:
		return ErrClosed
	case order < 0:
		return fmt.Errorf("%w: the room has changed scene since this save; use ChangeScene", ErrConflict)
	case err != nil:
		return err
	case order > 0:
		r.enterScene(s.Scene)
	}
	if !slices.ContainsFunc(r.remotes, func(p *remote) bool { return p.live && p.ready }) {
		// Facts and walks are stamped with room time, so it carries on.
		r.roomOffset = max(r.roomOffset, s.Time-r.now)
	}
	r.restore(s)
	r.loadedEarly = !r.started
	return nil
}

func (r *Replica) restore(s *Save) {
	for _, span := range s.Tombstones {
		r.bury(span)
		r.post(parcel{kind: msgGrave, span: span})
	}
	r.reap()
	hashes := s.specHashes()
	for i := range s.Objects {
		saved := s.Objects[i]
		if saved.Shown != nil && r.ready && s.Time > r.Now()+time.Second && r.index[saved.ID] == nil {
			// Its walk is timed by another room's clock, and would wait for ours.
			saved.renew(r.self, r.at(), r.writeTick())
		}
		if r.tombstones.Contains(saved.ID) || !r.reserve(saved.ID.Spawner, saved.ID.Counter) {
			continue
		}
		state, _ := r.Sound(saved.State) // checkSave has passed it
		rec := wire.Record{ID: saved.ID, Record: saved.Record, Teleports: saved.Teleports, Spec: hashes[saved.Spec], State: r.grid.Quantise(state)}
		if rec.Resting {
			rec.State = r.grid.Rest(state.Pose)
		}
		r.restoreObject(&rec, s.Specs[saved.Spec])
	}
	for i := range s.Entries {
		_ = r.publish(s.Entries[i].entry()) // checkSave has made room for it
	}
}

// redefined returns a saved scene object with the definition that the game now
// declares, so that a save outlives a change of mass or shape. It keeps its saved
// state, at a version of its own, unless nothing had ever touched it.
func redefined(saved, declared wire.Record) wire.Record {
	if saved.Claim == (authority.Claim{}) {
		return declared
	}
	saved.Spec, saved.Record = declared.Spec, saved.Write(saved.Tick()+1)
	return saved
}

func (r *Replica) restoreObject(rec *wire.Record, data []byte) {
	o := r.index[rec.ID]
	if o != nil && o.name != "" && o.spec != nil && (rec.Spec != o.rec.Spec || rec.Claim == authority.Claim{}) {
		*rec, data = redefined(*rec, o.rec), o.spec.data
	}
	if o != nil && o.spec != nil && rec.Compare(o.rec.Version) <= 0 {
		return
	}
	s := r.specs.byHash[rec.Spec]
	if s == nil {
		var err error
		if s, err = r.intern(data); err != nil {
			return
		}
	}
	if o == nil {
		o = r.create(*rec)
	} else {
		r.mergeInto(o, nil, rec)
		r.describe(o)
	}
	o.restored = true
	r.settle(o)
	r.release(s)
	for _, p := range r.remotes {
		if o.exists && r.ready {
			r.queue(p, o, stream.Backlog)
		}
	}
}
