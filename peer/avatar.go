package peer

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/replica"
	"github.com/batonphys/baton/physics"
)

// Avatar is a player's head and hands.
type Avatar struct {
	// Peer is whose it is. Avatars fills it in.
	Peer              ID
	Head, Left, Right geom.Pose
}

func (a Avatar) parts() [3]geom.Pose { return [...]geom.Pose{a.Head, a.Left, a.Right} }

// Side names one of an avatar's hands.
type Side uint8

// The sides.
const (
	SideNone Side = iota
	SideLeft
	SideRight
)

// SetAvatar says where our head and hands are. Call it every frame. Avatars are
// sent before all else, and are not among the objects of Draw and Events. Until
// we are ready, it does nothing. In a World it also moves the [World.Hands] and
// the capsule.
func (r *Room) SetAvatar(a Avatar) error {
	if r.watched() {
		defer r.note("SetAvatar", a)
	}
	if err := r.checkAvatar(a); err != nil {
		return err
	}
	if r.world != nil {
		return r.world.setAvatar(a)
	}
	return r.moveAvatar(a)
}

func (r *Room) moveAvatar(a Avatar) (err error) {
	for i, pose := range a.parts() {
		if r.avatar[i] != (ObjectID{}) {
			err = cmp.Or(err, r.replica.Move(r.avatar[i], pose))
			continue
		}
		var def Def
		def.Body.Kind, def.Body.Pose = physics.Kinematic, pose
		id, bad := r.spawn(def, replica.Part(i))
		r.avatar[i], err = id, cmp.Or(err, bad)
	}
	if errors.Is(err, ErrNotReady) {
		return nil
	}
	return err
}

func (r *Room) checkAvatar(a Avatar) error {
	for _, pose := range a.parts() {
		if _, err := r.replica.Sound(geom.State{Pose: pose}); err != nil {
			return fmt.Errorf("setting the avatar: %w", err)
		}
	}
	return nil
}

// Avatars appends the other players' avatars, in order of id, as [Room.Draw]
// does for objects.
func (r *Room) Avatars(displayTime time.Time, dst []Avatar) []Avatar {
	r.replica.Avatars(r.local(displayTime), func(id ID, parts [3]geom.Pose) {
		dst = append(dst, Avatar{id, parts[0], parts[1], parts[2]})
	})
	return dst
}
