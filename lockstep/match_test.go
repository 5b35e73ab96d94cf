package lockstep_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/lockstep"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
)

var rollback = lockstep.Config{Delay: 2, Window: 16}

func TestRollbackKeepsTheFullTickRateUnderLoss(t *testing.T) {
	r := newRoom(t, 1, 4, rollback)
	from := r.players[0].match.Status().Tick
	r.run(20 * time.Second)
	r.calm(r.players...)
	assert.InDelta(t, 20*90, r.players[0].match.Status().Tick-from, 30)
	assert.Greater(t, r.players[0].match.Stats().Rollbacks, uint64(100))
}

func TestAWindowOfZeroNeverGuesses(t *testing.T) {
	for delay, rate := range map[int]float64{0: 8, 14: 85} {
		r := newRoom(t, 2, 3, lockstep.Config{Delay: delay})
		from := r.players[0].match.Status().Tick
		for range 100 {
			r.run(100 * time.Millisecond)
			for _, p := range r.players {
				require.Equal(t, p.match.Status().Tick, p.match.Status().Confirmed)
				require.Zero(t, p.match.Stats().Rollbacks)
			}
		}
		r.calm(r.players...)
		got := float64(r.players[0].match.Status().Tick-from) / 10
		assert.True(t, got >= rate && got <= 90.5, "%v ticks a second with a delay of %d", got, delay)
	}
}

func TestAPeerThatRunsAheadSlowsDown(t *testing.T) {
	r := newRoom(t, 3, 3, lockstep.Config{Window: 60})
	fast, other := r.players[1], r.players[0]
	fast.gain = 0.04
	r.run(30 * time.Second) // it would gain 108 ticks
	assert.InDelta(t, other.match.Status().Tick, fast.match.Status().Tick, 4)
	assert.Greater(t, fast.match.Stats().Slowed, time.Second)
	assert.Less(t, other.match.Stats().Slowed, 300*time.Millisecond)
	assert.Zero(t, fast.match.Stats().Waited)
}

func TestBetweenFollowsTheDisplayTime(t *testing.T) {
	r := newRoom(t, 3, 1, lockstep.Config{TickRate: 10})
	m := r.players[0].match
	at := func() float64 { return float64(m.Status().Tick) + float64(m.Between(r.Now())) }
	for range 30 {
		before := at()
		r.run(time.Second / 90)
		assert.InDelta(t, 10.0/90, at()-before, 0.001)
	}
	assert.EqualValues(t, 1, m.Between(r.Now().Add(time.Hour)))
}

func TestAFlippedBitIsPinnedToItsPeerAndTick(t *testing.T) {
	for seed := range uint64(4) {
		r := newRoom(t, seed, 4, rollback)
		odd := r.players[seed]
		odd.game.flipAt = odd.match.Status().Tick + 100 + seed
		r.await("the repair", func() bool { return len(odd.saw(lockstep.Loaded)) == 2 })
		r.run(2 * time.Second)
		for _, p := range r.players {
			want := lockstep.Event{Kind: lockstep.Diverged, Peer: odd.id(), Seat: odd.match.Status().Seat, Tick: odd.game.flipAt}
			assert.Equal(t, []lockstep.Event{want}, p.saw(lockstep.Diverged))
			assert.Empty(t, p.saw(lockstep.Unseated))
		}
		r.agree(r.players...)
	}
}

func TestWithNoMajorityNobodyIsNamed(t *testing.T) {
	for _, n := range []int{2, 4} {
		r := newRoom(t, 5, n, rollback)
		tick := r.players[0].match.Status().Tick + 50
		for _, p := range r.players[:n/2] {
			p.game.flipAt = tick
		}
		r.run(3 * time.Second)
		for _, p := range r.players {
			assert.Equal(t, []lockstep.Event{{Kind: lockstep.Disputed, Tick: tick}}, p.saw(lockstep.Disputed))
			assert.Empty(t, p.saw(lockstep.Diverged))
		}
	}
}

func TestAMajorityEndsALeaversInputsAtOneTick(t *testing.T) {
	ways := map[string]func(*player){
		"crash":   func(p *player) { p.end.Crash(); p.frozen = true },
		"goodbye": func(p *player) { _ = p.session.Close(); p.frozen = true },
		"resign":  func(p *player) { _ = p.match.Close(); p.hung = true },
		"hang":    func(p *player) { p.hung = true },
	}
	for name, leave := range ways {
		for seed := range uint64(3) {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				r := newRoom(t, seed, 4, rollback)
				leaver, rest := r.players[0], r.players[1:]
				// One survivor has fewer of its inputs than the others.
				r.CutOneWay("p0", "p1")
				r.run(80 * time.Millisecond)
				leave(leaver)
				r.Heal()
				r.await("the rest to play on", r.playing(3, rest...))
				r.calm(rest...)
				end := rest[0].saw(lockstep.Unseated)
				require.Len(t, end, 1)
				for _, p := range rest {
					assert.Equal(t, end, p.saw(lockstep.Unseated))
					assert.Contains(t, p.game.played[end[0].Tick], leaver.id())
					assert.NotContains(t, p.game.played[end[0].Tick+1], leaver.id())
					assert.Len(t, p.saw(lockstep.Loaded), 1, "nothing that it had confirmed was undone")
				}
			})
		}
	}
}

