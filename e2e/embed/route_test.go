//go:build e2e && linux

package embed

import (
	"net/http/httptest"
	"net/netip"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/signaling"
	"github.com/batonphys/baton/signaling/relay"
)

func nft(t *testing.T, command string) string {
	t.Helper()
	out, err := exec.Command("/usr/sbin/nft", command).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

// ticking joins a Go peer that only keeps its links alive.
func ticking(t *testing.T, room string, network peer.Network) {
	s, err := peer.Join(t.Context(), room, peer.Config{Network: network})
	require.NoError(t, err)
	done := make(chan struct{})
	t.Cleanup(func() { <-done })
	go func() {
		defer close(done)
		defer s.Close()
		for ; t.Context().Err() == nil; time.Sleep(time.Second / 90) {
			s.Tick(time.Now())
			_ = s.Commit(nil)
		}
	}()
}

func TestAPageLinksToAFirewalledPeerWithNoSTUNServer(t *testing.T) {
	// A browser sends mDNS from port 5353, and a Go peer from any other.
	nft(t, `table inet wall {
		counter questions {}
		chain in { type filter hook input priority 0; udp dport 20000-20099 ct state new drop; }
		chain out { type filter hook output priority 0; udp dport 5353 udp sport != 5353 counter name questions; }
	}`)
	t.Cleanup(func() { nft(t, "delete table inet wall") })
	site, b := serve(t), browser.Start(t)
	const linked = `world.links()[0]?.route === "direct"`

	ticking(t, roomAt(site, "loopback"), peer.Network{})
	pagePeer(b, site, roomAt(site, "loopback")).Await(linked)
	assert.Contains(t, nft(t, "list counter inet wall questions"), "packets 0 ", "a room on loopback sends no multicast")

	ticking(t, roomAt(site, "lan"), peer.Network{AnyInterface: true, MinPort: 20000, MaxPort: 20099})
	pagePeer(b, site, roomAt(site, "lan")).Await(linked)
	assert.NotContains(t, nft(t, "list counter inet wall questions"), "packets 0 ")
}

// serveRelayed is serve for rooms whose every link is relayed.
func serveRelayed(t *testing.T) string {
	lan := netip.MustParsePrefix("10.77.0.2/24")
	turn, err := relay.Listen(relay.Config{Listen: "10.77.0.2:0", PublicIP: lan.Addr(), Allow: []netip.Prefix{lan.Masked()}})
	require.NoError(t, err)
	rooms, err := signaling.New(signaling.Config{ICEServers: turn.ICEServers(), RelayOnly: true})
	require.NoError(t, err)
	server := httptest.NewServer(checkout.Site("e2e/embed/page", rooms))
	t.Cleanup(func() {
		_, _ = rooms.Close(), turn.Close()
		server.Close()
	})
	return server.URL
}

func TestAPageSaysThatItsLinkIsRelayed(t *testing.T) {
	site := serveRelayed(t)
	for name, page := range map[string]tab{"chromium": browser.Start(t).Open(site), "firefox": browser.OpenFirefox(t, site, "")} {
		ticking(t, roomAt(site, name), peer.Network{})
		enter(page, roomAt(site, name))
		page.Await("world.links().length")
		var route string
		page.Eval(&route, "world.links()[0].route")
		assert.Equal(t, "relayed", route, name)
	}
}
