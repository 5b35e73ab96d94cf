package scenario

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/peer"
)

// checkEvents holds Spawned and Despawned, and Gained and Lost, to alternate
// and to match what is drawn.
func checkEvents(r *run) checker {
	type told struct{ exists, ours bool }
	heard := ledger[told]{}
	return checker{name: "events", tick: func(p *player) error {
		known := heard.of(r, p)
		for _, e := range p.events {
			o := r.byID[e.Object]
			// A sender is told when an object goes before its messages arrive.
			undelivered := o != nil && errors.Is(e.Err, peer.ErrNotFound) && (r.removed(o) || o.def.Policy&peer.Personal != 0 || p.entered != never)
			// The invariant of scenes judges reports of a partial room.
			if e.Kind == peer.Problem && !undelivered && !errors.Is(e.Err, peer.ErrPartial) {
				return fmt.Errorf("an honest room reports a problem: %w", e.Err)
			} else if o == nil {
				continue
			}
			k, fits := &known[o.index], true
			switch e.Kind {
			case peer.Spawned:
				fits, k.exists = !k.exists, true
			case peer.Despawned:
				fits, k.exists = k.exists && !k.ours, false
			case peer.Gained:
				fits, k.ours = k.exists && !k.ours, true
			case peer.Lost:
				fits, k.ours = k.ours, false
			}
			if !fits {
				return fmt.Errorf("%v for %s comes out of turn", e.Kind, o.name)
			}
		}
		ready := p.world.Ready()
		for _, o := range r.objects {
			v, drawn := p.picture.view(o)
			if is := (told{drawn, drawn && ready && v.Owner == p.id()}); is != known[o.index] {
				return fmt.Errorf("%s is %+v by its events, but %+v as drawn", o.name, known[o.index], is)
			}
		}
		return nil
	}}
}

// checkExistence holds that only a despawn removes an object, and for good.
func checkExistence(r *run) checker {
	// A joiner that finds nobody for this long starts a room of its own.
	const patience = 4900 * time.Millisecond
	buried := ledger[int]{}      // the tick at which it went, plus one
	started := map[*player]int{} // the tick of its first Ready
	restarted := false           // some peer has started from nothing

	// welcome checks the first frame of a joiner against those who were there.
	welcome := func(p *player) error {
		var hosts, fellows []*player
		for q, since := range started {
			if since < p.joined && q.picture.tick >= p.joined {
				hosts = append(hosts, q)
			} else if q != p && since >= p.joined && q.joined < p.joined {
				fellows = append(fellows, q)
			}
		}
		stayed := slices.ContainsFunc(hosts, func(q *player) bool { return !q.gone && q.thaws < p.joined })
		restarted = restarted || len(r.checkpoints) > 0 || !stayed || timeOf(r.tick-p.joined) > patience
		for _, o := range r.objects {
			// A joiner has only its hub's word.
			unaware := func(q *player) bool {
				at := buried.of(r, q)[o.index]
				return at == 0 || at > p.joined || r.hubbed && max(r.handover, r.troubled[q]) >= at
			}
			// One that began to join earlier may have been given it before the despawn, and passed it on.
			hadIt := func(q *player) bool { _, has := q.picture.view(o); return has || buried.of(r, q)[o.index] != 0 }
			if _, drawn := p.picture.view(o); drawn && !restarted && !slices.ContainsFunc(hosts, unaware) && !slices.ContainsFunc(fellows, hadIt) {
				return fmt.Errorf("draws %s, which everyone had seen despawned before it joined", o.name)
			}
		}
		return nil
	}

	return checker{name: "existence", tick: func(p *player) error {
		gone := buried.of(r, p)
		for _, o := range r.objects {
			_, drawn := p.picture.view(o)
			_, was := p.before.view(o)
			switch {
			case p.entered == r.tick:
				gone[o.index] = 0 // the invariant of scenes says what must come back
			case o.def.Policy&peer.Personal != 0 && !o.despawned:
			case o.def.Policy&peer.Personal != 0 && o.spawner != p: // hidden or despawned, it cannot tell
			case drawn && gone[o.index] != 0:
				return fmt.Errorf("%s is back from the dead", o.name)
			case was && !drawn && !r.removed(o):
				return fmt.Errorf("%s has vanished, and nobody despawned it", o.name)
			case was && !drawn:
				gone[o.index] = r.tick + 1
			}
		}
		if _, known := started[p]; known || !p.world.Ready() {
			return nil
		}
		if started[p] = r.tick; p.joined < 0 {
			started[p] = never
			return nil
		}
		return welcome(p)
	}, end: func() error {
		p := r.players[0] // all agree by now
		for _, o := range r.objects {
			_, drawn := p.picture.view(o)
			maker := o.spawner == nil || !o.spawner.gone
			if !drawn && maker && !r.removed(o) && (r.lasted(o.scene) || o.def.Policy&peer.Personal != 0) {
				return fmt.Errorf("%s is lost, and nobody despawned it", o.name)
			}
			if drawn && !maker && o.def.Policy&peer.Personal != 0 {
				return fmt.Errorf("%s has outlasted its player", o.name)
			}
		}
		return nil
	}}
}

// removed reports whether an object has been despawned or has broken, on any peer.
func (r *run) removed(o *object) bool { return o.broken || r.despawned(o) }

// despawned reports whether some peer despawned an object, or an end of a joint, or
// whether it is a piece that an earlier replacement does away with.
func (r *run) despawned(o *object) bool {
	j := o.def.Joint
	return o.despawned || o.set != nil && o.set.outdone() || j != nil && (r.byID[j.A].despawned || r.byID[j.B].despawned)
}
