package peer

import "github.com/batonphys/baton/internal/replica"

// EventKind says what an [Event] reports. Later releases may add kinds.
type EventKind uint8

const (
	// Ready says that we have the whole room, and may act. It follows the
	// Spawned events of what was there, and comes again after a freeze.
	Ready = EventKind(replica.Ready)
	// Joined says that Peer is here, or is back.
	Joined = EventKind(replica.Joined)
	// Left says that Peer said goodbye, or has not been heard of for a second.
	Left = EventKind(replica.Left)
	// Spawned says that Object has appeared, whoever spawned or declared it.
	Spawned = EventKind(replica.Spawned)
	// Despawned says that Object has gone. Only a Personal one can come back.
	Despawned = EventKind(replica.Despawned)
	// Gained says that we own Object. It alternates with Lost.
	Gained = EventKind(replica.Gained)
	// Lost says that we no longer do. Peer is the owner now, or is ourselves
	// after a despawn or a freeze.
	Lost = EventKind(replica.Lost)
	// Dropped says that Object has left our hand, by Peer's earlier grab or
	// steal, by a despawn, or by our own freeze. Lost follows.
	Dropped = EventKind(replica.Dropped)
	// Announced says that Peer's Value now stands for the fact Key. It comes again
	// if an earlier announcement turns up.
	Announced = EventKind(replica.Announced)
	// Problem reports Err, which no call could return. The room goes on.
	Problem = EventKind(replica.Problem)
)

// String returns the kind's name in lower case.
func (k EventKind) String() string {
	return nameOf(k, "none", "ready", "joined", "left", "spawned", "despawned", "gained", "lost", "dropped", "announced", "problem")
}

// Event is something that a game may react to. Its Kind says which fields are set.
type Event struct {
	Kind   EventKind
	Peer   ID
	Object Object
	Key    string
	Value  []byte
	Err    error
}

// Events appends what has happened since the last call, in order. Up to 262,144
// events wait; past that, a Problem says how many were dropped.
func (s *Session) Events(dst []Event) []Event {
	for _, e := range s.replica.Events() {
		dst = append(dst, Event{EventKind(e.Kind), e.Peer, e.Object, e.Key, e.Value, e.Err})
	}
	return dst
}
