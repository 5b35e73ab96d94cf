package stream

import "github.com/batonphys/baton/internal/proto/wire"

// A hub reads each record through a chain of pointers, and little of that is in the cache. Writing
// a packet would wait for each in turn. These short loops ask for a whole packet's at once.
//
//	strand -> cell -> edition -> coding -> symbols

// usualRecord is about the least that a record costs.
const usualRecord = 9 * wire.Byte

// preloader brings what a packet is likely to need into the cache. It changes no result.
type preloader struct {
	cells []*cell
	sum   uint64 // of what was read, or the compiler would not read it
}

func (p *preloader) preload(due []*strand, room int) {
	p.cells = p.cells[:0]
	for i := 0; i < len(due) && len(p.cells) < room/usualRecord; i++ {
		s := due[i]
		for _, slot := range s.queue[:min(len(s.queue), room/usualRecord)] {
			p.cells = append(p.cells, &s.cells[slot])
		}
	}
	sum := p.sum
	for _, c := range p.cells {
		sum += c.last
	}
	for _, c := range p.cells {
		e := c.edition
		sum += e.tick + e.few[1].since + e.few[2].since
	}
	for _, c := range p.cells {
		if known := c.edition.against(c.base); known != nil {
			sum += known.piece.Touch()
		} else if c.base != nil {
			sum += c.base.ID.Counter + c.base.Spec + c.edition.record.Spec
		}
	}
	p.sum = sum
}
