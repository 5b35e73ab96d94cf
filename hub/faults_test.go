package hub_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/hub"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// busy has every player spawn, despawn, announce and broadcast until stop is called. check then
// requires that each of those has happened once, for everyone.
func busy(r *rig) (stop, check func()) {
	var living []peer.ObjectID
	sent, facts := map[peer.ID]int{}, 0
	r.each = func() {
		p := r.players[r.frames%len(r.players)]
		require.NoError(r, p.Send(peer.Message{Data: []byte(strconv.Itoa(sent[p.Self()]))}))
		if sent[p.Self()]++; r.frames%7 != 0 {
			return
		}
		facts++
		require.NoError(r, p.Announce(fmt.Sprint("fact ", facts), nil, peer.ObjectID{}))
		if living = append(living, r.spawn(p, cube(float32(facts%30), 0.5, float32(facts/30)))); facts%3 == 0 && p.Despawn(living[0]) == nil {
			living = living[1:]
		}
	}
	return func() { r.each = nil }, func() {
		r.Helper()
		r.until(10*time.Second, "all are flushed", r.all((*player).Flushed))
		r.until(10*time.Second, "all agree", func() bool { return r.agreed() && r.players[0].Stats().Objects == len(living) })
		for _, p := range r.players {
			assert.Equal(r, facts, p.count(peer.Announced))
			assert.Equal(r, facts, p.count(peer.Spawned), "an object came twice, or never")
			next := map[peer.ID]int{p.Self(): sent[p.Self()]}
			for _, m := range p.messages {
				require.Equal(r, strconv.Itoa(next[m.From]), string(m.Data))
				next[m.From]++
			}
			assert.Equal(r, sent, next)
			assert.Zero(r, p.count(peer.Left))
		}
	}
}

func withStandby(t *testing.T, cfg hub.Config, players int) *rig {
	r := newRig(t, cfg)
	r.addHub("a")
	r.addHub("b")
	r.crowd(players)
	r.ready()
	r.until(3*time.Second, "one stands by", func() bool { return r.hubs[0].Stats().Standby+r.hubs[1].Stats().Standby == 1 })
	return r
}

func TestPlayResumesOnTheStandbyWithNothingLostOrDoubled(t *testing.T) {
	r := withStandby(t, hub.Config{}, 6)
	stop, check := busy(r)
	for _, name := range []string{"c", "d"} {
		r.run(3 * time.Second)
		r.kill(r.serving())
		r.run(200 * time.Millisecond)
		heard := len(r.players[0].messages)
		took := r.until(5*time.Second, "play resumes", func() bool { return len(r.players[0].messages) > heard })
		assert.Less(t, took, 2*time.Second)
		r.addHub(name)
	}
	r.run(2 * time.Second)
	stop()
	check()
}

func TestAStandbyHasWhatNoPlayerCanSee(t *testing.T) {
	r := withStandby(t, hub.Config{Range: 10}, 2)
	hidden, gone := r.spawn(r.players[0], cube(200, 0.1, 0)), r.spawn(r.players[0], cube(201, 0.1, 0))
	require.NoError(t, peer.Set(r.players[0], peer.Scope{Object: hidden}, "n", 1))
	r.run(time.Second)
	require.NoError(t, r.players[0].Despawn(gone))
	r.until(2*time.Second, "it is flushed", r.players[0].Flushed)
	r.leave(r.players[0])
	r.kill(r.serving())
	late := r.join("late", 200, 0)
	r.until(5*time.Second, "the newcomer is ready", late.Ready)
	assert.NotNil(t, late.Property(peer.Scope{Object: hidden}, "n"))
	assert.False(t, late.has(gone))
}

func TestAHubThatRetiresHandsOverAtOnce(t *testing.T) {
	r := withStandby(t, hub.Config{}, 6)
	stop, check := busy(r)
	r.run(2 * time.Second)
	old := r.serving()
	old.Retire()
	r.until(3*time.Second, "it has retired", old.Retired)
	require.NoError(t, old.Close())
	r.run(2 * time.Second)
	stop()
	check()
	assert.NotSame(t, old, r.serving())
}

func TestACutBetweenHubsOrToOnePlayerMovesNobody(t *testing.T) {
	r := withStandby(t, hub.Config{}, 5)
	first := r.serving()
	r.Cut("a", "b")
	r.Cut(first.endpoint.Name(), "p0")
	r.run(7 * time.Second)
	assert.Equal(t, 1, r.hubs[0].Stats().Serving+r.hubs[1].Stats().Serving)
	assert.Same(t, first, r.serving())
	assert.Len(t, r.players[1].Members(nil), 4)
	assert.Len(t, r.players[0].Members(nil), 1)
	box := r.spawn(r.players[0], cube(1, 0.1, 1))
	r.Heal()
	r.ready()
	r.until(3*time.Second, "all agree", func() bool { return r.agreed() && r.players[1].has(box) })
}

