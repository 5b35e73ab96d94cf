package peer_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

// property returns a number, or -1 if it is not set.
func (p *simPlayer) property(scope peer.Scope, key string) int {
	v, set, err := peer.Get[int](p, scope, key)
	if !ok(set, err) {
		return -1
	}
	return v
}

func (r *simRoom) untilProperty(scope peer.Scope, key string, want int) {
	r.Helper()
	r.until("all have "+key, r.all(func(p *simPlayer) bool { return p.property(scope, key) == want }))
}

func TestAnObjectsPropertiesFollowItsAuthority(t *testing.T) {
	r, a, b, c := three(t, lossy)
	cube := r.spawn(a, cubeAt(0, 0.2, 0))
	scope := peer.Scope{Object: cube}
	require.NoError(t, peer.Set(a, scope, "health", 100))
	assert.ErrorIs(t, peer.Set(b, scope, "health", 1), peer.ErrNotOwner)
	r.untilProperty(scope, "health", 100)

	// The old owner writes last, not having heard that the object was taken.
	require.NoError(t, b.Push(cube, geom.V(1, 0, 0), geom.Vec3{}))
	require.NoError(t, peer.Set(b, scope, "health", 80))
	r.frame()
	require.NoError(t, peer.Set(a, scope, "health", 90))
	r.untilProperty(scope, "health", 80)

	r.crash(b)
	r.run(2 * time.Second)
	heir := map[peer.ID]*simPlayer{a.Self(): a, c.Self(): c}[r.view(a, cube).Owner]
	require.NoError(t, peer.Set(heir, scope, "health", 70))
	r.untilProperty(scope, "health", 70)
	changes := c.eventsOf(peer.PropertyChanged)
	last := changes[len(changes)-1]
	assert.Equal(t, []int{80, 70}, []int{ok(peer.Decode[int](last.Old)), ok(peer.Decode[int](last.Value))})

	late := r.join("late", peer.Config{})
	r.untilReady()
	assert.Equal(t, []peer.EventKind{peer.Spawned, peer.PropertyChanged}, late.kindsFor(cube))
	require.NoError(t, late.Despawn(cube))
	r.untilProperty(scope, "health", -1)
}

func TestRoomPropertiesConvergeAfterAPartition(t *testing.T) {
	r, a, b, _ := three(t, lossy)
	r.net.Partition([]string{"a"}, []string{"b", "c"})
	r.run(2 * time.Second)
	require.NoError(t, peer.Set(a, peer.Scope{}, "round", 1))
	require.NoError(t, peer.Set(a, peer.Scope{}, "round", 2))
	require.NoError(t, peer.Set(b, peer.Scope{}, "round", 7))
	require.NoError(t, peer.Set(b, peer.Scope{}, "map", 3))
	r.run(time.Second)
	r.crash(b)
	r.net.Heal()
	r.untilProperty(peer.Scope{}, "round", 2)
	r.untilProperty(peer.Scope{}, "map", 3)
	assert.Equal(t, []string{"map", "round"}, a.Properties(peer.Scope{}, nil))
	require.NoError(t, a.SetProperty(peer.Scope{}, "map", nil))
	r.untilProperty(peer.Scope{}, "map", -1)
}

func TestAPlayersPropertiesAreItsOwnAndLeaveWithIt(t *testing.T) {
	r, a, b, _ := three(t, clean)
	scope := peer.Scope{Peer: a.Self()}
	r.each = func() { require.NoError(t, peer.Set(a, scope, "team", 2)) }
	r.untilProperty(scope, "team", 2)
	r.run(time.Second)
	r.each = nil
	assert.Len(t, b.eventsOf(peer.PropertyChanged), 1, "only changes are sent")
	assert.ErrorIs(t, peer.Set(b, scope, "team", 1), peer.ErrNotOwner)
	_, _, err := peer.Get[string](b, scope, "team")
	assert.ErrorIs(t, err, peer.ErrInvalid)
	assert.ErrorIs(t, a.SetProperty(scope, "bad", []byte{0xff}), peer.ErrInvalid)
	assert.ErrorIs(t, peer.Set(a, scope, "big", make([]byte, 20_000)), peer.ErrLimit)
	r.crash(a)
	r.untilProperty(scope, "team", -1)
}
