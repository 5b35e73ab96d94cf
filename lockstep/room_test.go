package lockstep_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/lockstep"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
)

// blender is a game whose state depends on every input, seat and random number.
type blender struct {
	state   uint64
	ballast []byte // makes its snapshot large
	slots   [lockstep.MaxWindow + 2]uint64
	// flipAt is a tick at which a bit of the state flips.
	flipAt uint64
	// played has the peers in each tick, and final the state after it, as last run.
	played map[uint64][]peer.ID
	final  map[uint64]uint64
}

func newBlender() *blender {
	return &blender{played: map[uint64][]peer.ID{}, final: map[uint64]uint64{}}
}

func (g *blender) Step(t lockstep.Tick) {
	g.state = g.state*31 + t.Number + t.Rand.Uint64()
	var ids []peer.ID
	for _, in := range t.Inputs {
		g.state = (g.state ^ uint64(in.Seat)<<8 ^ uint64(in.Data[0])) * 0x9e3779b97f4a7c15
		ids = append(ids, in.Peer)
	}
	if t.Number == g.flipAt {
		g.state ^= 1 << 17
	}
	g.played[t.Number], g.final[t.Number] = ids, g.state
}

func (g *blender) Save(slot int) { g.slots[slot] = g.state }
func (g *blender) Load(slot int) { g.state = g.slots[slot] }
func (g *blender) Hash() uint64  { return g.state }

func (g *blender) MarshalBinary() ([]byte, error) {
	return append(binary.LittleEndian.AppendUint64(nil, g.state), g.ballast...), nil
}

func (g *blender) UnmarshalBinary(data []byte) error {
	if len(data) < 8 {
		return errors.New("too short")
	}
	g.state = binary.LittleEndian.Uint64(data)
	return nil
}

type player struct {
	end     *netsim.Endpoint
	session *peer.Session
	match   *lockstep.Match
	game    *blender
	random  *rand.Rand
	input   byte
	events  []lockstep.Event
	// A frozen player runs nothing, and a hung one only its session.
	frozen, hung bool
	// gain is the share by which its clock runs fast.
	gain float64
}

func (p *player) id() peer.ID { return p.session.Self() }

func (p *player) saw(kind lockstep.EventKind) (events []lockstep.Event) {
	for _, e := range p.events {
		if e.Kind == kind {
			events = append(events, e)
		}
	}
	return events
}

type room struct {
	t testing.TB
	*netsim.Network
	cfg     lockstep.Config
	players []*player
}

var rough = netsim.Conditions{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.1}

// newRoom returns n players, named p0 and so on, in a match that has begun.
func newRoom(t testing.TB, seed uint64, n int, cfg lockstep.Config) *room {
	cfg.Players = n
	r := &room{t: t, Network: netsim.New(seed), cfg: cfg}
	require.NoError(t, r.Set(rough))
	for range n {
		r.join(cfg)
	}
	r.await("the start", r.playing(n, r.players...))
	return r
}

func (r *room) join(cfg lockstep.Config) *player {
	p := &player{end: r.Join(fmt.Sprint("p", len(r.players))), game: newBlender()}
	var err error
	p.session, err = peer.New(p.end, peer.Config{})
	require.NoError(r.t, err)
	p.match, err = lockstep.New(p.session.Room, p.game, cfg)
	require.NoError(r.t, err)
	p.random = rand.New(rand.NewPCG(uint64(p.id()), 0))
	r.players = append(r.players, p)
	return p
}

func (r *room) run(d time.Duration) {
	r.Run(d, func(now time.Time) {
		for _, p := range r.players {
			if p.frozen {
				continue
			}
			if p.random.IntN(10) == 0 {
				p.input = byte(p.random.Uint32())
			}
			p.session.Tick(now)
			if !p.hung {
				_, err := p.match.Update(now.Add(time.Duration(p.gain*float64(r.Elapsed()))), []byte{p.input})
				require.NoError(r.t, err)
			}
			require.NoError(r.t, p.session.Commit(nil))
			p.events = p.match.Events(p.events)
		}
	})
}

func (r *room) await(what string, done func() bool) {
	r.t.Helper()
	for limit := r.Elapsed() + 3*time.Minute; !done(); r.run(100 * time.Millisecond) {
		if r.Elapsed() > limit {
			r.fail("gave up waiting for " + what)
		}
	}
}

func (r *room) fail(why string) {
	r.t.Helper()
	for _, p := range r.players {
		r.t.Logf("%s %v: %+v\n%v", p.end.Name(), p.id(), p.match.Status(), p.events)
	}
	r.t.Fatal(why)
}

// playing waits for some players to have seats in a match of n, and to get on.
func (r *room) playing(n int, players ...*player) func() bool {
	var from uint64
	return func() bool {
		least, most := ^uint64(0), uint64(0)
		for _, p := range players {
			s := p.match.Status()
			if s.Seat < 0 || s.Players != n || len(p.game.played[s.Confirmed]) != n {
				from = 0
				return false
			}
			least, most = min(least, s.Compared), max(most, s.Tick)
		}
		if from == 0 {
			from = most + 1
		}
		return least > from+20
	}
}

// agree checks that players have the same state at a tick that all have confirmed.
func (r *room) agree(players ...*player) {
	r.t.Helper()
	tick := ^uint64(0)
	for _, p := range players {
		tick = min(tick, p.match.Status().Confirmed)
	}
	for _, p := range players {
		require.NotZero(r.t, p.game.final[tick])
		require.Equal(r.t, players[0].game.final[tick], p.game.final[tick], "%s at tick %d", p.end.Name(), tick)
	}
}

// calm checks that nothing went wrong for players.
func (r *room) calm(players ...*player) {
	r.t.Helper()
	r.agree(players...)
	for _, p := range players {
		if len(slices.Concat(p.saw(lockstep.Diverged), p.saw(lockstep.Disputed), p.saw(lockstep.Problem))) > 0 {
			r.fail("something went wrong for " + p.end.Name())
		}
		require.Zero(r.t, p.match.Stats().Refused)
	}
}
