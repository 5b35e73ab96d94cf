package serving

import (
	"cmp"
	"math"
	"slices"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/tombstone"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/definitions"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/outbox"
	"github.com/batonphys/baton/interp"
)

// Views keeps each viewer's table in line with what it should see.
type Views struct {
	*Room
	cfg     Config
	atlas   *atlas
	lanes   *lanes
	due     []dueMover // at this tick
	rows    mesh.Table[viewer]
	viewers []*viewer // those that have a row, of which some may no longer be current

	// news are the objects whose records have changed in more than motion, since they were as in told.
	news *objects.List
	told *objects.Column[telling]
	// despawner is the player whose despawn is being merged, or nil.
	despawner *mesh.Peer
	despawn   proto.Despawn

	sweeper
	heirs
}

type telling struct {
	hash uint64
	def  *definitions.Definition
	// from is who sent the record, and fresh says that nobody has been shown the object yet.
	from  *mesh.Peer
	fresh bool
}

// NewViews returns the views of a room.
func NewViews(r *Room, cfg Config) *Views {
	v := &Views{
		Room: r, cfg: cfg, atlas: newAtlas(r), rows: mesh.NewTable[viewer](r.Roster, mesh.WhileStreaming),
		news: objects.NewList(r.Table), told: objects.NewColumn[telling](r.Table), heirs: newHeirs(r.Table),
	}
	v.lanes = newLanes(r, v.leaveLane)
	r.Table.Notify(v)
	return v
}

// of returns the viewer at the other end of a link.
func (v *Views) of(p *mesh.Peer) *viewer {
	w := v.rows.Of(p)
	if w.peer == nil {
		w.peer, w.bundle, v.viewers = p, p.Bundle, append(v.viewers, w)
	}
	return w
}

// Tick works out what each viewer is to be sent.
func (v *Views) Tick() {
	v.viewers = slices.DeleteFunc(v.viewers, func(w *viewer) bool { return !w.current() })
	v.lanes.tidy(func(l *lane) {
		for _, w := range v.viewers {
			w.bundle.Drop(&l.Lane)
		}
	})
	v.atlas.drift()
	for _, w := range v.viewers {
		v.locate(w)
	}
	v.news.Sweep(func(o *objects.Object) bool {
		if o.Life >= objects.Visible {
			v.tell(o)
		}
		return false
	})
	clear(v.due)
	v.due = v.due[:0]
	for _, l := range v.lanes.all {
		v.judge(l)
	}
	for _, w := range v.viewers {
		if w.open && v.serves() {
			if v.Local.Tick >= w.sweepAt && w.filling == 0 || v.Local.Tick <= v.hurryUntil {
				v.sweep(w, true)
			}
			v.pace(w)
		}
	}
}

func (v *Views) locate(w *viewer) {
	point := w.peer.Viewpoint
	if !point.Known {
		point.Position, point.Known = v.Viewer.Head(w.peer)
	}
	if w.eye, w.radius = point.Position, cmp.Or(point.Radius, v.cfg.Range); !point.Known || w.peer.Hub {
		w.radius = float32(math.Inf(1))
	}
}

// Settled notes what has changed about an object.
func (v *Views) Settled(o *objects.Object, was objects.Life) {
	v.atlas.enter(o)
	if at := v.lanes.places.Get(o); at.lane != nil && (o.Life == objects.Gone || at.lane.Owner != o.Record.Owner()) {
		v.lanes.remove(o)
	}
	if o.Life == objects.Gone {
		v.bury(o)
		return
	}
	told := v.told.Of(o)
	if hash := o.Hash() ^ o.Record.Meta(); o.Life >= objects.Visible && (hash != told.hash || o.Def != told.def || was < objects.Visible) {
		told.fresh = told.fresh || told.def == nil
		told.hash, told.def, told.from = hash, o.Def, nil
		v.news.Add(o)
	}
}

// bury tells those who have an object that it has gone.
func (v *Views) bury(o *objects.Object) {
	id := o.Record.ID
	for _, w := range v.viewers {
		if !w.current() || !w.shows(o) {
			continue
		}
		switch w.mark(o, 0, v.Local.Tick); {
		case !v.Table.Tombstones.Contains(id):
			v.hideID(w, id)
		case w.peer == v.despawner || w.peer.Hub: // a standby is sent every tombstone
		case v.despawner != nil && v.despawn.Object == id:
			v.Rounds.TellBroken(w.peer, tombstone.Of(id))
			v.Outbox.Add(w.peer, proto.Relay{Peer: v.despawner.ID, Message: v.despawn})
		default:
			v.Rounds.Bury(w.peer, tombstone.Of(id))
		}
	}
}

// tell passes on a change to an object.
func (v *Views) tell(o *objects.Object) {
	told, s, at := v.told.Of(o), &v.atlas.spots[o.Slot], v.lanes.places.Get(o)
	for _, w := range v.viewers {
		switch has := w.shows(o); {
		case !w.open || !v.serves():
		case has && !v.allowed(w.peer, o):
			v.hide(w, o)
		case has:
			if w.touch(o, v.Local.Tick); w.peer != told.from {
				v.send(w, o, at)
			}
			if v.atlas.traits[o.Slot]&linked != 0 {
				v.showRelated(w, o)
			}
		case v.wants(w, s) && v.allowed(w.peer, o):
			v.show(w, o, told.fresh)
		}
	}
	if told.fresh = false; at.lane != nil {
		// Every tier has been sent this, and may have begun its track afresh.
		m := at.mover()
		for i := range m.guesses {
			g := &m.guesses[i]
			g.track.Reset()
			g.track.Add(interp.Sample{Time: model.TickTime(o.Record.Tick(), at.lane.Rate), State: m.state})
			if g.sentAt = v.Local.Tick; near+tier(i) < far {
				g.again = afresh
			}
		}
	}
}

