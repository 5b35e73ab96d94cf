package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

const checked = `invariants
	peers a b
	net delay=20ms
	probe p
	object cube box=0.4 at=0,0.2,0
	object cart box=1,0.2,1 at=3,0.1,0
`

const hinged = "joint j hinge cube cart axis=0,1,0\n"

// meddle plays a story with one more step, in which a test goes behind the runner's back.
func meddle(t *testing.T, lines string, at time.Duration, do func(r *run, a *player)) []Failure {
	s, err := Parse("story", []byte(checked+lines))
	require.NoError(t, err)
	s.steps = append(s.steps, step{Line: Line{From: at}, act: func(r *run) { do(r, r.player("a")) }})
	slices.SortStableFunc(s.steps, func(a, b step) int { return cmp.Compare(a.From, b.From) })
	s.end = max(s.end, at)
	result, err := s.Play(t.Context(), Options{Seed: 1, FailFast: true})
	require.NoError(t, err)
	return result.Failures
}

func TestTheInvariantsOfActingTogetherCanFail(t *testing.T) {
	push := func(speed float32) func(*run, *player) {
		return func(r *run, a *player) {
			require.NoError(t, a.world.Push(r.idOf("p"), geom.V(speed*nudgeUnit, 0, 0), geom.Vec3{}))
			r.did(a, r.idOf("p"), touched)
		}
	}
	for _, c := range []struct {
		invariant, complaint, lines string
		do                          func(r *run, a *player)
	}{
		{"impulses", "2 times", "0s a nudge p", push(1)},
		{"impulses", "which failed", "0s a nudge p wild", push(1)},
		{"impulses", "nobody gave it", "", push(4)},
		{"impulses", "no whole nudges", "0s a nudge p", push(0.5)},
		{"impulses", "have stayed connected", "0s b keep p\n3s end", func(r *run, a *player) { r.noteNudge(a, r.named["p"], 0, nil) }},
		{"impulses", "had expired", "", func(r *run, a *player) {
			r.noteNudge(a, r.named["p"], 0, nil)
			r.named["p"].probe.nudges[0].at -= 2 * time.Second
			push(1)(r, a)
		}},
		{"refusals", "though it failed", "", func(r *run, a *player) {
			_ = r.call(a, "Push", func() error { push(0)(r, a); return cmp.Or(a.world.Despawn(r.idOf("cube")), peer.ErrHeld) })
			r.named["cube"].despawned = true
		}},
		{"refusals", "works in a room of protocol 1", "protocol 1", func(r *run, a *player) { _ = r.callNewer(a, "Keep", func() error { return nil }) }},
		{"refusals", "not refused for the room's protocol", "protocol 1", func(r *run, a *player) {
			_ = r.callNewer(a, "Keep", func() error { return peer.ErrHeld })
		}},
		{"hands", "kept by its record", "", func(r *run, a *player) { require.NoError(t, a.world.Keep(r.idOf("cube"), true)) }},
		{"replacements", "replaced both by", "0s b replace cube with=x box=0.1", func(r *run, a *player) {
			def := r.named["cart"].def
			def.Body.Pose = geom.At(9, 0.1, 0)
			id, err := a.world.Spawn(def)
			require.NoError(t, err)
			r.noteReplacement(a, r.named["cube"], []string{"y"}, []peer.ObjectID{id}, []peer.Def{def})
		}},
		{"existence", "x has vanished", "0s b replace cube with=x box=0.1", func(r *run, a *player) { require.NoError(t, a.world.Despawn(r.idOf("x"))) }},
		{"controls", "not the one that was set", hinged + "0s a control j target=0.2", func(r *run, a *player) {
			require.NoError(t, a.world.SetControl(r.idOf("j"), physics.JointControl{Target: 0.1}))
		}},
		{"breaks", "with no Broke event", hinged, func(r *run, a *player) {
			r.named["j"].broken = true
			require.NoError(t, a.world.Despawn(r.idOf("j")))
		}},
		{"breaks", "which cannot", hinged + "0.6s a push cube velocity=0,5,0", func(r *run, a *player) {
			frail := *r.named["j"].def.Joint
			frail.Def.BreakForce = 1
			require.NoError(t, a.world.Redefine(r.idOf("j"), peer.Def{Joint: &frail}))
			r.did(a, r.idOf("j"), touched)
		}},
		{"definitions", "is undone", "0s a redefine cube box=0.3", func(r *run, a *player) {
			require.NoError(t, a.world.Redefine(r.idOf("cube"), r.named["cube"].def))
		}},
	} {
		failures := meddle(t, c.lines, 500*time.Millisecond, c.do)
		if assert.NotEmpty(t, failures, c.complaint) {
			assert.Equal(t, c.invariant, failures[0].Kind, failures[0].Detail)
			assert.Contains(t, failures[0].Detail, c.complaint)
		}
	}
}

