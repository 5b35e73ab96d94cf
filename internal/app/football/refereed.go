package football

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
	"github.com/batonphys/baton/predict"
)

const actionKick = 1 << 0

// Refereed is one peer's game, synchronised by a referee. Players predict
// themselves and the ball.
type Refereed struct {
	Match   *predict.Match
	session *peer.Session
	game    *predicted
	ticker  ticker
	ticks   uint64
	bodies  []predict.Body
	view    View
}

// NewRefereed starts the game on a session, which it ticks. A headless peer has no
// player.
func NewRefereed(s *peer.Session, headless bool) (*Refereed, error) {
	f, err := newField()
	if err != nil {
		return nil, err
	}
	def := peer.Def{Prefab: "ball", Policy: peer.Pinned, Body: physics.BodyDef{Kind: physics.Kinematic, Pose: centreSpot}}
	game := &predicted{field: f, self: s.Self()}
	if game.ballID, err = s.Declare("refereed-ball", def); err != nil {
		return nil, err
	}
	match, err := predict.New(s.Room, game, predict.Config{Game: Name, Headless: headless, PredictWorld: true, Cooldowns: []time.Duration{KickCooldown}})
	return &Refereed{Match: match, session: s, game: game}, err
}

// Update plays an input, and runs the ticks that are due.
func (g *Refereed) Update(now time.Time, in Input) error {
	data := in.Encode()
	return g.ticker.run(now, func(due time.Time) error {
		input := predict.Input{Data: data[:InputSize-1]}
		// An action starts its cooldown even if it misses.
		if i := g.game.seatOf(g.game.self); in.Kick && i >= 0 && inReach(g.game.Seats[i].At, g.game.world.State(g.game.ball).Position) {
			input.Actions = actionKick
		}
		g.session.Tick(due)
		if _, err := g.Match.Update(due, input); err != nil {
			return err
		}
		if g.Match.Status().Err == nil {
			g.ticks++
		}
		return g.session.Commit(nil)
	})
}

// Draw returns what this peer sees. It is valid until the next call.
func (g *Refereed) Draw(now time.Time) *View {
	g.game.describe(&g.view)
	g.bodies = g.Match.Draw(now, g.bodies[:0])
	for _, b := range g.bodies {
		if b.Player == 0 {
			g.view.Ball = geom.Pose{Position: confine(b.Pose.Position, g.view.Ball.Position), Rotation: b.Pose.Rotation}
		} else if i := g.game.seatOf(b.Player); i >= 0 {
			g.view.Players = append(g.view.Players, Player{Peer: b.Player, Team: i % 2, At: b.Pose.Position})
		}
	}
	return &g.view
}

// Exact returns the game as this peer has simulated it.
func (g *Refereed) Exact() *View { return g.game.Exact() }

// Kicks counts our player's kicks, some of which the referee may yet deny.
func (g *Refereed) Kicks() int { return g.game.kicks(g.game.self) }

// Ticks counts those in which the match was not stalled.
func (g *Refereed) Ticks() uint64 { return g.ticks }

// predicted is the game as a [predict.Game].
type predicted struct {
	*field
	self   peer.ID
	ballID peer.ObjectID
	// stall is the referee's alone, so it is no part of the state.
	stall stall
}

func (g *predicted) Enter(player peer.ID) {
	if i := g.seatOf(0); i >= 0 {
		g.seat(i, player)
	}
}

func (g *predicted) Exit(player peer.ID) {
	if i := g.seatOf(player); i >= 0 {
		g.seat(i, 0)
	}
}

func (g *predicted) Apply(player peer.ID, input predict.Input) {
	in := decodeInput(input.Data)
	in.Kick = input.Actions&actionKick != 0
	if i := g.seatOf(player); i >= 0 {
		g.play(i, in)
	}
}

// Step guesses that the other players keep running as they were.
func (g *predicted) Step(guessing bool) {
	for i := range g.Seats {
		if s := &g.Seats[i]; guessing && s.Player != 0 && s.Player != g.self {
			g.play(i, Input{Run: s.Run})
		}
	}
	if g.step(); !guessing {
		g.freeBall(&g.stall)
	}
}

func (g *predicted) Bodies(dst []predict.Body) []predict.Body {
	dst = append(dst, predict.Body{Object: g.ballID, Pose: g.world.State(g.ball).Pose})
	for i := range g.Seats {
		if s := &g.Seats[i]; s.Player != 0 {
			dst = append(dst, predict.Body{Player: s.Player, Pose: standing(s.At)})
		}
	}
	return dst
}

// A state is the two scores and the pause, the ball, and then each player: seat,
// id, x, z, run and kicks.
const (
	tallySize = 5
	seatSize  = 21
)

func (g *predicted) AppendState(dst []byte) []byte {
	le := binary.LittleEndian
	dst = append(le.AppendUint16(le.AppendUint16(dst, uint16(g.Score[0])), uint16(g.Score[1])), byte(g.Pause))
	dst = predict.AppendBody(dst, g.world, g.ball)
	for i := range g.Seats {
		if s := &g.Seats[i]; s.Player != 0 {
			dst = le.AppendUint64(append(dst, byte(i)), uint64(s.Player))
			dst = le.AppendUint32(le.AppendUint32(dst, math.Float32bits(s.At.X)), math.Float32bits(s.At.Z))
			dst = le.AppendUint16(append(dst, byte(s.Run[0]), byte(s.Run[1])), uint16(s.Kicks))
		}
	}
	return dst
}

func (g *predicted) SetState(data []byte) error {
	le := binary.LittleEndian
	if len(data) < tallySize {
		return errors.New("it has no score")
	}
	g.Score, g.Pause = [2]uint32{uint32(le.Uint16(data)), uint32(le.Uint16(data[2:]))}, int32(data[4])
	data, err := predict.SetBody(g.world, g.ball, data[tallySize:])
	if err != nil {
		return err
	}
	for i := range g.Seats {
		if len(data) < seatSize || int(data[0]) != i {
			g.seat(i, 0)
			continue
		}
		g.seat(i, peer.ID(le.Uint64(data[1:])))
		s := &g.Seats[i]
		at := geom.V(math.Float32frombits(le.Uint32(data[9:])), playerHeight/2, math.Float32frombits(le.Uint32(data[13:])))
		if err := g.world.Nudge(s.Body, geom.State{Pose: standing(at)}); err != nil {
			return err
		}
		s.At, s.Run, s.Kicks = at, [2]int8{int8(data[17]), int8(data[18])}, uint32(le.Uint16(data[19:]))
		data = data[seatSize:]
	}
	if len(data) > 0 {
		return errors.New("its players are out of order")
	}
	return nil
}
