// Package proxy has our engine simulate other players' objects while they act on ours,
// so that each contact is solved with true masses. A proxy is never sent: every peer
// commits only its own, and a proxy is steered towards what its owner commits.
//
// It may import playback, objects, mesh and model.
package proxy

import (
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/playback"
)

const (
	// maxProxies is the most at once. Any more objects stay kinematic.
	maxProxies = 256
	// maxActors is how many of our own Wilful objects look out for others'.
	maxActors = 16
	// linger is how long a proxy outlasts its last contact, and a contest its last sign.
	linger, contestTime = 300 * time.Millisecond, time.Second
	// dozeTime is enough for a body that has been woken for nothing to fall asleep.
	dozeTime = 2 * time.Second
	// silence is how long a player may be unheard before its hands count as gone.
	silence = 350 * time.Millisecond
	// Two players meet when their objects would touch within foresight seconds. A hand
	// can set off at any moment, and so has handGap metres more.
	foresight, handGap = 0.6, 0.5
	// flying is the speed from which a thing could knock a hand aside.
	flying = 0.5
)

// Proxies decides which objects are proxies.
type Proxies struct {
	local  *model.Local
	roster *mesh.Roster
	table  *objects.Table
	player *playback.Player

	all       *objects.List
	states    *objects.Column[*proxy]        // nil unless it is in all
	spells    *objects.Column[spell]         // when an object was last a proxy
	contested *objects.Column[time.Duration] // when a Wilful one of ours last met another player's
	actors    *objects.List                  // the dynamic objects that are Wilful, or that we help with
	ours      []*objects.Object              // scratch
}

type proxy struct {
	near time.Duration // when it was last needed
	steering
}

type spell struct{ began, ended time.Duration }

// New returns the proxies of a table.
func New(l *model.Local, r *mesh.Roster, t *objects.Table, p *playback.Player) *Proxies {
	x := &Proxies{
		local: l, roster: r, table: t, player: p, all: objects.NewList(t), states: objects.NewColumn[*proxy](t),
		spells: objects.NewColumn[spell](t), contested: objects.NewColumn[time.Duration](t), actors: objects.NewList(t),
	}
	t.Notify(x)
	return x
}

func acts(o *objects.Object) bool {
	return o.Life >= objects.Visible && (o.Wilful() || o.Helping) && o.Dynamic()
}

// Settled notes an object that a player moves.
func (x *Proxies) Settled(o *objects.Object, _ objects.Life) {
	if acts(o) && x.local.Protocol.Allows(model.Together) {
		x.actors.Add(o)
	}
}

// All returns the proxies, and perhaps objects that have just ceased to be.
func (x *Proxies) All() []*objects.Object { return x.all.Objects }

// Heard reports whether a player, who may be nil, is still sending.
func (x *Proxies) Heard(p *mesh.Peer) bool {
	return p != nil && p.Live && p.HeardSince(x.local.Now-silence)
}

// Throughout reports whether an object was a proxy from some time ago until a later one.
func (x *Proxies) Throughout(o *objects.Object, from, until time.Duration) bool {
	s := x.spells.Get(o)
	return s.began != 0 && x.since(s.began) >= from && (o.Proxy != nil || x.since(s.ended) <= until)
}

// Contested reports whether a Wilful object of ours is up against another player's.
func (x *Proxies) Contested(o *objects.Object) bool { return x.since(x.contested.Get(o)) < contestTime }

func (x *Proxies) since(at time.Duration) time.Duration {
	if at == 0 {
		return time.Hour
	}
	return x.local.Now - at
}

// Near takes a contact between an object of ours and one that it has not claimed, which
// is guarded if no contact could.
func (x *Proxies) Near(ours, theirs *objects.Object, guarded bool) {
	if !ours.Dynamic() || !theirs.Dynamic() || theirs.Is(model.Pinned) {
		return
	}
	if ours.Wilful() && !theirs.Record.Resting {
		*x.contested.Of(ours) = x.local.Now
	}
	speed := max(theirs.Shown.Velocity.Len(), x.player.Start(theirs).Velocity.Len())
	switch {
	case guarded || x.player.Rides(theirs, ours):
		// Two that lie still must not wake each other in turn for ever.
		if !ours.Asleep && !x.roused(ours, theirs) || speed > model.Creep {
			x.Engage(theirs)
		}
	case ours.Wilful() && (speed > flying || speed > model.Creep && (theirs.Proxy != nil || !ours.Gripped())):
		x.Engage(theirs)
	}
}

