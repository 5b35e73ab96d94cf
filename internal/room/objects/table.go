package objects

import (
	"fmt"
	"iter"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/room/definitions"
	"github.com/batonphys/baton/internal/room/digest"
	"github.com/batonphys/baton/internal/room/policy"
)

// Table holds the objects.
type Table struct {
	Space      Space
	Tombstones Tombstones
	// Active are those of ours that the next commit writes.
	Active *List
	// Engine tells the game's engine of changes.
	Engine *Feed
	Joints *Joints
	// Crosses reports whether an object that appears or goes only crosses the edge of our view.
	Crosses func(*Object) (model.EventKind, bool)

	local  *model.Local
	rules  *policy.Rules
	defs   *definitions.Store
	digest *digest.Digest

	slots   []*Object // nil where free
	free    []int32
	index   map[model.ObjectID]*Object
	recent  [1024]*Object // in front of index, since an engine names each awake object several times a tick
	present int           // how many are Present, or more
	drawn   *Column[bool] // whether the game sees it
	seen    int           // how many that is
	hidden  *List         // with those whose new definition is awaited

	accounts   accounts
	sponsors   mesh.Table[sponsor]
	columns    []interface{ empty(slot int32) }
	lists      []*List
	dependents []Dependent
}

// New returns an empty table.
func New(l *model.Local, r *mesh.Roster, grid *wire.Grid, rules *policy.Rules, defs *definitions.Store, d *digest.Digest) *Table {
	t := &Table{Space: Space{grid}, local: l, rules: rules, defs: defs, digest: d, index: map[model.ObjectID]*Object{}}
	t.Tombstones = Tombstones{table: t}
	t.accounts = accounts{self: l.Self, roster: r, players: mesh.NewTable[account](r, mesh.WhileKnown)}
	t.sponsors = mesh.NewTable[sponsor](r, mesh.WhileKnown)
	t.Active, t.hidden, t.drawn = NewList(t), NewList(t), NewColumn[bool](t)
	t.Engine = &Feed{changed: NewList(t), Withholds: func(*Object) bool { return false }}
	t.Joints, t.Crosses = newJoints(t), func(*Object) (model.EventKind, bool) { return 0, false }
	return t
}

// Record implements stream.Source.
func (t *Table) Record(slot int32) *wire.Record { return &t.slots[slot].Record }

// Pose implements stream.Source.
func (t *Table) Pose(slot int32) geom.Pose {
	o := t.slots[slot]
	if o.Record.Relative() {
		return t.Space.Restore(o.Record.State).Pose
	}
	return o.Shown.Pose
}

// Body implements stream.Source.
func (t *Table) Body(slot int32) (reach float32, floats bool) {
	if d := t.slots[slot].Def; d != nil {
		return d.Reach, d.Floats
	}
	return 0, false
}

// Len returns how many objects are Present or more, and how many of those the game sees.
func (t *Table) Len() (present, seen int) { return t.present, t.seen }

// Get returns the object with an id, or nil.
func (t *Table) Get(id model.ObjectID) *Object {
	recent := t.recentAt(id)
	if o := *recent; o == nil || o.Record.ID != id {
		*recent = t.index[id]
	}
	return *recent
}

func (t *Table) recentAt(id model.ObjectID) **Object {
	return &t.recent[(uint64(id.Spawner)+id.Counter)%uint64(len(t.recent))]
}

// Visible returns the object with an id if it is Visible, or else nil.
func (t *Table) Visible(id model.ObjectID) *Object {
	if o := t.Get(id); o != nil && o.Life >= Visible {
		return o
	}
	return nil
}

// Find is Visible, with the reason if there is no such object.
func (t *Table) Find(id model.ObjectID) (*Object, error) {
	if o := t.Visible(id); o != nil {
		return o, nil
	}
	if t.Tombstones.Contains(id) {
		return nil, fmt.Errorf("%w: %v was despawned", model.ErrNotFound, id)
	}
	return nil, fmt.Errorf("%w: %v", model.ErrNotFound, id)
}

// All yields the objects that have come at least so far. They may be removed meanwhile.
func (t *Table) All(least Life) iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for _, o := range t.slots {
			if o != nil && o.Life >= least && !yield(o) {
				return
			}
		}
	}
}

// Create enters a record. The caller settles it.
func (t *Table) Create(rec wire.Record) *Object {
	o := &Object{Record: rec, Rule: t.rules.For(0), Slot: int32(len(t.slots)), Shown: t.Space.Restore(rec.State), Asleep: rec.Resting}
	if n := len(t.free); n > 0 {
		o.Slot, t.free = t.free[n-1], t.free[:n-1]
		t.slots[o.Slot] = o
	} else {
		t.slots = append(t.slots, o)
	}
	t.index[rec.ID] = o
	t.Describe(o)
	t.accounts.charge(o)
	return o
}

// Remove forgets an object, and leaves no tombstone.
func (t *Table) Remove(o *Object) {
	t.become(o, Gone)
	o.hiddenAt = t.local.Now
	t.undescribe(o)
	delete(t.index, o.Record.ID)
	*t.recentAt(o.Record.ID) = nil
	t.slots[o.Slot], t.free = nil, append(t.free, o.Slot)
	for _, c := range t.columns {
		c.empty(o.Slot)
	}
}

// Prune takes what is long Gone out of every list. It is for a hub, which has the parts that play but
// does not run them, so nothing else would. A part that is run has dealt with an object in a tick or two.
func (t *Table) Prune() {
	const after = 5 * time.Second
	for _, l := range t.lists {
		l.Sweep(func(o *Object) bool { return o.Life != Gone || t.local.Now-o.hiddenAt < after })
	}
}

// Tidy lets go of what has been waited for too long.
func (t *Table) Tidy() {
	t.hidden.Sweep(func(o *Object) bool {
		if o.Life == Hidden && t.local.Now-o.hiddenAt > mesh.ForgetAfter {
			t.Remove(o)
		}
		return o.Life == Hidden || o.Life != Gone && o.Awaited()
	})
	t.Engine.tidy()
}
