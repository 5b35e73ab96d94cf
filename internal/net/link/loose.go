package link

import "slices"

const (
	// maxPartial is how many loose messages can be half assembled at once.
	maxPartial = 4
	// maxUnread bounds the loose messages that wait to be received.
	maxUnread = 512 << 10
)

type looseSender struct {
	queue  queue
	id     uint64 // of the last message that was split
	offset int    // how much of the first message has gone
}

func (s *looseSender) write(w *framer) {
	defer s.queue.compact()
	for first := true; ; first = false {
		message, size := firstMessage(s.queue.bytes())
		if size == 0 {
			return
		}
		if s.offset == 0 && len(message) <= w.fits() {
			w.put(kindWhole, Loose, message)
			s.queue.drop(size)
			continue
		}
		// A split message is lost with any of its parts, so one that might fit
		// the next packet waits for it.
		if !first {
			return
		}
		id, total, offset := s.id, uint64(len(message)), uint64(s.offset)
		if s.offset == 0 {
			id++
		}
		left := message[s.offset:]
		n := min(len(left), w.fits(id, total, offset))
		if n <= 0 || n < min(len(left), minPiece) {
			return
		}
		w.put(kindFragment, Loose, left[:n], id, total, offset)
		s.id, s.offset = id, s.offset+n
		if n < len(left) {
			return
		}
		s.queue.drop(size)
		s.offset = 0
	}
}

type looseReceiver struct {
	queue   queue
	partial [maxPartial]partial
}

// partial counts bytes and not which ones, since no packet is accepted twice.
type partial struct {
	id      uint64
	data    []byte
	missing int
}

func (r *looseReceiver) take(f *frame) {
	if f.kind == kindWhole {
		r.deliver(f.data)
		return
	}
	p := &r.partial[f.id%maxPartial]
	if f.id > p.id {
		n := int(f.total)
		*p = partial{id: f.id, data: slices.Grow(p.data[:0], n)[:n], missing: n}
	}
	if f.id != p.id || int(f.total) != len(p.data) || len(f.data) > p.missing {
		return
	}
	p.missing -= copy(p.data[f.offset:], f.data)
	if p.missing == 0 {
		r.deliver(p.data)
	}
}

func (r *looseReceiver) deliver(message []byte) {
	if len(r.queue.bytes())+len(message) < maxUnread {
		r.queue.push(message)
	}
}
