package proto

import (
	"encoding/binary"

	"github.com/batonphys/baton/internal/model"
)

// LiveKind says what a live message has.
type LiveKind byte

// The kinds of live message.
const (
	LiveSpeech LiveKind = iota + 1
	LiveFingers
)

const hasSource = 1 << 7

// Live goes in front of a live message: one that is sent once, ahead of all else.
type Live struct {
	Kind LiveKind
	// Source is whom it is from. Only a hub says.
	Source model.ID
}

// Append appends the head.
func (m Live) Append(b []byte) []byte {
	if m.Source == 0 {
		return append(b, byte(m.Kind))
	}
	return binary.LittleEndian.AppendUint64(append(b, byte(m.Kind)|hasSource), uint64(m.Source))
}

// Parse reads the head, and returns what follows.
func (m *Live) Parse(b []byte, v model.Protocol) (body []byte, err error) {
	c := cursor{data: b}
	first := c.u8()
	if *m = (Live{Kind: LiveKind(first &^ hasSource)}); first&hasSource != 0 {
		m.Source = model.ID(c.u64())
	}
	return c.data, c.done(m.Kind == LiveSpeech && v.Allows(model.Voice) || m.Kind == LiveFingers && v.Allows(model.Skeletons))
}
