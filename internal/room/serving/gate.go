package serving

import (
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/tombstone"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/room/objects"
)

// Gate takes from a player only what it could have written. That is what names it, or names
// nobody who is here: a save is full of such records, and a player could as well claim those
// objects. Another hub is believed in all, and while we are being filled, so is a player about
// what we lack.
type Gate struct {
	*Views
	merge func(*mesh.Peer, *stream.Update)
	// highest has the last counter that each player has shown itself to have spawned.
	highest mesh.Table[uint64]
	// deferredUntil is when what came too soon to be taken will have been sent again.
	deferredUntil time.Duration
	// started says that we have been ready, in any scene.
	started bool
}

// NewGate returns a gate that hands the records which pass to merge.
func NewGate(v *Views, merge func(*mesh.Peer, *stream.Update)) *Gate {
	return &Gate{Views: v, merge: merge, highest: mesh.NewTable[uint64](v.Roster, mesh.WhileKnown)}
}

// Tick notes how far the hub has got. Players who come from a mesh go on hearing of each other's
// spawns before we do, for a moment.
func (g *Gate) Tick() {
	if !g.started && g.Local.Ready {
		g.started, g.deferredUntil = true, g.Local.Now+mesh.Patience
	}
}

// refills reports whether a player is filling an empty hub, or its own new scene. We cannot then
// know what it has been shown, or what the others have spawned.
func (g *Gate) refills(p *mesh.Peer) bool { return !g.started || g.setsScene(p) }

// setsScene reports whether a player's new scene is still arriving. Its save may have anyone's entries.
func (g *Gate) setsScene(p *mesh.Peer) bool { return !g.Local.Started && g.Local.Scene.By == p.ID }

// speaksFor reports whether a player may send what another peer is said to have written.
func (g *Gate) speaksFor(p *mesh.Peer, writer model.ID) bool {
	return writer == p.ID || !g.Roster.Live(writer)
}

// mayName reports whether a player may bring up an id that we do not know.
func (g *Gate) mayName(p *mesh.Peer, id model.ObjectID) bool {
	spawner := g.Roster.Peer(id.Spawner)
	return g.speaksFor(p, id.Spawner) || g.refills(p) || p.Founder || spawner != nil && id.Counter <= *g.highest.Of(spawner)
}

// gave reports whether a player has given us all that is its own.
func (g *Gate) gave(id model.ID) bool {
	p := g.Roster.Peer(id)
	return p != nil && p.Link != nil && g.of(p).gave
}

// awaits reports whether some player may yet give us something that we lack.
func (g *Gate) awaits() bool {
	return g.Local.Now < g.deferredUntil || slices.ContainsFunc(g.Roster.Peers, func(p *mesh.Peer) bool { return p.Live && p.Ready && !p.Hub && !g.gave(p.ID) })
}

// mayChange reports whether a player may do anything to an object.
func (g *Gate) mayChange(p *mesh.Peer, o *objects.Object) bool {
	return (!o.Is(model.Personal) || o.Record.Owner() == p.ID) && (g.refills(p) || g.allowed(p, o))
}

// Update merges one that came in a packet of a tick, if it may.
func (g *Gate) Update(from *mesh.Peer, tick uint64, u *stream.Update) {
	in := &u.Record
	o, own := g.Table.Get(in.ID), in.Owner() == from.ID
	if highest := g.highest.Of(from); in.ID.Spawner == from.ID {
		*highest = max(*highest, in.ID.Counter)
	}
	switch {
	case !g.Roster.Duty.Serving:
		g.take(from, u)
		return
	case o == nil && g.Table.Tombstones.Contains(in.ID):
		g.Rounds.Bury(from, tombstone.Of(in.ID))
		return
	case from.Hub:
	case o == nil && !g.mayName(from, in.ID) && !g.gave(in.ID.Spawner):
		// They may both have come from another hub. Repair will bring it again.
		g.deferredUntil = g.Local.Now + mesh.Patience
		return
	case g.onlyReports(from, o, in):
		if o != nil {
			if g.holds(g.of(from), o, in.Version); own && o.Record.Owner() != from.ID {
				g.concern(g.of(from), o) // its claim has lost
			}
		} else if g.gave(in.Owner()) && !g.awaits() {
			g.hideID(g.of(from), in.ID)
		}
		return
	case !g.admits(from, tick, o, in):
		g.refuse(from, o, in.ID)
		return
	}
	if o = g.take(from, u); o == nil || o.Record.Compare(in.Version) < 0 {
		g.refuse(from, o, in.ID)
		return
	}
	if g.holds(g.of(from), o, in.Version); o.Record.Version != in.Version {
		return
	}
	if g.told.Of(o).from = from; own {
		g.lanes.write(from, tick, o)
	}
}

// onlyReports reports whether a record does no more than say what a player has, as in repair.
func (g *Gate) onlyReports(p *mesh.Peer, o *objects.Object, in *wire.Record) bool {
	others := !g.speaksFor(p, in.Owner())
	if o == nil {
		return others && !g.refills(p) // its owner may go, or think it another's, before we are filled
	}
	order := in.Compare(o.Record.Version)
	return others || order < 0 || order == 0 && p.Watcher || o.Is(model.Personal) && in.Owner() != p.ID
}

func (g *Gate) admits(p *mesh.Peer, tick uint64, o *objects.Object, in *wire.Record) bool {
	switch {
	case p.Watcher || in.Owner() == p.ID && in.Tick() > tick:
		return false
	case o == nil:
		return g.mayName(p, in.ID) && (in.ID.Spawner != p.ID || g.Table.Spawned(p) < g.cfg.Objects)
	}
	return g.mayChange(p, o)
}

