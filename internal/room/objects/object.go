package objects

import (
	"strconv"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/room/definitions"
	"github.com/batonphys/baton/internal/room/policy"
)

// Life is how far an object has come on this peer. Each from Hidden on implies
// those before it, and only [Table.Settle] and [Table.Remove] change it.
type Life int8

const (
	// Gone objects have left the table, though a list may still hold them.
	Gone Life = iota - 1
	// Hidden objects lack their definition, or are a missing player's Personal ones.
	Hidden
	// Present objects are in the digest, and are repaired. They wait here until we first are ready.
	Present
	// Visible objects are those that the game has been told of.
	Visible
	// Ours are those that we simulate. We are ready, and the record names us.
	Ours
)

// Object is a record with what this peer derives from it.
type Object struct {
	Record wire.Record
	Def    *definitions.Definition // nil until it arrives, and then the object is Hidden
	Rule   policy.Rule
	Slot   int32
	Name   string // if our game declared it
	// Shown is what is drawn at this tick: ours as simulated, others' as played.
	Shown geom.State
	// Proxy is the state that the engine has, while that simulates another peer's
	// object to let it push back. It is nil otherwise.
	Proxy *geom.State
	// The ticks at which the engine last moved it, something moving was last near
	// it, our player last pushed it, and we last claimed it.
	Simulated, Stirred, Leaned, Taken uint64

	Life     Life
	InHand   bool // only while it is Ours
	Keeping  bool // it is InHand by Keep, and by no hand
	Helping  bool // we hold it, while another player has it or its assembly InHand
	Asleep   bool // if it is Ours: the last commit left it out
	Jumped   bool // the engine's next change is no journey
	Restored bool // its record is from a save

	extras   *parsed                 // nil until the record has had any
	inEngine *definitions.Definition // with which the feed has added it
	hash     uint64                  // what it adds to the digest
	account  *account
	place    int32         // in that
	hiddenAt time.Duration // or when it went, if it is Gone
	sponsor  *sponsor      // who named it, until its definition arrives
}

// String names the object for an error.
func (o *Object) String() string {
	if o.Name != "" {
		return strconv.Quote(o.Name)
	}
	return o.Record.ID.String()
}

// Is reports whether the object's policy has any of these flags.
func (o *Object) Is(p model.Policy) bool { return o.Def != nil && o.Def.Policy&p != 0 }

// Hash returns what it adds to the digest.
func (o *Object) Hash() uint64 { return o.hash }

// Ours reports whether we simulate it.
func (o *Object) Ours() bool { return o.Life == Ours }

// Dynamic reports whether an engine moves it: it has a dynamic body, and is attached to nothing.
func (o *Object) Dynamic() bool { return o.Def != nil && o.Def.Mass != nil && !o.Extras().Attached }

// Fixed reports whether it goes where the game or a carrier puts it, whatever it meets.
func (o *Object) Fixed() bool { return o.Is(model.Driven) || o.Extras().Attached }

// Pivot returns its centre of mass if its definition has moved that, and otherwise zero.
func (o *Object) Pivot() (center geom.Vec3) {
	if o.Def != nil && o.Def.OffCenter {
		return o.Def.Mass().Center
	}
	return center
}

// Gripped reports whether it is in its owner's hand, and not merely kept.
func (o *Object) Gripped() bool { return o.Record.Held && !o.Extras().Kept }

// Kept reports whether its owner has locked it with no hand.
func (o *Object) Kept() bool { return o.Record.Held && o.Extras().Kept }

// Holding reports whether a hand of ours has it, alone or with others.
func (o *Object) Holding() bool { return o.Helping || o.InHand && !o.Keeping }

// Wilful reports whether a player moves it, and not only what it meets.
func (o *Object) Wilful() bool { return o.Record.Held || o.Is(model.Personal) }

type parsed struct {
	from string
	proto.Extras
}

var noExtras proto.Extras

// Extras returns those of its record, which must not be changed.
func (o *Object) Extras() *proto.Extras {
	if o.Record.Extra == "" {
		return &noExtras
	}
	if o.extras == nil || o.extras.from != o.Record.Extra {
		o.extras = &parsed{from: o.Record.Extra}
		_ = o.extras.Parse(o.Record.Extra) // the merge has checked them
	}
	return &o.extras.Extras
}

// SetExtras changes them, in a record of ours that is still to be written.
func (o *Object) SetExtras(change func(*proto.Extras)) {
	e := *o.Extras()
	change(&e)
	o.Record.Extra = e.String()
}

// Claimable reports whether its policy lets us act on it.
func (o *Object) Claimable() bool { return o.Life == Ours || o.Rule.Open() }

// Column holds what one part of a replica keeps about each object.
type Column[Cell any] struct{ cells []Cell }

// NewColumn returns a column for a table's objects.
func NewColumn[Cell any](t *Table) *Column[Cell] {
	c := new(Column[Cell])
	t.columns = append(t.columns, c)
	return c
}

// Of returns the cell of an object in the table, which starts at zero. It is valid
// until the next call for a new object.
func (c *Column[Cell]) Of(o *Object) *Cell {
	for int(o.Slot) >= len(c.cells) {
		c.cells = append(c.cells, *new(Cell))
	}
	return &c.cells[o.Slot]
}

// Get returns an object's cell, without making room for it.
func (c *Column[Cell]) Get(o *Object) (cell Cell) {
	if int(o.Slot) < len(c.cells) {
		return c.cells[o.Slot]
	}
	return cell
}

func (c *Column[Cell]) empty(slot int32) {
	if int(slot) < len(c.cells) {
		c.cells[slot] = *new(Cell)
	}
}

// List holds objects once each, in the order in which they were added.
type List struct {
	Objects []*Object // may include those that are Gone
	marks   *Column[bool]
}

// NewList returns an empty list of a table's objects.
func NewList(t *Table) *List {
	l := &List{marks: NewColumn[bool](t)}
	t.lists = append(t.lists, l)
	return l
}

// Has reports whether an object in the table is in the list.
func (l *List) Has(o *Object) bool { return l.marks.Get(o) }

// Add reports whether an object in the table was not yet in the list.
func (l *List) Add(o *Object) bool {
	if l.Has(o) {
		return false
	}
	*l.marks.Of(o), l.Objects = true, append(l.Objects, o)
	return true
}

// Sweep visits each object, including any that are added meanwhile, and keeps those that say so.
func (l *List) Sweep(visit func(*Object) (keep bool)) {
	kept := 0
	for i := 0; i < len(l.Objects); i++ {
		if o := l.Objects[i]; visit(o) {
			l.Objects[kept] = o
			kept++
		} else if o.Life != Gone {
			*l.marks.Of(o) = false
		}
	}
	clear(l.Objects[kept:])
	l.Objects = l.Objects[:kept]
}

// Strike has an object count as out of the list, until the next Sweep visits it.
func (l *List) Strike(o *Object) { *l.marks.Of(o) = false }

// Clear empties the list.
func (l *List) Clear() { l.Sweep(func(*Object) bool { return false }) }
