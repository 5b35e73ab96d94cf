package stream

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/proto/wire"
)

// Source is the table of records that a Sender reads. Slots are small, dense
// numbers, and may be reused after [Sender.Forget].
type Source interface {
	// Record returns the slot's newest record.
	Record(slot int32) *wire.Record
	// Pose returns the pose that the record's state was quantised from. It is
	// asked only of moving objects that the sender owns, whose records are of
	// the packet's tick. Knowing it, the sender can spend the whole precision
	// on leaving bodies out.
	Pose(slot int32) geom.Pose
	// Body returns the radius that holds the body, or 0, and whether gravity leaves it alone.
	// It is asked when Pose may be.
	Body(slot int32) (reach float32, floats bool)
}

// Class says how a record competes for room in a packet.
type Class uint8

const (
	// Normal records go by error, distance and time waited.
	Normal Class = iota
	// Vital records go first: hands, heads and held objects.
	Vital
	// Backlog records repair or fill the receiver's copy of the room. They go
	// nearest first, in the room that live motion leaves, and never starve.
	Backlog
)

// Posting is a record that has changed, for [Sender.QueueAll].
type Posting struct {
	Slot  int32
	Class Class // not Backlog
	// Meta is the record's, hashed once for all links.
	Meta uint64
}

// Viewpoint is where the receiver looks from.
type Viewpoint struct {
	Position geom.Vec3
	// Radius bounds the area of interest. At 0, everything is of interest.
	Radius float32
	Known  bool
}

// Need says how soon a Sender wants a packet.
type Need uint8

const (
	// Nothing is waiting.
	Nothing Need = iota
	// Bulk is backlog alone. It is in no hurry, and wastes least in large packets.
	Bulk
	// Motion wants packets at the usual pace.
	Motion
	// Urgent wants one in this tick: a claim, grab, release, teleport, wake or
	// new object has not been sent yet.
	Urgent
)

// Update is what a packet says of one object.
type Update struct {
	Record wire.Record
	// Predicted marks a body that was on course, or was only nudged. Its state is
	// for the packet's tick, and within the precision of the owner's pose, but is
	// not the state that its version names.
	Predicted bool
}
