package proto_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/dev/golden"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
)

var (
	lives = codec[proto.Live]{
		append: func(m proto.Live, _ model.Protocol) []byte { return m.Append(nil) },
		parse: func(b []byte, in model.Protocol) (m proto.Live, err error) {
			_, err = m.Parse(b, in)
			return m, err
		},
		sound:      []proto.Live{{Kind: proto.LiveFingers, Source: 1 << 60}, {Kind: proto.LiveSpeech}},
		impossible: []proto.Live{{}, {Kind: 3}},
		since:      2,
	}
	speeches = codec[proto.Speech]{
		append:     func(s proto.Speech, _ model.Protocol) []byte { return s.Append(nil) },
		parse:      func(b []byte, _ model.Protocol) (s proto.Speech, err error) { err = s.Parse(b); return s, err },
		sound:      []proto.Speech{{At: time.Hour, Level: 1, Data: []byte("opus")}, {Data: []byte{}}},
		impossible: []proto.Speech{{Data: make([]byte, proto.MaxSpeech+1)}, {At: 1 << 42 * time.Millisecond}},
		tail:       func(s proto.Speech) int { return len(s.Data) },
	}
	bends = codec[proto.Fingers]{
		append:     func(f proto.Fingers, _ model.Protocol) []byte { return f.Append(nil, new(wire.Coder)) },
		parse:      func(b []byte, _ model.Protocol) (f proto.Fingers, err error) { err = f.Parse(b); return f, err },
		sound:      []proto.Fingers{{Tick: 900, Hands: [2]proto.Bend{bent(1), bent(7)}}, {Hands: [2]proto.Bend{1: bent(0)}}, {Hands: [2]proto.Bend{bent(80)}}, {}},
		impossible: []proto.Fingers{{Tick: proto.MaxTick + 1}},
		// A range coder's bytes that are cut short may be another value's.
		tail: func(f proto.Fingers) int { return len(f.Append(nil, new(wire.Coder))) - 1 },
	}
	builds = codec[proto.Bones]{
		append: func(n proto.Bones, _ model.Protocol) []byte { return n.Append(nil) },
		parse:  func(b []byte, _ model.Protocol) (n proto.Bones, err error) { err = n.Parse(b); return n, err },
		sound:  []proto.Bones{{bent(3).Turns, {25: {math.MinInt16, math.MaxInt16}}}, {}},
	}
	hearing = proto.Hearing{Range: 20, Deaf: true, Muted: []model.ID{3, 1 << 60}}
)

// bent returns a hand whose turns run through their whole range, in steps.
func bent(step int) proto.Bend {
	b := proto.Bend{Tracked: true, Wrist: [3]int16{math.MinInt16, int16(step), math.MaxInt16}}
	for i := range 3 * proto.HandJoints {
		b.Turns[i/3][i%3] = int16((i*step+proto.MaxTurn)%(2*proto.MaxTurn+1) - proto.MaxTurn)
	}
	return b
}

func TestLive(t *testing.T)    { lives.test(t) }
func TestSpeech(t *testing.T)  { speeches.test(t) }
func TestFingers(t *testing.T) { bends.test(t) }
func TestBones(t *testing.T)   { builds.test(t) }
func FuzzLive(f *testing.F)    { lives.fuzz(f) }
func FuzzSpeech(f *testing.F)  { speeches.fuzz(f) }
func FuzzFingers(f *testing.F) { bends.fuzz(f) }
func FuzzBones(f *testing.F)   { builds.fuzz(f) }

func stands[T any](t *testing.T, name string, c codec[T], want T) {
	got, err := c.parse(golden.Message(t, "testdata/live-v2.txt", name, c.append(want, 2)), 2)
	require.NoError(t, err, name)
	assert.Equal(t, want, got)
}

func TestVoiceAndFingersOfVersion2Stand(t *testing.T) {
	stands(t, "live", lives, lives.sound[0])
	stands(t, "speech", speeches, speeches.sound[0])
	stands(t, "fingers", bends, bends.sound[0])
	stands(t, "bones", builds, builds.sound[0])
	stands[proto.Message](t, "hearing", messages, hearing)
}

func TestImpossibleWishesAreMalformed(t *testing.T) {
	parse := func(m proto.Message, in model.Protocol) error {
		_, err := proto.ParseMessage(proto.AppendMessage(nil, m, model.SceneID{}, in), model.SceneID{}, in)
		return err
	}
	for i, m := range []proto.Hearing{{Range: -1}, {Range: float32(math.NaN())}, {Muted: []model.ID{2, 1}}, {Muted: make([]model.ID, proto.MaxMuted+1)}} {
		assert.ErrorIs(t, parse(m, 2), proto.ErrMalformed, i)
	}
	for _, m := range []proto.Message{hearing, proto.Entry{Key: proto.BonesKey(object)}} {
		assert.NoError(t, parse(m, 2))
		assert.ErrorIs(t, parse(m, 1), proto.ErrMalformed)
	}
}
