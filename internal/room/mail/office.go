// Package mail carries the game's messages: to everyone, to a peer, or to whoever
// owns an object.
//
// It may import cues, conduct, outbox, objects, mesh, link, proto and model.
package mail

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/link"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/conduct"
	"github.com/batonphys/baton/internal/room/cues"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/outbox"
)

const (
	// MaxBytes is how much may wait for each peer, for each owner of objects, and for
	// the game to take it. A message counts overhead more than its size.
	MaxBytes = 4 << 20
	overhead = 64
)

// Message is a message of the game's. Package peer documents the fields.
type Message struct {
	From, To   model.ID
	Object     model.ObjectID
	Topic      string
	Data       []byte
	Unreliable bool
	Time       time.Duration
	Priority   int
	Lifetime   time.Duration
}

func (m *Message) size() int { return len(m.Topic) + len(m.Data) + overhead }

// Office sends and receives.
type Office struct {
	Inbox     Inbox
	Cooldowns Cooldowns

	routes
	outbox *outbox.Outbox
	owners ownerMail
}

// New returns an office for a table's objects.
func New(l *model.Local, r *mesh.Roster, t *objects.Table, judge *conduct.Judge, sheet *cues.Sheet, out *outbox.Outbox) *Office {
	o := &Office{routes: routes{local: l, roster: r, queues: mesh.NewTable[peerQueue](r, mesh.WhileLinked)}, outbox: out}
	o.post = hubPost{local: l, roster: r, senders: mesh.NewTable[assembly](r, mesh.WhileKnown)}
	o.Cooldowns = Cooldowns{local: l, judge: judge, topics: map[string]*cooldown{}, senders: mesh.NewTable[sender](r, mesh.WhileKnown)}
	o.Inbox = Inbox{local: l, cooldowns: &o.Cooldowns, sheet: sheet}
	o.owners = ownerMail{local: l, roster: r, table: t, inbox: &o.Inbox, routes: &o.routes}
	return o
}

// Send queues a message. It is queued for all who should have it, or for none.
func (o *Office) Send(m Message) error {
	l := o.local
	switch err := l.InStep(); {
	case err != nil:
		return err
	case len(m.Data) > proto.MaxMessage || len(m.Topic) > proto.MaxTopic:
		return fmt.Errorf("%w: a message has at most %d bytes of data and %d of topic, not %d and %d",
			model.ErrLimit, proto.MaxMessage, proto.MaxTopic, len(m.Data), len(m.Topic))
	case m.Lifetime < 0 || !m.Unreliable && (m.Priority != 0 || m.Lifetime != 0):
		return fmt.Errorf("%w: only an Unreliable message has a Priority or a Lifetime, and that is not negative", model.ErrInvalid)
	case m.To != 0 && m.Object != model.ObjectID{}:
		return fmt.Errorf("%w: a message goes to a peer or to an object's owner, not both", model.ErrInvalid)
	}
	m.From, m.Time = l.Self, l.RoomTime().Truncate(time.Microsecond)
	err := o.Cooldowns.check(m.Topic)
	switch {
	case err != nil:
	case m.Object != model.ObjectID{}:
		err = o.owners.send(m)
	case m.To == l.Self:
		err = o.Inbox.sendToSelf(m)
	default:
		err = o.sendToPeers(&m)
	}
	if err == nil {
		o.Cooldowns.begin(m.Topic)
	}
	return err
}

// appendLetter appends a message without its address.
func appendLetter(b []byte, m *Message, l *model.Local) []byte {
	letter := proto.Letter{Time: m.Time, Tick: l.Tick, Private: m.To != 0, Topic: m.Topic, Data: m.Data}
	return letter.Append(b, l.Protocol)
}

func (o *Office) sendToPeers(m *Message) error {
	message := appendLetter(proto.Envelope{Kind: proto.Plain}.Append(make([]byte, 0, m.size()), o.local.Protocol), m, o.local)
	// A peer that is missing may only be frozen, so its messages wait for it.
	addressed := func(p *mesh.Peer) bool { return (m.To == 0 || m.To == p.ID) && p.Tick > 0 && !p.Shut() && !p.Hub }
	if m.To != 0 && !slices.ContainsFunc(o.roster.Peers, addressed) {
		return fmt.Errorf("%w: peer %v is not in the room", model.ErrNotFound, m.To)
	}
	if o.onHub() {
		return o.sendByHub(message, m)
	}
	fits := func(p *mesh.Peer) bool {
		if m.Unreliable {
			return o.queues.Of(p).loose.canTake(len(message))
		}
		return o.queues.Of(p).canTake(len(message))
	}
	// A broadcast waits for a peer that is slow. It goes past one that is missing
	// or has stopped taking messages, the latter only to reach somebody else.
	var slow, stopped *mesh.Peer
	reached := false
	for _, p := range o.roster.Peers {
		switch q := o.queues.Of(p); {
		case !addressed(p):
		case fits(p):
			reached = reached || p.Live
		case !p.Live && m.To == 0:
		case !m.Unreliable && q.stopped(o.local.Now):
			stopped, q.overflowed = p, true
		default:
			slow, q.overflowed = p, q.overflowed || !m.Unreliable
		}
	}
	if slow != nil || stopped != nil && !reached {
		return errBehind(cmp.Or(slow, stopped))
	}
	for _, p := range o.roster.Peers {
		switch {
		case !addressed(p):
		case m.Unreliable:
			o.addLoose(p, message, m)
		case fits(p):
			o.queues.Of(p).add(message)
		default:
			o.queues.Of(p).missed++
		}
	}
	return nil
}