func TestAMinorityStallsSaysWhyAndReturns(t *testing.T) {
	r := newRoom(t, 6, 5, rollback)
	few, many := r.players[:2], r.players[2:]
	seat := few[1].match.Status().Seat
	r.Partition([]string{"p0", "p1"}, []string{"p2", "p3", "p4"})
	r.await("the majority to play on", r.playing(3, many...))
	tick := few[0].match.Status().Tick
	r.run(3 * time.Second)
	status := few[0].match.Status()
	assert.Equal(t, tick, status.Tick)
	assert.Equal(t, lockstep.Stuck, status.Phase)
	require.ErrorIs(t, status.Err, lockstep.ErrNoMajority)
	assert.ErrorContains(t, status.Err, "2 of 5")
	assert.ErrorIs(t, few[0].match.PlayOn(), lockstep.ErrNoMajority)

	r.Heal()
	r.await("the minority to return", r.playing(5, r.players...))
	r.calm(r.players...)
	assert.Equal(t, seat, few[1].match.Status().Seat)
}

func TestOfTwoPeersTheGameDecides(t *testing.T) {
	for deciding := range 3 {
		r := newRoom(t, 7, 2, rollback)
		assert.ErrorIs(t, r.players[0].match.PlayOn(), peer.ErrInvalid)
		r.Cut("p0", "p1")
		r.run(8 * time.Second)
		for _, p := range r.players {
			require.Len(t, p.saw(lockstep.Stalled), 1)
			require.ErrorIs(t, p.saw(lockstep.Stalled)[0].Err, lockstep.ErrTied)
			require.Equal(t, 2, p.match.Status().Players)
		}
		for _, p := range r.players[:deciding] {
			require.NoError(t, p.match.PlayOn())
			r.await("one to play alone", r.playing(1, p))
		}
		r.Heal()
		r.await("the two to play together", r.playing(2, r.players...))
		r.calm(r.players...)
		if deciding < 2 {
			assert.Len(t, r.players[0].saw(lockstep.Loaded), 1, "its game was not the one to be dropped")
		}
	}
}

func TestALatePlayerCatchesUpWithoutHoldingTheOthersUp(t *testing.T) {
	r := newRoom(t, 8, 2, rollback)
	for _, p := range r.players {
		for range 100_000 { // seconds' worth of the link
			p.game.ballast = append(p.game.ballast, byte(p.random.Uint32()))
		}
	}
	waited := r.players[0].match.Stats().Waited
	late := r.join(r.cfg)
	r.await("a seat", r.playing(3, r.players...))
	r.calm(r.players...)
	assert.Greater(t, late.saw(lockstep.Loaded)[0].Tick, uint64(20))
	assert.Less(t, r.players[0].match.Stats().Waited-waited, 500*time.Millisecond)
}

func TestAJoinerIsToldWhenThePlayersHaveGone(t *testing.T) {
	r := newRoom(t, 8, 2, rollback)
	late := r.join(r.cfg)
	r.await("the state", func() bool { return len(late.saw(lockstep.Loaded)) > 0 })
	r.players[0].frozen, r.players[1].frozen = true, true
	r.run(3 * time.Second)
	assert.ErrorIs(t, late.match.Status().Err, lockstep.ErrNoMajority)
}

func TestAnotherGameIsToldApart(t *testing.T) {
	r := newRoom(t, 9, 2, rollback)
	other := r.join(lockstep.Config{Game: "chess"})
	r.run(5 * time.Second)
	assert.Equal(t, lockstep.Gathering, other.match.Status().Phase)
	assert.Equal(t, 2, r.players[0].match.Status().Players)
	require.Len(t, r.players[0].saw(lockstep.Problem), 1)
	assert.ErrorIs(t, r.players[0].saw(lockstep.Problem)[0].Err, peer.ErrIncompatible)
}

func TestBadArgumentsAreNamed(t *testing.T) {
	s, err := peer.New(netsim.New(1).Join("a"), peer.Config{})
	require.NoError(t, err)
	for field, cfg := range map[string]lockstep.Config{
		"Window": {Window: 65}, "Delay": {Delay: -1}, "InputSize": {InputSize: 65}, "Players": {Players: 17},
		"TickRate": {TickRate: -1}, "SendRate": {SendRate: 1}, "Patience": {Patience: 1},
	} {
		_, err := lockstep.New(s.Room, newBlender(), cfg)
		assert.ErrorIs(t, err, peer.ErrInvalid)
		assert.ErrorContains(t, err, field)
	}
	_, err = lockstep.New(s.Room, nil, lockstep.Config{})
	assert.ErrorIs(t, err, peer.ErrInvalid)
	m, err := lockstep.New(s.Room, newBlender(), lockstep.Config{})
	require.NoError(t, err)
	_, err = m.Update(time.Now(), make([]byte, 9))
	assert.ErrorContains(t, err, "InputSize is 8")
	require.NoError(t, m.Close())
	_, err = m.Update(time.Now(), nil)
	assert.ErrorIs(t, err, peer.ErrClosed)
}
