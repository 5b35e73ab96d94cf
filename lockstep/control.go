package lockstep

import (
	"github.com/fxamacker/cbor/v2"

	"github.com/batonphys/baton/peer"
)

// The kinds of control message.
const (
	kindPrepare = iota + 1
	kindPromise
	kindPropose
	kindAccepted
	kindDecided
	kindResign
	kindFetch
	kindPiece
)

// control is a reliable message. Its Kind says which fields are set.
type control struct {
	Kind  int    `cbor:"1,keyasint"`
	Match uint32 `cbor:"2,keyasint,omitempty"`
	Epoch uint64 `cbor:"3,keyasint,omitempty"`

	Ballot   ballot  `cbor:"4,keyasint,omitzero"`
	Accepted ballot  `cbor:"5,keyasint,omitzero"`
	Change   *change `cbor:"6,keyasint,omitempty"`
	Leavers  seats   `cbor:"7,keyasint,omitempty"`
	Tails    []tail  `cbor:"8,keyasint,omitempty"`
	Tick     uint64  `cbor:"9,keyasint,omitempty"`

	Fetch uint64 `cbor:"10,keyasint,omitempty"`
	Left  int    `cbor:"11,keyasint,omitempty"`
	Data  []byte `cbor:"12,keyasint,omitempty"`
}

var decoder, _ = cbor.DecOptions{MaxArrayElements: 256, MaxMapPairs: 32, MaxNestedLevels: 8}.DecMode()

func encode(v any) []byte {
	data, _ := cbor.Marshal(v) // our own types always encode
	return data
}

// tell sends a control message about the present epoch. One that cannot be
// queued is like one that is very late, which every caller allows for.
func (m *Match) tell(to peer.ID, c control) bool {
	if c.Kind != kindDecided {
		c.Match, c.Epoch = m.id, m.epoch
	}
	if to == m.self {
		return m.act(to, &c)
	}
	return m.room.Send(peer.Message{To: to, Topic: topicControl, Data: encode(c)}) == nil
}

// broadcast tells every peer, and ourselves last, since that may end the epoch.
func (m *Match) broadcast(c control) {
	for _, r := range m.remotes {
		if r.heard {
			m.tell(r.id, c)
		}
	}
	m.tell(m.self, c)
}

func (m *Match) takeControl(from peer.ID, data []byte) bool {
	var c control
	return decoder.Unmarshal(data, &c) == nil && m.act(from, &c)
}

// act reports whether the message made sense. One that is out of date does.
func (m *Match) act(from peer.ID, c *control) bool {
	switch c.Kind {
	case kindFetch:
		m.startUpload(m.remote(from), c.Fetch)
		return true
	case kindPiece:
		return m.takePiece(from, c)
	}
	t := m.seated(from)
	if c.Match != m.id || t == nil {
		return true
	}
	if c.Kind == kindResign {
		t.resigned = t.resigned || c.Tick == t.From
		return true
	}
	if c.Epoch != m.epoch {
		return true
	}
	if c.Change != nil && !m.possible(c.Change) || c.Ballot.Round >= maxTick {
		return false
	}
	switch {
	case c.Kind == kindPrepare && c.Ballot.Peer == from:
		m.promise(c)
	case c.Kind == kindPromise:
		return m.takePromise(t, c)
	case c.Kind == kindPropose && c.Ballot.Peer == from && c.Change != nil:
		m.accept(c)
	case (c.Kind == kindAccepted || c.Kind == kindDecided) && c.Change != nil:
		m.learn(t, c)
	default:
		return false
	}
	return true
}
