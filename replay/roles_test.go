package replay_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
	"github.com/batonphys/baton/replay"
)

func TestAWatchersRecordingVerifies(t *testing.T) {
	network := netsim.New(1)
	eve := must(peer.NewWorld(must(peer.New(network.JoinAs(peer.Member{Name: "eve", Watcher: true}), peer.Config{})), physics.Config{}))
	var file bytes.Buffer
	recorder := must(replay.Record(&file, eve, replay.Config{}))
	ada := must(peer.NewWorld(must(peer.New(network.JoinAs(peer.Member{Name: "ada", NoKick: true}), peer.Config{})), physics.Config{}))
	both := func(now time.Time) {
		ada.Update(now)
		eve.Update(now)
	}
	network.Run(time.Second, both)
	ball := must(ada.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Sphere(0.5)}}))
	network.Run(time.Second, both)
	require.ErrorIs(t, eve.Push(ball, geom.V(9, 0, 0), geom.Vec3{}), peer.ErrNotAllowed)
	network.Run(time.Second, both)
	require.NoError(t, recorder.Close())
	assert.Greater(t, must(must(replay.NewPlayback(&file)).Verify(t.Context())), 250)
}
