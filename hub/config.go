package hub

import (
	"cmp"
	"fmt"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/net/rendezvous"
	"github.com/batonphys/baton/peer"
)

const (
	// MaxPlayers is the most players in a room.
	MaxPlayers = rendezvous.MaxPlayers
	// TickRate is how many times a second to call [Room.Tick]. A [Server] does that itself.
	TickRate = mesh.HubRate
)

// Config says how a room is served. The zero value works.
type Config struct {
	// Range is how many metres a player sees, unless its viewpoint has a radius. The default is 64 m.
	// It saves bytes, and keeps no secret: a player may ask for more.
	Range float32
	// Near is the distance within which motion is most exact. The default is 6 m. It is coarser
	// beyond that, and again beyond twice and four times as far.
	Near float32
	// Rule says who may see what. With none, all may see all.
	Rule Rule
	// NoDirect stops players who are side by side from linking to each other, and so from
	// learning each other's addresses. Under a Rule they never link.
	NoDirect bool
	// Limits bound each player.
	Limits Limits
}

// Limits bound what one player costs a hub and the others. A zero field takes its default.
type Limits struct {
	// Download is what it is sent, in bits a second on the wire; the default is 440,000.
	// A join, or a save that it fetches, goes as fast as the path allows.
	Download int
	// MessageBytes is the bytes a second that are read of its reliable messages, and again of its
	// unreliable ones, and of its properties and definitions; the default is 32 KiB. The
	// largest message may come at once.
	MessageBytes int
	// Objects is how many of those that it has spawned may exist; the default is 32,768.
	Objects int
}

// minDownload leaves room for motion beside a link's heartbeats.
const minDownload = 64_000

func (c Config) withDefaults() (Config, error) {
	l := &c.Limits
	c.Range, c.Near = cmp.Or(c.Range, 64), cmp.Or(c.Near, 6)
	l.Download, l.MessageBytes, l.Objects = cmp.Or(l.Download, 440_000), cmp.Or(l.MessageBytes, 32<<10), cmp.Or(l.Objects, 1<<15)
	switch {
	case !(c.Range > 0 && c.Near > 0) || !geom.V(c.Range, c.Near, 0).Finite():
		return c, fmt.Errorf("%w: a range of %v and a near distance of %v; both must be finite and above zero", peer.ErrInvalid, c.Range, c.Near)
	case l.Download < minDownload:
		return c, fmt.Errorf("%w: a download of %d bits a second; use %d or more", peer.ErrInvalid, l.Download, minDownload)
	case l.MessageBytes < 1<<10:
		return c, fmt.Errorf("%w: %d bytes of messages a second; use 1024 or more", peer.ErrInvalid, l.MessageBytes)
	case l.Objects < 0:
		return c, fmt.Errorf("%w: the limit on a player's objects is negative", peer.ErrInvalid)
	}
	return c, nil
}
