package signaling

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/dev/golden"
	"github.com/batonphys/baton/internal/net/rendezvous"
	"github.com/batonphys/baton/internal/net/rendezvous/rendezvoustest"
)

type (
	seek    = rendezvous.Seek
	listing = rendezvous.Listing
	query   = rendezvous.Query
	props   = map[string]string
)

const wrongCode = "2323-2323"

// guest is a peer that keeps reading, as a real one does. Look at it after rest.
type guest struct {
	*peer
	err error // why its connection ended
}

func rest() {
	time.Sleep(300 * time.Millisecond)
	synctest.Wait()
}

// seek calls on the lobby "a".
func (h *harness) seek(s seek) (*guest, error) {
	s.Hello.Hubs = rendezvous.CanUseHub
	p, err := rendezvoustest.Seek(h.t.Context(), base+"a", s, h.options(nil))
	if err != nil {
		return nil, err
	}
	g := &guest{peer: p}
	if s.Way == rendezvous.List {
		return g, p.CloseNow()
	}
	go func() { g.err = p.AwaitRoster(h.t.Context(), -1) }()
	return g, nil
}

func (h *harness) must(s seek) *guest {
	h.t.Helper()
	g, err := h.seek(s)
	require.NoError(h.t, err)
	rest()
	return g
}

func (h *harness) refuses(want rendezvous.Code, s seek) (reason string) {
	h.t.Helper()
	_, err := h.seek(s)
	assert.Equal(h.t, want, codeOf(h.t, err), err)
	return err.Error()
}

func (h *harness) list(q query) rendezvous.Page {
	return h.must(seek{Way: rendezvous.List, Query: q}).Page
}

func create(l listing) seek   { return seek{Way: rendezvous.Create, Listing: l} }
func match(q query) seek      { return seek{Way: rendezvous.Match, Query: q} }
func byCode(code string) seek { return seek{Way: rendezvous.ByCode, Listing: listing{Code: code}} }

func (g *guest) code() string { return g.Standing.Listing.Code }

// back is how it reconnects.
func (g *guest) back() seek {
	s := seek{Hello: g.Hello}
	if g.code() != "" {
		s = byCode(g.code())
	}
	s.Hello = g.Hello
	s.Hello.Epoch, s.Hello.Token, s.Hello.Memo = g.Hello.Epoch+1, g.Access.Ticket, g.Standing.Memo
	return s
}

func (g *guest) ask(t *testing.T, r rendezvous.Request) (denied string) {
	r.Number = g.Standing.Done + 1
	require.NoError(t, g.Send(t.Context(), rendezvous.Message{Request: &r}))
	rest()
	require.Equal(t, r.Number, g.Standing.Done)
	return g.Standing.Denied
}

func (g *guest) leave() {
	_ = g.CloseNow()
	rest()
}

func lock(locked bool) rendezvous.Request {
	return rendezvous.Request{Sets: rendezvous.FieldLocked, Listing: listing{Locked: locked}}
}

// cluster is servers on one bus, to which more can be added.
type cluster struct {
	t   *testing.T
	cfg Config
	wires
}

func (c *cluster) add() (*harness, *tap) {
	bus := &tap{wires: &c.wires, inbox: make(chan delivery, 10_000)}
	c.mu.Lock()
	c.taps = append(c.taps, bus)
	go bus.run(c.t.Context(), time.Duration(len(c.taps))*100*time.Microsecond)
	c.mu.Unlock()
	c.cfg.Bus = bus
	h := start(c.t, c.cfg)
	rest()
	return h, bus
}

func withTwo(t *testing.T, cfg Config, test func(t *testing.T, c *cluster, one, two *harness)) {
	synctest.Test(t, func(t *testing.T) {
		c := &cluster{t: t, cfg: cfg}
		one, _ := c.add()
		two, _ := c.add()
		test(t, c, one, two)
	})
}

