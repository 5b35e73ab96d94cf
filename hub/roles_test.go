package hub_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/hub"
	"github.com/batonphys/baton/internal/net/rendezvous"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

func onMeshAndHub(t *testing.T, test func(t *testing.T, r *rig)) {
	t.Run("mesh", func(t *testing.T) { test(t, newRig(t, hub.Config{})) })
	t.Run("hub", func(t *testing.T) {
		r := newRig(t, hub.Config{})
		r.addHub("hub")
		test(t, r)
	})
}

func (r *rig) watcher(name string) *player {
	return r.joinWith(r.JoinAs(peer.Member{Name: name, Watcher: true}), peer.Config{})
}

// usurper is a transport that hides its own role from a peer, whose calls then go through.
type usurper struct{ *netsim.Endpoint }

func (u usurper) Members(dst []peer.Member) []peer.Member {
	dst = u.Endpoint.Members(dst)
	dst[slices.IndexFunc(dst, func(m peer.Member) bool { return m.ID == u.Self() })] = peer.Member{ID: u.Self(), Referee: true}
	return dst
}

func (r *rig) cheat(role peer.Member) *player {
	p := &player{endpoint: r.JoinAs(role)}
	session, err := peer.New(usurper{p.endpoint}, peer.Config{})
	require.NoError(r, err)
	p.World, err = peer.NewWorld(session, physics.Config{})
	require.NoError(r, err)
	r.players = append(r.players, p)
	return p
}

func (p *player) kicks() (kicks [][2]peer.ID) {
	for _, e := range p.events {
		if e.Kind == peer.Kicked {
			kicks = append(kicks, [2]peer.ID{e.Peer, e.By})
		}
	}
	return kicks
}

func TestAWatcherSeesAllAndItsCallsChangeNothing(t *testing.T) {
	onMeshAndHub(t, func(t *testing.T, r *rig) {
		eve, players := r.watcher("eve"), r.crowd(2)
		var declared peer.ObjectID
		for _, p := range r.players {
			declared, _ = p.Declare("cube", cube(0, 0.1, 0))
		}
		r.ready()
		var spawned []peer.ObjectID
		for i := range 12 {
			spawned = append(spawned, r.spawn(players[0], cube(float32(1+i), 0.5, 0)))
		}
		require.NoError(t, players[0].Push(declared, geom.V(0, 1, 0), geom.Vec3{}))
		r.until(5*time.Second, "the watcher has it all", func() bool { return eve.has(spawned[11]) && r.agreed() })

		save, err := players[0].Save()
		for ; err != nil; save, err = players[0].Save() {
			r.run(time.Second)
		}
		o, up := spawned[0], geom.V(0, 1, 0)
		_, spawn := eve.Spawn(cube(0, 1, 0))
		_, replace := eve.Replace(o, []peer.Def{cube(0, 1, 0)})
		for i, err := range []error{
			spawn, replace, eve.NewHand().Grab(o), eve.Push(o, up, up), eve.ApplyImpulse(o, up, up), eve.ApplyForce(o, up, up, time.Second),
			eve.Teleport(o, geom.At(0, 1, 0)), eve.Keep(o, true), eve.Redefine(o, cube(0, 1, 0)), eve.Attach(o, declared, geom.Pose{}), eve.Despawn(o),
			eve.SetAvatar(peer.Avatar{}), eve.Announce("goal", nil, peer.ObjectID{}), peer.Set(eve, peer.Scope{}, "score", 1),
			peer.Set(eve, peer.Scope{Peer: eve.Self()}, "hat", 1), eve.Kick(players[0].Self()), eve.Load(save), eve.ChangeScene("mine", nil),
		} {
			assert.ErrorIs(t, err, peer.ErrNotAllowed, "call %d", i)
		}
		require.NoError(t, eve.Send(peer.Message{Topic: "cheer"}))
		r.until(time.Second, "its message", func() bool { return len(players[1].messages) == 1 })
		assert.True(t, players[1].Member(players[1].messages[0].From).Watcher)
		assert.InDelta(t, players[1].Now().Seconds(), eve.Now().Seconds(), 0.05)

		r.leave(players[0])
		r.run(3 * time.Second)
		for _, v := range eve.Draw(r.Now(), nil) {
			assert.Equal(t, players[1].Self(), v.Owner, "a watcher is nobody's heir")
		}
		assert.Len(t, eve.Draw(r.Now(), nil), 13)
		r.clean()
	})
}

