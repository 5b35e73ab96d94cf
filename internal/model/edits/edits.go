// Package edits lets package peer hear of the calls that change a physics world,
// with nothing promised to games. Package physics sets Watch, and imports this
// one: hence the parameter of type any. It imports geom.
package edits

// Call is a method of the engine that changes what a shared object does.
type Call uint8

// The calls. The three impulses count as one.
const (
	SetState Call = iota
	Nudge
	SetKind
	MoveKinematic
	ApplyImpulse
	Sleep
	RemoveBody
	Grip
	AddJoint
	RemoveJoint
	Redefine
	SetControl
	Step
	Restore
)

// Watch has tell called before each such call on a *physics.World takes effect.
// The id is the joint's for RemoveJoint and SetControl, zero for Step and Restore, and otherwise
// the body's.
var Watch func(world any, tell func(call Call, id uint64))

// Judge has a *physics.World ask, during a step, whether a joint that has borne too much
// force or torque is to break.
var Judge func(world any, breaks func(joint uint64, force, torque float32) bool)
