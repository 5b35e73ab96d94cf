package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/proto/tape"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
	"github.com/batonphys/baton/replay"
)

// alike holds a picture to the precision that docs/reference/replays.md gives.
func alike(t *testing.T, want, got []peer.View) {
	t.Helper()
	require.Len(t, got, len(want))
	for i, v := range got {
		w := want[i]
		near := v.Position.Distance(w.Position) < 0.001 && v.Rotation.Angle(w.Rotation) < 0.003 &&
			v.Velocity.Distance(w.Velocity) < 0.02 && v.Spin.Distance(w.Spin) < 0.02 && (v.Time-w.Time).Abs() <= time.Millisecond
		if v.State, v.Time = w.State, w.Time; !near || v != w {
			require.Equal(t, w, got[i])
		}
	}
}

func TestASessionWithItsOwnEngineIsShownFromAnywhere(t *testing.T) {
	network, file := netsim.New(1), new(bytes.Buffer)
	s := must(peer.New(network.Join("ours"), peer.Config{}))
	must(replay.RecordSession(file, s, []physics.BodyDef{floor}, replay.Config{}))
	type moment struct {
		views  []peer.View
		events []peer.Event
	}
	var moments []moment
	var awake []peer.Motion
	random := rand.New(rand.NewPCG(1, 2))
	network.Run(15*time.Second, func(now time.Time) {
		s.Tick(now)
		if o, err := s.Spawn(peer.Def{Prefab: fmt.Sprint(len(moments) + 1)}); err == nil {
			awake = append(awake, peer.Motion{Object: o})
		}
		if len(awake) > 50 {
			require.NoError(t, s.Despawn(awake[0].Object))
			awake = awake[1:]
		}
		s.Changes(nil)
		for i := range awake {
			awake[i].State = geom.State{Pose: geom.At(random.Float32(), 1, 0), Velocity: geom.V(0, random.Float32(), 0)}
		}
		require.NoError(t, s.Commit(awake))
		moments = append(moments, moment{s.Draw(now, nil), s.Events(nil)})
	})
	require.NoError(t, s.Close())
	keys := 0
	edit(t, file.Bytes(), func(track tape.Track, _ int, e item) {
		if track == tape.Pictures && e[1] != nil && field(e[1])[uint64(3)] == true {
			keys++
		}
	})
	require.Greater(t, keys, 2)

	p := must(replay.NewPlayback(file))
	var times []time.Duration
	shows := func(i int) {
		alike(t, moments[i].views, p.Draw(p.Now(), nil))
		require.Equal(t, moments[i].events, p.Events(nil))
		o := moments[i].views[0].Object
		require.Equal(t, fmt.Sprint(o.Counter), must(p.Describe(o)).Prefab)
		require.Equal(t, []physics.BodyDef{floor}, p.Scenery())
	}
	for i := range moments {
		require.NoError(t, p.Step())
		shows(i)
		times = append(times, p.At())
	}
	assert.Equal(t, io.EOF, p.Step())
	for _, i := range append(random.Perm(len(moments))[:60], 0, len(moments)-1) {
		require.NoError(t, p.Seek(times[i]))
		shows(i)
	}
	v := p.Draw(p.Now(), nil)[0]
	assert.InDelta(t, v.Position.Y-v.Velocity.Y/100, p.Draw(p.Now().Add(-10*time.Millisecond), nil)[0].Position.Y, 1e-6)

	_, err := p.Describe(moments[0].views[0].Object)
	assert.ErrorIs(t, err, peer.ErrNotFound)
	assert.Nil(t, p.World())
	_, err = p.Verify(t.Context())
	assert.ErrorIs(t, err, errors.ErrUnsupported)
}

func TestASpectatorThatNeverCommitsIsRecorded(t *testing.T) {
	network, file := netsim.New(1), new(bytes.Buffer)
	w := must(peer.NewWorld(must(peer.New(network.Join("player"), peer.Config{})), physics.Config{}))
	s := must(peer.New(network.Join("spectator"), peer.Config{Spectator: true}))
	must(replay.RecordSession(file, s, nil, replay.Config{}))
	must(w.Declare("falling", cubeAt(0, 0)))
	require.NoError(t, w.SetAvatar(peer.Avatar{Head: geom.At(0, 2, 0)}))
	network.Run(2*time.Second, func(now time.Time) { w.Update(now); s.Tick(now) })
	want := s.Draw(network.Now(), nil)
	network.Run(time.Millisecond, s.Tick)
	require.NoError(t, s.Close())

	p := must(replay.NewPlayback(file))
	require.NoError(t, p.Seek(p.Len()))
	require.Len(t, want, 1)
	alike(t, want, p.Draw(p.Now(), nil))
	require.Len(t, p.Avatars(nil), 1)
	assert.InDelta(t, 2, p.Avatars(nil)[0].Head.Position.Y, 0.003)
}

// Of two peers who declare one name differently, one's definition gives way, with no event of its own.
func TestADefinitionThatChangesIsReadAgain(t *testing.T) {
	s := newSession(t)
	o := must(s.ours.Declare("thing", peer.Def{Prefab: "old", Body: cubeAt(5, 0.2).Body}))
	must(s.other.Declare("thing", peer.Def{Prefab: "new", Body: cubeAt(5, 0.2).Body}))
	hand := s.other.NewHand()
	require.NoError(t, hand.Grab(o))
	s.run(time.Second)
	require.NoError(t, hand.Release())
	s.run(time.Second)
	require.NoError(t, s.ours.Close())

	p := must(replay.NewPlayback(&s.file))
	var prefabs []string
	var problem error
	for p.Step() == nil {
		if def, err := p.Describe(o); err == nil {
			prefabs = append(prefabs, def.Prefab)
		}
		for _, e := range p.Events(nil) {
			problem = errors.Join(problem, e.Err)
		}
	}
	assert.Equal(t, []string{"old", "new"}, slices.Compact(prefabs))
	assert.ErrorIs(t, problem, peer.ErrConflict)
	assert.NotErrorIs(t, problem, peer.ErrLimit)
	assert.ErrorContains(t, problem, "another definition")
}

