package replica

import "github.com/batonphys/baton/internal/link"

// Unsent returns the bytes of unreliable messages that wait for a peer's link.
func (r *Replica) Unsent(to peerID) int {
	if p := r.remote(to); p != nil && p.link != nil {
		return p.link.Queued(link.Loose)
	}
	return 0
}
