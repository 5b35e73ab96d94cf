package lockstep

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/batonphys/baton/peer"
)

// Game is a simulation in which the same ticks always give the same state.
type Game interface {
	// Step runs one tick. It must take any bytes as an input.
	Step(Tick)
	// Save copies the state into a slot, from 0 to Config.Window+1, and Load
	// brings it back. Save is called every tick, so it should reuse its memory.
	Save(slot int)
	Load(slot int)
	// Hash digests all of the state that can affect a later tick.
	Hash() uint64
	// MarshalBinary and UnmarshalBinary carry the state to a player who joins,
	// and into a recording. The bytes may come from another peer, so check them.
	MarshalBinary() ([]byte, error)
	UnmarshalBinary([]byte) error
}

// Tick is what a game may use in one step. It is valid only during the call.
type Tick struct {
	// Number counts from 1.
	Number uint64
	// Inputs has one for each player, in order of seat. A player joins and leaves
	// by appearing in it and vanishing from it.
	Inputs []Input
	// Rand is the same on every peer, and is rolled back with the state.
	Rand *rand.Rand
	// Again says that this tick has run before, so its sounds have been played.
	// It differs between peers, and must not affect the state.
	Again bool
}

// Input is what one player does in a tick.
type Input struct {
	// Seat is from 0 to 15. A player who returns gets the same, if it is free.
	Seat int
	Peer peer.ID
	// Data has Config.InputSize bytes. Do not change them.
	Data []byte
}

// machine is a game with its random source.
type machine struct {
	game   Game
	source rand.PCG
	rand   *rand.Rand
	saved  []rand.PCG
}

func newMachine(game Game, slots int) (*machine, error) {
	if game == nil {
		return nil, fmt.Errorf("%w: the game is nil", peer.ErrInvalid)
	}
	m := &machine{game: game, saved: make([]rand.PCG, slots)}
	m.rand = rand.New(&m.source)
	return m, nil
}

func (m *machine) seed(seed uint64) { m.source.Seed(seed, 0x9e3779b97f4a7c15) }

// step runs a tick, and returns the hash of the state after it.
func (m *machine) step(tick uint64, inputs []Input, again bool) uint64 {
	m.game.Step(Tick{Number: tick, Inputs: inputs, Rand: m.rand, Again: again})
	return m.hash()
}

func (m *machine) hash() uint64 {
	probe := m.source
	return m.game.Hash() ^ probe.Uint64()
}

func (m *machine) save(tick uint64) {
	slot := int(tick % uint64(len(m.saved)))
	m.saved[slot] = m.source
	m.game.Save(slot)
}

func (m *machine) load(tick uint64) {
	slot := int(tick % uint64(len(m.saved)))
	m.source = m.saved[slot]
	m.game.Load(slot)
}

// marshal returns the hash, the random source and the game's own bytes.
func (m *machine) marshal() ([]byte, error) {
	state, err := m.game.MarshalBinary()
	if err != nil {
		return nil, fmt.Errorf("marshalling the game: %w", err)
	}
	if len(state) > MaxState {
		return nil, fmt.Errorf("%w: the game's state has %d bytes, and the most is %d", peer.ErrLimit, len(state), MaxState)
	}
	data, err := m.source.AppendBinary(binary.LittleEndian.AppendUint64(nil, m.hash()))
	return append(data, state...), err
}

func (m *machine) unmarshal(data []byte) error {
	const gameStart = 8 + 20
	if len(data) < gameStart || m.source.UnmarshalBinary(data[8:gameStart]) != nil {
		return errors.New("the state has no random source")
	}
	if err := m.game.UnmarshalBinary(data[gameStart:]); err != nil {
		return fmt.Errorf("unmarshalling the game: %w", err)
	}
	if m.hash() != binary.LittleEndian.Uint64(data) {
		return fmt.Errorf("%w: the game has another hash after UnmarshalBinary than it had at MarshalBinary", ErrDiverged)
	}
	return nil
}
