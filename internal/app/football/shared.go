package football

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

// Shared is one peer's game, synchronised by ownership.
type Shared struct {
	room     *peer.World
	ballID   peer.ObjectID
	me       peer.ObjectID
	at       geom.Vec3
	last     time.Time // up to which the player has run
	kickedAt time.Time
	kicks    int

	teams    map[peer.ObjectID]int
	ball     peer.View
	view     View
	goals    int
	scoredAt time.Duration
	stall    stall
	judgedAt time.Duration

	events []peer.Event
	views  []peer.View
	others []geom.Vec3
}

// NewShared starts the game in a room that has the [Scenery].
func NewShared(room *peer.World) (*Shared, error) {
	ball, err := room.Declare("ball", BallDef())
	return &Shared{room: room, ballID: ball, teams: map[peer.ObjectID]int{}}, err
}

// Enter puts our player on the pitch, unless it is there or the room is not ready.
func (g *Shared) Enter() (err error) {
	if g.me != (peer.ObjectID{}) || !g.room.Ready() {
		return nil
	}
	var size [2]int
	for _, p := range g.view.Players {
		size[p.Team]++
	}
	// Peers that enter together cannot see each other yet, so each expects the rest
	// to alternate in order of id.
	ids := []peer.ID{g.room.Self()}
	for _, link := range g.room.Links(nil) {
		ids = append(ids, link.Peer)
	}
	slices.Sort(ids)
	rank := slices.Index(ids, g.room.Self())
	for i, id := range ids {
		if _, playing := g.view.Player(id); !playing && i != rank {
			size[i%2]++
		}
	}
	team := rank % 2
	if size[team] > size[1-team] {
		team = 1 - team
	}
	def := PlayerDef(team + rank/2*2)
	g.at = def.Body.Pose.Position
	g.me, err = g.room.Spawn(def)
	return err
}

// Update plays an input, and runs the ticks that are due.
func (g *Shared) Update(now time.Time, in Input) error {
	err := g.play(now, in)
	g.room.Update(now)
	g.readEvents()
	g.Draw(now)
	err = errors.Join(err, g.judge())
	// Another player getting to the ball first is part of the game.
	if errors.Is(err, peer.ErrNotOwner) || errors.Is(err, peer.ErrNotReady) {
		return nil
	}
	return err
}

// Kicks counts our player's kicks.
func (g *Shared) Kicks() int { return g.kicks }

// Owner returns the ball's owner.
func (g *Shared) Owner() peer.ID { return g.ball.Owner }

func (g *Shared) play(now time.Time, in Input) error {
	const period = time.Second / TickRate
	if g.me == (peer.ObjectID{}) || !g.room.Ready() || now.Sub(g.last) > time.Second/4 {
		g.last = now
		return nil
	}
	g.others = g.others[:0]
	for _, p := range g.view.Players {
		if p.Peer != g.room.Self() {
			g.others = append(g.others, p.At)
		}
	}
	from := g.at
	for ; now.Sub(g.last) >= period/2; g.last = g.last.Add(period) {
		g.at = run(g.at, in, g.others)
	}
	if g.at != from {
		if err := g.room.Move(g.me, standing(g.at)); err != nil {
			return err
		}
	}
	if !in.Kick || g.view.Dead || now.Sub(g.kickedAt) < KickCooldown || !inReach(g.at, g.ball.Position) {
		return nil
	}
	err := g.room.Push(g.ballID, kick(g.at, g.ball.Position, in).Sub(g.ball.Velocity), g.ball.Spin.Neg())
	if err == nil {
		g.kickedAt = now
		g.kicks++
	}
	return err
}

func (g *Shared) readEvents() {
	g.events = g.room.Events(g.events[:0])
	for _, e := range g.events {
		switch e.Kind {
		case peer.Spawned:
			if def, err := g.room.Describe(e.Object); err == nil && def.Prefab == "player" && len(def.Data) == 1 {
				g.teams[e.Object] = int(def.Data[0] % 2)
			}
		case peer.Despawned:
			delete(g.teams, e.Object)
		case peer.Announced, peer.Ready:
			g.count(g.room.Facts(nil))
		}
	}
}

// count works the score out afresh, since a fact can be revised.
func (g *Shared) count(facts []peer.Fact) {
	g.view.Score, g.goals = Score(facts), 0
	for _, f := range facts {
		number, ok := strings.CutPrefix(f.Key, "goal/")
		if n, err := strconv.Atoi(number); ok && err == nil && n > g.goals {
			g.goals, g.scoredAt = n, f.At
		}
	}
	kickoff := "kickoff/" + strconv.Itoa(g.goals)
	g.view.Dead = g.goals > 0 && !slices.ContainsFunc(facts, func(f peer.Fact) bool { return f.Key == kickoff })
}

// Score counts each team's goals among a room's facts.
func Score(facts []peer.Fact) (score [2]int) {
	for _, f := range facts {
		if strings.HasPrefix(f.Key, "goal/") && len(f.Value) == 1 {
			score[f.Value[0]%2]++
		}
	}
	return score
}

// judge does the duties of the ball's owner.
func (g *Shared) judge() error {
	team, scored := scorer(g.ball.Position)
	// Everyone keeps watch, since a jammed ball changes owner all the time.
	stuck := g.stall.watch(g.ball.Position, g.room.Now()-g.judgedAt)
	switch g.judgedAt = g.room.Now(); {
	case g.ball.Owner != g.room.Self():
	case !g.view.Dead && scored:
		return g.room.Announce("goal/"+strconv.Itoa(g.goals+1), []byte{byte(team)}, g.ballID)
	case g.view.Dead && g.room.Now()-g.scoredAt >= goalPause:
		if err := g.room.Teleport(g.ballID, centreSpot); err != nil {
			return err
		}
		return g.room.Announce("kickoff/"+strconv.Itoa(g.goals), nil, peer.ObjectID{})
	case !g.view.Dead && stuck:
		return g.room.Teleport(g.ballID, centreSpot)
	}
	return nil
}

// Draw returns what this peer sees. It is valid until the next call or Update.
func (g *Shared) Draw(now time.Time) *View {
	g.views, g.view.Players = g.room.Draw(now, g.views[:0]), g.view.Players[:0]
	for _, v := range g.views {
		if team, ok := g.teams[v.Object]; ok {
			g.view.Players = append(g.view.Players, Player{Peer: v.Owner, Team: team, At: v.Position})
		} else if v.Object == g.ballID {
			g.ball, g.view.Ball, g.view.BallSpeed, g.view.Resting = v, v.Pose, v.Velocity.Len(), v.Resting
		}
	}
	return &g.view
}