func TestRoomTimeMayGoBackOnlyToTwoWhoSlept(t *testing.T) {
	// Jumps that are too short to be doubted make a clock run fast.
	racing := "0s c join\n"
	for i := range 6 {
		racing += fmt.Sprintf("8.%ds a jump 200ms\n", i)
	}
	for _, lines := range []string{racing, racing + "2s b sleep 2s\n"} {
		failures := meddle(t, lines, 16*time.Second, func(*run, *player) {})
		if assert.NotEmpty(t, failures) {
			assert.Contains(t, failures[0].Detail, "room time goes back")
		}
	}
}

func TestABodyPastALedgeIsSupportedOnlyAsFarAsTheEngineKeepsAContact(t *testing.T) {
	past := func(x string) []Failure {
		lines := "wall size=2,1,2 at=-1,0.5,5\n1s a spawn block box=0.4 lock=rx,rz at=" + x + ",1.2,5"
		return meddle(t, lines, 500*time.Millisecond, func(_ *run, a *player) {
			_, err := a.world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(0.2, 1, 0.2)), Pose: geom.At(0.2, 0.5, 5)})
			require.NoError(t, err, "a post that the checker does not know of")
		})
	}
	assert.Empty(t, past("0.208"))
	failures := past("0.214")
	require.Len(t, failures, 1)
	assert.Contains(t, failures[0].Detail, "block sleeps in mid-air")
}

func TestPeersThatAreCutOffDoNotYetAgree(t *testing.T) {
	for _, c := range []struct {
		lines, complaint string
		check            func(*run) checker
	}{
		{"0s cut a b\n0s a redefine cube box=0.3", "another definition than on peer a", checkDefinitions},
		{hinged + "0s cut a b\n0s a control j target=1", "j has the control", checkControls},
		{"0s cut a b\n0s a attach cube to=cart", "cube rides on nothing", checkCarriers},
		{"0s cut a b\n0s a attach cube to=cart at=0,1,0\n0s b attach cube to=cart at=0,2,0", "but on peer a on cart", checkCarriers},
	} {
		assert.Empty(t, meddle(t, c.lines, 500*time.Millisecond, func(r *run, _ *player) {
			checker := c.check(r)
			assert.ErrorContains(t, checker.goal(letGo), c.complaint)
			if checker.end != nil {
				assert.ErrorContains(t, checker.end(), c.complaint)
			}
		}), "they do once it heals")
	}
}

func TestARingOfCarriersIsFound(t *testing.T) {
	assert.Empty(t, meddle(t, "0s a attach cube to=cart\n0s b attach cart to=cube", time.Second, func(r *run, _ *player) {
		cube, cart := r.idOf("cube"), r.idOf("cart")
		ring := seating{cube: {carrier: cart}, cart: {carrier: cube}}
		assert.ErrorContains(t, r.judgeSeats(ring, ring), "cube rides on cart, and by that on itself")
	}), "the room breaks its own")
}

func TestANudgeMayBeLostToACutThatOutlastsIt(t *testing.T) {
	assert.Empty(t, meddle(t, "0s b keep p\n2.5s cut a b\n2.5s a nudge p\n5s heal", 7*time.Second, func(r *run, a *player) {
		is, _ := a.inspect(r.idOf("p"))
		assert.Zero(t, is.State.Velocity, "and the heal does not set it off")
	}))
}
