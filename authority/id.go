package authority

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
)

// PeerID names one run of one peer. It is random and new on every start, since
// a reused id could give one version to two states. Zero is nobody.
type PeerID uint64

// String returns the id as 16 hexadecimal digits.
func (p PeerID) String() string { return fmt.Sprintf("%016x", uint64(p)) }

// ObjectID names an object on every peer, and is never reused. The zero value
// names none.
type ObjectID struct {
	// Spawner is the peer that made the object, or zero for a scene object.
	Spawner PeerID
	// Counter counts the spawner's objects from 1, or hashes a scene object's name.
	Counter uint64
}

// Named returns the id of the scene object with this name.
func Named(name string) ObjectID {
	sum := sha256.Sum256([]byte(name))
	return ObjectID{Counter: max(1, binary.LittleEndian.Uint64(sum[:]))}
}

// Compare orders ids: it returns -1, 0 or +1.
func (o ObjectID) Compare(p ObjectID) int {
	return cmp.Or(cmp.Compare(o.Spawner, p.Spawner), cmp.Compare(o.Counter, p.Counter))
}

// String returns "scene/HASH" or "SPAWNER/COUNTER".
func (o ObjectID) String() string {
	if o.Spawner == 0 {
		return fmt.Sprintf("scene/%016x", o.Counter)
	}
	return fmt.Sprintf("%v/%d", o.Spawner, o.Counter)
}
