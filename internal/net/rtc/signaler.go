package rtc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

const (
	// pingEvery also keeps proxies and NATs from forgetting the connection.
	pingEvery = 10 * time.Second
	// pongLimit may be short, because a needless reconnection harms nothing.
	pongLimit      = 2 * time.Second
	reconnectLimit = 6 * time.Second
	// Until peers are back, a newcomer to a restarted server finds their room
	// empty, so the longest pause between tries is short.
	minBackoff = 100 * time.Millisecond
	maxBackoff = 3 * time.Second
	// maxMessage is above the largest that a server can be set to pass on.
	maxMessage = 128 << 10
)

var ping = rendezvous.Encode(rendezvous.Message{Ping: true})

// signaler keeps a connection to the signaling server for as long as it runs.
type signaler struct {
	platform  *platform
	url       *url.URL
	loopback  bool
	log       logger
	seek      rendezvous.Seek // how we get in, and then how we get back
	ticket    string
	admission admission
	hubbed    atomic.Bool // the room has had a hub

	// incoming has a Welcome for each new connection, and a Refusal for each
	// that has ended, whatever the cause.
	incoming chan rendezvous.Message
	outgoing chan []byte
	probes   chan time.Duration
	hurries  chan struct{}
}

func newSignaler(p *platform, room *url.URL, cfg Config) *signaler {
	key := make([]byte, rendezvous.KeySize)
	fillRandomly(key)
	loopback := rendezvous.IsLoopback(room.Hostname())
	hubs, links := rendezvous.Hubs(0), rendezvous.MaxMembers+rendezvous.MaxWatchers
	if cfg.Hub != nil {
		hubs, links = rendezvous.IsHub, rendezvous.MaxPlayers+rendezvous.MaxHubWatchers
	} else if cfg.Hubs {
		hubs = rendezvous.CanUseHub
	}
	cfg.Seek.Hello = rendezvous.Hello{
		Key: key, Name: cfg.Name, Referee: cfg.Referee, Watcher: cfg.Watcher, Protocol: cfg.Protocol, Hubs: hubs,
		Loopback: loopback && !cfg.AnyInterface && allLoopback(cfg.Servers),
	}
	return &signaler{
		platform: p, url: room, loopback: loopback, log: newLogger(cfg.Logger), admission: admission{token: cfg.Token}, seek: cfg.Seek,
		incoming: make(chan rendezvous.Message),
		outgoing: make(chan []byte, links*(maxCandidates+2)),
		probes:   make(chan time.Duration, maxRemotes+1),
		hurries:  make(chan struct{}, 1),
	}
}

// send drops what does not fit. The attempt that it was part of is then made again.
func (s *signaler) send(m rendezvous.Message) { trySend(s.outgoing, rendezvous.Encode(m)) }

// probe checks now that the server still answers, within limit.
func (s *signaler) probe(limit time.Duration) { trySend(s.probes, limit) }

// hurry cuts short the wait before the next try to reconnect.
func (s *signaler) hurry() { trySend(s.hurries, struct{}{}) }

// trySend sends v unless c is full.
func trySend[T any](c chan<- T, v T) {
	select {
	case c <- v:
	default:
	}
}

// drain empties c, which has no other reader.
func drain[T any](c <-chan T) {
	for len(c) > 0 {
		<-c
	}
}

// connect dials and returns the server's Welcome or Page, or else one of Join's errors.
func (s *signaler) connect(ctx context.Context) (*socket, rendezvous.Message, error) {
	socket, err := s.platform.dial(ctx, s.url.String())
	if err != nil {
		return nil, rendezvous.Message{}, s.explain(err)
	}
	answer, err := s.greet(ctx, socket)
	if err != nil {
		socket.close()
		return nil, rendezvous.Message{}, s.explain(err)
	}
	return socket, answer, nil
}

// reconnect is connect for a peer that has been in the room. If its ticket is
// refused, it shows the room token, which may be newer.
func (s *signaler) reconnect(ctx context.Context) (*socket, *rendezvous.Welcome, error) {
	ctx, cancel := context.WithTimeout(ctx, reconnectLimit)
	defer cancel()
	token := s.admission.roomToken()
	socket, answer, err := s.connect(ctx)
	if errors.Is(err, ErrToken) && s.ticket != "" {
		s.ticket = ""
		socket, answer, err = s.connect(ctx)
	}
	s.admission.note(token, err)
	return socket, answer.Welcome, err
}

func (s *signaler) greet(ctx context.Context, socket *socket) (m rendezvous.Message, err error) {
	seek := s.seek
	hello := &seek.Hello
	if s.seek.Hello.Epoch++; hello.Hubs == rendezvous.CanUseHub && s.hubbed.Load() {
		hello.Hubs = rendezvous.UsesHub
	}
	hello.Token = cmp.Or(s.ticket, s.admission.roomToken())
	first := rendezvous.Message{Version: rendezvous.Version, Hello: hello}
	if seek.Way != rendezvous.ByName || hello.Watcher {
		first.Hello, first.Seek = nil, &seek
	}
	if err = socket.write(ctx, rendezvous.Encode(first)); err == nil {
		m, err = read(ctx, socket)
	}
	switch {
	case err != nil:
		return m, err
	case m.Refusal != nil && m.Refusal.Code == rendezvous.CodeMalformed && first.Seek != nil:
		return m, &rendezvous.Refusal{Code: rendezvous.CodeVersion, Reason: "the server at " + s.url.Host + " is too old to have a lobby or watchers"}
	case m.Refusal != nil:
		return m, m.Refusal
	case seek.Way == rendezvous.List && m.Page != nil:
		return m, nil
	case seek.Way == rendezvous.List || m.Welcome == nil || seek.Way != rendezvous.ByName && !slices.Contains(m.Welcome.Abilities, rendezvous.HasLobby):
		return m, errors.New("it did not answer as a Baton server does")
	}
	self := rendezvous.PeerID(hello.Key)
	s.seek.Hello.Watcher = hello.Watcher || slices.ContainsFunc(m.Welcome.Roster, func(m rendezvous.Member) bool { return m.ID == self && m.Watcher })
	s.keep(&m.Welcome.Access, m.Welcome.Standing)
	return m, nil
}

