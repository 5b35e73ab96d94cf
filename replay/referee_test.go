package replay_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
	"github.com/batonphys/baton/predict"
	"github.com/batonphys/baton/replay"
)

// lanes is a refereed game in which each player runs along x, in a lane of its own.
type lanes []runner

type runner struct {
	Player peer.ID
	X, Z   float32
}

func (g *lanes) Enter(id peer.ID) { *g = append(*g, runner{Player: id, Z: float32(len(*g))}) }
func (g *lanes) Step(bool)        {}

func (g *lanes) Exit(id peer.ID) {
	*g = slices.DeleteFunc(*g, func(r runner) bool { return r.Player == id })
}

func (g *lanes) Apply(id peer.ID, in predict.Input) {
	for i, r := range *g {
		if r.Player == id && len(in.Data) > 0 {
			(*g)[i].X += 0.01
		}
	}
}

func (g *lanes) AppendState(dst []byte) []byte {
	return must(binary.Append(dst, binary.LittleEndian, []runner(*g)))
}

func (g *lanes) SetState(data []byte) error {
	*g = make(lanes, len(data)/binary.Size(runner{}))
	_, err := binary.Decode(data, binary.LittleEndian, []runner(*g))
	return err
}

func (g *lanes) Bodies(dst []predict.Body) []predict.Body {
	for _, r := range *g {
		dst = append(dst, predict.Body{Player: r.Player, Pose: geom.At(r.X, 0.2, r.Z)})
	}
	return dst
}

type refereedPeer struct {
	file  bytes.Buffer
	world *peer.World
	match *predict.Match
	drawn [][]peer.View
}

func TestARefereedMatchPlaysBackAsEachPeerDrewIt(t *testing.T) {
	network := netsim.New(1)
	require.NoError(t, network.Set(netsim.Conditions{Delay: 40 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.1}))
	var peers []*refereedPeer
	for _, endpoint := range []*netsim.Endpoint{network.JoinAsReferee("a"), network.JoinAsReferee("b"), network.Join("c")} {
		p := &refereedPeer{world: must(peer.NewWorld(must(peer.New(endpoint, peer.Config{})), physics.Config{}))}
		must(replay.Record(&p.file, p.world, replay.Config{}))
		must(p.world.AddBody(floor))
		p.match = must(predict.New(p.world.Room, &lanes{}, predict.Config{Character: physics.BodyDef{Kind: physics.Kinematic, Shape: cube}}))
		peers = append(peers, p)
	}
	playing := slices.Clone(peers)
	frame := func(now time.Time) {
		for _, p := range playing {
			must(p.match.Update(now, predict.Input{Data: []byte{1}}))
			p.world.Update(now)
			p.drawn = append(p.drawn, p.world.Draw(now, nil))
		}
	}
	referee := func() int {
		return slices.IndexFunc(playing, func(p *refereedPeer) bool { return p.world.Self() == peers[2].match.Status().Referee })
	}
	require.True(t, network.RunUntil(10*time.Second, frame, func() bool { return referee() >= 0 }))
	inTheWay := cubeAt(1, 0.2)
	inTheWay.Policy = peer.Pinned
	crate := must(playing[referee()].world.Spawn(inTheWay))
	network.Run(3*time.Second, frame)

	// The first referee leaves, and the second takes over.
	first := referee()
	require.NoError(t, playing[first].world.Close())
	playing = slices.Delete(playing, first, first+1)
	require.True(t, network.RunUntil(10*time.Second, frame, func() bool { return referee() >= 0 }))
	network.Run(time.Second, frame)

	for i, p := range peers {
		require.NoError(t, p.world.Close())
		playback := must(replay.NewPlayback(&p.file))
		for step, want := range p.drawn {
			require.NoError(t, playback.Step(), "peer %d", i)
			require.Equal(t, want, playback.World().Draw(playback.Now(), nil), "peer %d, update %d", i, step)
		}
		assert.Equal(t, io.EOF, playback.Step())
		pushed, _ := playback.World().Inspect(crate)
		assert.Greater(t, pushed.Position.X, float32(1.5), "a character should have pushed the crate")
	}
}
