package replay_test

import (
	"bytes"
	"io"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
	"github.com/batonphys/baton/replay"
)

var (
	floor = physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(40, 1, 40)), Pose: geom.At(0, -0.5, 0)}
	cube  = physics.Box(geom.V(0.4, 0.4, 0.4))
)

func cubeAt(x, y float32) peer.Def {
	return peer.Def{Body: physics.BodyDef{Shape: cube, Pose: geom.At(x, y, 0)}}
}

// session is a recorded peer and another, on a bad network.
type session struct {
	file  bytes.Buffer
	net   *netsim.Network
	ours  *peer.World
	other *peer.World
	cubes []peer.ObjectID
	// drawn has what ours drew after each update.
	drawn [][]peer.View
}

func newSession(t testing.TB) *session {
	return newSessionWith(t, peer.Config{TickRate: 72, PositionPrecision: 0.004, LinkBudget: 100_000})
}

func newSessionWith(t testing.TB, cfg peer.Config) *session {
	s := &session{net: netsim.New(1)}
	require.NoError(t, s.net.Set(netsim.Conditions{Delay: 40 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.1}))
	a, err := peer.New(s.net.JoinAsReferee("ours"), cfg)
	require.NoError(t, err)
	b, err := peer.New(s.net.Join("other"), cfg)
	require.NoError(t, err)
	s.ours = must(peer.NewWorld(a, physics.Config{Substeps: 3}))
	must(replay.Record(&s.file, s.ours, replay.Config{Game: "cubes"}))
	s.other, err = peer.NewWorld(b, physics.Config{})
	require.NoError(t, err)
	must(s.ours.AddBody(floor))
	must(s.other.AddBody(floor))
	for i, name := range []string{"a", "b", "c"} {
		s.cubes = append(s.cubes, must(s.ours.Declare(name, cubeAt(0, 0.2+0.4*float32(i)))))
		must(s.other.Declare(name, cubeAt(0, 0.2+0.4*float32(i))))
	}
	s.run(time.Second)
	return s
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (s *session) run(d time.Duration) {
	s.net.Run(d, func(now time.Time) {
		s.ours.Update(now)
		s.other.Update(now)
		s.drawn = append(s.drawn, s.ours.Draw(now, nil))
	})
}

// play makes every call that can be recorded.
func (s *session) play(t testing.TB) {
	w, hand, inbox := s.ours, s.ours.NewHand(), s.ours.Inbox("x")
	walker := must(w.Spawn(peer.Def{Policy: peer.Personal, Body: physics.BodyDef{Kind: physics.Kinematic, Shape: cube, Pose: geom.At(2, 0.2, 0)}}))
	prop := must(w.AddProp(cubeAt(3, 1).Body))
	var save *peer.Save
	for _, call := range []func() error{
		func() error { return hand.SetStrength(5000, 500) },
		func() error { return hand.Grab(s.cubes[2]) },
		func() error { return hand.Move(geom.At(0.5, 1.5, 0)) },
		func() error { return hand.Throw(geom.V(1, 2, 0), geom.V(0, 3, 0)) },
		func() error { return s.other.Push(s.cubes[0], geom.V(0, 0, 3), geom.Vec3{}) },
		func() error { return w.Push(s.cubes[1], geom.V(1, 0, 0), geom.Vec3{}) },
		func() error { return w.Move(walker, geom.At(1.9, 0.2, 0)) },
		func() error { return w.Walk(walker, geom.V(-1, 0, 0)) },
		func() error { return w.WalkTo(walker, geom.V(0, 0.2, 1), 2) },
		func() error { return w.MoveCharacter(walker, physics.Stride{Velocity: geom.V(1, 0, 0), Jump: 2}) },
		func() error { return w.SetCapsule(0.2, 1.5) },
		func() error {
			return w.SetAvatar(peer.Avatar{Head: geom.At(5, 1.7, 0), Left: geom.At(5, 1, 1), Right: geom.At(5, 1, -1)})
		},
		func() error { left, _ := w.Hands(); return left.Grab(s.cubes[1]) },
		func() error { left, _ := w.Hands(); return left.Release() },
		func() error { return w.Teleport(s.cubes[2], geom.At(0, 3, 0)) },
		func() error { return w.ApplyImpulse(s.cubes[2], geom.V(0, 9, 0), geom.V(0.1, 3, 0)) },
		func() error { return w.ApplyForce(s.cubes[2], geom.V(9, 0, 0), geom.V(0, 3, 0), time.Second) },
		func() error { return w.Keep(s.cubes[2], true) },
		func() error { return w.Attach(s.cubes[1], walker, geom.At(0, 1, 0)) },
		func() error { return w.Detach(s.cubes[1]) },
		func() error { return w.AttachAvatar(walker) },
		func() error {
			return w.TeleportAvatar(peer.Avatar{Head: geom.At(9, 1.7, 0), Left: geom.At(9, 1, 1), Right: geom.At(9, 1, -1)})
		},
		func() error {
			return w.Redefine(s.cubes[1], peer.Def{Body: physics.BodyDef{Shape: physics.Sphere(0.3)}})
		},
		func() error { _, err := w.Replace(s.cubes[1], []peer.Def{cubeAt(7, 1), cubeAt(8, 1)}); return err },
		func() error {
			axle := physics.HingeJoint(geom.Pose{}, geom.Pose{}, geom.Vec3{}, geom.V(0, 1, 0))
			wheel := must(w.Spawn(cubeAt(0, 20)))
			return w.SetControl(must(w.Spawn(peer.Def{Joint: &peer.Joint{A: wheel, Def: axle}})), physics.JointControl{MotorSpeed: 1, MotorForce: 5})
		},
		func() error { return w.Announce("won", []byte{1}, peer.ObjectID{}) },
		func() error { return w.SetViewpoint(geom.V(1, 1, 1), 50) },
		func() error { return w.SetProperty(peer.Scope{}, "k", []byte{1}) },
		func() error { return peer.Set(w, peer.Scope{Object: walker}, "name", "Ada") },
		func() error { return w.SetInStep("x", true) },
		func() error { return w.SetCooldown("hello", time.Second) },
		func() error { return w.Send(peer.Message{Topic: "hello", Data: []byte("there")}) },
		func() error { return s.other.Send(peer.Message{Topic: "x"}) },
		func() error {
			save = must(w.Save())
			inbox.Messages(nil)
			w.Messages(nil)
			inbox.Close()
			return w.RemoveBody(prop)
		},
		func() error {
			w.Body(s.cubes[0])
			w.Joint(s.cubes[0])
			hand.Holding()
			hand.Close()
			return w.Despawn(s.cubes[0])
		},
		func() error { return w.SetSkeleton(peer.Skeleton{Points: []geom.Pose{geom.At(0, 1, 0)}}) },
		func() error { return w.Speak([]byte("a frame"), 0.1) },
		func() error { return w.Mute(s.other.Self(), true) },
		func() error { return w.SetHearingRange(10) },
		func() error { return w.Load(save) },
		func() error { return w.Preside(1) },
		func() error { return w.ChangeScene("again", save) },
		func() error { return w.Kick(s.other.Self()) },
	} {
		require.NoError(t, call())
		s.run(200 * time.Millisecond)
	}
}

func finish(p *replay.Playback) (steps int, err error) {
	for ; ; steps++ {
		if err := p.Step(); err != nil {
			return steps, err
		}
	}
}

func TestAReplayDrawsWhatThePeerDrew(t *testing.T) {
	s := newSession(t)
	s.play(t)
	require.NoError(t, s.ours.Close())
	p, err := replay.NewPlayback(&s.file)
	require.NoError(t, err)
	assert.Equal(t, "cubes", p.Game())
	assert.False(t, p.Cut())
	var times []time.Duration
	for _, want := range s.drawn {
		require.NoError(t, p.Step())
		require.Equal(t, want, p.World().Draw(p.Now(), nil))
		alike(t, want, p.Draw(p.Now(), nil))
		times = append(times, p.At())
	}
	assert.Equal(t, io.EOF, p.Step())
	assert.Equal(t, p.Len(), p.At())
	assert.Equal(t, []physics.BodyDef{floor}, p.Scenery())
	for _, i := range []int{200, 300, 130} {
		require.NoError(t, p.Seek(times[i]))
		assert.Equal(t, s.drawn[i], p.World().Draw(p.Now(), nil))
	}
	assert.Len(t, s.drawn, must(p.Verify(t.Context())))
	assert.Equal(t, times[130], p.At(), "verifying does not move it")
}

func TestTheWorldIsTheSameWhetherItIsAskedForEarlyOrLate(t *testing.T) {
	s := newSession(t)
	last := must(s.ours.Spawn(cubeAt(5, 1))) // after the last update
	require.NoError(t, s.ours.Close())
	for _, early := range []bool{true, false} {
		p := must(replay.NewPlayback(bytes.NewReader(s.file.Bytes())))
		if early {
			p.World()
		}
		for _, to := range []time.Duration{time.Hour, p.Len() / 2} {
			require.NoError(t, p.Seek(to))
			_, spawned := p.World().Inspect(last)
			assert.Equal(t, to > p.Len(), spawned)
		}
	}
}

func TestAChangeThatWasNotRecordedShowsOnlyInVerifying(t *testing.T) {
	s := newSession(t)
	before := len(s.drawn)
	must(s.ours.Physics().AddBody(cubeAt(5, 5).Body))
	s.run(time.Second)
	require.NoError(t, s.ours.Close())
	p := must(replay.NewPlayback(&s.file))
	require.NotNil(t, p.World())
	steps, err := finish(p)
	assert.Equal(t, io.EOF, err)
	assert.Len(t, s.drawn, steps)

	equal, err := p.Verify(t.Context())
	assert.ErrorIs(t, err, replay.ErrDiverged)
	assert.Equal(t, before, equal)
}

func TestOnlyAnUnusedWorldCanBeRecorded(t *testing.T) {
	for name, use := range map[string]func(*peer.World){
		"scenery":  func(w *peer.World) { must(w.Physics().AddBody(floor)) },
		"a call":   func(w *peer.World) { must(w.Declare("a", cubeAt(0, 0))) },
		"recorded": func(w *peer.World) { must(replay.Record(io.Discard, w, replay.Config{})) },
	} {
		w := must(peer.NewWorld(must(peer.New(netsim.New(1).Join("a"), peer.Config{})), physics.Config{}))
		use(w)
		_, err := replay.Record(io.Discard, w, replay.Config{})
		assert.ErrorIs(t, err, peer.ErrInvalid, name)
	}
}

func TestACrashLosesHalfASecondAtMost(t *testing.T) {
	s := newSession(t)
	s.run(2300 * time.Millisecond)
	p, err := replay.NewPlayback(&s.file)
	require.NoError(t, err)
	assert.True(t, p.Cut())
	steps, err := finish(p)
	assert.Equal(t, io.EOF, err)
	assert.InDelta(t, len(s.drawn), steps, 46)
}

// A new method of peer's must be recorded and played here, or be listed as changing nothing.
func TestEveryCallThatChangesAWorldIsRecorded(t *testing.T) {
	harmless := []string{
		"AvatarPart", "Avatars", "BrokenJoints", "Carrier", "Close", "ContactEvents", "Control", "Describe", "Draw", "Events", "Fact", "Facts", "Flushed", "Footing", "Hear", "Holds", "Inspect", "Links", "Listing", "Member", "Members", "Now", "Object",
		"Physics", "Progress", "Properties", "Property", "Protocol", "Ready", "Referee", "Save", "Scene", "Self", "SetLag", "SetListing", "SetToken", "Skeletons", "Stats", "TickRate", "View", "VoiceLevel",
	}
	s := newSession(t)
	s.play(t)
	require.NoError(t, s.ours.Close())
	recorded := must(replay.CallsIn(&s.file))
	for prefix, v := range map[string]any{"": &peer.World{}, "Hand.": &peer.Hand{}, "Inbox.": &peer.Inbox{}} {
		for method := range reflect.TypeOf(v).Methods() {
			name := prefix + method.Name
			assert.True(t, recorded[name] || slices.Contains(harmless, name), "record %s (see peer/calls.go), or list it as harmless", name)
		}
	}
}
