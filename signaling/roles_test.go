package signaling

import (
	"fmt"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

func holding(token Token, s seek) seek {
	token.Room, token.Expires = "a", time.Now().Add(time.Minute)
	s.Hello.Name = token.Player
	s.Hello.Token, _ = token.Sign(secret)
	return s
}

func as(player string, s seek) seek { return holding(Token{Player: player}, s) }

func watching(s seek) seek {
	s.Hello.Watcher = true
	return s
}

func kick(g *guest) rendezvous.Request {
	return rendezvous.Request{Kicks: []rendezvous.Kick{{Peer: g.ID, Player: g.Hello.Name}}}
}

func TestATokenOpensItsOwnLobbyAndATicketItsOwnRoom(t *testing.T) {
	withServer(t, Config{Secret: secret}, func(t *testing.T, h *harness) {
		ada, bob := h.must(as("ada", create(listing{Listed: true}))), h.must(as("bob", create(listing{})))
		for _, s := range []seek{create(listing{}), match(query{}), byCode(ada.code()), byCode(wrongCode), {Way: rendezvous.List}} {
			h.refuses(rendezvous.CodeToken, s)
			s.Hello.Token = mint(t, jwt.SigningMethodHS256, secret, jwt.MapClaims{"room": "b"})
			h.refuses(rendezvous.CodeToken, s)
			s.Hello.Key, s.Hello.Token = bob.Hello.Key, bob.Access.Ticket
			h.refuses(rendezvous.CodeToken, s)
		}
		time.Sleep(2 * time.Minute)
		h.must(bob.back())
	})
}

func TestAWatcherTakesNoSeat(t *testing.T) {
	withTwo(t, Config{}, func(t *testing.T, _ *cluster, one, two *harness) {
		one.refuses(rendezvous.CodeNoRoom, watching(match(query{})))
		ada := one.must(match(query{Size: 2}))
		for range rendezvous.MaxWatchers - 1 {
			two.must(watching(byCode(ada.code())))
		}
		assert.Equal(t, ada.code(), two.must(match(query{Size: 2})).code())
		last := one.must(watching(match(query{})))
		assert.Len(t, ada.Roster, 10)
		assert.Equal(t, []listing{{Code: ada.code(), Players: 2, Watchers: 8, Size: 2, Listed: true}}, two.list(query{}).Rooms)
		assert.Contains(t, one.refuses(rendezvous.CodeFull, watching(match(query{}))), "8 watchers")

		assert.NotEmpty(t, last.ask(t, lock(true)))
		assert.NotEmpty(t, last.ask(t, kick(ada)))
		assert.False(t, ada.Standing.Listing.Locked)
		assert.NoError(t, ada.err)
	})
	withServer(t, Config{Limits: Limits{RoomSize: 2}}, func(t *testing.T, h *harness) {
		h.must(watching(seek{}))
		h.must(seek{})
		assert.Len(t, h.must(seek{}).Roster, 3)
		assert.Len(t, h.must(watching(seek{})).Roster, 4)
		h.refuses(rendezvous.CodeFull, seek{})
	})
}

func TestATokensRoleOutlastsIt(t *testing.T) {
	withServer(t, Config{Secret: secret}, func(t *testing.T, h *harness) {
		watcher := holding(Token{Player: "eve", Watcher: true, Referee: true}, seek{})
		_, err := h.try("a", watcher.Hello)
		assert.ErrorContains(t, err, "needs protocol 2")
		eve, bob := h.must(watcher), h.must(holding(Token{Player: "bob", NoKick: true}, seek{}))
		time.Sleep(2 * time.Minute)
		rest()
		h.must(eve.back())
		roster := h.must(bob.back()).Roster
		assert.Equal(t, []bool{true, false, false, true}, []bool{roster[0].Watcher, roster[0].Referee, roster[1].Watcher, roster[1].NoKick})

		for claim, may := range map[any]bool{true: true, false: false} {
			p := h.join("a", hello{Token: mint(t, jwt.SigningMethodHS256, secret, jwt.MapClaims{"kick": claim})})
			assert.Equal(t, !may, p.Roster[len(p.Roster)-1].NoKick)
		}
	})
}

func TestAKickBarsATokensSubjectOnEveryServer(t *testing.T) {
	withTwo(t, Config{Secret: secret, BarFor: time.Minute}, func(t *testing.T, c *cluster, one, two *harness) {
		ada, eve := one.must(as("ada", seek{})), two.must(as("eve", seek{}))
		assert.Empty(t, ada.ask(t, rendezvous.Request{Kicks: []rendezvous.Kick{{Peer: eve.ID, Player: "bob"}}}))
		assert.Equal(t, rendezvous.CodeBarred, codeOf(t, eve.err))
		assert.ErrorContains(t, eve.err, "for 1m0s")
		assert.Len(t, ada.Roster, 1)
		two.must(as("bob", seek{})).leave()

		// It outlasts the room, and reaches a server that starts later.
		ada.leave()
		late, _ := c.add()
		for _, h := range []*harness{one, two, late} {
			h.refuses(rendezvous.CodeBarred, as("eve", seek{}))
			h.refuses(rendezvous.CodeBarred, eve.back())
		}
		two.must(as("eve", create(listing{})))
		time.Sleep(time.Minute)
		late.must(as("eve", seek{}))
	})
}

func TestABarHoldsThroughARestartAndAgainstOneWhoLeavesFirst(t *testing.T) {
	withServer(t, Config{Secret: secret}, func(t *testing.T, old *harness) {
		ada, eve := old.must(as("ada", match(query{}))), old.must(as("eve", match(query{})))
		eve.leave()
		assert.Empty(t, ada.ask(t, kick(eve)))
		assert.NotEqual(t, ada.code(), old.must(as("eve", match(query{}))).code())
		require.NoError(t, old.Close())
		rest()

		h := start(t, Config{Secret: secret})
		eve = h.must(eve.back())
		assert.Len(t, h.must(ada.back()).Roster, 1)
		assert.Equal(t, rendezvous.CodeBarred, codeOf(t, eve.err))
		h.refuses(rendezvous.CodeBarred, as("eve", byCode(ada.code())))
	})
}

func TestWithNoTokensAKickOnlyFreesTheSeat(t *testing.T) {
	withTwo(t, Config{}, func(t *testing.T, _ *cluster, one, two *harness) {
		ada := one.must(create(listing{Size: 2}))
		eve := two.must(as("eve", byCode(ada.code())))
		assert.Empty(t, ada.ask(t, kick(eve)))
		assert.Equal(t, rendezvous.CodeBarred, codeOf(t, eve.err))
		two.must(as("eve", byCode(ada.code())))
	})
}

func TestTokensSayWhoMayKickAndWhoMayLock(t *testing.T) {
	withServer(t, Config{Secret: secret}, func(t *testing.T, h *harness) {
		ada := h.must(holding(Token{Player: "ada", NoKick: true}, create(listing{})))
		bob := h.must(holding(Token{Player: "bob", NoKick: true}, byCode(ada.code())))
		mod, cat := h.must(as("mod", byCode(ada.code()))), h.must(as("cat", byCode(ada.code())))
		assert.NotEmpty(t, ada.ask(t, kick(bob)))
		assert.NotEmpty(t, bob.ask(t, lock(true)))
		assert.Empty(t, ada.ask(t, lock(true)))
		assert.Empty(t, mod.ask(t, lock(false)))
		assert.Empty(t, mod.ask(t, kick(ada)))
		assert.Empty(t, bob.ask(t, lock(false)), "the earliest takes the founder's place")

		referee := h.must(holding(Token{Player: "ref", Referee: true}, byCode(ada.code())))
		assert.NotEmpty(t, mod.ask(t, kick(cat)))
		assert.NoError(t, cat.err)
		assert.Empty(t, referee.ask(t, kick(cat)))
		assert.Len(t, bob.Roster, 3)
	})
}

func TestBarsAreBoundedAndFitInTheSmallestMessage(t *testing.T) {
	table, until := barring{}, time.Now().Add(time.Hour).UnixMilli()
	for i := range int64(2 * maxBars) {
		table.add("a", bars{{Player: digest(fmt.Sprint(i)), Until: until + i}})
	}
	assert.Len(t, table["a"], maxBars)
	assert.Positive(t, table["a"].left(fmt.Sprint(2*maxBars-1)))

	l := listing{Size: 256, Properties: props{}}
	for i := range rendezvous.MaxProperties {
		l.Properties[fmt.Sprintf("%032d", i)] = fmt.Sprintf("%032d", i)
	}
	long, s := fmt.Sprintf("%0128d", 0), &Server{cfg: Config{Secret: secret}, hosted: startHosted(t.Context(), &Config{}, nil)}
	back, member := byCode(wrongCode), rendezvous.Member{ID: 1 << 63, Name: long, Protocol: long, Referee: true, NoKick: true}
	back.Hello = hello{Key: make([]byte, 16), Name: long, Protocol: long, Token: s.access(long[:74], member).Ticket}
	back.Hello.Memo = s.seal(memo{newSettings(member, l).change(255, l), table["a"]}, "a", 1)
	assert.Less(t, len(rendezvous.Encode(rendezvous.Message{Version: 1, Seek: &back})), 4<<10)

	for i := range maxBarring + 1 {
		table.add(fmt.Sprint(i), bars{{Until: until - 1}})
	}
	assert.LessOrEqual(t, len(table), maxBarring)
	assert.Contains(t, table, "a")
}

func TestOneWhoIsBarredIsNotIntroducedByAServerOfTheFirstRelease(t *testing.T) {
	withTwo(t, Config{Secret: secret}, func(t *testing.T, c *cluster, one, _ *harness) {
		ada, eve := one.must(as("ada", seek{})), one.must(as("eve", seek{}))
		assert.Empty(t, ada.ask(t, kick(eve)))
		require.NoError(t, c.taps[1].Publish("a", rendezvous.Encode(frame{Version: 1, Server: 2, Seats: []seat{
			{Member: rendezvous.Member{ID: 5, Name: "eve"}, Admitted: true}, {Member: rendezvous.Member{ID: 6, Name: "bob"}, Admitted: true},
		}})))
		rest()
		require.Len(t, ada.Roster, 2)
		assert.Equal(t, "bob", ada.Roster[0].Name)
	})
}
