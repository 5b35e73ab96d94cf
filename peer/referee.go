package peer

import "fmt"

// Referee returns the newest term and the peer that holds it, even while that
// peer is missing. Both are zero until someone presides.
func (s *Session) Referee() (id ID, term uint64) { return s.replica.Referee() }

// Preside makes us the referee of a new term, and so the owner of every [Pinned]
// object. Our [Member] must be allowed to referee. It holds no election: package
// predict does, and calls this for the winner.
func (s *Session) Preside(term uint64) error {
	if !s.Member(s.self).Referee {
		return fmt.Errorf("%w: this player may not referee; see its room token", ErrNotOwner)
	}
	return s.replica.Preside(term)
}
