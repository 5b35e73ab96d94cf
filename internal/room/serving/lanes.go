package serving

import (
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/room/objects"
)

// laneTime is how long an object stays in a lane after its last change.
const laneTime = 2 * time.Second

// lanes sorts the objects that players are writing by who writes them. Each viewer has a strand
// for each lane, so a lane numbers its few objects itself, and a strand stays small.
type lanes struct {
	*Room
	all    []*lane
	owners mesh.Table[*lane]
	places *objects.Column[place]
	// leaving is told of each object before it leaves its lane.
	leaving func(place, *objects.Object)
}

type lane struct {
	stream.Lane
	peer   *mesh.Peer
	movers []mover // by the lane's slot
	free   []int32
}

// mover is an object in a lane, with what is needed to pace it.
type mover struct {
	object  *objects.Object // nil where free
	slot    int32           // in the table
	wilful  bool
	changed uint64          // the hub's tick
	state   geom.State      // in its record's frame
	edition *stream.Edition // the last that was made, or nil
	guesses [tiers - near]guess
}

// place is where in a lane an object is, if lane is not nil.
type place struct {
	lane *lane
	slot int32
}

func (at place) mover() *mover { return &at.lane.movers[at.slot] }

// newest returns the edition of its record.
func (m *mover) newest() *stream.Edition {
	m.edition = m.edition.Of(&m.object.Record)
	return m.edition
}

func newLanes(r *Room, leaving func(place, *objects.Object)) *lanes {
	return &lanes{Room: r, owners: mesh.NewTable[*lane](r.Roster, mesh.WhileKnown), places: objects.NewColumn[place](r.Table), leaving: leaving}
}

// write notes that an object's record has come from its owner, in a packet of a tick.
func (s *lanes) write(owner *mesh.Peer, tick uint64, o *objects.Object) {
	row := s.owners.Of(owner)
	if *row == nil {
		*row = &lane{Lane: stream.NewLane(s.Table.Space.Grid, owner.ID, owner.Index, owner.Rate), peer: owner}
		s.all = append(s.all, *row)
	}
	l, at := *row, s.places.Get(o)
	if at.lane != l {
		s.remove(o)
		if at = (place{l, int32(len(l.movers))}); len(l.free) > 0 {
			at.slot, l.free = l.free[len(l.free)-1], l.free[:len(l.free)-1]
		} else {
			l.movers = append(l.movers, mover{})
		}
		*s.places.Of(o) = at
	}
	m := at.mover()
	m.object, m.slot, m.changed, m.state, m.wilful, l.Tick = o, o.Slot, s.Local.Tick, o.Shown, o.Wilful(), max(l.Tick, tick)
	if o.Record.Relative() {
		m.state = s.Table.Space.Restore(o.Record.State)
	}
}

// remove takes an object out of its lane, if it is in one.
func (s *lanes) remove(o *objects.Object) {
	if at := s.places.Get(o); at.lane != nil {
		s.leaving(at, o)
		*at.mover(), at.lane.free, *s.places.Of(o) = mover{}, append(at.lane.free, at.slot), place{}
	}
}

// tidy removes what has stopped changing, and tells closed of each lane whose owner has gone.
func (s *lanes) tidy(closed func(*lane)) {
	s.all = slices.DeleteFunc(s.all, func(l *lane) bool {
		for i := range l.movers {
			if m := &l.movers[i]; m.object != nil && m.changed+s.ticks(laneTime) < s.Local.Tick {
				s.remove(m.object)
			}
		}
		if len(l.free) < len(l.movers) {
			return false
		}
		if l.movers, l.free = l.movers[:0], l.free[:0]; l.peer.Live {
			return false
		}
		closed(l)
		*s.owners.Of(l.peer) = nil
		return true
	})
}
