package entries

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/tombstone"
	"github.com/batonphys/baton/internal/net/link"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/room/definitions"
	"github.com/batonphys/baton/internal/room/digest"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/outbox"
	"github.com/batonphys/baton/internal/room/policy"
)

const self, referee, player model.ID = 1, 2, 3

var room, crate = model.ObjectID{}, model.ObjectID{Spawner: player, Counter: 1}

// rig is the store of a ready peer, linked to a player and to one who may referee.
type rig struct {
	*Store
	defs *definitions.Store
}

func newRig(t *testing.T) rig {
	grid, err := wire.NewGrid(wire.DefaultPrecision, geom.Vec3{})
	require.NoError(t, err)
	l := model.NewLocal(self, 90)
	l.Ready, l.Started = true, true
	r, sums := mesh.NewRoster(l), digest.New(&l.Moment)
	rules, defs := policy.New(l, r, false), definitions.New(&l.Moment, r, func([]byte) definitions.Traits { return definitions.Traits{} })
	table := objects.New(l, r, grid, rules, defs, sums)
	s := New(l, r, table, rules, sums, outbox.New(l, r, table, defs))
	r.Enrol([]mesh.Member{{ID: referee, Referee: true}, {ID: player}})
	for _, p := range r.Peers {
		p.Live, p.Link, p.Sender = true, link.New(), stream.NewSender(grid, self, p.ID, 90)
	}
	return rig{s, defs}
}

func (r rig) addCrate(owner model.ID) *objects.Object {
	spec := model.NewSpec(0, nil)
	r.defs.Receive(r.roster.Peer(player), spec)
	o := r.table.Create(wire.Record{ID: crate, Record: authority.Record{}.Touch(owner, 0, 1), Spec: digest.OfBytes(spec), State: r.table.Space.Rest(geom.At(0, 0, 0))})
	r.table.Settle(o)
	return o
}

func (r rig) receive(from model.ID, key model.Key, claim authority.Claim, value string) bool {
	claim.Peer = from
	return r.Receive(r.roster.Peer(from), model.Entry{Key: key, Version: authority.Version{Claim: claim}, Value: []byte(value)})
}

func (r rig) events() (events []string) {
	r.local.Events(func(e model.Event) {
		if events = append(events, e.Kind.String()); e.Key != "" {
			events[len(events)-1] += fmt.Sprintf(": %s>%s", e.Old, e.Value)
		}
	})
	return events
}

func (r rig) count() int {
	n, _ := r.Len()
	return n
}

func colour(of model.ObjectID) model.Key {
	return model.Key{Kind: model.PropertyEntry, Scope: of, Name: "colour"}
}

func TestTheSameEntryStandsInWhateverOrderTheyCome(t *testing.T) {
	writes := []struct {
		touch uint64
		value string
	}{{1, "white"}, {2, "blue"}, {2, "red"}}
	roots := map[uint32]bool{}
	for _, order := range [][]int{{0, 1, 2}, {2, 1, 0}, {1, 2, 0, 2}} {
		r := newRig(t)
		for _, i := range order {
			r.receive(player, colour(room), authority.Claim{Touch: writes[i].touch}, writes[i].value)
		}
		assert.Equal(t, "red", string(r.Get(colour(room)).Value))
		_, bytes := r.Len()
		assert.Equal(t, Size(r.Get(colour(room))), bytes)
		roots[r.digest.Root()] = true
	}
	assert.Len(t, roots, 1)
	assert.False(t, roots[0])
}

func TestAnEntryWaitsUnseenForItsObjectAndGoesWithIt(t *testing.T) {
	r := newRig(t)
	require.True(t, r.receive(player, colour(crate), authority.Claim{}, "red"))
	assert.Nil(t, r.Told(colour(crate)))
	assert.Zero(t, r.digest.Root())

	r.addCrate(player)
	assert.Equal(t, []string{"spawned", "property changed: >red"}, r.events())

	r.table.Tombstones.Add(tombstone.Range{Spawner: player, First: 1, Last: 1})
	assert.False(t, r.receive(player, colour(crate), authority.Claim{Touch: 9}, "late"))
	assert.Zero(t, r.count())
	r.table.Tombstones.Clear()
	assert.Zero(t, r.digest.Root())
}

func TestEntriesOfWhatStaysAwayAreForgotten(t *testing.T) {
	r := newRig(t)
	for _, scope := range []model.ObjectID{room, crate, {Spawner: player}} {
		r.receive(player, colour(scope), authority.Claim{}, "red")
	}
	r.roster.Peer(player).Live = false
	r.SettleAll()
	assert.Nil(t, r.Told(colour(model.ObjectID{Spawner: player})))
	for now, want := range []int{3, 1} {
		r.local.Advance(mesh.ForgetAfter + time.Duration(now))
		r.Tidy()
		assert.Equal(t, want, r.count())
	}
}

