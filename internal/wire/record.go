package wire

import "github.com/batonphys/baton/authority"

// Record is all that peers tell each other about an object as it changes.
type Record struct {
	ID authority.ObjectID
	authority.Record
	// Teleports counts the jumps that must not be drawn as motion.
	Teleports uint32
	// Spec is the hash of the object's description.
	Spec uint64
	// Anchor names the hand that holds the object, or is 0.
	Anchor uint64
	// State has no velocity or spin while the object is resting.
	State State
}

// SameStanding reports whether r and o differ at most in their tick and state.
func (r *Record) SameStanding(o *Record) bool {
	a, b := &r.Version, &o.Version
	return r.ID == o.ID && a.Claim == b.Claim &&
		a.Adoption.Gen == b.Adoption.Gen && a.Adoption.Heir == b.Adoption.Heir &&
		(a.Adoption.Gen == 0 && a.Adoption.Seq == b.Adoption.Seq || a.Adoption.Gen != 0 && a.Seq == b.Seq) &&
		r.Held == o.Held && r.Resting == o.Resting &&
		r.Teleports == o.Teleports && r.Spec == o.Spec && r.Anchor == o.Anchor
}

// setTick sets the counter that Version.Tick reads.
func (r *Record) setTick(tick uint64) {
	if r.Adoption.Gen != 0 {
		r.Adoption.Seq = tick
	} else {
		r.Seq = tick
	}
}
