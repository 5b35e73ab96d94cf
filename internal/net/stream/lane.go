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

	model    wire.Model
	record   func(slot int32) *wire.Record
	editions []edition // by slot
}

// edition is a slot's newest record, in each way that it has been coded for a passage of one tick.
type edition struct {
	record  wire.Record
	tick    uint64
	codings []coding
}

// coding is a record against one baseline, or none. A baseline is never changed, and lasts
// while any link goes by it.
type coding struct {
	from, to *wire.Baseline
	piece    wire.Piece
}

// NewLane returns a player's lane. record returns the newest of a slot, which is a small number.
func NewLane(g *wire.Grid, owner authority.PeerID, number, rate int, record func(slot int32) *wire.Record) Lane {
	return Lane{Owner: owner, Number: number, Rate: rate, model: wire.NewModel(g, float64(rate)), record: record}
}

// write writes a slot's record against a baseline, which may be nil, and returns the one that it makes.
func (l *Lane) write(p *passage, slot int32, base *wire.Baseline) *wire.Baseline {
	e := l.edition(slot)
	known := slices.IndexFunc(e.codings, func(c coding) bool { return c.from == base })
	if known >= 0 && base != nil {
		p.coder.Repeat(&e.codings[known].piece)
		return e.codings[known].to
	}
	out, start := wire.Baseline{Record: e.record}, p.coder.Mark()
	if base == nil {
		p.first(&out)
	} else {
		p.against(base, &out)
	}
	if known >= 0 {
		return e.codings[known].to
	}
	// Links whose baselines have parted, by a loss, come together again as soon as they are alike.
	var to *wire.Baseline
	if i := slices.IndexFunc(e.codings, func(c coding) bool { return *c.to == out }); i >= 0 {
		to = e.codings[i].to
	} else {
		to = new(out)
	}
	e.codings = slices.Grow(e.codings, 1)[:len(e.codings)+1]
	c := &e.codings[len(e.codings)-1]
	c.from, c.to = base, to
	p.coder.Keep(&c.piece, start)
	return to
}

func (l *Lane) edition(slot int32) *edition {
	if short := int(slot) + 1 - len(l.editions); short > 0 {
		l.editions = append(l.editions, make([]edition, short)...)
	}
	e := &l.editions[slot]
	if r := l.record(slot); e.tick != l.Tick || e.record != *r {
		e.record, e.tick, e.codings = *r, l.Tick, e.codings[:0]
	}
	return e
}
