package proto_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
)

// codec gives every type's Append and Parse one shape.
type codec[T any] struct {
	append func(v T, in model.Protocol) []byte
	parse  func(b []byte, in model.Protocol) (T, error)
	// sound values come back as they went, and impossible ones are malformed.
	sound, impossible []T
	// tail returns how many bytes at the end of a value have no length of their own.
	tail func(T) int
	// since is the first version that has the type, if that is not the oldest.
	since model.Protocol
	// same reports whether a value has come back, if reading it may round it.
	same func(a, b T) bool
}

func (c codec[T]) test(t *testing.T) {
	for in := max(c.since, model.Oldest); in <= model.Newest; in++ {
		for _, want := range c.sound {
			b := c.append(want, in)
			got, err := c.parse(b, in)
			require.NoError(t, err)
			assert.Equal(t, want, got)

			if c.tail != nil {
				b = b[:len(b)-c.tail(want)]
			}
			for n := range b {
				_, err := c.parse(b[:n], in)
				assert.ErrorIs(t, err, proto.ErrMalformed, "%d bytes of %+v", n, want)
			}
		}
		for i, bad := range c.impossible {
			_, err := c.parse(c.append(bad, in), in)
			assert.ErrorIs(t, err, proto.ErrMalformed, "impossible value %d", i)
		}
	}
}

// fuzz checks that whatever parses is written as bytes that mean the same.
func (c codec[T]) fuzz(f *testing.F) {
	for _, v := range slices.Concat(c.sound, c.impossible) {
		f.Add(c.append(v, model.Newest))
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		for in := model.Oldest; in <= model.Newest; in++ {
			v, err := c.parse(b, in)
			if err != nil {
				require.ErrorIs(t, err, proto.ErrMalformed)
				continue
			}
			again, err := c.parse(c.append(v, in), in)
			require.NoError(t, err)
			if c.same == nil || !c.same(v, again) {
				require.Equal(t, fmt.Sprintf("%#v", v), fmt.Sprintf("%#v", again)) // so that a NaN equals itself
			}
		}
	})
}

func changed[T any](v T, changes ...func(*T)) (all []T) {
	for _, change := range changes {
		next := v
		change(&next)
		all = append(all, next)
	}
	return all
}

