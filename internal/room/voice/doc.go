// Package voice carries speech, as frames that it never looks into.
//
//	Speaker -> each link's live messages, or a hub's -> Listener: a jitter buffer for each player
//	   ^                                                   |
//	Audience <-------- whom it mutes, and its range -------+
//
// It may import outbox, mesh, proto and model.
package voice

import "time"

// FrameTime is how long each frame lasts.
const FrameTime = 20 * time.Millisecond

// meter is how loud a voice is.
type meter struct {
	level float32
	at    time.Duration
}

// read returns the level, which holds only while frames keep coming.
func (m meter) read(now time.Duration) float32 {
	if now-m.at > 6*FrameTime {
		return 0
	}
	return m.level
}
