package voice

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/outbox"
)

// stalled is a gap between ticks after which packets have waited for us, and not for the network.
const stalled = 60 * time.Millisecond

// Frame is one to be played. Package peer documents the fields.
type Frame struct {
	Peer model.ID
	Data []byte
	Lost bool
	Next []byte
}

// Listener plays the others' speech, and tells them what we would rather not be sent.
type Listener struct {
	local   *model.Local
	roster  *mesh.Roster
	outbox  *outbox.Outbox
	buffers mesh.Table[buffer]

	wish proto.Hearing
	// changes counts those to the wish, and told has how many of them each link has carried.
	changes uint64
	told    mesh.Table[uint64]
}

// NewListener returns a listener who hears all.
func NewListener(l *model.Local, r *mesh.Roster, out *outbox.Outbox) *Listener {
	return &Listener{local: l, roster: r, outbox: out, buffers: mesh.NewTable[buffer](r, mesh.WhileKnown), told: mesh.NewTable[uint64](r, mesh.WhileStreaming)}
}

// Receive takes a player's frame, and reports whether it could be read.
func (e *Listener) Receive(from *mesh.Peer, body []byte) bool {
	var frame proto.Speech
	if frame.Parse(body) != nil {
		return false
	}
	if l := e.local; !e.wish.Mutes(from.ID) {
		frame.Data = slices.Clone(frame.Data)
		e.buffers.Of(from).add(frame, l.Now, l.Elapsed > l.Period+stalled)
	}
	return true
}

// Hear yields the frames that are due by a time.
func (e *Listener) Hear(at time.Duration, yield func(Frame)) {
	for _, p := range e.roster.Peers {
		for b := e.buffers.Of(p); ; {
			frame, ok := b.play(at)
			if !ok {
				break
			}
			frame.Peer = p.ID
			yield(frame)
		}
	}
}

// Level returns how loud the last frame that was played of a player is.
func (e *Listener) Level(of model.ID) float32 {
	if p := e.roster.Peer(of); p != nil {
		return e.buffers.Of(p).meter.read(e.local.Now)
	}
	return 0
}

// SetRange sets how far we hear, or with zero removes the limit.
func (e *Listener) SetRange(metres float32) error {
	if !(metres >= 0 && metres <= math.MaxFloat32) {
		return fmt.Errorf("%w: a hearing range of %v; it must be finite, and not negative", model.ErrInvalid, metres)
	}
	err := usable(e.local, "SetHearingRange")
	if err == nil && metres != e.wish.Range {
		e.wish.Range, e.changes = metres, e.changes+1
	}
	return err
}

// Mute stops or resumes our hearing a player, or with zero everyone.
func (e *Listener) Mute(id model.ID, muted bool) error {
	if err := usable(e.local, "Mute"); err != nil {
		return err
	}
	w := &e.wish
	if len(w.Muted) == proto.MaxMuted {
		w.Muted = slices.DeleteFunc(w.Muted, func(id model.ID) bool { return e.roster.Peer(id) == nil })
	}
	switch i, was := slices.BinarySearch(w.Muted, id); {
	case id == 0 && muted != w.Deaf:
		w.Deaf = muted
	case id == 0 || muted == was:
		return nil
	case muted:
		w.Muted = slices.Insert(w.Muted, i, id)
	default:
		w.Muted = slices.Delete(w.Muted, i, i+1)
	}
	e.changes++
	for _, p := range e.roster.Peers {
		if w.Mutes(p.ID) {
			*e.buffers.Of(p) = buffer{}
		}
	}
	return nil
}

// Send tells our wish to whoever sends us speech, and has yet to hear it.
func (e *Listener) Send() {
	if e.changes == 0 || !e.local.Protocol.Allows(model.Voice) {
		return
	}
	for _, p := range e.roster.Peers {
		told, wish := e.told.Of(p), e.wish
		if *told == e.changes || !e.roster.Feeds(p) {
			continue
		}
		if !p.Hub {
			// Whom else we have muted is none of a player's business.
			wish = proto.Hearing{Range: wish.Range, Deaf: wish.Mutes(p.ID)}
		}
		if e.outbox.Request(p, wish) {
			*told = e.changes
		}
	}
}