var (
	object = model.ObjectID{Spawner: 1 << 60, Counter: 300}
	hello  = proto.Hello{
		From: 1 << 63, Tick: 500, Rate: 90, Birth: 7, Echo: 9, Scene: model.SceneID{Count: 2, By: 3},
		Precision: wire.DefaultPrecision, Gravity: geom.V(1, -9.81, 2),
	}
	hellos = codec[proto.Hello]{
		append: func(h proto.Hello, in model.Protocol) []byte { return h.Append(nil, in) },
		parse:  func(b []byte, in model.Protocol) (h proto.Hello, err error) { err = h.Parse(b, in); return h, err },
		tail:   func(h proto.Hello) int { return min(int(h.Offer), 1) },
		sound: changed(hello,
			func(h *proto.Hello) { h.Ready, h.Rate = true, proto.MinTickRate },
			func(h *proto.Hello) { h.HasRoom, h.Rate = true, proto.MaxTickRate },
			func(h *proto.Hello) { h.Partial, h.Tick = true, proto.MaxTick },
			func(h *proto.Hello) { h.Goodbye = true },
			func(h *proto.Hello) { h.Spectator = true },
			func(h *proto.Hello) { h.Kicked = true },
			func(h *proto.Hello) { h.Offer = model.Newest + 1 }),
		impossible: changed(hello,
			func(h *proto.Hello) { h.Rate = proto.MinTickRate - 1 },
			func(h *proto.Hello) { h.Rate = proto.MaxTickRate + 1 },
			func(h *proto.Hello) { h.Tick = proto.MaxTick + 1 },
			func(h *proto.Hello) { h.Birth = 0 },
			func(h *proto.Hello) { h.Birth = h.Tick + 1 },
			func(h *proto.Hello) { h.Scene.By = 0 }),
	}

	status = proto.Data{Tick: 500, HasStatus: true, Status: proto.Status{HeardHash: 1 << 31, Digest: 5, RoomOffset: -time.Hour}}
	report = proto.Report{ID: 1 << 63, Ready: true, Tick: 900, HearsTick: 880, Hears: 5, Age: 120 * time.Millisecond}
	heads  = codec[proto.Data]{
		append: func(d proto.Data, in model.Protocol) []byte { return d.Append(nil, in) },
		parse: func(b []byte, in model.Protocol) (proto.Data, error) {
			d := proto.Data{Tick: status.Tick}
			_, err := d.Parse(b, in)
			return d, err
		},
		sound: changed(status,
			func(d *proto.Data) {
				*d = proto.Data{Tick: d.Tick, Progress: proto.Progress{Ready: true, Partial: true}}
			},
			func(d *proto.Data) { d.Status.HasLag, d.Status.Lag = true, -3*time.Millisecond },
			func(d *proto.Data) {
				d.Status.Viewpoint = proto.Viewpoint{Position: geom.V(1, 2, 3), Radius: 4, Known: true}
			},
			func(d *proto.Data) {
				d.Status.HasReports, d.Status.Hears, d.Status.Reports = true, 3, []proto.Report{report, {ID: 2, Gone: true}}
			}),
		impossible: changed(status,
			func(d *proto.Data) { d.Status.RoomOffset = math.MaxInt64 },
			func(d *proto.Data) { d.Status.Viewpoint = proto.Viewpoint{Radius: -1, Known: true} },
			func(d *proto.Data) { d.Status.Viewpoint = proto.Viewpoint{Radius: float32(math.Inf(1)), Known: true} },
			func(d *proto.Data) {
				d.Status.HasReports, d.Status.Reports = true, []proto.Report{{Tick: proto.MaxTick + 1}}
			},
			func(d *proto.Data) {
				d.Status.HasReports, d.Status.Reports = true, make([]proto.Report, proto.MaxReports+1)
			}),
	}

	forwards = codec[proto.Forward]{
		append: func(f proto.Forward, _ model.Protocol) []byte { return append(f.Append(nil), 1) },
		parse:  func(b []byte, _ model.Protocol) (f proto.Forward, err error) { _, err = f.Parse(b); return f, err },
		sound:  []proto.Forward{{Hops: proto.MaxHops, From: 1 << 63, To: 2}},
	}

	envelopes = codec[proto.Envelope]{
		append: func(e proto.Envelope, in model.Protocol) []byte { return e.Append(nil, in) },
		parse: func(b []byte, in model.Protocol) (e proto.Envelope, err error) {
			_, err = e.Parse(b, in)
			return e, err
		},
		sound: []proto.Envelope{
			{Kind: proto.Plain}, {Kind: proto.ToOwner, Object: object, Batch: 200},
			{Kind: proto.Receipt, Object: object, Batch: 1, Taken: true}, {Kind: proto.Bounced, Object: object},
		},
		impossible: []proto.Envelope{{}, {Kind: proto.Bounced + 1}},
	}

	letters = codec[proto.Letter]{
		append: func(l proto.Letter, in model.Protocol) []byte { return l.Append(nil, in) },
		parse:  func(b []byte, in model.Protocol) (l proto.Letter, err error) { _, err = l.Parse(b, in); return l, err },
		sound: []proto.Letter{
			{Time: -time.Second, Tick: 500, Private: true, Topic: "chat", Data: []byte("hi")},
			{Topic: strings.Repeat("t", proto.MaxTopic), Data: []byte{}},
		},
		impossible: []proto.Letter{{Topic: strings.Repeat("t", proto.MaxTopic+1)}, {Data: make([]byte, proto.MaxMessage+1)}, {Tick: proto.MaxTick + 1}},
	}

	walk = proto.Walk{
		Start: time.Second, Lasts: 4 * time.Second, From: geom.V(1, 0, 0), To: geom.V(1, 0, 8), Velocity: geom.V(0, 0, 2), Facing: geom.Quat{Y: 1},
	}
	walks = codec[proto.Walk]{
		append:     func(w proto.Walk, _ model.Protocol) []byte { return w.Append(nil) },
		parse:      func(b []byte, _ model.Protocol) (w proto.Walk, err error) { err = w.Parse(b); return w, err },
		sound:      []proto.Walk{walk, {Start: -time.Second, Lasts: proto.MaxWalk}},
		impossible: []proto.Walk{{Lasts: proto.MaxWalk + time.Microsecond}, {Start: math.MinInt64}},
	}

	property = proto.Entry{
		Key: model.Key{Kind: model.PropertyEntry, Scope: object, Name: "colour"}, Value: []byte("red"),
		Version: authority.Version{Claim: authority.Claim{Hold: 1, Touch: 2, At: -3, Peer: 4}, Seq: 5, Adoption: authority.Adoption{Gen: 6, Heir: 7, Seq: 8}},
	}
	messages = codec[proto.Message]{
		append: func(m proto.Message, in model.Protocol) []byte {
			if m == nil {
				return proto.AppendMessage(nil, proto.Done(1), hello.Scene, in)
			}
			return proto.AppendMessage(nil, m, model.SceneID{}, in)
		},
		parse: func(b []byte, in model.Protocol) (proto.Message, error) {
			return proto.ParseMessage(b, model.SceneID{}, in)
		},
		tail: func(m proto.Message) int {
			switch m := m.(type) {
			case proto.Ask:
				return 4 * (len(m.Sums) - 1)
			case proto.Spec:
				return len(m) - model.PolicySize
			case proto.Entry:
				return len(m.Value)
			}
			return 0
		},
		sound: []proto.Message{
			proto.Ask{Round: 300, Thorough: true, Sums: []uint32{1, 1 << 31}}, proto.Ask{Round: 1, Sums: make([]uint32, proto.Buckets)},
			proto.WantSpec(1 << 63), proto.Done(300), proto.Spec("\x01\x00cube"), proto.Tombstones{Spawner: 1 << 63, First: 200, Last: 900}, property,
		},
		impossible: []proto.Message{
			proto.Ask{Sums: make([]uint32, 1)}, proto.Ask{Round: 1, Sums: make([]uint32, 3)}, proto.Ask{Round: 1, Sums: make([]uint32, 2*proto.Buckets)},
			proto.Tombstones{First: 2, Last: 1}, proto.Entry{Key: model.Key{Kind: model.FactEntry, Scope: object, Name: "goal"}},
		},
	}
)