func TestACodeFindsARoomThatIsNotListed(t *testing.T) {
	withTwo(t, Config{}, func(t *testing.T, _ *cluster, one, two *harness) {
		ada := one.must(create(listing{Size: 2, Properties: props{"map": "pier"}}))
		one.join("a", hello{})
		for _, h := range []*harness{one, two} {
			assert.Zero(t, h.list(query{}))
			assert.Empty(t, h.lobby.catalogue.shelves)
		}
		stranger := two.must(match(query{}))
		assert.NotEqual(t, ada.code(), stranger.code())

		bob := two.must(byCode(ada.code()))
		assert.Equal(t, listing{Code: ada.code(), Size: 2, Properties: props{"map": "pier"}}, bob.Standing.Listing)
		assert.Len(t, ada.Roster, 2)
		one.refuses(rendezvous.CodeFull, byCode(ada.code()))
		other := byCode(ada.code())
		other.Hello.Protocol = "another game"
		two.refuses(rendezvous.CodeVersion, other)
		_, status := one.dial("a+"+ada.code(), nil)
		assert.Equal(t, 400, status)

		ada.leave()
		bob.leave()
		one.refuses(rendezvous.CodeNoRoom, byCode(ada.code()))
	})
}

func TestPublicRoomsAreListedFilteredAndPaged(t *testing.T) {
	withTwo(t, Config{}, func(t *testing.T, c *cluster, one, two *harness) {
		var rooms []*guest
		var codes []string
		for i := range 7 {
			l := listing{Listed: true, Size: 2 + i%2, Locked: i == 6, Properties: props{"map": fmt.Sprint(i % 3), "name": fmt.Sprint(i)}}
			rooms = append(rooms, []*harness{one, two}[i%2].must(create(l)))
			codes = append(codes, rooms[i].code())
		}
		two.must(byCode(codes[0]))
		elsewhere := create(listing{Listed: true})
		elsewhere.Hello.Protocol = "another game"
		one.must(elsewhere)

		late, _ := c.add()
		var got []string
		for q := (query{Limit: 3}); len(got) == 0 || q.After != ""; {
			page := late.list(q)
			assert.Equal(t, 7, page.Total)
			require.Len(t, page.Rooms, min(3, 7-len(got)))
			for _, l := range page.Rooms {
				got = append(got, l.Code)
			}
			q.After = page.Next
		}
		assert.Equal(t, slices.Sorted(slices.Values(codes)), got)
		assert.Equal(t, []listing{{Code: codes[0], Players: 2, Size: 2, Listed: true, Properties: props{"map": "0", "name": "0"}}}, one.list(query{Properties: props{"name": "0"}}).Rooms)
		assert.Equal(t, 3, two.list(query{Properties: props{"map": "0"}}).Total)
		assert.Equal(t, 1, two.list(query{Properties: props{"map": "0"}, Vacant: true}).Total)
		assert.Equal(t, 3, two.list(query{Size: 3}).Total)

		assert.Empty(t, rooms[0].ask(t, rendezvous.Request{Sets: rendezvous.FieldListed}))
		rooms[1].leave()
		assert.Equal(t, 5, late.list(query{}).Total)
		assert.Equal(t, 6, one.Stats().Listed+two.Stats().Listed)
	})
}

func TestQuickMatchTakesTheFullestRoomThatFits(t *testing.T) {
	withTwo(t, Config{}, func(t *testing.T, _ *cluster, one, two *harness) {
		fill := func(players int, l listing) *guest {
			l.Listed = true
			first := one.must(create(l))
			for range players - 1 {
				two.must(byCode(first.code()))
			}
			return first
		}
		pier := props{"map": "pier"}
		small, large := fill(1, listing{Size: 2, Properties: pier}), fill(2, listing{Size: 3, Properties: pier})
		fill(4, listing{Properties: props{"map": "hall"}})
		fill(4, listing{Properties: pier}).ask(t, lock(true))
		assert.Equal(t, large.code(), two.must(match(query{Properties: pier})).code())
		assert.Equal(t, small.code(), one.must(match(query{Properties: pier})).code())
		fresh := two.must(match(query{Size: 5, Properties: pier}))
		assert.Equal(t, listing{Code: fresh.code(), Size: 5, Listed: true, Properties: pier}, fresh.Standing.Listing)
		assert.Len(t, fresh.Roster, 1)
	})
}

// rush has so many ask at once, and returns how many rooms there are of each size.
func rush(t *testing.T, players int, s seek, servers ...*harness) (rooms map[int]int) {
	guests := make([]*guest, players)
	var asking sync.WaitGroup
	for i := range guests {
		asking.Go(func() { guests[i], _ = servers[i%len(servers)].seek(s) })
	}
	asking.Wait()
	rest()
	sizes, rooms := map[string]int{}, map[int]int{}
	for _, g := range guests {
		require.NotNil(t, g)
		sizes[g.code()] = len(g.Roster)
	}
	for _, size := range sizes {
		rooms[size]++
	}
	return rooms
}

