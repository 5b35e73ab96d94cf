package authority

import "cmp"

// Claim says who took an object. Counters order claims and time only breaks
// ties, because ordering by time would let the latest grab rip an object from
// a hand.
type Claim struct {
	// Hold counts grabs and defences.
	Hold uint64
	// Touch counts touches since the last of those.
	Touch uint64
	// At is when the grab or the push began, in milliseconds of room time.
	At   int64
	Peer PeerID
}

// Compare returns +1 if c beats d, -1 if d beats c, and 0 if they are the same.
// The higher value wins in each field but At, where the earlier does.
func (c Claim) Compare(d Claim) int {
	if c == d {
		return 0
	}
	return cmp.Or(cmp.Compare(c.Hold, d.Hold), cmp.Compare(c.Touch, d.Touch),
		cmp.Compare(d.At, c.At), cmp.Compare(c.Peer, d.Peer))
}

// Adoption says who stands in for a claimer that went missing. It is zero
// otherwise.
type Adoption struct {
	// Gen counts adoptions under one claim.
	Gen  uint64
	Heir PeerID
	// Seq is the heir's tick.
	Seq uint64
}

// Version ranks an object's states. One version always means one state.
type Version struct {
	Claim Claim
	// Seq is the claimer's tick.
	Seq      uint64
	Adoption Adoption
}

// Compare returns +1 if v replaces w, -1 if w replaces v, and 0 if they are the
// same. Seq comes before Adoption so that a false suspicion undoes itself.
func (v Version) Compare(w Version) int {
	if c := cmp.Or(v.Claim.Compare(w.Claim), cmp.Compare(v.Seq, w.Seq)); c != 0 {
		return c
	}
	a, b := v.Adoption, w.Adoption
	return cmp.Or(cmp.Compare(a.Gen, b.Gen), cmp.Compare(a.Heir, b.Heir), cmp.Compare(a.Seq, b.Seq))
}

// Owner returns the peer that simulates the object, or zero if none has yet.
func (v Version) Owner() PeerID {
	if v.Adoption.Gen > 0 {
		return v.Adoption.Heir
	}
	return v.Claim.Peer
}

// Tick returns the owner's tick at which it wrote this version.
func (v Version) Tick() uint64 {
	if v.Adoption.Gen > 0 {
		return v.Adoption.Seq
	}
	return v.Seq
}

// Honest peers stay far inside these: a counter that rose at every tick would
// need a year to jump by maxJump. Refusing the rest means that nothing wraps.
const (
	maxJump  = 1 << 32
	maxValue = 1 << 56
)

// Plausible reports whether an honest peer could have written v, given the
// version already known.
func (v Version) Plausible(known Version) bool {
	c, a := v.Claim, v.Adoption
	switch {
	case c.Hold > known.Claim.Hold+maxJump, c.Touch > known.Claim.Touch+maxJump, a.Gen > known.Adoption.Gen+maxJump:
		return false
	case max(c.Hold, c.Touch, v.Seq, a.Gen, a.Seq) > maxValue, c.At > maxValue, c.At < -maxValue:
		return false
	case c.Peer == 0 && c != Claim{}:
		return false
	case a.Gen == 0:
		return a == Adoption{}
	}
	return a.Heir != 0
}
