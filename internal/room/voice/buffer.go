package voice

import (
	"cmp"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/proto"
)

const (
	// maxFrames bounds those that wait, for a game that does not take them.
	maxFrames = 64
	// maxConcealed is how many in a row are marked as lost. By then a decoder has faded out.
	maxConcealed = 5
	// overdue is how long past its time a frame is still played.
	overdue = 200 * time.Millisecond
	// straggle is how far a frame may be behind those that overtook it. Past that, its speaker has started afresh.
	straggle = 5 * time.Second
	// margin keeps a delay that is about right from growing and shrinking by turns.
	margin = 3 * time.Millisecond
	// To shorten the delay, a frame that is lost or under quiet is left out, or after patience any.
	quiet, patience = 0.01, 500 * time.Millisecond
)

// buffer is the jitter buffer of one speaker. Each run of speech starts at the delay that the
// network has lately called for. Within a run, frames are due exactly a FrameTime apart, so the
// delay changes by whole frames, and where that is least heard.
type buffer struct {
	frames   []proto.Speech // in order
	transits transits
	meter    meter

	playing bool
	// next is the time of the next frame, on the speaker's clock. It is due at next+delay on ours.
	next, delay time.Duration
	concealed   int
	slack       time.Duration // for how long the delay has been a frame too long
}

// add takes a frame. One that has waited for us says nothing of the network.
func (b *buffer) add(frame proto.Speech, now time.Duration, waited bool) {
	if behind := b.next - frame.At; behind > 0 && behind < straggle && now-frame.At-b.transits.wait > jump {
		return // it is no sign that a clock has jumped
	}
	if !waited || len(b.transits.recent) == 0 {
		if jumped := b.transits.add(now - frame.At); jumped {
			b.frames, b.playing, b.next = b.frames[:0], false, 0
		}
	}
	i, twice := slices.BinarySearchFunc(b.frames, frame.At, func(f proto.Speech, at time.Duration) int { return cmp.Compare(f.At, at) })
	if twice || frame.At < b.next {
		return
	}
	if b.frames = slices.Insert(b.frames, i, frame); len(b.frames) > maxFrames {
		b.frames = slices.Delete(b.frames, 0, 1)
	}
}

// play returns the next frame, if that is due by a time.
func (b *buffer) play(at time.Duration) (Frame, bool) {
	for b.start(at) && b.next+b.delay <= at {
		if at-b.next-b.delay > overdue {
			b.frames = slices.DeleteFunc(b.frames, func(f proto.Speech) bool { return f.At+b.delay <= at-FrameTime })
			b.playing = false
		} else if frame, ok := b.step(at); ok {
			return frame, true
		}
	}
	return Frame{}, false
}

// start reports whether a run is playing, and begins one that is due.
func (b *buffer) start(at time.Duration) bool {
	if delay := b.transits.wait + margin; !b.playing && len(b.frames) > 0 && b.frames[0].At+delay <= at {
		b.playing, b.next, b.delay, b.concealed, b.slack = true, b.frames[0].At, delay, 0, 0
	}
	return b.playing
}

// step passes one frame's time, and reports whether there is something to play in it.
func (b *buffer) step(at time.Duration) (_ Frame, ok bool) {
	if b.slack += FrameTime; b.delay-FrameTime < b.transits.wait+margin {
		b.slack = 0
	}
	frame, here := b.take()
	switch {
	case here && len(frame.Data) == 0, !here && b.concealed == maxConcealed:
		b.playing, b.meter = false, meter{}
		return Frame{}, false
	case b.slack > 0 && (frame.Level < quiet || b.slack > patience):
		b.next, b.delay, b.slack = b.next+FrameTime, b.delay-FrameTime, 0
		return Frame{}, false
	case here:
		b.next, b.concealed, b.meter = frame.At+FrameTime, 0, meter{frame.Level, at}
		return Frame{Data: frame.Data}, true
	}
	lost := Frame{Lost: true}
	if b.concealed++; b.delay < b.transits.wait {
		b.delay += FrameTime // it may yet come
	} else if b.next += FrameTime; len(b.frames) > 0 && b.frames[0].At == b.next {
		lost.Next = b.frames[0].Data
	}
	return lost, true
}

// take removes the frame whose turn it is, if that has come. A run whose end was lost may be
// followed by one that is out of step with it.
func (b *buffer) take() (frame proto.Speech, here bool) {
	if here = len(b.frames) > 0 && b.frames[0].At < b.next+FrameTime; here {
		frame = b.frames[0]
		b.frames = slices.Delete(b.frames, 0, 1)
	}
	return frame, here
}
