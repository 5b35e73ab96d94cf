package proto

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
)

const (
	// MaxSpeech is the most bytes in a frame of speech, which is 160 kbit/s.
	MaxSpeech = 400
	// MaxMuted is the most speakers that a listener names.
	MaxMuted = 1024
)

// Speech is a frame of a player's voice.
type Speech struct {
	// At is its time on the speaker's clock, in whole milliseconds.
	At time.Duration
	// Level is how loud it is, from 0 to 1.
	Level float32
	// Data is empty where the speaker falls silent.
	Data []byte
}

// Append appends the frame. The level goes as its root, which has finer steps where it is quiet.
func (s *Speech) Append(b []byte) []byte {
	b = binary.AppendUvarint(b, uint64(s.At.Milliseconds()))
	return append(append(b, byte(math.Round(255*math.Sqrt(float64(s.Level))))), s.Data...)
}

// Parse reads a frame, whose Data is part of b.
func (s *Speech) Parse(b []byte) error {
	c := cursor{data: b}
	at, root := c.uvarint(), float32(c.u8())/255
	*s = Speech{time.Duration(at) * time.Millisecond, root * root, c.data}
	return c.done(at < 1<<42 && len(s.Data) <= MaxSpeech)
}

// Hearing is a message in which a listener says whose speech it is not to be sent. The zero value hears all.
type Hearing struct {
	// Range is in metres, or zero for any distance.
	Range float32
	Deaf  bool
	Muted []model.ID // in order
}

// Mutes reports whether it wants none of a speaker, however near.
func (m *Hearing) Mutes(speaker model.ID) bool {
	_, muted := slices.BinarySearch(m.Muted, speaker)
	return muted || m.Deaf
}

func (Hearing) kind() byte { return kindHearing }

func (m Hearing) append(b []byte) []byte {
	b = append(appendFloats(b, m.Range), flagIf(m.Deaf, byte(1)))
	for _, id := range m.Muted {
		b = binary.LittleEndian.AppendUint64(b, uint64(id))
	}
	return b
}

func (c *cursor) hearing() Hearing {
	m := Hearing{Range: c.f32(), Deaf: c.u8() == 1}
	for len(c.data) > 0 && len(m.Muted) < MaxMuted {
		m.Muted = append(m.Muted, model.ID(c.u64()))
	}
	c.bad = c.bad || len(c.data) > 0 || !(m.Range >= 0 && m.Range <= math.MaxFloat32) || !slices.IsSorted(m.Muted)
	return m
}
