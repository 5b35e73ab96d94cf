package demo

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/batonphys/baton/internal/app/demo/agree"
	"github.com/batonphys/baton/internal/app/demo/game"
	"github.com/batonphys/baton/internal/app/viewer"
	"github.com/batonphys/baton/peer"
)

// player runs one game on a goroutine of its own, as a game's loop would.
type player struct {
	name    string
	id      peer.ID
	stop    context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	session *peer.Session
	game    game.Game
	deeds   map[string]int
	failure error
}

// newPlayer takes over the session. Setup.Did, if not nil, hears of each deed.
func newPlayer(name string, mode game.Mode, setup game.Setup) (*player, error) {
	session, tell := setup.Session, setup.Did
	p := &player{name: name, id: session.Self(), session: session, deeds: map[string]int{}, stop: func() {}}
	setup.Did = func(verb, what string) {
		p.deeds[verb]++
		if tell != nil {
			tell(verb, what)
		}
	}
	var err error
	if p.game, err = mode.New(setup); err != nil {
		_ = session.Close()
		return nil, err
	}
	return p, nil
}

// run starts the game's loop.
func (p *player) run() {
	ctx, stop := context.WithCancel(context.Background())
	p.stop = stop
	period := time.Second / time.Duration(p.session.TickRate())
	p.running.Go(func() { p.loop(ctx, period) })
}

func (p *player) loop(ctx context.Context, period time.Duration) {
	update := func() {
		if p.failure == nil {
			p.failure = p.game.Update(time.Now())
		}
	}
	p.with(update)
	// Started just after the first tick, these come just after each is due.
	ticks := time.Tick(period)
	for {
		select {
		case <-ticks:
			p.with(update)
		case <-ctx.Done():
			return
		}
	}
}

// with runs f between two updates.
func (p *player) with(f func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	f()
}

func (p *player) close() {
	p.stop()
	p.running.Wait()
	p.with(func() {
		p.game.Stop()
		if closer, ok := p.game.(io.Closer); ok {
			_ = closer.Close() // a recording's writer keeps its own error
		}
		_ = p.session.Close()
	})
}

func (p *player) world() (w agree.World) {
	p.with(func() { w = p.game.World(time.Now()) })
	return w
}

// reading is a player's figures at one moment.
type reading struct {
	peer.Stats
	at            time.Time
	ready         bool
	links, linked int
	mean          viewer.Link
	caption, note string
	failure       error
}

func (p *player) read() (r reading) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r.Stats, r.at, r.ready = p.session.Stats(), time.Now(), p.session.Ready()
	if stepper, ok := p.game.(game.Stepper); ok {
		r.Ticks = stepper.Ticks()
	}
	r.caption, r.note = p.game.Describe()
	if p.failure != nil {
		r.failure = fmt.Errorf("%s: %w", p.name, p.failure)
	}
	links := p.session.Links(nil)
	r.links = len(links)
	for _, link := range links {
		if link.Route == peer.Direct || link.Route == peer.Relayed || link.Route == peer.ViaHub {
			r.linked++
		}
		share := 1 / float64(len(links))
		r.mean.RoundTripMS += milliseconds(link.RoundTrip) * share
		r.mean.BufferMS += milliseconds(link.Buffer) * share
	}
	return r
}

func (r reading) tickRateSince(before reading) float64 {
	return float64(r.Ticks-before.Ticks) / max(r.at.Sub(before.at), time.Millisecond).Seconds()
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// await polls until done reports true or an error, or ctx ends. It reports
// whether done did.
func await(ctx context.Context, done func() (bool, error)) (bool, error) {
	polls := time.Tick(100 * time.Millisecond)
	for {
		if ok, err := done(); ok || err != nil {
			return ok, err
		}
		select {
		case <-polls:
		case <-ctx.Done():
			return false, nil
		}
	}
}
