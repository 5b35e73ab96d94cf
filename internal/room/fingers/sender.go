package fingers

import (
	"math"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/room/entries"
	"github.com/batonphys/baton/internal/room/objects"
)

const (
	// budget is the bytes a second of samples. With new bones as often as bonesEvery, that is under 12 kbit/s.
	budget, bonesEvery = 1400, 5 * time.Second
	// framing is what a link adds to a sample, and hubFraming what a hub does.
	framing, hubFraming = 3, 8
	// shortestGap is the least time between two samples, however small.
	shortestGap = 50 * time.Millisecond

	// A hand is still while no joint has turned by stillTurn radians, and the wrist has not moved by
	// stillMove metres. A tracker's own tremor is less.
	stillTurn, stillMove = 0.5 * math.Pi / 180, 0.002
	// stillSamples are sent of hands that have stopped, so that nobody draws them running on.
	stillSamples = 3
	// restAfter is how long after the last sample they count as resting. That saves what the entry costs.
	restAfter = 250 * time.Millisecond
	// boneSlack is how far a joint may stray from where the bones have it, in metres.
	boneSlack = 0.002

	// carry is how much of a parent's rounding its child makes up for. With none, errors would add up
	// along a finger, and with all, each joint would seem to bend by two of them.
	carry = 0.6
)

// Sender sends our own fingers.
type Sender struct {
	local   *model.Local
	roster  *mesh.Roster
	table   *objects.Table
	entries *entries.Store

	head model.ObjectID
	// now is what the game has set, and moved what that was when it last counted as moving.
	now, moved hands
	sample     proto.Fingers // the last
	repeats    int           // of it, that are still to go
	// sentAt is when the last went, and due when the budget allows the next.
	sentAt, due time.Duration
	unrested    bool // no entry has the last sample

	bones    proto.Bones
	measured [2]bool // whether they have each hand
	bonesAt  time.Duration

	coder   wire.Coder
	scratch []byte
}

type hands [2]struct {
	tracked bool
	joints  Hand
}

// NewSender returns a sender with no hands.
func NewSender(l *model.Local, r *mesh.Roster, t *objects.Table, s *entries.Store) *Sender {
	return &Sender{local: l, roster: r, table: t, entries: s}
}

// Set gives the hands of the avatar with a head. One that is nil is not tracked.
func (s *Sender) Set(head model.ObjectID, left, right *Hand) {
	s.head = head
	for i, h := range [...]*Hand{left, right} {
		if s.now[i].tracked = h != nil; h != nil {
			s.now[i].joints = *h
		}
	}
}

// Send sends what is due at this tick.
func (s *Sender) Send() {
	l, head := s.local, s.table.Visible(s.head)
	if head == nil || !head.Ours() || l.Now+l.Period/2 < s.due {
		return
	}
	switch s.measure(head); {
	case s.now.differ(&s.moved):
		s.moved, s.repeats = s.now, stillSamples
		for i := range s.now {
			if s.sample.Hands[i] = (proto.Bend{}); s.now[i].tracked {
				s.sample.Hands[i] = bendOf(&s.now[i].joints)
			}
		}
		s.send()
	case s.repeats > 0:
		s.repeats--
		s.send()
	case s.unrested && l.Now-s.sentAt >= restAfter:
		s.unrested = !s.publish(head, proto.RestKey(s.head), s.sample.Append(nil, &s.coder))
	}
}

func (s *Sender) send() {
	l := s.local
	s.sample.Tick = l.Tick
	s.scratch = s.sample.Append(proto.Live{Kind: proto.LiveFingers}.Append(s.scratch[:0]), &s.coder)
	for _, p := range s.roster.Peers {
		if s.roster.CarriesLive(p) {
			p.Link.SendLive(l.Now, s.scratch, true)
		}
	}
	cost := len(s.scratch) + framing
	if s.roster.Role == mesh.OnHub {
		cost += hubFraming
	}
	// Going by when it was due keeps the rate, whatever the ticks' own.
	s.due = max(s.due, l.Now-l.Period/2) + max(time.Duration(cost)*time.Second/budget, shortestGap)
	s.sentAt, s.unrested = l.Now, true
}

// measure publishes the bones, if a hand is new or has changed its build.
func (s *Sender) measure(head *objects.Object) {
	bones, measured, changed := s.bones, s.measured, false
	for i := range s.now {
		h := &s.now[i]
		if !h.tracked || measured[i] && s.local.Now-s.bonesAt < bonesEvery {
			continue
		}
		measured[i], changed = true, changed || !measured[i]
		for joint, parent := range outward {
			if parent >= 0 {
				offset := h.joints[parent].Inverse().Apply(h.joints[joint].Position)
				bones[i][joint] = round(offset, proto.BoneStep)
				changed = changed || offset.Distance(vector(s.bones[i][joint], proto.BoneStep)) > boneSlack
			}
		}
	}
	if changed && s.publish(head, proto.BonesKey(s.head), bones.Append(nil)) {
		s.bones, s.measured, s.bonesAt = bones, measured, s.local.Now
	}
}

// publish reports whether the room had space for an entry.
func (s *Sender) publish(head *objects.Object, key model.Key, value []byte) bool {
	return s.entries.Overwrite(model.Entry{Key: key, Version: head.Record.Write(s.local.Tick).Version, Value: value}) == nil
}

func (a *hands) differ(b *hands) bool {
	for i := range a {
		is, was := &a[i].joints, &b[i].joints
		if a[i].tracked != b[i].tracked || a[i].tracked && is[proto.WristJoint].Position.Distance(was[proto.WristJoint].Position) > stillMove {
			return true
		}
		for joint := 0; a[i].tracked && joint < len(is); joint++ {
			if is[joint].Rotation.Angle(was[joint].Rotation) > stillTurn {
				return true
			}
		}
	}
	return false
}

func bendOf(h *Hand) proto.Bend {
	bend := proto.Bend{Tracked: true, Wrist: round(h[proto.WristJoint].Position, proto.WristStep)}
	var drawn [proto.HandJoints]geom.Quat
	for joint, parent := range outward {
		from, under := geom.Identity(), geom.Identity()
		if parent >= 0 {
			from, under = h[parent].Rotation.Slerp(drawn[parent], carry), drawn[parent]
		}
		bend.Turns[joint] = round(from.Inverse().Mul(h[joint].Rotation).Vector(), proto.TurnStep)
		drawn[joint] = under.Mul(geom.Turn(vector(bend.Turns[joint], proto.TurnStep)))
	}
	return bend
}

func round(v geom.Vec3, step float32) (steps [3]int16) {
	for i, x := range [...]float32{v.X, v.Y, v.Z} {
		steps[i] = int16(min(max(math.Round(float64(x/step)), -math.MaxInt16), math.MaxInt16))
	}
	return steps
}
