package serving

import (
	"time"

	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
)

const (
	// silentAfter is how long a player may be unheard before the others stop feeling its hands.
	silentAfter = 350 * time.Millisecond
	// A player's times are told again once they are out by timeSlack, or its trip by tripSlack,
	// but no oftener than retellEvery.
	timeSlack, tripSlack, retellEvery = 2 * time.Millisecond, 10 * time.Millisecond, 500 * time.Millisecond
)

// Presence tells each player who else is here. It speaks only of changes, so a quiet room
// costs the same whatever its size.
type Presence struct {
	*Views
	told mesh.Table[presence]
}

type presence struct {
	proto.Presence
	at time.Duration
}

// NewPresence returns the presence of a room's players.
func NewPresence(v *Views) *Presence {
	return &Presence{v, mesh.NewTable[presence](v.Roster, mesh.WhileKnown)}
}

// Tick tells of what has changed.
func (s *Presence) Tick() {
	for _, p := range s.Roster.Peers {
		if p.Hub || p.Tick == 0 {
			continue
		}
		was, now := s.told.Of(p), s.Local.Now
		is := proto.Presence{
			ID: p.ID, Live: p.Live, Ready: p.Ready, Silent: !p.HeardSince(now - silentAfter), Gone: p.Shut(),
			Rate: p.Rate, Tick: p.Tick, RoomOffset: p.RoomOffset(), Trip: min(p.OneWay(), time.Minute),
		}
		drifted := p.Live && ((is.RoomOffset-was.RoomOffset).Abs() > timeSlack || (is.Trip-was.Trip).Abs() > tripSlack) && now-was.at >= retellEvery
		if !drifted && is.ID == was.ID && is.Live == was.Live && is.Ready == was.Ready && is.Silent == was.Silent && is.Gone == was.Gone {
			continue
		}
		if was.Live && !is.Live {
			s.Left()
		}
		*was = presence{is, now}
		// One who has yet to ask for a new scene still goes by what it was told in the last.
		for _, to := range s.Roster.Peers {
			if s.Roster.Duty.Serving && to.Open() && to != p && !to.Hub {
				s.Outbox.Request(to, is)
			}
		}
	}
}

// Introduce tells a player of all the others.
func (s *Presence) Introduce(to *mesh.Peer) {
	for _, p := range s.Roster.Peers {
		if told := s.told.Of(p); told.ID != 0 && p != to && !to.Hub {
			s.Outbox.Request(to, told.Presence)
		}
	}
	if !to.Hub {
		s.Outbox.Request(to, proto.Meet{})
	}
}
