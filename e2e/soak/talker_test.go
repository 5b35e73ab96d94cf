//go:build e2e && linux

package soak

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

const (
	// A player talks for talkFor in every talkEvery, so about three do at once.
	talkFor, talkEvery = 1500 * time.Millisecond, 4 * time.Second
	frameTime          = 20 * time.Millisecond
	// frameSize is that of Opus at 24 kbit/s.
	frameSize = 60
	// word is how many frames of a player must arrive for it to count as heard.
	word      = 10
	lookEvery = 100 * time.Millisecond
	heardLine = "players heard: %d\n"
)

// talker is a player's voice and fingers, and its ears and eyes for the others'.
type talker struct {
	room *peer.Room
	self peer.Skeleton
	tally

	began, nextFrame, lookedAt time.Time
	// others is never pruned, so that nobody counts twice. It takes under 100 bytes a player.
	others map[peer.ID]*other

	frames    []peer.VoiceFrame
	skeletons []peer.Skeleton
}

// tally is what has come from the others.
type tally struct {
	Frames, Concealed int
	// Voices counts the players who were heard, and Hands those whose fingers were seen to move.
	Voices, Hands int
}

type other struct {
	frames    int
	spokenAt  uint64
	firstBend float32
	moved     bool
}

// newTalker stands the seats in pairs round the arena. A hub has each pair link directly, and
// no others, so a resident has as many links at each rest, and its partner keeps changing.
func newTalker(room *peer.Room, seat int) *talker {
	const pairs, radius = seats / 2, 4
	sin, cos := math.Sincos(2 * math.Pi * float64(seat%pairs) / pairs)
	head := geom.At(radius*float32(cos), 1.5+0.5*float32(seat/pairs), radius*float32(sin))
	t := &talker{room: room, others: map[peer.ID]*other{}}
	t.self = peer.Skeleton{Avatar: peer.Avatar{Head: head, Left: head, Right: head}, RightJoints: slices.Repeat([]geom.Pose{head}, peer.HandJoints)}
	return t
}

func (t *talker) update(now time.Time, playing bool) error {
	if !playing || t.began.IsZero() {
		t.began = now
	}
	for i := range t.self.RightJoints {
		t.self.RightJoints[i].Rotation = geom.AxisAngle(geom.V(1, 0, 0), 0.6+0.4*float32(math.Sin(3*now.Sub(t.began).Seconds())))
	}
	if now.Sub(t.lookedAt) >= lookEvery {
		t.look(now)
	}
	return cmp.Or(t.room.SetSkeleton(t.self), t.speak(now, playing && now.Sub(t.began)%talkEvery < talkFor), t.listen(now))
}

// speak gives the frames that are due, as a microphone with a short buffer would.
func (t *talker) speak(now time.Time, talking bool) error {
	if oldest := now.Add(-5 * frameTime); t.nextFrame.Before(oldest) {
		t.nextFrame = oldest
	}
	for ; t.nextFrame.Before(now); t.nextFrame = t.nextFrame.Add(frameTime) {
		var frame []byte
		if talking {
			frame = speech(t.room.Self(), uint64(t.nextFrame.UnixMilli()))
		}
		if err := t.room.Speak(frame, 0.1); err != nil {
			return err
		}
	}
	return nil
}

// speech is a frame that says when it was spoken, and by whom.
func speech(by peer.ID, at uint64) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(make([]byte, frameSize-16, frameSize), uint64(by)), at)
}

func (t *talker) listen(now time.Time) error {
	t.frames = t.room.Hear(now, t.frames[:0])
	for _, f := range t.frames {
		if f.Lost {
			t.Concealed++
			continue
		}
		o := t.other(f.Peer)
		if len(f.Data) != frameSize {
			return fmt.Errorf("a frame of %v has %d bytes", f.Peer, len(f.Data))
		}
		at := binary.BigEndian.Uint64(f.Data[frameSize-8:])
		if at <= o.spokenAt || !bytes.Equal(f.Data, speech(f.Peer, at)) {
			return fmt.Errorf("after its frame of %d, %v did not say %x", o.spokenAt, f.Peer, f.Data)
		}
		t.Frames++
		if o.frames, o.spokenAt = o.frames+1, at; o.frames == word {
			t.Voices++
			fmt.Printf(heardLine, t.Voices)
		}
	}
	return nil
}

func (t *talker) look(now time.Time) {
	t.lookedAt, t.skeletons = now, t.room.Skeletons(now, t.skeletons[:0])
	for _, s := range t.skeletons {
		if o := t.other(s.Avatar.Peer); len(s.RightJoints) > 0 && !o.moved {
			bend := s.RightJoints[peer.HandJoints-1].Rotation.Angle(geom.Identity())
			if o.firstBend = cmp.Or(o.firstBend, bend); max(bend-o.firstBend, o.firstBend-bend) > 0.3 {
				o.moved = true
				t.Hands++
			}
		}
	}
}

func (t *talker) other(id peer.ID) *other {
	if t.others[id] == nil {
		t.others[id] = new(other)
	}
	return t.others[id]
}
