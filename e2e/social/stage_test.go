package social

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/hub"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

var (
	calm  = netsim.Conditions{Delay: 30 * time.Millisecond, Jitter: 3 * time.Millisecond}
	rough = netsim.Conditions{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.05}
)

// stage is a room in virtual time, on a mesh or on a hub.
type stage struct {
	*testing.T
	*netsim.Network
	hub    *hub.Room // nil on a mesh
	actors []*actor
	frames int
}

type actor struct {
	*peer.World
	name string
	// before and after, if set, are called on either side of each update.
	before, after func()
	// Its next frame is at due, and they are period apart. With none, there are 90 a second.
	period, due time.Duration
}

// newStage returns a room whose conditions hold from player to player. Each leg through a hub has half.
func newStage(t *testing.T, seed uint64, c netsim.Conditions, cfg *hub.Config) *stage {
	s := &stage{T: t, Network: netsim.New(seed)}
	if cfg != nil {
		c.Delay, c.Jitter, c.Loss = c.Delay/2, c.Jitter/2, c.Loss/(2-c.Loss/2)
		var err error
		s.hub, err = hub.NewRoom(s.JoinAs(peer.Member{Name: "hub", Hub: true}), *cfg)
		require.NoError(t, err)
	}
	require.NoError(t, s.Set(c))
	return s
}

// bothWays runs a test on a mesh, and through a hub.
func bothWays(t *testing.T, c netsim.Conditions, test func(*stage)) {
	t.Run("mesh", func(t *testing.T) { test(newStage(t, 1, c, nil)) })
	t.Run("hub", func(t *testing.T) { test(newStage(t, 1, c, &hub.Config{NoDirect: true})) })
}

// join adds a player, who stands so far along x.
func (s *stage) join(x float32, cfg peer.Config) *actor {
	a := &actor{name: fmt.Sprint("p", len(s.actors))}
	session, err := peer.New(s.Join(a.name), cfg)
	require.NoError(s, err)
	a.World, err = peer.NewWorld(session, physics.Config{})
	require.NoError(s, err)
	require.NoError(s, a.SetAvatar(standingAt(x)))
	s.actors = append(s.actors, a)
	return a
}

// gather adds a player at each place, and plays until the room has settled.
func (s *stage) gather(places ...float32) []*actor {
	for _, x := range places {
		s.join(x, peer.Config{})
	}
	s.until("all are ready", func() bool {
		return !slices.ContainsFunc(s.actors, func(a *actor) bool { return !a.Ready() || len(a.Members(nil)) < len(s.actors) })
	})
	s.run(time.Second)
	return s.actors[len(s.actors)-len(places):]
}

func standingAt(x float32) peer.Avatar {
	return peer.Avatar{Head: geom.At(x, 1.6, 0), Left: geom.At(x-0.3, 1.1, -0.3), Right: geom.At(x+0.3, 1.1, -0.3)}
}

// step passes a millisecond. Players and the hub keep their own time, as separate machines do.
func (s *stage) step() {
	s.Advance(time.Millisecond)
	for i, a := range s.actors {
		period := a.period
		if period == 0 {
			period = time.Second / 90
		}
		if a.due == 0 {
			a.due = s.Elapsed() + time.Duration(i)*3*time.Millisecond%period
		}
		if a.due > s.Elapsed() {
			continue
		}
		if a.due += period; a.before != nil {
			a.before()
		}
		if a.Update(s.Now()); a.after != nil {
			a.after()
		}
	}
	if s.hub != nil && s.Elapsed() >= time.Duration(s.frames)*time.Second/hub.TickRate {
		s.frames++
		s.hub.Tick(s.Now())
	}
}

func (s *stage) run(d time.Duration) {
	for end := s.Elapsed() + d; s.Elapsed() < end; {
		s.step()
	}
}

func (s *stage) until(what string, done func() bool) {
	s.Helper()
	for end := s.Elapsed() + 10*time.Second; !done(); s.step() {
		require.Less(s, s.Elapsed(), end, what)
	}
}

// download plays for a time, and returns the bits a second on the wire that a player was sent.
func (s *stage) download(to *actor, d time.Duration) float64 {
	total := func() (bytes uint64) {
		bytes = uint64(s.Traffic("hub", to.name).Bytes)
		for _, a := range s.actors {
			bytes += uint64(s.Traffic(a.name, to.name).Bytes)
		}
		return bytes
	}
	before := total()
	s.run(d)
	return 8 * float64(total()-before) / d.Seconds()
}

// clean requires that nothing was refused, and that nobody had a problem.
func (s *stage) clean() {
	s.Helper()
	for _, a := range s.actors {
		require.Zero(s, a.Stats().Refused, a.name)
		for _, e := range a.Events(nil) {
			require.NotEqual(s, peer.Problem, e.Kind, "%s: %v", a.name, e.Err)
		}
	}
	if s.hub != nil {
		require.Zero(s, s.hub.Stats().Refused)
	}
}