// roused reports whether an object of ours may be awake only because a proxy beside it has ended,
// and gone back to where its owner has it at rest. A new proxy would drift off that place again.
func (x *Proxies) roused(ours, theirs *objects.Object) bool {
	return theirs.Proxy == nil && theirs.Record.Resting && x.since(x.spells.Get(theirs).ended) < dozeTime &&
		!ours.Wilful() && ours.Shown.Velocity.Len() < model.Creep
}

// Engage makes proxies of the parts of an assembly that are not ours, or keeps them so.
func (x *Proxies) Engage(o *objects.Object) {
	if o.Helping {
		x.actors.Add(o)
	}
	if s := x.states.Get(o); s != nil && o.Proxy != nil && s.near == x.local.Now {
		return
	}
	for _, part := range x.table.Joints.Assembly(o) {
		if part.Ours() || !part.Dynamic() || part.Is(model.Pinned) || !x.all.Has(part) && len(x.all.Objects) >= maxProxies {
			continue
		}
		if part.Proxy == nil {
			start := moment{x.local.Now, x.player.Start(part)}
			if !x.local.Committed {
				start.at -= x.local.Period
			}
			part.Proxy, *x.states.Of(part) = new(start.State), &proxy{steering: steering{past: []moment{start}}}
			x.spells.Of(part).began = x.local.Now
			x.all.Add(part)
			x.table.Engine.Mark(part)
		}
		x.states.Get(part).near = x.local.Now
	}
}

// Stepped steers the proxies that the engine has just stepped, ends those that are no
// longer needed, and looks out for players who are about to meet.
func (x *Proxies) Stepped() {
	if !x.local.Shares() {
		return
	}
	x.lookOut()
	x.all.Sweep(func(o *objects.Object) bool {
		if o.Life == objects.Gone {
			return false
		}
		s := x.states.Get(o)
		asleep := o.Simulated != x.local.Tick && !x.table.Engine.Pending(o) && s.near != x.local.Now
		owner := x.roster.Peer(o.Record.Owner())
		if o.Proxy != nil && (asleep || x.local.Now-s.near > linger || !o.Dynamic() || !x.Heard(owner) && hidden(o)) {
			x.player.Resume(o)
		}
		if o.Proxy == nil {
			*x.states.Of(o), x.spells.Of(o).ended = nil, x.local.Now
			return false
		}
		if x.Heard(owner) && o.Simulated == x.local.Tick && x.steer(o, &s.steering, owner) {
			x.table.Engine.Mark(o)
		}
		return true
	})
}

// hidden reports whether a proxy is far from where its object is drawn. With no news to steer
// it by, it would stay there and push things unseen.
func hidden(o *objects.Object) bool {
	return !playback.ShowsProxy(o) && o.Proxy.Position.Distance(o.Shown.Position) > astray
}

func (x *Proxies) lookOut() {
	x.actors.Sweep(acts)
	x.ours = x.ours[:0]
	for _, o := range x.actors.Objects {
		switch {
		case o.Helping:
			x.Engage(o)
		case o.InHand && len(x.ours) < maxActors:
			x.ours = slices.Insert(x.ours, 0, o)
		case o.Ours() && len(x.ours) < maxActors:
			x.ours = append(x.ours, o)
		}
	}
	for _, theirs := range x.actors.Objects {
		for _, ours := range x.ours {
			if !theirs.Ours() && (!ours.Asleep || !theirs.Record.Resting) {
				x.approach(ours, theirs)
			}
		}
	}
}

// approach has another player played at the present if its object is about to reach ours.
// Two blades must be proxies before they touch, or they could be found on the wrong sides.
func (x *Proxies) approach(ours, theirs *objects.Object) {
	owner := x.roster.Peer(theirs.Record.Owner())
	if owner == nil || x.player.Rides(ours, theirs) || x.player.Rides(theirs, ours) {
		return
	}
	way, hands := theirs.Shown.Position.Sub(ours.Shown.Position), ours.Gripped() && theirs.Gripped()
	gap := way.Len() - ours.Def.Reach - theirs.Def.Reach - foresight*max(ours.Shown.Velocity.Sub(theirs.Shown.Velocity).Dot(way.Unit()), 0)
	if hands {
		gap -= handGap
	}
	if gap > 0 {
		return
	}
	if x.player.Meet(owner); hands || !ours.Gripped() {
		*x.contested.Of(ours) = x.local.Now
	}
	if hands {
		x.Engage(theirs)
	}
}
