package peer

import (
	"cmp"
	"fmt"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
)

// Supports says what stands on what: in each pair, A is a body of ours that is awake, and
// B is what it stands on, or zero for scenery. Baton picks the carriers from these. It is
// enough to report each ten times a second, but report a character before its first Contacts.
//
// The first call opts the engine in to all that lets players act on one thing. From then
// on it must honour [Change.Proxy] and [Change.Carried], and tick like this:
//
//	s.Tick(now)
//	s.Supports(standing)
//	s.Contacts(nearPairs, nil)
//	apply(s.Changes(nil))
//	pull(s.Grips(ourHands, nil))
//	engine.Step()
//	tell(s.Impacts(contactsThatBegan, nil))
//	s.Commit(awakeBodies) // proxies too
//
// In a version 1 room these calls do no harm, and change nothing.
func (s *Session) Supports(pairs []Pair) {
	if !s.core.Local.OptedIn {
		s.core.Rides.OptIn()
	}
	s.core.Player.Show()
	for _, p := range pairs {
		s.core.Rides.Supports(p.A, p.B)
	}
}

// Grip is a hand's hold on an object.
type Grip struct {
	Object ObjectID
	// Holder and Hand name it from one tick to the next. Number your own hands as you like;
	// Grips fills in the Holder.
	Holder ID
	Hand   uint64
	// Anchor is the hand in the object's frame, and Target where that is to be after the step.
	Anchor, Target geom.Pose
	// Force and Torque are the most that it can apply, or zero for the engine's default.
	Force, Torque float32
	// Give is zero for a firm hold. Otherwise the hand shares the object with others, and is a
	// damped spring that pulls with its whole Force at this distance. Grips fills it in.
	Give float32
}

// Grips takes all of our hands that hold something, and appends the grips that the engine
// must apply in this step: ours, and other players' on what it simulates. It returns the
// first error, and uses the other hands.
func (s *Session) Grips(ours, dst []Grip) ([]Grip, error) {
	c := s.core
	c.grips = c.grips[:0]
	for _, g := range ours {
		c.grips = append(c.grips, model.Grip(g))
	}
	acting, err := c.Grips.Exchange(c.grips)
	for _, g := range acting {
		dst = append(dst, Grip(g))
	}
	return dst, err
}

// Impact is a contact between two objects that has just begun.
type Impact struct {
	A, B ObjectID
	// Point is in the world, and Normal leads from A to B.
	Point, Normal geom.Vec3
	// Impulse is what it took along the normal, in newton seconds. Give what the engine solved: Baton
	// allows for its having taken a kinematic body for immovable.
	Impulse float32
}

// Impacts takes the contacts that began in this step, and sends the hard ones on what we
// could not take to its owner. It appends those that other peers have solved on our
// objects and our engine has not. These have been applied in Changes: tell the game of them
// as of any contact. It returns the first error, and uses the other contacts.
func (s *Session) Impacts(solved, dst []Impact) (_ []Impact, err error) {
	for _, hit := range solved {
		if hit.Point.Finite() && hit.Normal.Scale(hit.Impulse).Finite() {
			s.core.Impulses.Solved(model.Impact(hit))
		} else {
			err = cmp.Or(err, fmt.Errorf("%w: a NaN or an infinity in %+v", ErrInvalid, hit))
		}
	}
	for _, hit := range s.core.Impulses.Felt() {
		dst = append(dst, Impact(hit))
	}
	return dst, err
}
