package peer

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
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
// we are ready, it does nothing. It also moves the capsule and, in a World,
// the [World.Hands]. A head that jumps by over a metre is a [Room.TeleportAvatar].
// A hand that does so alone is put there, and what is attached to it hits nothing on the way.
func (r *Room) SetAvatar(a Avatar) error { return r.use().SetAvatar(a) }

// avatar is our own.
type avatar struct {
	parts          [3]ObjectID // the head, and then by Side
	capsule        ObjectID    // zero until there is one
	radius, height float32
	points         [MaxSkeletonPoints]ObjectID // zero past the last
}

func (a Avatar) check(sound func(geom.State) error) error {
	for _, pose := range a.parts() {
		if err := sound(geom.State{Pose: pose}); err != nil {
			return fmt.Errorf("setting the avatar: %w", err)
		}
	}
	return nil
}

func (c *core) SetAvatar(a Avatar) error { return c.placeAvatar(a, c.headJumps(a.Head)) }

func (c *core) headJumps(to geom.Pose) bool {
	head := c.Table.Visible(c.avatar.parts[0])
	return head != nil && jumps(head.Shown, to)
}

// handJumps reports whether a hand has moved further from its place by the head than an arm
// can in a frame, as when its tracking comes back.
func (c *core) handJumps(a Avatar, side Side) bool {
	head, hand := c.Table.Visible(c.avatar.parts[0]), c.Table.Visible(c.avatar.parts[side])
	return head != nil && hand != nil &&
		hand.Shown.Position.Sub(head.Shown.Position).Distance(a.parts()[side].Position.Sub(a.Head.Position)) > jumpMetres
}

// jumpMetres is more than anybody walks or reaches in a frame.
const jumpMetres = 1

// jumps reports whether a head cannot have moved so far in a frame. A teleport should not
// plough through the room.
func jumps(from geom.State, to geom.Pose) bool {
	return from.Position.Distance(to.Position) > jumpMetres+from.Velocity.Len()*float32(maxCatchUp.Seconds())
}

// TeleportAvatar is SetAvatar for a jump of any size, or a snap turn. Nobody draws the
// journey, and it pushes nothing. What the avatar's hands hold goes along, with what is
// joined to that or stands on it.
func (r *Room) TeleportAvatar(a Avatar) error { return r.use().TeleportAvatar(a) }

func (c *core) TeleportAvatar(a Avatar) error { return c.placeAvatar(a, true) }

// AvatarPart returns the object that is a hand of our avatar, or with SideNone its head, to
// [Room.Attach] things to. It is zero until SetAvatar has been called after Ready.
func (r *Room) AvatarPart(side Side) (part ObjectID) {
	if side <= SideRight {
		part = r.core.avatar.parts[side]
	}
	return part
}

func (c *core) placeAvatar(a Avatar, jump bool) (err error) {
	if err := a.check(c.checkState); err != nil || errors.Is(c.Local.MayWrite(), ErrNotReady) {
		return err
	}
	if jump {
		err = c.takePointsAlong(a.Head)
	}
	alone := [...]bool{SideLeft: c.handJumps(a, SideLeft), SideRight: c.handJumps(a, SideRight)}
	for i, pose := range a.parts() {
		if part := c.Table.Visible(c.avatar.parts[i]); part != nil && jump {
			c.Actions.TakeAlong(part.Record.ID.Counter, part.Shown.Pose, geom.Pose{Position: pose.Position, Rotation: pose.Rotation.Unit()})
		}
		def := Def{Policy: Personal, Body: physics.BodyDef{Kind: physics.Kinematic, Pose: pose}}
		err = cmp.Or(err, c.placePart(&c.avatar.parts[i], def, model.Head*model.Policy(i+1), jump || alone[i]))
	}
	if err == nil && c.avatar.radius > 0 {
		err = c.placePart(&c.avatar.capsule, c.avatar.capsuleAt(a.Head.Position), 0, jump)
	}
	return err
}

// placePart takes a part to the pose in its definition, spawning it if need be.
func (c *core) placePart(part *ObjectID, def Def, flags model.Policy, jump bool) (err error) {
	switch {
	case *part == ObjectID{}:
		*part, err = c.spawn(def, flags|model.Unseen)
		return err
	case jump:
		return c.Teleport(*part, def.Body.Pose)
	}
	return c.Move(*part, def.Body.Pose)
}

func (a *avatar) capsuleAt(head geom.Vec3) Def {
	return Def{Policy: Personal, Body: physics.BodyDef{
		Kind: physics.Kinematic, Shape: physics.Capsule(a.radius, a.height), Pose: geom.At(head.X, head.Y-a.height/2, head.Z),
	}}
}

// SetCapsule gives our avatar a body: an upright capsule that hangs from the
// head, and pushes objects aside as the player walks. A radius of zero removes it.
// The engine gets it in [Session.Changes], like any Kinematic object.
func (s *Session) SetCapsule(radius, height float32) error { return s.use().SetCapsule(radius, height) }

// SetCapsule is [Session.SetCapsule].
func (w *World) SetCapsule(radius, height float32) error {
	return w.Room.use().SetCapsule(radius, height)
}

func (c *core) SetCapsule(radius, height float32) error {
	a, next := &c.avatar, avatar{parts: c.avatar.parts, points: c.avatar.points, radius: radius, height: height}
	if radius == a.radius && height == a.height {
		return nil
	}
	if def := next.capsuleAt(geom.Vec3{}); radius != 0 {
		if err := def.validate(); err != nil {
			return err
		}
	}
	if a.capsule != (ObjectID{}) {
		if err := c.Despawn(a.capsule); err != nil {
			return err
		}
	}
	*a = next
	return nil
}

// Avatars appends the other players' avatars, in order of id, as [Room.Draw]
// does for objects.
func (r *Room) Avatars(displayTime time.Time, dst []Avatar) []Avatar {
	return r.calls.Avatars(displayTime, dst)
}

func (c *core) Avatars(displayTime time.Time, dst []Avatar) []Avatar {
	c.Viewer.Avatars(c.clock.peek(displayTime), func(id ID, parts [3]geom.Pose) {
		dst = append(dst, Avatar{id, parts[0], parts[1], parts[2]})
	})
	return dst
}
