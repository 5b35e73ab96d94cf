package mail

import (
	"fmt"
	"slices"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/link"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/objects"
)

// maxOwnerBytes bounds all the mail for owners together, since handoffs can take an
// owner past its allowance.
const maxOwnerBytes = 16 * MaxBytes

// ownerMail carries messages to whoever owns an object. A batch goes to the owner
// that we know of, who takes it whole or, if it is not the owner, refuses it whole.
// Only then does the next go, so a handoff loses, repeats and reorders nothing.
type ownerMail struct {
	local  *model.Local
	roster *mesh.Roster
	table  *objects.Table
	inbox  *Inbox
	routes *routes

	waiting []*objectQueue
	bytes   int // the sum of theirs
	batches uint64
}

// objectQueue is our reliable letters for one object's owner.
type objectQueue struct {
	object  model.ObjectID
	letters [][]byte
	bytes   int
	// The first sent letters are with the peer to, as this batch.
	to    *mesh.Peer
	sent  int
	batch uint64
}

func (m *ownerMail) queue(id model.ObjectID) *objectQueue {
	if i := slices.IndexFunc(m.waiting, func(q *objectQueue) bool { return q.object == id }); i >= 0 {
		return m.waiting[i]
	}
	return nil
}

func (m *ownerMail) seal(e proto.Envelope, letters []byte) []byte {
	return append(e.Append(nil, m.local.Protocol), letters...)
}

func (m *ownerMail) send(message Message) error {
	id := message.Object
	o, err := m.table.Find(id)
	if err != nil {
		return err
	}
	q, owner := m.queue(id), o.Record.Owner()
	if o.Ours() && (q == nil || message.Unreliable) {
		return m.inbox.sendToSelf(message)
	}
	letter := appendLetter(nil, &message, m.local)
	if message.Unreliable {
		p, sealed := m.roster.Peer(owner), m.seal(proto.Envelope{Kind: proto.ToOwner, Object: id}, letter)
		if p != nil && !m.routes.loose(p).canTake(len(sealed)) {
			return errBehind(p)
		}
		m.routes.addLoose(p, sealed, &message)
		return nil
	}
	size := len(letter) + overhead
	if all := m.bytes + size; all > maxOwnerBytes || all > MaxBytes && m.bytesFor(owner)+size > MaxBytes {
		return fmt.Errorf("%w: peer %v, the owner of %v, is not taking messages as fast as they are sent", model.ErrQueueFull, owner, id)
	}
	if q == nil {
		q = &objectQueue{object: id}
		m.waiting = append(m.waiting, q)
	}
	q.letters, q.bytes, m.bytes = append(q.letters, letter), q.bytes+size, m.bytes+size
	return nil
}

// bytesFor returns what waits for the objects of one owner. Each owner has its own
// allowance, so that one who takes nothing holds up no other.
func (m *ownerMail) bytesFor(owner model.ID) (bytes int) {
	for _, q := range m.waiting {
		if o := m.table.Get(q.object); o != nil && o.Record.Owner() == owner {
			bytes += q.bytes
		}
	}
	return bytes
}

// dispatch sends the next batch of each queue that is not awaiting a receipt.
func (m *ownerMail) dispatch() {
	m.waiting = slices.DeleteFunc(m.waiting, func(q *objectQueue) bool {
		if q.to != nil && q.to.Live && !m.roster.Unheard {
			return false
		}
		q.to = nil // if it went missing with a batch, the heir gets that too
		switch o := m.table.Get(q.object); {
		case len(q.letters) == 0:
		case o == nil:
			m.local.Emit(model.Event{Kind: model.Problem, Object: q.object,
				Err: fmt.Errorf("%w: %v went before %d messages reached its owner", model.ErrNotFound, q.object, len(q.letters))})
			m.finish(q, len(q.letters))
		case o.Ours():
			for len(q.letters) > 0 && m.inbox.unread < MaxBytes {
				_, _ = m.inbox.open(nil, q.letters[0], Message{Object: q.object}) // we wrote it
				m.finish(q, 1)
			}
		case m.roster.Unheard:
			m.finish(q, len(q.letters))
		default:
			m.sendBatch(q, m.roster.Peer(o.Record.Owner()))
		}
		return len(q.letters) == 0
	})
}

func (m *ownerMail) sendBatch(q *objectQueue, owner *mesh.Peer) {
	if owner == nil || !owner.Live || m.routes.waiting(owner)+link.MaxMessage+overhead > MaxBytes {
		return
	}
	m.batches++
	q.to, q.batch, q.sent = owner, m.batches, 0
	batch := m.seal(proto.Envelope{Kind: proto.ToOwner, Object: q.object, Batch: q.batch}, nil)
	for ; q.sent < len(q.letters) && len(batch)+len(q.letters[q.sent]) <= link.MaxMessage; q.sent++ {
		batch = append(batch, q.letters[q.sent]...)
	}
	m.routes.add(owner, batch)
}

func (m *ownerMail) finish(q *objectQueue, n int) {
	for _, letter := range q.letters[:n] {
		q.bytes, m.bytes = q.bytes-len(letter)-overhead, m.bytes-len(letter)-overhead
	}
	clear(q.letters[:n])
	q.letters = q.letters[n:]
}

func (m *ownerMail) open(from *mesh.Peer, e proto.Envelope, letters []byte, unreliable bool) (err error) {
	o := m.table.Get(e.Object)
	ours := o != nil && o.Ours()
	switch {
	case from.Watcher && e.Kind != proto.ToOwner:
		return model.ErrNotAllowed // it has never owned anything
	case e.Kind == proto.Receipt:
		if q := m.queue(e.Object); q != nil && q.to == from && q.batch == e.Batch {
			if q.to = nil; e.Taken {
				m.finish(q, q.sent)
			}
		}
	case e.Kind == proto.Bounced && ours:
		_, err = m.inbox.open(nil, letters, Message{Object: e.Object, Unreliable: true})
	case e.Kind == proto.Bounced && o != nil:
		m.routes.addLoose(m.roster.Peer(o.Record.Owner()), m.seal(proto.Envelope{Kind: proto.ToOwner, Object: e.Object, Batch: 1}, letters), &Message{})
	case e.Kind == proto.ToOwner:
		for ours && len(letters) > 0 {
			letters, err = m.inbox.open(from, letters, Message{Object: e.Object, Unreliable: unreliable})
		}
		if !unreliable && m.routes.waiting(from) < 2*MaxBytes {
			m.routes.add(from, m.seal(proto.Envelope{Kind: proto.Receipt, Object: e.Object, Batch: e.Batch, Taken: ours}, nil))
		} else if unreliable && !ours && e.Batch == 0 {
			m.routes.addLoose(from, m.seal(proto.Envelope{Kind: proto.Bounced, Object: e.Object}, letters), &Message{})
		}
	}
	return err
}
