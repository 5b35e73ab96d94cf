package model

import "fmt"

//go:generate go tool -modfile=../../tools/go.mod stringer -linecomment -type EventKind,Action -output names.go

// EventKind says what an Event reports.
type EventKind uint8

// The kinds of event.
const (
	noEvent         EventKind = iota // none
	Ready                            // ready
	Joined                           // joined
	Left                             // left
	Spawned                          // spawned
	Despawned                        // despawned
	Gained                           // gained
	Lost                             // lost
	Dropped                          // dropped
	Announced                        // announced
	Problem                          // problem
	PropertyChanged                  // property changed
	RefereeChanged                   // referee changed
	Violated                         // violated
	Kicked                           // kicked
	SceneChanged                     // scene changed
	LinkFailed                       // link failed
	OlderRoom                        // older room
	Redefined                        // redefined
	Broke                            // broke
	InView                           // in view
	OutOfView                        // out of view
	LinkCleared                      // link cleared
)

// Event is something that a game may react to. Its Kind says which fields are set.
type Event struct {
	Kind       EventKind
	Peer       ID
	Object     ObjectID
	Key        string
	Value, Old []byte
	Err        error
	By         ID
}

// MaxEvents is how many events wait for a game that does not take them.
const MaxEvents = 4 * MaxObjects

// Journal keeps the events and the counts that the game has yet to ask for.
type Journal struct {
	Transfers, ContestedClaims, ContestedGrabs, Damaged, Refused uint64

	waiting []Event // at most MaxEvents
	lost    int
}

// Emit queues an event.
func (j *Journal) Emit(e Event) {
	if len(j.waiting) >= MaxEvents {
		j.lost++
		return
	}
	j.waiting = append(j.waiting, e)
}

// Events yields the waiting events, and forgets them.
func (j *Journal) Events(yield func(Event)) {
	for _, e := range j.waiting {
		yield(e)
	}
	if j.lost > 0 {
		yield(Event{Kind: Problem, Err: fmt.Errorf("%w: %d events were dropped; call Events every frame", ErrLimit, j.lost)})
	}
	clear(j.waiting)
	// The burst that joining brings should not be paid for for good.
	if j.waiting, j.lost = j.waiting[:0], 0; cap(j.waiting) > 1024 {
		j.waiting = nil
	}
}