// take merges an update, and returns its object. A sample that its owner left for us to predict
// stands for the record of its tick, as a rough state does, or we would have nothing to pass on.
func (g *Gate) take(from *mesh.Peer, u *stream.Update) *objects.Object {
	in, space := &u.Record, g.Table.Space
	if _, rough := space.Acceleration(&in.State); (u.Predicted || rough) && !in.Resting {
		in.State = space.Quantise(space.Restore(in.State))
	}
	u.Predicted = false
	g.merge(from, u)
	o := g.Table.Get(in.ID)
	if o != nil {
		g.atlas.move(o)
	}
	return o
}

// refuse takes back from a player an object whose record we would not merge. If it should see
// the object, its next sweep brings that back as we have it.
func (g *Gate) refuse(p *mesh.Peer, o *objects.Object, id model.ObjectID) {
	if !p.Watcher { // which may only have declared the scene before any player did
		g.Local.Refused++
	}
	if o != nil {
		g.hide(g.of(p), o)
	} else {
		g.hideID(g.of(p), id)
	}
}

// Message merges one that changes the room, or passes it on. It reports whether it might.
func (g *Gate) Message(from *mesh.Peer, message proto.Message) bool {
	switch m := message.(type) {
	case proto.Spec:
		return g.Defs.Receive(from, m)
	case proto.Broken:
		return g.mayBury(from, tombstone.Range(m)) && g.Table.Tombstones.Break(tombstone.Range(m))
	case proto.Tombstones:
		return g.bury(from, tombstone.Range(m))
	case proto.Despawn:
		g.despawner, g.despawn = from, m
		defer func() { g.despawner = nil }()
		return g.bury(from, tombstone.Of(m.Object))
	case proto.Entry:
		g.entry(from, model.Entry(m))
		return true // repair sends others' too
	case proto.Relay:
		impulses, is := m.Message.(proto.Impulses)
		return is && g.passImpulses(from, g.Roster.Peer(m.Peer), impulses)
	}
	return false
}

// entry merges one and passes it on. One that we may not take, and that would beat ours, goes
// back with its object.
func (g *Gate) entry(from *mesh.Peer, e model.Entry) {
	switch o, ours := g.Table.Visible(e.Scope), g.Entries.Get(e.Key); {
	case g.mayWrite(from, &e):
		if g.Entries.Receive(from, e) {
			g.passEntry(from, e.Key)
		}
	case o != nil && ours != nil && g.serves() && e.Version.Compare(ours.Version) > 0 && g.allowed(from, o) && !g.awaits():
		g.refuse(from, o, e.Scope)
	}
}

func (g *Gate) bury(from *mesh.Peer, span tombstone.Range) bool {
	if had := g.Table.Tombstones.Meeting(span); len(had) == 1 && had[0].First <= span.First && span.Last <= had[0].Last {
		return true
	}
	if !g.mayBury(from, span) || !g.Table.Tombstones.Receive(from, span) {
		return false
	}
	for _, w := range g.viewers {
		if w.current() && w.open && w.peer.Hub && w.peer != from {
			g.Rounds.Bury(w.peer, span)
		}
	}
	return true
}

func (g *Gate) mayBury(p *mesh.Peer, span tombstone.Range) bool {
	last := model.ObjectID{Spawner: span.Spawner, Counter: span.Last}
	if o := g.Table.Get(last); p.Hub || span.First == span.Last && o != nil {
		return p.Hub || g.mayChange(p, o)
	}
	if span.First == span.Last {
		return g.mayName(p, last)
	}
	for o := range g.Table.All(objects.Hidden) {
		if id := o.Record.ID; id.Spawner == span.Spawner && span.First <= id.Counter && id.Counter <= span.Last && !g.mayChange(p, o) {
			return false
		}
	}
	return g.mayName(p, last)
}

func (g *Gate) mayWrite(p *mesh.Peer, e *model.Entry) bool {
	writer := e.Version.Owner()
	switch o := g.Table.Get(e.Scope); {
	case p.Hub || g.setsScene(p) && (e.Scope.Counter != 0 || e.Scope.Spawner == 0):
		return true
	case o != nil:
		// An owner who writes over a higher version keeps that one's claim.
		return (g.speaksFor(p, writer) || o.Record.Owner() == p.ID) && g.mayChange(p, o)
	case e.Scope.Counter != 0:
		return g.speaksFor(p, writer) && g.mayName(p, e.Scope)
	}
	return g.speaksFor(p, writer) && (e.Scope.Spawner == 0 || e.Scope.Spawner == p.ID)
}

// passImpulses sends a player's impulses to whom it takes for the owner. A blow by something that
// is withheld from that one goes as a push.
func (g *Gate) passImpulses(from, to *mesh.Peer, m proto.Impulses) bool {
	o := g.Table.Visible(m.Object)
	if o == nil || to == nil || to.Link == nil || to.Hub || !g.serves() || !g.of(to).shows(o) {
		return true
	}
	if !g.allowed(from, o) || !g.allowed(to, o) {
		return false
	}
	for i := range m.List {
		if by := g.Table.Get(m.List[i].By); g.cfg.Rule != nil && (by == nil || !g.allowed(to, by)) {
			m.List[i].By = model.ObjectID{}
		}
	}
	g.concern(g.of(from), o)
	g.Outbox.Request(to, proto.Relay{Peer: from.ID, Message: m})
	return true
}