func TestACrowdFillsOneRoomAfterAnother(t *testing.T) {
	withServer(t, Config{}, func(t *testing.T, h *harness) {
		assert.Equal(t, map[int]int{8: 5, 3: 1}, rush(t, 43, match(query{Size: 8}), h))
	})
	withTwo(t, Config{}, func(t *testing.T, c *cluster, one, two *harness) {
		three, _ := c.add()
		assert.Equal(t, map[int]int{8: 7, 5: 1}, rush(t, 61, match(query{Size: 8}), one, two, three))
	})
}

func TestARoomIsNotOverfilledByTwoMatchmakers(t *testing.T) {
	withTwo(t, Config{}, func(t *testing.T, _ *cluster, one, two *harness) {
		first := one.must(match(query{Size: 4}))
		for _, h := range []*harness{one, two} {
			h.lobby.close() // each goes on with what it knows, and hears no more
			clear(h.lobby.colleagues)
		}
		for size := range rush(t, 12, match(query{Size: 4}), one, two) {
			assert.LessOrEqual(t, size, 4)
		}
		assert.Len(t, first.Roster, 4)
	})
}

func TestASeatIsFreedIfItsPlayerNeverComes(t *testing.T) {
	withTwo(t, Config{}, func(t *testing.T, _ *cluster, one, two *harness) {
		ada := one.must(match(query{Size: 2}))
		require.Equal(t, ada.code(), two.lobby.match(&wish{Shelf: shelf{Lobby: "a"}, Peer: 9}).Code)
		rest()
		assert.Zero(t, one.list(query{Vacant: true}).Total)
		time.Sleep(bookedFor)
		assert.Equal(t, ada.code(), two.must(match(query{Size: 2})).code())
	})
}

func TestMatchesGoOnWhenTheMatchmakerDies(t *testing.T) {
	withTwo(t, Config{}, func(t *testing.T, c *cluster, one, two *harness) {
		maker, other, bus := one, two, c.taps[0]
		if one.lobby.matchmaker(shelf{Lobby: "a"}) == two.id {
			maker, other, bus = two, one, c.taps[1]
		}
		ada := other.must(create(listing{Listed: true}))
		lost := maker.must(create(listing{Listed: true, Size: 2}))
		bus.setDown(true)
		assert.Equal(t, ada.code(), other.must(match(query{})).code())
		assert.Equal(t, 1, other.list(query{}).Total)

		// What happened meanwhile is caught up on.
		lost.leave()
		found := maker.must(create(listing{Listed: true, Size: 3}))
		bus.setDown(false)
		rest()
		for _, h := range []*harness{one, two} {
			assert.Equal(t, 2, h.list(query{}).Total)
			assert.Equal(t, found.code(), h.list(query{Size: 3}).Rooms[0].Code)
		}
	})
}

func TestALostBulletinIsMadeUpFor(t *testing.T) {
	withTwo(t, Config{}, func(t *testing.T, c *cluster, one, two *harness) {
		ada := one.must(create(listing{Listed: true}))
		setDown := func(down bool) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.taps[1].down = down // and it is not told
		}
		setDown(true)
		ada.ask(t, rendezvous.Request{Sets: rendezvous.FieldListed})
		setDown(false)
		time.Sleep(2 * advertEvery)
		assert.Zero(t, two.list(query{}).Total)
	})
}

func TestALockKeepsOutAllButTheMembers(t *testing.T) {
	withTwo(t, Config{}, func(t *testing.T, _ *cluster, one, two *harness) {
		ada := one.must(create(listing{}))
		bob := two.must(byCode(ada.code()))
		// Changes of different fields, made at once, both stand.
		require.NoError(t, ada.Send(t.Context(), rendezvous.Message{Request: &rendezvous.Request{Sets: rendezvous.FieldProperties, Listing: listing{Properties: props{"round": "2"}}}}))
		assert.Empty(t, bob.ask(t, lock(true)))
		for _, g := range []*guest{ada, bob} {
			assert.Equal(t, listing{Code: ada.code(), Size: 16, Locked: true, Properties: props{"round": "2"}}, g.Standing.Listing)
		}
		one.refuses(rendezvous.CodeLocked, byCode(ada.code()))
		thief := byCode(ada.code())
		thief.Hello.Memo = bob.Standing.Memo
		two.refuses(rendezvous.CodeLocked, thief)

		bob.leave()
		assert.Len(t, one.must(bob.back()).Roster, 2)
		assert.Empty(t, ada.ask(t, lock(false)))
		assert.Len(t, two.must(byCode(ada.code())).Roster, 3)
	})
}

