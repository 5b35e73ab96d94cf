package peer

import "github.com/batonphys/baton/geom"

// Move takes a Kinematic object, such as a character or a lift,
// to a pose by the end of the next tick. Call it as often as the pose changes.
// The object pushes what is in its way, and takes it as a hand would.
func (s *Session) Move(o Object, pose geom.Pose) error { return s.replica.Move(o, pose) }

// WalkTo sends a Kinematic object straight to a destination,
// facing along its own -Z. The whole walk is one message: other peers hear of it
// late, and catch up by going a little faster. The walk ends on arrival, or with
// the next Walk, WalkTo, Move or Teleport. Repeating a call sends nothing.
func (s *Session) WalkTo(o Object, destination geom.Vec3, speed float32) error {
	return s.replica.WalkTo(o, destination, speed)
}

// Walk is [Session.WalkTo] with a heading and no end. Zero stops the object.
func (s *Session) Walk(o Object, velocity geom.Vec3) error { return s.replica.Walk(o, velocity) }
