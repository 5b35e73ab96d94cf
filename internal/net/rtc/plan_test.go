//go:build !js

package rtc

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

const hiddenName = "1f4712db-ea17-4bcf-a596-105139dfd8bf.local"

func candidate(address, kind string) string {
	return "candidate:1 1 udp 1 " + address + " 5000 typ " + kind
}

func TestRelayOnlyShowsNoAddressButTheRelays(t *testing.T) {
	p := plan{relayOnly: true}
	for _, kind := range []string{"host", "srflx", "prflx"} {
		_, ok := p.outgoing(candidate("192.0.2.1", kind))
		assert.False(t, ok)
	}
	_, ok := p.incoming(candidate(hiddenName, "host"))
	assert.False(t, ok, "asking for a name shows the LAN who asks")
	sent, ok := p.outgoing(candidate("203.0.113.1", "relay raddr 192.0.2.1 rport 4000"))
	assert.True(t, ok)
	assert.Equal(t, candidate("203.0.113.1", "relay raddr 0.0.0.0 rport 9"), sent)
	assert.Equal(t, "v=0\r\na=mid:0\r\n", withoutCandidates("v=0\r\na="+candidate("192.0.2.1", "host")+"\r\na=mid:0\r\n"))
}

func TestWhichAddressesAreTried(t *testing.T) {
	for address, want := range map[string][3]bool{ // outward, everywhere, loopbackOnly
		"127.0.0.1":     {false, true, true},
		"127.0.0.1%lo":  {false, true, true}, // Pion drops the zone
		"192.0.2.1":     {true, true, false},
		"printer.local": {false, false, false},
		hiddenName:      {true, true, false},
	} {
		for r, want := range want {
			_, ok := plan{reach: reach(r)}.incoming(candidate(address, "host"))
			assert.Equal(t, want, ok, "%s with reach %d", address, r)
		}
	}
}

func TestOnlyAUUIDIsAHiddenAddress(t *testing.T) {
	assert.True(t, isHiddenAddress(hiddenName))
	assert.True(t, isHiddenAddress(strings.Replace(hiddenName, "db", "DB", 1)))
	for _, change := range [][2]string{
		{".local", ""}, {".local", ".x.local"}, {".local", "-0.local"}, {"4712", "47g2"}, {"4712", "47.2"}, {"4712", "471"}, {"b-e", "-be"},
	} {
		address := strings.Replace(hiddenName, change[0], change[1], 1)
		assert.False(t, isHiddenAddress(address), address)
	}
}

func TestOnlyARoomOnOneMachineKeepsToLoopback(t *testing.T) {
	local, far := rendezvous.Member{Loopback: true}, rendezvous.Member{}
	n := negotiator{signaler: &signaler{loopback: true}, me: local}
	assert.Equal(t, loopbackOnly, n.plan(local).reach)
	assert.Equal(t, everywhere, n.plan(far).reach, "a friend joins the host's server over the LAN")
	n.access.Servers = []rendezvous.ICEServer{{URL: "stun:a.example"}}
	assert.Equal(t, everywhere, n.plan(local).reach)
	n.signaler.loopback = false
	assert.Equal(t, outward, n.plan(local).reach)
}

func FuzzCandidate(f *testing.F) {
	f.Add(candidate("203.0.113.1", "relay raddr 192.0.2.1 rport 4000"))
	f.Add(candidate("192.0.2.1", "host"))
	f.Add(candidate("0a1b2c3d-0000-4000-8000-0123456789ab.local", "host"))
	f.Add("candidate:1 1 udp")
	f.Fuzz(func(t *testing.T, text string) {
		p := plan{relayOnly: true}
		p.incoming(text)
		plan{publicIP: "203.0.113.9"}.public(text)
		if _, ok := (plan{}).incoming(text); ok {
			c, _ := parseCandidate(text)
			assert.False(t, rendezvous.IsLoopback(c.address))
			assert.Equal(t, strings.HasSuffix(c.address, ".local"), isHiddenAddress(c.address))
		}
		if sent, ok := p.outgoing(text); ok {
			assert.Contains(t, sent, " relay")
		}
	})
}
