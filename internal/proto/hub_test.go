package proto_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/dev/golden"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
)

const goldenHubs = "testdata/hubs-v2.txt"

var (
	presence = proto.Presence{ID: 7, Live: true, Ready: true, Rate: 90, Tick: 1000, RoomOffset: -time.Second, Trip: 40 * time.Millisecond}
	listed   = []model.ObjectID{{Counter: 5}, object, {Spawner: object.Spawner, Counter: 1}}

	hubMessages = map[string]proto.Message{
		"relay":    proto.Relay{Peer: 9, Message: proto.Despawn{Object: object, Tick: 77}},
		"hide":     &proto.Hide{Tick: 300, Stamp: 600, Objects: listed},
		"bequest":  &proto.Bequest{Objects: listed},
		"declared": proto.Declared{Sums: []uint32{1, 1 << 31}},
		"wanted":   proto.Wanted{Bits: "\x05"},
		"fetch":    proto.Fetch{},
		"fetched":  &proto.Fetched{Left: 200, Data: []byte("room")},
		"presence": presence,
		"meet":     proto.Meet{1 << 60},
		"confirm":  proto.Confirm{Count: 130, Missed: 2},
	}

	pieces = codec[proto.Piece]{
		append: func(p proto.Piece, _ model.Protocol) []byte { return p.Append(nil) },
		parse: func(b []byte, _ model.Protocol) (p proto.Piece, err error) {
			_, err = p.Parse(b)
			return p, err
		},
		sound:      []proto.Piece{{}, {Number: 300, First: true, Peer: 1 << 60, Stamp: 9000}, {Number: 1, Last: true}},
		impossible: []proto.Piece{{Stamp: proto.MaxTick + 1}},
	}
)

func TestPiece(t *testing.T) { pieces.test(t) }
func FuzzPiece(f *testing.F) { pieces.fuzz(f) }

func TestAHubsMessagesOfVersion2Stand(t *testing.T) {
	for name, m := range hubMessages {
		data := golden.Message(t, goldenHubs, name, proto.AppendMessage(nil, m, model.SceneID{}, 2))
		read, err := proto.ParseMessage(data, model.SceneID{}, 2)
		require.NoError(t, err, name)
		assert.Equal(t, m, read)
		_, err = proto.ParseMessage(data, model.SceneID{}, 1)
		assert.ErrorIs(t, err, proto.ErrMalformed, name)
	}

	read, err := pieces.parse(golden.Message(t, goldenHubs, "piece", pieces.sound[1].Append(nil)), 2)
	require.NoError(t, err)
	assert.Equal(t, pieces.sound[1], read)

	head := proto.Data{Tick: 5, HasStatus: true, Status: proto.Status{Duty: proto.Duty{Serving: true, Term: 300, Guarded: true}}}
	again := proto.Data{Tick: head.Tick}
	_, err = again.Parse(golden.Message(t, goldenHubs, "duty", head.Append(nil, 2)), 2)
	require.NoError(t, err)
	assert.Equal(t, head, again)
}

func TestImpossibleHubMessagesAreMalformed(t *testing.T) {
	impossible := []proto.Message{
		proto.Relay{Message: proto.Relay{Message: proto.Fetch{}}},
		&proto.Bequest{Objects: slices.Repeat([]model.ObjectID{object}, proto.MaxListed+1)},
		proto.Declared{Sums: make([]uint32, 3)},
		proto.Wanted{Bits: strings.Repeat("x", proto.Buckets)},
		&proto.Fetched{Left: proto.MaxFetched + 1},
	}
	for _, p := range changed(presence, func(p *proto.Presence) { p.Rate = 0 }, func(p *proto.Presence) { p.Trip = -time.Second }) {
		impossible = append(impossible, p)
	}
	for i, m := range impossible {
		_, err := proto.ParseMessage(proto.AppendMessage(nil, m, model.SceneID{}, 2), model.SceneID{}, 2)
		assert.ErrorIs(t, err, proto.ErrMalformed, i)
	}
}
