package peer

import (
	"fmt"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/room/conduct"
)

// Limits say what no honest player does. A peer that breaks one causes a
// [Violated] event, and the game may [Room.Kick] it. What it did still
// stands, since peers that judged differently would disagree for good. A zero
// field checks nothing.
type Limits struct {
	// MaxSpeed bounds every object's speed, between teleports.
	MaxSpeed float32
	// Reach bounds the distance to what a player grabs, from its avatar's head
	// or, if it has none, from its viewpoint.
	Reach float32
	// SpawnRate bounds a player's spawns a second. Two seconds' worth may come at once.
	SpawnRate float32
	// Min and Max are the corners of the world.
	Min, Max geom.Vec3
	// Rule is the game's own check. It runs inside Tick or Update, for each state
	// that another player sends, and must not change the session.
	Rule func(StateUpdate) error
}

// StateUpdate is a state that an object's owner has sent.
type StateUpdate struct {
	Peer             ID
	Object           ObjectID
	Held, Teleported bool
	// Previous is the state before, whoever sent it. For a new object it is State.
	Previous, State geom.State
}

func (l Limits) check() error {
	amounts, size := geom.V(l.MaxSpeed, l.Reach, l.SpawnRate), l.Max.Sub(l.Min)
	if !amounts.Finite() || !size.Finite() || min(l.MaxSpeed, l.Reach, l.SpawnRate, size.X, size.Y, size.Z) < 0 {
		return fmt.Errorf("%w: Limits are finite and not negative, and Min is not above Max", ErrInvalid)
	}
	return nil
}

// resolve returns nil if there is nothing to check.
func (l Limits) resolve() *conduct.Limits {
	out := &conduct.Limits{MaxSpeed: l.MaxSpeed, Reach: l.Reach, SpawnRate: l.SpawnRate, Min: l.Min, Max: l.Max}
	if l.Rule != nil {
		out.Rule = func(u conduct.Update) error { return l.Rule(StateUpdate(u)) }
	} else if l.MaxSpeed+l.Reach+l.SpawnRate == 0 && l.Min == l.Max {
		return nil
	}
	return out
}

// Kick puts a peer out of the room: every peer stops listening to it, and its
// objects are adopted. In a room with a live referee, only the referee may kick.
// The signaling server frees its seat, and bars the subject of its token from the room
// for a time: ten minutes by default. With no tokens, it can come back as a new peer.
func (r *Room) Kick(id ID) error { return r.use().Kick(id) }

func (c *core) Kick(id ID) error {
	err := c.Entries.Decrees.Kick(id)
	if err == nil && c.mesh != nil {
		c.mesh.Kick(uint64(id), c.members.find(id).Name)
	}
	return err
}
