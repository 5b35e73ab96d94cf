//go:build !js

package rtc_test

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/net/rtc"
	"github.com/batonphys/baton/internal/net/rtc/rtctest"
	"github.com/batonphys/baton/signaling"
)

var secret = []byte("0123456789abcdef0123456789abcdef")

func TestPeersTalkOverRealLoopbackSockets(t *testing.T) {
	handler, err := signaling.New(signaling.Config{})
	require.NoError(t, err)
	defer handler.Close()
	server := httptest.NewServer(handler)
	defer server.Close()
	network, err := rtctest.NewLoopback()
	require.NoError(t, err)
	defer network.Close()
	network.Set(rtctest.Conditions{Delay: time.Millisecond})

	players := make([]player, 3)
	for i := range players {
		host := network.NewHost()
		mesh, err := rtc.Join(host.Context(t.Context()), server.URL+"/rooms/a", rtc.Config{})
		require.NoError(t, err)
		defer mesh.Close()
		players[i] = player{mesh, host}
		assert.Len(t, mesh.Members(nil), i+1)
	}
	converse(t, time.Minute, players...)
	assert.True(t, meshed(rtc.Direct, players...))
	assert.NotZero(t, network.Sent(players[0].host, players[2].host).Bytes)
	assert.Zero(t, network.Sent(players[0].host, nil), "nothing goes anywhere else")
}

func TestLinksOpenWithinTenRoundTripsOfDialling(t *testing.T) {
	inRoom(t, signaling.Config{}, func(t *testing.T, r room) {
		players := r.linked(3)
		began := time.Now()
		players = append(players, r.join(rtc.Config{}))
		within(t, time.Second, func() bool { return meshed(rtc.Direct, players...) })
		t.Log(time.Since(began))
		assert.LessOrEqual(t, time.Since(began), time.Second)
	})
}

func TestSixteenJoiningAtOnceAllConnect(t *testing.T) {
	if testing.Short() {
		t.Skip("240 handshakes")
	}
	inRoom(t, signaling.Config{}, func(t *testing.T, r room) {
		players, alone := r.rush(16)
		assert.LessOrEqual(t, alone, 1)
		converse(t, 2*time.Second, players...)
		_, err := r.try(rtc.Config{})
		assert.ErrorIs(t, err, rtc.ErrRoomFull)
	})
}

func TestLinksOpenUnderHeavyLoss(t *testing.T) {
	inRoom(t, signaling.Config{}, func(t *testing.T, r room) {
		r.Set(rtctest.Conditions{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.2})
		players, _ := r.rush(4)
		t.Log(converse(t, 40*time.Second, players...))
	})
}

// stream sends full packets at 90 Hz, and returns the share that arrives.
func stream(t *testing.T, from, to player, packets int) float64 {
	got := map[string]bool{}
	for i := range packets + 45 {
		if i < packets {
			require.NoError(t, from.Send(to.Self(), fmt.Appendf(nil, "%*d", rtc.MaxPacket, i)))
		}
		time.Sleep(time.Second / 90)
		for _, packet := range to.drain()[from.Self()] {
			got[packet] = true
		}
	}
	return float64(len(got)) / float64(packets)
}

func TestReorderingLosesNothingAndLossDoesNotStall(t *testing.T) {
	inRoom(t, signaling.Config{}, func(t *testing.T, r room) {
		p := r.linked(2)
		r.Set(rtctest.Conditions{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond})
		assert.GreaterOrEqual(t, stream(t, p[0], p[1], 300), 0.99)
		r.Set(rtctest.Conditions{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.2})
		assert.Greater(t, stream(t, p[1], p[0], 300), 0.8)
		m, _ := p[1].member(p[0])
		assert.InEpsilon(t, r.Sent(p[1].host, p[0].host).Bytes, m.WireBytes, 0.01)
	})
}

func TestAnOutageBacklogsALinkAndEndsAtOnce(t *testing.T) {
	inRoom(t, signaling.Config{}, func(t *testing.T, r room) {
		p := r.linked(2)
		backlogged := func() bool { m, _ := p[0].member(p[1]); return m.Backlogged }
		r.Cut(p[0].host, p[1].host)
		for began := time.Now(); time.Since(began) < 3*time.Second; time.Sleep(time.Second / 90) {
			require.NoError(t, p[0].Send(p[1].Self(), make([]byte, rtc.MaxPacket)))
			if backlogged() {
				time.Sleep(time.Second / 11)
			}
		}
		assert.True(t, backlogged())
		r.Heal(p[0].host, p[1].host)
		converse(t, 200*time.Millisecond, p...)
		within(t, 3*time.Second, func() bool { return !backlogged() })
	})
}

func TestALongHealthyLinkIsNotBacklogged(t *testing.T) {
	inRoom(t, signaling.Config{}, func(t *testing.T, r room) {
		p := r.linked(2)
		for range 90 {
			for range 4 {
				require.NoError(t, p[0].Send(p[1].Self(), make([]byte, rtc.MaxPacket)))
			}
			m, _ := p[0].member(p[1])
			require.False(t, m.Backlogged)
			time.Sleep(time.Second / 90)
		}
	})
}

