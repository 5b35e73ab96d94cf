package fingers

import (
	"bytes"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/entries"
	"github.com/batonphys/baton/internal/room/playback"
)

// Lag is how much later than the hand itself its joints are played: time for the next sample,
// which is far longer in coming than the hand's.
const Lag = 120 * time.Millisecond

// Viewer gives the other players' fingers.
type Viewer struct {
	local   *model.Local
	entries *entries.Store
	player  *playback.Player
	avatars *playback.Viewer
	rows    mesh.Table[row]
}

type row struct {
	track track
	bones proto.Bones
	// These are the values of the entries, as they were last read.
	readBones, readRest []byte
}

// NewViewer returns a viewer of the avatars' fingers.
func NewViewer(l *model.Local, r *mesh.Roster, s *entries.Store, p *playback.Player, avatars *playback.Viewer) *Viewer {
	return &Viewer{l, s, p, avatars, mesh.NewTable[row](r, mesh.WhileKnown)}
}

// Receive takes a player's sample, and reports whether it could be read.
func (v *Viewer) Receive(from *mesh.Peer, body []byte) bool {
	var sample proto.Fingers
	if sample.Parse(body) != nil {
		return false
	}
	v.rows.Of(from).track.add(&sample, from.Rate)
	return true
}

// Draw sets one of a player's hands, 0 or 1, as it is at a time near the last tick. It reports
// whether that is tracked.
func (v *Viewer) Draw(p *mesh.Peer, side int, at time.Duration, hand *Hand) bool {
	l, r, head := v.local, v.rows.Of(p), v.avatars.HeadOf(p)
	if head == nil {
		return false
	}
	if v.read(proto.BonesKey(head.Record.ID), &r.readBones) && r.bones.Parse(r.readBones) != nil {
		r.bones = proto.Bones{}
	}
	if rest := (proto.Fingers{}); v.read(proto.RestKey(head.Record.ID), &r.readRest) && rest.Parse(r.readRest) == nil {
		r.track.add(&rest, p.Rate)
	}
	_, drawn := v.player.Timing(p)
	playhead := drawn - p.RoomOffset() + min(max(at-l.Now, -l.Period), 2*l.Period) - Lag
	return r.readBones != nil && r.track.draw(side, playhead, &r.bones[side], hand)
}

// read brings a copy of an entry's value up to date, and reports whether it has changed.
func (v *Viewer) read(key model.Key, value *[]byte) bool {
	e := v.entries.Get(key)
	if e == nil || bytes.Equal(e.Value, *value) {
		return false
	}
	*value = e.Value
	return true
}
