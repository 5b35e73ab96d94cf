package mesh

import (
	"fmt"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/link"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
)

// Transport moves packets and never blocks.
type Transport interface {
	Send(to model.ID, packet []byte) error
	Receive(buf []byte) (from model.ID, n int, ok bool)
}

// Room is what the links carry news of, and news for.
type Room interface {
	// Digest returns the hash of all that we have.
	Digest() uint32
	// Trusts reports whether to take a peer's word for a kick or a change of scene.
	Trusts(p *Peer) bool
	// Offered says that a peer is in a scene, and whether it has all of that.
	Offered(scene model.SceneID, whole bool)
	// Slept says that our clock has stood still, and the room has gone on.
	Slept()
	// Heard gives the contents of a data packet. One that is stale has waited for
	// us, and says nothing of the network's delay. The status is nil unless it is new.
	Heard(p *Peer, tick uint64, stale bool, status *proto.Status, updates []stream.Update)
	// Relayed follows Heard for a hub's packet, with each player's section of it.
	Relayed(hub *Peer, at uint64, owner *Peer, tick uint64, stale bool, updates []stream.Update)
}

// Flow fills a link's packets with records. A [stream.Bundle] is one.
type Flow interface {
	Need() stream.Need
	Pressed() bool
	Append(dst []byte, limit int, seq uint64) []byte
	More() bool
	Outcome(seq uint64, lost bool)
}

// ownFlow is a player's, which has only its own stream.
type ownFlow struct {
	*stream.Sender
	links *Links
}

func (f ownFlow) Append(dst []byte, limit int, seq uint64) []byte {
	return f.Sender.Append(dst, limit, seq, f.links.local.Tick, f.links.records)
}

// Config has no defaults: package peer fills them in.
type Config struct {
	SendRate int
	// LinkBudget and TotalBudget are in bits a second; negative is unlimited.
	LinkBudget, TotalBudget int
	// LendToJoiners lets a joiner's backlog exceed LinkBudget, within TotalBudget.
	LendToJoiners bool
	Precision     wire.Precision
	Gravity       geom.Vec3
	Spectator     bool
	Protocol      model.Protocol // the newest to speak
}

// Links exchange packets with every peer on a roster.
type Links struct {
	Transport Transport

	cfg       Config
	local     *model.Local
	roster    *Roster
	clock     *Clock
	grid      *wire.Grid
	records   stream.Source
	survey    stream.Survey
	room      Room
	viewpoint proto.Viewpoint
	flow      func(p *Peer) Flow // for a new Sender
	// offer is the version that we would start a room in, and zero once we have
	// settled on one. Until then we speak the oldest.
	offer model.Protocol

	// Scratch space, so that a steady tick allocates nothing.
	inbound, outbound [link.MaxPacket]byte
	head              proto.Data
	updates           []stream.Update
	sections          []stream.Section
	outcomes          []link.Outcome
}

// connection is our link to a peer, direct or not.
type connection struct {
	// A birth tells one life of a link from the next. Both seed the checksum.
	birth, theirBirth uint64
	confirmed         bool // it knows our birth, and is in our scene and version
	owedHello         bool
	receiver          *stream.Receiver // nil while the Link is
	unbundler         *stream.Unbundler

	linkStamp                          uint64 // is Stamp, but for what a hub has said
	stampAt, lastData, helloAt, sentAt time.Duration
	packets                            int // received in this tick
	backlogged                         bool
	// Of the bytes that the transport has sent it, some were carried for others.
	wireBytes, carried uint64
	spending           spending
}

// NewLinks returns links that send records, and bring news to a room.
func NewLinks(t Transport, cfg Config, c *Clock, grid *wire.Grid, records stream.Source, room Room) *Links {
	k := &Links{Transport: t, cfg: cfg, local: c.local, roster: c.roster, clock: c, grid: grid, records: records, room: room}
	k.flow = func(p *Peer) Flow { return ownFlow{p.Sender, k} }
	if k.local.Protocol = model.Oldest; cfg.Protocol > model.Oldest {
		k.offer, k.local.Offering = cfg.Protocol, true
	}
	return k
}

// BecomeHub makes a hub of a peer that has yet to tick, whose news goes to another room.
func (k *Links) BecomeHub(room Room) {
	k.roster.Role, k.room = IsHub, room
	k.flow = func(p *Peer) Flow {
		p.Bundle = stream.NewBundle(p.Sender, k.records, &k.local.Tick)
		return p.Bundle
	}
	k.Settle()
}

// SetViewpoint tells the other peers what we care about most.
func (k *Links) SetViewpoint(position geom.Vec3, radius float32) error {
	v := proto.Viewpoint{Position: position, Radius: radius, Known: true}
	if !v.Sound() {
		return fmt.Errorf("%w: viewpoint %v with radius %v; both must be finite, and the radius not negative", model.ErrInvalid, position, radius)
	}
	k.viewpoint = v
	return nil
}

// Viewpoint returns our own.
func (k *Links) Viewpoint() proto.Viewpoint { return k.viewpoint }

// connect starts a link afresh.
func (k *Links) connect(p *Peer, theirBirth uint64, rate int) {
	p.theirBirth, p.Rate, p.Link = theirBirth, rate, link.New()
	p.spending = spending{}
	p.receiver = stream.NewReceiver(k.grid, p.ID, k.local.Self, float64(p.Rate))
	p.unbundler = stream.NewUnbundler(p.receiver)
	k.roster.relinked(p)
	k.restartSending(p)
}

// restartSending forgets what a peer has been sent. What it has sent us is kept:
// its own sender says when that starts afresh, and may never have left the scene
// that we are coming back to.
func (k *Links) restartSending(p *Peer) {
	k.roster.emptyRows(p, WhileStreaming)
	p.Sender = stream.NewSender(k.grid, k.local.Self, p.ID, float64(k.local.Rate))
	p.Sender.Share(&k.survey)
	p.Flow = k.flow(p)
	p.Unsynced, p.confirmed, p.owedHello = true, false, true
}

// Restart begins every stream afresh, in a new scene.
func (k *Links) Restart() {
	for _, p := range k.roster.Peers {
		if p.HasRoom, p.Partial = false, false; p.Link != nil {
			p.Ready = false
			k.restartSending(p)
		}
	}
}

func (k *Links) progress() proto.Progress {
	return proto.Progress{Ready: k.local.Ready, HasRoom: k.local.HasRoom, Partial: k.local.Partial}
}

// noteStamp takes the tick and the progress on a packet that p sent.
func (k *Links) noteStamp(p *Peer, tick uint64, progress proto.Progress) {
	l := k.local
	if p.advance(tick, progress.Ready, l.Now); tick < p.linkStamp {
		return
	}
	if tick > p.linkStamp {
		p.Stamp, p.linkStamp, p.stampAt = max(p.Stamp, tick), tick, l.Now
	}
	was := p.Whole()
	p.HasRoom, p.Partial = progress.HasRoom && !p.Watcher, progress.Partial && !p.Watcher
	p.Unsynced = p.Unsynced || p.Whole() && !was
	// There is a room, then, and we are not the first.
	l.Partial = l.Partial || !l.HasRoom && (p.HasRoom || p.Partial)
}
