package stream

import (
	"math"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/proto/wire"
)

// never is the number of a packet that has not been sent.
const never = math.MaxUint64

// Sender is the sending end of a link.
type Sender struct {
	model    wire.Model
	self, to authority.PeerID
	view     Viewpoint
	survey   *Survey
	src      Source // the one that Append last saw

	// A slot that has nothing to send costs only its element here.
	slots []slotState
	items []item
	// pictures lies beside items, which every tick walks and so must be small.
	pictures []picture
	backlog

	table
	slotOf     []int32 // the slot that each handle was last given to
	nextHandle int     // where the search for an idle handle resumes
	history
	pressure
	trust trust

	peak   int    // the most items since the last tidying
	tidied uint64 // a tick
	// resumed is the tick that ended the last pause, in which our game may have stood still.
	resumed uint64

	// The packet being written, its tick, and that of the one before.
	n, tick, lastTick uint64
	turn              uint8
	more              bool
	packer
}

type slotState struct {
	item   int32 // 1 + its index in items, or 0
	handle int16 // 1 + its handle, or 0
	// owed means that it was queued as Backlog and is not yet acknowledged.
	owed bool
	// inHeap means that it is in the backlog's heap, where it may be left behind.
	inHeap bool
}

// item is a slot whose newest record is not known to have arrived. A record's meta
// is all of it but its tick and state.
type item struct {
	slot  int32
	class Class
	// seen means that a packet has accounted for the newest record, and lost
	// that the last one to carry it was reported lost.
	seen, lost bool
	// done means that the newest record has arrived after all. The item of a
	// moving body lingers, so that the next tick's record is not news.
	done, moving bool
	// settled means that the receiver has acknowledged meta.
	settled bool
	// skippable means that, in this tick, being on course would do for a record.
	skippable bool
	// checked means that the newest record is known to have that meta.
	checked bool
	// struck means that the last packet to show the body told of a hard blow.
	struck bool
	// reckoned means that the body is left to the receiver's guess, and doubted that the
	// packet which last told of it may be lost.
	reckoned, doubted bool
	// repeats counts the packets that carried meta.
	repeats uint8
	// sent means that meta, which is hashed, and what is below have been sent.
	sent     bool
	priority float32
	meta     uint64
	// recordSince is the first packet that carried the newest record.
	recordSince uint64

	// The last packet that carried a record, and its tick.
	packet, tick uint64
	// shown is the tick at which the receiver was last told where the body is.
	shown uint64

	// The first packets that carried meta, and any record since the slot
	// became owed.
	metaSince, owedSince uint64
}

// picture is what the receiver has of an item's motion.
type picture struct {
	// state is the body's when it was last shown.
	state wire.State
	// told is what the receiver of a reckoned body goes by. While that is doubted, it may go by before.
	told, before course
}

func (s *Sender) picture(it *item) *picture { return &s.pictures[s.slots[it.slot].item-1] }

// news reports whether r differs from what was last sent in more than its motion.
func (it *item) news(r *wire.Record) bool {
	it.checked = it.checked || it.sent && it.meta == r.Meta()
	return !it.checked
}

// Settled reports whether the receiver has acknowledged every record that is
// queued, but for its motion.
func (s *Sender) Settled() bool {
	for i := range s.items {
		if it := &s.items[i]; !it.done && (!it.settled || it.news(s.src.Record(it.slot))) {
			return false
		}
	}
	return s.owed == 0
}

// NewSender returns self's end of the link to another peer. Self ticks tickRate
// times a second.
func NewSender(g *wire.Grid, self, to authority.PeerID, tickRate float64) *Sender {
	return &Sender{model: wire.NewModel(g, tickRate), self: self, to: to, survey: new(Survey)}
}

// Has reports whether a slot's record is still to be sent, or to be acknowledged.
func (s *Sender) Has(slot int32) bool {
	if int(slot) >= len(s.slots) {
		return false
	}
	at := &s.slots[slot]
	return at.owed || at.item != 0 && !s.items[at.item-1].done
}

// Manner is what a Sender otherwise chooses by the state of its link.
type Manner struct {
	Strain float32
	Hasty  bool
}

// Impose has the next packet written in a manner, so that tables can be trained for each.
func (s *Sender) Impose(m Manner) {
	if s.pressure, s.trust = (pressure{strain: m.Strain, weight: 1}), (trust{}); m.Hasty {
		s.trust.run = firstProof
	}
}

