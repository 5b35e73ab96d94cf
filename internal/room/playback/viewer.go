package playback

import (
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/room/objects"
)

// Viewer gives objects and avatars as they are at a time near the last tick.
type Viewer struct {
	player *Player
	// An avatar is a head, a left hand and a right hand: Personal objects whose
	// policy says which they are.
	avatars mesh.Table[[3]*objects.Object]
	ours    [3]*objects.Object
}

// NewViewer returns a viewer of what a player shows.
func NewViewer(p *Player) *Viewer {
	v := &Viewer{player: p, avatars: mesh.NewTable[[3]*objects.Object](p.roster, mesh.WhileKnown)}
	p.table.Notify(v)
	return v
}

// Settled files a part of an avatar under its player.
func (v *Viewer) Settled(o *objects.Object, _ objects.Life) {
	if o.Life >= objects.Visible && o.Is(3*model.Head) {
		if p := v.player.roster.Peer(o.Record.Owner()); p != nil || o.Ours() {
			v.partsOf(p)[o.Def.Policy/model.Head&3-1] = o
		}
	}
}

// partsOf returns a player's avatar, or for nil our own.
func (v *Viewer) partsOf(p *mesh.Peer) *[3]*objects.Object {
	if p == nil {
		return &v.ours
	}
	return v.avatars.Of(p)
}

// Place returns where a player is, or for nil where we are: at its head, or else at a viewpoint.
func (v *Viewer) Place(p *mesh.Peer, point proto.Viewpoint) (at geom.Vec3, known bool) {
	if at, known = v.Head(p); known {
		return at, true
	}
	return point.Position, point.Known
}

// Head returns where a player's head last was, if it has an avatar.
func (v *Viewer) Head(p *mesh.Peer) (at geom.Vec3, ok bool) {
	if head := v.HeadOf(p); head != nil {
		return v.player.Latest(head).Position, true
	}
	return at, false
}

// HeadOf returns the object that is a player's head, or nil.
func (v *Viewer) HeadOf(p *mesh.Peer) *objects.Object {
	if head := v.partsOf(p)[0]; head != nil && head.Life >= objects.Visible {
		return head
	}
	return nil
}

// Locate returns where a record puts its object in the world, by the newest that is
// known of its carrier.
func (v *Viewer) Locate(rec wire.Record) geom.State {
	s := v.player.table.Space.Restore(rec.State)
	if rec.Relative() {
		if c := v.player.table.Visible(carrierIn(&rec)); c != nil {
			return model.Compose(v.player.Latest(c), s)
		}
	}
	return s
}

// Avatars yields the other players' avatars.
func (v *Viewer) Avatars(at time.Duration, yield func(model.ID, [3]geom.Pose)) {
	v.player.Show()
	for _, p := range v.player.roster.Peers {
		var poses [3]geom.Pose
		whole := true
		for i, o := range v.avatars.Of(p) {
			if whole = whole && o != nil && o.Life >= objects.Visible; whole {
				poses[i] = v.view(o, at).Pose
			}
		}
		if whole {
			yield(p.ID, poses)
		}
	}
}

// Draw yields every object that the game sees.
func (v *Viewer) Draw(at time.Duration, yield func(model.View)) {
	v.player.Show()
	for o := range v.player.table.All(objects.Visible) {
		if v.player.table.Drawn(o) {
			yield(v.view(o, at))
		}
	}
}

// View is Draw for one object.
func (v *Viewer) View(id model.ObjectID, at time.Duration) (model.View, bool) {
	o := v.player.table.Get(id)
	if o == nil || o.Life < objects.Visible {
		return model.View{}, false
	}
	v.player.Show()
	return v.view(o, at), true
}

func (v *Viewer) view(o *objects.Object, at time.Duration) model.View { return v.viewAs(o, at, true) }

// viewAs is view, in which parts go with the tops of their assemblies only if mayHang. A top may
// ride on one of its own parts, so what carries a top never does.
func (v *Viewer) viewAs(o *objects.Object, at time.Duration, mayHang bool) model.View {
	l, rec := v.player.local, &o.Record
	since := min(max(at-l.Now, -l.Period), 2*l.Period)
	if since.Abs() < 10*time.Microsecond {
		since = 0
	}
	p := v.player
	f, walking := p.follows.Get(o), p.Walks.Going(o)
	out := model.View{
		Object: rec.ID, Owner: rec.Owner(), Held: o.Gripped(), Kept: o.Kept(), Resting: rec.Resting && f == nil && !walking && !ShowsProxy(o),
		State: o.Shown, Time: l.RoomTime() + since,
	}
	inFrame := p.borne(o)
	switch {
	case ShowsProxy(o):
		out.State, inFrame = model.Coast(*o.Proxy, float32(since.Seconds())), false
	case f != nil && f.line != nil:
		bent := since - p.lagOf(o, since) + p.lagOf(o, 0)
		out.State, out.Time = f.Between(bent), f.Time()+bent+f.line.peer.RoomOffset()
		if hand := f.lock.hand; hand != nil {
			out.Pose = hand.Between(since).Mul(f.lock.grip)
		} else if f.bond.to != nil && !inFrame {
			if out.State = o.Shown; since != 0 && mayHang && f.bond.top.Life >= objects.Visible {
				out.State = v.hung(o, f.bond.top, at, since)
			}
		}
	case inFrame:
		out.State = p.seat(o)
	case o.Ours() && p.flight.Get(o) != nil:
		out.State, out.Time = p.flown(o, since), out.Time-p.lagOf(o, since)
	case (walking || o.Ours() && !o.Asleep) && since != 0:
		// Running on from the last step costs no lag, where blending the last two would.
		out.State = model.Coast(o.Shown, float32(since.Seconds()))
	}
	if inFrame {
		out.State = p.inWorld(o, out.State, func(carrier *objects.Object) geom.State {
			under := v.viewAs(carrier, at, mayHang)
			out.Resting = out.Resting && under.Resting
			return under.State
		})
	}
	if !out.Resting {
		out.State = p.Restrain(o, out.State)
	}
	return out
}

// hung returns a part between ticks, going with the top of its assembly however that is drawn.
func (v *Viewer) hung(o, top *objects.Object, at, since time.Duration) geom.State {
	seconds := float32(since.Seconds())
	if f := v.player.follows.Get(top); f != nil {
		seconds *= f.Rate()
	}
	return model.Compose(v.viewAs(top, at, false).State, model.Coast(model.Relative(top.Shown, o.Shown), seconds))
}