func TestTheOthersTakeNothingFromAWatcherThatCheats(t *testing.T) {
	for name, cheat := range map[string]func(r *rig, eve *player, o peer.ObjectID) error{
		"grab":    func(_ *rig, eve *player, o peer.ObjectID) error { return eve.NewHand().Grab(o) },
		"push":    func(_ *rig, eve *player, o peer.ObjectID) error { return eve.Push(o, geom.V(3, 3, 0), geom.Vec3{}) },
		"despawn": func(_ *rig, eve *player, o peer.ObjectID) error { return eve.Despawn(o) },
		"impulse": func(r *rig, eve *player, o peer.ObjectID) error {
			require.NoError(r, r.players[0].Keep(o, true))
			r.run(time.Second)
			return eve.ApplyImpulse(o, geom.V(30, 30, 0), geom.V(0, 0.1, 0))
		},
		"spawn": func(_ *rig, eve *player, _ peer.ObjectID) error {
			_, err := eve.Spawn(cube(0, 0.4, 0))
			return err
		},
		"declare": func(_ *rig, eve *player, _ peer.ObjectID) error {
			_, err := eve.Declare("mine", cube(0, 0.4, 0))
			return err
		},
		"avatar":   func(_ *rig, eve *player, _ peer.ObjectID) error { return eve.SetAvatar(peer.Avatar{}) },
		"fact":     func(_ *rig, eve *player, _ peer.ObjectID) error { return eve.Announce("goal", nil, peer.ObjectID{}) },
		"property": func(_ *rig, eve *player, _ peer.ObjectID) error { return peer.Set(eve, peer.Scope{}, "score", 1) },
		"preside":  func(_ *rig, eve *player, _ peer.ObjectID) error { return eve.Preside(1) },
		"scene":    func(_ *rig, eve *player, _ peer.ObjectID) error { return eve.ChangeScene("mine", nil) },
		"kick":     func(r *rig, eve *player, _ peer.ObjectID) error { return eve.Kick(r.players[0].Self()) },
	} {
		t.Run(name, func(t *testing.T) {
			onMeshAndHub(t, func(t *testing.T, r *rig) {
				ada := r.crowd(2)[0]
				r.ready()
				o, eve := r.spawn(ada, cube(0, 0.1, 0)), r.cheat(peer.Member{Name: "eve", Watcher: true})
				r.until(5*time.Second, "the cube rests", func() bool { return eve.Ready() && eve.has(o) && r.agreed() })
				require.NoError(t, cheat(r, eve, o))
				r.run(3 * time.Second)
				late := r.join("late", 0, 0)
				r.until(5*time.Second, "a newcomer has the room", late.Ready)
				r.run(2 * time.Second)
				for _, p := range slices.DeleteFunc(slices.Clone(r.players), func(p *player) bool { return p == eve }) {
					views := p.Draw(r.Now(), nil)
					require.Len(t, views, 1)
					assert.Equal(t, ada.Self(), views[0].Owner)
					assert.InDelta(t, 0, views[0].Position.X, 0.01)
					referee, _ := p.Referee()
					assert.Zero(t, referee)
					assert.Zero(t, len(p.kicks())+len(p.Avatars(r.Now(), nil))+len(p.Facts(nil))+len(p.Properties(peer.Scope{}, nil))+p.count(peer.SceneChanged))
					assert.True(t, p.Ready())
				}
			})
		})
	}
}

