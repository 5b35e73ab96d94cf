package football

import (
	"time"

	"github.com/batonphys/baton/geom"
)

const (
	// StallTime is how long a ball must keep within stallRadius of one spot to be stuck.
	StallTime   = 5 * time.Second
	stallRadius = 1.5
)

// stall notices a ball that has stopped where players cannot run, or that they
// have jammed there. Its fields are exported for encoding/binary.
type stall struct {
	Spot geom.Vec3
	For  time.Duration
}

// watch lets time pass, and reports whether the ball is stuck.
func (s *stall) watch(ball geom.Vec3, elapsed time.Duration) bool {
	if ball = flat(ball); ball.Distance(s.Spot) > stallRadius {
		*s = stall{Spot: ball}
	}
	s.For = min(s.For+elapsed, StallTime)
	return s.For == StallTime && (abs(ball.X) > HalfLength-touchline || abs(ball.Z) > HalfWidth-touchline)
}
