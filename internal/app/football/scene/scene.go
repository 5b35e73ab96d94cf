package scene

import (
	"fmt"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/app/demo/agree"
	"github.com/batonphys/baton/internal/app/demo/game"
	"github.com/batonphys/baton/internal/app/football"
	"github.com/batonphys/baton/internal/app/viewer"
	"github.com/batonphys/baton/peer"
)

// Scene returns football, in its three modes.
func Scene() game.Scene {
	return game.Scene{Name: "football", Look: Look(), Modes: []game.Mode{
		{Name: "ownership", New: start(newShared), Recordable: true},
		{Name: "referee", New: start(newRefereed), Refereed: true},
		{Name: "lockstep", New: start(newLockstep), Recordable: true},
	}}
}

// mode is a game, and what the demo needs that differs between the modes.
type mode interface {
	football.Game
	// tend follows each update.
	tend(playing bool) error
	// settled returns what must be equal on every peer at rest.
	settled(now time.Time) *football.View
	note() string
	Ticks() uint64
	Close() error
}

// player is a peer's game, with its bot.
type player struct {
	mode
	setup   game.Setup
	bot     *football.Bot
	playing bool
	view    *football.View

	kicks int
	// others is the sum of the other players' places, which changed at movedAt.
	others       geom.Vec3
	now, movedAt time.Time
}

func start(newMode func(game.Setup) (mode, error)) func(game.Setup) (game.Game, error) {
	return func(setup game.Setup) (game.Game, error) {
		m, err := newMode(setup)
		if err != nil {
			return nil, err
		}
		return &player{mode: m, setup: setup, bot: football.NewBot(setup.Session.Self()), view: &football.View{}}, nil
	}
}

func (p *player) Update(now time.Time) error {
	var in football.Input
	if p.playing {
		in = p.bot.Decide(p.view)
	}
	if err := p.mode.Update(now, in); err != nil {
		return err
	}
	p.now, p.view = now, p.mode.Draw(now)
	for ; p.kicks < p.Kicks(); p.kicks++ {
		p.setup.Did("kicked", "the ball")
	}
	var others geom.Vec3
	for _, other := range p.view.Players {
		if other.Peer != p.setup.Session.Self() {
			others = others.Add(other.At)
		}
	}
	if others != p.others {
		p.others, p.movedAt = others, now
	}
	return p.tend(p.playing)
}

func (p *player) Start(time.Duration) { p.playing = true }
func (p *player) Stop()               { p.playing = false }
func (p *player) Obey(viewer.Command) {}

// OthersPlaying goes by their running, since a person in a browser does not say.
func (p *player) OthersPlaying() bool { return p.now.Sub(p.movedAt) < time.Second }

func (p *player) World(now time.Time) agree.World {
	v := p.settled(now)
	ball := agree.At(v.Ball)
	ball.Moving, ball.Value = !v.Resting || v.Dead, v.Scoreline()
	world := agree.World{"ball": ball}
	for _, other := range v.Players {
		object := agree.At(geom.At(other.At.X, other.At.Y, other.At.Z))
		object.Value = football.Teams[other.Team]
		world[fmt.Sprint("player ", other.Peer)] = object
	}
	return world
}

func (p *player) Draw(now time.Time, seat func(peer.ID) int, dst []viewer.Body) []viewer.Body {
	return Bodies(p.mode.Draw(now), seat, dst)
}

func (p *player) Describe() (caption, note string) {
	note = fmt.Sprintf("%d–%d, %s", p.view.Score[0], p.view.Score[1], p.note())
	if me, ok := p.view.Player(p.setup.Session.Self()); ok {
		note = football.Teams[me.Team] + ", " + note
	}
	return p.view.Scoreline(), note
}
