package lockstep

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"time"

	"github.com/batonphys/baton/peer"
)

// The limits of a [Config], and of a game's state.
const (
	MaxInputSize = 64
	MaxDelay     = 32
	MaxWindow    = 64
	// MaxState bounds what [Game.MarshalBinary] returns.
	MaxState = 16 << 20
)

// Errors wrap these, or [peer.ErrInvalid], with their cause.
var (
	// ErrNoMajority means that too few players are in reach to go on without the rest.
	ErrNoMajority = errors.New("lockstep: no majority")
	// ErrTied means that exactly half are: see [Match.PlayOn].
	ErrTied = errors.New("lockstep: half of the players are missing")
	// ErrDiverged means that the same inputs gave another state.
	ErrDiverged = errors.New("lockstep: the state diverged")
)

// Config configures a [Match]. The zero value works. Peers must have the same
// Game, TickRate and InputSize, and may differ in the rest.
type Config struct {
	// Game names the game and its version. Peers with another do not play with us.
	Game string
	// TickRate is the ticks a second, up to 1,000. The default is the room's.
	TickRate int
	// InputSize is the bytes in one player's input. The default is 8.
	InputSize int

	// Delay is the ticks by which our input is put off, to give it time to arrive.
	Delay int
	// Window is the most ticks that may run on guessed inputs. Zero is classic
	// lockstep, which waits for every input and never rolls back.
	Window int
	// SendRate caps our messages a second to each peer. The default is 60.
	SendRate int
	// Patience is how long a player who is still in the room may hold the match
	// up, before the others go on alone. The default is 5 s.
	Patience time.Duration

	// Players is how many must gather before a match begins. The default is 2.
	Players int
	// Seed seeds [Tick.Rand] if we begin the match. Zero picks one.
	Seed uint64
	// Record, if not nil, is written the match for a [Playback], twice a second and
	// from within Update.
	Record io.Writer
}

func (c Config) resolve(roomRate int) (Config, error) {
	c.TickRate, c.InputSize = cmp.Or(c.TickRate, roomRate), cmp.Or(c.InputSize, 8)
	c.SendRate, c.Players, c.Patience = cmp.Or(c.SendRate, 60), cmp.Or(c.Players, 2), cmp.Or(c.Patience, 5*time.Second)
	for _, f := range []struct {
		name             string
		value, low, high int
	}{
		{"TickRate", c.TickRate, 1, 1000}, {"InputSize", c.InputSize, 1, MaxInputSize},
		{"Delay", c.Delay, 0, MaxDelay}, {"Window", c.Window, 0, MaxWindow},
		{"SendRate", c.SendRate, 5, 1000}, {"Players", c.Players, 1, peer.MaxPeers},
	} {
		if f.value < f.low || f.value > f.high {
			return c, fmt.Errorf("%w: %s is %d; use %d to %d", peer.ErrInvalid, f.name, f.value, f.low, f.high)
		}
	}
	if c.Patience < time.Second {
		return c, fmt.Errorf("%w: Patience is %v; use a second or more", peer.ErrInvalid, c.Patience)
	}
	return c, nil
}

// fingerprint covers what peers must have alike, the protocol included.
func (c Config) fingerprint() uint32 {
	return crc32.ChecksumIEEE(fmt.Appendf(nil, "%d %d %d %s", protocolVersion, c.TickRate, c.InputSize, c.Game))
}

func (c Config) checkInput(input []byte) error {
	if len(input) > c.InputSize {
		return fmt.Errorf("%w: an input of %d bytes, where InputSize is %d", peer.ErrInvalid, len(input), c.InputSize)
	}
	return nil
}
