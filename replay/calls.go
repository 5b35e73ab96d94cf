package replay

import (
	"bytes"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

const callUpdate = "Update"

// calls has all that a recording can ask for, by the name that it has there. Body
// and Joint are among them because they bring the engine up to date.
var calls = map[string]any{
	callUpdate:     (*Recorder).update,
	"Declare":      (*Recorder).Declare,
	"Spawn":        (*Recorder).Spawn,
	"Despawn":      (*Recorder).Despawn,
	"Push":         (*Recorder).Push,
	"Teleport":     (*Recorder).Teleport,
	"Move":         (*Recorder).Move,
	"Walk":         (*Recorder).Walk,
	"WalkTo":       (*Recorder).WalkTo,
	"Announce":     (*Recorder).Announce,
	"SetViewpoint": (*Recorder).SetViewpoint,
	"SetAvatar":    (*Recorder).SetAvatar,
	"SetCapsule":   (*Recorder).SetCapsule,
	"SetProperty":  (*Recorder).SetProperty,
	"Send":         (*Recorder).Send,
	"SetCooldown":  (*Recorder).SetCooldown,
	"Preside":      (*Recorder).Preside,
	"Kick":         (*Recorder).Kick,
	"AddProp":      (*Recorder).AddProp,
	"Body":         (*Recorder).Body,
	"Joint":        (*Recorder).Joint,
	"AddBody":      (*Recorder).AddBody,
	"RemoveBody":   (*Recorder).RemoveBody,
	"NewHand":      (*Recorder).NewHand,
	"Hands":        (*Recorder).Hands,
	"Inbox":        (*Recorder).Inbox,
	"Messages":     (*Recorder).discardMessages,
	"Load":         (*Recorder).load,
	"ChangeScene":  (*Recorder).changeScene,

	"Hand.Move":        (*Hand).Move,
	"Hand.Grab":        (*Hand).Grab,
	"Hand.Release":     (*Hand).Release,
	"Hand.Throw":       (*Hand).Throw,
	"Hand.SetStrength": (*Hand).SetStrength,
	"Hand.Close":       (*Hand).Close,

	"Inbox.Messages": (*Inbox).discardMessages,
	"Inbox.Close":    (*Inbox).Close,
}

// Declare is [peer.Session.Declare].
func (r *Recorder) Declare(name string, def peer.Def) (peer.Object, error) {
	defer r.note("Declare", name, def)
	return r.World.Declare(name, def)
}

// Spawn is [peer.Session.Spawn].
func (r *Recorder) Spawn(def peer.Def) (peer.Object, error) {
	defer r.note("Spawn", def)
	return r.World.Spawn(def)
}

// Despawn is [peer.World.Despawn].
func (r *Recorder) Despawn(o peer.Object) error {
	defer r.note("Despawn", o)
	return r.World.Despawn(o)
}

// Push is [peer.Session.Push].
func (r *Recorder) Push(o peer.Object, velocity, spin geom.Vec3) error {
	defer r.note("Push", o, velocity, spin)
	return r.World.Push(o, velocity, spin)
}

// Teleport is [peer.World.Teleport].
func (r *Recorder) Teleport(o peer.Object, pose geom.Pose) error {
	defer r.note("Teleport", o, pose)
	return r.World.Teleport(o, pose)
}

// Move is [peer.World.Move].
func (r *Recorder) Move(o peer.Object, pose geom.Pose) error {
	defer r.note("Move", o, pose)
	return r.World.Move(o, pose)
}

// Walk is [peer.World.Walk].
func (r *Recorder) Walk(o peer.Object, velocity geom.Vec3) error {
	defer r.note("Walk", o, velocity)
	return r.World.Walk(o, velocity)
}

// WalkTo is [peer.World.WalkTo].
func (r *Recorder) WalkTo(o peer.Object, destination geom.Vec3, speed float32) error {
	defer r.note("WalkTo", o, destination, speed)
	return r.World.WalkTo(o, destination, speed)
}

// Announce is [peer.Session.Announce].
func (r *Recorder) Announce(key string, value []byte, witness peer.Object) error {
	defer r.note("Announce", key, value, witness)
	return r.World.Announce(key, value, witness)
}

// SetViewpoint is [peer.Session.SetViewpoint].
func (r *Recorder) SetViewpoint(position geom.Vec3, radius float32) error {
	defer r.note("SetViewpoint", position, radius)
	return r.World.SetViewpoint(position, radius)
}

// SetAvatar is [peer.World.SetAvatar].
func (r *Recorder) SetAvatar(a peer.Avatar) error {
	defer r.note("SetAvatar", a)
	return r.World.SetAvatar(a)
}

// SetCapsule is [peer.World.SetCapsule].
func (r *Recorder) SetCapsule(radius, height float32) error {
	defer r.note("SetCapsule", radius, height)
	return r.World.SetCapsule(radius, height)
}

// SetProperty is [peer.Session.SetProperty].
func (r *Recorder) SetProperty(scope peer.Scope, key string, value []byte) error {
	defer r.note("SetProperty", scope, key, value)
	return r.World.SetProperty(scope, key, value)
}

// Send is [peer.Session.Send].
func (r *Recorder) Send(m peer.Message) error {
	defer r.note("Send", m)
	return r.World.Send(m)
}

// SetCooldown is [peer.Session.SetCooldown].
func (r *Recorder) SetCooldown(topic string, d time.Duration) error {
	defer r.note("SetCooldown", topic, d)
	return r.World.SetCooldown(topic, d)
}

// Preside is [peer.Session.Preside].
func (r *Recorder) Preside(term uint64) error {
	defer r.note("Preside", term)
	return r.World.Preside(term)
}

// Kick is [peer.Session.Kick].
func (r *Recorder) Kick(id peer.ID) error {
	defer r.note("Kick", id)
	return r.World.Kick(id)
}

// AddProp is [peer.World.AddProp].
func (r *Recorder) AddProp(def physics.BodyDef) (physics.BodyID, error) {
	defer r.note("AddProp", def)
	return r.World.AddProp(def)
}

// Body is [peer.World.Body].
func (r *Recorder) Body(o peer.Object) physics.BodyID {
	defer r.note("Body", o)
	return r.World.Body(o)
}

// Joint is [peer.World.Joint].
func (r *Recorder) Joint(o peer.Object) physics.JointID {
	defer r.note("Joint", o)
	return r.World.Joint(o)
}

// Set is [peer.Set].
func Set[T any](r *Recorder, scope peer.Scope, key string, value T) error {
	err := peer.Set(r.Session, scope, key, value)
	if err == nil {
		r.note("SetProperty", scope, key, r.Property(scope, key))
	}
	return err
}

// AddBody adds a body that is not shared, such as scenery, to the World's Physics.
func (r *Recorder) AddBody(def physics.BodyDef) (physics.BodyID, error) {
	defer r.note("AddBody", def)
	id, err := r.Physics().AddBody(def)
	if err == nil && def.Kind == physics.Static && !def.Sensor {
		r.scenery = append(r.scenery, def)
	}
	return id, err
}

// RemoveBody removes one that AddBody or AddProp added.
func (r *Recorder) RemoveBody(id physics.BodyID) error {
	defer r.note("RemoveBody", id)
	return r.Physics().RemoveBody(id)
}

// Messages is [peer.Session.Messages].
func (r *Recorder) Messages(dst []peer.Message) []peer.Message {
	defer r.note("Messages")
	return r.World.Messages(dst)
}

func (r *Recorder) discardMessages() { r.Messages(nil) }

// Load is [peer.Session.Load].
func (r *Recorder) Load(save *peer.Save) error {
	defer r.note("Load", saved(save))
	return r.World.Load(save)
}

// ChangeScene is [peer.Session.ChangeScene].
func (r *Recorder) ChangeScene(name string, save *peer.Save) error {
	defer r.note("ChangeScene", name, saved(save))
	return r.World.ChangeScene(name, save)
}

func (r *Recorder) load(save []byte) error { return r.Load(unsaved(save)) }

func (r *Recorder) changeScene(name string, save []byte) error {
	return r.ChangeScene(name, unsaved(save))
}

func saved(save *peer.Save) []byte {
	var file bytes.Buffer
	if save != nil {
		_, _ = save.WriteTo(&file) // a Buffer takes everything
	}
	return file.Bytes()
}

// unsaved returns nil for what it cannot read, and the next hash then differs.
func unsaved(file []byte) *peer.Save {
	save, _ := peer.ReadSave(bytes.NewReader(file))
	return save
}
