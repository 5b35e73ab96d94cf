package relay

import (
	"net/netip"
	"slices"
)

// internal lists what netip counts as global unicast, yet is not the internet
// or can lead out of it.
var internal = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),     // this host, on many systems
	netip.MustParsePrefix("100.64.0.0/10"), // inside carriers, clouds and VPNs
	netip.MustParsePrefix("192.0.0.0/24"),  // protocol assignments
	netip.MustParsePrefix("198.18.0.0/15"), // benchmarking
	netip.MustParsePrefix("240.0.0.0/4"),   // reserved, and used inside clouds
	netip.MustParsePrefix("fec0::/10"),     // site-local
	// These wrap an IPv4 address, which may be private.
	netip.MustParsePrefix("::/64"),
	netip.MustParsePrefix("64:ff9b::/32"),
	netip.MustParsePrefix("2001::/32"),
	netip.MustParsePrefix("2002::/16"),
}

func within(prefixes []netip.Prefix, addr netip.Addr) bool {
	return slices.ContainsFunc(prefixes, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// permitted reports whether packets may be relayed to addr. Without this rule
// any player could use the relay to reach what is behind its firewall.
func permitted(addr netip.Addr, allow []netip.Prefix) bool {
	addr = addr.Unmap().WithZone("")
	return within(allow, addr) || addr.IsGlobalUnicast() && !addr.IsPrivate() && !within(internal, addr)
}
