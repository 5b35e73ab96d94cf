package scenario

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

// checkLiveness holds that peers know of each other wherever a chain of
// two-way links joins them, and of nobody who has gone.
func checkLiveness(r *run) checker {
	return checker{name: "liveness", goal: func(ph phase) error {
		for _, p := range r.players {
			links := p.world.Links(nil)
			for _, q := range r.reachable(p)[1:] {
				if r.hubbed && len(r.network.cuts) > 0 {
					break // it depends on which hub serves
				}
				if !slices.ContainsFunc(links, func(l peer.Link) bool { return l.Peer == q.id() }) {
					return blamef(p, "%s counts as missing, though it can be reached", q.name)
				}
			}
			for _, l := range links {
				if q := r.everyone[l.Peer]; q == nil || q.gone && !r.unheardByHub(p) {
					return blamef(p, "%s counts as alive, though it has gone", r.peerName(l.Peer))
				}
			}
			if ph > lull && !p.world.Ready() {
				return blamef(p, "it is not ready")
			}
		}
		return nil
	}}
}

// unheardByHub reports whether a player hears a hub that cannot hear it. Word of who has gone is a
// reliable message, and a link with no acknowledgements repeats its oldest ones for ever.
func (r *run) unheardByHub(p *player) bool {
	for hub := range r.scenario.hubNames {
		if r.network.cuts[[2]string{p.name, hub}] && !r.network.cuts[[2]string{hub, p.name}] {
			return true
		}
	}
	return false
}

// reachable returns p and then the peers that two-way links join it to.
func (r *run) reachable(p *player) []*player {
	found := []*player{p}
	for i := 0; i < len(found); i++ {
		for _, q := range r.players {
			a, b := found[i].name, q.name
			if !r.network.cuts[[2]string{a, b}] && !r.network.cuts[[2]string{b, a}] && !slices.Contains(found, q) {
				found = append(found, q)
			}
		}
	}
	return found
}

// checkAgreement holds that a healed room has the same objects in the same
// hands, and that a quiet one has one live owner and one resting state for
// each, bit for bit.
func checkAgreement(r *run) checker {
	return checker{name: "agreement", goal: func(ph phase) error {
		if ph == lull {
			return nil
		}
		for _, o := range r.objects {
			for _, p := range r.players {
				if err := r.agrees(p, r.players[0], o, ph); err != nil {
					return blame{p, err}
				}
			}
		}
		return nil
	}}
}

func (r *run) agrees(p, q *player, o *object, ph phase) error {
	v, drawn := p.picture.view(o)
	u, other := q.picture.view(o)
	switch {
	case drawn != other:
		return fmt.Errorf("%s exists: %v, but on peer %s: %v", o.name, drawn, q.name, other)
	case !drawn:
		return nil
	case !r.ownerRuns(v):
		return fmt.Errorf("%s is owned by %s", o.name, r.ownerName(v))
	case v.Held != u.Held || v.Held && v.Owner != u.Owner:
		return fmt.Errorf("%s is owned by %s (held: %v), but on peer %s by %s (held: %v)", o.name, r.ownerName(v), v.Held, q.name, r.ownerName(u), u.Held)
	case ph < letGo:
		return nil
	}
	mine, _ := p.inspect(o.id)
	theirs, _ := q.inspect(o.id)
	switch {
	case v.Held || !v.Resting || v.Velocity != geom.Vec3{}:
		return fmt.Errorf("%s is not at rest: it is at %s with velocity %s and spin %s, under the %s",
			o.name, place(v.Position), place(v.Velocity), place(v.Spin), r.describe(mine.Record))
	case mine.Record != theirs.Record:
		return fmt.Errorf("%s has the %s, but on peer %s the %s", o.name, r.describe(mine.Record), q.name, r.describe(theirs.Record))
	case v.State != u.State || v.State != mine.State && !o.walksOn(p):
		return fmt.Errorf("%s rests at %v and is drawn at %v, but on peer %s at %v", o.name, mine.State, v.State, q.name, u.State)
	case o.def.Joint != nil:
		a, both := p.picture.view(r.byID[o.def.Joint.A])
		if b, ok := p.picture.view(r.byID[o.def.Joint.B]); ok && both && a.Owner != b.Owner && !p.fixed(r.byID[a.Object]) && !p.fixed(r.byID[b.Object]) {
			return fmt.Errorf("the ends of %s are owned by %s and %s", o.name, r.ownerName(a), r.ownerName(b))
		}
		return nil
	}
	if body := p.world.Physics().State(p.world.Body(o.id)); body.Position != v.Position {
		return fmt.Errorf("%s is drawn at %v, but its body is at %v", o.name, v.Position, body.Position)
	}
	return nil
}

// checkFacts holds that all peers end with the same facts, each as somebody
// announced it, and that none is lost while its announcer stays.
func checkFacts(r *run) checker {
	same := func(a, b peer.Fact) bool {
		return a.Key == b.Key && a.Peer == b.Peer && a.At == b.At && bytes.Equal(a.Value, b.Value)
	}
	return checker{name: "facts", goal: func(ph phase) error {
		if ph != letGo {
			return nil
		}
		first := r.players[0].world.Facts(nil)
		for _, p := range r.players {
			facts := p.world.Facts(nil)
			for _, f := range facts {
				if !slices.ContainsFunc(first, func(g peer.Fact) bool { return same(f, g) }) {
					return blamef(p, "has the fact %s=%s, which peer %s has not", f.Key, f.Value, r.players[0].name)
				}
				if !slices.ContainsFunc(r.announced, func(a announcement) bool {
					return a.key == f.Key && a.value == string(f.Value) && a.player.id() == f.Peer
				}) {
					return blamef(p, "has the fact %s=%s, which %s never announced", f.Key, f.Value, r.peerName(f.Peer))
				}
			}
			if len(facts) != len(first) {
				return blamef(p, "has %d facts, but peer %s has %d", len(facts), r.players[0].name, len(first))
			}
		}
		for _, a := range r.announced {
			if !a.witnessed && !a.player.gone && r.lasted(a.scene) && !slices.ContainsFunc(first, func(f peer.Fact) bool { return f.Key == a.key }) {
				return blamef(a.player, "the fact %s that it announced is lost", a.key)
			}
		}
		return nil
	}}
}
