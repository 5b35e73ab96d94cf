package wire

import "slices"

// Piece is what a writer wrote, kept so that other packets can have it without coding it again.
type Piece struct {
	symbols []symbol
	cost    int
}

// Keep returns what was written since m.
func (c *Coder) Keep(m Mark) Piece {
	return Piece{slices.Clone(c.symbols[m.symbols:]), c.cost - m.cost}
}

// Repeat writes a piece.
func (c *Coder) Repeat(p *Piece) { c.symbols, c.cost = append(c.symbols, p.symbols...), c.cost+p.cost }

// LearntAlike reports whether two baselines of one record would code any other in the same way.
func (b *Baseline) LearntAlike(o *Baseline) bool { return b.course == o.course }

// Touch reads both ends of a piece, which brings it into the cache.
func (p *Piece) Touch() uint64 { return uint64(p.symbols[0].size + p.symbols[len(p.symbols)-1].size) }
