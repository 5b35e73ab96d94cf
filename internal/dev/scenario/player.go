package scenario

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model/seam"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// player is one run of one peer: a restart makes a new one.
type player struct {
	name     string
	self     peer.ID
	endpoint *netsim.Endpoint // nil in a solo run
	world    *peer.World
	hands    []*hand
	avatar   *avatar // nil until it shows one
	drives   []drive
	kept     map[peer.ObjectID]bool
	breaks   map[peer.ObjectID]int // how often it has been told of each
	gone     bool
	joined   int // tick
	thaws    int // the tick at which a freeze ends
	clockFaults
	scene   sceneID
	entered int // the tick at which it was first seen in that

	events   []peer.Event    // of this tick
	messages []peer.Message  // likewise
	deeds    []deed          // since the invariants last looked
	outcomes []outcome       // likewise
	lasting  map[*object]int // for how many more frames a call of its goes on acting on each
	// ticked says that its peer has in this frame, and tickedBefore in which frame it last did before.
	ticked                 bool
	tickedAt, tickedBefore int
	drawnAt                time.Time // on its own clock
	// What it draws at this tick, and what it drew at its last.
	picture, before picture
}

// picture is what a peer draws at one tick.
type picture struct {
	tick  int
	views []peer.View // by object.index; zero if not drawn
	parts []peer.View // of avatars
}

func (p *picture) view(o *object) (*peer.View, bool) {
	if o == nil || o.index >= len(p.views) || p.views[o.index].Object != o.id {
		return nil, false
	}
	return &p.views[o.index], true
}

// deed is something that a player did to an object.
type deed struct {
	object *object
	kind   deedKind
	claim  authority.Claim // as it stood afterwards
	held   bool            // by that claim, and so not by another player's
}

type deedKind uint8

const (
	touched deedKind = iota
	grabbed
	released
	walked
)

func (r *run) did(p *player, o peer.ObjectID, kind deedKind) {
	if r.checking() {
		known, _ := p.inspect(o)
		held := known.Record.Held && known.Record.Owner() == p.id()
		p.deeds = append(p.deeds, deed{r.byID[o], kind, known.Record.Claim, held})
		r.byID[o].handled = r.byID[o].handled || kind != walked
		if kind == grabbed && held {
			r.byID[o].grabs = append(r.byID[o].grabs, known.Record.Claim)
		}
	}
}

// goesOn notes that a call goes on acting on an object for a time.
func (p *player) goesOn(o *object, lasts time.Duration) {
	p.lasting[o] = max(p.lasting[o], tickAt(lasts))
}

// see returns an object, which may be nil, as the player's last frame would draw it now.
func (p *player) see(o *object) (peer.View, bool) {
	if o == nil {
		return peer.View{}, false
	}
	return p.world.View(o.id, p.drawnAt)
}

func (p *player) id() peer.ID { return p.self }

// player returns the peer that is in the room under this name, or nil.
func (r *run) player(name string) *player {
	for _, p := range r.players {
		if p.name == name {
			return p
		}
	}
	return nil
}

func (r *run) running(p *player) bool { return !p.gone && r.tick >= p.thaws }

func (r *run) peerName(id peer.ID) string {
	if p := r.everyone[id]; p != nil {
		return p.name
	}
	if id == 0 {
		return ""
	}
	return id.String()
}

func (r *run) join(name string) {
	r.depart(name, false)
	if len(r.players) == peer.MaxPeers {
		return // a full room refuses it
	}
	p := &player{name: name, thaws: r.tick, joined: r.tick, kept: map[peer.ObjectID]bool{}, lasting: map[*object]int{}, breaks: map[peer.ObjectID]int{}}
	p.picture.tick, p.before.tick, p.entered, p.tickedAt = never, never, never, never
	if err := r.start(p); err != nil {
		r.failf("error", p, "%v", err)
		return
	}
	r.players = append(r.players, p)
	r.everyone[p.id()] = p
	r.declare(p, func(name string) bool { return r.tick >= 0 || !r.late[name] })
}

func (r *run) start(p *player) (err error) {
	if r.machine != nil {
		return r.machine.enter(r, p)
	}
	p.endpoint = r.network.Join(p.name)
	p.self = p.endpoint.Self()
	p.world, err = r.newWorld(p.endpoint, r.scenario.rate(p.name))
	return err
}

func (r *run) newWorld(endpoint *netsim.Endpoint, rate int) (*peer.World, error) {
	session, err := peer.New(endpoint, peer.Config{TickRate: rate, Protocol: r.scenario.protocol})
	if err != nil {
		return nil, err
	}
	world, err := peer.NewWorld(session, physics.Config{})
	if err != nil {
		return nil, err
	}
	for _, def := range r.scenario.scenery() {
		_, addErr := world.AddBody(def)
		err = errors.Join(err, addErr)
	}
	return world, err
}

