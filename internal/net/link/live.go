package link

import "time"

const (
	// MaxLive is the most bytes in a live message.
	MaxLive = 512
	// liveShare is the share of a link's rate that live messages may take, and liveBurst how much
	// of that can be saved up. A spare one leaves half of it.
	liveShare, liveBurst = 0.6, 400 * time.Millisecond
	// liveLife is how long one waits for a packet.
	liveLife = 200 * time.Millisecond
	// liveReserve is what they leave of a packet, so that claims and credit always get through.
	liveReserve = 64
	// maxLiveQueue bounds those that wait to be sent, and those that wait to be received.
	maxLiveQueue = 32 << 10
)

// live carries what is worthless late, such as speech. A message goes whole in the next
// packet, ahead of all else, or not at all.
type live struct {
	out, in queue
	queued  []time.Duration // when each of out was
	// spent is the bytes of their share that were in use at spentAt.
	spent   float64
	spentAt time.Duration
}

// SendLive queues a copy of a message, and reports whether the link has room for it. One that is
// spare gives way to those that are not.
func (l *Link) SendLive(now time.Duration, message []byte, spare bool) bool {
	v := &l.live
	if v.expire(now); len(message) > MaxLive || len(v.out.bytes())+len(message) > maxLiveQueue {
		return false
	}
	if l.pacer.budget >= 0 {
		rate := liveShare * min(l.pacer.budget, l.path.allowed)
		most := max(float64(rate*liveBurst.Seconds()), 2*MaxLive)
		if spare {
			most /= 2
		}
		if v.spent, v.spentAt = max(v.spent-float64(rate*(now-v.spentAt).Seconds()), 0), now; v.spent > most {
			return false
		}
		v.spent += float64(len(message) + maxPrefix)
	}
	v.out.push(message)
	v.queued = append(v.queued, now)
	return true
}

// LiveRoom returns how many bytes the live messages that wait would add to a packet.
func (l *Link) LiveRoom(now time.Duration) int {
	l.live.expire(now)
	// A frame is a byte longer than its place in the queue, and fits counts a longer length.
	return len(l.live.out.bytes()) + 2*len(l.live.queued)
}

// ReceiveLive returns the next live message, which is valid until the next call.
func (l *Link) ReceiveLive() (message []byte, ok bool) { return l.live.in.pop() }

func (v *live) expire(now time.Duration) {
	for len(v.queued) > 0 && now-v.queued[0] > liveLife {
		v.next()
	}
}

func (v *live) next() []byte {
	message, _ := v.out.pop()
	v.queued = v.queued[:copy(v.queued, v.queued[1:])]
	return message
}

func (v *live) write(w *framer) {
	for len(v.queued) > 0 {
		if message, _ := firstMessage(v.out.bytes()); len(message) > w.fits() {
			return
		}
		w.put(kindLive, Loose, v.next())
	}
}

func (v *live) take(message []byte) {
	if len(v.in.bytes())+len(message) < maxLiveQueue {
		v.in.push(message)
	}
}
