package peer_test

import (
	"bytes"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// door hangs one on the world, by a servo that holds it shut.
func (r *simRoom) door(p *simPlayer) (door, hinge peer.ObjectID) {
	at := geom.At(0.5, 1.2, 0)
	door = ok(p.Spawn(weighing(10, geom.V(1, 2, 0.05), at, 0)))
	def := physics.HingeJoint(at, geom.Pose{}, geom.V(0, 1.2, 0), geom.V(0, 1, 0))
	def.Stiffness, def.Damping = 400, 70
	hinge = p.link(door, peer.ObjectID{}, def)
	r.agree()
	return door, hinge
}

func angleOf(s geom.State) float32 { return s.Rotation.Angle(geom.Identity()) }

func TestAControlActsAtOnceAndReachesEveryPeerAndALateJoiner(t *testing.T) {
	r, ann, ben, _ := three(t, lossy)
	door, hinge := r.door(ann)
	open := physics.JointControl{Target: 1}
	require.NoError(t, ben.SetControl(hinge, open))
	assert.Equal(t, open, ok(ben.Control(hinge)))
	r.frame()
	assert.Equal(t, ben.Self(), r.view(ben, door).Owner)
	assert.Positive(t, r.view(ben, door).Spin.Len())
	assert.InDelta(t, 1, angleOf(r.agree()[door]), 0.02)

	r.crash(ben)
	late := r.join("d", peer.Config{})
	r.untilReady()
	require.NoError(t, late.ApplyImpulse(door, geom.V(0, 0, 20), r.view(late, door).Position))
	assert.InDelta(t, 1, angleOf(r.agree()[door]), 0.02, "the servo goes on under the next owner")
	for _, p := range r.players {
		assert.Equal(t, open, ok(p.Control(hinge)))
		assert.Empty(t, p.eventsOf(peer.Redefined, peer.Problem))
	}

	require.NoError(t, ann.Redefine(hinge, ok(ann.Describe(hinge))))
	assert.Zero(t, ok(ann.Control(hinge)), "it has the definition's again")
	assert.InDelta(t, 0, angleOf(r.agree()[door]), 0.02)
}

func TestOfTwoControlsThatCrossOneStands(t *testing.T) {
	r, ann, ben, cat := three(t, clean)
	door, hinge := r.door(cat)
	require.NoError(t, ann.SetControl(hinge, physics.JointControl{Target: 0.5}))
	require.NoError(t, ben.SetControl(hinge, physics.JointControl{Target: 1}))
	angle := angleOf(r.agree()[door])
	for _, p := range r.players {
		assert.InDelta(t, angle, ok(p.Control(hinge)).Target, 0.02)
	}
	assert.Greater(t, angle, float32(0.4))
}

func TestAControlReachesWhatAnotherPlayerKeeps(t *testing.T) {
	r, ann, ben, _ := three(t, clean)
	door, hinge := r.door(ann)
	require.NoError(t, ann.Keep(door, true))
	r.run(time.Second)
	require.NoError(t, ben.SetControl(hinge, physics.JointControl{Target: 1}))
	r.run(1500 * time.Millisecond)
	assert.Equal(t, ann.Self(), r.view(ben, door).Owner)
	assert.InDelta(t, 1, angleOf(r.view(ben, door).State), 0.02)

	require.NoError(t, ann.NewHand().Grab(door))
	r.run(time.Second / 2)
	require.ErrorIs(t, ben.SetControl(hinge, physics.JointControl{}), peer.ErrHeld)
}

func TestEveryPeerSeesThatAnObjectIsKept(t *testing.T) {
	r, ann, ben, _ := three(t, clean)
	door, _ := r.door(ann)
	expect := func(held, kept bool) {
		r.run(time.Second)
		for _, p := range r.players {
			latest, _ := p.Inspect(door)
			drawn := r.view(p, door)
			assert.Equal(t, [4]bool{held, held, kept, kept}, [4]bool{latest.Held, drawn.Held, latest.Kept, drawn.Kept})
		}
	}
	require.NoError(t, ben.Keep(door, true))
	expect(false, true)
	require.NoError(t, ben.Keep(door, false))
	expect(false, false)
	require.NoError(t, ann.Keep(door, true))
	require.NoError(t, ann.NewHand().Grab(door))
	expect(true, false)
}

func TestABadControlIsRefusedAndChangesNothing(t *testing.T) {
	r, ann, ben, _ := three(t, clean)
	door, hinge := r.door(ann)
	for _, bad := range []physics.JointControl{{Target: 4}, {MotorForce: -1}, {MotorSpeed: float32(math.NaN())}, {MotorSpin: geom.V(1, 0, 0)}} {
		require.ErrorIs(t, ben.SetControl(hinge, bad), peer.ErrInvalid)
	}
	require.ErrorIs(t, ben.SetControl(door, physics.JointControl{Target: 1}), peer.ErrInvalid)
	require.ErrorIs(t, ben.SetControl(peer.ObjectID{Counter: 9}, physics.JointControl{}), peer.ErrNotFound)
	require.NoError(t, ben.SetControl(hinge, physics.JointControl{}), "it has that one")
	assert.Empty(t, ben.Events(nil))

	require.NoError(t, ben.Physics().SetControl(ben.Joint(hinge), physics.JointControl{Target: 1}))
	require.NoError(t, ben.Physics().SetControl(ben.Joint(hinge), physics.JointControl{Target: 2}))
	require.NoError(t, ben.Physics().Redefine(ben.Body(door), cubeAt(0, 0, 0).Body))
	problems := ben.problemsSince()
	require.Len(t, problems, 2)
	assert.ErrorContains(t, problems[0].Err, "own SetControl")
	assert.ErrorContains(t, problems[1].Err, "own Redefine")
}

func TestTheLastOfAStreamOfControlsIsSavedAndSent(t *testing.T) {
	r, ann, ben, _ := three(t, clean)
	door, hinge := r.door(ann)
	require.NoError(t, ben.SetViewpoint(geom.V(100, 0, 0), 5))
	var last physics.JointControl
	for i := range 48 {
		r.frame()
		last.Target = float32(i+1) / 48
		require.NoError(t, ann.SetControl(hinge, last))
	}
	assert.InDelta(t, 0.85, ok(ben.Control(hinge)).Target, 0.1, "it is a trip behind, wherever he looks")
	var file bytes.Buffer
	ok(ok(ann.Save()).WriteTo(&file))
	assert.EqualValues(t, 3, file.Bytes()[12], "the first release must refuse it")
	require.NoError(t, ann.Close())
	r.players = r.players[1:]
	r.run(time.Second / 2)
	assert.Equal(t, last, ok(ben.Control(hinge)))

	next := newSimRoom(t, clean)
	dan := next.join("dan", peer.Config{})
	require.NoError(t, dan.Load(ok(peer.ReadSave(&file))))
	assert.InDelta(t, 1, angleOf(next.agree()[door]), 0.02)
	assert.Equal(t, last, ok(dan.Control(hinge)))
}

// chain hangs boxes of 10 kg, off the grid, by joints of which the first bears so many times its load.
func (r *simRoom) chain(p *simPlayer, links int, margin float32) (parts, joints []peer.ObjectID) {
	var above peer.ObjectID
	var was geom.Pose
	for i := range links {
		at := geom.At(0.3337, 3.0011-0.4503*float32(i), 0.7771)
		def := weighing(10, geom.V(0.3, 0.3, 0.3), at, 0)
		def.Body.LinearDamping, def.Body.AngularDamping = 3, 3
		part, joint := ok(p.Spawn(def)), physics.BallJoint(at, was, at.Position.Add(geom.V(0, 0.22, 0)))
		if i == 0 {
			joint.BreakForce = margin * float32(links) * 10 * 9.81
		}
		parts, joints = append(parts, part), append(joints, p.link(part, above, joint))
		above, was = part, at
	}
	return parts, joints
}

func (r *simRoom) allHeardItBreak(joint peer.ObjectID) {
	r.Helper()
	for _, p := range r.players {
		told := slices.DeleteFunc(p.kindsFor(joint), func(k peer.EventKind) bool { return k == peer.Gained || k == peer.Lost })
		assert.Equal(r, []peer.EventKind{peer.Spawned, peer.Broke, peer.Despawned}, told)
		assert.Empty(r, p.eventsOf(peer.Problem))
	}
}

func TestAJointBreaksUnderItsLoadAndNotAtAHandover(t *testing.T) {
	r, ann, ben, _ := three(t, lossy)
	parts, joints := r.chain(ann, 5, 1.25)
	r.agree()
	for i := range 9 { // at rest, and then swinging
		require.NoError(t, r.players[i%3].Push(parts[i%5], geom.V(0, 0, float32(i/3)/4), geom.Vec3{}))
		r.run(600 * time.Millisecond)
	}
	r.agree()
	for _, p := range r.players {
		require.Empty(t, p.eventsOf(peer.Broke))
	}

	heavier := ok(ben.Describe(parts[4]))
	heavier.Body.Mass += 0.3 * 50
	body := ben.Body(parts[4])
	require.NoError(t, ben.Redefine(parts[4], heavier))
	assert.Equal(t, body, ben.Body(parts[4]))
	assert.Less(t, r.agree()[parts[0]].Position.Y, float32(2.5))
	r.allHeardItBreak(joints[0])
}

func TestTheBlowThatTakesAJointBreaksIt(t *testing.T) {
	r, ann, ben, _ := three(t, clean)
	post, top := geom.At(0, 0.2, 0), geom.At(0, 0.7, 0)
	parts := [2]peer.ObjectID{ok(ann.Spawn(weighing(500, geom.V(1, 0.4, 1), post, 0))), ok(ann.Spawn(weighing(2, geom.V(0.3, 0.3, 0.3), top, 0)))}
	weld := physics.FixedJoint(post, top)
	weld.BreakForce = 200
	joint := ann.link(parts[0], parts[1], weld)
	r.agree()
	rock := weighing(2, geom.V(0.2, 0.2, 0.2), geom.At(-1, 0.75, 0), 0)
	rock.Body.Velocity = geom.V(8, 0, 0)
	ok(ben.Spawn(rock))
	r.agree()
	r.allHeardItBreak(joint)

	require.NoError(t, ann.NewHand().Grab(parts[0]))
	r.run(time.Second / 2)
	assert.NoError(t, ben.NewHand().Grab(parts[1]), "the pieces are apart")
}

func TestAJointThatBreaksInAPartitionIsToldOnceToAll(t *testing.T) {
	r, ann, ben, _ := three(t, clean)
	parts, joints := r.chain(ann, 2, 1.5)
	r.agree()
	for _, pair := range []string{"ab", "ba", "ac", "ca", "bc", "cb"} {
		r.net.CutOneWay(pair[:1], pair[1:])
	}
	r.run(6 * time.Second) // so that Cat hears of it only by repair
	for _, p := range []*simPlayer{ann, ben} {
		require.NoError(t, p.Push(parts[1], geom.V(0, -5, 0), geom.Vec3{}))
		r.run(time.Second / 2)
		require.Len(t, p.eventsOf(peer.Broke), 1)
	}
	r.net.Heal()
	r.agree()
	r.allHeardItBreak(joints[0])

	require.NoError(t, ann.Despawn(joints[1]))
	r.agree()
	assert.Len(t, ben.eventsOf(peer.Broke), 1, "a despawn is no break")
}

func TestAGamesOwnEngineHearsOfControlsAndBreaksJoints(t *testing.T) {
	r := newSimRoom(t, clean)
	own, ann := ok(peer.New(r.net.Join("own"), peer.Config{})), r.join("ann", peer.Config{})
	var told []physics.JointControl
	r.each = func() {
		own.Tick(r.net.Now())
		for _, c := range own.Changes(nil) {
			if c.Controlled {
				told = append(told, ok(own.Control(c.Object)))
			}
		}
		check(own.Commit(nil))
	}
	r.run(time.Second)
	door, hinge := r.door(ann)
	require.Empty(t, told)
	require.NoError(t, ann.SetControl(hinge, physics.JointControl{Target: 1}))
	r.agree()
	require.ErrorIs(t, own.Break(hinge), peer.ErrNotOwner)
	require.NoError(t, own.SetControl(hinge, physics.JointControl{Target: 2}))
	r.run(time.Second)
	assert.Equal(t, []physics.JointControl{{Target: 1}, {Target: 2}}, told)

	require.ErrorIs(t, own.Break(door), peer.ErrInvalid)
	require.NoError(t, own.Break(hinge))
	r.run(time.Second)
	r.allHeardItBreak(hinge)
}

func TestContactsAreReadOnEveryPeerAndForcesOnTheOwner(t *testing.T) {
	r, ann, ben, _ := three(t, clean)
	under, over := r.spawn(ann, cubeAt(0, 0.2, 0)), r.spawn(ann, cubeAt(0.0513, 0.6, 0))
	r.agree()
	for p, force := range map[*simPlayer]float32{ann: 9.81, ben: 0} {
		contacts := p.Physics().Contacts(p.Body(over), nil)
		require.Len(t, contacts, 1)
		assert.Equal(t, p.Body(under), contacts[0].Other)
		assert.InDelta(t, 1, contacts[0].Normal.Y, 0.01)
		assert.InDelta(t, force, contacts[0].Force, 0.1)
	}
}

func TestARagdollWithLimitsComesToRestAndIsAgreed(t *testing.T) {
	r, ann, ben, _ := three(t, lossy)
	at := geom.At(0, 1.2, 0)
	torso := ok(ann.Spawn(weighing(30, geom.V(0.4, 0.6, 0.2), at, 0)))
	parts := []peer.ObjectID{torso}
	for _, root := range []geom.Vec3{{X: 0.27, Y: 1.5}, {X: -0.27, Y: 1.5}, {X: 0.12, Y: 0.88}, {X: -0.12, Y: 0.88}} {
		above, was, down := torso, at, geom.V(0, -1, 0)
		for i := range 2 {
			pin := root.Add(down.Scale(0.4 * float32(i)))
			pose := geom.Pose{Position: pin.Add(down.Scale(0.2))}
			limb := ok(ann.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Capsule(0.06, 0.38), Mass: 4, Pose: pose}}))
			joint := physics.ConeJoint(was, pose, pin, down, 0.9, 0.3)
			joint.MotorForce = 1
			ann.link(above, limb, joint)
			parts, above, was = append(parts, limb), limb, pose
		}
	}
	r.run(time.Second / 2)
	require.NoError(t, ben.Push(torso, geom.V(1, 0, 3), geom.Vec3{}))
	began, states := r.net.Elapsed(), r.agree()
	assert.Less(t, r.net.Elapsed()-began, 5*time.Second)
	for i := 1; i < len(parts); i += 2 {
		up := geom.V(0, 1, 0)
		lean := states[parts[i]].Rotation.Rotate(up).Dot(states[parts[i+1]].Rotation.Rotate(up))
		assert.Greater(t, float64(lean), math.Cos(0.9+0.05))
		assert.Equal(t, ben.Self(), r.view(ann, parts[i]).Owner)
	}
}
