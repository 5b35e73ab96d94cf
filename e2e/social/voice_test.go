package social

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/hub"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
	"github.com/batonphys/baton/replay"
)

const frameTime = 20 * time.Millisecond

// talk is a player's microphone. Each frame has 60 bytes, as at 24 kbit/s: the player's name, and
// when its first sample was taken.
type talk struct {
	level  float32
	spoken int
	// pauses, if set, ends a sentence every few seconds.
	pauses *rand.Rand
}

func (s *stage) talk(a *actor) *talk {
	t, began := &talk{level: 0.1}, s.Elapsed()
	a.before = func() {
		for ; began+frameTime <= s.Elapsed(); began += frameTime {
			if t.pauses != nil && t.pauses.IntN(150) == 0 {
				require.NoError(s, a.Speak(nil, 0))
				began += time.Duration(100+t.pauses.IntN(500)) * time.Millisecond
				continue
			}
			frame := append(binary.LittleEndian.AppendUint64(nil, uint64(began)), mark(a)...)
			require.NoError(s, a.Speak(append(frame, make([]byte, 60-len(frame))...), t.level))
			t.spoken++
		}
	}
	return t
}

func mark(a *actor) []byte { return []byte("speech of " + a.name + ".") }

// heard is what a player has played of another.
type heard struct {
	// delays run from each frame's first sample to when it was handed over.
	delays         []time.Duration
	lost, withNext int
	last           time.Duration
}

func (s *stage) listen(a *actor) map[peer.ID]*heard {
	from := map[peer.ID]*heard{}
	for _, other := range s.actors {
		from[other.Self()] = new(heard)
	}
	a.after = func() {
		for _, f := range a.Hear(s.Now(), nil) {
			h := from[f.Peer]
			if f.Lost {
				require.Empty(s, f.Data)
				h.lost, h.withNext = h.lost+1, h.withNext+min(len(f.Next), 1)
				continue
			}
			spoken := time.Duration(binary.LittleEndian.Uint64(f.Data))
			require.Greater(s, spoken, h.last, "frames come once, and in order")
			h.delays, h.last = append(h.delays, s.Elapsed()-spoken), spoken
		}
	}
	return from
}

// carried plays for a time, after one for changes to be heard of, and reports whether any packet to
// one player had another's speech.
func (s *stage) carried(from, to *actor) (any bool) {
	s.run(500 * time.Millisecond)
	s.Tap(func(p netsim.Packet) bool {
		any = any || p.To.Name() == to.name && bytes.Contains(p.Data, mark(from))
		return true
	})
	s.run(500 * time.Millisecond)
	s.Tap(nil)
	return any
}

// collapse has a player own a heap that keeps falling, which is more than its links can carry.
func (s *stage) collapse(a *actor, x float32) (again func()) {
	_, err := a.AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(200, 1, 200)), Pose: geom.At(0, -0.5, 0)})
	require.NoError(s, err)
	var cubes []peer.ObjectID
	for i := range 200 {
		id, err := a.Spawn(peer.Def{Body: physics.BodyDef{
			Shape: physics.Box(geom.V(0.2, 0.2, 0.2)), Pose: geom.At(x+float32(i%5)*0.22, 0.2+float32(i/25)*0.22, 1+float32(i/5%5)*0.22),
		}})
		require.NoError(s, err)
		cubes = append(cubes, id)
	}
	random := rand.New(rand.NewPCG(7, 7))
	return func() {
		for _, id := range cubes {
			if v, _ := a.Inspect(id); v.Position.Y < 1 {
				kick := geom.V(random.Float32()-0.5, 2+random.Float32(), random.Float32()-0.5).Scale(2)
				require.NoError(s, a.Push(id, kick.Add(geom.V(x-v.Position.X, 0, 2-v.Position.Z).Scale(0.5)), kick))
			}
		}
	}
}

