package peer

// Intercept puts what wrap returns between the session and its transport, which
// a session from [Join] does not otherwise give out. It is for recorders and
// other tools; nil changes nothing. It returns the settings in force, without
// Network and Limits.
func (s *Session) Intercept(wrap func(Transport) Transport) Config {
	if wrap != nil {
		if wrapped := wrap(s.transport); wrapped != nil {
			s.transport = wrapped
		}
	}
	c := s.replica.Intercept(s.transport)
	return Config{
		TickRate: c.TickRate, SendRate: c.SendRate, LinkBudget: c.LinkBudget, TotalBudget: c.TotalBudget,
		PositionPrecision: c.Precision.Position, RotationPrecision: c.Precision.Rotation, Gravity: &c.Gravity,
		Spectator: c.Spectator,
	}
}
