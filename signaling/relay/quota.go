package relay

import (
	"net"
	"net/netip"
)

// tally counts by key, and forgets the keys that reach zero.
type tally[K comparable] map[K]int

func (t tally[K]) remove(key K) {
	if t[key]--; t[key] <= 0 {
		delete(t, key)
	}
}

// household returns what counts as one address: an IPv6 subscriber has a /64.
func household(addr net.Addr) netip.Prefix {
	ip := addrPort(addr).Addr()
	prefix, _ := ip.Prefix(min(ip.BitLen(), 64))
	return prefix
}

func (r *Relay) withinQuota(user, _ string, client net.Addr) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	ok := r.hasRoom(user) && r.addresses[household(client)] < r.cfg.Quotas.AllocationsPerAddress
	if !ok {
		r.refused.Add(1)
		r.cfg.Logger.Debug("relay quota reached", "address", client)
	}
	return ok
}

func (r *Relay) hasRoom(user string) bool {
	q := r.cfg.Quotas
	return !r.draining.Load() && len(r.allocations) < q.Allocations && r.users[user] < q.AllocationsPerUser
}

// created learns whose an allocation is, which its allocator is not told.
func (r *Relay) created(client, _ net.Addr, _, _, _ string, relayed net.Addr, _ int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if a := r.allocations[addrPort(relayed).Port()]; a != nil {
		a.client = client
		r.addresses[household(client)]++
	}
}

func (r *Relay) forget(a *allocation) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.allocations, a.port)
	r.users.remove(a.user)
	if a.client != nil {
		r.addresses.remove(household(a.client))
	}
}
