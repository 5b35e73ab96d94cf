package football_test

import (
	"flag"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/app/football"
	"github.com/batonphys/baton/internal/app/football/rig"
	"github.com/batonphys/baton/lockstep"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
)

var (
	rough = netsim.Conditions{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.05}
	modes = map[string]rig.Mode{"ownership": rig.Ownership, "referee": rig.Referee, "lockstep": rig.Lockstep(evenAlone())}
)

func evenAlone() lockstep.Config {
	cfg := football.LockstepConfig()
	cfg.Players = 1
	return cfg
}

// depth returns how far the ball's centre is inside the scenery, if it is.
func depth(ball geom.Vec3) (most float32) {
	for _, box := range scenery {
		d, half := ball.Sub(box.Pose.Position), box.Shape.Size.Scale(0.5)
		most = max(most, min(half.X-max(d.X, -d.X), half.Y-max(d.Y, -d.Y), half.Z-max(d.Z, -d.Z)))
	}
	return most
}

var (
	scenery = football.Scenery()
	seed    = flag.Uint64("seed", 1, "seed of the match that every mode plays")
	match   = flag.Duration("match", time.Minute, "how long bots are watched for a jam")
)

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("minutes of play, all on one goroutine")
	}
}

func TestEveryModeScoresStaysInsideTheWallsAndEndsAgreed(t *testing.T) {
	skipIfShort(t)
	for name, mode := range modes {
		t.Run(name, func(t *testing.T) {
			r, err := rig.New(*seed, 4, mode, rough)
			require.NoError(t, err)
			r.SetBots(true)
			var deepest float32
			require.NoError(t, r.Run(time.Minute, func() {
				for _, p := range r.Players {
					deepest = max(deepest, depth(p.View.Ball.Position))
				}
			}))
			assert.Zero(t, deepest)
			r.SetBots(false)
			require.NoError(t, r.Run(15*time.Second, nil))

			exact := func(p *rig.Player) *football.View {
				if g, ok := p.Game.(interface{ Exact() *football.View }); ok {
					return g.Exact()
				}
				return p.View
			}
			first := exact(r.Players[0])
			t.Log(first.Scoreline())
			assert.True(t, first.Resting && !first.Dead)
			assert.Positive(t, first.Score[0]+first.Score[1])
			var teams [2]int
			for _, p := range r.Players {
				v := exact(p)
				assert.Equal(t, first.Ball, v.Ball)
				assert.Equal(t, first.Score, v.Score)
				assert.ElementsMatch(t, first.Players, v.Players)
				me, _ := v.Player(p.Session.Self())
				teams[me.Team]++
			}
			assert.Equal(t, [2]int{2, 2}, teams)
		})
	}
}

func TestABallThatStopsBeyondThePlayersComesBack(t *testing.T) {
	for name, mode := range modes {
		for _, at := range []geom.Pose{geom.At(12.25, 0.3, 1), geom.At(-12.15, 0.3, 0), geom.At(11.7, 0.3, -6.7), geom.At(2, 0.3, 6.7), geom.At(8, 0.3, 5)} {
			// One player, since a lockstep match takes no edit that its peers do not share.
			r, err := rig.New(1, 1, mode, netsim.Conditions{})
			require.NoError(t, err)
			p := r.Players[0]
			require.NoError(t, football.Put(p.Game, at))
			require.NoError(t, r.Run(football.StallTime-time.Second/2, nil))
			assert.InDelta(t, 0, p.View.Ball.Position.Distance(at.Position), 0.05, "%s: players get time to fetch it", name)
			require.NoError(t, r.Run(time.Second, nil))
			if at.Position.X != 8 { // that one is in play
				at = geom.At(0, 0.3, 0)
			}
			assert.InDelta(t, 0, p.View.Ball.Position.Distance(at.Position), 0.05, name)
			assert.Zero(t, p.View.Score)
		}
	}
}

func TestABallThatIsKickedIntoAWallAgainAndAgainComesBack(t *testing.T) {
	for name, mode := range modes {
		r, err := rig.New(1, 1, mode, netsim.Conditions{})
		require.NoError(t, err)
		p := r.Players[0]
		p.Input.Run = [2]int8{0, 127}
		require.NoError(t, r.Run(2*time.Second, nil))
		require.NoError(t, football.Put(p.Game, geom.At(p.View.Players[0].At.X, 0.3, 6.7)))
		p.Input = football.Input{Kick: true, Aim: [2]int8{0, 127}}
		require.NoError(t, r.Run(football.StallTime-time.Second/2, nil))
		require.Greater(t, p.Game.Kicks(), 5, name)
		require.Greater(t, p.View.Ball.Position.Z, float32(6), "%s: it should be jammed", name)
		require.NoError(t, r.Run(time.Second, nil))
		assert.InDelta(t, 0, p.View.Ball.Position.Distance(geom.V(0, 0.3, 0)), 0.05, name)
	}
}