func TestMembersGiveARestartedServerTheirRoomBack(t *testing.T) {
	for _, cfg := range []Config{{}, {Secret: secret}} {
		withServer(t, cfg, func(t *testing.T, old *harness) {
			ada := old.must(as("ada", create(listing{Listed: true, Size: 5, Properties: props{"map": "pier"}})))
			bob := old.must(as("bob", byCode(ada.code())))
			bob.leave()
			ada.ask(t, lock(true))
			require.NoError(t, old.Close())
			rest()

			h := start(t, cfg)
			h.refuses(rendezvous.CodeNoRoom, as("cat", byCode(ada.code())))
			h.must(ada.back())
			assert.True(t, h.must(bob.back()).Standing.Listing.Locked, "an older memo undoes nothing")
			h.refuses(rendezvous.CodeLocked, as("cat", byCode(ada.code())))
			want := listing{Code: ada.code(), Players: 2, Size: 5, Listed: true, Locked: true, Properties: props{"map": "pier"}}
			assert.Equal(t, []listing{want}, h.must(as("cat", seek{Way: rendezvous.List})).Page.Rooms)
		})
	}
}

func TestAForgedMemoOpensNoLock(t *testing.T) {
	for want, cfg := range map[rendezvous.Code]Config{rendezvous.CodeNoRoom: {}, rendezvous.CodeLocked: {Secret: secret}} {
		withServer(t, cfg, func(t *testing.T, h *harness) {
			ada := h.must(as("ada", create(listing{Locked: true})))
			forged := as("eve", byCode(ada.code()))
			forged.Hello.Key = make([]byte, rendezvous.KeySize)
			open := (&settings{Pass: []byte("guess"), Listing: listing{Code: ada.code(), Size: 9}}).change(rendezvous.FieldLocked, listing{})
			forged.Hello.Memo = new(Server).seal(memo{Settings: open}, rendezvous.CodedRoom("a", ada.code()), rendezvous.PeerID(forged.Hello.Key))
			h.refuses(want, forged)
			rest()
			assert.True(t, ada.Standing.Listing.Locked)
		})
	}
}

func TestGuessingIsSlowOnEveryServer(t *testing.T) {
	withTwo(t, Config{}, func(t *testing.T, _ *cluster, one, two *harness) {
		ada := one.must(create(listing{}))
		assert.Equal(t, map[int]int{15: 1}, rush(t, 14, byCode(ada.code()), one, two), "right codes cost nothing")
		for range 10 {
			one.refuses(rendezvous.CodeNoRoom, byCode(wrongCode))
		}
		rest()
		for _, code := range []string{wrongCode, ada.code()} {
			two.refuses(rendezvous.CodeGuesses, byCode(code))
		}
		two.must(ada.back())
		time.Sleep(6 * time.Second)
		two.refuses(rendezvous.CodeNoRoom, byCode(wrongCode))
		two.refuses(rendezvous.CodeGuesses, byCode(wrongCode))
	})
}

func TestGuessesMadeAtOnceAreCountedToo(t *testing.T) {
	withTwo(t, Config{}, func(t *testing.T, _ *cluster, one, _ *harness) {
		var guessing sync.WaitGroup
		for range 50 {
			guessing.Go(func() { _, _ = one.seek(byCode(wrongCode)) })
		}
		guessing.Wait()
		rest()
		assert.Equal(t, []uint64{10, 40}, []uint64{one.Stats().Refusals["no_room"], one.Stats().Refusals["guesses"]})
	})
}

func TestAThrottleIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limit, allowed := newThrottle(time.Second, 2), 0
		for key := range uint64(maxThrottled + 50) {
			if limit.allow([]uint64{1 + key}, true) {
				allowed++
			}
		}
		assert.Equal(t, maxThrottled+2, allowed)
		time.Sleep(2 * sweepEvery)
		assert.True(t, limit.allow([]uint64{1}, false))
		assert.Empty(t, limit.debts)
	})
}

