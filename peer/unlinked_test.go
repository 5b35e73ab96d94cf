package peer_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/peer"
)

func TestPlayersWhoMeetButCannotLinkAreToldOnce(t *testing.T) {
	r := newSimRoom(t, clean)
	r.net.Cut("a", "b")
	a, b := r.join("a", peer.Config{}), r.join("b", peer.Config{})
	r.run(4900 * time.Millisecond)
	assert.Empty(t, a.eventsOf(peer.LinkFailed))
	r.run(200 * time.Millisecond)
	failed := peer.Event{Kind: peer.LinkFailed, Peer: b.Self(), Key: "b"}
	assert.Equal(t, []peer.Event{failed}, a.eventsOf(peer.LinkFailed))
	r.run(150 * time.Second)
	assert.Equal(t, []peer.Event{{Kind: peer.LinkFailed, Peer: a.Self(), Key: "a"}}, b.eventsOf(peer.LinkFailed))

	cleared := peer.Event{Kind: peer.LinkCleared, Peer: b.Self(), Key: "b"}
	r.net.Heal()
	r.untilReady()
	r.net.Cut("a", "b")
	r.run(7 * time.Second)
	assert.Equal(t, []peer.Event{failed, {Kind: peer.Joined, Peer: b.Self()}, cleared, {Kind: peer.Left, Peer: b.Self()}, failed},
		a.eventsOf(peer.LinkFailed, peer.LinkCleared, peer.Joined, peer.Left))
}

func TestAFailedLinkIsClearedWhenItsPeerLeavesUnreached(t *testing.T) {
	for _, stays := range []time.Duration{2 * time.Second, 10 * time.Second, 90 * time.Second} {
		r := newSimRoom(t, clean)
		r.net.Cut("a", "b")
		a, b := r.join("a", peer.Config{}), r.join("b", peer.Config{})
		r.run(stays)
		require.NoError(t, b.Close())
		r.run(time.Second)
		want := []peer.Event{}
		if stays > 5*time.Second {
			want = []peer.Event{{Kind: peer.LinkFailed, Peer: b.Self(), Key: "b"}, {Kind: peer.LinkCleared, Peer: b.Self(), Key: "b"}}
		}
		assert.Equal(t, want, a.eventsOf(peer.LinkFailed, peer.LinkCleared, peer.Joined, peer.Left), stays)
	}
}

func TestALinkHasFailedOnlyOnceNobodyForwards(t *testing.T) {
	r := newSimRoom(t, lossy)
	r.net.Cut("a", "b")
	a, b, c := r.join("a", peer.Config{}), r.join("b", peer.Config{}), r.join("c", peer.Config{})
	r.run(20 * time.Second)
	assert.Empty(t, a.eventsOf(peer.LinkFailed))
	require.NoError(t, c.Close())
	r.run(10 * time.Second)
	assert.Equal(t, []peer.Event{{Kind: peer.LinkFailed, Peer: b.Self(), Key: "b"}}, a.eventsOf(peer.LinkFailed))
}

func TestOurOwnPauseIsNotAFailedLink(t *testing.T) {
	r := newSimRoom(t, clean)
	r.net.Cut("a", "b")
	a, _ := r.join("a", peer.Config{}), r.join("b", peer.Config{})
	r.run(time.Second)
	a.paused = true
	r.run(20 * time.Second)
	a.paused = false
	r.run(2 * time.Second)
	r.net.Heal()
	r.untilReady()
	assert.Empty(t, a.eventsOf(peer.LinkFailed))
}

func TestAKickIsNotAFailedLink(t *testing.T) {
	r, a, b, _ := three(t, clean)
	require.NoError(t, a.Preside(1))
	r.run(time.Second)
	require.NoError(t, a.Kick(b.Self()))
	r.run(10 * time.Second)
	for _, p := range r.players {
		assert.Empty(t, p.eventsOf(peer.LinkFailed))
	}
}
