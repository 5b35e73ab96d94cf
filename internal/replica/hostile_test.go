package replica_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/dev/footprint"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/replica"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

var floodSize = flag.Uint64("objects", 0, "how many objects a hostile peer names; 200000 passes every limit")

// hostileRoom is two honest players with a cube, and a third that misbehaves.
type hostileRoom struct {
	*netsim.Network
	t      testing.TB
	honest []*peer.World
	cube   peer.ObjectID
	rogue  *replica.Replica
	socket *netsim.Endpoint
}

func newHostileRoom(t testing.TB) *hostileRoom {
	r := &hostileRoom{Network: netsim.New(1), t: t}
	var members []mesh.Member
	for _, name := range []string{"a", "b"} {
		session, err := peer.New(r.Join(name), peer.Config{})
		require.NoError(t, err)
		w, err := peer.NewWorld(session, physics.Config{})
		require.NoError(t, err)
		_, err = w.AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(99, 2, 99)), Pose: geom.At(0, -1, 0)})
		require.NoError(t, err)
		r.cube, err = w.Declare("cube", peer.Def{Body: physics.BodyDef{Shape: physics.Box(geom.V(1, 1, 1)), Pose: geom.At(0, 0.5, 0)}})
		require.NoError(t, err)
		r.honest, members = append(r.honest, w), append(members, mesh.Member{ID: w.Self()})
	}
	r.socket = r.Join("rogue")
	var err error
	r.rogue, err = replica.NewForTest(r.socket, r.socket.Self(), func(c *replica.Config) { c.Gravity = geom.V(0, -9.81, 0) })
	require.NoError(t, err)
	r.rogue.Tick(0, members)
	r.play(200*time.Millisecond, func() {})
	require.True(t, r.rogue.Local.Ready)
	return r
}

func (r *hostileRoom) play(d time.Duration, misbehave func()) {
	var events []peer.Event
	members := []mesh.Member{{ID: r.honest[0].Self()}, {ID: r.honest[1].Self()}}
	r.Run(d, func(now time.Time) {
		r.rogue.Tick(r.Elapsed(), members)
		misbehave()
		r.rogue.Table.Engine.Changes(func(*objects.Object, model.Action) {})
		r.rogue.Commit()
		r.rogue.Local.Events(func(model.Event) {})
		for _, w := range r.honest {
			w.Update(now)
			events = w.Events(events[:0])
		}
	})
}

// playsOn has the honest players throw the cube to each other meanwhile.
func (r *hostileRoom) playsOn(cube peer.ObjectID, misbehave func()) {
	for i, w := range r.honest {
		other := r.honest[1-i]
		before, _ := other.Inspect(cube)
		require.NoError(r.t, w.Push(cube, geom.V(2, 2, 0), geom.Vec3{}))
		r.play(1600*time.Millisecond, misbehave)
		ours, _ := w.View(cube, r.Now())
		theirs, _ := other.View(cube, r.Now())
		assert.Equal(r.t, w.Self(), theirs.Owner)
		assert.Equal(r.t, ours.State, theirs.State)
		assert.Greater(r.t, theirs.Position.X, before.Position.X+0.5)
	}
}

// spawnsAndAgrees has the honest players add objects, and compares their rooms.
func (r *hostileRoom) spawnsAndAgrees() {
	var added []peer.ObjectID
	for _, w := range r.honest {
		spawned, err := w.Spawn(peer.Def{})
		require.NoError(r.t, err)
		declared, err := w.Declare("late", peer.Def{})
		require.NoError(r.t, err)
		added = append(added, spawned, declared)
	}
	r.play(time.Second, func() {})
	var owners [2]map[peer.ObjectID]peer.ID
	for i, w := range r.honest {
		owners[i] = map[peer.ObjectID]peer.ID{}
		for _, v := range w.Draw(r.Now(), nil) {
			owners[i][v.Object] = v.Owner
		}
	}
	assert.True(r.t, maps.Equal(owners[0], owners[1]), "the honest players disagree")
	for _, o := range added {
		assert.NotZero(r.t, owners[0][o])
	}
}

func (r *hostileRoom) memory() int { return footprint.Of(r.honest[0], r.socket) }