// wants reports whether an object is in a viewer's range, as far as that is quickly told.
func (v *Views) wants(w *viewer, s *spot) bool {
	if !s.joint {
		return w.inRange(&v.atlas.bounds[s.object.Slot]) || v.atlas.keepers[s.object.Slot] == w.peer.ID
	}
	end := v.Table.Visible(s.object.Def.Ends[0])
	return end != nil && w.shows(end) || v.atlas.keepers[s.object.Slot] == w.peer.ID || w.peer.Hub
}

// send queues a record: in its owner's stream if it is in a lane, and otherwise in our own.
func (v *Views) send(w *viewer, o *objects.Object, at place) {
	if at.lane == nil || at.lane.peer == w.peer {
		v.Outbox.Record(w.peer, o, stream.Backlog)
		return
	}
	m := at.mover()
	t := v.tierOf(w, new(v.sighting(m)))
	v.Outbox.Offer(w.peer, o.Def)
	w.bundle.Queue(&at.lane.Lane, at.slot, m.newest(), m.wilful, paces[t].every, t <= near)
}

// leaveLane stops the streams of an object's lane. What they had yet to deliver goes in our own.
func (v *Views) leaveLane(at place, o *objects.Object) {
	for _, w := range v.viewers {
		if w.current() && w.bundle.Forget(&at.lane.Lane, at.slot) && w.shows(o) && o.Life >= objects.Visible && o.Record.Owner() == at.lane.Owner {
			v.Outbox.Record(w.peer, o, stream.Backlog)
		}
	}
}

// show sends a viewer an object that it may see, with its entries and what goes with it. One that
// is not fresh goes in our own stream, which is how the player knows that it has come into view.
// So does a scene object, which must have arrived before the player is told to drop its own.
func (v *Views) show(w *viewer, o *objects.Object, fresh bool) {
	w.mark(o, shown, v.Local.Tick)
	if at := v.lanes.places.Get(o); fresh && o.Record.ID.Spawner != 0 {
		v.send(w, o, at)
	} else {
		v.send(w, o, place{})
	}
	v.Entries.Each(o.Record.ID, func(e *model.Entry) { v.Outbox.Add(w.peer, e.Key) })
	if v.atlas.traits[o.Slot]&linked != 0 {
		v.showRelated(w, o)
	}
}

func (v *Views) showRelated(w *viewer, o *objects.Object) {
	v.atlas.related(o, func(other *objects.Object) {
		if !w.shows(other) && v.allowed(w.peer, other) {
			v.show(w, other, v.told.Get(other).fresh)
		}
	})
}

// hide takes an object from a viewer. From here on, no packet to that viewer has any of it.
func (v *Views) hide(w *viewer, o *objects.Object) {
	w.mark(o, 0, v.Local.Tick)
	if at := v.lanes.places.Get(o); at.lane != nil {
		w.bundle.Forget(&at.lane.Lane, at.slot)
	}
	w.peer.Sender.Forget(o.Slot)
	v.hideID(w, o.Record.ID)
}

func (v *Views) hideID(w *viewer, id model.ObjectID) {
	if w.peer.Hub || w.hiding >= maxHiding {
		return
	}
	if w.hide == nil || w.hide.Tick != v.Local.Tick || len(w.hide.Objects) == proto.MaxListed {
		w.hide = &proto.Hide{Tick: v.Local.Tick, Stamp: w.peer.Stamp}
		v.Outbox.Add(w.peer, w.hide)
	}
	w.hide.Objects = append(w.hide.Objects, id)
	w.hiding++
}

// holds notes that a peer has a version of an object, whether or not we have shown it one.
func (v *Views) holds(w *viewer, o *objects.Object, version authority.Version) {
	switch w.gaveUntouched = w.gaveUntouched || !w.shows(o) && version == (authority.Version{}); {
	case w.shows(o):
	case !w.open || o.Life < objects.Visible:
		w.mark(o, shown, v.Local.Tick) // nothing is sent before the rule has been asked
	case !v.allowed(w.peer, o):
		v.hideID(w, o.Record.ID)
	case version == o.Record.Version:
		w.mark(o, shown, v.Local.Tick)
	default:
		v.show(w, o, false)
	}
}

// passEntry sends an entry that has just been merged to all who should have it.
func (v *Views) passEntry(from *mesh.Peer, key model.Key) {
	o := v.Table.Visible(key.Scope)
	if o != nil {
		v.atlas.move(o) // it may have set out on a walk
	}
	for _, w := range v.viewers {
		switch {
		case !w.open || !w.current() || key.Scope.Counter != 0 && (o == nil || !w.shows(o)):
			if o != nil && v.cfg.Rule != nil {
				v.news.Add(o) // the rule may go by this
			}
		case o != nil && !v.allowed(w.peer, o):
			v.hide(w, o)
		case w.peer != from:
			v.Outbox.Add(w.peer, key)
		}
	}
}

// Packs reports whether an item that has waited in a peer's outbox may still go.
func (v *Views) Packs(p *mesh.Peer, item outbox.Item) bool {
	switch item := item.(type) {
	case *proto.Hide:
		v.of(p).hiding -= len(item.Objects)
	case model.Key:
		if o := v.Table.Get(item.Scope); item.Scope.Counter != 0 && v.Roster.Duty.Serving {
			return o != nil && v.of(p).shows(o)
		}
	}
	return true
}
