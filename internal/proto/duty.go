package proto

import "encoding/binary"

// Duty is what a status says about hubs. Only a peer whose room has one sends it.
type Duty struct {
	// Serving says that the sender is the room's hub, and no standby. Of two that say so, the
	// one with the higher Term is, and then the one with the higher id.
	Serving bool
	Term    uint64
	// Retiring says that a hub wants another to serve, and Guarded that it has a rule.
	Retiring, Guarded bool
	// Adrift says that no hub serves a player.
	Adrift bool
}

const isServing, isRetiring, isGuarded, isAdrift byte = 1 << 0, 1 << 1, 1 << 2, 1 << 3

func (d Duty) append(b []byte) []byte {
	flags := flagIf(d.Serving, isServing) | flagIf(d.Retiring, isRetiring) | flagIf(d.Guarded, isGuarded) | flagIf(d.Adrift, isAdrift)
	return binary.AppendUvarint(append(b, flags), d.Term)
}

func (c *cursor) duty() Duty {
	flags := c.u8()
	d := Duty{flags&isServing != 0, c.uvarint(), flags&isRetiring != 0, flags&isGuarded != 0, flags&isAdrift != 0}
	c.bad = c.bad || d.Term > 1<<48
	return d
}
