package model

import (
	"fmt"

	"github.com/batonphys/baton/authority"
)

// The limits on an entry.
const (
	MaxKey   = 256
	MaxValue = 16 << 10
)

// The kinds of entry. Packets and saved rooms hold these numbers.
const (
	FactEntry byte = iota + 1
	PropertyEntry
	WalkEntry
	TermEntry
	KickEntry
	SceneEntry
	FingersEntry
)

// Key names an entry. Its scope is an object, a player (a spawner with no
// counter) or the room (zero).
type Key struct {
	Kind  byte
	Scope ObjectID
	Name  string
}

// Entry is a shared value that is not motion. Like a record, it is replaced by
// a higher version, whoever sends that, and repair finds what was missed.
type Entry struct {
	Key
	Version authority.Version
	Value   []byte
}

// OfPlayers reports whether an entry is about who plays, and so outlasts a scene
// and is not saved.
func (k Key) OfPlayers() bool { return k.Kind == TermEntry || k.Kind == KickEntry }

// Check reports what makes an entry impossible in any room.
func (e *Entry) Check() error {
	ofRoom, ofObject := e.Scope == ObjectID{}, e.Scope.Counter != 0
	switch {
	case e.Name == "":
		return fmt.Errorf("%w: the key is empty", ErrInvalid)
	case len(e.Name) > MaxKey:
		return fmt.Errorf("%w: the key has %d bytes, and the most is %d", ErrLimit, len(e.Name), MaxKey)
	case len(e.Value) > MaxValue:
		return fmt.Errorf("%w: the value has %d bytes, and the most is %d", ErrLimit, len(e.Value), MaxValue)
	case !e.Version.Plausible(e.Version):
		return fmt.Errorf("%w: an impossible version", ErrInvalid)
	case e.Kind == PropertyEntry, ofObject && (e.Kind == WalkEntry || e.Kind == FingersEntry),
		ofRoom && (e.Kind == FactEntry || e.Kind == SceneEntry || e.OfPlayers()):
		return nil
	}
	return fmt.Errorf("%w: an entry of kind %d on %v", ErrInvalid, e.Kind, e.Scope)
}