func rubbish(random *rand.ChaCha8, most uint64) []byte {
	data := make([]byte, random.Uint64()%(most+1))
	_, _ = random.Read(data)
	return data
}

func TestAFloodOfRubbishIsCountedAndDropped(t *testing.T) {
	r, random := newHostileRoom(t), rand.NewChaCha8([32]byte{1})
	victim := r.honest[0]
	r.playsOn(r.cube, func() {
		packet := rubbish(random, peer.MaxPacket)
		for i := range 2000 {
			require.NoError(t, r.socket.Send(victim.Self(), packet[:len(packet)*i/2000]))
		}
	})
	assert.Greater(t, victim.Stats().Damaged, uint64(10_000))
	assert.Greater(t, victim.Stats().Refused, uint64(400_000), "most of a flood must not even be read")
	assert.Less(t, r.memory(), 1<<20)
}

func TestRubbishWithRightChecksumsDoesNotStopTheRoom(t *testing.T) {
	r, random := newHostileRoom(t), rand.NewChaCha8([32]byte{2})
	r.playsOn(r.cube, func() {
		for range 20 {
			r.rogue.Forge(byte(random.Uint64()), rubbish(random, 60))
			r.rogue.ForgeMessage(append([]byte{byte(random.Uint64() % 7)}, rubbish(random, 30)...))
		}
	})
	assert.Less(t, r.memory(), 8<<20)
}

// Sound packets with a few wrong bits reach further in than rubbish does. They
// may say anything of the objects that they name, so those are not judged.
func TestBentPacketsDoNotStopTheRoom(t *testing.T) {
	for seed := range byte(8) {
		r, random := newHostileRoom(t), rand.NewChaCha8([32]byte{seed})
		r.Tap(func(p netsim.Packet) bool {
			if p.From == r.socket && random.Uint64()%4 == 0 {
				p.Data[random.Uint64()%uint64(len(p.Data))] ^= 1 << (random.Uint64() % 8)
				r.rogue.Reseal(p.To.Self(), p.Data)
			}
			return true
		})
		r.playsOn(r.cube, func() { _, _ = r.rogue.Name(3, []byte{0xa0}, false) })
		assert.Less(t, r.memory(), 8<<20)
	}
}

func TestAMillionObjectsCostBoundedMemory(t *testing.T) {
	for name, flood := range map[string]struct {
		spec   []byte
		forged bool
		most   int
	}{
		"defined":       {[]byte{0xa0}, false, peer.MaxObjects + 1},
		"never defined": {nil, false, 1},
		"forged ids":    {[]byte{0xa0}, true, 2 * peer.MaxObjects},
	} {
		t.Run(name, func(t *testing.T) {
			if *floodSize == 0 {
				t.Skip("it is slow, so .ci/background/fuzz.sh runs it, with -objects")
			}
			r, goal := newHostileRoom(t), *floodSize
			ticks, named := 0, uint64(0)
			name := func() {
				if ticks++; ticks%4 == 0 && named < goal {
					var err error
					named, err = r.rogue.Name(4000, flood.spec, flood.forged)
					require.NoError(t, err)
				}
			}
			for named < goal {
				r.play(time.Second/10, name)
			}
			r.playsOn(r.cube, name)
			stats, memory := r.honest[0].Stats(), r.memory()
			t.Logf("%d objects named, %d kept, %d refused, %d MiB", goal, stats.Objects, stats.Refused, memory>>20)
			assert.Greater(t, stats.Refused, goal/4)
			assert.LessOrEqual(t, stats.Objects, flood.most)
			assert.Less(t, memory, 128<<20)
			r.spawnsAndAgrees()
		})
	}
}

// FuzzPacket gives the parsers of hellos, statuses and messages what they would
// get from a peer with a sound link.
func FuzzPacket(f *testing.F) {
	for kind := range byte(16) {
		f.Add(kind, []byte{kind, 1, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1})
	}
	f.Fuzz(func(t *testing.T, kind byte, body []byte) {
		r := newHostileRoom(t)
		r.rogue.Forge(kind, body)
		r.rogue.ForgeMessage(body)
		r.play(100*time.Millisecond, func() {})
		for _, w := range r.honest {
			for _, v := range w.Draw(r.Now(), nil) {
				require.True(t, v.Finite())
			}
		}
	})
}
