package ownership

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/entries"
	"github.com/batonphys/baton/internal/room/objects"
)

// driveLinger is how long a driven object stays unrested once it stops, so that
// a pause in a gesture does not cost a new claim.
const driveLinger = 250 * time.Millisecond

// Driver moves the objects that no engine does: pose by pose, or by a walk.
type Driver struct {
	*Claims
	entries *entries.Store
	drives  *objects.Column[*drive] // nil unless we have moved it since it became ours
}

type drive struct {
	from, to  geom.Pose // at the start and the end of the tick
	tick      uint64
	teleports uint32 // the object's count, which voids the rest if it has gone up
	footprint footprint
}

// NewDriver returns a driver that keeps walks among these entries.
func NewDriver(c *Claims, s *entries.Store) *Driver {
	d := &Driver{c, s, objects.NewColumn[*drive](c.table)}
	c.table.Notify(d)
	return d
}

// Settled forgets the motion of an object that we have lost.
func (d *Driver) Settled(o *objects.Object, was objects.Life) {
	if was == objects.Ours && !o.Ours() && d.drives.Get(o) != nil {
		*d.drives.Of(o) = nil
	}
}

// Reach returns a Driven object that we may move.
func (d *Driver) Reach(id model.ObjectID) (*objects.Object, error) {
	o, err := d.reachFree(id)
	if err == nil && !o.Is(model.Driven) {
		return nil, fmt.Errorf("%w: %v is dynamic; push, grab or teleport it, or define its Body as Kinematic", model.ErrInvalid, id)
	}
	return o, err
}

// Move takes a Driven object to a pose by the end of the tick.
func (d *Driver) Move(id model.ObjectID, pose geom.Pose) error {
	o, err := d.Reach(id)
	state, bad := d.table.Space.Sound(geom.State{Pose: pose})
	if err = cmp.Or(err, bad); err != nil {
		return err
	}
	l, m := d.local, d.drives.Get(o)
	if m == nil || m.teleports != o.Record.Teleports {
		m = &drive{teleports: o.Record.Teleports}
		*d.drives.Of(o) = m
	}
	if o.Ours() && d.player.Walks.Of(o) == nil && state.Pose == m.to && d.stands(o, m.to) {
		return nil // so it may rest
	}
	from := d.origin(o, state.Position)
	if !o.Ours() || o.Record.Resting {
		d.seize(o)
	}
	if m.tick != l.Writing() {
		m.from, m.tick = from, l.Writing()
	}
	perSecond := float32(l.Rate)
	if m.to = state.Pose; !l.Committed {
		perSecond /= float32(l.Span)
	}
	state.Velocity, state.Spin = model.LimitSpeed(
		m.to.Position.Sub(m.from.Position).Scale(perSecond), m.to.Rotation.Mul(m.from.Rotation.Inverse()).Vector().Scale(perSecond))
	o.Simulated, o.Stirred = m.tick, m.tick+model.TicksIn(driveLinger, l.Rate)
	d.set(o, state)
	return nil
}

// origin returns the pose from which a move's speed is reckoned. The way back from a guess that
// has gone astray is no motion of the object's, and would fling its loads.
func (d *Driver) origin(o *objects.Object, to geom.Vec3) geom.Pose {
	from := o.Shown.Pose
	if o.Record.Relative() {
		from = d.player.Start(o).Pose
	}
	if d.player.Following(o) {
		if known, age := d.player.Known(o); age > 0 && known.Position.Distance(to) < from.Position.Distance(to) {
			return known.Pose
		}
	}
	return from
}

// stands reports whether an object that was last moved to a pose is still there, by its record.
func (d *Driver) stands(o *objects.Object, at geom.Pose) bool {
	return !o.Record.Relative() || at.Position.Distance(d.player.Recorded(o).Position) < model.Creep/10
}

// WalkTo sends a Driven object to a destination.
func (d *Driver) WalkTo(id model.ObjectID, to geom.Vec3, speed float32) error {
	o, err := d.Reach(id)
	_, bad := d.table.Space.Sound(geom.State{Pose: geom.Pose{Position: to}})
	if err = cmp.Or(err, bad, model.CheckSpeed(geom.V(speed, 0, 0), geom.Vec3{})); err != nil || speed <= 0 {
		return cmp.Or(err, fmt.Errorf("%w: a speed of %v; it must be above zero", model.ErrInvalid, speed))
	}
	if w := d.player.Walks.Of(o); o.Ours() && w != nil && w.To == to && (!d.player.Walks.Going(o) || math.Abs(float64(w.Velocity.Len()-speed)) < 1e-4) {
		return nil
	}
	way := to.Sub(o.Shown.Position)
	if seconds := float64(way.Len() / speed); seconds < proto.MaxWalk.Seconds() {
		return d.startWalk(o, to, way.Unit().Scale(speed), seconds)
	}
	return fmt.Errorf("%w: the walk would take over %v", model.ErrLimit, proto.MaxWalk)
}

// Walk sets a Driven object going at a velocity.
func (d *Driver) Walk(id model.ObjectID, velocity geom.Vec3) error {
	o, err := d.Reach(id)
	if err = cmp.Or(err, model.CheckSpeed(velocity, geom.Vec3{})); err != nil {
		return err
	}
	if w := d.player.Walks.Of(o); o.Ours() && w != nil && w.At(d.local.RoomTime()).Velocity == velocity {
		return nil
	}
	var seconds float64
	if speed := velocity.Len(); speed > 0 {
		// It stops at the edge of the space that can be sent.
		seconds = min(proto.MaxWalk.Seconds(), float64(max(0, 0.99*d.table.Space.Extent()-o.Shown.Position.Len())/speed))
	}
	return d.startWalk(o, o.Shown.Position.Add(velocity.Scale(float32(seconds))), velocity, seconds)
}

func (d *Driver) startWalk(o *objects.Object, to, velocity geom.Vec3, seconds float64) error {
	rec := &o.Record
	if o.InHand {
		return fmt.Errorf("%w: release %v first", model.ErrHeld, rec.ID)
	}
	if o.Extras().Attached {
		return errAttached(o)
	}
	walk := proto.Walk{
		Start: d.local.RoomTime(), Lasts: time.Duration(seconds * float64(time.Second)),
		From: o.Shown.Position, To: to, Velocity: velocity, Facing: o.Shown.Rotation,
	}
	if velocity.X != 0 || velocity.Z != 0 {
		walk.Facing = geom.AxisAngle(geom.V(0, 1, 0), float32(math.Atan2(float64(-velocity.X), float64(-velocity.Z))))
	} else if last := d.player.Walks.Of(o); last != nil {
		walk.Facing = last.Facing
	}
	if !o.Ours() {
		d.seize(o)
	}
	if !rec.Resting || rec.Relative() {
		o.SetExtras(func(e *proto.Extras) { e.Carrier = model.ObjectID{} })
		rec.Resting, rec.State = true, d.table.Space.Rest(o.Shown.Pose)
		d.table.Active.Add(o)
	}
	return d.entries.Overwrite(model.Entry{Key: proto.WalkKey(rec.ID), Version: rec.Write(d.local.Writing()).Version, Value: walk.Append(nil)})
}
