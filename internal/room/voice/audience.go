package voice

import (
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
)

// Audience knows what each of the other players has asked to hear.
type Audience struct{ wishes mesh.Table[proto.Hearing] }

// NewAudience returns one in which all hear all.
func NewAudience(r *mesh.Roster) *Audience {
	return &Audience{mesh.NewTable[proto.Hearing](r, mesh.WhileKnown)}
}

// Take takes a listener's word.
func (a *Audience) Take(listener *mesh.Peer, m proto.Hearing) { *a.wishes.Of(listener) = m }

// Hears reports whether a listener is to be sent a speaker who is so many metres from it.
func (a *Audience) Hears(listener *mesh.Peer, speaker model.ID, distance float32) bool {
	wish := a.wishes.Of(listener)
	return (wish.Range == 0 || distance <= wish.Range) && !wish.Mutes(speaker)
}
