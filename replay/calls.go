package replay

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/batonphys/baton/internal/model/seam"
	"github.com/batonphys/baton/internal/proto/tape"
	"github.com/batonphys/baton/peer"
)

// The calls that a recording treats apart.
const (
	callUpdate     = "Update"
	callTick       = "Tick"
	callCommit     = "Commit"
	callClose      = "Close"
	callAddBody    = "AddBody"
	callRemoveBody = "RemoveBody"
)

// calls has all that a recording can ask for, by the name that it has there. Body,
// Joint and Holding are among them because they bring the engine up to date.
var calls = map[string]any{
	callUpdate:        func(w *peer.World, elapsed time.Duration) { w.Update(origin.Add(elapsed)) },
	callAddBody:       (*peer.World).AddBody,
	"AddProp":         (*peer.World).AddProp,
	callRemoveBody:    (*peer.World).RemoveBody,
	"Declare":         (*peer.World).Declare,
	"Spawn":           (*peer.World).Spawn,
	"Despawn":         (*peer.World).Despawn,
	"Push":            (*peer.World).Push,
	"ApplyImpulse":    (*peer.World).ApplyImpulse,
	"ApplyForce":      (*peer.World).ApplyForce,
	"Keep":            (*peer.World).Keep,
	"Replace":         (*peer.World).Replace,
	"Redefine":        (*peer.World).Redefine,
	"SetControl":      (*peer.World).SetControl,
	"Attach":          (*peer.World).Attach,
	"Detach":          (*peer.World).Detach,
	"AttachAvatar":    (*peer.World).AttachAvatar,
	"TeleportAvatar":  (*peer.World).TeleportAvatar,
	"Teleport":        (*peer.World).Teleport,
	"Move":            (*peer.World).Move,
	"MoveCharacter":   (*peer.World).MoveCharacter,
	"Walk":            (*peer.World).Walk,
	"WalkTo":          (*peer.World).WalkTo,
	"Announce":        (*peer.World).Announce,
	"SetViewpoint":    (*peer.World).SetViewpoint,
	"SetAvatar":       (*peer.World).SetAvatar,
	"SetSkeleton":     (*peer.World).SetSkeleton,
	"Speak":           (*peer.World).Speak,
	"Mute":            (*peer.World).Mute,
	"SetHearingRange": (*peer.World).SetHearingRange,
	"SetCapsule":      (*peer.World).SetCapsule,
	"SetProperty":     (*peer.World).SetProperty,
	"Send":            (*peer.World).Send,
	"SetCooldown":     (*peer.World).SetCooldown,
	"SetInStep":       (*peer.World).SetInStep,
	"Preside":         (*peer.World).Preside,
	"Kick":            (*peer.World).Kick,
	"Body":            (*peer.World).Body,
	"Joint":           (*peer.World).Joint,
	"NewHand":         (*peer.World).NewHand,
	"Hands":           (*peer.World).Hands,
	"Inbox":           (*peer.World).Inbox,
	"Messages":        func(w *peer.World) { w.Messages(nil) },
	"Save":            (*peer.World).Save,
	"Load":            func(w *peer.World, save []byte) { _ = w.Load(unsaved(save)) },
	"ChangeScene":     func(w *peer.World, name string, save []byte) { _ = w.ChangeScene(name, unsaved(save)) },

	"Hand.Move":        (*peer.Hand).Move,
	"Hand.Grab":        (*peer.Hand).Grab,
	"Hand.Holding":     (*peer.Hand).Holding,
	"Hand.Release":     (*peer.Hand).Release,
	"Hand.Throw":       (*peer.Hand).Throw,
	"Hand.SetStrength": (*peer.Hand).SetStrength,
	"Hand.Close":       (*peer.Hand).Close,

	"Inbox.Messages": func(in *peer.Inbox) { in.Messages(nil) },
	"Inbox.Close":    (*peer.Inbox).Close,
}

// handles numbers what a recording's calls are made on: the world at zero, and then
// its hands and inboxes as they are made.
type handles struct {
	made    []any
	numbers map[any]int
}

// note numbers what a call has made, and returns the number of what it was made on.
func (h *handles) note(c seam.Call) int {
	for _, m := range c.Made {
		if h.numbers[m] == 0 {
			h.numbers[m], h.made = len(h.made), append(h.made, m)
		}
	}
	return h.numbers[c.On]
}

// call makes a recorded call. If that fails, so did the game's.
func (h *handles) call(e *read) error {
	method := reflect.ValueOf(calls[e.Call])
	if !method.IsValid() {
		return errors.New("this release has no such call")
	}
	if method.Type().NumIn() != 1+len(e.Args) {
		return fmt.Errorf("it has %d arguments", len(e.Args))
	}
	if e.Handle < 0 || e.Handle >= len(h.made) || method.Type().In(0) != reflect.TypeOf(h.made[e.Handle]) {
		return fmt.Errorf("there is no such hand or inbox as %d", e.Handle)
	}
	args := []reflect.Value{reflect.ValueOf(h.made[e.Handle])}
	for i, raw := range e.Args {
		arg := reflect.New(method.Type().In(1 + i))
		if err := tape.Decoder.Unmarshal(raw, arg.Interface()); err != nil {
			return err
		}
		args = append(args, arg.Elem())
	}
	method.Call(args)
	return nil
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