func TestWeSetOnlyOurOwnPropertiesAndSendOnlyChanges(t *testing.T) {
	r := newRig(t)
	r.addCrate(player)
	r.events()
	for _, scope := range []model.ObjectID{crate, {Spawner: player}} {
		assert.ErrorIs(t, r.SetProperty(scope, "colour", []byte("red")), model.ErrNotOwner)
	}
	require.NoError(t, r.SetProperty(room, "unset", nil))
	for _, value := range []string{"red", "red", "blue", ""} {
		require.NoError(t, r.SetProperty(room, "colour", []byte(value)))
	}
	assert.Equal(t, []string{"property changed: >red", "property changed: red>blue", "property changed: blue>"}, r.events())
	assert.Equal(t, []outbox.Item{colour(room)}, r.outbox.Waiting(r.roster.Peer(player)))

	r.local.Ready = false
	assert.ErrorIs(t, r.SetProperty(room, "colour", []byte("red")), model.ErrNotReady)
	assert.NoError(t, r.SetProperty(model.ObjectID{Spawner: self}, "colour", []byte("red")))
}

func TestOnlyTheRefereeDecrees(t *testing.T) {
	r := newRig(t)
	assert.False(t, r.receive(player, termKey, authority.Claim{Hold: 9}, ""))
	assert.True(t, r.receive(referee, termKey, authority.Claim{Hold: 5}, ""))
	assert.ErrorIs(t, r.Decrees.Preside(5), model.ErrInvalid)
	assert.ErrorIs(t, r.Decrees.Kick(player), model.ErrNotOwner)

	assert.False(t, r.receive(player, model.Key{Kind: model.KickEntry, Name: self.String()}, authority.Claim{}, ""))
	assert.True(t, r.receive(referee, model.Key{Kind: model.KickEntry, Name: player.String()}, authority.Claim{}, ""))
	assert.Equal(t, []string{"referee changed", "kicked"}, r.events())
	assert.True(t, r.roster.Peer(player).Shut())
}

func TestANewSceneKeepsWhatIsAboutThePlayers(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.Decrees.Preside(1))
	for _, scope := range []model.ObjectID{room, crate, {Spawner: player}} {
		r.receive(player, colour(scope), authority.Claim{}, "red")
	}
	r.DropScene()
	assert.Equal(t, 2, r.count())
	assert.NotNil(t, r.Told(termKey))
	assert.NotNil(t, r.Told(colour(model.ObjectID{Spawner: player})))
}

func TestAFullStoreStillShrinksElectsAndKicks(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.SetProperty(room, "colour", []byte("red")))
	r.bytes = MaxBytes
	assert.ErrorIs(t, r.SetProperty(room, "colour", []byte("blue")), model.ErrLimit)
	assert.NoError(t, r.Decrees.Preside(1))
	assert.NoError(t, r.Decrees.Kick(player))
	assert.NoError(t, r.SetProperty(room, "colour", nil))
}

func TestAWitnessedFactWaitsARoundTripAndFallsWithOurClaim(t *testing.T) {
	for kept, want := range map[bool][]string{true: {"announced: >ours"}, false: nil} {
		r := newRig(t)
		a, ball := NewAnnouncer(r.Store, func() time.Duration { return time.Second }), r.addCrate(self)
		r.events()
		require.NoError(t, a.Announce("goal", []byte("ours"), crate))
		r.local.Advance(2*time.Second - 1)
		a.Tick()
		assert.Empty(t, r.events())
		assert.False(t, a.Idle())
		if !kept {
			ball.Record.Record = ball.Record.Grab(player, 0, 2)
		}
		r.local.Advance(2 * time.Second)
		a.Tick()
		a.Tick()
		assert.Equal(t, want, r.events())
		assert.True(t, a.Idle())
	}
}

func TestAFactWaitsAgainIfItsWitnessIsTakenStraightBack(t *testing.T) {
	r := newRig(t)
	a, vase := NewAnnouncer(r.Store, func() time.Duration { return time.Second }), r.addCrate(self)
	r.events()
	require.NoError(t, a.Announce("broken", []byte("ours"), crate))
	r.local.Advance(time.Second)
	vase.Record.Record = vase.Record.Touch(player, 1, 2)
	a.Tick()
	vase.Record.Record = vase.Record.Touch(self, 2, 3)
	a.Tick()
	r.local.Advance(3*time.Second - 1)
	a.Tick()
	assert.Empty(t, r.events(), "the new claim may be undone too")
	r.local.Advance(3 * time.Second)
	a.Tick()
	assert.Equal(t, []string{"announced: >ours"}, r.events())
}

func TestTheEarliestAnnouncementOfAFactStands(t *testing.T) {
	r, goal := newRig(t), model.Key{Kind: model.FactEntry, Name: "goal"}
	r.local.Advance(time.Second)
	require.NoError(t, NewAnnouncer(r.Store, nil).Announce(goal.Name, []byte("ours"), room))
	r.receive(player, goal, authority.Claim{At: 1001}, "later")
	r.receive(player, goal, authority.Claim{At: 999}, "earlier")
	assert.Equal(t, []string{"announced: >ours", "announced: >earlier"}, r.events())
}
