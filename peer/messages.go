package peer

import (
	"slices"
	"strings"
	"time"

	"github.com/batonphys/baton/internal/replica"
)

// MaxMessage is the most bytes of data in a message.
const MaxMessage = replica.MaxMessage

// Message is a message between players.
type Message struct {
	// From is the sender. Send fills it in.
	From ID
	// To addresses one peer, and Object whoever owns that object, which may be
	// ourselves. With neither, the message goes to every other player.
	To     ID
	Object Object
	// Topic, of up to 128 bytes, says what the Data is.
	Topic string
	Data  []byte
	// Unreliable messages arrive at most once, in any order. The rest arrive
	// once, in the order in which they were sent to that peer or that object.
	Unreliable bool
	// Time is the room time of sending. Send fills it in. To play a message in
	// step with its sender's objects, wait until [Link.Drawn] reaches it.
	Time time.Duration
}

// Send queues a copy of a message, which leaves at the end of the next tick and
// never delays objects' motion. If a queue is full, it returns [ErrFull] and
// sends to nobody.
//
// Messages for a peer that has [Left] without a goodbye wait for a minute, or
// until they fill its queue. If an object's owner goes missing before it has
// answered, the heir gets the message too.
func (s *Session) Send(m Message) error { return s.replica.Send(replica.Message(m)) }

// Messages appends the messages that have arrived, other than those of an
// [Inbox]. Call it every frame: once 4 MiB are waiting, senders are held back.
func (s *Session) Messages(dst []Message) []Message { return s.inbox.Messages(dst) }

// SetCooldown sets the least time between one player's messages on a topic, or
// removes it with zero. Set it on every peer. Send then returns [ErrCooldown],
// and a receiver drops a message that comes too soon, with a [Violated] event.
func (s *Session) SetCooldown(topic string, d time.Duration) error {
	return s.replica.SetCooldown(topic, d)
}

// Inbox holds the messages of one part of a game, so that it can poll them
// without taking the others'.
type Inbox struct {
	session *Session
	prefix  string
	waiting []Message
}

// Inbox diverts the messages whose topics start with a prefix. Where prefixes
// overlap, the newest inbox takes the message.
func (s *Session) Inbox(prefix string) *Inbox {
	in := &Inbox{session: s, prefix: prefix}
	s.inboxes = slices.Insert(s.inboxes, 0, in)
	return in
}

// Messages appends the messages that have arrived.
func (in *Inbox) Messages(dst []Message) []Message {
	s := in.session
	s.replica.Messages(func(m replica.Message) {
		to := &s.inbox
		if i := slices.IndexFunc(s.inboxes, func(in *Inbox) bool { return strings.HasPrefix(m.Topic, in.prefix) }); i >= 0 {
			to = s.inboxes[i]
		}
		to.waiting = append(to.waiting, Message(m))
	})
	for i := range in.waiting {
		s.replica.Read((*replica.Message)(&in.waiting[i]))
	}
	dst = append(dst, in.waiting...)
	clear(in.waiting)
	in.waiting = in.waiting[:0]
	return dst
}

// Close ends the diversion. What is waiting goes to [Session.Messages].
func (in *Inbox) Close() {
	s := in.session
	s.inboxes = slices.DeleteFunc(s.inboxes, func(other *Inbox) bool { return other == in })
	s.inbox.waiting, in.waiting = append(s.inbox.waiting, in.waiting...), nil
}
