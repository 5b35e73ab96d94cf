package predict_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
	"github.com/batonphys/baton/predict"
)

func TestAnUndisturbedCharacterNeedsNoCorrectionAt20PercentLoss(t *testing.T) {
	for seed := range uint64(3) {
		r := newRoom(t, seed, 3, 1, predict.Config{})
		p, random := r.players[1], rand.New(rand.NewPCG(seed, 0))
		skipped := 0
		for range 2700 {
			before := r.drawn(p, p)
			p.input.Data = []byte{byte(random.Uint32())}
			if r.run(frame); !p.taken {
				skipped++ // it was running ahead of the referee's need
				continue
			}
			require.InDelta(t, stride*float32(p.input.Data[0])/255, r.drawn(p, p)-before, 1e-4, "it moves at once, and only so")
		}
		assert.Less(t, skipped, 15)
		p.input.Data = nil
		r.run(2 * time.Second)
		stats := p.match.Stats()
		assert.Greater(t, stats.Rollbacks, uint64(500))
		assert.Zero(t, stats.Errors+stats.Corrections+stats.Damaged)
		assert.Equal(t, p.game.runner(p.id()).X, r.players[0].game.runner(p.id()).X)
		assert.Empty(t, append(r.players[0].saw(predict.Violated), r.players[0].saw(predict.Problem)...))
	}
}

func TestAPeerThatCheatsOnSpeedGainsNoGround(t *testing.T) {
	for _, gain := range []float64{0.1, 1, 9} {
		r := newRoom(t, 1, 3, 1, predict.Config{})
		referee, honest, cheat := r.players[0], r.players[1], r.players[2]
		honest.input, cheat.input, cheat.gain = sprint, sprint, gain
		for tick := 1; tick <= 1800; tick++ {
			r.run(frame)
			require.LessOrEqual(t, referee.game.runner(cheat.id()).X, float32(tick)*stride+0.01)
		}
		assert.Greater(t, referee.game.runner(honest.id()).X, float32(1780*stride), "less only what is on its way")
		require.NotEmpty(t, referee.saw(predict.Violated))
		for _, e := range referee.saw(predict.Violated) {
			assert.Equal(t, cheat.id(), e.Peer)
			assert.ErrorIs(t, e.Err, predict.ErrTooFast)
		}
	}
}

func TestAClockThatIsALittleFastIsSlowed(t *testing.T) {
	r := newRoom(t, 1, 2, 1, predict.Config{})
	p := r.players[1]
	p.input, p.gain = sprint, 0.01
	r.run(time.Minute)
	assert.Zero(t, p.match.Stats().Errors)
	assert.Less(t, p.match.Status().Pending, 35)
}

func TestNoActionComesBeforeItsCooldown(t *testing.T) {
	r := newRoom(t, 2, 3, 1, predict.Config{Cooldowns: []time.Duration{time.Second}})
	referee, honest, cheat := r.players[0], r.players[1], r.players[2]
	predict.IgnoreCooldowns(cheat.match)
	honest.input.Actions, cheat.input.Actions = 1, 1
	r.run(9*time.Second + 700*time.Millisecond)
	assert.EqualValues(t, 10, referee.game.runner(honest.id()).Actions)
	assert.EqualValues(t, 10, referee.game.runner(cheat.id()).Actions)
	require.NotEmpty(t, referee.saw(predict.Violated))
	for _, e := range referee.saw(predict.Violated) {
		assert.Equal(t, cheat.id(), e.Peer)
		assert.ErrorIs(t, e.Err, predict.ErrTooSoon)
	}
}

func TestSmallErrorsAreHiddenAndLargerOnesBlended(t *testing.T) {
	r := newRoom(t, 3, 2, 1, predict.Config{})
	referee, p := r.players[0], r.players[1]
	shove := func(by float32) (largestStep float64) {
		referee.game.runner(p.id()).X += by
		for range 135 {
			before := r.drawn(p, p)
			r.run(frame)
			largestStep = max(largestStep, math.Abs(float64(r.drawn(p, p)-before)))
		}
		return largestStep
	}
	assert.Less(t, shove(0.09), 1e-6)
	assert.InDelta(t, 0.09, p.game.runner(p.id()).X, 1e-6)
	assert.Zero(t, p.match.Stats().Corrections)

	assert.Less(t, shove(0.91), 0.15)
	assert.InDelta(t, 1, r.drawn(p, p), 1e-6)
	assert.EqualValues(t, 1, p.match.Stats().Corrections)

	assert.InDelta(t, 20, shove(20), 1e-4, "a teleport is not drawn as a journey")
}

