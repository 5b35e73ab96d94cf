package stream

import (
	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
)

// A hub's packet has a passage for each player whose motion it carries, on that player's
// clock. The hub's own section comes last, with the records that are nobody's motion.
//
//	| length | Ann's passage, Ben's passage | the hub's section |
//
// Each record in a passage names the earlier packet that its baseline came in, and is coded
// from nothing else. So its symbols are the same for all who have that baseline, and a hub
// works them out once. This file holds the format, which both ends code with the same calls.

const (
	// MaxLanes bounds a lane's number.
	MaxLanes = 512
	// maxBack is how many packets ago a baseline, or word of whose a lane is, may have come.
	maxBack = 1024
)

// passage is the state of coding one.
type passage struct {
	coder wire.Coder
	model *wire.Model
	owner authority.PeerID

	records int
	// These are of the record before.
	slot       int32
	back, tick uint64
	// Records without a baseline learn from each other, and any other stands alone.
	firsts, alone wire.Context
	anyFirst      bool
}

// passageEnd bounds the cost of ending a passage, and the last of them.
const passageEnd = 12 * wire.Byte

// another codes whether a passage follows.
func (p *passage) another(does bool) bool { return p.coder.Flag(does, 15, 16) }

// head codes a lane's number and, unless the owner is zero, whose it is.
func (p *passage) head(number int, owner authority.PeerID, rate int) (int, authority.PeerID, int) {
	c := &p.coder
	n := c.Number(uint64(number), 6)
	if n >= MaxLanes {
		c.Fail()
	}
	if !c.Flag(owner != 0, 1, 32) {
		return int(n % MaxLanes), 0, 0
	}
	owner, r := authority.PeerID(c.Bits(uint64(owner), 64)), c.Number(uint64(rate), 7)
	if owner == 0 || r < proto.MinTickRate || r > proto.MaxTickRate {
		c.Fail()
	}
	return int(n % MaxLanes), owner, int(r)
}

func (p *passage) begin(m *wire.Model, owner authority.PeerID) {
	p.model, p.owner, p.records, p.tick, p.anyFirst = m, owner, 0, 0, false
}

// more codes whether another record follows. There is always a first.
func (p *passage) more(does bool) bool { return p.records == 0 || p.coder.Flag(does, 3, 4) }

// place codes a record's slot, and how many packets back its baseline is, or 0 if it has none.
func (p *passage) place(slot int32, back uint64) (int32, uint64) {
	c := &p.coder
	if p.records > 0 && c.Flag(slot > p.slot, 7, 8) {
		slot = p.slot + 1 + int32(c.Number(uint64(slot-p.slot-1), 0))
	} else {
		slot = int32(c.Number(uint64(slot), 2))
	}
	if p.records == 0 || !c.Flag(back == p.back, 1, 2) {
		p.back = c.Number(back, 4)
	}
	p.slot, p.records = slot, p.records+1
	return p.slot, p.back
}

// time codes the tick of a record, given that of its baseline.
func (p *passage) time(tick, since uint64) {
	if p.records == 1 || !p.coder.Flag(tick == p.tick, 7, 8) {
		p.tick = since + p.coder.Number(tick-since, 5)
	}
}

// end codes the tick of the passage itself: that of the player's newest packet.
func (p *passage) end(tick uint64) uint64 {
	if tick = p.tick + p.coder.Number(tick-p.tick, 0); tick > proto.MaxTick {
		p.coder.Fail()
	}
	return tick
}

// first codes a record that has no baseline.
func (p *passage) first(out *wire.Baseline) {
	if !p.anyFirst {
		p.firsts.Begin(p.model, &p.coder, &blank.words, p.owner, 0, p.tick)
	}
	p.firsts.First(out)
	p.anyFirst, p.tick = true, out.Tick()
}

// against codes a record that has one.
func (p *passage) against(base, out *wire.Baseline) {
	c := &p.coder
	if c.Flag(out.SameMeta(&base.Record), 3, 4) {
		mode := c.Uniform(int(p.model.BestMode(base, &out.Record)), wire.Modes)
		p.model.Follow(c, base, wire.Mode(mode), p.tick, out)
		return
	}
	p.alone.Begin(p.model, c, &blank.words, p.owner, 0, p.tick)
	p.alone.Change(base, 0, nil, out)
}
