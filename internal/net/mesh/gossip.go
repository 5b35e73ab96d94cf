package mesh

import (
	"time"

	"github.com/batonphys/baton/internal/proto"
)

// A status rides on a data packet a few times a second. It names the set of
// peers that its sender hears. Peers that hear the same set have nothing to
// tell each other, so reports of who is alive go only to those that differ.
const (
	// StatusEvery is the usual time between statuses.
	StatusEvery = 200 * time.Millisecond
	// reportFor is how long a missing or departed peer is still reported.
	reportFor = 3 * time.Second
)

// gossip is what a peer says, or is said, to hear.
type gossip struct {
	hears      uint64 // by our bits
	hearsTick  uint64 // its tick when it did
	hearsAt    time.Duration
	hearsHash  uint32
	differedAt time.Duration // when that last changed
	statusAt   time.Duration // when we last sent it ours
	statusTick uint64        // of the newest that it sent us
	goneAt     time.Duration
	told       proto.Duty // what our last status said
}

func (g *gossip) setHears(set, tick uint64, at time.Duration) {
	if tick > g.hearsTick {
		g.hears, g.hearsTick, g.hearsAt = set, tick, max(g.hearsAt, at)
	}
}

// differs reports whether a peer may hear another set than we do.
func (r *Roster) differs(p *Peer) bool { return r.gossips(p) && p.hearsHash != r.heardHash }

func (r *Roster) statusDue(p *Peer) bool {
	now := r.local.Now
	if p.told != r.Duty {
		return true
	}
	if r.differs(p) && now-max(r.heardAt, p.differedAt) < MissingAfter || p.Live && !p.Ready {
		return now-p.statusAt >= StatusEvery/4
	}
	return now-p.statusAt >= StatusEvery-r.local.Period
}

// tell fills in whom we hear, in a status for a peer.
func (r *Roster) tell(s *proto.Status, to *Peer) {
	now := r.local.Now
	to.statusAt, to.told, s.Duty, s.HeardHash = now, r.Duty, r.Duty, r.heardHash
	if s.HasReports = r.differs(to); !s.HasReports {
		return
	}
	listed := make([]*Peer, 0, proto.MaxReports)
	for _, live := range [...]bool{true, false} {
		for _, p := range r.Peers {
			recent := now-p.advanced < reportFor || p.gone && now-p.goneAt < reportFor
			if p.Live == live && recent && !p.refused && !p.Hub && len(listed) < proto.MaxReports {
				listed = append(listed, p)
			}
		}
	}
	indexed := func(set uint64) uint64 {
		out := set >> maxPeers
		for i, p := range listed {
			if set&p.bit != 0 {
				out |= 2 << i
			}
		}
		return out
	}
	s.Hears = indexed(r.heard)
	for _, p := range listed {
		s.Reports = append(s.Reports, proto.Report{
			ID: p.ID, Ready: p.Ready, Gone: p.gone, Tick: p.Tick, HearsTick: p.hearsTick, Hears: indexed(p.hears), Age: min(now-p.advanced, reportFor),
		})
	}
}

// hear takes a status that p sent at its given tick.
func (r *Roster) hear(p *Peer, s *proto.Status, tick uint64) {
	now := r.local.Now
	if p.Duty, p.hasDuty, p.term = s.Duty, true, s.Duty.Term; !r.gossips(p) {
		return
	}
	if p.hearsHash != s.HeardHash {
		p.hearsHash, p.differedAt = s.HeardHash, now
	}
	if !s.HasReports {
		if s.HeardHash == r.heardHash {
			p.setHears(r.heard, tick, now)
		} else {
			// It hears a set that we used to, and so hears us. Unless we take that
			// up, our news of the difference may go by a dead route for ever.
			p.setHears(p.hears|selfBit, tick, now)
		}
		return
	}
	var about [proto.MaxReports]*Peer
	for i, report := range s.Reports {
		if about[i] = r.Peer(report.ID); !p.Watcher {
			about[i] = r.know(report.ID, maxHeardOf)
		}
	}
	ours := func(indexed uint64) uint64 {
		set := (indexed & 1) * p.bit
		for i, report := range s.Reports {
			switch {
			case indexed&(2<<i) == 0:
			case report.ID == r.local.Self:
				set |= selfBit
			case about[i] != nil:
				set |= about[i].bit
			}
		}
		return set
	}
	p.setHears(ours(s.Hears), tick, now)
	for i, report := range s.Reports {
		q := about[i]
		if q == nil || q == p || q.Hub || p.Watcher {
			continue
		}
		q.advance(report.Tick, report.Ready, now-report.Age)
		q.setHears(ours(report.Hears), report.HearsTick, now-report.Age)
		// To say that it has gone for good would be as good as a kick.
		if report.Gone && !q.gone && r.TakesKick(p, q.ID) {
			q.gone, q.goneAt = true, now
		}
	}
}
