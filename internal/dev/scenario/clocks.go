package scenario

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// clockFaults is what the story has done to a player's clock.
type clockFaults struct {
	misled bool
	slept  bool
	shift  time.Duration
	stray  func(time.Time) time.Time // for the next reading alone
}

func (c *clockFaults) misread(t time.Time) time.Time {
	if t = t.Add(c.shift); c.stray != nil {
		t, c.stray = c.stray(t), nil
	}
	return t
}

func readSleep(a *args, name string) func(*run) {
	length, err := parseSpan(a.word("how long it sleeps"))
	a.check(err)
	return func(r *run) {
		if p := r.player(name); p != nil && r.running(p) {
			r.freeze(name, length)
			p.misled, p.slept, p.shift = true, true, p.shift-timeOf(p.thaws-r.tick)
		}
	}
}

func readJump(a *args) action {
	word := a.word("how far the clock jumps")
	if strings.EqualFold(word, "zero") {
		return func(_ *run, p *player) error {
			p.misled, p.stray = true, func(time.Time) time.Time { return time.Time{} }
			return nil
		}
	}
	by, err := parseDuration(word)
	if a.check(err); by.Abs() > maxSpan {
		a.failf("a clock jumps by at most 24h")
	}
	once := a.flag("once")
	return func(r *run, p *player) error {
		if p.misled = true; once {
			p.stray = func(t time.Time) time.Time { return t.Add(by) }
		} else {
			p.shift += by
		}
		if !slices.ContainsFunc(r.players, func(q *player) bool { return q != p && q.joined < r.tick }) {
			r.leaps += by.Abs()
		}
		return nil
	}
}

// outvoted reports whether a player has the time of sleepers who are most of the others, and no
// fewer than two. When their clocks stood still together, its own looks like the one that ran fast.
func (r *run) outvoted(p *player, within time.Duration) bool {
	sleepers, with := 0, false
	for _, q := range r.players {
		if q != p && q.slept {
			sleepers, with = sleepers+1, with || (q.world.Now()-p.world.Now()).Abs() <= within
		}
	}
	return with && sleepers >= 2 && 2*sleepers > len(r.players)-1
}

// checkTime holds that room time never goes back for a peer that has been ready, unless it is
// outvoted, that no clock makes it leap, and that all come to agree on it.
func checkTime(r *run) checker {
	const fastest, slack, agreed = 1.06, time.Second, 100 * time.Millisecond
	last := map[*player]time.Duration{}
	return checker{name: "time", tick: func(p *player) error {
		now := p.world.Now()
		was, known := last[p]
		if known || p.world.Ready() {
			last[p] = now
		}
		if known && now < was && !r.outvoted(p, agreed) {
			return fmt.Errorf("room time goes back from %v to %v", was, now)
		}
		if passed := r.network.Elapsed(); now > time.Duration(fastest*float64(passed))+slack+r.leaps {
			return fmt.Errorf("room time is %v, though only %v has passed", now, passed)
		}
		return nil
	}, goal: func(ph phase) error {
		for _, p := range r.players {
			if apart := (p.world.Now() - r.players[0].world.Now()).Abs(); ph == letGo && apart > agreed {
				return blamef(p, "room time is %v from that of peer %s", apart, r.players[0].name)
			}
		}
		return nil
	}}
}
