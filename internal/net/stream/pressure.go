package stream

import "github.com/batonphys/baton/internal/proto/wire"

// A link with room accounts for every moving body in every packet. One that cannot is
// pressed: it leaves each body to the receiver's guess until that is too far off, and
// then sends a rough state. How far is too far is the same for all, and rises until what
// is sent fits.

const (
	// bargain is the share of the strain down to which a body is sent if there is room.
	// Room that is not spent on less is saved for the next packet.
	bargain = 0.75
	// pitchShare is a rough state's pitch, as a share of the strain.
	pitchShare = 0.8
	// firstStrain is where pressure starts, since it mostly comes as a shock.
	firstStrain = 3
	// newsStrain stands for the error of a body whose receiver does not know that it has set off.
	newsStrain = 16
	// maxStrain keeps a moment without room from taking long to recover from.
	maxStrain = 256
	// calmFor is how long, in milliseconds, packets must be nearly empty to end the pressure.
	calmFor = 500
)

// pressure is how full a link is.
type pressure struct {
	// strain is the error at which bodies get their turn, in multiples of the precision
	// and weighted by nearness. It is 0 unless the link is pressed.
	strain float32
	// weight is the usual weight of the bodies that want a turn.
	weight float32
	// loss is the share of packets that were lost lately.
	loss float32

	// What the last packet showed: the error of the worst body left out, if any was.
	filled   bool
	leftOut  float32
	overflow bool
	newsLeft bool   // a moving body was left out that had woken or been claimed
	busyAt   uint64 // the last tick at which a packet was far from empty
}

// Pressed reports whether the link lacks the room to keep every body within the precision.
func (s *Sender) Pressed() bool { return s.strain > 0 }

// Strain returns about how far off the receiver draws moving bodies, in multiples of the
// precision, or 0 if the link is not pressed.
func (s *Sender) Strain() float32 {
	if s.newsLeft {
		return max(s.strain, newsStrain)
	}
	return max(s.strain, s.leftOut)
}

// noteFill notes what a packet has left out.
func (s *Sender) noteFill() {
	live, news := s.queues.live, s.queues.news
	s.newsLeft = len(news) > 0 && s.model.Thrifty() && s.body(news[0].slot()) != nil
	s.filled, s.overflow, s.leftOut = true, len(live) > 0 || s.newsLeft, 0
	if len(live) > 0 && s.Pressed() {
		s.leftOut = min(live[0].rank(), maxStrain)
	}
	// Ending the pressure takes some three times the bytes, and more if the bodies are far.
	if s.overflow || float32(s.spent()) > s.weight*float32(s.room/8) {
		s.busyAt = s.tick
	}
}

// weigh sets the strain for a new tick, from the last packet of the one before.
func (s *Sender) weigh(tick uint64) {
	switch {
	case !s.Pressed():
		if s.filled && s.overflow && s.model.Thrifty() {
			s.strain, s.weight = firstStrain, 1
		}
	case s.filled && s.leftOut > s.strain:
		s.strain += float32((min(s.leftOut, 4*s.strain) - s.strain) / 3)
	case s.busyAt != 0 && tick-s.busyAt > s.model.Ticks(calmFor) && (s.strain <= 1 || !s.filled):
		s.strain, s.leftOut = 0, 0
	case s.filled:
		s.strain = max(s.strain+float32((max(s.leftOut, float32(bargain*s.strain))-s.strain)/4), 1)
	}
	s.newsLeft, s.filled = s.newsLeft && s.filled, false
}

func (s *Sender) grain() wire.Grain {
	if !s.Pressed() {
		return 0
	}
	return wire.GrainFor(pitchShare * s.strain / s.weight)
}

// noteFate takes 1 for a packet that was lost, and 0 for one that arrived.
func (p *pressure) noteFate(lost float32) { p.loss += float32((lost - p.loss) / 128) }

// eagerness returns how many packets carry the news of a body that is reckoned.
func (p *pressure) eagerness() uint8 {
	switch {
	case p.loss < 0.003:
		return 1
	case p.loss < 0.1:
		return 2
	}
	return eagerRepeats
}

// bid queues a body by its error, if that is worth its bytes. It reports false, and does
// nothing, for one that is not reckoned, has news, or is outside the area of interest.
func (s *Sender) bid(it *item, eager uint8) bool {
	b := s.reckon(it)
	if b == nil || !it.checked && it.news(s.src.Record(it.slot)) || !it.settled && (it.lost || it.repeats < eager) {
		return false
	}
	weight := float32(1)
	if s.view.Known {
		distance := b.Position.Distance(s.view.Position)
		if s.view.Radius > 0 && distance > s.view.Radius && s.outOfRange(it, s.src.Record(it.slot)) {
			return false
		}
		weight = weightAt(distance)
	}
	// Time tells as well, so that an heir has a recent state and a baseline stays fit.
	worth := float32(s.strain * s.model.Seconds(s.tick-it.shown) / 2)
	if miss := s.miss(it, b); miss > b.slack {
		worth += float32(weight * miss)
	}
	if worth > bargain*s.strain {
		s.weight += float32((weight - s.weight) / 64)
		s.queues.live = append(s.queues.live, rank(worth, it.slot))
	}
	return true
}