func TestALinkComesBackAfterALongCut(t *testing.T) {
	inRoom(t, signaling.Config{}, func(t *testing.T, r room) {
		p := r.linked(2)
		r.Cut(p[0].host, p[1].host)
		time.Sleep(70 * time.Second)
		m, listed := p[0].member(p[1])
		assert.True(t, listed)
		assert.Equal(t, rtc.Unlinked, m.Route)
		r.Heal(p[0].host, p[1].host)
		t.Log(converse(t, 15*time.Second, p...))
	})
}

func TestAGameOutlivesItsServer(t *testing.T) {
	inRoom(t, signaling.Config{}, func(t *testing.T, r room) {
		p := r.linked(3)
		r.KillServer()
		assert.Equal(t, 1.0, stream(t, p[0], p[1], 90))
		_, err := r.try(rtc.Config{})
		assert.ErrorIs(t, err, rtc.ErrUnreachable)
		time.Sleep(20 * time.Second)

		r.StartServer()
		late := r.join(rtc.Config{})
		within(t, 5*time.Second, func() bool {
			require.True(t, meshed(rtc.Direct, p...))
			return meshed(rtc.Direct, p[0], p[1], p[2], late)
		})
		converse(t, time.Second, append(p, late)...)
	})
}

func TestAPeerThatMovesKeepsItsPlaceInAFullRoom(t *testing.T) {
	inRoom(t, signaling.Config{Limits: signaling.Limits{RoomSize: 3}}, func(t *testing.T, r room) {
		p := r.linked(3)
		for _, mover := range p { // as offerer, as answerer, and as both
			mover.host.Move()
			_, err := r.try(rtc.Config{})
			assert.ErrorIs(t, err, rtc.ErrRoomFull)
			t.Log(converse(t, 8*time.Second, p...))
			assert.Len(t, mover.Members(nil), 3)
		}
	})
}

func TestAPlayerReconnectsAfterItsTokenHasExpired(t *testing.T) {
	inRoom(t, signaling.Config{Secret: secret, CredentialLifetime: 30 * time.Second}, func(t *testing.T, r room) {
		token := func(player string) rtc.Config {
			signed, err := signaling.Token{Room: "a", Player: player, Referee: player == "ada", Expires: time.Now().Add(5 * time.Second)}.Sign(secret)
			require.NoError(t, err)
			return rtc.Config{Token: signed, Name: "a lie", Referee: true}
		}
		first := token("ada")
		ada := r.join(first)
		time.Sleep(2 * time.Minute)
		r.KillServer()
		r.StartServer()
		_, err := r.try(first)
		assert.ErrorIs(t, err, rtc.ErrToken)

		bob := r.join(token("bob"))
		converse(t, 5*time.Second, ada, bob)
		seen, _ := bob.member(ada)
		assert.Equal(t, "ada", seen.Name)
		assert.True(t, seen.Referee)
		self, _ := bob.member(bob)
		assert.Equal(t, rtc.Member{ID: bob.Self(), Name: "bob"}, self)
	})
}

func TestCloseDeliversTheLastPacketAndLeaves(t *testing.T) {
	inRoom(t, signaling.Config{}, func(t *testing.T, r room) {
		p := r.linked(2)
		require.NoError(t, p[0].Send(p[1].Self(), []byte("goodbye")))
		require.NoError(t, p[0].Close())
		assert.ErrorIs(t, p[0].Send(p[1].Self(), []byte("again")), rtc.ErrNoLink)
		within(t, 9*time.Second, func() bool { return len(p[1].Members(nil)) == 1 })
		assert.Equal(t, []string{"goodbye"}, p[1].drain()[p[0].Self()])
	})
}

func TestPollingAllocatesNothing(t *testing.T) {
	inRoom(t, signaling.Config{}, func(t *testing.T, r room) {
		p := r.linked(2)
		members, buf := make([]rtc.Member, 0, 16), make([]byte, rtc.MaxPacket)
		assert.Zero(t, testing.AllocsPerRun(1000, func() {
			members = p[0].Members(members[:0])
			p[0].Receive(buf)
		}))
		assert.ErrorIs(t, p[0].Send(p[1].Self(), make([]byte, rtc.MaxPacket+1)), rtc.ErrTooLarge)
	})
}

func TestJoinSaysWhatIsWrong(t *testing.T) {
	inRoom(t, signaling.Config{}, func(t *testing.T, r room) {
		r.join(rtc.Config{Protocol: "one"})
		_, err := r.try(rtc.Config{Protocol: "two"})
		assert.ErrorIs(t, err, rtc.ErrVersion)

		for cause, cfg := range map[string]rtc.Config{
			"needs a TURN server": {Protocol: "one", RelayOnly: true},
			"range of ports":      {MinPort: 9, MaxPort: 8},
			"at most 128 bytes":   {Name: strings.Repeat("n", 129)},
		} {
			_, err := r.try(cfg)
			assert.ErrorContains(t, err, cause)
		}
		r.KillServer()
		for url, cause := range map[string]string{
			"signaling.invalid/rooms/a?token=hush": "ws://HOST/rooms/NAME",
			"ws://signaling.invalid/?token=hush":   "ws://HOST/rooms/NAME",
			"ws://bad host/rooms/a?token=hush":     "ws://HOST/rooms/NAME",
			r.URL("a%20b?token=hush"):              "a room's name",
			r.URL("a?token=hush"):                  "connection refused",
		} {
			_, err := rtc.Join(r.NewHost().Context(t.Context()), url, rtc.Config{})
			require.ErrorContains(t, err, cause)
			assert.NotContains(t, err.Error(), "hush")
		}
	})
}
