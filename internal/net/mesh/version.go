package mesh

import (
	"fmt"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
)

// A peer of the first release shuts out for good whoever greets it in another
// version. So a joiner greets in the oldest, with an offer of the newest, until it
// knows what the room speaks:
//
//	it hears a hello with no offer, in a version above the oldest -> that version
//	it takes data from a ready peer in the oldest                 -> the oldest
//	it starts the room itself                                     -> the newest that all it has heard can speak
//
// A hello in the oldest settles nothing: it may be from a peer that the room has
// refused, and that is ready on its own.

// agree reports whether we can link with the sender of a hello, and may settle on
// its version.
func (k *Links) agree(h *proto.Hello, v model.Protocol) bool {
	switch {
	case k.offer == 0 || v > k.cfg.Protocol:
	case h.Offer == 0 && v > model.Oldest:
		k.settle(v)
	case !k.roster.watches(h.From):
		k.offer = min(k.offer, max(h.Offer, v))
	}
	if v == k.local.Protocol {
		return true
	}
	if h.Offer < k.local.Protocol {
		k.refuseVersion(h.From, v)
	} else if p := k.roster.know(h.From, maxHeardOf); p != nil {
		k.sendHello(p, p.via) // our transport may not list it yet
	}
	return false
}

func (k *Links) refuseVersion(id model.ID, v model.Protocol) {
	ours := k.local.Protocol
	if k.offer != 0 {
		ours = k.cfg.Protocol
	}
	k.refuse(id, fmt.Errorf("it speaks protocol %d and we speak %d; update the older game", v, ours))
}

// Settled reports whether we know the room's version.
func (k *Links) Settled() bool { return k.offer == 0 }

// Settle fixes the room's version, when we are about to become ready.
func (k *Links) Settle() {
	if k.offer != 0 {
		k.settle(k.offer)
	}
}

func (k *Links) settle(v model.Protocol) {
	if v < k.cfg.Protocol {
		k.local.Emit(model.Event{Kind: model.OlderRoom})
	}
	for _, p := range k.roster.Peers {
		if v != k.local.Protocol && p.Link != nil {
			k.restartSending(p)
		}
	}
	k.local.Protocol, k.offer, k.local.Offering = v, 0, false
}