func TestTheLobbyRefusesWhatMakesNoSense(t *testing.T) {
	withServer(t, Config{}, func(t *testing.T, h *harness) {
		for _, s := range []seek{
			{Way: "teleport"}, create(listing{Size: 1}), create(listing{Size: 17}), match(query{Size: 17}), match(query{Properties: props{"": "v"}}),
			{Way: rendezvous.List, Query: query{Limit: -1}}, {Way: rendezvous.Create, Hello: hello{Watcher: true}},
		} {
			h.refuses(rendezvous.CodeSeek, s)
		}
		h.refuses(rendezvous.CodeNoRoom, byCode("../b"))
		assert.Contains(t, h.must(seek{}).ask(t, lock(true)), "only a lobby's room")
		ada := h.must(create(listing{}))
		assert.Contains(t, ada.ask(t, rendezvous.Request{Sets: rendezvous.FieldProperties, Listing: listing{Properties: props{"k": "\n"}}}), "control")

		h.lobby.listed = maxListed
		assert.Contains(t, ada.ask(t, rendezvous.Request{Sets: rendezvous.FieldListed, Listing: listing{Listed: true}}), "limit")
		h.refuses(rendezvous.CodeSeek, match(query{}))
		for h.Stats().Refusals["rate"] == 0 {
			require.Less(t, h.Stats().Refusals["seek"], uint64(600))
			_, _ = h.seek(create(listing{Listed: true}))
		}
	})
}

func fullBulletin() bulletin {
	on, s := shelf{"a", "p"}, &settings{Pass: []byte{1}, Protocol: "p", Founder: 2, Listing: listing{Code: wrongCode, Size: 3, Listed: true}, Changed: [3]int64{4, 5, 6}}
	return bulletin{
		Version: rendezvous.Version, Server: 2, Number: 3, Ready: true, To: 4, Ask: true, Afresh: true, Answers: 5, Guessed: []uint64{6},
		Wish:    &wish{Shelf: on, Query: query{Size: 3}, Peer: 7, Player: "a", Watcher: true, Refused: []string{"c"}, Else: s},
		Booking: &booking{on, wrongCode, 7, s}, Cancel: &booking{on, wrongCode, 7, nil},
		Parts: []part{{on, wrongCode, s, []uint64{8}, 1}}, Bars: []roomBars{{"a", bars{{Player: 9, Until: 1 << 50}}}},
	}
}

// Servers of two releases share a bus, and read each other's memos.
func TestWhatServersTellEachOtherOfLobbiesStands(t *testing.T) {
	const path = "testdata/lobby-v1.txt"
	b := fullBulletin()
	golden.Message(t, path, "bulletin", rendezvous.Encode(b))
	golden.Message(t, path, "frame", rendezvous.Encode(frame{Settings: b.Wish.Else, Kicked: []uint64{1}, Bars: b.Bars[0].Bars}))
	s, want := &Server{cfg: Config{Secret: secret}}, memo{b.Wish.Else, b.Bars[0].Bars}
	assert.Equal(t, want, s.unseal(golden.Message(t, path, "memo", s.seal(want, "a+"+wrongCode, 1)), "a+"+wrongCode, 1))
}

func FuzzBulletin(f *testing.F) {
	b := fullBulletin()
	f.Add(rendezvous.Encode(b))
	b.Ask, b.To = false, 1
	f.Add(rendezvous.Encode(b))
	f.Fuzz(func(t *testing.T, message []byte) {
		s, err := New(Config{Bus: &tap{wires: &wires{}}})
		require.NoError(t, err)
		s.lobby.close()
		defer s.Close()
		s.lobby.receive(message)
		s.lobby.repeat(1)
		for _, l := range s.lobby.page(shelf{"a", "p"}, &query{}).Rooms {
			assert.True(t, l.Listed && l.Players > 0)
		}
	})
}

func FuzzMemo(f *testing.F) {
	f.Add(rendezvous.Encode(memo{Settings: fullBulletin().Wish.Else}))
	f.Fuzz(func(t *testing.T, body []byte) {
		s, room := new(Server), "a+"+wrongCode
		if m := s.unseal(append(body, s.signature(body, room, 1)...), room, 1); m.Settings != nil {
			assert.NoError(t, m.Settings.Listing.Check())
		}
		assert.Zero(t, (&Server{cfg: Config{Secret: secret}}).unseal(body, room, 1))
	})
}
