package scenario

import (
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

// deepest is how many carriers an object may ride on, one on another.
const deepest = 8

// carriers returns an object and then what it rides on, in turn. A ring is cut short.
func (p *player) carriers(o peer.ObjectID) []peer.ObjectID {
	var chain []peer.ObjectID
	for ; o != (peer.ObjectID{}) && !slices.Contains(chain, o); o = p.world.Carrier(o) {
		chain = append(chain, o)
	}
	return chain
}

// tows reports whether, on a peer, an object is another or moves it, through joints and carriers.
func (r *run) tows(p *player, o *object, other peer.ObjectID) bool {
	towed := []*object{o}
	for i := 0; i < len(towed); i++ {
		joined := r.joined(p, towed[i])
		for _, next := range r.objects {
			if !slices.Contains(towed, next) && (slices.Contains(joined, next) || slices.Contains(p.carriers(next.id), towed[i].id)) {
				towed = append(towed, next)
			}
		}
	}
	return slices.ContainsFunc(towed, func(by *object) bool { return slices.Contains(p.carriers(other), by.id) })
}

func readAttach(a *args) action {
	name, to := a.object(), a.knownThing(required(a, "to", parseText))
	seat, seated := lookup(a, "at", parseVector)
	within, limited := lookup(a, "within", parsePositive)
	a.noteSling() // a carrier may spin
	if a.scenario.reach += seat.Len(); name == to {
		a.failf("an object cannot ride on itself")
	}
	return onObject(name, needing(free, func(r *run, p *player, o peer.ObjectID) error {
		carrier := r.idOf(to)
		load, drawn := p.world.View(o, p.drawnAt)
		under, there := p.world.View(carrier, p.drawnAt)
		if !drawn || !there || len(p.carriers(carrier)) > deepest || r.tows(p, r.byID[o], carrier) {
			return nil
		}
		at := upright(seat)
		if !seated {
			at = under.Inverse().Mul(load.Pose)
		}
		if limited && at.Position.Len() > within {
			return nil
		}
		err := r.callNewer(p, "Attach", func() error { return p.world.Attach(o, carrier, at) })
		if err == nil {
			r.byID[o].attached = true
			p.stopDriving(o)
			r.did(p, o, touched)
		}
		return err
	}))
}

func readDetach(a *args) action {
	return onObject(a.object(), needing(free, func(r *run, p *player, o peer.ObjectID) error {
		err := r.callNewer(p, "Detach", func() error { return p.world.Detach(o) })
		if err == nil {
			r.did(p, o, touched)
		}
		return err
	}))
}

// glideTime is how long a World may take over the last of a Move, whose ticks are out of step with the frames.
const glideTime = 500 * time.Millisecond

// drive is a kinematic object that a player's game moves in each frame.
type drive struct {
	object   *object
	way      path
	rotation geom.Quat
}

func readMove(a *args) action {
	name, to, over := a.object(), a.point("to"), required(a, "over", parseSpan)
	a.noteSling() // after a freeze, or against another player, it jumps in one tick
	return onObject(name, needing(free, func(r *run, p *player, o peer.ObjectID) error {
		if v, drawn := p.world.View(o, p.drawnAt); drawn {
			p.stopDriving(o)
			p.drives = append(p.drives, drive{r.byID[o], path{v.Position, to, r.now(), over}, v.Rotation})
		}
		return nil
	}))
}

func (p *player) stopDriving(o peer.ObjectID) {
	p.drives = slices.DeleteFunc(p.drives, func(d drive) bool { return d.object.id == o })
}

// moveDriven moves each for the coming frame. One that has arrived, or is refused, is done with.
func (r *run) moveDriven(p *player) {
	p.drives = slices.DeleteFunc(p.drives, func(d drive) bool {
		at := d.way.at(r.now())
		err := p.world.Move(d.object.id, geom.Pose{Position: at, Rotation: d.rotation})
		if err == nil {
			p.goesOn(d.object, glideTime)
		}
		r.settle(p, d.object.excuse(p, err))
		return err != nil || at == d.way.to
	})
}
