package lockstep_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/lockstep"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
)

func TestAWatcherCannotBeInAMatch(t *testing.T) {
	s, err := peer.New(netsim.New(1).JoinAs(peer.Member{Name: "eve", Watcher: true}), peer.Config{})
	require.NoError(t, err)
	_, err = lockstep.New(s.Room, newBlender(), lockstep.Config{})
	assert.ErrorIs(t, err, peer.ErrNotAllowed)
}
