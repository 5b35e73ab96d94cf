package peer

import "fmt"

// Referee returns the newest term and the peer that holds it, even while that
// peer is missing. Both are zero until someone presides.
func (r *Room) Referee() (id ID, term uint64) { return r.replica.Referee() }

// Preside makes us the referee of a new term, and so the owner of every [Pinned]
// object. Our [Member] must be allowed to referee. It holds no election: package
// predict does, and calls this for the winner.
func (r *Room) Preside(term uint64) error {
	if r.watched() {
		defer r.note("Preside", term)
	}
	if !r.Member(r.self).Referee {
		return fmt.Errorf("%w: this player may not referee; see its room token", ErrNotOwner)
	}
	return r.replica.Preside(term)
}
