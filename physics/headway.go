package physics

import "github.com/batonphys/baton/geom"

const (
	// A body gets nowhere while it stays within these of one pose.
	nearMetres, nearRadians = 0.04, 0.1
	// A body that keeps one way for 1/swingsASecond s really moves. A pendulum 4 cm
	// long does so, and the engine's trembling turns back sooner.
	swingsASecond = 6
	// crawlSpeed is more than a stuck assembly drags its neighbours along at.
	crawlSpeed = 1
)

// headway is how far a body has been getting since it woke or left a hand. Speeds and
// distances are those of its surface.
type headway struct {
	body  BodyID // zero to start afresh
	last  uint64 // the step that it was last counted
	steps int

	// near is for how many steps it has got nowhere from home, and slow for how
	// many it has done no more than crawl.
	home       geom.Pose
	near, slow int
	// rocking is for how many it has stayed about cradle, though it swing.
	cradle  geom.Pose
	rocking int
	// caught is for how many seconds it has trembled while it was hooked inside
	// something, or been awake while its joints were pinched or racked.
	caught int
	// trembles is set if it passed stillSpeed in the last whole second, and stirred if it has since.
	trembles, stirred bool

	// The last step's pose, the move and turn that led there, and how many steps
	// in a row went that way.
	from       geom.Pose
	move, turn geom.Vec3
	run        int
}

// step counts a step, and reports whether that ends a second.
func (h *headway) step(s geom.State, reach float32, jointed bool, rate int) bool {
	// For a step's small turn this is the angle, with no need of an arc tangent.
	q := s.Rotation.Mul(h.from.Rotation.Inverse())
	move, turn := s.Position.Sub(h.from.Position), geom.V(q.X, q.Y, q.Z).Scale(2*reach*q.W)
	speed := (move.Len() + turn.Len()) * float32(rate)
	if h.run++; speed < stillSpeed/2 || move.Dot(h.move)+turn.Dot(h.turn) <= 0 {
		h.run = 0
	}
	h.from, h.move, h.turn = s.Pose, move, turn
	h.stirred = h.stirred || max(speed, s.Velocity.Len()+float32(s.Spin.Len()*reach)) > stillSpeed

	h.steps, h.near, h.slow = h.steps+1, h.near+1, h.slow+1
	second, moves := h.steps%rate == 0, h.run*swingsASecond >= rate
	if moves && speed > crawlSpeed {
		h.slow = 0
	}
	// What is jointed can swing or spin on the spot for good, with no friction.
	if moves && jointed || h.home.Position.Distance(s.Position) > nearMetres || second && h.home.Rotation.Angle(s.Rotation) > nearRadians {
		h.home, h.near = s.Pose, 0
	}
	if h.rocking++; h.cradle.Position.Distance(s.Position) > nearMetres || second && h.cradle.Rotation.Angle(s.Rotation) > 2*nearRadians {
		h.cradle, h.rocking = s.Pose, 0
	}
	if second {
		h.trembles, h.stirred = h.stirred, false
	}
	return second
}