func (r *run) declare(p *player, due func(name string) bool) {
	for _, o := range r.scenario.objects {
		if !due(o.name) {
			continue
		}
		if _, err := p.world.Declare(o.name, o.def); err != nil {
			r.failf("error", p, "%v", fmt.Errorf("declaring %s: %w", o.name, err))
		}
	}
}

// depart takes a player out of the room, with a goodbye or without.
func (r *run) depart(name string, goodbye bool) {
	p := r.player(name)
	if p == nil {
		return
	}
	r.count(p)
	p.gone, r.departed = true, true
	r.players = slices.DeleteFunc(r.players, func(q *player) bool { return q == p })
	switch {
	case r.machine != nil:
		r.machine.exit(r, p)
	case goodbye:
		r.settle(p, p.world.Close())
	default:
		p.endpoint.Crash()
	}
}

func (r *run) freeze(name string, length time.Duration) {
	if p := r.player(name); p != nil {
		p.thaws = max(p.thaws, r.tick+tickAt(length))
	}
}

// steer moves what a player's game moves in each frame.
func (r *run) steer(p *player) {
	if p.avatar != nil {
		r.settle(p, p.avatar.move(r.now()))
	}
	if err := p.moveHands(r.now()); err != nil {
		r.failf("error", p, "%v", err)
	}
	for _, h := range p.hands {
		r.byID[h.object].pulls[p] = pull{h.pose.Position, r.tick}
	}
	r.moveDriven(p)
	for _, o := range r.objects {
		if len(p.lasting) > 0 && p.lasting[o] > 0 {
			if p.lasting[o]--; p.lasting[o] == 0 {
				delete(p.lasting, o)
			}
			r.did(p, o.id, touched)
		}
	}
}

// update runs one frame of the player's game.
func (r *run) update(p *player) {
	if p.drawnAt = r.network.Now(); r.machine == nil {
		p.drawnAt = p.misread(r.scenario.clocks[p.name].read(p.drawnAt, r.network.Elapsed()))
	}
	ticks := p.world.Stats().Ticks
	p.world.Update(p.drawnAt)
	if p.ticked, p.tickedBefore = p.world.Stats().Ticks != ticks, p.tickedAt; p.ticked {
		p.tickedAt = r.tick
	}
	p.events = p.world.Events(p.events[:0])
	for _, e := range p.events {
		switch e.Kind {
		case peer.Dropped:
			// A call earlier in this frame may have opened its hand, before it kept the object.
			again := slices.ContainsFunc(p.deeds, func(d deed) bool { return d.object.id == e.Object && d.kind == grabbed })
			if v, _ := p.world.Inspect(e.Object); !again || !p.world.Ready() || !v.Kept || v.Owner != p.id() {
				delete(p.kept, e.Object)
			}
		case peer.Broke:
			for _, q := range r.players {
				if q.world == p.world { // on one machine, all hear
					q.breaks[e.Object]++
				}
			}
		}
	}
	if p.avatar != nil {
		p.avatar.noteParts()
	}
	if now := sceneOf(p); now != p.scene {
		p.scene, p.entered = now, r.tick
	}
	p.messages = p.world.Messages(p.messages[:0])
	p.picture, p.before = p.before, p.picture
	r.draw(p)
}

func (r *run) draw(p *player) {
	views := slices.Grow(p.picture.views[:0], len(r.objects))[:len(r.objects)]
	clear(views)
	r.scratch = p.world.Draw(p.drawnAt, r.scratch[:0])
	for i := range r.scratch {
		switch v, o := &r.scratch[i], r.byID[r.scratch[i].Object]; {
		case r.machine != nil && r.machine.props[v.Object] != nil:
		case o == nil:
			r.failf("invented", p, "draws %v, which nobody made", v.Object)
		case views[o.index].Object == o.id:
			r.failf("doubled", p, "draws %s twice", o.name)
		case !v.Finite():
			r.failf("finite", p, "draws %s as %v", o.name, v.State)
		default:
			if views[o.index] = *v; r.machine != nil {
				r.machine.assign(r, &views[o.index], o)
			}
		}
	}
	parts := p.picture.parts[:0]
	for _, avatar := range r.avatars {
		for _, part := range avatar.parts {
			if v, drawn := p.world.View(part, p.drawnAt); drawn && !v.Finite() {
				r.failf("finite", p, "draws %s as %v", r.nameOf(part), v.State)
			} else if drawn {
				parts = append(parts, v)
			}
		}
	}
	p.picture = picture{r.tick, views, parts}
}

// known is the newest that a peer knows of an object.
type known struct {
	Record authority.Record
	State  geom.State
}

func (p *player) inspect(o peer.ObjectID) (known, bool) {
	rec, ok := seam.Open(p.world.Room).Record(o)
	is, _ := p.world.Inspect(o)
	return known{rec, is.State}, ok
}
