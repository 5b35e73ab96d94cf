package model

import (
	"time"

	"github.com/batonphys/baton/geom"
)

// MaxObjects is the most objects in a room, but for each player's share.
const MaxObjects = 1 << 16

// Policy is a set of flags that is fixed when an object is made. Sixteen bits of
// it are sent.
type Policy uint32

// The flags that a game sets.
const (
	Stealable Policy = 1 << iota
	Forecast
	Personal
	Pinned
	Cooperative
)

// The flags that package peer sets.
const (
	// Driven objects are moved by the game, not by an engine.
	Driven Policy = 1 << (8 + iota)
	// Unseen objects are left out of drawing and events.
	Unseen
	// Head times 1, 2 or 3 marks an avatar's head, left hand or right hand.
	Head
	_
	// Gripping objects are the hands of package ownership, and no engine hears of them.
	Gripping
	// Tracked objects are the further points of an avatar.
	Tracked
)

// Action says what an engine must do with an object's body.
type Action uint8

// The actions.
const (
	noAction Action = iota // none
	Add                    // add
	Remove                 // remove
	Simulate               // simulate
	Rest                   // rest
	Follow                 // follow
	Place                  // place
)

// View is an object as it should be drawn.
type View struct {
	Object        ObjectID
	Owner         ID
	Held, Resting bool
	Kept          bool
	geom.State
	Time time.Duration
}

// Grip is a hand's hold on an object. Package peer documents the fields.
type Grip struct {
	Object              ObjectID
	Holder              ID
	Hand                uint64
	Anchor, Target      geom.Pose
	Force, Torque, Give float32
}

// Impact is a contact that began with a blow. Package peer documents the fields.
type Impact struct {
	A, B          ObjectID
	Point, Normal geom.Vec3
	Impulse       float32
}

// Control is what a game changes about a joint in play. Package physics documents the fields.
type Control struct {
	MotorSpeed, MotorForce float32
	MotorSpin              geom.Vec3
	Target                 float32
	TargetRotation         geom.Quat
}

// Numbers returns the fields, in the order in which they are sent and saved.
func (c *Control) Numbers() [10]*float32 {
	s, q := &c.MotorSpin, &c.TargetRotation
	return [...]*float32{&c.MotorSpeed, &c.MotorForce, &c.Target, &s.X, &s.Y, &s.Z, &q.X, &q.Y, &q.Z, &q.W}
}

// Finite reports whether it has no NaN or infinity.
func (c *Control) Finite() bool {
	return geom.V(c.MotorSpeed, c.MotorForce, c.Target).Finite() && geom.Pose{Position: c.MotorSpin, Rotation: c.TargetRotation}.Finite()
}
