//go:build e2e && linux

package social

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/signaling"
)

const lobbySecret = "0123456789abcdef0123456789abcdef"

// deployment is servers that ask for tokens, and share a NATS.
type deployment struct {
	t     *testing.T
	flags []string
}

func deploy(t *testing.T) deployment {
	nats := process.Start(t, "nats-server", "--addr", "127.0.0.1", "--port", "-1")
	return deployment{t, []string{"--secret", lobbySecret, "--nats", "nats://127.0.0.1:" + nats.Await(`client connections on 127.0.0.1:(\d+)\n`)}}
}

// serve starts a server, and returns the URL of a lobby once that answers.
func (d deployment) serve(flags ...string) (*process.Process, string) {
	p := process.Start(d.t, slices.Concat([]string{process.Baton, "signal", "--listen", "127.0.0.1:0"}, d.flags, flags)...)
	url := "ws://" + p.Await(`Listening on ws://(\S+)/rooms`) + "/rooms/darts"
	d.list(url)
	return p, url
}

func (d deployment) list(url string) peer.RoomPage {
	page, err := peer.ListRooms(d.t.Context(), url, peer.RoomQuery{Limit: 50}, holder(signaling.Token{Player: "browser"}))
	require.NoError(d.t, err)
	return page
}

// holder returns the config of a player who has a token for the lobby.
func holder(token signaling.Token) peer.Config {
	token.Room, token.Expires = "darts", time.Now().Add(time.Hour)
	signed, _ := token.Sign([]byte(lobbySecret))
	return peer.Config{Network: peer.Network{Token: signed, Game: "darts 1"}}
}

// party is sessions that play on while a test waits.
type party struct {
	t        *testing.T
	sessions []*peer.Session
	events   map[*peer.Session][]peer.Event
}

func newParty(t *testing.T) *party {
	p := &party{t: t, events: map[*peer.Session][]peer.Event{}}
	t.Cleanup(func() {
		var closing sync.WaitGroup
		for _, s := range p.sessions {
			closing.Go(func() { _ = s.Close() })
		}
		closing.Wait()
	})
	return p
}

func (p *party) add(s *peer.Session, err error) *peer.Session {
	p.t.Helper()
	require.NoError(p.t, err)
	p.sessions = append(p.sessions, s)
	return s
}

func (p *party) until(what string, done func() bool) {
	p.t.Helper()
	process.Until(p.t, what, func() bool {
		for _, s := range p.sessions {
			s.Tick(time.Now())
			p.events[s] = s.Events(p.events[s])
		}
		return done()
	})
}

// gathered reports whether everyone is ready, and hears so many.
func (p *party) gathered(members int) func() bool {
	return func() bool {
		return !slices.ContainsFunc(p.sessions, func(s *peer.Session) bool { return !s.Ready() || len(s.Members(nil)) != members })
	}
}

func TestTwoHundredWhoAskAtOnceOnTwoServersEndIn25RoomsOf8(t *testing.T) {
	d, p := deploy(t), newParty(t)
	_, one := d.serve()
	_, two := d.serve()
	ctx, cancel := context.WithTimeout(t.Context(), process.Patience)
	defer cancel()

	sessions, errs, start := make([]*peer.Session, 200), make([]error, 200), make(chan struct{})
	var asking sync.WaitGroup
	for i := range sessions {
		cfg := holder(signaling.Token{Player: fmt.Sprint("player-", i)})
		cfg.TickRate = 20
		asking.Go(func() {
			<-start
			sessions[i], errs[i] = peer.QuickMatch(ctx, []string{one, two}[i%2], peer.RoomQuery{Size: 8}, cfg)
		})
	}
	began := time.Now()
	close(start)
	asking.Wait()
	t.Logf("all were seated after %v", time.Since(began))
	rooms := map[string]int{}
	for i, s := range sessions {
		rooms[p.add(s, errs[i]).Listing().Code]++
	}
	require.Len(t, rooms, 25)
	for code, players := range rooms {
		require.Equal(t, 8, players, code)
	}

	p.until("every room to play", p.gathered(8))
	t.Logf("all were playing after %v", time.Since(began))
	for _, url := range []string{one, two} {
		p.until("25 full rooms in the list", func() bool {
			page := d.list(url)
			return page.Total == 25 && !slices.ContainsFunc(page.Rooms, func(l peer.Listing) bool { return l.Players != 8 || rooms[l.Code] == 0 })
		})
	}
}

func TestALockedRoomOnAHubOutlivesItsServer(t *testing.T) {
	d, p, saves := deploy(t), newParty(t), t.TempDir()
	process.Start(t, slices.Concat([]string{process.Baton, "hub", "--keep", saves, "--keep-every", "100ms"}, d.flags[2:])...)
	first, one := d.serve("--hub-only")
	_, two := d.serve("--hub-only")

	// A room that ends takes its save with it. That is looked at last, since a hub waits a while.
	var brief *peer.Session
	process.Until(t, "a hub", func() bool {
		s, err := peer.CreateRoom(t.Context(), two, peer.Listing{}, holder(signaling.Token{Player: "dan"}))
		if !errors.Is(err, peer.ErrRoomFull) {
			brief = p.add(s, err)
		}
		return brief != nil
	})
	file := filepath.Join(saves, "darts+"+brief.Listing().Code+".room")
	saved := func() bool {
		_, err := os.Stat(file)
		return err == nil
	}
	p.until("a save", saved)
	require.NoError(t, brief.Close())
	p.sessions = nil

	ada := p.add(peer.CreateRoom(t.Context(), one, peer.Listing{Size: 40, Listed: true}, holder(signaling.Token{Player: "ada"})))
	code := ada.Listing().Code
	bob := p.add(peer.JoinCode(t.Context(), two, code, holder(signaling.Token{Player: "bob"})))
	p.until("both to play", p.gathered(2))
	assert.Equal(t, peer.ViaHub, bob.Links(nil)[0].Route)
	require.NoError(t, ada.SetListing(peer.Listing{Listed: true, Locked: true}))
	p.until("the lock", func() bool { return bob.Listing().Locked })

	first.Stop(syscall.SIGKILL)
	_, again := d.serve("--hub-only", "--listen", one[len("ws://"):len(one)-len("/rooms/darts")])
	require.NoError(t, ada.SetListing(peer.Listing{Listed: true, Locked: true, Properties: map[string]string{"round": "2"}}))
	p.until("ada to be back", func() bool { return bob.Listing().Properties["round"] == "2" })
	_, err := peer.JoinCode(t.Context(), again, code, holder(signaling.Token{Player: "cat"}))
	assert.ErrorIs(t, err, peer.ErrLocked)
	assert.Equal(t, []peer.Listing{{Code: code, Players: 2, Size: 40, Listed: true, Locked: true, Properties: map[string]string{"round": "2"}}}, d.list(again).Rooms)
	p.until("the save to go with the room", func() bool { return !saved() })
}
