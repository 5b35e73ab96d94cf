package scenario

import (
	"context"
	"time"
)

const longestWarmUp = 120 // seconds

// warmUp connects and synchronises the first peers, and stops just short of
// tick 0. It takes whole seconds, so that the peers' ticks fall on the story's.
func (r *run) warmUp(ctx context.Context) bool {
	r.setNetwork(true)
	r.tick = -tickRate
	r.startInvariants()
	for _, name := range r.scenario.peers {
		r.join(name)
	}
	for second := 0; second == 0 || !r.connected(); second++ {
		if second == longestWarmUp {
			r.failf("warm-up", nil, "the peers did not connect in %v on this network", longestWarmUp*time.Second)
		}
		if ctx.Err() != nil || len(r.result.Failures) > 0 {
			return false
		}
		r.idleSecond()
	}
	// Clocks settle, and the scene's objects get their first owners.
	for i := 0; i == 0 || i < longestWarmUp && !r.owned(); i++ {
		r.idleSecond()
	}
	r.setNetwork(false)
	return true
}

func (r *run) setNetwork(gentle bool) {
	r.network.gentle = gentle
	for _, set := range r.scenario.network {
		set(r.network)
	}
}

func (r *run) idleSecond() {
	for r.tick = -tickRate; r.tick < 0; r.advance() {
		for _, p := range r.players {
			r.update(p)
		}
		r.checkInvariants()
	}
}

func (r *run) owned() bool {
	for _, p := range r.players {
		for _, v := range p.picture.views {
			if v.Owner == 0 || !v.Resting {
				return false
			}
		}
	}
	return true
}

func (r *run) connected() bool {
	for _, p := range r.players {
		if !p.world.Ready() || len(p.world.Links(nil)) < len(r.players)-1 {
			return false
		}
	}
	return true
}
