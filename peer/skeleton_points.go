package peer

import (
	"cmp"
	"strconv"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/replica"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/physics"
)

// points files the other players' tracked points. Each is an object as a head is, and so rides,
// jumps and is withheld as that does. Its Prefab is its place in the list.
type points struct {
	replica *replica.Replica
	lists   mesh.Table[[MaxSkeletonPoints]*objects.Object]
}

func newPoints(r *replica.Replica) *points {
	t := &points{r, mesh.NewTable[[MaxSkeletonPoints]*objects.Object](r.Roster, mesh.WhileKnown)}
	r.Table.Notify(t)
	return t
}

// Settled files a point under its player.
func (t *points) Settled(o *objects.Object, was objects.Life) {
	if o.Life != objects.Visible || was == objects.Visible || !o.Is(model.Tracked) {
		return
	}
	def, _ := decodeSpec(o.Def.Spec) // one that cannot be read has no number
	i, err := strconv.ParseUint(def.Prefab, 10, 8)
	if p := t.replica.Roster.Peer(o.Record.Owner()); p != nil && err == nil && i < MaxSkeletonPoints {
		t.lists.Of(p)[i] = o
	}
}

// draw appends a player's points, up to the first that is not here.
func (t *points) draw(p *mesh.Peer, at time.Duration, dst []geom.Pose) []geom.Pose {
	for _, o := range t.lists.Of(p) {
		if o == nil || o.Life < objects.Visible {
			break
		}
		view, _ := t.replica.Viewer.View(o.Record.ID, at)
		dst = append(dst, view.Pose)
	}
	return dst
}

// placePoints makes our own points so many, and takes them to these poses.
func (c *core) placePoints(poses []geom.Pose, jump bool) (err error) {
	for i := range c.avatar.points {
		switch point := &c.avatar.points[i]; {
		case i < len(poses):
			def := Def{Prefab: strconv.Itoa(i), Policy: Personal, Body: physics.BodyDef{Kind: physics.Kinematic, Pose: poses[i]}}
			err = cmp.Or(err, c.placePart(point, def, model.Tracked, jump))
		case *point != ObjectID{}:
			err, *point = cmp.Or(err, c.Despawn(*point)), ObjectID{}
		}
	}
	return err
}

// takePointsAlong teleports our points as our head is about to be.
func (c *core) takePointsAlong(to geom.Pose) (err error) {
	head := c.Table.Visible(c.avatar.parts[0])
	for _, id := range c.avatar.points {
		if point := c.Table.Visible(id); head != nil && point != nil {
			err = cmp.Or(err, c.Teleport(id, carried(point.Shown.Pose, head.Shown.Pose, to)))
		}
	}
	return err
}

// carried returns where a pose ends up if it keeps its place beside what jumps from one pose to another.
func carried(pose, from, to geom.Pose) geom.Pose {
	to.Rotation = to.Rotation.Unit()
	return to.Mul(from.Inverse().Mul(pose))
}
