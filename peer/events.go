package peer

import (
	"github.com/batonphys/baton/internal/model"
)

// EventKind says what an [Event] reports. Later releases may add kinds.
type EventKind model.EventKind

const (
	// Ready says that we have the whole room, or on a hub all that is in view, and may act.
	// It follows the Spawned events of what was there, and comes again after a freeze. If
	// the room cannot be had whole, a Problem with [ErrPartial] comes first.
	Ready = EventKind(model.Ready)
	// Joined says that Peer is here, or is back.
	Joined = EventKind(model.Joined)
	// Left says that Peer said goodbye, or has not been heard of for a second.
	Left = EventKind(model.Left)
	// Spawned says that Object has appeared, whoever spawned or declared it.
	Spawned = EventKind(model.Spawned)
	// Despawned says that Object has gone. Only a Personal one can come back, or
	// one that is [OutOfView].
	Despawned = EventKind(model.Despawned)
	// Gained says that we own Object. It alternates with Lost.
	Gained = EventKind(model.Gained)
	// Lost says that we no longer do. Peer is the owner now, or is ourselves
	// after a despawn or a freeze.
	Lost = EventKind(model.Lost)
	// Dropped says that Object has left our hand or our keeping, by Peer's earlier
	// grab or steal, by a despawn, or by our own freeze. Lost follows, if it was ours.
	// After a freeze it comes before Ready, while calls still give [ErrNotReady].
	Dropped = EventKind(model.Dropped)
	// Announced says that Peer's Value now stands for the fact Key. It comes again
	// if an earlier announcement turns up.
	Announced = EventKind(model.Announced)
	// Problem reports Err, which no call could return. The room goes on.
	Problem = EventKind(model.Problem)
	// PropertyChanged says that the property Key of Object, of Peer or of the room
	// has gone from Old to Value, either of which is nil if unset. It follows the
	// object's Spawned or the player's Joined, so a late joiner gets one for each.
	PropertyChanged = EventKind(model.PropertyChanged)
	// RefereeChanged says that Peer is the referee of a new term.
	RefereeChanged = EventKind(model.RefereeChanged)
	// Violated says that Peer broke one of the [Limits] or a cooldown, perhaps with
	// Object. Key is the player's name, and Err says what it did. It comes at most
	// once a second for each peer and limit.
	Violated = EventKind(model.Violated)
	// Kicked says that Peer, which may be ourselves, has been put out of the room By another.
	// In a room of protocol 1, the one who is kicked is not told by whom.
	Kicked = EventKind(model.Kicked)
	// SceneChanged says that Peer has changed the scene to the one named Key. It
	// follows the old scene's Despawned events, and precedes the new one's Spawned.
	SceneChanged = EventKind(model.SceneChanged)
	// LinkFailed says that Peer, whom the transport lists, has not been heard of for
	// five seconds, directly or through another player. Key is the player's name.
	// Baton keeps trying, until LinkCleared.
	LinkFailed = EventKind(model.LinkFailed)
	// LinkCleared says that what LinkFailed told of Peer is over: it has been reached, which
	// Joined says too, or is no longer in the room. Key is the player's name.
	LinkCleared = EventKind(model.LinkCleared)
	// OlderRoom says that the room speaks an older protocol than we could, and so
	// do we, for this visit: see [Room.Protocol]. It comes before Ready.
	OlderRoom = EventKind(model.OlderRoom)
	// Redefined says that Object has a new Def: see [Room.Redefine].
	Redefined = EventKind(model.Redefined)
	// Broke says that the joint Object has borne more than it could. It comes once, on every
	// peer that had the joint, and its Despawned follows.
	Broke = EventKind(model.Broke)
	// InView says that Object is not new, but has come into our view of a room on a hub.
	// Its Spawned follows.
	InView = EventKind(model.InView)
	// OutOfView says that Object has not gone, but has left that view. Its Despawned follows.
	OutOfView = EventKind(model.OutOfView)
)

// String returns the kind's name in lower case.
func (k EventKind) String() string { return model.EventKind(k).String() }

// Event is something that a game may react to. Its Kind says which fields are set.
type Event struct {
	Kind       EventKind
	Peer       ID
	Object     ObjectID
	Key        string
	Value, Old []byte
	Err        error
	// By is who kicked.
	By ID
}

// Events appends what has happened since the last call, in order. Up to 262,144
// events wait; past that, a Problem says how many were dropped.
func (r *Room) Events(dst []Event) []Event { return r.calls.Events(dst) }

func (c *core) Events(dst []Event) []Event {
	c.Local.Events(func(e model.Event) {
		if e.Kind == model.Violated || e.Kind == model.LinkFailed || e.Kind == model.LinkCleared {
			e.Key = c.members.find(e.Peer).Name
		}
		dst = append(dst, Event{EventKind(e.Kind), e.Peer, e.Object, e.Key, e.Value, e.Old, e.Err, e.By})
	})
	return dst
}
