package scenario

import (
	"github.com/batonphys/baton/internal/footprint"
	"github.com/batonphys/baton/netsim"
)

// What a peer at rest may keep, in bytes. None of it depends on how long the
// room has run or how much was done in it.
const (
	memoryFixed      = 256 << 10
	memoryPerPeer    = 512 << 10
	memoryPerObject  = 16 << 10
	memoryPerPairing = 4 << 10 // of an object and a link
)

// checkMemory holds each peer's memory to a bound set by the size of the room.
func checkMemory(r *run) checker {
	return checker{name: "memory", end: func() error {
		peers, objects := len(r.everyone), len(r.objects)
		bound := memoryFixed + peers*memoryPerPeer + objects*memoryPerObject + peers*objects*memoryPerPairing
		for _, p := range r.players {
			if size := footprint.Of(p.world, (*netsim.Endpoint)(nil)); size > bound {
				return blamef(p, "keeps %d bytes, over the %d allowed for %d peers and %d objects", size, bound, peers, objects)
			}
		}
		return nil
	}}
}
