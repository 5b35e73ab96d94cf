package stream

import (
	"slices"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/proto/wire"
)

// Lane is the records that one player is writing, as a hub has them. All its links share it.
type Lane struct {
	Owner authority.PeerID
	// Number is below MaxLanes. Another lane may have it a minute after this one's last use.
	Number int
	Rate   int
	Tick   uint64 // of the owner's newest packet that had any

	model wire.Model
}

// NewLane returns a player's lane.
func NewLane(g *wire.Grid, owner authority.PeerID, number, rate int) Lane {
	return Lane{Owner: owner, Number: number, Rate: rate, model: wire.NewModel(g, float64(rate))}
}

// Edition is a record of a lane's that is to be sent. Links that are given the same editions
// come to have the same baselines, and it is coded once against each.
type Edition struct {
	tick    uint64
	codings []coding
	few     [3]coding // the first codings, which thereby come into the cache with the rest
	record  wire.Record
}

// coding is an edition against one baseline, or none. A baseline is never changed, and lasts
// while any link goes by it.
type coding struct {
	from, to *wire.Baseline
	since    uint64 // the tick of from
	piece    wire.Piece
}

// Of returns e, which may be nil, if that is an edition of a record, and otherwise a new one.
func (e *Edition) Of(r *wire.Record) *Edition {
	if e != nil && e.record == *r {
		return e
	}
	e = &Edition{record: *r, tick: r.Tick()}
	e.codings = e.few[:0]
	return e
}

// against returns its coding against a baseline, or nil.
func (e *Edition) against(base *wire.Baseline) *coding {
	for i := 0; i < len(e.codings) && base != nil; i++ {
		if e.codings[i].from == base {
			return &e.codings[i]
		}
	}
	return nil
}

// write writes it against a baseline, which may be nil, and returns the one that it makes.
func (e *Edition) write(p *passage, base *wire.Baseline) *wire.Baseline {
	if c := e.against(base); c != nil {
		p.time(e.tick, c.since)
		p.coder.Repeat(&c.piece)
		return c.to
	}
	c, out := coding{from: base}, wire.Baseline{Record: e.record}
	if base == nil {
		p.first(&out)
	} else {
		c.since = base.Tick()
		p.time(e.tick, c.since)
		start := p.coder.Mark()
		p.against(base, &out)
		c.piece = p.coder.Keep(start)
	}
	// Links whose baselines have parted, by a loss, come together again as soon as they are alike.
	if i := slices.IndexFunc(e.codings, func(c coding) bool { return c.to.LearntAlike(&out) }); i < 0 {
		c.to = new(out)
	} else if c.to = e.codings[i].to; base == nil {
		return c.to
	}
	e.codings = append(e.codings, c)
	return c.to
}
