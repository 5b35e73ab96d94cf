package signaling

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/batonphys/baton/internal/model/seam"
	"github.com/batonphys/baton/internal/net/rendezvous"
	"github.com/batonphys/baton/internal/net/secrets"
)

// Server serves rooms as WebSockets at any path that ends in /rooms/NAME, and
// answers /healthz. Give the http.Server around it a ReadHeaderTimeout: a
// handler never sees a client that does not finish its request.
type Server struct {
	opening
	cfg      Config
	id       uint64 // tells this server from the others on the bus
	counters counters
	hosted   *hosted
	hubs     *directory
	lobby    *lobby
	stopping context.Context // ends when Shutdown begins
	stop     context.CancelFunc
	serving  sync.WaitGroup

	mu        sync.Mutex
	clients   map[*client]struct{}
	addresses map[netip.Prefix]int
	rooms     map[string]*room
}

type opening = seam.Seam[inside]

// New returns a server, or says what is wrong with cfg.
func New(cfg Config) (*Server, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, fmt.Errorf("signaling: %w", err)
	}
	if warning := secrets.Warning("the secret of room tokens", cfg.Secret); warning != "" {
		cfg.Logger.Warn(warning)
	}
	warnOfSecrets(cfg.Logger, cfg.ICEServers)
	s := &Server{
		cfg: cfg, id: rand.Uint64() | 1, counters: newCounters(),
		clients: map[*client]struct{}{}, addresses: map[netip.Prefix]int{}, rooms: map[string]*room{},
	}
	s.stopping, s.stop = context.WithCancel(context.Background())
	s.hosted = startHosted(s.stopping, &s.cfg, s.renewAll)
	s.opening, s.hubs = seam.New(inside{s}), &directory{server: s, hubs: map[uint64]*hubServer{}, exist: cfg.HubOnly, guard: cfg.HubOnly}
	s.hubs.open()
	s.lobby = newLobby(s)
	return s, nil
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, isRoom := rendezvous.RoomOf(r.URL.Path)
	switch {
	case isRoom:
		s.upgrade(w, r, name)
	case !strings.HasSuffix(r.URL.Path, "/healthz"):
		http.Error(w, "rooms are at /rooms/NAME", http.StatusNotFound)
	case s.stopping.Err() != nil:
		http.Error(w, "draining", http.StatusServiceUnavailable)
	default:
		_, _ = io.WriteString(w, "ok\n")
	}
}

func (s *Server) upgrade(w http.ResponseWriter, r *http.Request, room string) {
	c := newClient(s, strings.Clone(room), clientAddress(r, s.cfg.TrustedProxies))
	if c.hub = r.Context().Value(hubKey{}) != nil; c.hub {
		c.budget.SetLimit(rate.Inf)
	}
	if status, why := s.register(c, r); why != nil {
		s.noteRefusal(c, why)
		w.Header().Set("Connection", "close")
		http.Error(w, why.Reason, status)
		return
	}
	socket := &hijacker{ResponseWriter: w}
	conn, err := websocket.Accept(socket, r, &websocket.AcceptOptions{
		InsecureSkipVerify: true, // register has checked the origin
		OnPingReceived:     func(context.Context, []byte) bool { return c.spend(1) },
		OnPongReceived: func(context.Context, []byte) {
			c.spend(1)
			c.heard()
		},
	})
	if err != nil {
		s.unregister(c)
		return
	}
	// Returning frees the request and the deep stack that parsed it.
	go func() {
		defer s.unregister(c)
		c.serve(conn, socket.conn)
	}()
}

// register counts c against the limits, or says why it may not connect.
func (s *Server) register(c *client, r *http.Request) (status int, why *rendezvous.Refusal) {
	check := rendezvous.CheckRoom
	if c.hub {
		check = rendezvous.CheckAnyRoom
	}
	if err := check(c.roomName); err != nil {
		c.roomName = "" // too long, perhaps, for a log
		return http.StatusBadRequest, refusal(rendezvous.CodeRoomName, "%v", err)
	}
	if !originAllowed(r, s.cfg.Origins) {
		return http.StatusForbidden, refusal(rendezvous.CodeOrigin, "this server does not allow the page's origin")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	limits, home := s.cfg.Limits, household(c.addr)
	switch {
	case s.stopping.Err() != nil:
		return http.StatusServiceUnavailable, draining
	case c.hub:
	case len(s.clients) >= limits.Connections:
		return http.StatusServiceUnavailable, refusal(rendezvous.CodeConnections, "the server has its limit of %d connections", limits.Connections)
	case s.addresses[home] >= limits.ConnectionsPerAddress:
		return http.StatusTooManyRequests, refusal(rendezvous.CodeConnections, "this address has its limit of %d connections", limits.ConnectionsPerAddress)
	}
	s.clients[c] = struct{}{}
	s.addresses[home]++
	s.serving.Add(1)
	return 0, nil
}

func (s *Server) unregister(c *client) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.clients, c)
	home := household(c.addr)
	if s.addresses[home]--; s.addresses[home] == 0 {
		delete(s.addresses, home)
	}
	s.serving.Done()
}

// acquire returns the named room, which lives until its last user releases it.
func (s *Server) acquire(name string) *room {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.rooms[name]
	if r == nil {
		r = &room{server: s, name: name}
		s.rooms[name] = r
	}
	r.users++
	return r
}

// room returns nil if nobody here is in it.
func (s *Server) room(name string) *room {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rooms[name]
}

func (s *Server) allRooms() []*room {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.rooms))
}

func (s *Server) release(r *room) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.users--; r.users == 0 {
		delete(s.rooms, r.name)
	}
}

// Shutdown refuses new peers, fails /healthz, and tells the connected peers to
// reconnect, which their games do not notice. It returns once they have gone,
// in about a second at most, or with the error of ctx if that ends first.
// http.Server.Shutdown does not close WebSockets, so call both.
func (s *Server) Shutdown(ctx context.Context) error {
	s.mu.Lock()
	s.stop()
	clients := slices.Collect(maps.Keys(s.clients))
	s.mu.Unlock()
	s.hubs.close()
	s.lobby.close()
	for _, c := range clients {
		c.refuse(draining)
	}
	gone := make(chan struct{})
	go func() {
		s.serving.Wait()
		close(gone)
	}()
	select {
	case <-gone:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close is Shutdown with no deadline of the caller's.
func (s *Server) Close() error { return s.Shutdown(context.Background()) }

var draining = refusal(rendezvous.CodeDraining, "the server is shutting down")

func refusal(code rendezvous.Code, format string, args ...any) *rendezvous.Refusal {
	return &rendezvous.Refusal{Code: code, Reason: fmt.Sprintf(format, args...)}
}

// hijacker keeps hold of the socket under a WebSocket. Its deadlines bound
// every wait, the closing handshake included, at no cost a message.
type hijacker struct {
	http.ResponseWriter
	conn net.Conn
}

func (h *hijacker) Hijack() (conn net.Conn, rw *bufio.ReadWriter, err error) {
	h.conn, rw, err = http.NewResponseController(h.ResponseWriter).Hijack()
	return h.conn, rw, err
}
