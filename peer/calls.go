package peer

import (
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// A game's call passes through up to three layers, each of which has these methods:
//
//	Room, World, Hand, Inbox -> [watched] -> [world -> an inner Session] -> core
//
// The first is there only while something watches, and the second only with the
// built-in engine. Calls that neither has to do with go straight to the core.

type roomCalls interface {
	Declare(name string, def Def) (ObjectID, error)
	Spawn(def Def) (ObjectID, error)
	Despawn(o ObjectID) error
	Push(o ObjectID, velocity, spin geom.Vec3) error
	ApplyImpulse(o ObjectID, impulse, point geom.Vec3) error
	ApplyForce(o ObjectID, force, point geom.Vec3, lasts time.Duration) error
	Keep(o ObjectID, keep bool) error
	Replace(o ObjectID, with []Def) ([]ObjectID, error)
	Redefine(o ObjectID, def Def) error
	SetControl(o ObjectID, control physics.JointControl) error
	Attach(o, carrier ObjectID, seat geom.Pose) error
	Detach(o ObjectID) error
	AttachAvatar(carrier ObjectID) error
	TeleportAvatar(a Avatar) error
	Teleport(o ObjectID, pose geom.Pose) error
	Move(o ObjectID, pose geom.Pose) error
	Walk(o ObjectID, velocity geom.Vec3) error
	WalkTo(o ObjectID, destination geom.Vec3, speed float32) error
	SetAvatar(a Avatar) error
	SetSkeleton(s Skeleton) error
	Speak(frame []byte, level float32) error
	Mute(id ID, muted bool) error
	SetHearingRange(metres float32) error
	SetCapsule(radius, height float32) error
	SetViewpoint(position geom.Vec3, radius float32) error
	Announce(key string, value []byte, witness ObjectID) error
	SetProperty(scope Scope, key string, value []byte) error
	Send(m Message) error
	Messages(dst []Message) []Message
	Inbox(prefix string) *Inbox
	SetCooldown(topic string, d time.Duration) error
	SetInStep(prefix string, on bool) error
	Preside(term uint64) error
	Kick(id ID) error
	Save() (*Save, error)
	Load(save *Save) error
	ChangeScene(name string, save *Save) error
	Tick(now time.Time)
	Commit(awake []Motion) error
	Close() error

	Draw(displayTime time.Time, dst []View) []View
	View(o ObjectID, displayTime time.Time) (View, bool)
	Avatars(displayTime time.Time, dst []Avatar) []Avatar
	Skeletons(displayTime time.Time, dst []Skeleton) []Skeleton
	Hear(now time.Time, dst []VoiceFrame) []VoiceFrame
	Events(dst []Event) []Event
}

type worldCalls interface {
	Update(now time.Time)
	AddBody(def physics.BodyDef) (physics.BodyID, error)
	AddProp(def physics.BodyDef) (physics.BodyID, error)
	RemoveBody(id physics.BodyID) error
	Body(o ObjectID) physics.BodyID
	Joint(o ObjectID) physics.JointID
	MoveCharacter(o ObjectID, s physics.Stride) error
	NewHand() *Hand
	Hands() (left, right *Hand)
}

type handCalls interface {
	Move(pose geom.Pose) error
	SetStrength(force, torque float32) error
	Grab(o ObjectID) error
	Holding() (ObjectID, bool)
	Release() error
	Throw(velocity, spin geom.Vec3) error
	Close()
}

type inboxCalls interface {
	Messages(dst []Message) []Message
	Close()
}