func TestSpeechIsPlayedInTimeThroughACollapse(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds, and starts no goroutine")
	}
	for _, way := range []string{"mesh", "hub"} {
		t.Run(way, func(t *testing.T) {
			s := newStage(t, 40, rough, map[string]*hub.Config{"hub": {}}[way])
			actors := s.gather(0, 1, 2, 3, 4)
			// Two heaps, since a hub sends a player more than one other player does.
			heaps := []func(){s.collapse(actors[0], -2), s.collapse(actors[1], 5)}
			s.run(time.Second)
			var talks []*talk
			var ears []map[peer.ID]*heard
			for i, a := range actors {
				if ears = append(ears, s.listen(a)); i < 4 {
					// Two of them never draw breath.
					if talks = append(talks, s.talk(a)); i%2 == 1 {
						talks[i].pauses = rand.New(rand.NewPCG(1, uint64(i)))
					}
				}
			}
			const seconds = 8
			var sent, received float64
			for range 2 * seconds {
				heaps[0]()
				heaps[1]()
				received += s.download(actors[4], time.Second/2) / (2 * seconds)
				sent += float64(actors[0].Links(nil)[0].SendRate) / (2 * seconds)
			}
			for _, a := range actors {
				a.before = nil
			}
			s.run(300 * time.Millisecond)
			assert.Greater(t, sent, 0.93*256_000, "the link is full")
			assert.Greater(t, received, 0.93*440_000, "and so is a hub's")

			var all []time.Duration
			spoken, inTime, worst := 0, 0, 1.0
			for listener, ear := range ears {
				for speaker, talk := range talks {
					if h := ear[actors[speaker].Self()]; speaker != listener {
						n := len(slices.DeleteFunc(slices.Clone(h.delays), func(d time.Duration) bool { return d > 160*time.Millisecond }))
						spoken, inTime, worst = spoken+talk.spoken, inTime+n, min(worst, float64(n)/float64(talk.spoken))
						all = append(all, h.delays...)
						assert.Positive(t, h.withNext)
						assert.InDelta(t, talk.spoken, len(h.delays)+h.lost, 0.03*float64(talk.spoken), "what is not played is marked")
					}
				}
			}
			slices.Sort(all)
			share := float64(inTime) / float64(spoken)
			t.Logf("%.1f%% of %d frames in time (the worst pair %.1f%%); median %v, 99th percentile %v; a link carried %.0f kbit/s, and a listener got %.0f",
				100*share, spoken, 100*worst, all[len(all)/2], all[len(all)*99/100], sent/1000, received/1000)
			assert.GreaterOrEqual(t, share, 0.92)
			s.clean()
		})
	}
}

func TestTheBufferFollowsTheNetwork(t *testing.T) {
	s := newStage(t, 1, calm, nil)
	a := s.gather(0, 1)
	s.talk(a[0])
	h := s.listen(a[1])[a[0].Self()]
	phase := func(c netsim.Conditions) (delay time.Duration, lost int) {
		require.NoError(t, s.Set(c))
		s.run(5 * time.Second)
		lost = h.lost
		s.run(5 * time.Second)
		return h.delays[len(h.delays)-1], h.lost - lost
	}
	short, lost := phase(calm)
	assert.Zero(t, lost)
	long, lost := phase(netsim.Conditions{Delay: 90 * time.Millisecond, Jitter: 60 * time.Millisecond})
	assert.Greater(t, long, short+80*time.Millisecond)
	assert.Less(t, lost, 8)
	again, lost := phase(calm)
	assert.InDelta(t, short, again, float64(25*time.Millisecond))
	assert.Zero(t, lost)
}

func TestSpeechGoesOnAfterAFreezeOrAnOutage(t *testing.T) {
	bothWays(t, calm, func(s *stage) {
		a := s.gather(0, 1)
		s.talk(a[0])
		h := s.listen(a[1])[a[0].Self()]
		for _, upset := range []func(){
			func() { a[0].due += 400 * time.Millisecond },
			func() { a[1].due += 400 * time.Millisecond },
			func() { a[1].due += 3 * time.Second },
			func() { s.Partition([]string{"p1"}, []string{"p0", "hub"}) },
		} {
			upset()
			s.run(2 * time.Second)
			s.Heal()
			s.run(6 * time.Second)
			played := len(h.delays)
			s.run(time.Second)
			assert.InDelta(s, 50, len(h.delays)-played, 1)
			assert.Less(s, h.delays[len(h.delays)-1], 140*time.Millisecond)
		}
	})
}

func TestSpeechIsForwardedRoundABrokenLink(t *testing.T) {
	s := newStage(t, 1, calm, nil)
	s.Cut("p0", "p1")
	a := s.gather(0, 1, 2)
	talk, h := s.talk(a[0]), s.listen(a[1])[a[0].Self()]
	s.run(3 * time.Second)
	assert.True(t, slices.ContainsFunc(a[0].Links(nil), func(l peer.Link) bool { return l.Route == peer.Forwarded }))
	assert.InDelta(t, talk.spoken, len(h.delays), 12)
}

