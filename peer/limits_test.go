package peer_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

func TestEachLimitIsReportedWithThePlayersNameAndChangesNothing(t *testing.T) {
	limits := peer.Limits{
		MaxSpeed: 10, Reach: 3, SpawnRate: 5, Min: geom.V(-50, -1, -50), Max: geom.V(50, 50, 50),
		Rule: func(u peer.StateUpdate) error {
			if u.Teleported && u.State.Position.Z > 20 {
				return errors.New("out of turn")
			}
			return nil
		},
	}
	for cause, cheat := range map[string]func(p *simPlayer, near, far peer.ObjectID) error{
		"m/s":               func(p *simPlayer, o, _ peer.ObjectID) error { return p.Push(o, geom.V(0, 15, 0), geom.Vec3{}) },
		"grabbed":           func(p *simPlayer, _, o peer.ObjectID) error { return p.NewHand().Grab(o) },
		"outside the world": func(p *simPlayer, o, _ peer.ObjectID) error { return p.Teleport(o, geom.At(60, 1, 0)) },
		"out of turn":       func(p *simPlayer, o, _ peer.ObjectID) error { return p.Teleport(o, geom.At(0, 1, 30)) },
		"spawned": func(p *simPlayer, _, _ peer.ObjectID) error {
			for range 30 {
				ok(p.Spawn(peer.Def{}))
			}
			return nil
		},
	} {
		r := newSimRoom(t, lossy)
		judge, player := r.join("judge", peer.Config{Limits: limits}), r.join("mallory", peer.Config{})
		r.untilReady()
		require.NoError(t, player.SetAvatar(standing(0)))
		near, far := r.spawn(judge, cubeAt(1, 0.2, 0)), r.spawn(judge, cubeAt(9, 0.2, 0))
		hand := player.NewHand()
		require.NoError(t, hand.Grab(near))
		r.run(time.Second / 2)
		require.NoError(t, hand.Throw(geom.V(0, 5, 0), geom.Vec3{}))
		r.agree()
		require.Empty(t, judge.eventsOf(peer.Violated), "honest play")

		require.NoError(t, cheat(player, near, far))
		r.run(time.Second)
		reports := judge.eventsOf(peer.Violated)
		require.NotEmpty(t, reports, cause)
		assert.Equal(t, "mallory", reports[0].Key)
		assert.ErrorContains(t, reports[0].Err, cause)
		assert.Equal(t, player.Stats().Objects, judge.Stats().Objects)
	}
}

func TestAKickedPeerIsOutForEveryone(t *testing.T) {
	r, a, b, c := three(t, lossy)
	cube := r.spawn(c, cubeAt(0, 0.2, 0))
	require.NoError(t, c.NewHand().Grab(cube))
	r.run(time.Second)
	require.NoError(t, a.Kick(c.Self()))
	late := r.join("late", peer.Config{})
	r.run(8 * time.Second)
	for _, p := range []*simPlayer{a, b, late} {
		assert.Len(t, p.Links(nil), 2)
		assert.NotEqual(t, c.Self(), r.view(p, cube).Owner)
	}
	require.Len(t, c.eventsOf(peer.Kicked), 1)
	assert.Equal(t, c.Self(), c.eventsOf(peer.Kicked)[0].Peer)
	assert.ErrorIs(t, c.Despawn(cube), peer.ErrClosed)
}
