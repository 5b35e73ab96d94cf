package football

import (
	"github.com/batonphys/baton/geom"
)

// Put puts the ball somewhere, in one peer's game.
func Put(game Game, at geom.Pose) error {
	switch g := game.(type) {
	case *Refereed:
		return g.game.world.SetState(g.game.ball, geom.State{Pose: at})
	case *Lockstep:
		return g.game.world.SetState(g.game.ball, geom.State{Pose: at})
	}
	return game.(*Shared).room.Teleport(game.(*Shared).ballID, at)
}
