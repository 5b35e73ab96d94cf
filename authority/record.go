package authority

// Record is what the rules know of an object. Held and Resting are state, not
// rank: letting go and coming to rest are ordinary writes.
type Record struct {
	Version
	// Held says that the object is in its owner's hand.
	Held bool
	// Resting says that it has stopped, and so will not be written again.
	Resting bool
}

// Write returns r as its owner writes it at a later tick.
func (r Record) Write(tick uint64) Record {
	if r.Adoption.Gen > 0 {
		r.Adoption.Seq = tick
	} else {
		r.Seq = tick
	}
	return r
}

// Grab returns the record with which self takes the object in hand. The caller
// refuses a grab of a Held object, unless it is stealable.
func (r Record) Grab(self PeerID, at int64, tick uint64) Record {
	return Record{Version: Version{Claim: Claim{Hold: r.Claim.Hold + 1, At: at, Peer: self}, Seq: tick}, Held: true}
}

// Yields reports whether a push that self began at the given time takes the
// object. The newest push wins a moving object, so two pushers cannot swap it
// back and forth.
func (r Record) Yields(self PeerID, at int64) bool {
	if r.Held {
		return false
	}
	return r.Resting || r.Claim.At < at || r.Claim.At == at && r.Owner() < self
}

// Touch returns the record with which self takes the object by a push that
// began at the given time. A body passes its own At on, unrenewed, so owners
// stop changing when players stop acting.
func (r Record) Touch(self PeerID, at int64, tick uint64) Record {
	return Record{Version: Version{Claim: Claim{Hold: r.Claim.Hold, Touch: r.Claim.Touch + 1, At: at, Peer: self}, Seq: tick}}
}

// Adopt returns the record with which heir stands in for a missing owner. It
// keeps the claim, so that whatever the claimer writes after its tick silent
// outranks the adoption, and nothing that it wrote up to then does.
func (r Record) Adopt(heir PeerID, silent, tick uint64) Record {
	if r.Adoption.Gen == 0 {
		r.Seq = max(r.Seq, silent)
	}
	r.Adoption = Adoption{Gen: r.Adoption.Gen + 1, Heir: heir, Seq: tick}
	r.Held = false
	return r
}

// Outcome says what [Record.Merge] did.
type Outcome uint8

// The outcomes of a merge.
const (
	// Kept means that the incoming record was no higher.
	Kept Outcome = iota
	// Replaced means that the incoming record, and its state, now stand.
	Replaced
	// Yielded is Replaced, and our hand must open.
	Yielded
	// Defended means that we claimed again, with our own state.
	Defended
)

// Merge returns the record that self keeps when it has r and receives in. The
// object is in self's hand if r says so; such a hand is lost only to an earlier
// grab or a steal, and outbids anything else.
func (r Record) Merge(in Record, self PeerID, stealable bool, tick uint64) (Record, Outcome) {
	switch {
	case in.Compare(r.Version) <= 0:
		return r, Kept
	case !r.Held || r.Owner() != self:
		return in, Replaced
	case in.Held && (stealable || in.Claim.At < r.Claim.At || in.Claim.At == r.Claim.At && in.Claim.Peer > self):
		return in, Yielded
	}
	return in.Grab(self, r.Claim.At, tick), Defended
}
