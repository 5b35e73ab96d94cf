package predict

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// The limits of an [Input], and of a game's state.
const (
	MaxInputSize = 64
	MaxActions   = 32
	// MaxState bounds what [Game.AppendState] appends. A state over about 900
	// bytes takes several packets, and is lost with any of them.
	MaxState = 32 << 10
)

// Errors wrap these, or one of package peer's, with their cause.
var (
	// ErrNoMajority means that too few peers are in reach to elect a referee.
	ErrNoMajority = errors.New("predict: no majority")
	// ErrNoCandidate means that no peer in reach may be the referee.
	ErrNoCandidate = errors.New("predict: no eligible referee")
	// ErrTooFast means that a player sent more inputs than there were ticks.
	ErrTooFast = errors.New("predict: too many inputs")
	// ErrTooSoon means that a player took an action before its cooldown was over.
	ErrTooSoon = errors.New("predict: action before its cooldown")
)

// Config configures a [Match]. The zero value works. Peers must have the same
// Game and Cooldowns, and their rooms the same tick rate.
type Config struct {
	// Game names the game and its version. Peers with another do not play with us.
	Game string
	// Headless is for a peer with no player: a dedicated referee, or a spectator.
	// A watcher always is.
	Headless bool
	// PredictWorld has players run [Game.Step] too, and draw its objects where they
	// predict them. Otherwise they predict only their own character.
	PredictWorld bool
	// Character is the body of each player's Pinned object, which must be
	// kinematic. In a [peer.World] it pushes what the referee simulates. The
	// default is none.
	Character physics.BodyDef

	// Cooldowns has, for each bit of [Input.Actions], the least time between two uses.
	Cooldowns []time.Duration
	// Slack is how much unused time a player can save up, to spend at double speed
	// when late inputs arrive. The default is 250 ms.
	Slack time.Duration

	// Threshold is the error that is not shown, in metres. The default is 0.1.
	Threshold float32
	// Blend is the time in which a larger one loses 95% of its size. The default
	// is 250 ms.
	Blend time.Duration
	// Snap is the distance from which an error, or the motion of one tick, is shown
	// as a jump. The default is 5 m.
	Snap float32

	// InputRate and StateRate cap the messages a second from a player, and from the
	// referee to each. The defaults are 60 and 30.
	InputRate, StateRate int
}

func (c Config) resolve() (Config, error) {
	c.Slack, c.Blend = cmp.Or(c.Slack, 250*time.Millisecond), cmp.Or(c.Blend, 250*time.Millisecond)
	c.Threshold, c.Snap = cmp.Or(c.Threshold, 0.1), cmp.Or(c.Snap, 5)
	c.InputRate, c.StateRate, c.Cooldowns = cmp.Or(c.InputRate, 60), cmp.Or(c.StateRate, 30), slices.Clone(c.Cooldowns)
	var fault string
	switch ordered := c.Threshold > 0 && c.Snap > c.Threshold; {
	case !ordered:
		fault = fmt.Sprintf("Threshold is %v and Snap %v; both are positive, and Snap is the larger", c.Threshold, c.Snap)
	case c.Slack < 0 || c.Slack > time.Second:
		fault = fmt.Sprintf("Slack is %v; use up to a second", c.Slack)
	case c.Blend < 0:
		fault = fmt.Sprintf("Blend is %v; it cannot be negative", c.Blend)
	case min(c.InputRate, c.StateRate) < 5 || max(c.InputRate, c.StateRate) > 1000:
		fault = fmt.Sprintf("InputRate is %d and StateRate %d; use 5 to 1000", c.InputRate, c.StateRate)
	case len(c.Cooldowns) > MaxActions || slices.ContainsFunc(c.Cooldowns, func(d time.Duration) bool { return d < 0 || d > 24*time.Hour }):
		fault = fmt.Sprintf("use up to %d Cooldowns, each from 0 to 24 hours", MaxActions)
	case c.Character.Shape.Kind == 0:
	case c.Character.Kind != physics.Kinematic:
		fault = "Character must be kinematic"
	default:
		if err := c.Character.Validate(); err != nil {
			fault = "Character: " + err.Error()
		}
	}
	if fault != "" {
		return c, fmt.Errorf("%w: %s", peer.ErrInvalid, fault)
	}
	return c, nil
}
