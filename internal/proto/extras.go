package proto

import (
	"encoding/binary"
	"math"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
)

// MaxMarks is the most marks in a record.
const MaxMarks = 16

// Extras is what version 2 adds to a record. Few records have any, and they are sent
// only when they change.
type Extras struct {
	// Carrier is the object in whose frame the state is. An Attached object is fixed
	// there, and any other only stands on it.
	Carrier  model.ObjectID
	Attached bool
	// Kept says that the record is Held by no hand.
	Kept bool
	// Pushed says that the state has all of its owner's impulses up to its tick, and
	// Marks which of the other peers' it has.
	Pushed bool
	Marks  []Mark
	// Drive is how hard its player keeps pushing it, while that matters to another.
	Drive Drive
	// Revision counts the changes to the definition.
	Revision uint64
	// Parent is the object that it replaced, at the room time ParentAt in milliseconds.
	Parent   model.ObjectID
	ParentAt int64
	// Control is a joint's, in place of its definition's, unless it is nil. Nothing writes through it.
	Control *model.Control
}

// Drive is an acceleration, in steps of driveStep along each of the world's axes.
type Drive [3]int8

const driveStep = 0.2

// MaxDrive is the greatest along an axis, in m/s².
const MaxDrive = 127 * driveStep

// DriveOf returns the nearest to an acceleration.
func DriveOf(a geom.Vec3) (d Drive) {
	for i, x := range [...]float32{a.X, a.Y, a.Z} {
		d[i] = int8(math.Round(float64(min(max(x, -MaxDrive), MaxDrive)) / driveStep))
	}
	return d
}

// Acceleration returns it in m/s².
func (d Drive) Acceleration() geom.Vec3 {
	return geom.V(float32(d[0]), float32(d[1]), float32(d[2])).Scale(driveStep)
}

// Mark says that a state has a peer's impulses up to a number.
type Mark struct {
	Peer   model.ID
	Number uint64
}

// The first is also wire.Record.Relative's.
const (
	hasCarrier byte = 1 << iota
	isAttached
	isKept
	isPushed
	hasRevision
	hasParent
	hasDrive
	hasControl
)

// String returns the bytes, of which the zero value has none.
func (e *Extras) String() string {
	var none model.ObjectID
	flags := flagIf(e.Carrier != none, hasCarrier) | flagIf(e.Attached, isAttached) | flagIf(e.Kept, isKept) | flagIf(e.Pushed, isPushed) |
		flagIf(e.Revision != 0, hasRevision) | flagIf(e.Parent != none, hasParent) | flagIf(e.Drive != Drive{}, hasDrive) |
		flagIf(e.Control != nil, hasControl)
	if flags == 0 && len(e.Marks) == 0 {
		return ""
	}
	b := append(make([]byte, 0, 64), flags)
	if e.Carrier != none {
		b = appendObject(b, e.Carrier)
	}
	if e.Revision != 0 {
		b = binary.AppendUvarint(b, e.Revision)
	}
	if e.Parent != none {
		b = binary.AppendVarint(appendObject(b, e.Parent), e.ParentAt)
	}
	if e.Drive != (Drive{}) {
		b = append(b, byte(e.Drive[0]), byte(e.Drive[1]), byte(e.Drive[2]))
	}
	if e.Control != nil {
		b = appendControl(b, e.Control)
	}
	for _, m := range e.Marks {
		b = binary.AppendUvarint(binary.LittleEndian.AppendUint64(b, uint64(m.Peer)), m.Number)
	}
	return string(b)
}

// Parse reads what String returned.
func (e *Extras) Parse(s string) error {
	if *e = (Extras{}); s == "" {
		return nil
	}
	c := cursor{data: []byte(s)}
	flags := c.u8()
	e.Attached, e.Kept, e.Pushed = flags&isAttached != 0, flags&isKept != 0, flags&isPushed != 0
	if flags&hasCarrier != 0 {
		e.Carrier = c.object()
	}
	if flags&hasRevision != 0 {
		e.Revision = c.uvarint()
	}
	if flags&hasParent != 0 {
		e.Parent, e.ParentAt = c.object(), c.varint()
	}
	if flags&hasDrive != 0 {
		e.Drive = Drive{int8(c.u8()), int8(c.u8()), int8(c.u8())}
	}
	if flags&hasControl != 0 {
		e.Control = c.control()
	}
	for len(c.data) > 0 {
		m := Mark{Peer: model.ID(c.u64()), Number: c.uvarint()}
		c.bad, e.Marks = c.bad || m.Number > LastImpulse(MaxTick), append(e.Marks, m)
	}
	carried, born := e.Carrier.Counter != 0, e.Parent != model.ObjectID{}
	return c.done(len(e.Marks) <= MaxMarks && carried == (flags&hasCarrier != 0) && born == (flags&hasParent != 0) && (carried || !e.Attached) && e.Revision < 1<<48)
}

// Mark returns the number of the last of a peer's impulses that Marks has, or zero.
func (e *Extras) Mark(peer model.ID) uint64 {
	for _, m := range e.Marks {
		if m.Peer == peer {
			return m.Number
		}
	}
	return 0
}

// SetMark sets it, in marks of e's own. If they are full, the one that was set longest ago goes.
func (e *Extras) SetMark(peer model.ID, number uint64) {
	var marks []Mark
	for _, m := range e.Marks {
		if m.Peer != peer {
			marks = append(marks, m)
		}
	}
	marks = append(marks, Mark{peer, number})
	e.Marks = marks[max(len(marks)-MaxMarks, 0):]
}