func TestSilenceCostsNothing(t *testing.T) {
	bothWays(t, calm, func(s *stage) {
		a := s.gather(0, 1)
		s.run(4 * time.Second)
		idle := s.download(a[1], 4*time.Second)
		talk, h := s.talk(a[0]), s.listen(a[1])[a[0].Self()]
		assert.Greater(s, s.download(a[1], time.Second), idle+24_000)
		assert.InDelta(s, 0.1, a[0].VoiceLevel(a[0].Self()), 0.002)
		assert.InDelta(s, 0.1, a[1].VoiceLevel(a[0].Self()), 0.002)

		talk.level = 0.001
		s.run(time.Second)
		assert.InDelta(s, idle, s.download(a[1], 4*time.Second), 0.08*idle)
		assert.Zero(s, a[0].VoiceLevel(a[0].Self()))
		assert.Zero(s, a[1].VoiceLevel(a[0].Self()))
		assert.Zero(s, h.lost, "silence is no loss")
	})
}

func TestAMutedSpeakerIsNotSent(t *testing.T) {
	bothWays(t, calm, func(s *stage) {
		a := s.gather(0, 1, 2)
		speaker, listener, other := a[0], a[1], a[2]
		s.talk(speaker)
		h := s.listen(listener)[speaker.Self()]
		for _, id := range []peer.ID{speaker.Self(), 0} {
			require.True(s, s.carried(speaker, listener))
			require.NoError(s, listener.Mute(id, true))
			played := len(h.delays)
			assert.False(s, s.carried(speaker, listener))
			assert.Len(s, h.delays, played, "it stops at once")
			assert.True(s, s.carried(speaker, other))
			require.NoError(s, listener.Mute(id, false))
		}

		require.NoError(s, listener.Mute(0, true))
		late := s.gather(3)[0]
		s.talk(late)
		listener.after = nil
		assert.False(s, s.carried(late, listener))

		require.NoError(s, speaker.Mute(speaker.Self(), true))
		assert.False(s, s.carried(speaker, other))
		require.NoError(s, speaker.Mute(speaker.Self(), false))
		assert.True(s, s.carried(speaker, other))
		s.clean()
	})
}

func TestSpeechIsSentOnlyWithinRange(t *testing.T) {
	bothWays(t, calm, func(s *stage) {
		a := s.gather(0, 12, 100)
		s.talk(a[0])
		require.NoError(s, a[1].SetHearingRange(10))
		assert.False(s, s.carried(a[0], a[1]))
		assert.True(s, s.carried(a[0], a[2]), "with no range, it is heard out of view too")
		require.NoError(s, a[0].SetAvatar(standingAt(3)))
		assert.True(s, s.carried(a[0], a[1]))
		require.NoError(s, a[1].SetAvatar(standingAt(14)))
		assert.False(s, s.carried(a[0], a[1]))
		require.NoError(s, a[1].SetHearingRange(0))
		assert.True(s, s.carried(a[0], a[1]))
	})
}

func TestNoRangeFindsAHiddenSpeaker(t *testing.T) {
	s := newStage(t, 1, calm, &hub.Config{Rule: hub.Within(5)})
	a := s.gather(0, 8)
	s.talk(a[0])
	for _, metres := range []float32{7, 9, math.MaxFloat32} {
		require.NoError(t, a[1].SetHearingRange(metres))
		assert.False(t, s.carried(a[0], a[1]), metres)
	}
	require.NoError(t, a[1].SetHearingRange(0))
	assert.True(t, s.carried(a[0], a[1]))
	require.NoError(t, a[1].SetHearingRange(7))
	require.NoError(t, a[0].SetAvatar(standingAt(4)))
	assert.True(t, s.carried(a[0], a[1]))
}

func TestInACrowdAHubSendsTheNearest(t *testing.T) {
	s := newStage(t, 1, calm, &hub.Config{NoDirect: true})
	a := s.gather(0, 40, 38, 36, 34, 32, 30, 28, 2)
	ear := s.listen(a[0])
	for _, speaker := range a[1:] {
		s.talk(speaker)
		s.run(100 * time.Millisecond)
	}
	before := map[peer.ID]int{}
	for id, h := range ear {
		before[id] = len(h.delays)
	}
	s.run(4 * time.Second)
	whole := slices.DeleteFunc(slices.Clone(a), func(p *actor) bool { return len(ear[p.Self()].delays)-before[p.Self()] < 190 })
	assert.Len(t, whole, 6)
	assert.Contains(t, whole, a[8])
}

