package peer

import "github.com/batonphys/baton/geom"

const (
	// A body gets nowhere while it stays within these of one pose.
	nearMetres, nearRadians = 0.04, 0.1
	// stirSpeed is too fast for the engine to let a body sleep.
	stirSpeed = 0.02
	// A body that keeps one way for 1/swingsASecond s really moves. A pendulum 4 cm
	// long does so, and the engine's trembling turns back sooner.
	swingsASecond = 6
	// crawlSpeed is more than a stuck assembly drags its neighbours along at.
	crawlSpeed = 1
)

// gait is how a body has been moving since it woke or left a hand. Speeds and
// distances are those of its surface.
type gait struct {
	last  uint64 // the tick that it was last counted
	ticks int

	// near is for how many ticks it has got nowhere from home, and slow for how
	// many it has done no more than crawl.
	home       geom.Pose
	near, slow int
	// caught is for how many seconds it has trembled while it was hooked inside
	// something, or one of its joints was pinched.
	caught int
	// trembles is set if it passed stirSpeed in the last whole second, and stirred if it has since.
	trembles, stirred bool

	// The last tick's pose, the move and turn that led there, and how many ticks
	// in a row went that way.
	from       geom.Pose
	move, turn geom.Vec3
	run        int
}

// step counts a tick, and reports whether that ends a second.
func (g *gait) step(s geom.State, reach float32, jointed bool, rate int) bool {
	// For a tick's small turn this is the angle, with no need of an arc tangent.
	q := s.Rotation.Mul(g.from.Rotation.Inverse())
	move, turn := s.Position.Sub(g.from.Position), geom.V(q.X, q.Y, q.Z).Scale(2*reach*q.W)
	speed := (move.Len() + turn.Len()) * float32(rate)
	if g.run++; speed < stirSpeed/2 || move.Dot(g.move)+turn.Dot(g.turn) <= 0 {
		g.run = 0
	}
	g.from, g.move, g.turn = s.Pose, move, turn
	g.stirred = g.stirred || max(speed, s.Velocity.Len()+float32(s.Spin.Len()*reach)) > stirSpeed

	g.ticks, g.near, g.slow = g.ticks+1, g.near+1, g.slow+1
	second, moves := g.ticks%rate == 0, g.run*swingsASecond >= rate
	if moves && speed > crawlSpeed {
		g.slow = 0
	}
	// What is jointed can swing or spin on the spot for good, with no friction.
	if moves && jointed || g.home.Position.Distance(s.Position) > nearMetres || second && g.home.Rotation.Angle(s.Rotation) > nearRadians {
		g.home, g.near = s.Pose, 0
	}
	if second {
		g.trembles, g.stirred = g.stirred, false
	}
	return second
}
