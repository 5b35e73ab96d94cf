package peer

import (
	"fmt"

	"github.com/batonphys/baton/internal/model"
)

// SetToken gives a fresh room token, to get back in after being away from the
// signaling server for longer than it remembers us: an hour, by default. A
// [Problem] that wraps [ErrToken] says when one is needed, and comes again if
// that one is refused too. It may also be given ahead of need.
func (r *Room) SetToken(token string) error {
	switch {
	case r.core.Local.Closed:
		return ErrClosed
	case token == "":
		return fmt.Errorf("%w: the token is empty", ErrInvalid)
	case r.core.mesh == nil:
		return fmt.Errorf("%w: a room on the game's own transport has no token", ErrInvalid)
	}
	r.core.mesh.SetToken(token)
	return nil
}

// reportRefusal tells the game if the signaling server will not have us back, or do as we asked.
func (c *core) reportRefusal() {
	if c.mesh == nil {
		return
	}
	if err := c.mesh.Refusal(); err != nil {
		c.Local.Emit(model.Event{Kind: model.Problem, Err: err})
	}
}
