package serving

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/voice"
)

const (
	// A player is sent the speech of at most maxSeats others at once, and the fingers of as many.
	maxSeats = 6
	// A seat is free once it has been unused for seatTime, and goes to another who counts outrank times as much.
	seatTime, outrank = 300 * time.Millisecond, 2
	// A player's speech is read at up to speechRate bytes a second, which is 64 kbit/s of Opus, and its
	// fingers at up to fingersRate. A second's worth may come at once.
	speechRate, fingersRate = 8500, 2000
	// unplaced is how far away a speaker counts as, among the others, if it has no place or a secret one.
	unplaced = 10
	// fingersWithin is how far they are sent, in multiples of Config.Near.
	fingersWithin = 2
)

// Relay passes the players' live messages on, in the tick in which they come.
type Relay struct {
	*Views
	audience *voice.Audience
	rows     mesh.Table[relayed]
	scratch  []byte
}

// relayed is what the relay knows of a player.
type relayed struct {
	// It was at this place at the tick placedAt.
	place    geom.Vec3
	placed   bool
	placedAt uint64
	// loudness is the recent peak of its speech.
	loudness        float32
	speech, fingers liveFlow
}

// liveFlow is one kind of live message, from a player and to it.
type liveFlow struct {
	paidUntil time.Duration
	seats     []seat
}

type seat struct {
	from  *mesh.Peer
	score float32
	at    time.Duration
}

// NewRelay returns a relay that goes by an audience's wishes.
func NewRelay(v *Views, a *voice.Audience) *Relay {
	return &Relay{Views: v, audience: a, rows: mesh.NewTable[relayed](v.Roster, mesh.WhileKnown)}
}

// Collect passes on a linked player's live messages.
func (r *Relay) Collect(from *mesh.Peer) {
	for from.Link != nil {
		message, ok := from.Link.ReceiveLive()
		if !ok {
			return
		}
		if r.serves() && !from.Hub && !r.pass(from, message) {
			r.Local.Refused++
		}
	}
}

// pass reports whether a message was allowed.
func (r *Relay) pass(from *mesh.Peer, message []byte) bool {
	var head proto.Live
	body, err := head.Parse(message, r.Local.Protocol)
	if err != nil {
		return false
	}
	head.Source = from.ID
	r.scratch = append(head.Append(r.scratch[:0]), body...)
	source, now := r.rows.Of(from), r.Local.Now
	if head.Kind == proto.LiveFingers {
		if !source.fingers.pay(now, len(message), fingersRate) || new(proto.Fingers).Parse(body) != nil {
			return false
		}
		r.passFingers(from)
		return true
	}
	var frame proto.Speech
	if !source.speech.pay(now, len(message), speechRate) || frame.Parse(body) != nil {
		return false
	}
	source.loudness = max(frame.Level, 0.97*source.loudness)
	r.passSpeech(from, source.loudness)
	return true
}

func (r *Relay) passSpeech(from *mesh.Peer, loudness float32) {
	head, now := r.Viewer.HeadOf(from), r.Local.Now
	for _, w := range r.viewers {
		if !r.receives(w, from) {
			continue
		}
		// Whether a hidden speaker is heard must not depend on where it is, or a listener could find
		// it by trying ranges. So it is beyond every range. A rule knows only of heads.
		distance, known := r.distance(from, w.peer)
		switch {
		case r.cfg.Rule != nil && head == nil:
			distance, known = 0, false
		case r.cfg.Rule != nil && !r.allowed(w.peer, head):
			distance, known = float32(math.Inf(1)), false
		}
		score := loudness / unplaced
		if known {
			score = loudness / max(distance, 1)
		}
		if r.audience.Hears(w.peer, from.ID, distance) && r.rows.Of(w.peer).speech.seat(seat{from, score, now}) {
			w.peer.Link.SendLive(now, r.scratch, false)
		}
	}
}

func (r *Relay) passFingers(from *mesh.Peer) {
	head, now := r.Viewer.HeadOf(from), r.Local.Now
	for _, w := range r.viewers {
		if head == nil || !r.receives(w, from) || !w.shows(head) {
			continue
		}
		var distance float32
		if w.placed() {
			distance = r.Where(head).Distance(w.eye)
		}
		if distance <= fingersWithin*r.cfg.Near && r.allowed(w.peer, head) && r.rows.Of(w.peer).fingers.seat(seat{from, 1 / max(distance, 0.5), now}) {
			w.peer.Link.SendLive(now, r.scratch, true)
		}
	}
}

func (r *Relay) receives(w *viewer, from *mesh.Peer) bool {
	return w.peer != from && w.open && w.current() && w.peer.Live && !w.peer.Hub
}

// distance returns how far apart two players are, or zero if either has no place.
func (r *Relay) distance(a, b *mesh.Peer) (_ float32, known bool) {
	from, to := r.placeOf(a), r.placeOf(b)
	if !from.placed || !to.placed {
		return 0, false
	}
	return from.place.Distance(to.place), true
}

func (r *Relay) placeOf(p *mesh.Peer) *relayed {
	row := r.rows.Of(p)
	if row.placedAt != r.Local.Tick {
		row.place, row.placed = r.Place(p)
		row.placedAt = r.Local.Tick
	}
	return row
}

// pay reports whether a player may send so many more bytes, at a rate.
func (l *liveFlow) pay(now time.Duration, bytes, rate int) bool {
	if l.paidUntil-now > time.Second {
		return false
	}
	l.paidUntil = max(l.paidUntil, now) + time.Duration(bytes)*time.Second/time.Duration(rate)
	return true
}

// seat reports whether a sender has one of a player's seats, or gets one.
func (l *liveFlow) seat(s seat) bool {
	l.seats = slices.DeleteFunc(l.seats, func(old seat) bool { return old.from == s.from || s.at-old.at > seatTime })
	if len(l.seats) == maxSeats {
		weakest := slices.MinFunc(l.seats, func(a, b seat) int { return cmp.Compare(a.score, b.score) })
		if s.score <= outrank*weakest.score {
			return false
		}
		l.seats = slices.DeleteFunc(l.seats, func(old seat) bool { return old.from == weakest.from })
	}
	l.seats = append(l.seats, s)
	return true
}
