package football

import (
	"time"

	"github.com/batonphys/baton/lockstep"
	"github.com/batonphys/baton/peer"
)

// LockstepConfig returns the settings with which the game is played: 22 ms of
// delay, and rollback for 178 ms more.
func LockstepConfig() lockstep.Config {
	return lockstep.Config{Game: Rules, TickRate: TickRate, InputSize: InputSize, Delay: 2, Window: 16}
}

// Lockstep is one peer's game, synchronised in lockstep.
type Lockstep struct {
	Match   *lockstep.Match
	session *peer.Session
	game    *Simulation
	ticker  ticker
	ticks   uint64
}

// NewLockstep starts the game on a session, which it ticks.
func NewLockstep(s *peer.Session, cfg lockstep.Config) (*Lockstep, error) {
	game, err := NewSimulation()
	if err != nil {
		return nil, err
	}
	match, err := lockstep.New(s.Room, game, cfg)
	return &Lockstep{Match: match, session: s, game: game}, err
}

// Update plays an input, and runs the ticks that are due.
func (g *Lockstep) Update(now time.Time, in Input) error {
	data := in.Encode()
	return g.ticker.run(now, func(due time.Time) error {
		g.session.Tick(due)
		before := g.Match.Status()
		if _, err := g.Match.Update(due, data[:]); err != nil {
			return err
		}
		// One who is joining leaps to the others' tick, which is not running it.
		if before.Phase != lockstep.Gathering && before.Phase != lockstep.Joining {
			g.ticks += max(g.Match.Status().Tick, before.Tick) - before.Tick
		}
		return g.session.Commit(nil)
	})
}

// Draw returns what this peer sees. It is valid until the next call.
func (g *Lockstep) Draw(now time.Time) *View { return g.game.Draw(g.Match.Between(now)) }

// Exact returns the game as this peer has simulated it.
func (g *Lockstep) Exact() *View { return g.game.Exact() }

// Kicks counts our player's kicks, some of which may yet be rolled back.
func (g *Lockstep) Kicks() int { return g.game.kicks(g.session.Self()) }

// Ticks counts those that the match has run here, which stop while it waits for inputs.
func (g *Lockstep) Ticks() uint64 { return g.ticks }
