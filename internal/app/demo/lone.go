package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"time"

	"github.com/batonphys/baton/internal/app/demo/agree"
	"github.com/batonphys/baton/internal/app/demo/game"
	"github.com/batonphys/baton/internal/app/entrance"
	"github.com/batonphys/baton/peer"
)

const (
	// othersLimit is how long a peer that has finished waits for the others to.
	othersLimit = 10 * time.Second
	// hurriedLimit replaces it after Ctrl-C, which may have reached them too.
	hurriedLimit = 3 * time.Second
	// quietFor outlasts the second in which a dead peer goes unnoticed.
	quietFor = 1500 * time.Millisecond
	// lingerFor lets the others take their reports first. Leaving hands them our
	// objects, which can wake a jointed one.
	lingerFor = 2 * time.Second
)

// PeerConfig says what [RunPeer] plays, and where.
type PeerConfig struct {
	// Code, if it is set, is that of a room in the lobby at URL.
	URL, Code string
	Session   peer.Config
	Mode      game.Mode
	// Record and Headless are as in [game.Setup].
	Record   io.Writer
	Headless bool
	// Duration is how long to play. Zero is until the context ends.
	Duration time.Duration
	// Tell is called with a line for each thing that happens. It may be slow:
	// the game does not wait for it.
	Tell func(line string)
}

// PeerReport is the outcome of [RunPeer]. docs/reference/command.md describes its fields.
type PeerReport struct {
	ID             string         `json:"id"`
	Peers          int            `json:"peers"`
	Objects        int            `json:"objects"`
	Seconds        float64        `json:"played_s"`
	Deeds          map[string]int `json:"deeds"`
	Transfers      int            `json:"transfers"`
	ContestedGrabs int            `json:"contested_grabs"`
	TickHz         float64        `json:"tick_hz"`
	Settled        bool           `json:"settled"`
	Digest         string         `json:"digest"`
	World          agree.World    `json:"world"`
}

// RunPeer plays in a room, lets go, and reports the world once it has settled.
// If others play on, it reports the world unsettled. The end of ctx cuts the
// play short.
func RunPeer(ctx context.Context, cfg PeerConfig) (PeerReport, error) {
	session, err := entrance.Join(ctx, cfg.URL, cfg.Code, cfg.Session)
	if err != nil {
		return PeerReport{}, err
	}
	lines, told := make(chan string, 256), make(chan struct{})
	go func() {
		defer close(told)
		for line := range lines {
			cfg.Tell(line)
		}
	}()
	defer func() { close(lines); <-told }()
	tell := func(format string, args ...any) {
		select {
		case lines <- fmt.Sprintf(format, args...):
		default:
		}
	}
	p, err := newPlayer("this peer", cfg.Mode, game.Setup{
		Session: session, Record: cfg.Record, Headless: cfg.Headless,
		Did: func(verb, what string) { tell("%s %s", verb, what) },
	})
	if err != nil {
		return PeerReport{}, err
	}
	p.run()
	defer p.close()

	var last reading
	watch := func() error {
		r := p.read()
		if r.ready && (!last.ready || r.links != last.links) {
			tell("players in the room: %d", r.links+1)
		}
		last = r
		return r.failure
	}
	joining, cancel := context.WithTimeout(ctx, joinLimit)
	defer cancel()
	if ready, err := await(joining, func() (bool, error) { err := watch(); return last.ready, err }); err != nil {
		return PeerReport{}, err
	} else if !ready {
		return PeerReport{}, errors.New("stopped before the room's players had answered")
	}

	report := PeerReport{ID: fmt.Sprint(p.id)}
	before := last
	p.with(func() { p.game.Start(0) })
	_, err = await(ctx, func() (bool, error) {
		return cfg.Duration > 0 && time.Since(before.at) >= cfg.Duration, watch()
	})
	if err != nil {
		return PeerReport{}, err
	}
	report.Seconds, report.TickHz = round(last.at.Sub(before.at).Seconds(), 2), round(last.tickRateSince(before), 2)
	p.with(func() { p.game.Stop(); report.Deeds = maps.Clone(p.deeds) })
	tell("let go; waiting for the room to settle")
	if err := settleAlone(ctx, p, &report); err != nil {
		return PeerReport{}, err
	}
	report.Transfers, report.ContestedGrabs = totals([]reading{p.read()})
	report.Objects, report.Digest = len(report.World), report.World.Digest()
	return report, nil
}

// settleAlone waits until nobody plays and nothing has changed for a while.
func settleAlone(ctx context.Context, p *player, report *PeerReport) error {
	limit, cancel := context.WithTimeout(context.WithoutCancel(ctx), othersLimit+settleLimit)
	defer cancel()
	began := time.Now()
	quietSince := began
	_, err := await(limit, func() (bool, error) {
		var others bool
		p.with(func() { others = p.game.OthersPlaying() })
		r, world := p.read(), p.world()
		if others || world.Moving() > 0 || !maps.Equal(world, report.World) {
			quietSince, report.Peers = time.Now(), r.links+1
		}
		report.World, report.Settled = world, time.Since(quietSince) >= quietFor
		patience := othersLimit
		if ctx.Err() != nil {
			patience = hurriedLimit
		}
		return report.Settled || others && time.Since(began) > patience, r.failure
	})
	if report.Settled && p.read().links > 0 {
		time.Sleep(lingerFor)
	}
	return err
}
