package stream

import (
	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/wire"
)

// Sender is the sending end of a link.
type Sender struct{}

// NewSender returns the sender of self's link to another peer.
func NewSender(g *wire.Grid, self, to authority.PeerID, tickRate float64) *Sender { return &Sender{} }

// Queue asks for the slot's newest record to be delivered.
func (s *Sender) Queue(slot int32, c Class) {}

// Forget stops sending a slot.
func (s *Sender) Forget(slot int32) {}

// SetViewpoint says where the receiver looks from.
func (s *Sender) SetViewpoint(v Viewpoint) {}

// Need says how soon a packet is wanted.
func (s *Sender) Need() Need { return Nothing }

// Append appends a packet's section of records.
func (s *Sender) Append(dst []byte, limit int, seq, tick uint64, src Source) []byte { return dst }

// Acked says that a packet was decoded.
func (s *Sender) Acked(seq uint64) {}

// Lost says that a packet probably did not arrive.
func (s *Sender) Lost(seq uint64) {}

// Backlog counts the records queued as Backlog and not yet acknowledged.
func (s *Sender) Backlog() int { return 0 }

// Receiver is the receiving end of a link.
type Receiver struct{}

// NewReceiver returns the receiver of a link.
func NewReceiver(g *wire.Grid, from, self authority.PeerID, tickRate float64) *Receiver {
	return &Receiver{}
}

// Decode appends a section's updates to dst.
func (r *Receiver) Decode(dst []Update, data []byte, seq, tick uint64) ([]Update, error) {
	return dst, nil
}