func TestHello(t *testing.T)    { hellos.test(t) }
func TestData(t *testing.T)     { heads.test(t) }
func TestForward(t *testing.T)  { forwards.test(t) }
func TestEnvelope(t *testing.T) { envelopes.test(t) }
func TestLetter(t *testing.T)   { letters.test(t) }
func TestWalk(t *testing.T)     { walks.test(t) }
func TestMessage(t *testing.T)  { messages.test(t) }

func FuzzEnvelope(f *testing.F) { envelopes.fuzz(f) }
func FuzzLetter(f *testing.F)   { letters.fuzz(f) }
func FuzzWalk(f *testing.F)     { walks.fuzz(f) }

func TestAnOfferOnlyAddsAByteToAHello(t *testing.T) {
	offering := hello
	offering.Offer = 2
	assert.Equal(t, append(hello.Append(nil, 1), 2), offering.Append(nil, 1))
	assert.Equal(t, model.Protocol(7), proto.VersionOf(hello.Append(nil, 7)))
	assert.Zero(t, proto.VersionOf(hello.Append(nil, 7)[:1]))
}

func TestWhatFollowsAHeaderIsReturned(t *testing.T) {
	var head proto.Data
	rest, err := head.Parse(append(status.Append(nil, 1), "body"...), 1)
	require.NoError(t, err)
	assert.Equal(t, "body", string(rest))

	var letter proto.Letter
	two := letters.sound[1].Append(letters.sound[0].Append(envelopes.sound[1].Append(nil, 1), 1), 1)
	rest, err = new(proto.Envelope).Parse(two, 1)
	for _, want := range letters.sound {
		require.NoError(t, err)
		rest, err = letter.Parse(rest, 1)
		assert.Equal(t, want, letter)
	}
	assert.Empty(t, rest)
}

func TestAMessageOfAnotherSceneIsPassedOver(t *testing.T) {
	scenes := []model.SceneID{{}, {Count: 1, By: 5}, {Count: 1, By: 6}, {Count: 2, By: 5}}
	for _, sent := range scenes {
		for _, ours := range scenes {
			m, err := proto.ParseMessage(proto.AppendMessage(nil, proto.Done(1), sent, 1), ours, 1)
			require.NoError(t, err)
			assert.Equal(t, sent == ours, m != nil)
		}
	}
}

func TestAMessageSharesNoBytesWithItsPacket(t *testing.T) {
	for _, want := range messages.sound {
		b := messages.append(want, 1)
		got, _ := messages.parse(b, 1)
		clear(b)
		assert.Equal(t, want, got)
	}
}

func TestASealVouchesForEveryBitAndForThePath(t *testing.T) {
	path := proto.Path{From: 1, To: 2, FromBirth: 3, ToBirth: 4, Scene: model.SceneID{Count: 5, By: 6}}
	seed := path.Seed(9, 1)
	packet := proto.Seal([]byte("headerbody"), len("header"), seed)[len("header"):]
	assert.Equal(t, "body", string(proto.Unseal(packet, seed)))
	for bit := range 8 * len(packet) {
		damaged := slices.Clone(packet)
		damaged[bit/8] ^= 1 << (bit % 8)
		assert.Nil(t, proto.Unseal(damaged, seed))
		assert.Nil(t, proto.Unseal(packet[:bit/8], seed))
	}

	assert.Nil(t, proto.Unseal(packet, path.Seed(9+1<<16, 1)), "another tick")
	assert.Nil(t, proto.Unseal(packet, path.Seed(9, 2)), "another version")
	for _, other := range changed(path,
		func(p *proto.Path) { p.From, p.To = p.To, p.From }, func(p *proto.Path) { p.FromBirth++ }, func(p *proto.Path) { p.ToBirth++ },
		func(p *proto.Path) { p.Scene.Count++ }, func(p *proto.Path) { p.Scene.By++ }) {
		assert.Nil(t, proto.Unseal(packet, other.Seed(9, 1)), "%+v", other)
	}
}

func TestATickIsFoundFromAGuessOnEitherSide(t *testing.T) {
	const tick = 3<<16 + 2
	packet := (&proto.Data{Tick: tick}).Append(nil, 1)
	for _, guess := range []uint64{tick - 32767, tick - 3, tick, tick + 32768} {
		assert.EqualValues(t, tick, proto.TickNear(packet, guess))
	}
}

func TestAWalkGoesFromItsStartAndStopsAtItsEnd(t *testing.T) {
	for now, z := range map[time.Duration]float32{0: 0, 2 * time.Second: 2, 5 * time.Second: 8, time.Hour: 8} {
		assert.Equal(t, geom.V(1, 0, z), walk.At(now).Position)
		assert.Equal(t, z < 8, walk.At(now).Velocity == walk.Velocity)
	}
}