func TestAPlaybackDrawsAnAttachedObjectOnItsCarrier(t *testing.T) {
	s := newSession(t)
	def, seat := cubeAt(5, 0.2), geom.At(0.5, 1, 0)
	def.Body.Frictionless = true
	cart, lamp := must(s.other.Spawn(def)), must(s.ours.Spawn(cubeAt(-5, 0.2)))
	s.run(time.Second)
	require.NoError(t, s.ours.Attach(lamp, cart, seat))
	require.NoError(t, s.other.Push(cart, geom.V(4, 0, 0), geom.V(0, 2, 0)))
	attached := len(s.drawn)
	s.run(2 * time.Second)
	require.NoError(t, s.ours.Detach(lamp))
	detached := len(s.drawn)
	s.run(100 * time.Millisecond)
	require.NoError(t, s.ours.Close())

	p := must(replay.NewPlayback(&s.file))
	poseOf := func(o peer.ObjectID) geom.Pose {
		views := p.Draw(p.Now(), nil)
		return views[slices.IndexFunc(views, func(v peer.View) bool { return v.Object == o })].Pose
	}
	var last time.Duration
	for i := range s.drawn {
		require.NoError(t, p.Step())
		if i < attached || i >= detached {
			require.Zero(t, p.Carrier(lamp), "update %d", i)
			continue
		}
		require.Equal(t, cart, p.Carrier(lamp), "update %d", i)
		require.Less(t, poseOf(lamp).Position.Distance(poseOf(cart).Apply(seat.Position)), float32(0.005), "update %d", i)
		last = p.At()
	}
	require.NoError(t, p.Seek(last))
	assert.Greater(t, poseOf(cart).Position.X, float32(10))
	assert.Equal(t, []peer.ObjectID{cart, cart, {}}, []peer.ObjectID{p.Carrier(lamp), p.World().Carrier(lamp), p.Carrier(cart)})
	assert.Len(t, s.drawn, must(p.Verify(t.Context())))
}

func TestTimeGoesOnThoughTheGamesClockGoesBack(t *testing.T) {
	file := new(bytes.Buffer)
	w := must(peer.NewWorld(must(peer.New(netsim.New(1).Join("ours"), peer.Config{})), physics.Config{}))
	must(replay.Record(file, w, replay.Config{}))
	for _, second := range []int64{100, 101, 50, 52} {
		w.Update(time.Unix(second, 0))
	}
	require.NoError(t, w.Close())
	p := must(replay.NewPlayback(file))
	require.NoError(t, p.Seek(p.Len()))
	assert.Equal(t, 3*time.Second, p.At())
	assert.Equal(t, io.EOF, p.Step())
	assert.Equal(t, 4, must(p.Verify(t.Context())))
}

// BenchmarkSeek records an hour of two players who toss 200 cubes, ten a second.
func BenchmarkSeek(b *testing.B) {
	network, file := netsim.New(1), new(bytes.Buffer)
	require.NoError(b, network.Set(netsim.Conditions{Delay: 40 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.05}))
	var worlds [2]*peer.World
	var cubes [200]peer.ObjectID
	home := func(i int) geom.Pose { return geom.At(float32(i%15*2-14), 0.2, float32(i/15*2-14)) }
	for n := range worlds {
		w := must(peer.NewWorld(must(peer.New(network.Join(fmt.Sprint(n)), peer.Config{})), physics.Config{}))
		if worlds[n] = w; n == 0 {
			must(replay.Record(file, w, replay.Config{}))
		}
		must(w.AddBody(floor))
		for i := range cubes {
			cubes[i] = must(w.Declare(fmt.Sprint(i), peer.Def{Body: physics.BodyDef{Shape: cube, Pose: home(i)}}))
		}
	}
	random, frames := rand.New(rand.NewPCG(1, 2)), 0
	network.Run(time.Hour, func(now time.Time) {
		for n, w := range worlds {
			if i := random.IntN(len(cubes)); frames%18 == 9*n && w.Teleport(cubes[i], home(i)) == nil {
				_ = w.Push(cubes[i], geom.V(0, 5, 0), geom.V(random.Float32()*6, random.Float32()*6, 0)) // the other may be pushing it
			}
			x := float32(math.Sin(float64(frames) / 90))
			require.NoError(b, w.SetAvatar(peer.Avatar{Head: geom.At(x, 1.7, 0), Left: geom.At(x, 1, x), Right: geom.At(-x, 1, 0)}))
			w.Update(now)
			w.Events(nil)
		}
		frames++
	})
	require.NoError(b, worlds[0].Close())

	size, began := file.Len(), time.Now()
	p := must(replay.NewPlayback(file))
	opening, worst := time.Since(began), time.Duration(0)
	for b.Loop() {
		began = time.Now()
		require.NoError(b, p.Seek(time.Duration(random.Int64N(int64(p.Len())))))
		require.Len(b, p.Draw(p.Now(), nil), len(cubes))
		worst = max(worst, time.Since(began))
	}
	b.ReportMetric(worst.Seconds()*1000, "worst-ms")
	b.ReportMetric(opening.Seconds(), "open-s")
	b.ReportMetric(float64(size)/1e6, "MB")
}
