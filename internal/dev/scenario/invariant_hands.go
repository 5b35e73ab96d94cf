package scenario

import (
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// unfelt is how long a helper pulls before it may give up on a holder who shows no sign of it.
const unfelt = 1500 * time.Millisecond

// grip is a player's hold on an object, by a hand or by keeping it.
type grip struct {
	held, kept bool
	claim      authority.Claim
	// shared says that other hands may join it. It is helping while another has the claim.
	shared, helping bool
	stealable       bool // as it was last held; the taker's claim may bring an older definition
	helped          int  // the tick at which that began
}

// checkHands holds that a hand is lost only to an earlier grab, a steal, a despawn, a
// change of scene or its own peer's freeze or clock, and that the game is told. So it is
// with keeping. A hand on a Cooperative thing is not lost to any grab: it helps instead.
func checkHands(r *run) checker {
	grips := ledger[grip]{}
	return checker{name: "hands", tick: func(p *player) error {
		held := grips.of(r, p)
		for _, d := range p.deeds {
			if d.kind == grabbed || d.kind == released {
				held[d.object.index] = grip{held: d.kind == grabbed, kept: p.kept[d.object.id], claim: d.claim, helping: !d.held, helped: r.tick}
			}
		}
		for _, o := range r.objects {
			g := &held[o.index]
			if err := r.followGrip(p, o, g); err != nil {
				return err
			}
			if g.held && p.handWith(o.id) == nil && !p.kept[o.id] {
				g.held = false
				if err := r.explainLoss(p, o, g); err != nil {
					return err
				}
			}
			g.stealable = g.held && o.on(p).Policy&peer.Stealable != 0
		}
		return nil
	}}
}

// followGrip holds what a peer draws to what its game has in hand, and brings a grip up to date.
func (r *run) followGrip(p *player, o *object, g *grip) error {
	v, drawn := p.picture.view(o)
	holding := p.handWith(o.id) != nil
	var record authority.Record
	if drawn && v.Owner == p.id() {
		is, _ := p.inspect(o.id)
		record = is.Record
	}
	shown := record.Held && v.Held
	if holding {
		g.shared = r.shareable(p, o)
	}
	// It takes a tick to notice that the holder has gone.
	helping := holding && !shown && (g.shared && r.heldByAnother(p, o) || g.helping && !p.ticked)
	switch {
	case !p.world.Ready():
	case shown != holding && !helping:
		return fmt.Errorf("%s is drawn as held: %v, but is in its hand: %v", o.name, shown, holding)
	case (record.Held && !shown) != p.kept[o.id]:
		return fmt.Errorf("%s is kept by its record: %v, but by what the game was told: %v", o.name, !p.kept[o.id], p.kept[o.id])
	}
	switch {
	case helping && !g.helping:
		g.helping, g.helped = true, r.tick
	case shown && g.helping: // it has taken over, with a grab of its own
		g.helping, g.claim, o.grabs = false, record.Claim, append(o.grabs, record.Claim)
	}
	return nil
}

func (r *run) shareable(p *player, o *object) bool {
	return r.scenario.together() && !p.fixed(o) && r.cooperative(p, o)
}

// heldByAnother reports whether a peer knows of another's hold on any of an object's assembly.
func (r *run) heldByAnother(p *player, o *object) bool {
	return slices.ContainsFunc(r.joined(p, o), func(part *object) bool {
		is, _ := p.inspect(part.id)
		return is.Record.Held && is.Record.Owner() != p.id()
	})
}

func (r *run) explainLoss(p *player, o *object, g *grip) error {
	i := slices.IndexFunc(p.events, func(e peer.Event) bool { return e.Kind == peer.Dropped && e.Object == o.id })
	if i < 0 {
		return fmt.Errorf("%s left its hand with no Dropped event", o.name)
	}
	_, drawn := p.picture.view(o)
	taker, mine := p.events[i].Peer, g.claim
	beats := func(c authority.Claim) bool {
		return c.Peer == taker && taker != mine.Peer &&
			(g.stealable || o.on(p).Policy&peer.Stealable != 0 || c.At < mine.At || c.At == mine.At && c.Peer > mine.Peer)
	}
	// What it has made kinematic leaves its hand, though it be made dynamic again at once.
	fixed := func(v revision) bool {
		return v.by == p && v.tick >= p.tickedBefore && v.def.Body.Kind == physics.Kinematic
	}
	switch shared := r.shareable(p, o); {
	case !drawn || p.entered == r.tick || r.thawed(p) || taker == p.id() && (p.misled || o.walksOn(p) || slices.ContainsFunc(o.revisions, fixed)):
		return nil
	case g.helping && (!shared || timeOf(r.tick-g.helped) >= unfelt*9/10):
		return nil
	case shared && g.shared && !g.kept:
		return fmt.Errorf("%s was taken from its hand by %q, though they could both hold it", o.name, r.peerName(taker))
	case slices.ContainsFunc(r.assembly(o), func(part *object) bool { return slices.ContainsFunc(part.grabs, beats) }):
		return nil // a jointed assembly goes to the earliest grab of any of its parts
	}
	return fmt.Errorf("%s was taken from its hand by %q, which had no earlier grab", o.name, r.peerName(taker))
}

// thawed reports whether p has just come out of a freeze that opens its hands.
func (r *run) thawed(p *player) bool {
	slowest := 1 - max(r.scenario.clocks[p.name].drift, 0)
	return timeOf(r.tick-p.tickedBefore).Seconds() >= 0.99*slowest
}
