package predict

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

// Game is the simulation that the referee runs and players predict.
type Game interface {
	// Enter gives a player a character, and Exit takes it away. Only the referee
	// calls them; the others learn of it from the state.
	Enter(player peer.ID)
	Exit(player peer.ID)
	// Apply moves a character on by one tick. It must take any bytes as an input,
	// and keep them to what the rules allow. In one tick the referee may apply no
	// input of a player's, or two.
	Apply(player peer.ID, input Input)
	// Step moves the rest of the world on by one tick, after the inputs. When
	// predicted, we are a player, and have had no inputs but our own.
	Step(predicted bool)
	// AppendState appends all that a player needs to predict, and that the next
	// referee needs to take over. SetState goes back to that, or returns an error.
	AppendState(dst []byte) []byte
	SetState(state []byte) error
	// Bodies appends every character, and every object that Step moves.
	Bodies(dst []Body) []Body
}

// Input is what a player does in one tick.
type Input struct {
	// Data has up to [MaxInputSize] bytes. Apply must not change or keep it.
	Data []byte
	// Actions has a bit for each action taken. One that is still cooling down is
	// cleared before Apply sees it.
	Actions uint32
}

// Body is a character or an object, and where it is.
type Body struct {
	// Player is set for a character.
	Player peer.ID
	// Object is set for anything else. It is Pinned, and its Body.Kind is
	// Kinematic, so that the referee can move it.
	Object peer.ObjectID
	Pose   geom.Pose
}

func (b *Body) is(other *Body) bool { return b.Player == other.Player && b.Object == other.Object }