func TestBotsNeverKeepTheBallInOnePlace(t *testing.T) {
	skipIfShort(t)
	for name, mode := range modes {
		for _, players := range []int{1, 3, 6} {
			r, err := rig.New(*seed, players, mode, rough)
			require.NoError(t, err)
			r.SetBots(true)
			var spot, worst geom.Vec3
			var since, longest time.Duration
			require.NoError(t, r.Run(*match, func() {
				if ball := r.Players[0].View.Ball.Position; ball.Distance(spot) > 1 {
					spot, since = ball, r.Network.Elapsed()
				} else if stay := r.Network.Elapsed() - since; since > 0 && stay > longest {
					longest, worst = stay, spot
				}
			}))
			t.Logf("%s, %d players: %v at %.1f", name, players, longest, worst)
			assert.Less(t, longest, 2*football.StallTime, "%s, %d players, at %.1f", name, players, worst)
		}
	}
}

func TestAMatchThatWaitsForInputsCountsFewerTicks(t *testing.T) {
	r, err := rig.New(1, 2, modes["lockstep"], netsim.Conditions{})
	require.NoError(t, err)
	game := r.Players[0].Game.(*football.Lockstep)
	rate := func(delay time.Duration) (counted, run uint64) {
		require.NoError(t, r.Network.Set(netsim.Conditions{Delay: delay}))
		require.NoError(t, r.Run(2*time.Second, nil))
		counted, run = game.Ticks(), game.Match.Status().Tick
		require.NoError(t, r.Run(4*time.Second, nil))
		return (game.Ticks() - counted) / 4, (game.Match.Status().Tick - run) / 4
	}
	counted, _ := rate(0)
	assert.InDelta(t, 90, counted, 1)
	counted, run := rate(600 * time.Millisecond)
	assert.Equal(t, run, counted)
	assert.Less(t, counted, uint64(40))
}

func TestTheBallAnswersAKickAtOnce(t *testing.T) {
	for name, mode := range modes {
		for kicker := range 2 {
			r, err := rig.New(2, 2, mode, rough)
			require.NoError(t, err)
			p := r.Players[kicker]
			for range 900 {
				me, _ := p.View.Player(p.Session.Self())
				if p.Input.Run[0] = 0; me.At.X > 1 || me.At.X < -1 {
					p.Input.Run[0] = int8(-10 * me.At.X)
				}
				require.NoError(t, r.Run(time.Second/90, nil))
			}
			require.True(t, p.View.Resting)
			p.Input = football.Input{Kick: true, Aim: [2]int8{0, 127}}
			require.NoError(t, r.Run(4*time.Second/90, nil))
			assert.Greater(t, p.View.Ball.Position.Z, float32(0.1), name)
		}
	}
}

func TestFourLockstepPeersKeepEqualHashesFor10000TicksAt10PercentLoss(t *testing.T) {
	skipIfShort(t)
	lossy := rough
	lossy.Loss = 0.1
	r, err := rig.New(3, 4, modes["lockstep"], lossy)
	require.NoError(t, err)
	r.SetBots(true)
	// The test compares the hashes for itself, besides asking the matches.
	hashes, compared := map[uint64]uint64{}, 0
	require.NoError(t, r.Run(115*time.Second, func() {
		for _, p := range r.Players {
			s := p.Game.(*football.Lockstep).Match.Status()
			if hash, ok := hashes[s.Confirmed]; ok {
				require.Equal(t, hash, s.Hash, "tick %d", s.Confirmed)
				compared++
			}
			hashes[s.Confirmed] = s.Hash
		}
	}))
	assert.Greater(t, compared, 10_000)
	for _, p := range r.Players {
		match := p.Game.(*football.Lockstep).Match
		assert.Greater(t, match.Status().Compared, uint64(10_000))
		for _, e := range match.Events(nil) {
			assert.Contains(t, []lockstep.EventKind{lockstep.Loaded, lockstep.Seated}, e.Kind)
		}
	}
}

func TestTheSimulationPassesTheSelfCheck(t *testing.T) {
	script, err := rig.NewScript(peer.MaxPeers, 600)
	require.NoError(t, err)
	game, err := football.NewSimulation()
	require.NoError(t, err)
	check, err := lockstep.NewSelfCheck(game, lockstep.Config{Window: 8})
	require.NoError(t, err)
	for tick, inputs := range script {
		var data [][]byte
		for _, in := range inputs {
			data = append(data, in.Data)
		}
		data[tick/50] = nil // players come and go
		require.NoError(t, check.Step(data...))
	}
}

func TestARollbackAllocatesNothing(t *testing.T) {
	script, err := rig.NewScript(4, 1800)
	require.NoError(t, err)
	game, err := football.NewSimulation()
	require.NoError(t, err)
	script.Step(game, 0)
	game.Save(lockstep.MaxWindow)
	// The first run, which is not counted, grows the slots.
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		game.Load(lockstep.MaxWindow)
		game.Save(1)
		for tick := 1; tick+8 <= len(script); tick += 4 {
			script.RollBack(game, tick, 8)
		}
	}))
}

func FuzzState(f *testing.F) {
	game, err := football.NewSimulation()
	require.NoError(f, err)
	script, err := rig.NewScript(2, 1)
	require.NoError(f, err)
	script.Step(game, 0)
	state, err := game.MarshalBinary()
	require.NoError(f, err)
	f.Add(state)
	f.Fuzz(func(t *testing.T, state []byte) {
		game, err := football.NewSimulation()
		require.NoError(t, err)
		if game.UnmarshalBinary(state) == nil {
			script.Step(game, 0)
			game.Draw(0.5)
		}
	})
}