func TestAWatcherCarriesNobodysPackets(t *testing.T) {
	r := newRig(t, hub.Config{})
	players, eve := r.crowd(2), r.watcher("eve")
	r.ready()
	r.Cut("p0", "p1")
	r.until(3*time.Second, "the players lose each other", func() bool { return players[0].count(peer.Left) == 1 })
	r.Heal()

	// Its own packets are forwarded as anyone's are.
	r.Cut("p0", "eve")
	r.run(3 * time.Second)
	require.NoError(t, eve.Send(peer.Message{Topic: "cheer"}))
	r.until(time.Second, "its message", func() bool { return len(players[0].messages) == 1 })
}

// blind is a transport that does not list one peer, nor reach it.
type blind struct {
	*netsim.Endpoint
	to peer.ID
}

func (b blind) Members(dst []peer.Member) []peer.Member {
	return slices.DeleteFunc(b.Endpoint.Members(dst), func(m peer.Member) bool { return m.ID == b.to })
}

func TestAWatcherThatTheTransportDoesNotListIsStillOne(t *testing.T) {
	r := newRig(t, hub.Config{})
	ada := r.crowd(1)[0]
	r.ready()
	o, eve := r.spawn(ada, cube(0, 0.1, 0)), r.cheat(peer.Member{Name: "eve", Watcher: true})
	late := &player{endpoint: r.Join("late")}
	r.Cut("late", "eve")
	session, err := peer.New(blind{late.endpoint, eve.Self()}, peer.Config{})
	require.NoError(t, err)
	late.World, err = peer.NewWorld(session, physics.Config{})
	require.NoError(t, err)
	r.players = append(r.players, late)
	r.ready()
	r.run(2 * time.Second)
	require.NoError(t, eve.Despawn(o))
	r.run(3 * time.Second)
	assert.NotZero(t, late.Stats().Refused)
	assert.True(t, late.has(o) && ada.has(o))
}

func TestAWatcherWaitsForPlayersAndFollowsTheNextOnes(t *testing.T) {
	r := newRig(t, hub.Config{})
	eve := r.watcher("eve")
	r.watcher("fay")
	r.run(7 * time.Second)
	assert.False(t, eve.Ready())

	ada := r.joinWith(r.JoinAsReferee("ada"), peer.Config{})
	assert.Less(t, r.until(time.Second, "a player starts the room", ada.Ready), 100*time.Millisecond, "it waits for no watcher")
	require.NoError(t, ada.Preside(5))
	require.NoError(t, ada.ChangeScene("second", nil))
	old := r.spawn(ada, cube(0, 0.1, 0))
	r.run(20 * time.Second)
	require.True(t, eve.has(old))
	r.leave(ada)
	r.run(2 * time.Second)
	assert.True(t, eve.Ready() && eve.has(old))

	bob := r.joinWith(r.JoinAsReferee("bob"), peer.Config{})
	r.ready()
	require.NoError(t, bob.Preside(1))
	fresh := r.spawn(bob, cube(1, 0.1, 0))
	r.until(3*time.Second, "the watchers have the new room", func() bool { return eve.has(fresh) && r.agreed() })
	assert.False(t, bob.has(old) || eve.has(old))
	referee, _ := eve.Referee()
	assert.Equal(t, bob.Self(), referee)
	assert.Empty(t, eve.Scene())
	assert.Less(t, bob.Now(), 10*time.Second)
	assert.InDelta(t, bob.Now().Seconds(), eve.Now().Seconds(), 0.05)
	r.clean()
}

func TestAWatcherMovesToAHubWithItsRoom(t *testing.T) {
	r := newRig(t, hub.Config{})
	ada, eve := r.crowd(2)[0], r.watcher("eve")
	r.ready()
	o := r.spawn(ada, cube(0, 0.1, 0))
	r.run(2 * time.Second)
	r.addHub("hub")
	r.until(5*time.Second, "all are on the hub", r.all(func(p *player) bool { return p.Links(nil)[0].Route == peer.ViaHub }))
	next := r.spawn(ada, cube(1, 0.1, 0))
	r.until(5*time.Second, "the watcher follows", func() bool { return eve.has(next) && r.agreed() })
	assert.Equal(t, []peer.EventKind{peer.Spawned}, eve.told(o))
	r.clean()
}

