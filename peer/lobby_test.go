//go:build !js

package peer_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/net/rtc/rtctest"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
	"github.com/batonphys/baton/signaling"
)

// comeIn adds a player by some way in, while the others play on.
func (r *rtcRoom) comeIn(way func(ctx context.Context, url string) (*peer.Session, error)) (*rtcPlayer, error) {
	p, done := &rtcPlayer{host: r.NewHost()}, make(chan error, 1)
	go func() {
		s, err := way(p.host.Context(r.t.Context()), r.URL("a"))
		if err == nil {
			r.t.Cleanup(func() { _ = s.Close() })
			p.World, err = peer.NewWorld(s, physics.Config{})
		}
		done <- err
	}()
	r.until(time.Minute, func() bool { return len(done) > 0 })
	if err := <-done; err != nil {
		return nil, err
	}
	r.players = append(r.players, p)
	return p, nil
}

func (r *rtcRoom) create(l peer.Listing, cfg peer.Config) (*rtcPlayer, error) {
	return r.comeIn(func(ctx context.Context, url string) (*peer.Session, error) { return peer.CreateRoom(ctx, url, l, cfg) })
}

func (r *rtcRoom) joinCode(code string, cfg peer.Config) (*rtcPlayer, error) {
	return r.comeIn(func(ctx context.Context, url string) (*peer.Session, error) {
		return peer.JoinCode(ctx, url, code, cfg)
	})
}

func (r *rtcRoom) quickMatch(q peer.RoomQuery, cfg peer.Config) (*rtcPlayer, error) {
	return r.comeIn(func(ctx context.Context, url string) (*peer.Session, error) { return peer.QuickMatch(ctx, url, q, cfg) })
}

func (r *rtcRoom) list(q peer.RoomQuery, cfg peer.Config) (peer.RoomPage, error) {
	return peer.ListRooms(r.NewHost().Context(r.t.Context()), r.URL("a"), q, cfg)
}

func holding(token signaling.Token) peer.Config {
	token.Room, token.Expires = "a", time.Now().Add(time.Hour)
	return peer.Config{Network: peer.Network{Token: ok(token.Sign(tokenSecret))}}
}

func errorOf[T any](_ T, err error) error { return err }

func TestPlayersMeetByCodeByListAndByQuickMatch(t *testing.T) {
	inRTCRoom(t, signaling.Config{}, func(t *testing.T, r *rtcRoom) {
		pier := map[string]string{"map": "pier"}
		ada := ok(r.create(peer.Listing{Size: 3, Listed: true, Properties: pier}, peer.Config{}))
		code := ada.Listing().Code
		ok(r.joinCode(strings.ToLower(strings.ReplaceAll(code, "-", " ")), peer.Config{}))
		assert.Equal(t, peer.RoomPage{Total: 1, Rooms: []peer.Listing{{Code: code, Players: 2, Size: 3, Listed: true, Properties: pier}}}, ok(r.list(peer.RoomQuery{}, peer.Config{})))
		assert.Zero(t, ok(r.list(peer.RoomQuery{}, peer.Config{Network: peer.Network{Game: "chess"}})))

		ok(r.quickMatch(peer.RoomQuery{Properties: pier}, peer.Config{}))
		r.until(10*time.Second, r.whole)
		r.spawn(ada, 1)
		r.until(time.Second, r.allHave(1))
		assert.Equal(t, 3, ada.Listing().Players)
		assert.ErrorIs(t, errorOf(r.joinCode(code, peer.Config{})), peer.ErrRoomFull)
	})
}

func TestACodeFindsARoomOfTheOlderProtocol(t *testing.T) {
	inRTCRoom(t, signaling.Config{}, func(t *testing.T, r *rtcRoom) {
		code := ok(r.create(peer.Listing{}, peer.Config{Protocol: 1})).Listing().Code
		bob := ok(r.joinCode(code, peer.Config{}))
		r.until(10*time.Second, r.whole)
		assert.Equal(t, 1, bob.Protocol())
		assert.ErrorIs(t, errorOf(r.joinCode(code, peer.Config{Network: peer.Network{Watcher: true}})), peer.ErrVersion)
	})
}

func TestALockMadeWhileTheServerIsDownHoldsOnceItIsBack(t *testing.T) {
	inRTCRoom(t, signaling.Config{Secret: tokenSecret}, func(t *testing.T, r *rtcRoom) {
		ada := ok(r.create(peer.Listing{}, holding(signaling.Token{Player: "ada"})))
		code := ada.Listing().Code
		bob := ok(r.joinCode(code, holding(signaling.Token{Player: "bob"})))
		r.until(10*time.Second, r.whole)

		r.KillServer()
		require.NoError(t, ada.SetListing(peer.Listing{Locked: true}))
		r.play(2 * time.Second)
		assert.Equal(t, []bool{true, false, false}, []bool{ada.Listing().Locked, ada.Flushed(), bob.Listing().Locked})
		r.StartServer()
		r.until(5*time.Second, func() bool { return ada.Flushed() && bob.Listing().Locked })
		assert.ErrorIs(t, errorOf(r.joinCode(code, holding(signaling.Token{Player: "cat"}))), peer.ErrLocked)

		require.NoError(t, bob.SetListing(peer.Listing{}))
		r.until(time.Second, bob.Flushed)
		ok(r.joinCode(code, holding(signaling.Token{Player: "cat"})))
		r.until(10*time.Second, r.whole)
		assert.Empty(t, append(ada.problems, bob.problems...))
	})
}

