package lockstep

import (
	"bytes"
	"fmt"

	"github.com/batonphys/baton/peer"
)

// marshalEvery is the ticks between a self-check's trips through MarshalBinary.
const marshalEvery = 16

// SelfCheck runs a game with no network, and rolls back on every tick. It finds
// state that Save, Load or MarshalBinary leaves out, and steps that depend on a
// clock, a map's order or a random source of their own.
type SelfCheck struct {
	cfg     Config
	machine *machine
	tick    uint64
	past    []checked // by tick, in a ring
}

type checked struct {
	inputs []Input
	hash   uint64
}

// NewSelfCheck returns a check of a game that is in its starting state. It rolls
// back by Config.Window ticks, or by one if that is zero.
func NewSelfCheck(game Game, cfg Config) (*SelfCheck, error) {
	cfg, err := cfg.resolve(1)
	if err != nil {
		return nil, err
	}
	c := &SelfCheck{cfg: cfg, past: make([]checked, max(cfg.Window, 1))}
	if c.machine, err = newMachine(game, cfg.Window+2); err != nil {
		return nil, err
	}
	c.machine.seed(cfg.Seed)
	c.machine.save(0)
	return c, nil
}

// Step runs a tick with one input for each seat, where nil is an empty seat. Then
// it runs the last few again, and returns [ErrDiverged] if a hash differs.
func (c *SelfCheck) Step(inputs ...[]byte) error {
	if len(inputs) > peer.MaxPeers {
		return fmt.Errorf("%w: %d inputs, for %d seats", peer.ErrInvalid, len(inputs), peer.MaxPeers)
	}
	var now checked
	for seat, input := range inputs {
		if err := c.cfg.checkInput(input); err != nil {
			return err
		}
		if input != nil {
			data := append(bytes.Clone(input), make([]byte, c.cfg.InputSize-len(input))...)
			now.inputs = append(now.inputs, Input{Seat: seat, Peer: peer.ID(seat + 1), Data: data})
		}
	}
	c.tick++
	depth := uint64(len(c.past))
	now.hash = c.machine.step(c.tick, now.inputs, false)
	c.past[c.tick%depth] = now

	from, means := c.tick-min(c.tick, depth), "Load"
	var state []byte
	if c.tick%marshalEvery == 0 {
		c.machine.save(c.tick)
		c.machine.load(from)
		var err error
		if state, err = c.machine.marshal(); err != nil {
			return err
		}
		// From another state, so that what the bytes leave out is wrong.
		c.machine.load(c.tick)
		if err := c.machine.unmarshal(state); err != nil {
			return fmt.Errorf("at tick %d: %w", from, err)
		}
		means = "UnmarshalBinary"
	} else {
		c.machine.load(from)
	}
	for tick := from + 1; tick <= c.tick; tick++ {
		then := c.past[tick%depth]
		if hash := c.machine.step(tick, then.inputs, true); hash != then.hash {
			return fmt.Errorf("%w: tick %d gave hash %016x at first, and %016x after %s went back to tick %d",
				ErrDiverged, tick, then.hash, hash, means, from)
		}
		c.machine.save(tick)
	}
	return nil
}