// keep notes what we need to get back in. Either may be nil.
func (s *signaler) keep(access *rendezvous.Access, standing *rendezvous.Standing) {
	if access != nil {
		s.ticket = access.Ticket
	}
	if standing == nil {
		return
	}
	if s.seek.Hello.Memo = standing.Memo; standing.Listing.Code != "" {
		s.seek = rendezvous.Seek{Hello: s.seek.Hello, Way: rendezvous.ByCode, Listing: rendezvous.Listing{Code: standing.Listing.Code}}
	}
}

func read(ctx context.Context, socket *socket) (rendezvous.Message, error) {
	data, err := socket.read(ctx)
	if err != nil {
		return rendezvous.Message{}, err
	}
	return rendezvous.Decode(data)
}

func (s *signaler) explain(err error) error {
	var refusal *rendezvous.Refusal
	if errors.Is(err, rendezvous.ErrVersion) {
		return fmt.Errorf("%w: the server at %s does not speak signaling version %d", ErrVersion, s.url.Host, rendezvous.Version)
	}
	if !errors.As(err, &refusal) || refusal.Code == rendezvous.CodeDraining {
		return fmt.Errorf("%w at %s: %w", ErrUnreachable, s.url.Host, err)
	}
	kind := ErrRefused
	switch refusal.Code {
	case rendezvous.CodeFull:
		kind = ErrRoomFull
	case rendezvous.CodeVersion:
		kind = ErrVersion
	case rendezvous.CodeToken:
		kind = ErrToken
	case rendezvous.CodeNoRoom:
		kind = ErrNoRoom
	case rendezvous.CodeLocked:
		kind = ErrLocked
	case rendezvous.CodeBarred:
		kind = ErrBarred
	}
	return fmt.Errorf("%w: %w", kind, refusal)
}

// run serves socket, and every connection after it, until ctx ends or we are kicked.
func (s *signaler) run(ctx context.Context, socket *socket) {
	backoff := minBackoff
	for {
		began := time.Now()
		err := s.serve(ctx, socket)
		refusal := &rendezvous.Refusal{}
		errors.As(err, &refusal)
		if !s.deliver(ctx, rendezvous.Message{Refusal: refusal}) {
			return
		}
		if refusal.Code == rendezvous.CodeBarred {
			s.admission.note(s.admission.roomToken(), s.explain(refusal))
			return
		}
		s.log.Warn("lost the signaling server; links stay up", "cause", err)
		if time.Since(began) > maxBackoff {
			backoff = minBackoff
		}

		var welcome *rendezvous.Welcome
		for welcome == nil {
			// The jitter spreads out a whole server's peers.
			select {
			case <-ctx.Done():
				return
			case <-s.hurries:
				backoff = minBackoff
			case <-time.After(backoff/2 + rand.N(backoff/2)):
			}
			backoff = min(2*backoff, maxBackoff)
			if socket, welcome, err = s.reconnect(ctx); errors.Is(err, ErrBarred) {
				return
			} else if err != nil {
				s.log.Debug("reconnecting failed", "cause", err)
			}
		}
		s.log.Info("back with the signaling server")
		// These were meant for the last connection.
		drain(s.outgoing)
		drain(s.probes)
		s.deliver(ctx, rendezvous.Message{Welcome: welcome})
	}
}

func (s *signaler) deliver(ctx context.Context, m rendezvous.Message) bool {
	select {
	case s.incoming <- m:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

// serve returns why the connection ended.
func (s *signaler) serve(ctx context.Context, socket *socket) error {
	ctx, end := context.WithCancelCause(ctx)
	heard := make(chan struct{}, 1)
	var writer sync.WaitGroup
	defer writer.Wait()
	defer socket.close()
	writer.Go(func() { end(s.write(ctx, socket, heard)) })
	for {
		m, err := read(ctx, socket)
		if err == nil && m.Refusal != nil {
			err = m.Refusal
		}
		if err != nil {
			end(err)
			return context.Cause(ctx)
		}
		trySend(heard, struct{}{})
		s.keep(m.Access, m.Standing)
		s.deliver(ctx, m)
	}
}

func (s *signaler) write(ctx context.Context, socket *socket, heard <-chan struct{}) error {
	pings := time.Tick(pingEvery)
	var overdue <-chan time.Time
	var due time.Time
	for {
		var message []byte
		select {
		case <-ctx.Done():
			return nil
		case <-overdue:
			return errors.New("it does not answer")
		case <-heard:
			overdue = nil
		case <-pings:
			s.probe(pongLimit)
		case limit := <-s.probes:
			if overdue == nil || limit < time.Until(due) {
				message, overdue, due = ping, time.After(limit), time.Now().Add(limit)
			}
		case message = <-s.outgoing:
		}
		if message != nil {
			limited, cancel := context.WithTimeout(ctx, reconnectLimit)
			err := socket.write(limited, message)
			cancel()
			if err != nil {
				return err
			}
		}
	}
}