// Queue says that a slot's record has changed, or that the receiver may lack it.
// Its newest value will be delivered.
func (s *Sender) Queue(slot int32, c Class) {
	for int(slot) >= len(s.slots) {
		s.slots = append(s.slots, make([]slotState, int(slot)+1-len(s.slots))...)
	}
	if s.survey.changed(slot); c == Backlog {
		s.joinBacklog(slot)
		return
	}
	if s.slots[slot].item == 0 {
		s.addItem(slot)
	}
	s.items[s.slots[slot].item-1].renew(c, false)
}

// QueueAll is Queue for a tick's records. It spares the link a look at any that has only moved.
func (s *Sender) QueueAll(records []Posting) {
	for _, r := range records {
		if int(r.Slot) >= len(s.slots) || s.slots[r.Slot].item == 0 {
			s.Queue(r.Slot, r.Class)
		}
		s.survey.changed(r.Slot)
		it := &s.items[s.slots[r.Slot].item-1]
		it.renew(r.Class, it.sent && it.meta == r.Meta)
	}
}

func (it *item) renew(c Class, checked bool) {
	it.class, it.seen, it.done, it.checked, it.recordSince = c, false, false, checked, never
}

// addItem makes an item for a slot that has none.
func (s *Sender) addItem(slot int32) {
	s.items = append(s.items, item{slot: slot, class: Backlog, recordSince: never, metaSince: never, owedSince: never})
	s.pictures = append(s.pictures, picture{})
	s.slots[slot].item = int32(len(s.items))
	s.peak = max(s.peak, len(s.items))
}

// baseline returns the entry at the slot's handle. It may be of another object.
func (s *Sender) baseline(slot int32) *wire.Baseline {
	if h := int(s.slots[slot].handle) - 1; h >= 0 && h < len(s.entries) {
		return &s.entries[h]
	}
	return nil
}

// Forget stops the sending of a slot, which may then be reused.
func (s *Sender) Forget(slot int32) {
	if s.survey.changed(slot); int(slot) >= len(s.slots) {
		return
	}
	s.leaveBacklog(slot)
	s.remove(slot)
}

func (s *Sender) remove(slot int32) {
	if i := s.slots[slot].item - 1; i >= 0 {
		last := len(s.items) - 1
		s.items[i], s.pictures[i] = s.items[last], s.pictures[last]
		s.slots[s.items[i].slot].item = i + 1
		s.items, s.pictures, s.slots[slot].item = s.items[:last], s.pictures[:last], 0
	}
}

// Need says how soon a packet is wanted. It reads the Source that Append was
// last given.
func (s *Sender) Need() Need {
	need := Nothing
	bulk := s.unsent() || s.announce
	for i := range s.items {
		it := &s.items[i]
		switch {
		case it.done:
		case it.class == Backlog:
			bulk = bulk || it.lost || !it.seen
		case s.src == nil:
			return Urgent
		case it.seen && !it.settled:
			need = Motion
		case need == Motion && it.checked:
		default:
			r := s.src.Record(it.slot)
			if it.news(r) {
				// Coming to rest can wait for the next packet.
				if base := s.baseline(it.slot); !r.Resting || base == nil || !restsFrom(r, base) {
					return Urgent
				}
				need = Motion
			} else if need == Nothing && !s.outOfRange(it, r) {
				need = Motion
			}
		}
	}
	if need == Nothing && bulk {
		return Bulk
	}
	return need
}

// restsFrom reports whether r differs from b only in having come to rest.
func restsFrom(r *wire.Record, b *wire.Baseline) bool {
	moving := *r
	moving.Resting = false
	return moving.SameMeta(&b.Record)
}

// tidy gives back memory that a burst left behind, at both ends.
func (s *Sender) tidy(tick uint64) {
	if tick-s.tidied < s.model.Ticks(tidyEvery) {
		return
	}
	if len(s.slotOf) > cachedHandles && s.peak < cachedHandles/4 || s.words.Full() && s.peak == 0 {
		s.restart()
	}
	// The receiver holds the packets of an outage until a header says what became of them.
	s.announce = s.announce || s.decided-s.told > reorder
	s.items, s.pictures = trimmed(s.items, s.peak), trimmed(s.pictures, s.peak)
	s.changes.trim()
	s.newWords.trim()
	s.carried.trim()
	s.heap, s.incoming = trimmed(s.heap, 0), trimmed(s.incoming, 0)
	s.shrink(s.peak)
	s.peak, s.tidied = len(s.items), tick
}
