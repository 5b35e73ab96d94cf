package stream

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/proto/wire"
)

// SetViewpoint says where the receiver looks from.
func (s *Sender) SetViewpoint(v Viewpoint) {
	if !v.Known || !v.Position.Finite() {
		v = Viewpoint{}
	}
	s.view = v
}

// outOfRange reports whether a body moves outside the area of interest, and the
// receiver knows all but where. One that the receiver would draw inside is not
// out of range; nor is one in a hand or on a carrier, whose position goes by that.
func (s *Sender) outOfRange(it *item, r *wire.Record) bool {
	if !(s.view.Radius > 0) || !it.settled || s.slots[it.slot].owed || r.Anchor != 0 || r.Relative() || !movesAt(r, s.self) {
		return false
	}
	reach := s.view.Radius * s.view.Radius
	return s.distanceSquared(s.model.Position(&s.picture(it).state)) > reach && s.distanceSquared(s.model.Position(&r.State)) > reach
}

// distanceSquared returns the square of p's distance from the viewpoint.
func (s *Sender) distanceSquared(p geom.Vec3) float32 {
	if !s.view.Known {
		return 0
	}
	d := p.Sub(s.view.Position)
	return d.Dot(d)
}