func TestEveryoneIsToldWhoKicked(t *testing.T) {
	onMeshAndHub(t, func(t *testing.T, r *rig) {
		mod, bob := r.join("mod", 0, 0), r.joinWith(r.JoinAs(peer.Member{Name: "bob", NoKick: true}), peer.Config{})
		r.join("cat", 0, 0)
		eve := r.watcher("eve")
		r.ready()
		assert.ErrorIs(t, bob.Kick(mod.Self()), peer.ErrNotAllowed)
		r.Cut("mod", "eve") // so that it hears of it from another
		r.run(2 * time.Second)
		require.NoError(t, mod.Kick(eve.Self()))
		r.run(3 * time.Second)
		for _, p := range r.players {
			assert.Equal(t, [][2]peer.ID{{eve.Self(), mod.Self()}}, p.kicks(), p.endpoint.Name())
		}

		// Who may not kick still hands on the kick of one who has gone.
		for _, p := range slices.Clone(r.players) {
			if p != bob {
				r.leave(p)
			}
		}
		r.run(time.Minute)
		late := r.join("late", 0, 0)
		r.ready()
		r.run(3 * time.Second)
		assert.Zero(t, late.Stats().Refused)
	})
}

func TestNobodyObeysAKickByOneWhoMayNot(t *testing.T) {
	onMeshAndHub(t, func(t *testing.T, r *rig) {
		players := r.crowd(2)
		eve := r.cheat(peer.Member{Name: "eve", NoKick: true})
		r.ready()
		require.NoError(t, eve.Kick(players[0].Self()))
		r.run(3 * time.Second)
		late := r.join("late", 0, 0)
		r.run(8 * time.Second)
		for _, p := range append(players, late) {
			assert.Empty(t, p.kicks())
			assert.True(t, p.Ready())
		}
		assert.True(t, slices.ContainsFunc(late.Members(nil), func(m peer.Member) bool { return m.ID == players[0].Self() }))
	})
}

func TestAWatcherCannotSpeakInAPlayersName(t *testing.T) {
	for _, watcher := range []bool{false, true} {
		r := newRig(t, hub.Config{})
		require.NoError(t, r.Set(netsim.Conditions{}))
		players, eve := r.crowd(2), r.joinWith(r.JoinAs(peer.Member{Name: "eve", Watcher: watcher}), peer.Config{})
		r.ready()
		goodbye := proto.Hello{Goodbye: true, From: players[0].Self(), Tick: 1 << 20, Birth: 1 << 20, Rate: 90, Precision: wire.DefaultPrecision, Gravity: geom.V(0, -9.81, 0)}
		head := proto.Forward{Hops: 2, From: players[0].Self(), To: players[1].Self()}.Append(nil)
		require.NoError(t, eve.endpoint.Send(players[1].Self(), proto.Seal(goodbye.Append(head, 2), len(head), 0)))
		r.run(time.Second)
		assert.Equal(t, watcher, players[1].count(peer.Left) == 0)
	}
}

func TestAFullMeshHasRoomForItsWatchers(t *testing.T) {
	r := newRig(t, hub.Config{})
	players := r.crowd(peer.MaxPeers)
	for i := range rendezvous.MaxWatchers {
		r.watcher(fmt.Sprint("w", i))
	}
	r.ready()
	r.Cut("p0", "w7")
	o := r.spawn(players[0], cube(0, 0.5, 0))
	r.until(5*time.Second, "all have it", func() bool { return r.players[23].has(o) && r.agreed() })
	r.ready()
	r.clean()
}

func TestAWatcherHearsAndIsHeard(t *testing.T) {
	onMeshAndHub(t, func(t *testing.T, r *rig) {
		ada, eve := r.crowd(1)[0], r.watcher("eve")
		r.embody(ada, 0, 0)
		r.ready()
		var heard [2]int
		for range 100 {
			for i, p := range []*player{ada, eve} {
				require.NoError(t, p.Speak(make([]byte, 40), 0.2))
				heard[i] += len(p.Hear(r.Now(), nil))
			}
			r.run(20 * time.Millisecond)
		}
		assert.Greater(t, min(heard[0], heard[1]), 70, heard)
	})
}
