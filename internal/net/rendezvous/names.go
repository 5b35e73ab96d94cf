package rendezvous

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// Limits that both ends know.
const (
	MaxMembers  = 16  // of a mesh
	MaxPlayers  = 256 // of a room on a hub
	MaxRoomName = 64  // bytes
	MaxName     = 128 // bytes, of a player's name and of a protocol's
	KeySize     = 16
	// Watchers come on top of the players. A mesh's peers can report on 24 others.
	MaxWatchers    = 8
	MaxHubWatchers = 64
)

// PeerID derives a peer's id from its secret key. Every member learns the id,
// but only its owner can present the key, so a server that has restarted and
// remembers nothing can still tell a returning peer from an impostor.
func PeerID(key []byte) uint64 {
	sum := sha256.Sum256(key)
	return max(1, binary.BigEndian.Uint64(sum[:]))
}

// RoomOf returns the room that a URL's path names.
func RoomOf(path string) (room string, ok bool) {
	const marker = "/rooms/"
	at := strings.LastIndex(path, marker)
	if at < 0 {
		return "", false
	}
	return path[at+len(marker):], true
}

// CheckRoom reports whether name may name a room.
func CheckRoom(name string) error {
	foreign := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	}
	// Dots alone would be taken out of a path by browsers and proxies.
	if len(name) > MaxRoomName || strings.Trim(name, ".") == "" || strings.ContainsFunc(name, foreign) {
		return fmt.Errorf("a room's name is 1 to %d ASCII letters, digits, '.', '_' or '-'", MaxRoomName)
	}
	return nil
}

// CheckName reports whether name may name a player.
func CheckName(name string) error {
	if len(name) > MaxName {
		return fmt.Errorf("a name has at most %d bytes, not %d", MaxName, len(name))
	}
	if !isText(name) {
		return errors.New("a name is UTF-8 text with no control characters")
	}
	return nil
}

// Check reports what is wrong with h.
func (h *Hello) Check() error {
	if len(h.Key) != KeySize {
		return fmt.Errorf("the key has %d bytes, not %d", len(h.Key), KeySize)
	}
	if err := CheckName(h.Protocol); err != nil {
		return fmt.Errorf("protocol: %w", err)
	}
	if err := CheckName(h.Name); err != nil {
		return fmt.Errorf("player: %w", err)
	}
	return nil
}
