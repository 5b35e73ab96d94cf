package voice

import (
	"fmt"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
)

const (
	// Frames under silence, which is -50 dBFS, are sent only for hangover after one that is not:
	// the ends of words are quiet, and so are the gaps between them.
	silence, hangover = 0.003, 200 * time.Millisecond
	// emptyFrame is the most bytes in a frame by which Opus says that there is nothing to send.
	emptyFrame = 2
	// A game may give frames so much behind its ticks before that counts as a pause, and so much ahead.
	mostBehind, mostAhead = 120 * time.Millisecond, time.Second
)

// Speaker sends our own speech.
type Speaker struct {
	local    *model.Local
	roster   *mesh.Roster
	audience *Audience
	distance func(*mesh.Peer) float32

	muted, talking bool
	// next is the time of the next frame. While we talk it goes by the frames, and not by when the
	// game gives them, so listeners see its unevenness as jitter.
	next, loudAt time.Duration
	meter        meter
	scratch      []byte
}

// NewSpeaker returns a speaker who is silent, and is told how far each player is by distance.
func NewSpeaker(l *model.Local, r *mesh.Roster, a *Audience, distance func(*mesh.Peer) float32) *Speaker {
	return &Speaker{local: l, roster: r, audience: a, distance: distance}
}

// Speak sends a frame, unless it is silence.
func (s *Speaker) Speak(data []byte, level float32) error {
	l := s.local
	switch err := usable(l, "Speak"); {
	case err != nil:
		return err
	case len(data) > proto.MaxSpeech:
		return fmt.Errorf("%w: a frame of speech has at most %d bytes, not %d", model.ErrLimit, proto.MaxSpeech, len(data))
	case !(level >= 0 && level <= 1):
		return fmt.Errorf("%w: a level of %v; use the frame's root mean square, from 0 to 1", model.ErrInvalid, level)
	case s.muted || l.Offering:
		return nil
	case len(data) <= emptyFrame || level < silence && (!s.talking || s.next-s.loudAt > hangover):
		s.fallSilent()
		return nil
	case s.next-l.Now > mostAhead:
		return fmt.Errorf("%w: frames of speech come faster than one every %v", model.ErrQueueFull, FrameTime)
	case !s.talking || l.Now-s.next > mostBehind+l.Period:
		s.talking, s.next = true, max(s.next, l.Now.Truncate(time.Millisecond))
	}
	if level >= silence {
		s.loudAt = s.next
	}
	s.send(data, level)
	return nil
}

// usable is [model.Presence.MayUse] for voice, which need not wait until we are in step with the room.
func usable(l *model.Local, call string) error {
	if l.Closed || l.Kicked {
		return l.MayWrite()
	}
	return l.Lacks(model.Voice, call)
}

// fallSilent says that no frame follows, so that nobody takes the silence for loss.
func (s *Speaker) fallSilent() {
	if s.talking {
		s.send(nil, 0)
		s.talking = false
	}
}

func (s *Speaker) send(data []byte, level float32) {
	l, frame := s.local, proto.Speech{At: s.next, Level: level, Data: data}
	s.scratch = frame.Append(proto.Live{Kind: proto.LiveSpeech}.Append(s.scratch[:0]))
	for _, p := range s.roster.Peers {
		if s.roster.CarriesLive(p) && (p.Hub || s.audience.Hears(p, l.Self, s.distance(p))) {
			p.Link.SendLive(l.Now, s.scratch, false)
		}
	}
	s.next, s.meter = s.next+FrameTime, meter{level, l.Now}
}

// Mute has Speak send nothing, or ends that.
func (s *Speaker) Mute(muted bool) error {
	err := usable(s.local, "Mute")
	if err == nil {
		if s.muted = muted; muted {
			s.fallSilent()
		}
	}
	return err
}

// Level returns how loud what we are sending is.
func (s *Speaker) Level() float32 { return s.meter.read(s.local.Now) }
