package peer_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
)

func namesIn(p *simPlayer) (names []string) {
	for _, m := range p.Members(nil) {
		names = append(names, m.Name)
	}
	return names
}

func TestAPlayerKeepsItsNameAfterLeaving(t *testing.T) {
	r, a, b, c := three(t, clean)
	assert.ElementsMatch(t, []string{"a", "b", "c"}, namesIn(a))
	require.NoError(t, b.Close())
	r.crash(c)
	r.run(10 * time.Second)
	assert.Equal(t, []string{"a"}, namesIn(a))
	assert.Equal(t, peer.Member{ID: b.Self(), Name: "b", Referee: true}, a.Member(b.Self()))
	assert.Equal(t, "c", a.Member(c.Self()).Name)
	assert.Equal(t, peer.Member{ID: 7}, a.Member(7))
}

func TestAPlayersOwnPropertyCanBeSetWhileJoining(t *testing.T) {
	r, a, _, _ := three(t, lossy)
	late := r.join("late", peer.Config{})
	me := peer.Scope{Peer: late.Self()}
	require.NoError(t, peer.Set(late, me, "team", 2))
	assert.ErrorIs(t, peer.Set(late, peer.Scope{}, "round", 1), peer.ErrNotReady)
	r.until("the others know", func() bool { team, _, _ := peer.Get[int](a, me, "team"); return team == 2 })
	r.untilReady()
	assert.Equal(t, ok(peer.Encode(2)), late.Property(me, "team"))
}

func TestNothingIsLostByClosingOnceFlushed(t *testing.T) {
	acts := map[string]func(a, b *simPlayer, cube peer.ObjectID) (arrived func() bool){
		"a fact": func(a, b *simPlayer, _ peer.ObjectID) func() bool {
			require.NoError(t, a.Announce("won", []byte{1}, peer.ObjectID{}))
			return func() bool { f, ok := b.Fact("won"); return ok && f.Peer == a.Self() }
		},
		"a witnessed fact": func(a, b *simPlayer, cube peer.ObjectID) func() bool {
			require.NoError(t, a.Announce("goal", nil, cube))
			return func() bool { _, ok := b.Fact("goal"); return ok }
		},
		"a message": func(a, b *simPlayer, _ peer.ObjectID) func() bool {
			require.NoError(t, a.Send(peer.Message{Topic: "bye", Data: make([]byte, 5000)}))
			return func() bool { return len(b.messages) == 1 }
		},
		"a spawn": func(a, b *simPlayer, _ peer.ObjectID) func() bool {
			o := ok(a.Spawn(cubeAt(5, 50, 0)))
			return func() bool { _, ok := b.Inspect(o); return ok }
		},
		"a despawn": func(a, b *simPlayer, cube peer.ObjectID) func() bool {
			require.NoError(t, a.Despawn(cube))
			return func() bool { _, ok := b.Inspect(cube); return !ok }
		},
	}
	for name, act := range acts {
		for seed := range uint64(8) {
			r := &simRoom{T: t, net: netsim.New(seed)}
			require.NoError(t, r.net.Set(netsim.Conditions{Delay: 30 * time.Millisecond, Loss: 0.3}))
			a, b := r.join("a", peer.Config{}), r.join("b", peer.Config{})
			r.untilReady()
			cube := r.spawn(a, cubeAt(0, 0.2, 0))
			r.until("all is quiet", a.Flushed)
			arrived := act(a, b, cube)
			assert.False(t, a.Flushed(), name)
			assert.Less(t, r.until("it is flushed", a.Flushed), 2*time.Second, name)
			r.crash(a) // with no last try
			r.frame()
			assert.True(t, arrived(), "%s, seed %d", name, seed)
		}
	}
}
