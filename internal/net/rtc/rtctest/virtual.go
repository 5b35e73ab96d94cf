//go:build !js

package rtctest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/pion/logging"
	"github.com/pion/transport/v5"
	"github.com/pion/transport/v5/vnet"

	"github.com/batonphys/baton/signaling"
)

// serverAddress is the only one that takes TCP.
const serverAddress = "signaling.invalid:80"

// Virtual is a network in memory, with a signaling server on it. It opens no
// socket, so it runs inside testing/synctest. The server is the network's Delay
// away from every host, and connecting to it takes a round trip, as TCP does.
type Virtual struct {
	*Network
	cfg    signaling.Config
	router *vnet.Router
	pumps  sync.WaitGroup

	serverMu sync.Mutex
	server   *server // nil while it is down
}

// server is one life of the signaling server, and its net.Listener.
type server struct {
	signaling *signaling.Server
	http      *http.Server
	conns     chan net.Conn
	alive     context.Context
	kill      context.CancelFunc
}

// NewVirtual starts a network and its server. It panics on a bad cfg.
func NewVirtual(cfg signaling.Config) *Virtual {
	router, err := vnet.NewRouter(&vnet.RouterConfig{
		CIDR:          "10.0.0.0/16",
		LoggerFactory: &logging.DefaultLoggerFactory{Writer: io.Discard, DefaultLogLevel: logging.LogLevelDisabled},
	})
	if err == nil {
		err = router.Start()
	}
	if err != nil {
		panic(err)
	}
	v := &Virtual{cfg: cfg, router: router}
	v.Network = newNetwork(func(index int) transport.Net {
		nic, err := vnet.NewNet(&vnet.NetConfig{StaticIPs: []string{hostIP(index).String()}})
		if err == nil {
			err = router.AddNet(nic)
		}
		if err != nil {
			panic(err)
		}
		return nic
	})
	v.room = v
	v.StartServer()
	return v
}

func hostIP(index int) net.IP { return net.IPv4(10, 0, byte(index/250), byte(1+index%250)) }

// URL returns the address of a room, for hosts of this network only.
func (v *Virtual) URL(room string) string { return "ws://signaling.invalid/rooms/" + room }

// StartServer starts a server that remembers nothing, after KillServer.
func (v *Virtual) StartServer() {
	handler, err := signaling.New(v.cfg)
	if err != nil {
		panic(err)
	}
	s := &server{signaling: handler, http: &http.Server{Handler: handler}, conns: make(chan net.Conn)}
	s.alive, s.kill = context.WithCancel(context.Background())
	v.pumps.Go(func() { _ = s.http.Serve(s) })
	v.serverMu.Lock()
	defer v.serverMu.Unlock()
	v.server = s
}

// KillServer breaks the server's connections with no goodbye.
func (v *Virtual) KillServer() {
	v.serverMu.Lock()
	s := v.server
	v.server = nil
	v.serverMu.Unlock()
	if s != nil {
		s.kill()
		_ = s.http.Close()
		_ = s.signaling.Close()
	}
}

// Close stops everything. Close the peers first.
func (v *Virtual) Close() {
	v.KillServer()
	v.Network.Close()
	_ = v.router.Stop()
	v.pumps.Wait()
}

func (v *Virtual) dial(ctx context.Context, h *Host, address string) (net.Conn, error) {
	if !sleep(ctx, 2*v.Conditions().Delay) {
		return nil, ctx.Err()
	}
	v.serverMu.Lock()
	s := v.server
	v.serverMu.Unlock()
	if s == nil || address != serverAddress {
		return nil, errors.New("connection refused")
	}
	client, near := net.Pipe()
	far, accepted := net.Pipe()
	moves := h.moves.Load()
	stale := func() bool { return h.moves.Load() != moves }
	v.pump(s.alive, near, far, stale)
	v.pump(s.alive, far, near, stale)
	select {
	case s.conns <- remoteConn{accepted, &net.TCPAddr{IP: hostIP(h.index), Port: 1}}:
		return client, nil
	case <-s.alive.Done():
		return nil, fmt.Errorf("connection reset: %w", net.ErrClosed)
	}
}

// pump carries one direction of a stream, late.
func (v *Virtual) pump(alive context.Context, from, to net.Conn, stale func() bool) {
	type chunk struct {
		due  time.Time
		data []byte // empty at the end
	}
	chunks := make(chan chunk, 1024)
	context.AfterFunc(alive, func() { _ = from.Close() })
	v.pumps.Go(func() {
		defer close(chunks)
		buf := make([]byte, 16<<10)
		for n := 1; n > 0; {
			n, _ = from.Read(buf)
			chunks <- chunk{time.Now().Add(v.Conditions().Delay), append([]byte(nil), buf[:n]...)}
		}
	})
	v.pumps.Go(func() {
		for c := range chunks {
			switch {
			case !sleep(alive, time.Until(c.due)) || stale():
			case len(c.data) == 0:
				_ = to.Close()
			default:
				_, _ = to.Write(c.data)
			}
		}
	})
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

type remoteConn struct {
	net.Conn
	addr net.Addr
}

func (c remoteConn) RemoteAddr() net.Addr { return c.addr }

func (s *server) Accept() (net.Conn, error) {
	select {
	case conn := <-s.conns:
		return conn, nil
	case <-s.alive.Done():
		return nil, net.ErrClosed
	}
}

func (s *server) Close() error {
	s.kill()
	return nil
}

func (s *server) Addr() net.Addr { return &net.TCPAddr{} }
