package replica

import (
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
)

// readLive hands each live message to the part that it is for.
func (r *Replica) readLive() {
	for _, p := range r.Roster.Peers {
		for p.Link != nil {
			message, ok := p.Link.ReceiveLive()
			if !ok {
				break
			}
			if !r.takeLive(p, message) {
				r.Local.Refused++
			}
		}
	}
}

// takeLive reports whether a message was allowed.
func (r *Replica) takeLive(from *mesh.Peer, message []byte) bool {
	var head proto.Live
	body, err := head.Parse(message, r.Local.Protocol)
	if err == nil && from.Hub {
		from = r.Roster.Relayed(head.Source)
	}
	switch {
	case err != nil || from == nil:
		return false
	case from.Shut() && !from.Parting():
		return true
	case head.Kind == proto.LiveFingers:
		return r.Fingers.Receive(from, body)
	}
	return r.Listener.Receive(from, body)
}

// distanceTo returns how far a player is from us, or zero if either has no place.
func (r *Replica) distanceTo(p *mesh.Peer) float32 {
	from, placed := r.Viewer.Place(nil, r.Links.Viewpoint())
	if to, known := r.Viewer.Place(p, p.Viewpoint); placed && known {
		return from.Distance(to)
	}
	return 0
}