func TestAListingMayChangeInEveryFrame(t *testing.T) {
	inRTCRoom(t, signaling.Config{}, func(t *testing.T, r *rtcRoom) {
		r.Set(rtctest.Conditions{})
		ada := ok(r.create(peer.Listing{}, peer.Config{}))
		bob := ok(r.joinCode(ada.Listing().Code, peer.Config{}))
		frame := 0
		r.until(time.Minute, func() bool {
			mine := ada.Listing()
			frame++
			mine.Properties = map[string]string{"frame": fmt.Sprint(frame), "text": strings.Repeat("x", 1000)}
			require.NoError(t, ada.SetListing(mine))
			if frame == 100 {
				theirs := bob.Listing()
				theirs.Locked = true
				require.NoError(t, bob.SetListing(theirs))
			}
			return frame == 1500
		})
		r.play(time.Second)
		assert.Equal(t, ada.Listing(), bob.Listing())
		assert.Equal(t, "1500", bob.Listing().Properties["frame"])
		assert.True(t, ada.Listing().Locked)
		assert.Empty(t, ada.problems)
	})
}

func TestAChangeThatTheServerRefusesIsUndone(t *testing.T) {
	inRTCRoom(t, signaling.Config{Secret: tokenSecret}, func(t *testing.T, r *rtcRoom) {
		ada := ok(r.create(peer.Listing{}, holding(signaling.Token{Player: "ada"})))
		bob := ok(r.joinCode(ada.Listing().Code, holding(signaling.Token{Player: "bob", NoKick: true})))
		require.NoError(t, bob.SetListing(peer.Listing{Listed: true}))
		r.until(time.Second, func() bool { return len(bob.problems) > 0 })
		assert.ErrorIs(t, bob.problems[0], peer.ErrRefused)
		assert.False(t, bob.Listing().Listed || ada.Listing().Listed)
	})
}

func TestTheLobbySaysWhatIsWrong(t *testing.T) {
	inRTCRoom(t, signaling.Config{Limits: signaling.Limits{Guesses: 1}}, func(t *testing.T, r *rtcRoom) {
		assert.ErrorIs(t, errorOf(r.create(peer.Listing{Size: 1}, peer.Config{})), peer.ErrInvalid)
		assert.ErrorIs(t, errorOf(r.create(peer.Listing{}, peer.Config{Network: peer.Network{Watcher: true}})), peer.ErrInvalid)
		assert.ErrorContains(t, errorOf(r.create(peer.Listing{Size: 17}, peer.Config{})), "needs a hub")
		assert.ErrorIs(t, errorOf(r.list(peer.RoomQuery{Limit: 51}, peer.Config{})), peer.ErrInvalid)
		assert.ErrorIs(t, errorOf(r.list(peer.RoomQuery{}, peer.Config{TickRate: -1})), peer.ErrInvalid)
		assert.ErrorIs(t, errorOf(r.joinCode("hello", peer.Config{})), peer.ErrNoRoom)
		guesser := r.NewHost().Context(t.Context())
		assert.ErrorIs(t, errorOf(peer.JoinCode(guesser, r.URL("a"), "2323-2323", peer.Config{})), peer.ErrNoRoom)
		assert.ErrorContains(t, errorOf(peer.JoinCode(guesser, r.URL("a"), "2323-2323", peer.Config{})), "too many wrong codes")

		named, made := ok(r.join(1, peer.Config{}))[0], ok(r.create(peer.Listing{Size: 4}, peer.Config{}))
		assert.Zero(t, named.Listing())
		assert.ErrorIs(t, named.SetListing(peer.Listing{Locked: true}), peer.ErrInvalid)
		assert.ErrorIs(t, made.SetListing(peer.Listing{Size: 5}), peer.ErrInvalid)
		assert.ErrorIs(t, made.SetListing(peer.Listing{Properties: map[string]string{"k": "\xff"}}), peer.ErrInvalid)
		require.NoError(t, made.Close())
		assert.ErrorIs(t, made.SetListing(peer.Listing{}), peer.ErrClosed)
	})
	assert.ErrorContains(t, newSimRoom(t, clean).join("a", peer.Config{}).SetListing(peer.Listing{}), "own transport")
}
