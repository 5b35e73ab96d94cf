package replay

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// shot is an entry on the track of pictures, and says one thing. The game's own
// types go by the names of their fields, so they may gain more.
type shot struct {
	// Frame ends an update.
	Frame *frame `cbor:"1,keyasint,omitempty"`
	Event *event `cbor:"2,keyasint,omitempty"`
	// Definition is a peer.Def. They are numbered from 1 as they come.
	Definition cbor.RawMessage `cbor:"3,keyasint,omitempty"`
	// Scenery has been added as Body. With no Scenery, Body has been removed.
	Scenery *physics.BodyDef `cbor:"4,keyasint,omitempty"`
	Body    physics.BodyID   `cbor:"5,keyasint,omitempty"`
}

// frame is what was drawn after an update.
type frame struct {
	// Elapsed is the game's time since its first update.
	Elapsed time.Duration `cbor:"1,keyasint,omitempty"`
	// The objects' times count from Elapsed plus Offset.
	Offset time.Duration `cbor:"2,keyasint,omitempty"`
	// Objects, Avatars and Controls are a [table]'s edits, which in a Key frame start from no rows.
	Key      bool   `cbor:"3,keyasint,omitempty"`
	Objects  []byte `cbor:"4,keyasint,omitempty"`
	Avatars  []byte `cbor:"5,keyasint,omitempty"`
	Controls []byte `cbor:"6,keyasint,omitempty"`
}

// object is a row of the table of objects.
type object struct {
	peer.View
	DefinitionNumber int // zero if it could not be read
	Carrier          peer.ObjectID
}

func (o object) key() peer.ObjectID { return o.Object }

// avatar is a row of the table of avatars.
type avatar struct{ peer.Avatar }

func (a avatar) key() peer.ObjectID { return peer.ObjectID{Spawner: a.Peer} }

// control is a row of the table of controls, which has the joints whose control has been set.
type control struct {
	Object peer.ObjectID
	physics.JointControl
}

func (c control) key() peer.ObjectID { return c.Object }

// event is a peer.Event with an error that can be stored.
type event struct {
	peer.Event
	Err *fault `cbor:",omitempty"`
}

func toEvent(e peer.Event) *event {
	if e.Err == nil {
		return &event{Event: e}
	}
	f := &fault{Words: e.Err.Error()}
	for _, name := range slices.Sorted(maps.Keys(sentinels)) {
		if errors.Is(e.Err, sentinels[name]) {
			f.Causes = append(f.Causes, name)
		}
	}
	return &event{e, f}
}

func (e *event) restore() peer.Event {
	if e.Err != nil {
		e.Event.Err = e.Err
	}
	return e.Event
}

// fault is an error's words, and the names of the sentinels that it wraps.
type fault struct {
	Words  string
	Causes []string
}

func (f *fault) Error() string { return f.Words }

func (f *fault) Is(target error) bool {
	return slices.ContainsFunc(f.Causes, func(name string) bool { return sentinels[name] == target })
}

var sentinels = map[string]error{
	"Closed": peer.ErrClosed, "Conflict": peer.ErrConflict, "Cooldown": peer.ErrCooldown, "Held": peer.ErrHeld,
	"Incompatible": peer.ErrIncompatible, "Invalid": peer.ErrInvalid, "Limit": peer.ErrLimit, "NotFound": peer.ErrNotFound,
	"NotHeld": peer.ErrNotHeld, "NotOwner": peer.ErrNotOwner, "NotReady": peer.ErrNotReady, "Partial": peer.ErrPartial,
	"QueueFull": peer.ErrQueueFull, "Refused": peer.ErrRefused, "RoomFull": peer.ErrRoomFull, "Token": peer.ErrToken,
	"Unreachable": peer.ErrUnreachable, "Version": peer.ErrVersion,
	"Barred": peer.ErrBarred, "Locked": peer.ErrLocked, "NoRoom": peer.ErrNoRoom, "NotAllowed": peer.ErrNotAllowed,
}
