package playback

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/room/definitions"
	"github.com/batonphys/baton/internal/room/objects"
)

// Samples are rounded and guesses go astray, but an engine holds a locked body wherever it is
// given it. So each change of owner would tilt a character a little more, or take a puck further
// off its plane. Every state is therefore brought back in line with the last that was exact.

// restraint is where a locked body was last known to be exactly, and what that held for.
type restraint struct {
	pose      geom.Pose
	def       *definitions.Definition
	teleports uint32
}

// stray is the error, in metres or radians, that no rounding explains.
const stray = 0.1

// Restrain returns the nearest to a state that an object's locks allow.
func (p *Player) Restrain(o *objects.Object, s geom.State) geom.State {
	if o.Life < objects.Visible || o.Def.Locks == 0 {
		return s
	}
	r, rec, mass := p.restraints.Of(o), &o.Record, o.Def.Mass()
	if o.Fixed() {
		r.def = nil
		return s
	}
	known := p.Latest(o)
	held := mass.Restrain(known, r.pose)
	astray := held.Position.Distance(known.Position) > stray || held.Rotation.Angle(known.Rotation) > stray
	// Another peer's load was placed on its carrier as that was drawn there, which differs while it moves.
	exact := !rec.Relative() || o.Ours() || rec.Resting && max(known.Velocity.Len(), known.Spin.Len()) < model.Creep
	switch anew := r.def != o.Def || r.teleports != rec.Teleports; {
	case exact && (anew || rec.Resting || astray && !rec.Relative()):
		*r = restraint{known.Pose, o.Def, rec.Teleports}
	case anew:
		return s
	}
	if s == (geom.State{Pose: r.pose}) {
		return s // to the bit
	}
	return mass.Restrain(s, r.pose)
}
