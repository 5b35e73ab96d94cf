package main

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
)

// A match is two games on a bad virtual network, which are played by their keys.
type match struct {
	t        *testing.T
	network  *netsim.Network
	ann, ben *game
	running  []*game // those that get frames
	talking  bool
	said     map[*game]int
	heard    map[*game][]byte
}

func newMatch(t *testing.T, seed uint64) *match {
	network := netsim.New(seed)
	require.NoError(t, network.Set(netsim.Conditions{Delay: 60 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05}))
	m := &match{t: t, network: network, said: map[*game]int{}, heard: map[*game][]byte{}}
	join := func(name string, first bool) *game {
		session, err := peer.New(network.Join(name), peer.Config{})
		require.NoError(t, err)
		g, err := newGame(session, first)
		require.NoError(t, err)
		m.running = append(m.running, g)
		m.until("being ready", g.w.Ready)
		return g
	}
	m.ann, m.ben = join("ann", true), join("ben", false)
	m.play(time.Second)
	return m
}

// frame does for each game what the loop in main.go does.
func (m *match) frame() {
	m.network.Advance(frameTime)
	for _, g := range m.running {
		if m.talking {
			g.speak(m.speech(g, m.said[g]))
			m.said[g]++
		}
		g.update(m.network.Now())
		m.heard[g] = append(m.heard[g], g.hear(m.network.Now())...)
	}
}

// speech returns a frame that says whose it is, and which.
func (m *match) speech(g *game, n int) []byte {
	return bytes.Repeat([]byte{byte(slices.Index(m.running, g)), 255, byte(n >> 8), byte(n)}, frameSize/4)
}

func (m *match) play(d time.Duration) {
	for range d / frameTime {
		m.frame()
	}
}

func (m *match) until(what string, done func() bool) {
	m.t.Helper()
	for began := m.network.Elapsed(); !done(); m.frame() {
		require.Less(m.t, m.network.Elapsed()-began, 15*time.Second, "waiting for %s", what)
	}
}

func press(key byte, players ...*game) {
	for _, g := range players {
		g.press(key)
	}
}

// walkTo has players go right until the first is at x.
func (m *match) walkTo(x float32, players ...*game) {
	press('d', players...)
	m.until("the walk's end", func() bool { return players[0].position(players[0].me).X > x })
	press(' ', players...)
	m.play(time.Second / 2)
}

func (m *match) lift(players ...*game) {
	m.walkTo(-6, players...)
	press('e', players...)
	m.play(time.Second)
}

func (m *match) load() {
	m.lift(m.ann, m.ben)
	m.walkTo(-1, m.ann, m.ben)
	press('e', m.ann, m.ben)
	m.play(time.Second)
}

// shows checks both screens.
func (m *match) shows(text string) {
	m.t.Helper()
	for _, g := range m.running {
		assert.Contains(m.t, g.screen(m.network.Now()), text)
	}
}

func TestTwoPlayersWinAndHearEachOther(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := newMatch(t, seed)
			m.talking = true
			m.load()
			m.shows("The crate is 0.5 m up. \n")
			m.shows("=####")
			m.shows("Carry the crate")

			driver := m.running[seed%2]
			press('f', driver)
			press('d', driver)
			m.until("the win", func() bool { return m.ann.won() && m.ben.won() })
			m.shows("You have won!")
			m.shows("The crate is 0.5 m up. \n")

			for listener, speaker := range map[*game]*game{m.ann: m.ben, m.ben: m.ann} {
				rest, got := m.heard[listener], 0
				for n := range m.said[speaker] {
					if _, after, found := bytes.Cut(rest, m.speech(speaker, n)); found {
						rest, got = after, got+1
					}
				}
				assert.Greater(t, got, m.said[speaker]*85/100, "frames that were heard whole, and in order")
				assert.InEpsilon(t, m.said[speaker]*frameSize, len(m.heard[listener]), 0.025, "silence fills the gaps")
			}
		})
	}
}

func TestOnePlayerCannotLiftTheCrate(t *testing.T) {
	m := newMatch(t, 4)
	m.lift(m.ann)
	require.True(t, m.ann.w.Holds(m.ann.crate))
	m.shows("The crate is 0.0 m up.")
	m.walkTo(2, m.ann) // it is dragged as far as the cart
	m.shows("The crate is 0.0 m up.")
	assert.False(t, m.ann.w.Holds(m.ann.crate))
}

func TestCarryingTheCrateToTheGoalDoesNotWin(t *testing.T) {
	m := newMatch(t, 5)
	m.lift(m.ann, m.ben)
	m.walkTo(goalLine+1, m.ann, m.ben)
	press('e', m.ann, m.ben)
	m.play(time.Second)
	require.Greater(t, m.ann.position(m.ann.crate).X, float32(goalLine))
	m.shows("Carry the crate")
}

func TestTheCartHasOneDriverAndGoesWhereItsKeysSay(t *testing.T) {
	m := newMatch(t, 6)
	m.walkTo(-1, m.ann, m.ben)
	press('f', m.ben)
	m.play(time.Second / 2)
	press('f', m.ann)
	assert.Equal(t, "your friend is driving", m.ann.note)
	press('a', m.ben)
	m.until("the cart to reverse", func() bool { return m.ann.position(m.ann.cart).X < -2 })
	press('s', m.ben)
	m.until("the cart to turn right", func() bool { return m.ann.position(m.ann.cart).Z > 1.5 })
}

func TestTheCartStopsWhenItsDriverGoes(t *testing.T) {
	for name, goes := range map[string]func(*match){
		"gets off": func(m *match) { press('f', m.ann) },
		"quits": func(m *match) {
			require.NoError(m.t, m.ann.w.Close())
			m.running = m.running[1:]
		},
		"pauses": func(m *match) {
			m.running = m.running[1:]
			m.play(1500 * time.Millisecond)
			m.running = append(m.running, m.ann)
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMatch(t, 7)
			m.walkTo(-1, m.ann)
			press('f', m.ann)
			press('d', m.ann)
			m.until("the cart to move", func() bool { return m.ben.position(m.ben.cart).X > 0 })
			goes(m)
			m.play(2 * time.Second)
			cart, _ := m.ben.w.Inspect(m.ben.cart)
			assert.Less(t, cart.Velocity.Len(), float32(0.05))
			assert.Less(t, cart.Position.X, float32(4), "it was the brakes that stopped it, and not the wall")
			if slices.Contains(m.running, m.ann) {
				press('a', m.ann)
				m.until("the driver to walk away", func() bool { return m.ann.distanceTo(m.ann.cart) > 3 })
			}
		})
	}
}
