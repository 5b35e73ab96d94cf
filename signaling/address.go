package signaling

import (
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
)

// clientAddress returns where r came from. Each proxy appends the address that
// it saw to X-Forwarded-For, and a client may write anything before that, so
// the list is believed from its end and only as far as the proxies are ours.
func clientAddress(r *http.Request, proxies []netip.Prefix) netip.Addr {
	addr, _ := parseAddress(r.RemoteAddr)
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		if !slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(addr) }) {
			break
		}
		before, ok := parseAddress(strings.TrimSpace(hop))
		if !ok {
			break
		}
		addr = before
	}
	return addr
}

func parseAddress(text string) (netip.Addr, bool) {
	addr, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		addr = withPort.Addr()
	}
	return addr.Unmap().WithZone(""), addr.IsValid()
}

// household returns what counts as one address: an IPv6 subscriber has a /64.
func household(addr netip.Addr) netip.Prefix {
	prefix, _ := addr.Prefix(min(addr.BitLen(), 64))
	return prefix
}

func originAllowed(r *http.Request, patterns []string) bool {
	origin := strings.ToLower(r.Header.Get("Origin"))
	if origin == "" {
		return true
	}
	u, err := url.Parse(origin)
	if err != nil {
		return false
	}
	return strings.EqualFold(u.Host, r.Host) || slices.ContainsFunc(patterns, func(pattern string) bool {
		subject := u.Host
		if strings.Contains(pattern, "://") {
			subject = u.Scheme + "://" + u.Host
		}
		matches, _ := path.Match(strings.ToLower(strings.TrimSuffix(pattern, "/")), subject)
		return matches
	})
}
