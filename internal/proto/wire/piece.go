package wire

// Piece is what a writer wrote, kept so that other packets can have it without coding it again.
type Piece struct {
	symbols []symbol
	cost    int
}

// Keep makes p what was written since m.
func (c *Coder) Keep(p *Piece, m Mark) {
	p.symbols, p.cost = append(p.symbols[:0], c.symbols[m.symbols:]...), c.cost-m.cost
}

// Repeat writes a piece.
func (c *Coder) Repeat(p *Piece) { c.symbols, c.cost = append(c.symbols, p.symbols...), c.cost+p.cost }
