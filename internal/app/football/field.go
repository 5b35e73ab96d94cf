package football

import (
	"math"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// field is the whole game in one physics world, as a referee or every lockstep
// peer runs it. It is deterministic. Its bodies are its own and its numbers are
// finite, so the engine has no cause to return an error.
type field struct {
	world *physics.World
	ball  physics.BodyID
	tally
	others []geom.Vec3
}

// tally is the state outside the physics world. Its fields are exported for
// encoding/binary.
type tally struct {
	Seats [peer.MaxPeers]seat
	Score [2]uint32
	// Pause is the ticks until the kick-off that follows a goal.
	Pause   int32
	BallWas geom.Pose
}

type seat struct {
	Player  peer.ID // zero if it is empty
	Body    physics.BodyID
	At, Was geom.Vec3
	Run     [2]int8
	// Cooldown is for lockstep. A referee's match keeps its own.
	Cooldown int32
	Kicks    uint32
}

func newField() (*field, error) {
	world, err := physics.NewWorld(physics.Config{})
	if err != nil {
		return nil, err
	}
	for _, def := range Scenery() {
		if _, err := world.AddBody(def); err != nil {
			return nil, err
		}
	}
	f := &field{world: world, tally: tally{BallWas: centreSpot}}
	f.ball, err = world.AddBody(BallDef().Body)
	return f, err
}

// seat puts a player in a seat, or with zero empties it.
func (f *field) seat(i int, player peer.ID) {
	s := &f.Seats[i]
	if s.Player == player {
		return
	}
	if s.Player != 0 {
		_ = f.world.RemoveBody(s.Body)
	}
	if *s = (seat{Player: player}); player != 0 {
		s.At, s.Was = home(i), home(i)
		s.Body, _ = f.world.AddBody(PlayerDef(i).Body)
	}
}

func (f *field) seatOf(player peer.ID) int {
	for i := range f.Seats {
		if f.Seats[i].Player == player {
			return i
		}
	}
	return -1
}

// play gives a player one tick's input, and reports whether it kicked the ball.
func (f *field) play(i int, in Input) (kicked bool) {
	s := &f.Seats[i]
	f.others = f.others[:0]
	for k := range f.Seats {
		if k != i && f.Seats[k].Player != 0 {
			f.others = append(f.others, f.Seats[k].At)
		}
	}
	s.Run, s.At = in.Run, run(s.At, in, f.others)
	if !in.Kick || f.Pause > 0 {
		return false
	}
	ball := f.world.State(f.ball)
	if !inReach(s.At, ball.Position) {
		return false
	}
	_ = f.world.SetState(f.ball, geom.State{Pose: ball.Pose, Velocity: kick(s.At, ball.Position, in)})
	s.Kicks++
	return true
}

// step runs the physics and the rules, once the players have played.
func (f *field) step() {
	for i := range f.Seats {
		if s := &f.Seats[i]; s.Player != 0 {
			if from := f.world.State(s.Body).Position; from != s.At {
				_ = f.world.MoveKinematic(s.Body, geom.State{Pose: standing(s.At), Velocity: s.At.Sub(from).Scale(TickRate)})
			}
		}
	}
	f.world.Step(dt)
	if f.Pause > 0 {
		if f.Pause--; f.Pause == 0 {
			f.kickOff()
		}
	} else if team, scored := scorer(f.world.State(f.ball).Position); scored {
		f.Score[team]++
		f.Pause = ticksIn(goalPause)
	}
}

// freeBall follows a step, and ends a stall.
func (f *field) freeBall(s *stall) {
	if s.watch(f.world.State(f.ball).Position, time.Second/TickRate) && f.Pause == 0 {
		f.kickOff()
	}
}

func (f *field) kickOff() {
	_ = f.world.SetState(f.ball, geom.State{Pose: centreSpot})
	f.BallWas = centreSpot
}

// Hash digests all that can change. The engine's own Hash would do for the
// bodies, but most of its time would go on the walls.
func (f *field) Hash() uint64 {
	h := uint64(f.Score[0])<<32 | uint64(f.Score[1])
	mix := func(word uint64) {
		h = (h ^ word) * 0xff51afd7ed558ccd
		h ^= h >> 32
	}
	pair := func(a, b float32) { mix(uint64(math.Float32bits(a))<<32 | uint64(math.Float32bits(b))) }
	ball := f.world.State(f.ball)
	p, q, v, w := ball.Position, ball.Rotation, ball.Velocity, ball.Spin
	pair(p.X, p.Y)
	pair(p.Z, q.X)
	pair(q.Y, q.Z)
	pair(q.W, v.X)
	pair(v.Y, v.Z)
	pair(w.X, w.Y)
	pair(w.Z, float32(f.Pause))
	for i := range f.Seats {
		if s := &f.Seats[i]; s.Player != 0 {
			mix(uint64(s.Player) + uint64(i))
			pair(s.At.X, s.At.Z)
			pair(s.At.Y, float32(s.Cooldown))
		}
	}
	return h
}

// describe fills in what every mode draws alike, and empties the players.
func (f *field) describe(v *View) {
	v.Resting, v.Dead, v.Score = f.world.Asleep(f.ball), f.Pause > 0, [2]int{int(f.Score[0]), int(f.Score[1])}
	ball := f.world.State(f.ball)
	v.Ball, v.BallSpeed, v.Players = ball.Pose, ball.Velocity.Len(), v.Players[:0]
}

// Exact returns the game as it is simulated, with no smoothing.
func (f *field) Exact() *View {
	v := &View{}
	f.describe(v)
	for i, s := range f.Seats {
		if s.Player != 0 {
			v.Players = append(v.Players, Player{Peer: s.Player, Team: i % 2, At: s.At})
		}
	}
	return v
}

func (f *field) kicks(player peer.ID) int {
	if i := f.seatOf(player); i >= 0 {
		return int(f.Seats[i].Kicks)
	}
	return 0
}
