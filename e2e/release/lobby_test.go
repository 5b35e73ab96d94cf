//go:build e2e && linux

package release

import (
	"cmp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/signaling"
)

func TestTheReleasedServerRefusesALobbyAndAWatcher(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), serve(t, released)
	_, create := peer.CreateRoom(ctx, url, peer.Listing{Locked: true}, peer.Config{})
	_, code := peer.JoinCode(ctx, url, "K7WM-4RXH", peer.Config{})
	_, match := peer.QuickMatch(ctx, url, peer.RoomQuery{}, peer.Config{})
	_, list := peer.ListRooms(ctx, url, peer.RoomQuery{}, peer.Config{})
	_, watch := peer.Join(ctx, url, peer.Config{Network: peer.Network{Watcher: true}})
	for _, err := range []error{create, code, match, list, watch} {
		assert.ErrorIs(t, err, peer.ErrVersion)
		assert.ErrorContains(t, err, "too old to have a lobby or watchers")
	}
}

func TestTheReleasedServerSeatsNoWatcherAndSaysThatItBarsNobody(t *testing.T) {
	t.Parallel()
	const secret = "0123456789abcdef0123456789abcdef"
	server := process.Start(t, released.program("baton"), "signal", "--listen", "127.0.0.1:0", "--secret", secret)
	url := "ws://" + server.Await(`Listening on ws://(\S+)/rooms`) + "/rooms/mixed"
	join := func(token signaling.Token) (*peer.Session, error) {
		token.Room, token.Expires = "mixed", time.Now().Add(time.Hour)
		signed, err := token.Sign([]byte(secret))
		require.NoError(t, err)
		s, err := peer.Join(t.Context(), url, peer.Config{Network: peer.Network{Token: signed}})
		if err == nil {
			t.Cleanup(func() { _ = s.Close() })
		}
		return s, err
	}
	_, err := join(signaling.Token{Player: "eve", Watcher: true})
	assert.ErrorIs(t, err, peer.ErrToken)

	ada, err := join(signaling.Token{Player: "ada"})
	require.NoError(t, err)
	bob, err := join(signaling.Token{Player: "bob"})
	require.NoError(t, err)
	var problem error
	kicked := false
	process.Until(t, "a problem", func() bool {
		ada.Tick(time.Now())
		bob.Tick(time.Now())
		kicked = kicked || ada.Kick(bob.Self()) == nil
		for _, e := range ada.Events(nil) {
			problem = cmp.Or(problem, e.Err)
		}
		return problem != nil
	})
	assert.ErrorIs(t, problem, peer.ErrVersion)
	assert.ErrorContains(t, problem, "too old to bar")
}
