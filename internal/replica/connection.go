package replica

import (
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/link"
	"github.com/batonphys/baton/internal/stream"
	"github.com/batonphys/baton/interp"
)

// connection is our link to a peer, direct or not.
type connection struct {
	// A birth tells one life of a link from the next. Both seed the checksum.
	birth, theirBirth uint64
	confirmed         bool // it knows our birth
	owedHello         bool
	rate              int

	link     *link.Link // nil until its first hello
	sender   *stream.Sender
	receiver *stream.Receiver
	outbox   outbox

	// stamp is the newest tick that it put on a packet, which came at stampAt.
	stamp                     uint64
	stampAt                   time.Duration
	lastData, helloAt, sentAt time.Duration
	packets                   int // received in this tick

	buffer            interp.Buffer
	observed          bool
	playhead, present time.Duration
}

func (p *remote) oneWay() time.Duration {
	if p.link == nil {
		return 0
	}
	return p.link.Stats().RTT / 2
}

// connect starts a link afresh.
func (r *Replica) connect(p *remote, theirBirth uint64, rate int) {
	p.theirBirth, p.rate, p.confirmed, p.link = theirBirth, rate, false, link.New()
	r.restartStreams(p)
}

// restartStreams forgets what a peer has been sent, and has sent us.
func (r *Replica) restartStreams(p *remote) {
	r.stopStreams(p)
	p.sender = stream.NewSender(r.grid, r.self, p.id, float64(r.cfg.TickRate))
	p.receiver = stream.NewReceiver(r.grid, p.id, r.self, float64(p.rate))
	p.mustAsk = true
}

func (r *Replica) stopStreams(p *remote) {
	if p.sender == nil {
		return
	}
	p.sender, p.receiver, p.outbox, p.repairState = nil, nil, outbox{}, repairState{}
	for _, s := range r.specs.byHash {
		s.sent &^= p.bit
	}
}

func (r *Replica) disconnect(p *remote) {
	r.stopStreams(p)
	p.link, p.mailbag = nil, mailbag{}
}

// Link describes our link to a live peer.
type Link struct {
	Peer authority.PeerID
	link.Stats
	Forwarded bool
	Buffer    time.Duration
	// Drawn is the room time at which its objects are being drawn.
	Drawn   time.Duration
	Backlog int
	// Unsent is the bytes of unreliable messages that wait for the link.
	Unsent int
}

// Links yields the link to each live peer, in order of id.
func (r *Replica) Links(yield func(Link)) {
	for _, p := range r.remotes {
		if !p.live {
			continue
		}
		l := Link{Peer: p.id, Forwarded: p.via != p, Buffer: p.buffer.Delay(), Drawn: p.playhead + p.roomOffset}
		if p.link != nil {
			l.Stats, l.Backlog, l.Unsent = p.link.Stats(), p.sender.Backlog(), p.link.Queued(link.Loose)
		}
		yield(l)
	}
}

func (p *remote) noteStamp(tick uint64, kind byte, now time.Duration) {
	p.advance(tick, kind&flagReady != 0, now)
	p.hasRoom = p.hasRoom || kind&flagHasRoom != 0
	if p.firstStamp == 0 {
		p.firstStamp = tick
	}
	if tick > p.stamp {
		p.stamp, p.stampAt = tick, now
	}
}
