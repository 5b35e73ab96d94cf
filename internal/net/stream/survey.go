package stream

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/proto/wire"
)

// Survey is what a peer's senders need to know of its moving bodies, worked out once for
// all of them. The zero Survey is ready to use.
type Survey struct {
	// By slot.
	bodies []body
	read   []bool // the body is of the newest record
}

// body is a slot's record as it was last queued. That holds only for one that moves here:
// no other is queued whenever it changes.
type body struct {
	tick uint64

	// The rest is only for links that are pressed, and is of the tick looked.
	looked uint64
	geom.Pose
	velocity geom.Vec3
	reach    float32
	// slack is the error that the precision itself allows its surface, in multiples of that.
	slack float32
	gait  wire.Gait
}

// Share has s use a survey with other senders of the same Source. Call it before Queue.
func (s *Sender) Share(v *Survey) { s.survey = v }

// changed notes that a slot's record may have changed.
func (v *Survey) changed(slot int32) {
	if int(slot) < len(v.read) {
		v.read[slot] = false
	}
}

// body returns a slot's body, or nil unless it moves here.
func (s *Sender) body(slot int32) *body {
	if v := s.survey; int(slot) < len(v.read) && v.read[slot] {
		return &v.bodies[slot]
	}
	return s.read(slot)
}

func (s *Sender) read(slot int32) *body {
	v, r := s.survey, s.src.Record(slot)
	if !movesAt(r, s.self) {
		return nil
	}
	for int(slot) >= len(v.bodies) {
		v.bodies, v.read = append(v.bodies, body{}), append(v.read, false)
	}
	b := &v.bodies[slot]
	v.read[slot], b.tick = true, r.Tick()
	return b
}

// look brings a body's motion up to this tick.
func (s *Sender) look(b *body, slot int32) {
	m := &s.model
	velocity := m.Velocity(&s.src.Record(slot).State)
	reach, floats := s.src.Body(slot)
	b.gait = m.GaitOf(velocity.Sub(b.velocity).Scale(1/m.Seconds(s.tick-b.looked)), velocity, floats)
	b.Pose, b.velocity, b.looked = s.src.Pose(slot), velocity, s.tick
	b.reach = m.Reach(reach)
	turn := b.reach * m.Precision().Rotation / m.Precision().Position
	b.slack = sqrt(1 + float32(turn*turn)/surfaceShare)
}
