package peer

// Intercept puts what wrap returns between the session and its transport, which
// a session from [Join] does not otherwise give out. It is for recorders and
// other tools. It returns the settings in force, without Network and Limits.
func (s *Session) Intercept(wrap func(Transport) Transport) Config {
	s.transport = wrap(s.transport)
	c := s.replica.Intercept(s.transport)
	return Config{
		TickRate: c.TickRate, SendRate: c.SendRate, LinkBudget: c.LinkBudget, TotalBudget: c.TotalBudget,
		PositionPrecision: c.Precision.Position, RotationPrecision: c.Precision.Rotation, Gravity: &c.Gravity,
		Spectator: c.Spectator,
	}
}