func (o *Office) sendByHub(message []byte, m *Message) error {
	switch {
	case m.Unreliable && o.post.loose.canTake(len(message)):
		o.post.addLoose(m.To, message, m)
	case !m.Unreliable && o.post.canTake(len(message)):
		o.post.add(m.To, message)
	default:
		return fmt.Errorf("%w: the hub is not taking messages as fast as they are sent", model.ErrQueueFull)
	}
	return nil
}

// Confirm takes a hub's word for which of our messages have been read.
func (o *Office) Confirm(m proto.Confirm) { o.post.confirm(m) }

func errBehind(p *mesh.Peer) error {
	return fmt.Errorf("%w: peer %v is not taking messages as fast as they are sent", model.ErrQueueFull, p.ID)
}

// Flush hands the links what they have room for.
func (o *Office) Flush() {
	o.owners.dispatch()
	for _, p := range o.roster.Peers {
		if p.Open() {
			o.queues.Of(p).drain(p.Link)
			o.queues.Of(p).loose.drain(p, o.local)
		}
	}
	o.post.flush(o.onHub() && o.onLinks(), o.outbox.Request)
}

// Unsent returns the bytes of unreliable messages that wait for a linked peer, or for our hub.
func (o *Office) Unsent(p *mesh.Peer) int {
	q := o.loose(p)
	return q.bytes - overhead*len(q.letters) + p.Link.Queued(link.Loose)
}

// Waiting returns how many objects' owners have yet to take our messages.
func (o *Office) Waiting() int { return len(o.owners.waiting) }

// Flushed reports whether every reliable message has reached the live peers' links and been acknowledged.
func (o *Office) Flushed() bool {
	return o.Waiting()+len(o.post.pieces) == 0 && !o.onLinks()
}

// onLinks reports whether reliable mail is on its way straight to a live player.
func (o *Office) onLinks() bool {
	return slices.ContainsFunc(o.roster.Peers, func(p *mesh.Peer) bool {
		return p.Live && !p.Hub && (p.Link == nil && !o.onHub() || p.Link != nil && len(o.queues.Of(p).messages)+p.Link.Queued(link.Game) > 0)
	})
}

// Receive takes what has come from everyone.
func (o *Office) Receive() {
	for _, p := range o.roster.Peers {
		if p.Link != nil && !p.Hub {
			o.ReceiveFrom(p)
			o.queues.Of(p).watch(p, o.local)
		}
	}
	if hub := o.post.hub(); hub != nil {
		o.ReceiveFrom(hub)
	}
	o.Inbox.watch()
}

// ReceiveFrom takes a linked peer's messages. They wait until we are ready, so that
// the objects that they speak of have arrived.
func (o *Office) ReceiveFrom(p *mesh.Peer) {
	taking := func() bool { return o.local.Ready && o.Inbox.unread < MaxBytes }
	for range mesh.MaxMessagesPerTick {
		message, ok := p.Link.Receive(link.Loose)
		if !ok {
			break
		}
		if taking() {
			o.Open(p, message, true)
		}
	}
	// A recorded peer cannot be held back, and its packets would be refused.
	for n := 0; n < mesh.MaxMessagesPerTick && (taking() || o.roster.Unheard && o.local.Ready); n++ {
		message, ok := p.Link.Receive(link.Game)
		if !ok {
			break
		}
		if taking() {
			o.Open(p, message, false)
		}
	}
}

// Open takes one envelope from a peer, or a piece of one from a hub.
func (o *Office) Open(from *mesh.Peer, message []byte, unreliable bool) {
	if from.Hub {
		if from, message = o.post.open(message, unreliable); from == nil {
			return
		}
	}
	var e proto.Envelope
	letters, err := e.Parse(message, o.local.Protocol)
	switch {
	case err != nil:
	case e.Kind == proto.Plain:
		_, err = o.Inbox.open(from, letters, Message{Unreliable: unreliable})
	default:
		err = o.owners.open(from, e, letters, unreliable)
	}
	if err != nil {
		o.local.Refused++
	}
}
