package football

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/batonphys/baton/lockstep"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

const (
	// Name names the game where one peer judges, so that the rest need not have its rules.
	Name = "football/1"
	// Rules names it in lockstep matches and their recordings. Change it with the rules.
	// The first were called [Name], and left a stuck ball where it was.
	Rules = "football/2"
)

// Simulation is the game as a [lockstep.Game].
type Simulation struct {
	*field
	firstRules bool
	stall      stall
	slots      [lockstep.MaxWindow + 2]*slot
	view       View
}

type slot struct {
	world physics.Snapshot
	tally tally
	stall stall
}

// NewSimulation returns the game before anyone has a seat.
func NewSimulation() (*Simulation, error) {
	f, err := newField()
	return &Simulation{field: f}, err
}

// SimulationOf is NewSimulation for the rules that a recording names.
func SimulationOf(rules string) (*Simulation, error) {
	if rules != Rules && rules != Name {
		return nil, fmt.Errorf("it holds the inputs of the game %q, and this program has only the rules of %q and %q: "+
			"play it from that game, with lockstep.NewPlayback", rules, Name, Rules)
	}
	g, err := NewSimulation()
	g.firstRules = rules == Name
	return g, err
}

// Step runs one tick.
func (g *Simulation) Step(t lockstep.Tick) {
	var players [peer.MaxPeers]peer.ID
	for _, in := range t.Inputs {
		players[in.Seat] = in.Peer
	}
	for i, player := range players {
		g.seat(i, player)
	}
	g.BallWas = g.world.State(g.ball).Pose
	for _, input := range t.Inputs {
		s, in := &g.Seats[input.Seat], decodeInput(input.Data)
		s.Was, s.Cooldown = s.At, max(s.Cooldown-1, 0)
		if in.Kick = in.Kick && s.Cooldown == 0; g.play(input.Seat, in) {
			s.Cooldown = ticksIn(KickCooldown)
		}
	}
	if g.step(); !g.firstRules {
		g.freeBall(&g.stall)
	}
}

// Save copies the state into a slot.
func (g *Simulation) Save(i int) {
	if g.slots[i] == nil {
		g.slots[i] = &slot{}
	}
	g.world.Save(&g.slots[i].world)
	g.slots[i].tally, g.slots[i].stall = g.tally, g.stall
}

// Load brings it back.
func (g *Simulation) Load(i int) {
	_ = g.world.Restore(&g.slots[i].world) // it has been saved into
	g.tally, g.stall = g.slots[i].tally, g.slots[i].stall
}

// MarshalBinary returns the tally, the stall if the rules have one, and then the physics world.
func (g *Simulation) MarshalBinary() ([]byte, error) {
	var snapshot physics.Snapshot
	g.world.Save(&snapshot)
	world, err := snapshot.MarshalBinary()
	if err != nil {
		return nil, err
	}
	data, err := binary.Append(nil, binary.LittleEndian, &g.tally)
	if err == nil && !g.firstRules {
		data, err = binary.Append(data, binary.LittleEndian, &g.stall)
	}
	return append(data, world...), err
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (g *Simulation) UnmarshalBinary(data []byte) error {
	var t tally
	n, err := binary.Decode(data, binary.LittleEndian, &t)
	if err != nil {
		return err
	}
	var stalled stall
	if data = data[n:]; !g.firstRules {
		if n, err = binary.Decode(data, binary.LittleEndian, &stalled); err != nil {
			return err
		}
		data = data[n:]
	}
	for _, s := range t.Seats {
		if !s.At.Finite() || !s.Was.Finite() || !t.BallWas.Finite() || !stalled.Spot.Finite() {
			return errors.New("a position is not a number")
		}
	}
	var snapshot physics.Snapshot
	if err := snapshot.UnmarshalBinary(data); err != nil {
		return err
	}
	g.tally, g.stall = t, stalled
	return g.world.Restore(&snapshot)
}

// Draw returns the game a share of the way through its last tick. The view is
// valid until the next call.
func (g *Simulation) Draw(between float32) *View {
	v := &g.view
	g.describe(v)
	v.Ball.Position = g.BallWas.Position.Lerp(v.Ball.Position, between)
	v.Ball.Rotation = g.BallWas.Rotation.Slerp(v.Ball.Rotation, between)
	for i := range g.Seats {
		if s := &g.Seats[i]; s.Player != 0 {
			v.Players = append(v.Players, Player{Peer: s.Player, Team: i % 2, At: s.Was.Lerp(s.At, between)})
		}
	}
	return v
}
