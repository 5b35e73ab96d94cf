package mesh

import (
	"errors"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/link"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto"
)

// These bound a tick's work whatever arrives. An honest peer sends a packet or
// two a tick, and a few dozen when it fills a joiner or forwards for everyone.
const (
	maxPacketsPerTick = 16384
	maxPacketsPerPeer = 256
	// maxPacketsAtHub is that for a player's at a hub, which has hundreds to see to.
	maxPacketsAtHub = 16
	// MaxMessagesPerTick is the most that should be read from one peer's channel.
	MaxMessagesPerTick = 1024
)

// Receive takes the waiting packets. After a freeze they are stale.
func (k *Links) Receive(stale bool) {
	strangers := 0
	for range maxPacketsPerTick {
		from, n, ok := k.Transport.Receive(k.inbound[:])
		if !ok {
			break
		}
		count, most := &strangers, maxPacketsPerPeer
		if p := k.roster.Peer(from); p != nil {
			if count = &p.packets; k.roster.Role == IsHub && !p.Hub {
				most = maxPacketsAtHub * int(min(max(k.local.Elapsed/k.local.Period, 1), 16))
			}
		}
		switch *count++; {
		case *count > most:
			k.local.Refused++
		case n <= 0 || n > len(k.inbound):
			k.local.Damaged++
		case proto.KindOf(k.inbound[:n]) == proto.KindForward:
			k.receiveForward(from, k.inbound[:n], stale)
		default:
			if p := k.receivePacket(from, k.inbound[:n], stale); p != nil {
				p.direct = k.local.Now
			}
		}
	}
}

// receivePacket returns the sender, or nil if the packet was of no use.
func (k *Links) receivePacket(from model.ID, packet []byte, stale bool) *Peer {
	switch proto.KindOf(packet) {
	case proto.KindHello:
		return k.receiveHello(from, packet)
	case proto.KindData:
		return k.receiveData(from, packet, stale)
	}
	k.local.Damaged++
	return nil
}

// receiveForward passes a packet on, or takes its inside if it is for us.
func (k *Links) receiveForward(from model.ID, packet []byte, stale bool) {
	var f proto.Forward
	inner, err := f.Parse(packet)
	switch p := k.roster.Peer(f.To); {
	case err != nil:
		k.local.Damaged++
	case k.roster.Role == IsHub || k.isHub(f.From):
		k.local.Refused++ // nobody speaks for a hub, or to it for another
	case f.From != from && k.roster.watches(from):
		k.local.Refused++
	case f.To == k.local.Self:
		if f.Watcher {
			k.roster.suspect(f.From)
		}
		k.receivePacket(f.From, inner, stale)
	case p != nil && f.Hops > 1 && !p.Hub && !p.apart:
		f.Hops, f.Watcher = f.Hops-1, f.Watcher || k.roster.watches(f.From)
		f.Append(packet[:0])
		k.transmit(p.via, packet)
	}
}

func (k *Links) isHub(id model.ID) bool {
	p := k.roster.Peer(id)
	return p != nil && p.Hub
}

func (k *Links) receiveData(from model.ID, packet []byte, stale bool) *Peer {
	l, p, head := k.local, k.roster.Peer(from), &k.head
	if p == nil || p.Link == nil {
		return nil // it overtook the hello
	}
	body := k.unseal(p, packet)
	if body == nil {
		if p.confirmed { // or it may just be of the last link, or the last scene
			l.Damaged++
		}
		return nil
	}
	var seq uint64
	body, err := head.Parse(body, l.Protocol)
	if err == nil {
		p.Link.Unheard = k.roster.Unheard
		seq, body, err = p.Link.Open(body)
	}
	if k.sections = k.sections[:0]; err == nil && p.Hub {
		k.updates, k.sections, err = p.unbundler.Decode(k.updates[:0], k.sections, body, seq, head.Tick)
	} else if err == nil {
		k.updates, err = p.receiver.Decode(k.updates[:0], body, seq, head.Tick)
	}
	if err != nil && !errors.Is(err, link.ErrStale) && !errors.Is(err, stream.ErrNoBaseline) {
		l.Damaged++
		return nil
	}
	if head.Ready && k.offer != 0 && !p.Watcher {
		k.settle(l.Protocol)
	}
	p.confirmed, p.lastData, p.strayedAt = true, l.Now, 0
	if k.noteStamp(p, head.Tick, head.Progress); err == nil {
		p.Link.Accept(l.Now)
		k.notePace(p, len(k.updates) > 0)
		k.hear(p, head, stale)
	}
	return p
}

// unseal checks a data packet, and leaves its whole tick in the head. That is near
// the one that our clock expects or, if that has jumped, near the last.
func (k *Links) unseal(p *Peer, packet []byte) []byte {
	l := k.local
	path := proto.Path{From: p.ID, To: l.Self, FromBirth: p.theirBirth, ToBirth: p.birth, Scene: l.Scene, Hub: p.Hub}
	for _, guess := range [...]uint64{p.linkStamp + model.TicksIn(l.Now-p.stampAt, p.Rate), p.linkStamp} {
		k.head.Tick = proto.TickNear(packet, guess)
		if body := proto.Unseal(packet, path.Seed(k.head.Tick, l.Protocol)); body != nil {
			return body
		}
	}
	return nil
}

func (k *Links) hear(p *Peer, head *proto.Data, stale bool) {
	sent := model.TickTime(head.Tick, p.Rate)
	if !stale && k.clock.goesBy(p) {
		p.samples.sampleLag(sent, k.local.Now)
	}
	var status *proto.Status
	// Newest by its own tick, not the stamp: direct hellos outrun forwarded data.
	if head.HasStatus && head.Tick >= p.statusTick {
		status, p.statusTick, p.Viewpoint = &head.Status, head.Tick, head.Status.Viewpoint
		if k.clock.goesBy(p) && k.clock.hear(p, status, sent, head.Ready) {
			k.room.Slept()
		}
		if p.Link == nil {
			return // a hub that has slept serves no more
		}
		p.Sender.SetViewpoint(stream.Viewpoint(p.Viewpoint))
		k.roster.hear(p, status, head.Tick)
	}
	own := 0
	if n := len(k.sections); n > 0 {
		own = k.sections[n-1].End
	}
	k.room.Heard(p, head.Tick, stale, status, k.updates[own:])
	from := 0
	for _, s := range k.sections {
		if owner := k.roster.Relayed(s.Owner); owner != nil && !owner.Hub && k.roster.Hears(p) {
			owner.Rate = s.Rate
			owner.Stamped(s.Tick)
			k.room.Relayed(p, head.Tick, owner, s.Tick, stale, k.updates[from:s.End])
		}
		from = s.End
	}
}
