package replica

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/link"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/ownership"
	"github.com/batonphys/baton/internal/room/serving"
)

// served is a player and its hub, on a perfect link.
type served struct {
	player *Replica
	hub    *Hub
	now    time.Duration
}

func newServed(t testing.TB) *served {
	x, y := &end{other: 2}, &end{other: 1}
	x.to, y.to = y, x
	var s served
	var cfg Config
	var err error
	s.player, err = NewForTest(x, 1, func(c *Config) { cfg = *c })
	require.NoError(t, err)
	cfg.Self, cfg.TickRate, cfg.Spectator = 2, mesh.HubRate, true
	s.hub, err = NewHub(y, cfg, serving.Config{Range: 64, Near: 6, Objects: 100, Bytes: 1 << 15})
	require.NoError(t, err)
	s.run(30)
	_, err = s.player.Spawner.Spawn(ownership.Seed{Spec: model.NewSpec(0, nil), State: geom.State{Velocity: geom.V(1, 0, 0)}})
	require.NoError(t, err)
	s.run(4)
	require.NotNil(t, s.hub.Table.Visible(cube))
	return &s
}

func (s *served) run(ticks int) {
	members := []mesh.Member{{ID: 1}, {ID: 2, Hub: true}}
	for range ticks {
		s.now += time.Second / mesh.HubRate
		s.player.Tick(s.now, members)
		s.player.Commit()
		s.hub.Tick(s.now, members)
	}
}

// FuzzHubLink sends bytes between a player and a hub, either way: on any channel, live, or as a sealed packet.
func FuzzHubLink(f *testing.F) {
	const live, packet, ways = byte(link.Loose) + 1, byte(link.Loose) + 2, byte(link.Loose) + 3
	ahead := newServed(f)
	for _, r := range []*Replica{ahead.player, ahead.hub.Replica} {
		e := r.Links.Transport.(*end)
		e.sent = nil
		ahead.run(4)
		for _, sent := range e.sent {
			f.Add(append(sent[:1], sent[3:len(sent)-proto.ChecksumSize]...), packet) // Forge adds the tick and the seal
		}
	}
	seeds := version2()
	for _, m := range []proto.Message{
		proto.Relay{Peer: 1, Message: proto.Despawn{Object: cube}}, &proto.Hide{Tick: 99, Stamp: 99, Objects: []model.ObjectID{cube}},
		&proto.Bequest{Objects: []model.ObjectID{cube}}, proto.Declared{Sums: []uint32{1}}, proto.Wanted{Bits: "\x01"}, proto.Fetch{},
		&proto.Fetched{Data: []byte("x")}, proto.Presence{ID: 3, Live: true, Rate: 90}, proto.Meet{3, 1}, proto.Confirm{Count: 9, Missed: 1},
		proto.Ask{Round: 1, Sums: []uint32{0}}, proto.Tombstones{Spawner: 1, First: 1, Last: 90},
	} {
		seeds = append(seeds, proto.AppendMessage(nil, m, model.SceneID{}, model.Newest))
	}
	envelope, letter := proto.Envelope{Kind: proto.Plain}, proto.Letter{Topic: "t", Data: []byte("d")}
	seeds = append(seeds, letter.Append(envelope.Append(proto.Piece{Number: 1, First: true, Last: true, Peer: 3}.Append(nil), model.Newest), model.Newest))
	for _, seed := range seeds {
		for way := range packet {
			f.Add(seed, way)
		}
	}
	f.Fuzz(func(t *testing.T, message []byte, way byte) {
		s := newServed(t)
		for _, from := range []*Replica{s.player, s.hub.Replica} {
			switch l, way := from.Roster.Peers[0].Link, way%ways; {
			case way < live:
				_ = l.Send(link.Channel(way), message) // it may be too large
			case way == live:
				l.SendLive(from.Local.Now, message, false)
			case len(message) > 0:
				from.Forge(message[0], message[1:])
			}
		}
		s.run(6)
		s.player.Viewer.Draw(s.now, func(v model.View) { require.True(t, v.Finite()) })
		require.True(t, s.hub.Roster.Duty.Serving)
	})
}