func TestWithNoStandbyARoomComesBackFromItsSaveAndItsPlayers(t *testing.T) {
	r := newRig(t, hub.Config{Range: 10})
	r.addHub("first")
	all := r.crowd(3)
	r.ready()
	saved, despawned := r.spawn(all[0], cube(200, 0.1, 0)), r.spawn(all[0], cube(1, 0.1, 1))
	r.run(time.Second)
	save, err := r.serving().Save()
	require.NoError(t, err)
	held, unseen := r.spawn(all[0], cube(2, 0.1, 1)), r.spawn(all[0], cube(201, 0.1, 0))
	require.NoError(t, errors.Join(all[1].Despawn(despawned), all[1].Announce("since", nil, peer.ObjectID{})))
	r.run(time.Second)
	r.leave(all[0])
	r.run(time.Second)

	r.kill(r.serving())
	r.run(2 * time.Second)
	require.NoError(t, r.addHub("second").Restore(save))
	late := r.join("late", 0, 0)
	require.NoError(t, late.SetViewpoint(geom.Vec3{}, 1000))
	r.ready()
	assert.True(t, late.has(saved))
	assert.True(t, late.has(held))
	assert.False(t, late.has(despawned))
	assert.False(t, late.has(unseen), "it was made since the save, and nobody held it")
	assert.Equal(t, 1, late.count(peer.Announced))
}

func TestAFrozenPlayerIsBackWithWhatItMissed(t *testing.T) {
	r := withStandby(t, hub.Config{}, 3)
	sleeper := r.players[2]
	box := r.spawn(sleeper, cube(1, 3, 1))
	r.run(100 * time.Millisecond)
	sleeper.frozen = true
	r.run(3 * time.Second)
	require.NoError(t, errors.Join(r.players[0].Send(peer.Message{Topic: "meanwhile"}), r.players[0].Push(box, geom.V(2, 0, 0), geom.Vec3{})))
	r.run(20 * time.Second)
	sleeper.frozen = false
	r.run(100 * time.Millisecond)
	assert.Less(t, r.until(5*time.Second, "it is ready", sleeper.Ready), 2*time.Second)
	r.until(3*time.Second, "all agree", func() bool { return r.agreed() && len(sleeper.messages) == 1 })
	r.ready()
}

// delay returns how long a message from one player takes to reach another.
func (r *rig) delay(from, to *player) time.Duration {
	r.Helper()
	to.messages = nil
	require.NoError(r, from.Send(peer.Message{Topic: "ping"}))
	return r.until(5*time.Second, "it has come", func() bool {
		return slices.ContainsFunc(to.messages, func(m peer.Message) bool { return m.Topic == "ping" })
	})
}

func TestASlowPlayerHoldsUpNobodyElse(t *testing.T) {
	r := newRig(t, hub.Config{Limits: hub.Limits{Download: 8_000_000, MessageBytes: 1 << 20}})
	require.NoError(t, r.Set(netsim.Conditions{Delay: 5 * time.Millisecond}))
	r.addHub("hub")
	talker := r.joinWith(r.Join("talker"), peer.Config{LinkBudget: peer.Unlimited, TotalBudget: peer.Unlimited})
	listener, slow := r.join("listener", 0, 0), r.join("slow", 0, 0)
	r.ready()
	slow.deaf = true
	const count = 1000
	for range count {
		require.NoError(t, talker.Send(peer.Message{Data: make([]byte, 10_000)}))
		r.run(30 * time.Millisecond)
	}
	r.run(time.Second)
	assert.Len(t, listener.messages, count)
	assert.Less(t, r.delay(talker, listener), 100*time.Millisecond)
	assert.True(t, slices.ContainsFunc(slow.events, func(e peer.Event) bool { return e.Err != nil && strings.Contains(e.Err.Error(), "the hub has dropped") }))
}

func TestAFloodingPlayerHoldsUpNobodyElse(t *testing.T) {
	r := newRig(t, hub.Config{Limits: hub.Limits{Objects: 300}})
	h := r.addHub("hub")
	flooder := r.joinWith(r.Join("flooder"), peer.Config{LinkBudget: peer.Unlimited, TotalBudget: peer.Unlimited})
	a, b := r.join("a", 0, 0), r.join("b", 0, 0)
	r.ready()
	ball := r.spawn(a, peer.Def{Body: physics.BodyDef{Kind: physics.Kinematic}})
	path := func(at time.Duration) geom.Pose {
		sin, cos := math.Sincos(3 * at.Seconds())
		return geom.At(float32(sin), 1, float32(cos))
	}
	var things []peer.ObjectID
	random := rand.New(rand.NewPCG(1, 2))
	r.each = func() {
		require.NoError(t, a.Move(ball, path(a.Now())))
		for range 5 {
			things = append(things, r.spawn(flooder, peer.Def{Body: physics.BodyDef{Kind: physics.Kinematic}}))
		}
		for _, id := range things[:min(len(things), 300)] {
			_ = flooder.Move(id, geom.At(random.Float32(), random.Float32(), random.Float32()))
		}
		_ = flooder.Send(peer.Message{Data: make([]byte, 100_000)})
		_ = flooder.Send(peer.Message{Data: make([]byte, 1000), Unreliable: true})
	}
	r.run(3 * time.Second)
	for range 10 {
		assert.Less(t, r.delay(a, b), 700*time.Millisecond)
		v, _ := b.View(ball, r.Now())
		assert.Less(t, b.Now()-v.Time, 300*time.Millisecond)
		assert.Less(t, v.Position.Distance(path(v.Time).Position), float32(0.1))
	}
	assert.Equal(t, 301, h.Stats().Objects)
	assert.NotZero(t, h.Stats().Refused)
}
