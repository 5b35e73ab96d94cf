package mesh

import (
	"cmp"
	"fmt"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
)

const helloEvery = 100 * time.Millisecond

// greet sends the hellos that are due. Besides starting a link, a hello probes
// a direct path that is out of use, and recovers a tick that was lost track of.
func (k *Links) greet(p *Peer) {
	l := k.local
	thawing := l.Started && !l.Ready
	unsure := !p.confirmed || thawing || l.Now-p.lastData > p.unheardAfter()
	if !p.owedHello && (l.Now-p.helloAt < helloEvery || !unsure && p.Direct()) {
		return
	}
	if !p.Direct() && (unsure || p.owedHello) {
		k.sendHello(p, p.via)
	}
	k.sendHello(p, p)
	p.helloAt, p.owedHello = l.Now, false
}

// SayGoodbye tells everyone that we have closed.
func (k *Links) SayGoodbye() {
	for _, p := range k.roster.Peers {
		// Nothing will repeat it, and without it the others wait a second.
		for i := 0; i < 3 && !p.apart; i++ {
			k.sendHello(p, p.via)
		}
	}
}

func (k *Links) sendHello(p, via *Peer) {
	l := k.local
	h := proto.Hello{
		Progress: k.progress(), Goodbye: l.Closed, Spectator: k.cfg.Spectator || l.Watcher, Kicked: p.kicked,
		From: l.Self, Tick: l.Tick, Rate: l.Rate, Birth: p.birth, Echo: p.theirBirth, Scene: l.Scene,
		Precision: k.cfg.Precision, Gravity: k.cfg.Gravity,
	}
	if k.offer != 0 {
		h.Offer = k.cfg.Protocol
	}
	if by := k.roster.kickers[p.ID]; by != l.Self && l.Lacks(model.Roles, "") == nil {
		h.KickedBy = by
	}
	packet := k.startPacket(p, via)
	k.transmit(via, proto.Seal(h.Append(packet, l.Protocol), len(packet), 0))
}

// receiveHello returns the sender, or nil if the hello was of no use.
func (k *Links) receiveHello(from model.ID, packet []byte) *Peer {
	l, body := k.local, proto.Unseal(packet, 0)
	var h proto.Hello
	switch v := proto.VersionOf(body); {
	case v > model.Newest:
		k.refuseVersion(from, v)
	case v == 0 || h.Parse(body, v) != nil || h.From != from:
		l.Damaged++
	case h.Precision != k.cfg.Precision || h.Gravity != k.cfg.Gravity:
		k.refuse(from, fmt.Errorf("it has precision %v and gravity %v, and we have %v and %v; configure them alike",
			h.Precision, h.Gravity, k.cfg.Precision, k.cfg.Gravity))
	case k.roster.Role == IsHub && k.roster.Peer(from) == nil: // only the transport says who may play
	case k.agree(&h, v):
		if p := k.roster.know(from, maxHeardOf); p != nil && h.Birth >= p.theirBirth && k.meet(p, &h) {
			return p
		}
	}
	return nil
}

// meet acts on a hello, and reports whether the link goes on.
func (k *Links) meet(p *Peer, h *proto.Hello) bool {
	l := k.local
	switch {
	case p.Shut():
		p.owedHello = p.kicked && !h.Kicked
		return false
	case p.apart:
		return false
	case h.Kicked && k.roster.Role != IsHub && k.room.Trusts(p) && k.roster.TakesKick(p, l.Self):
		if l.Lacks(model.Roles, "") == nil {
			h.KickedBy = cmp.Or(h.KickedBy, p.ID)
		}
		k.roster.Kick(l.Self, h.KickedBy)
		return false
	case h.Goodbye:
		p.Tick, p.gone, p.goneAt = max(p.Tick, h.Tick), true, l.Now
		return false
	case h.Birth > p.theirBirth:
		k.connect(p, h.Birth, h.Rate)
	}
	// A new hub must not take the room for empty because its players have only heard of a scene.
	knowsScene := h.HasRoom || h.Partial && k.roster.Role == IsHub && !l.HasRoom
	if h.Tick >= p.linkStamp && knowsScene && (p.Hub || k.roster.Role != OnHub) && k.room.Trusts(p) {
		k.room.Offered(h.Scene, !h.Partial)
	}
	if h.Scene != l.Scene {
		h.Progress, p.strayedAt = proto.Progress{}, cmp.Or(p.strayedAt, l.Now)
	}
	// One that goes on greeting us may have lost track of our tick, which only a hello has whole.
	p.owedHello = p.owedHello || p.confirmed && l.Now-p.helloAt > MissingAfter
	p.Spectator = h.Spectator || p.Watcher
	p.confirmed = h.Echo == p.birth && h.Scene == l.Scene || p.confirmed && h.Tick <= p.linkStamp
	k.noteStamp(p, h.Tick, h.Progress)
	return true
}

// refuse shuts out a peer that we cannot play with, and says why, once.
func (k *Links) refuse(id model.ID, cause error) {
	k.local.Refused++
	// What a peer that is playing with us seems to say is another's forgery, or an echo.
	if p := k.roster.know(id, maxHeardOf); p != nil && !p.refused && (!p.Live || !p.confirmed) {
		p.refused = true
		k.local.Emit(model.Event{Kind: model.Problem, Peer: id, Err: fmt.Errorf("%w %v: %w", model.ErrIncompatible, id, cause)})
	}
}
