package rendezvous

// Version numbers this protocol. Adding a field or a message does not change
// it, because both ends skip what they do not know.
const Version = 1

// Message is one binary WebSocket message. One of its bodies is set.
type Message struct {
	// Version comes with Hello and Seek. It keeps its key and type in every version.
	Version uint64 `cbor:"v,omitempty"`

	Hello   *Hello   `cbor:"hello,omitempty"`
	Welcome *Welcome `cbor:"welcome,omitempty"`
	Refusal *Refusal `cbor:"refusal,omitempty"`
	// Roster is the whole room, sent whenever it changes.
	Roster []Member `cbor:"roster,omitempty"`
	// Access replaces what came with Welcome, before that expires.
	Access *Access `cbor:"access,omitempty"`
	Signal *Signal `cbor:"signal,omitempty"`
	// Browsers cannot send WebSocket pings, so peers send these.
	Ping bool `cbor:"ping,omitempty"`
	Pong bool `cbor:"pong,omitempty"`

	Seek     *Seek     `cbor:"seek,omitempty"`
	Page     *Page     `cbor:"page,omitempty"`
	Request  *Request  `cbor:"request,omitempty"`
	Standing *Standing `cbor:"standing,omitempty"`
}

// Hello is a peer's first message.
type Hello struct {
	// Key is the secret behind the peer's id: see PeerID.
	Key []byte `cbor:"key"`
	// Token is a room token, or the Ticket of an earlier connection.
	Token string `cbor:"token,omitempty"`
	// Name and Referee count only on a server that asks for no token.
	Name     string `cbor:"name,omitempty"`
	Referee  bool   `cbor:"referee,omitempty"`
	Protocol string `cbor:"protocol,omitempty"`
	Epoch    uint32 `cbor:"epoch,omitempty"`
	Loopback bool   `cbor:"loopback,omitempty"`
	Hubs     Hubs   `cbor:"hubs,omitempty"`
	// Watcher asks only to watch, whatever a token allows. It comes in a Seek.
	Watcher bool `cbor:"watcher,omitempty"`
	// Memo is that of the last Standing.
	Memo []byte `cbor:"memo,omitempty"`
}

// Member is one peer of a room.
type Member struct {
	ID      uint64 `cbor:"id"`
	Name    string `cbor:"name,omitempty"`
	Referee bool   `cbor:"referee,omitempty"`
	// Protocol names what the peer speaks over its links. All of a room's
	// members have the same one.
	Protocol string `cbor:"protocol,omitempty"`
	// Epoch grows each time the peer reconnects, which tells the others that
	// their signals to it may have been lost.
	Epoch uint32 `cbor:"epoch,omitempty"`
	// Loopback says that the peer expects the room to be on one machine.
	Loopback bool `cbor:"loopback,omitempty"`
	Hubs     Hubs `cbor:"hubs,omitempty"`
	// A Watcher has no player's seat. It may not kick, and nor may one whose token says NoKick.
	Watcher bool `cbor:"watcher,omitempty"`
	NoKick  bool `cbor:"no_kick,omitempty"`
}

// Hubs says how a peer stands with them.
type Hubs uint8

const (
	// CanUseHub is a player whose room may move to one. Any other keeps it a mesh.
	CanUseHub Hubs = iota + 1
	// UsesHub is a player whose room has had one, and so needs one.
	UsesHub
	// IsHub is a hub. Only a server's own may say so.
	IsHub
)

// Welcome admits a peer.
type Welcome struct {
	// Roster includes the peer itself.
	Roster []Member `cbor:"roster"`
	Access Access   `cbor:"access"`
	// The first release sends neither of these.
	Abilities []Ability `cbor:"abilities,omitempty"`
	Standing  *Standing `cbor:"standing,omitempty"`
}

// Access is what a peer needs to make links and to come back.
type Access struct {
	Servers   []ICEServer `cbor:"servers,omitempty"`
	RelayOnly bool        `cbor:"relay_only,omitempty"`
	// Ticket lets this peer alone reconnect after its room token has expired.
	Ticket string `cbor:"ticket,omitempty"`
}

// ICEServer is a STUN or TURN server.
type ICEServer struct {
	URL      string `cbor:"url"`
	Username string `cbor:"username,omitempty"`
	Password string `cbor:"password,omitempty"`
}

// Signal carries bytes from one member to another.
type Signal struct {
	// Peer is the addressee on the way to the server, which replaces it with
	// the sender.
	Peer uint64 `cbor:"peer"`
	Data []byte `cbor:"data"`
}

// Negotiation is the Data of a Signal: one step in making a link. Of two
// peers, the one with the lower id offers.
type Negotiation struct {
	// Attempt is at least 1, and higher for each of the offerer's tries.
	Attempt   uint32 `cbor:"attempt,omitempty"`
	Offer     string `cbor:"offer,omitempty"`
	Answer    string `cbor:"answer,omitempty"`
	Candidate string `cbor:"candidate,omitempty"`
	// Direct, with an Offer, tries to replace a relayed link without a relay.
	Direct bool `cbor:"direct,omitempty"`
	// Open tells the offerer that the answerer's end of the link has opened.
	Open bool `cbor:"open,omitempty"`
	// Failed tells the other end not to wait for this attempt.
	Failed bool `cbor:"failed,omitempty"`
	// Request asks the offerer for a new attempt.
	Request bool `cbor:"request,omitempty"`
}

// Refusal is the server's last message on a connection.
type Refusal struct {
	Code   Code   `cbor:"code"`
	Reason string `cbor:"reason"`
}

// Error returns the reason.
func (r *Refusal) Error() string { return r.Reason }

// Code is the kind of a Refusal.
type Code string

// The kinds of refusal.
const (
	CodeVersion     Code = "version"
	CodeToken       Code = "token"
	CodeFull        Code = "full"
	CodeRoomName    Code = "room_name"
	CodeOrigin      Code = "origin"
	CodeConnections Code = "connections"
	CodeMalformed   Code = "malformed"
	CodeTooLarge    Code = "too_large"
	CodeRate        Code = "rate"
	CodeTimeout     Code = "timeout"
	CodeSlow        Code = "slow"
	CodeReplaced    Code = "replaced"
	CodeDraining    Code = "draining"
	CodeSeek        Code = "seek"
	CodeNoRoom      Code = "no_room"
	CodeLocked      Code = "locked"
	CodeBarred      Code = "barred"
	CodeGuesses     Code = "guesses"
)

// Codes lists every Code.
var Codes = []Code{
	CodeVersion, CodeToken, CodeFull, CodeRoomName, CodeOrigin, CodeConnections, CodeMalformed,
	CodeTooLarge, CodeRate, CodeTimeout, CodeSlow, CodeReplaced, CodeDraining,
	CodeSeek, CodeNoRoom, CodeLocked, CodeBarred, CodeGuesses,
}
