package predict_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/predict"
)

// stride is how far a runner goes in a tick, at most.
const stride = 5.0 / 90

// race is a game in which each player runs along x, and counts its actions.
type race struct{ runners []runner }

type runner struct {
	Player  peer.ID
	X       float32
	Actions uint32
}

func (g *race) runner(player peer.ID) *runner {
	if i := slices.IndexFunc(g.runners, func(r runner) bool { return r.Player == player }); i >= 0 {
		return &g.runners[i]
	}
	return nil
}

func (g *race) Enter(player peer.ID) { g.runners = append(g.runners, runner{Player: player}) }

func (g *race) Exit(player peer.ID) {
	g.runners = slices.DeleteFunc(g.runners, func(r runner) bool { return r.Player == player })
}

func (g *race) Apply(player peer.ID, in predict.Input) {
	r := g.runner(player)
	if len(in.Data) > 0 {
		r.X += stride * float32(in.Data[0]) / 255
	}
	r.Actions += in.Actions & 1
}

func (g *race) Step(bool) {}

func (g *race) AppendState(dst []byte) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, g.runners)
	return dst
}

func (g *race) SetState(data []byte) error {
	g.runners = make([]runner, len(data)/binary.Size(runner{}))
	_, err := binary.Decode(data, binary.LittleEndian, g.runners)
	return err
}

func (g *race) Bodies(dst []predict.Body) []predict.Body {
	for _, r := range g.runners {
		dst = append(dst, predict.Body{Player: r.Player, Pose: geom.At(r.X, 0, 0)})
	}
	return dst
}

type player struct {
	session       *peer.Session
	match         *predict.Match
	game          *race
	input         predict.Input
	events        []predict.Event
	taken, frozen bool
	// gain is the share by which its clock runs fast, and gained what that has made.
	gain   float64
	gained time.Duration
}

func (p *player) id() peer.ID { return p.session.Self() }

func (p *player) saw(kind predict.EventKind) (events []predict.Event) {
	return slices.DeleteFunc(slices.Clone(p.events), func(e predict.Event) bool { return e.Kind != kind })
}

type room struct {
	t testing.TB
	*netsim.Network
	cfg     predict.Config
	players []*player
}

const frame = time.Second / 90

// newRoom returns players p0 and so on, of whom the first few may referee.
func newRoom(t testing.TB, seed uint64, n, eligible int, cfg predict.Config) *room {
	r := &room{t: t, Network: netsim.New(seed), cfg: cfg}
	require.NoError(t, r.Set(netsim.Conditions{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.2}))
	for i := range n {
		r.join(i < eligible, cfg)
	}
	r.await("everyone to have a character", func() bool {
		return !slices.ContainsFunc(r.players, func(p *player) bool { return len(p.game.runners) < n })
	})
	r.run(time.Second)
	return r
}

func (r *room) join(eligible bool, cfg predict.Config) *player {
	join := r.Join
	if eligible {
		join = r.JoinAsReferee
	}
	p := &player{game: &race{}}
	var err error
	p.session, err = peer.New(join(fmt.Sprint("p", len(r.players))), peer.Config{})
	require.NoError(r.t, err)
	p.match, err = predict.New(p.session.Room, p.game, cfg)
	require.NoError(r.t, err)
	r.players = append(r.players, p)
	return p
}

func (r *room) name(p *player) string { return fmt.Sprint("p", slices.Index(r.players, p)) }

func (r *room) run(d time.Duration) {
	r.Run(d, func(now time.Time) {
		for _, p := range r.players {
			if !p.frozen {
				p.session.Tick(now)
				p.gained += time.Duration(p.gain * float64(frame))
				var err error
				p.taken, err = p.match.Update(now.Add(p.gained), p.input)
				require.NoError(r.t, err)
				require.NoError(r.t, p.session.Commit(nil))
				p.events = p.match.Events(p.events)
			}
		}
	})
}

func (r *room) await(what string, done func() bool) {
	r.t.Helper()
	for limit := r.Elapsed() + 30*time.Second; !done(); r.run(frame) {
		if r.Elapsed() > limit {
			for _, p := range r.players {
				r.t.Logf("%v: %+v\n%v", p.id(), p.match.Status(), p.events)
			}
			r.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// referee waits until some players have the same one, and returns it and the rest.
func (r *room) referee(among ...*player) (referee *player, rest []*player) {
	r.t.Helper()
	r.await("a referee", func() bool {
		id := among[0].match.Status().Referee
		i := slices.IndexFunc(among, func(p *player) bool { return p.id() == id })
		if i < 0 || slices.ContainsFunc(among, func(p *player) bool { return p.match.Status().Referee != id }) {
			return false
		}
		referee, rest = among[i], slices.Delete(slices.Clone(among), i, i+1)
		return true
	})
	return referee, rest
}

// drawn returns where one player draws another, or itself.
func (r *room) drawn(by, whom *player) float32 {
	r.t.Helper()
	for _, b := range by.match.Draw(r.Now().Add(frame), nil) {
		if b.Player == whom.id() {
			return b.Pose.Position.X
		}
	}
	r.t.Fatal("the character is not drawn")
	return 0
}

var sprint = predict.Input{Data: []byte{255}}
