package peer

import (
	"github.com/batonphys/baton/authority"
)

// ID names one run of one peer. It is random and new on every start: a player's
// identity belongs to the game. Zero is nobody.
type ID = authority.PeerID

const (
	// MaxPacket is the most bytes that a Session sends in one packet.
	MaxPacket = 1100
	// MaxPeers is the most players in a room that has no hub. Up to 8 watchers come on top.
	MaxPeers = 16
)

// Transport moves packets between the peers of a room. It may lose, repeat and
// reorder them. A Session calls it from the game's goroutine, so no method may
// wait on the network.
type Transport interface {
	// Self returns our id, which must be random, not zero, and never used before.
	Self() ID
	// Members appends the peers believed to be in the room, ourselves included,
	// linked yet or not. A joiner that finds no other starts the room alone.
	Members(dst []Member) []Member
	// Send sends a packet, which is valid only during the call.
	Send(to ID, packet []byte) error
	// Receive copies a waiting packet into buf, which holds MaxPacket bytes.
	Receive(buf []byte) (from ID, n int, ok bool)
	// Close lets what was sent go out, if it can, and frees the transport.
	Close() error
}

// Member is a peer as a Transport knows it.
type Member struct {
	ID ID
	// Name and Referee come from the player's room token, or else from its
	// [Network]. Two players may have the same name.
	Name    string
	Referee bool
	Route   Route
	// Backlogged says that the transport's own buffer for this peer is full.
	Backlogged bool
	// WireBytes counts all that has been sent to this peer, with every header
	// and repeat, so that budgets hold. If it is zero, the cost is estimated.
	WireBytes uint64
	// Hub says that it is no player, but a hub of package hub. Once one is listed, the room
	// runs on that. [Room.Members] leaves hubs out.
	Hub bool
	// Watcher says that it only watches. It takes no player's seat, has no avatar, and can change
	// nothing: such calls give [ErrNotAllowed], and the others take nothing from it but messages
	// and voice. It is not [Ready] until a player or a hub has given it the room.
	Watcher bool
	// NoKick says that its token does not let it kick.
	NoKick bool
}

//go:generate go tool -modfile=../tools/go.mod stringer -linecomment -type Route -output names.go

// Route says how packets reach a peer.
type Route uint8

// The routes.
const (
	// Unlinked is no route, or none yet.
	Unlinked Route = iota // unlinked
	// Direct goes straight to the peer.
	Direct // direct
	// Relayed goes through a TURN server.
	Relayed // relayed
	// Forwarded goes through another player. Only a Session reports it.
	Forwarded // forwarded
	// ViaHub goes through the room's hub. Only a Session reports it.
	ViaHub // via hub
)
