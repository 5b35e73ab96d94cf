package main

// #include "bridge.h"
import "C"

// structs has a field of each struct in baton.h as Go sees it, for the tests,
// which cannot use cgo.
type structs struct {
	ObjectId      C.BatonObjectId //nolint:revive // as the header spells it
	Vec3          C.BatonVec3
	Quat          C.BatonQuat
	Pose          C.BatonPose
	State         C.BatonState
	Bytes         C.BatonBytes
	Limits        C.BatonLimits
	IceServer     C.BatonIceServer
	Network       C.BatonNetwork
	Config        C.BatonConfig
	PhysicsConfig C.BatonPhysicsConfig
	Member        C.BatonMember
	Link          C.BatonLink
	Status        C.BatonStatus
	Stats         C.BatonStats
	Packet        C.BatonPacket
	Shape         C.BatonShape
	Part          C.BatonPart
	BodyDef       C.BatonBodyDef
	JointDef      C.BatonJointDef
	Def           C.BatonDef
	View          C.BatonView
	Event         C.BatonEvent
	Scope         C.BatonScope
	Value         C.BatonValue
	Fact          C.BatonFact
	Message       C.BatonMessage
	Avatar        C.BatonAvatar
	StateUpdate   C.BatonStateUpdate
	Sweep         C.BatonSweep
	Pair          C.BatonPair
	Change        C.BatonChange
	Motion        C.BatonMotion
	QueryFilter   C.BatonQueryFilter
	Hit           C.BatonHit
	ContactEvent  C.BatonContactEvent
}
