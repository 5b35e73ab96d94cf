package replica

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/room/conduct"
	"github.com/batonphys/baton/internal/room/outbox"
	"github.com/batonphys/baton/internal/room/ownership"
	"github.com/batonphys/baton/internal/room/voice"
)

// pair is two replicas on a perfect link.
type pair struct {
	a, b *Replica
	now  time.Duration
}

type end struct {
	other   model.ID
	to      *end
	waiting [][]byte
	sent    [][]byte
}

func (e *end) Send(_ model.ID, packet []byte) error {
	e.sent = append(e.sent, slices.Clone(packet))
	e.to.waiting = append(e.to.waiting, slices.Clone(packet))
	return nil
}

func (e *end) Receive(buf []byte) (model.ID, int, bool) {
	if len(e.waiting) == 0 {
		return 0, 0, false
	}
	n := copy(buf, e.waiting[0])
	e.waiting = e.waiting[1:]
	return e.other, n, true
}

var cube, walker = model.ObjectID{Spawner: 1, Counter: 1}, model.ObjectID{Spawner: 1, Counter: 2}

func newPair(t testing.TB) *pair {
	x, y := &end{other: 2}, &end{other: 1}
	x.to, y.to = y, x
	replica := func(id model.ID, e *end) *Replica {
		r, err := NewForTest(e, id, func(c *Config) { c.Limits = &conduct.Limits{MaxSpeed: 5, Reach: 1, SpawnRate: 1} })
		require.NoError(t, err)
		return r
	}
	p := &pair{a: replica(1, x), b: replica(2, y)}
	for i := 0; !p.b.Local.Ready; i++ {
		require.Less(t, i, 100)
		p.run(1)
	}
	for _, policy := range []model.Policy{0, model.Driven} {
		_, err := p.a.Spawner.Spawn(ownership.Seed{Spec: model.NewSpec(policy, nil), State: geom.State{Velocity: geom.V(1, 0, 0)}})
		require.NoError(t, err)
	}
	require.NoError(t, p.a.Driver.WalkTo(walker, geom.V(3, 0, 0), 1))
	require.NoError(t, p.b.Mail.Cooldowns.Set("t", time.Second))
	p.run(12)
	return p
}

func (p *pair) run(ticks int) {
	for range ticks {
		p.now += time.Second / 90
		for _, r := range []*Replica{p.a, p.b} {
			r.Tick(p.now, []mesh.Member{{ID: 1}, {ID: 2}})
			r.Commit()
		}
	}
}

func (p *pair) requireSound(t *testing.T) {
	p.run(3)
	p.b.Viewer.Draw(p.now, func(v model.View) { require.True(t, v.Finite()) })
	require.LessOrEqual(t, len(p.b.Roster.Peers), 63)
}

// FuzzSealedPacket gives each packet a right checksum, as a hostile peer would.
func FuzzSealedPacket(f *testing.F) {
	ahead := newPair(f)
	ahead.run(6) // the packets of the past are stale, and are not read to their end
	for _, packet := range ahead.a.Links.Transport.(*end).sent {
		f.Add(packet[:len(packet)-proto.ChecksumSize])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		if len(body) < 3 || len(body) > 1000 {
			return
		}
		p := newPair(t)
		if proto.KindOf(body) == proto.KindData {
			p.a.Forge(body[0], body[3:])
		} else {
			p.a.Forge(body[0], body[1:])
		}
		p.requireSound(t)
	})
}

