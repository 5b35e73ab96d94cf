package rendezvous

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The lobby's limits.
const (
	MaxProperties    = 16
	MaxPropertyBytes = 1024 // of all a listing's keys and values
	DefaultPage      = 20
	MaxPage          = 50
	MaxKicks         = 16 // in a Request
)

// Seek is a first message that asks for more than a Hello can. A server that knows of no such
// thing refuses it as malformed, where it would skip a new field of a Hello and let the peer in.
type Seek struct {
	Hello Hello `cbor:"hello"`
	Way   Way   `cbor:"way,omitempty"`
	// Listing is the room to create, or has the code of the one to join.
	Listing Listing `cbor:"listing,omitempty"`
	Query   Query   `cbor:"query,omitempty"`
}

// Way says what a Seek asks for. For all but the first, the URL names a lobby.
type Way string

// The ways.
const (
	ByName Way = ""
	ByCode Way = "code"
	Create Way = "create"
	Match  Way = "match"
	List   Way = "list"
)

// Listing describes a lobby's room. Package peer documents the fields.
type Listing struct {
	Code       string            `cbor:"code,omitempty"`
	Players    int               `cbor:"players,omitempty"`
	Watchers   int               `cbor:"watchers,omitempty"`
	Size       int               `cbor:"size,omitempty"`
	Listed     bool              `cbor:"listed,omitempty"`
	Locked     bool              `cbor:"locked,omitempty"`
	Properties map[string]string `cbor:"properties,omitempty"`
}

// Query picks among the public rooms. Package peer documents the fields.
type Query struct {
	Size       int               `cbor:"size,omitempty"`
	Properties map[string]string `cbor:"properties,omitempty"`
	Vacant     bool              `cbor:"vacant,omitempty"`
	After      string            `cbor:"after,omitempty"`
	Limit      int               `cbor:"limit,omitempty"`
}

// Page answers a List, and ends the connection.
type Page struct {
	Rooms []Listing `cbor:"rooms,omitempty"`
	Total int       `cbor:"total"`
	Next  string    `cbor:"next,omitempty"`
}

// Standing tells a member how its room stands, whenever that changes and after each Request.
type Standing struct {
	// Listing has no Code outside a lobby, and never counts: the roster does.
	Listing Listing `cbor:"listing,omitempty"`
	// Memo is for the member's next Hello. It tells a server that has restarted all that it knew.
	Memo []byte `cbor:"memo,omitempty"`
	// Done is the Number of the member's last Request, and Denied why some of that was not done.
	Done   uint64 `cbor:"done"`
	Denied string `cbor:"denied,omitempty"`
}

// Request is what a member asks of the server in play.
type Request struct {
	Number uint64 `cbor:"number"`
	// Sets says which fields of the Listing to take, so that it undoes no other member's change.
	Sets    Fields  `cbor:"sets,omitempty"`
	Listing Listing `cbor:"listing,omitempty"`
	Kicks   []Kick  `cbor:"kicks,omitempty"`
}

// Fields is a set of those of a Listing that can change.
type Fields uint8

// The fields.
const (
	FieldListed Fields = 1 << iota
	FieldLocked
	FieldProperties
)

// Kick names a peer that has been kicked. It has the player too, who may have left the server to dodge the bar.
type Kick struct {
	Peer   uint64 `cbor:"peer"`
	Player string `cbor:"player,omitempty"`
}

// Ability is something that not every server can do.
type Ability string

// The abilities.
const (
	HasLobby Ability = "lobby"
	HasRoles Ability = "roles"
)

// Take copies some fields from another listing.
func (l *Listing) Take(fields Fields, from Listing) {
	if fields&FieldListed != 0 {
		l.Listed = from.Listed
	}
	if fields&FieldLocked != 0 {
		l.Locked = from.Locked
	}
	if fields&FieldProperties != 0 {
		l.Properties = from.Properties
	}
}

// Differs returns the fields in which two listings do.
func (l Listing) Differs(other Listing) (fields Fields) {
	if l.Listed != other.Listed {
		fields |= FieldListed
	}
	if l.Locked != other.Locked {
		fields |= FieldLocked
	}
	if !maps.Equal(l.Properties, other.Properties) {
		fields |= FieldProperties
	}
	return fields
}

// Fits reports whether a room has the size and the properties that are asked for.
func (q *Query) Fits(l *Listing) bool {
	for key, value := range q.Properties {
		if l.Properties[key] != value {
			return false
		}
	}
	return q.Size == 0 || q.Size == l.Size
}

// Check reports what is wrong with s, but for its Hello and a code.
func (s *Seek) Check() error {
	switch q := &s.Query; {
	case s.Way != ByName && s.Way != ByCode && s.Way != Create && s.Way != Match && s.Way != List:
		return errors.New("no such way to a room is known here")
	case s.Way == Create && s.Hello.Watcher:
		return errors.New("a watcher cannot create a room")
	case q.Limit < 0 || q.Limit > MaxPage:
		return fmt.Errorf("a page has up to %d rooms, not %d", MaxPage, q.Limit)
	}
	return errors.Join(s.Listing.Check(), Listing{Size: s.Query.Size, Properties: s.Query.Properties}.Check())
}

// Check reports what is wrong with the fields that a game sets.
func (l Listing) Check() error {
	if l.Size != 0 && (l.Size < 2 || l.Size > MaxPlayers) {
		return fmt.Errorf("a room's size is from 2 to %d, not %d", MaxPlayers, l.Size)
	}
	bytes := 0
	for key, value := range l.Properties {
		if key == "" || !isText(key) || !isText(value) {
			return errors.New("a listing's properties are UTF-8 text with no control characters, and no key is empty")
		}
		bytes += len(key) + len(value)
	}
	if len(l.Properties) > MaxProperties || bytes > MaxPropertyBytes {
		return fmt.Errorf("a listing has at most %d properties of %d bytes in all, not %d of %d", MaxProperties, MaxPropertyBytes, len(l.Properties), bytes)
	}
	return nil
}

func isText(s string) bool { return utf8.ValidString(s) && !strings.ContainsFunc(s, unicode.IsControl) }
