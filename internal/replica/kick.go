package replica

import (
	"fmt"
	"strconv"

	"github.com/batonphys/baton/authority"
)

func kickKey(id peerID) Key { return Key{Kind: kindKick, Name: id.String()} }

func kickedBy(e *entry) peerID {
	id, _ := strconv.ParseUint(e.Name, 16, 64) // nobody, if it is rubbish
	return peerID(id)
}

// Kick puts a peer out of the room. It is an entry, so that everyone does so,
// later joiners too: a peer that only some had shut out would split the room.
func (r *Replica) Kick(id peerID) error {
	switch err := r.mayWrite(); {
	case err != nil:
		return err
	case r.remote(id) == nil:
		return fmt.Errorf("%w: peer %v is not another player in the room", ErrNotFound, id)
	case r.refereedByAnother():
		return fmt.Errorf("%w: in a room with a referee, only the referee kicks", ErrNotOwner)
	}
	return r.publish(entry{Key: kickKey(id), version: authority.Version{Claim: authority.Claim{Peer: r.self}}})
}

func (r *Replica) shutOut(id peerID) {
	if id == r.self {
		r.kickedOut()
	} else if p := r.remote(id); p != nil && !p.kicked {
		p.gone, p.goneAt, p.kicked, p.owedHello = true, r.now, true, true
		r.Emit(Event{Kind: Kicked, Peer: id})
	}
}

func (r *Replica) kickedOut() {
	if !r.kicked {
		r.kicked = true
		r.Emit(Event{Kind: Kicked, Peer: r.self})
	}
}