// version2 returns what players of that version say to each other, reliably and live.
func version2() (messages [][]byte) {
	for _, m := range []proto.Message{
		proto.Despawn{Object: cube, Tick: 20}, proto.Broken{Spawner: 1, First: 1, Last: 2}, proto.Size(300), proto.Hearing{Range: 20, Muted: []model.ID{2}},
		proto.Impulses{Object: cube, List: []proto.Impulse{{Number: 160, Velocity: geom.V(1, 2, 3)}}},
		proto.Entry{Key: proto.BonesKey(walker), Value: new(proto.Bones).Append(nil)},
	} {
		messages = append(messages, proto.AppendMessage(nil, m, model.SceneID{}, model.Newest))
	}
	speech, fingers := proto.Speech{At: time.Second, Level: 1, Data: []byte("opus")}, proto.Fingers{Tick: 20, Hands: [2]proto.Bend{{Tracked: true}}}
	return append(messages,
		speech.Append((&proto.Live{Kind: proto.LiveSpeech, Source: 1}).Append(nil)),
		fingers.Append((&proto.Live{Kind: proto.LiveFingers, Source: 1}).Append(nil), new(wire.Coder)))
}

// FuzzMessage covers what the link delivers: repair, specs, entries, speech, fingers and the game's mail.
func FuzzMessage(f *testing.F) {
	p := newPair(f)
	for _, item := range []outbox.Item{
		proto.Done(1), proto.Tombstones{Spawner: 1, First: 1, Last: 90}, proto.Ask{Round: 1, Sums: []uint32{0}},
		outbox.SpecHash(p.a.Table.Get(cube).Record.Spec), proto.WalkKey(walker),
	} {
		f.Add(proto.AppendMessage(nil, p.a.news.pack(item), model.SceneID{}, model.Newest))
	}
	letter := proto.Letter{Topic: "t", Data: []byte("d")}
	for _, e := range []proto.Envelope{{Kind: proto.Plain}, {Kind: proto.ToOwner, Object: cube, Batch: 1}} {
		f.Add(letter.Append(e.Append(nil, model.Newest), model.Newest))
	}
	for _, message := range version2() {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		p := newPair(t)
		from := p.b.Roster.Peers[0]
		if parsed, err := proto.ParseMessage(message, model.SceneID{}, model.Newest); err == nil {
			p.b.news.read(from, parsed)
		}
		p.b.Mail.Open(from, message, false)
		p.b.Mail.Open(from, message, true)
		p.b.takeLive(from, message)
		p.requireSound(t)
		p.b.Listener.Hear(p.now+time.Second, func(frame voice.Frame) { require.LessOrEqual(t, len(frame.Data), proto.MaxSpeech) })
	})
}

func TestAPeerOfALaterProtocolIsToldApartFromDamage(t *testing.T) {
	p := newPair(t)
	p.b.Local.Events(func(model.Event) {})
	stranger := p.b.Links.Transport.(*end)
	stranger.other, stranger.waiting = 9, [][]byte{proto.Seal([]byte{byte(proto.KindHello), byte(model.Newest + 1), 1, 2, 3}, 0, 0)}
	p.b.Links.Receive(false)
	var events []model.Event
	p.b.Local.Events(func(e model.Event) { events = append(events, e) })
	require.Len(t, events, 1)
	assert.ErrorIs(t, events[0].Err, model.ErrIncompatible)
	assert.ErrorContains(t, events[0].Err, "protocol 3")
	assert.Zero(t, p.b.Local.Damaged)
}

func TestPinnedRecordsOfAnyoneButTheRefereeAreIgnored(t *testing.T) {
	p := newPair(t)
	require.NoError(t, p.b.Preside(1))
	ball, err := p.b.Spawner.Spawn(ownership.Seed{Spec: model.NewSpec(model.Pinned, nil), State: geom.State{}, Asleep: true})
	require.NoError(t, err)
	p.run(10)
	before := p.b.Table.Get(ball).Record

	// A cheat's own copy has no such rule.
	p.a.Table.Get(ball).Rule = p.a.Rules.For(0)
	require.NoError(t, p.a.Actions.Grab(ball, 0))
	p.run(10)
	require.NoError(t, p.a.Spawner.Despawn(ball))
	p.run(10)
	require.NotNil(t, p.b.Table.Get(ball))
	assert.Equal(t, before, p.b.Table.Get(ball).Record)
}
