package peer

import (
	"time"

	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/voice"
)

// MaxVoiceFrame is the most bytes in a frame of speech.
const MaxVoiceFrame = proto.MaxSpeech

// VoiceFrame is 20 ms of a player's speech.
type VoiceFrame struct {
	Peer ID
	// Data is what that player gave to [Room.Speak], unless it is Lost.
	Data []byte
	// Lost says that it has not come in time: have the decoder conceal it. Next is then the frame
	// after it, if that is here, for Opus's in-band FEC. That comes again as Data in its own turn.
	Lost bool
	Next []byte
}

// Speak sends a copy of the next 20 ms of our microphone, as one Opus frame, to all who would hear
// it. It goes ahead of objects' motion, and is never sent again. The level is the root mean square
// of the frame's samples, from 0 to 1. Baton never looks into a frame, so players who agree may use
// another encoding, of up to [MaxVoiceFrame] bytes.
//
// Give it every frame: silence is not sent. That is a level under 0.003 for 200 ms, or a frame of up
// to two bytes, as Opus gives with DTX. If you stop giving frames, give an empty one last.
//
// Voice needs protocol 2. It need not wait for Ready.
func (r *Room) Speak(frame []byte, level float32) error { return r.use().Speak(frame, level) }

func (c *core) Speak(frame []byte, level float32) error { return c.Speaker.Speak(frame, level) }

// Hear appends the frames of speech that are due by a time near the last tick, each once. Call it
// every frame, and play each player's one after another, with a decoder for each player. They have
// been through a jitter buffer, so while a player talks, one comes for every 20 ms.
func (r *Room) Hear(now time.Time, dst []VoiceFrame) []VoiceFrame { return r.calls.Hear(now, dst) }

func (c *core) Hear(now time.Time, dst []VoiceFrame) []VoiceFrame {
	c.Listener.Hear(c.clock.peek(now), func(f voice.Frame) { dst = append(dst, VoiceFrame(f)) })
	return dst
}

func (w *world) Hear(now time.Time, dst []VoiceFrame) []VoiceFrame {
	return w.session.Hear(sessionTime(w.clock.peek(now)), dst)
}

// VoiceLevel returns how loud a player is, from 0 to 1, to move a mouth by: the level of the frame
// that [Room.Hear] last gave, or for ourselves, of what we are sending.
func (r *Room) VoiceLevel(id ID) float32 {
	if id == r.Self() {
		return r.core.Speaker.Level()
	}
	return r.core.Listener.Level(id)
}

// Mute silences a player for us, or ends that. Its speech is then not sent to us at all. With our own
// id, nobody is sent ours. With zero, we are sent nobody's, and those muted by id stay so afterwards.
func (r *Room) Mute(id ID, muted bool) error { return r.use().Mute(id, muted) }

func (c *core) Mute(id ID, muted bool) error {
	if id == c.Local.Self {
		return c.Speaker.Mute(muted)
	}
	return c.Listener.Mute(id, muted)
}

// SetHearingRange has us sent only the speech of players within so many metres, or with zero, as at
// first, at any distance. A player is at its avatar's head, or else at its viewpoint. One with
// neither hears and is heard everywhere. One whom a hub's rule hides from us is beyond every range.
func (r *Room) SetHearingRange(metres float32) error { return r.use().SetHearingRange(metres) }

func (c *core) SetHearingRange(metres float32) error { return c.Listener.SetRange(metres) }
