package proto

import (
	"encoding/binary"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto/wire"
)

const (
	// MinTickRate is the fewest ticks a second that a peer may have.
	MinTickRate = 10
	// MaxTickRate is the most.
	MaxTickRate = 1000
	// MaxTick is far past any real tick, and still converts to a time.
	MaxTick = 1 << 36

	flagGoodbye, flagSpectator, flagKicked byte = 1 << 3, 1 << 4, 1 << 5
)

// Hello starts a link, probes it, or ends it. In every version it begins with its
// kind and the version, and is sealed with the seed 0.
type Hello struct {
	Progress
	Goodbye, Spectator bool
	Kicked             bool // the receiver is
	From               model.ID
	Tick               uint64
	Rate               int
	// Birth tells one life of a link from the next. Echo is the receiver's, if known.
	Birth, Echo uint64
	Scene       model.SceneID
	Precision   wire.Precision
	Gravity     geom.Vec3
	// Offer is the newest version that the sender could change to, or zero once it
	// has settled on one. A peer of the first release skips it.
	Offer model.Protocol
	// KickedBy is who did it, or zero if that was the sender. Version 1 does not say.
	KickedBy model.ID
}

// VersionOf returns the version of an unsealed hello, or zero if it has none.
func VersionOf(hello []byte) model.Protocol {
	c := cursor{data: hello}
	return model.Protocol(c.fixed(2) >> 8)
}

// Append appends the hello, unsealed.
func (h *Hello) Append(b []byte, v model.Protocol) []byte {
	first := h.first(KindHello) | flagIf(h.Goodbye, flagGoodbye) | flagIf(h.Spectator, flagSpectator) | flagIf(h.Kicked, flagKicked)
	b = binary.LittleEndian.AppendUint64(append(b, first, byte(v)), uint64(h.From))
	b = appendUvarints(b, h.Tick, uint64(h.Rate), h.Birth, h.Echo, h.Scene.Count, uint64(h.Scene.By))
	b = appendVecs(appendFloats(b, h.Precision.Position, h.Precision.Rotation), h.Gravity)
	if h.Offer != 0 || h.KickedBy != 0 {
		b = append(b, byte(h.Offer))
	}
	if h.KickedBy != 0 {
		b = binary.LittleEndian.AppendUint64(b, uint64(h.KickedBy))
	}
	return b
}

// Parse reads an unsealed hello.
func (h *Hello) Parse(b []byte, _ model.Protocol) error {
	c := cursor{data: b}
	first := byte(c.fixed(2))
	*h = Hello{
		Progress: progressIn(first), Goodbye: first&flagGoodbye != 0, Spectator: first&flagSpectator != 0, Kicked: first&flagKicked != 0,
		From: model.ID(c.u64()), Tick: c.uvarint(), Rate: int(min(c.uvarint(), MaxTickRate+1)), Birth: c.uvarint(), Echo: c.uvarint(),
		Scene:     model.SceneID{Count: c.uvarint(), By: model.ID(c.uvarint())},
		Precision: wire.Precision{Position: c.f32(), Rotation: c.f32()}, Gravity: c.vec3(),
	}
	if len(c.data) > 0 {
		h.Offer = model.Protocol(c.u8())
	}
	if h.Kicked && len(c.data) >= 8 {
		h.KickedBy = model.ID(c.u64())
	}
	return c.done(h.Scene.Plausible() && h.Tick <= MaxTick && h.Birth != 0 && h.Birth <= h.Tick && h.Rate >= MinTickRate && h.Rate <= MaxTickRate)
}
