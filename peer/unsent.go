package peer

// Unsent returns how many bytes of unreliable messages are waiting for room on
// the link to a peer. When each message of a stream replaces the last, send the
// next only while this is zero: a narrow link then gets fewer, not older ones.
func (s *Session) Unsent(to ID) int { return s.replica.Unsent(to) }