func TestAHubReadsOnlySoMuchOfASpeaker(t *testing.T) {
	s := newStage(t, 1, calm, &hub.Config{NoDirect: true})
	a := s.gather(0, 1)
	a[0].before = func() { _ = a[0].Speak(make([]byte, peer.MaxVoiceFrame), 1) } // its own queue fills too
	s.run(3 * time.Second)
	assert.Less(t, s.download(a[1], 3*time.Second), 110_000.0)
	assert.Positive(t, s.hub.Stats().Refused)
}

func TestAMuteOutlastsItsHub(t *testing.T) {
	s := newStage(t, 1, calm, &hub.Config{NoDirect: true})
	a := s.gather(0, 1, 2)
	s.talk(a[0])
	require.NoError(t, a[1].Mute(a[0].Self(), true))
	require.False(t, s.carried(a[0], a[1]))
	require.NoError(t, s.hub.Close())
	var err error
	s.hub, err = hub.NewRoom(s.JoinAs(peer.Member{Name: "next", Hub: true}), hub.Config{NoDirect: true})
	require.NoError(t, err)
	s.until("the next hub serves", func() bool { return s.hub.Stats().Players == len(a) })
	assert.False(t, s.carried(a[0], a[1]))
	assert.True(t, s.carried(a[0], a[2]))
}

func TestMistakesOfVoiceAreRefused(t *testing.T) {
	s := newStage(t, 1, calm, nil)
	a, frame := s.gather(0)[0], make([]byte, 60)
	assert.ErrorIs(t, a.Speak(make([]byte, peer.MaxVoiceFrame+1), 0.1), peer.ErrLimit)
	for _, bad := range []float32{-1, float32(math.NaN()), float32(math.Inf(1))} {
		assert.ErrorIs(t, a.Speak(frame, bad), peer.ErrInvalid)
		assert.ErrorIs(t, a.SetHearingRange(bad), peer.ErrInvalid)
	}
	var err error
	for range 60 {
		err = a.Speak(frame, 0.1)
	}
	assert.ErrorIs(t, err, peer.ErrQueueFull)
	for id := range peer.ID(3000) {
		require.NoError(t, a.Mute(id+1, true), "those who are not here make room")
	}
	require.NoError(t, a.Close())
	assert.ErrorIs(t, a.Speak(frame, 0.1), peer.ErrClosed)
}

func TestARoomOfVersion1HasNoVoiceOrSkeletons(t *testing.T) {
	s := newStage(t, 1, calm, nil)
	s.join(0, peer.Config{Protocol: 1})
	s.run(time.Second)
	early := s.join(1, peer.Config{})
	require.NoError(t, early.SetHearingRange(5))
	require.NoError(t, early.SetSkeleton(newWave(1, everyday).at(0, standingAt(1))))
	s.gather()
	for _, err := range []error{early.Speak(make([]byte, 60), 0.1), early.Mute(0, true), early.SetHearingRange(1), early.SetSkeleton(peer.Skeleton{})} {
		assert.ErrorIs(t, err, peer.ErrIncompatible)
		assert.ErrorContains(t, err, "needs protocol 2")
	}
	assert.Len(t, s.actors[0].Skeletons(s.Now(), nil), 1, "the avatar is still there")
	s.clean()
}

func TestARecordingWithVoiceAndFingersVerifies(t *testing.T) {
	s := newStage(t, 1, rough, nil)
	session, err := peer.New(s.Join("p0"), peer.Config{})
	require.NoError(t, err)
	a := &actor{name: "p0"}
	a.World, err = peer.NewWorld(session, physics.Config{})
	require.NoError(t, err)
	var file bytes.Buffer
	recorder, err := replay.Record(&file, a.World, replay.Config{})
	require.NoError(t, err)
	s.actors = append(s.actors, a)
	b := s.gather(1)[0]
	s.talk(a)
	s.talk(b)
	s.listen(a)
	speak, motion := a.before, newWave(1, everyday)
	a.before = func() {
		speak()
		skeleton := motion.at(s.Elapsed(), standingAt(0))
		skeleton.Points = []geom.Pose{geom.At(0, 1, 0)}
		require.NoError(t, a.SetSkeleton(skeleton))
	}
	s.run(time.Second)
	require.NoError(t, a.Mute(b.Self(), true))
	require.NoError(t, a.SetHearingRange(3))
	left, _ := a.Hands()
	require.NoError(t, left.SetStrength(10, 10))
	s.run(time.Second)
	require.NoError(t, recorder.Close())

	playback, err := replay.NewPlayback(&file)
	require.NoError(t, err)
	_, err = playback.Verify(t.Context())
	require.NoError(t, err)
}
