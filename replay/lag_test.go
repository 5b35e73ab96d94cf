package replay_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
	"github.com/batonphys/baton/replay"
)

func TestARecordingUnderLagVerifies(t *testing.T) {
	network := netsim.New(1)
	ada := must(peer.NewWorld(must(peer.New(network.Join("ada"), peer.Config{})), physics.Config{}))
	bo := must(peer.NewWorld(must(peer.New(network.Join("bo"), peer.Config{})), physics.Config{}))
	require.NoError(t, ada.SetLag(peer.Lag{Delay: 60 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.1}))
	var file bytes.Buffer
	recorder := must(replay.Record(&file, ada, replay.Config{}))
	both := func(now time.Time) {
		ada.Update(now)
		bo.Update(now)
	}
	network.Run(2*time.Second, both)
	must(bo.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Sphere(0.5)}}))
	network.Run(time.Second, both)
	require.NoError(t, ada.SetLag(peer.Lag{}))
	network.Run(time.Second, both)
	require.Equal(t, 1, ada.Stats().Objects)
	require.NoError(t, recorder.Close())
	assert.Greater(t, must(must(replay.NewPlayback(&file)).Verify(t.Context())), 350)
}
