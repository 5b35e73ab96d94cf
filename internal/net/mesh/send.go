package mesh

import (
	"time"

	"github.com/batonphys/baton/internal/net/link"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto"
)

const (
	// minBody is the room that a packet keeps for the link's header and a record,
	// however long its status is.
	minBody = 80
	// bulkEvery spaces packets of backlog alone, so that at the default budget they
	// are nearly full. A packet every tick would spend 40% of it on overhead.
	bulkEvery = 33 * time.Millisecond
	// pressedEvery spaces the packets of a full link likewise, by no more than a game
	// that ticks 60 times a second waits anyway.
	pressedEvery = 13 * time.Millisecond
	// HubRate is a hub's ticks a second, and so the most packets that are of use to it.
	HubRate = 45
	// partnerEvery spaces the repeats of a claim that goes by the hub as well.
	partnerEvery = 100 * time.Millisecond
)

// Account tells each stream what became of its packets, and each link its budget.
func (k *Links) Account() {
	k.setBudgets()
	for _, p := range k.roster.Peers {
		if !p.Open() {
			continue
		}
		if p.Direct() {
			p.Link.Measured(p.wireBytes - min(p.carried, p.wireBytes))
		}
		k.outcomes = p.Link.Outcomes(k.local.Now, k.outcomes[:0])
		for _, o := range k.outcomes {
			p.Flow.Outcome(o.Seq, o.Lost)
		}
	}
}

// Send sends the packets that are due.
func (k *Links) Send() {
	k.lend()
	for _, p := range k.roster.Peers {
		if p.kicked && p.owedHello {
			k.sendHello(p, p)
			p.owedHello = false
		}
		if p.sought() && !k.local.Closed {
			k.greet(p)
		}
		if p.Open() {
			k.sendDue(p)
		}
	}
}

func (k *Links) sendDue(p *Peer) {
	l, waiting := k.local, p.Flow.Need()
	p.Link.Pulse = k.pulse(p, waiting != stream.Nothing)
	waited, need := l.Now-p.sentAt+l.Period/2, link.Idle
	switch {
	case waiting == stream.Urgent || l.Closed || p.told != k.roster.Duty:
		need = link.Urgent
	case waited < k.interval(p):
		return
	case p.Flow.Pressed() && l.Now-p.sentAt < pressedEvery:
	case waiting == stream.Motion, waiting == stream.Bulk && waited >= bulkEvery:
		need = link.Motion
	case p.Link.LiveRoom(l.Now) > 0:
		need = link.Live
	}
	for {
		limit, ok := p.Link.Due(l.Now, l.Period, need, p.via.backlogged)
		if !ok {
			return
		}
		if need != link.Idle {
			limit += p.Link.Prompt(l.Now, limit)
		}
		k.sendData(p, limit, need)
		if need = link.Idle; p.Flow.More() {
			need = link.Motion
		}
	}
}

// interval returns the least time between two packets to a peer, claims aside.
func (k *Links) interval(p *Peer) (least time.Duration) {
	switch {
	case k.roster.Role != OnHub:
	case p.Hub:
		least = time.Second / HubRate
	case k.local.Now >= k.roster.lingerUntil:
		least = partnerEvery
	}
	if k.cfg.SendRate > 0 {
		least = max(least, time.Second/time.Duration(k.cfg.SendRate))
	}
	return least
}

func (k *Links) sendData(p *Peer, limit int, need link.Need) {
	l, head := k.local, &k.head
	if head.Progress, head.Tick, head.HasStatus = k.progress(), l.Tick, k.roster.statusDue(p); head.HasStatus {
		head.Status = proto.Status{Digest: k.room.Digest(), Viewpoint: k.viewpoint, Reports: head.Status.Reports[:0]}
		k.roster.tell(&head.Status, p)
		k.clock.tell(&head.Status, p)
	}
	packet := k.startPacket(p, p.via)
	start := len(packet)
	packet = head.Append(packet, l.Protocol)
	end := min(max(limit, len(packet)+minBody+p.Link.LiveRoom(l.Now)), link.MaxPacket) - proto.ChecksumSize
	packet, seq := p.Link.Begin(packet, l.Now, end-len(packet), need)
	packet = p.Flow.Append(packet, end-len(packet), seq)
	packet = proto.Seal(packet, start, k.Seed(p))
	p.Link.Sent(l.Now, len(packet))
	p.sentAt = l.Now
	k.transmit(p.via, packet)
}

// Seed returns what this tick's data for a peer is sealed with.
func (k *Links) Seed(p *Peer) uint32 {
	l := k.local
	return proto.Path{From: l.Self, To: p.ID, FromBirth: p.birth, ToBirth: p.theirBirth, Scene: l.Scene, Hub: k.roster.Role == IsHub}.Seed(l.Tick, l.Protocol)
}

// startPacket returns an empty packet to a peer by way of a next hop.
func (k *Links) startPacket(to, via *Peer) []byte {
	if via == to {
		return k.outbound[:0]
	}
	return proto.Forward{Hops: proto.MaxHops, From: k.local.Self, To: to.ID}.Append(k.outbound[:0])
}

// transmit sends a packet. One that the transport refuses is lost like any other.
func (k *Links) transmit(via *Peer, packet []byte) {
	if proto.KindOf(packet) == proto.KindForward {
		via.carried += uint64(len(packet) + link.Overhead)
	}
	_ = k.Transport.Send(via.ID, packet)
}