func TestOtherPlayersAreInterpolated(t *testing.T) {
	r := newRoom(t, 4, 3, 1, predict.Config{})
	runner, watcher := r.players[1], r.players[2]
	runner.input = sprint
	r.run(2 * time.Second)
	even := 0
	for range 900 {
		before := r.drawn(watcher, runner)
		r.run(frame)
		if step := r.drawn(watcher, runner) - before; step > stride/2 && step < stride*3/2 {
			even++
		}
	}
	assert.Greater(t, even, 850)
	assert.Less(t, r.drawn(watcher, runner), r.players[0].game.runner(runner.id()).X)

	for _, view := range watcher.session.Draw(r.Now(), nil) {
		assert.ErrorIs(t, watcher.session.Move(view.Object, geom.At(0, 0, 0)), peer.ErrNotOwner)
	}
}

func TestACharacterGoesWithItsPlayer(t *testing.T) {
	r := newRoom(t, 5, 3, 1, predict.Config{})
	require.Len(t, r.players[1].session.Draw(r.Now(), nil), 3)
	r.players[2].frozen = true
	r.run(5 * time.Second)
	assert.Len(t, r.players[1].match.Draw(r.Now(), nil), 2)
	assert.Len(t, r.players[1].session.Draw(r.Now(), nil), 2)
	r.players[2].frozen, r.players[2].input = false, sprint
	r.run(5 * time.Second)
	assert.Len(t, r.players[1].session.Draw(r.Now(), nil), 3)
	assert.Greater(t, r.drawn(r.players[1], r.players[2]), float32(10))
}

func TestABodyComesBackExactly(t *testing.T) {
	w, err := physics.NewWorld(physics.Config{})
	require.NoError(t, err)
	for _, def := range []physics.BodyDef{{Pose: geom.At(1, 2, 3), Velocity: geom.V(1, 0, 0), Spin: geom.V(0, 3, 1)}, {Asleep: true}} {
		def.Shape = physics.Sphere(0.1)
		id, err := w.AddBody(def)
		require.NoError(t, err)
		w.Step(0.01)
		want, data := w.State(id), predict.AppendBody(nil, w, id)
		require.NoError(t, w.SetState(id, geom.State{Pose: geom.At(9, 9, 9)}))
		rest, err := predict.SetBody(w, id, append(data, 7))
		require.NoError(t, err)
		assert.Equal(t, []byte{7}, rest)
		assert.Equal(t, want, w.State(id))
		assert.Equal(t, def.Asleep, w.Asleep(id))
		_, err = predict.SetBody(w, id, data[:len(data)-1])
		assert.ErrorIs(t, err, peer.ErrInvalid)
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	s, err := peer.New(netsim.New(1).Join("a"), peer.Config{})
	require.NoError(t, err)
	for field, cfg := range map[string]predict.Config{
		"Threshold": {Threshold: float32(math.NaN())}, "Snap": {Snap: 0.01}, "Slack": {Slack: time.Hour}, "Blend": {Blend: -1},
		"StateRate": {StateRate: 1}, "Cooldowns": {Cooldowns: []time.Duration{-1}}, "Character": {Character: physics.BodyDef{Shape: physics.Sphere(1)}},
	} {
		_, err := predict.New(s.Room, &race{}, cfg)
		assert.ErrorIs(t, err, peer.ErrInvalid)
		assert.ErrorContains(t, err, field)
	}
	m, err := predict.New(s.Room, &race{}, predict.Config{})
	require.NoError(t, err)
	_, err = m.Update(time.Now(), predict.Input{Data: make([]byte, 65)})
	assert.ErrorIs(t, err, peer.ErrInvalid)
	m.Close()
	_, err = m.Update(time.Now(), predict.Input{})
	assert.ErrorIs(t, err, peer.ErrClosed)
}

func FuzzMessages(f *testing.F) {
	f.Add(byte(0), []byte{1, 200, 1, 5, 1, 1, 255})
	f.Add(byte(1), []byte{1, 200, 9, 90, 3, 1, 1, 1, 2, 3, 4, 5, 6, 7, 8, 0, 9})
	f.Add(byte(2), []byte{2})
	f.Add(byte(3), []byte{2, 1, 9, 0})
	f.Fuzz(func(t *testing.T, topic byte, data []byte) {
		r := newRoom(t, 1, 2, 2, predict.Config{})
		for _, p := range r.players {
			predict.SendRaw(p.match, topic, data)
		}
		r.run(time.Second)
	})
}
