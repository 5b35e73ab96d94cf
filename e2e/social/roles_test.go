//go:build e2e && linux

package social

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/signaling"
)

func TestTokensGiveRolesAndAKickBarsOnBothServers(t *testing.T) {
	for name, flags := range map[string][]string{"mesh": nil, "hub": {"--hub", "--hub-only"}} {
		t.Run(name, func(t *testing.T) {
			ctx, d, p := t.Context(), deploy(t), newParty(t)
			_, one := d.serve(append(flags, "--bar-for", "90m")...)
			_, two := d.serve(flags...)
			mod := p.add(peer.QuickMatch(ctx, one, peer.RoomQuery{Size: 2}, holder(signaling.Token{Player: "mod"})))
			code := mod.Listing().Code
			eve := p.add(peer.JoinCode(ctx, two, code, holder(signaling.Token{Player: "eve", Watcher: true})))
			bob := p.add(peer.JoinCode(ctx, two, code, holder(signaling.Token{Player: "bob", NoKick: true})))
			p.until("all to play", p.gathered(3))
			assert.Equal(t, name == "hub", eve.Links(nil)[0].Route == peer.ViaHub)
			assert.Equal(t, peer.Listing{Code: code, Players: 2, Watchers: 1, Size: 2, Listed: true}, eve.Listing())

			o, err := bob.Spawn(peer.Def{})
			require.NoError(t, err)
			p.until("the watcher to see it", func() bool { return eve.Stats().Objects == 1 })
			assert.ErrorIs(t, eve.Despawn(o), peer.ErrNotAllowed)
			assert.ErrorIs(t, bob.Kick(mod.Self()), peer.ErrNotAllowed)

			require.NoError(t, mod.Kick(bob.Self()))
			p.until("all to hear who kicked", func() bool {
				return mod.Flushed() && !slices.ContainsFunc(p.sessions, func(s *peer.Session) bool {
					return !slices.ContainsFunc(p.events[s], func(e peer.Event) bool { return e.Kind == peer.Kicked && e.Peer == bob.Self() && e.By == mod.Self() })
				})
			})
			for _, url := range []string{one, two} {
				process.Until(t, "the seat to be free", func() bool { return d.list(url).Rooms[0].Players == 1 })
				_, err := peer.JoinCode(ctx, url, code, holder(signaling.Token{Player: "bob"}))
				assert.ErrorIs(t, err, peer.ErrBarred)
				assert.ErrorContains(t, err, "may not come back for 1h")
			}
			assert.Equal(t, code, p.add(peer.QuickMatch(ctx, two, peer.RoomQuery{Size: 2}, holder(signaling.Token{Player: "cat"}))).Listing().Code)
		})
	}
}

func TestRoomsTakeAHubForMorePlayersOrWatchersThanAMeshHas(t *testing.T) {
	ctx, d, p := t.Context(), deploy(t), newParty(t)
	_, one := d.serve("--hub", "--room-size", "2")
	_, two := d.serve("--room-size", "2")
	sessions, errs := make([]*peer.Session, 10), make([]error, 10)
	var asking sync.WaitGroup
	for i := range sessions {
		asking.Go(func() {
			sessions[i], errs[i] = peer.QuickMatch(ctx, []string{one, two}[i%2], peer.RoomQuery{Size: 5}, holder(signaling.Token{Player: fmt.Sprint("player-", i)}))
		})
	}
	asking.Wait()
	for i, s := range sessions {
		p.add(s, errs[i])
	}
	onHubs := func(p *party, members int) func() bool {
		return func() bool {
			return p.gathered(members)() && !slices.ContainsFunc(p.sessions, func(s *peer.Session) bool { return s.Links(nil)[0].Route != peer.ViaHub })
		}
	}
	p.until("two rooms of five", onHubs(p, 5))

	p = newParty(t)
	ada := p.add(peer.CreateRoom(ctx, two, peer.Listing{}, holder(signaling.Token{Player: "ada"})))
	for i := range 9 {
		p.add(peer.JoinCode(ctx, two, ada.Listing().Code, holder(signaling.Token{Player: fmt.Sprint("watcher-", i), Watcher: true})))
	}
	p.until("a player and nine watchers", onHubs(p, 10))
	assert.Equal(t, 9, ada.Listing().Watchers)
}
