package replica

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/wire"
)

// Policy is fixed when an object is made. Package peer documents the flags.
type Policy uint16

// The flags of a policy.
const (
	Stealable Policy = 1 << iota
	Forecast
	Personal
	Pinned

	// Driven objects are moved by the game, not by an engine, and Unseen ones are
	// left out of drawing and events. Package peer sets these itself.
	Driven Policy = 1 << 8
	Unseen Policy = 1 << 9
	// partShift places two bits that say which part of an avatar this is.
	partShift  = 10
	policySize = 2
)

// object is a record with what this peer derives from it.
type object struct {
	rec     wire.Record
	spec    *spec // nil until it arrives
	slot    int32
	place   int32 // in its account
	account *account
	name    string // if our game declared it
	// shown is what is drawn at this tick: ours as simulated, others' as played.
	shown  geom.State
	follow *follow // nil unless another peer's motion is being played
	drive  *drive  // nil until we move it
	walk   *walk   // nil unless an intent holds
	hash   uint64  // what it adds to the digest

	// settle keeps these three, each of which implies the one before.
	exists  bool // described, and not the Personal object of a missing player
	visible bool // the game has been told of it
	mine    bool // we simulate it

	counted    bool // visible, and not Unseen
	dead       bool
	inHand     bool
	asleep     bool // ours, and left out of the last Commit
	inEngine   bool // Changes has added it
	jumped     bool // its next change is no journey
	restored   bool // its record is from a save
	conflicted bool // a conflicting declaration has been reported

	// Whether it is in the list of that name.
	isActive, isChanged, isOrphan, isHidden bool

	simulated, stirred, taken uint64 // the ticks at which these last happened
	push                      push
	rival                     push // the newest by another peer that we have heard of
	hiddenAt                  time.Duration
	sponsor                   *remote // who named it, until its spec arrives
}

// String names the object for an error.
func (o *object) String() string {
	if o.name != "" {
		return strconv.Quote(o.name)
	}
	return o.rec.ID.String()
}

func (o *object) is(p Policy) bool { return o.spec != nil && o.spec.policy()&p != 0 }

// table holds the objects. Its lists drop dead objects when next walked.
type table struct {
	slots    []*object // nil where free
	free     []int32
	index    map[objectID]*object
	count    int       // of those that exist
	seen     int       // of those that the game sees
	spawned  uint64    // our last counter
	active   []*object // ours, and to be written at the next Commit
	changed  []*object // for Changes
	hidden   []*object // those that do not exist yet, or for now
	walking  []*object
	walked   bool // in this tick
	accounts accounts
	graves
}

// Record implements stream.Source.
func (t *table) Record(slot int32) *wire.Record { return &t.slots[slot].rec }

// Pose implements stream.Source.
func (t *table) Pose(slot int32) geom.Pose { return t.slots[slot].shown.Pose }

// Len returns the number of objects.
func (r *Replica) Len() int { return r.seen }

// create enters a record in the table. The caller settles it.
func (r *Replica) create(rec wire.Record) *object {
	o := &object{rec: rec, slot: int32(len(r.slots)), shown: r.grid.Restore(rec.State), asleep: rec.Resting}
	if n := len(r.free); n > 0 {
		o.slot, r.free = r.free[n-1], r.free[:n-1]
		r.slots[o.slot] = o
	} else {
		r.slots = append(r.slots, o)
	}
	r.index[rec.ID] = o
	r.describe(o)
	r.charge(o)
	return o
}

func (r *Replica) remove(o *object) {
	o.dead = true
	r.settle(o)
	r.stopSending(o)
	r.undescribe(o)
	r.dropEntries(o.rec.ID, nil)
	delete(r.index, o.rec.ID)
	r.slots[o.slot] = nil
	r.free = append(r.free, o.slot)
}

// find returns an object that the game can see.
func (r *Replica) find(id objectID) (*object, error) {
	if o := r.index[id]; o != nil && o.visible {
		return o, nil
	}
	if r.tombstones.Contains(id) {
		return nil, fmt.Errorf("%w: %v was despawned", ErrNotFound, id)
	}
	return nil, fmt.Errorf("%w: %v", ErrNotFound, id)
}

// settle brings all that follows from an object's record, and from who is
// alive, up to date. Events come from the difference, so they always alternate.
func (r *Replica) settle(o *object) {
	owner := o.rec.Owner()
	live := r.isLive(owner) && (!o.is(Pinned) || r.counts(o.rec.Version))
	exists := !o.dead && o.spec != nil && (live || !o.is(Personal))
	visible := exists && (r.started || o.visible)
	mine := visible && r.ready && live && owner == r.self
	appearing := visible && !o.visible

	r.charge(o)
	if exists != o.exists {
		o.exists = exists
		if exists {
			r.count++
		} else {
			r.count--
		}
	}
	if !exists && !o.dead && !o.isHidden {
		o.isHidden, o.hiddenAt = true, r.now
		r.hidden = append(r.hidden, o)
	}
	r.rehash(o)
	if exists && !live && !o.isOrphan {
		o.isOrphan = true
		r.orphans = append(r.orphans, orphan{o, r.now})
	}

	if o.mine && !mine {
		r.openHand(o, owner)
		o.mine = false
		o.drive = nil
		r.emitFor(o, Lost, owner)
		r.markChanged(o)
		if owner != r.self {
			r.stopSending(o)
		}
	}
	if visible != o.visible {
		o.visible, o.jumped = visible, true
		r.markChanged(o)
		kind := Spawned
		if !visible {
			kind = Despawned
			r.unfollow(o)
			// If it comes back, no update need come with it.
			o.shown = r.grid.Restore(o.rec.State)
		}
		r.emitFor(o, kind, owner)
		r.recount(o)
	}
	if o.is(Driven) {
		r.steer(o, appearing)
	}
	if len(r.entries.scopes) > 0 {
		r.settleScope(o.rec.ID)
	}
	if mine && !o.mine {
		o.mine = true
		r.activate(o)
		r.unfollow(o)
		r.markChanged(o)
		r.emitFor(o, Gained, owner)
	}
}

// recount notes that an object has appeared or gone.
func (r *Replica) recount(o *object) {
	if o.counted {
		r.seen--
	}
	if o.counted = o.visible && !o.is(Unseen); o.counted {
		r.seen++
	} else if o.visible {
		r.noteAvatar(o)
	}
}

func (r *Replica) settleAll() {
	r.settleScope(objectID{})
	r.settleScope(playerScope(r.self))
	for _, p := range r.remotes {
		r.settleScope(playerScope(p.id))
	}
	for _, o := range r.slots {
		if o != nil {
			r.settle(o)
		}
	}
}

// openHand empties our hand against the player's will.
func (r *Replica) openHand(o *object, taker peerID) {
	if o.inHand {
		o.inHand = false
		r.Emit(Event{Kind: Dropped, Object: o.rec.ID, Peer: taker})
	}
}

// tidy lets go, about once a second, of what has been waited for too long.
func (r *Replica) tidy() {
	r.reap()
	r.shed()
	if r.now/time.Second == (r.now-r.elapsed)/time.Second {
		return
	}
	r.hidden = slices.DeleteFunc(r.hidden, func(o *object) bool {
		if !o.dead && !o.exists && r.now-o.hiddenAt > forgetAfter {
			r.remove(o)
		}
		o.isHidden = !o.dead && !o.exists
		return !o.isHidden
	})
	r.tidySpecs()
	r.tidyScopes()
	// A game with no engine never asks for these.
	r.changed = slices.DeleteFunc(r.changed, func(o *object) bool { return o.dead && !o.inEngine })
}
