package relay

import (
	"context"
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pion/logging"
	"github.com/pion/stun/v4"
	"github.com/pion/turn/v5"

	"github.com/batonphys/baton/signaling"
)

const realm = "baton"

// Relay is a running STUN and TURN server.
type Relay struct {
	cfg      Config
	bound    netip.AddrPort
	server   *turn.Server
	streams  *streamListener
	draining atomic.Bool

	bytes, dropped, denied, refused atomic.Uint64

	mu          sync.Mutex
	allocations map[uint16]*allocation // by port
	users       tally[string]
	addresses   tally[netip.Prefix]
}

// Stats is a snapshot of a Relay.
type Stats struct {
	// Allocations are those open now.
	Allocations int
	// Bytes were relayed, and Dropped packets were not.
	Bytes, Dropped uint64
	// Denied counts the requests to reach a forbidden address, and Refused the
	// allocations and connections over a quota.
	Denied, Refused uint64
}

// Listen starts a relay.
func Listen(cfg Config) (*Relay, error) {
	r, err := listen(cfg)
	if err != nil {
		return nil, fmt.Errorf("relay: %w", err)
	}
	return r, nil
}

func listen(cfg Config) (*Relay, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	addr, err := net.ResolveTCPAddr("tcp", cfg.Listen)
	if err != nil {
		return nil, err
	}
	if !cfg.PublicIP.IsValid() {
		cfg.PublicIP = addr.AddrPort().Addr()
	}
	if cfg.PublicIP = cfg.PublicIP.Unmap(); !cfg.PublicIP.IsValid() || cfg.PublicIP.IsUnspecified() {
		return nil, fmt.Errorf("listening on %s needs the public IP address that peers should use", cfg.Listen)
	}
	udp, tcp, err := listenBoth(family(cfg.PublicIP), addr)
	if err != nil {
		return nil, err
	}
	r := &Relay{
		cfg: cfg, bound: addrPort(udp.LocalAddr()),
		allocations: map[uint16]*allocation{}, users: tally[string]{}, addresses: tally[netip.Prefix]{},
	}
	r.streams = newStreamListener(tcp, r)
	r.server, err = turn.NewServer(turn.ServerConfig{
		Realm: realm,
		// Pion's logs quote credentials.
		LoggerFactory:     &logging.DefaultLoggerFactory{Writer: io.Discard, DefaultLogLevel: logging.LogLevelDisabled},
		AuthHandler:       r.authenticate,
		QuotaHandler:      r.withinQuota,
		EventHandler:      turn.EventHandler{OnAllocationCreated: r.created},
		PacketConnConfigs: []turn.PacketConnConfig{{PacketConn: udp, RelayAddressGenerator: allocator{r}, PermissionHandler: r.permit}},
		ListenerConfigs:   []turn.ListenerConfig{{Listener: r.streams, RelayAddressGenerator: allocator{r}, PermissionHandler: r.permit}},
	})
	if err != nil {
		return nil, errors.Join(err, udp.Close(), tcp.Close())
	}
	if !permitted(cfg.PublicIP, cfg.Allow) {
		cfg.Logger.Warn("the relay's own address is not public; it relays to no address like it unless that is allowed", "address", cfg.PublicIP)
	}
	return r, nil
}

func family(addr netip.Addr) string {
	if addr.Is4() {
		return "4"
	}
	return "6"
}

// listenBoth takes one port for UDP and TCP. A port that is free for one may
// not be for the other.
func listenBoth(family string, addr *net.TCPAddr) (udp *net.UDPConn, tcp *net.TCPListener, err error) {
	for range 10 {
		if tcp, err = net.ListenTCP("tcp"+family, addr); err != nil {
			break
		}
		if udp, err = net.ListenUDP("udp"+family, net.UDPAddrFromAddrPort(addrPort(tcp.Addr()))); err == nil {
			_ = udp.SetReadBuffer(4 << 20) // every client shares this socket
			break
		}
		_ = tcp.Close()
	}
	return udp, tcp, err
}

// Addr returns the address that peers use.
func (r *Relay) Addr() netip.AddrPort { return netip.AddrPortFrom(r.cfg.PublicIP, r.bound.Port()) }

// ICEServers returns what a signaling server should hand out for this relay.
func (r *Relay) ICEServers() []signaling.ICEServer {
	addr := r.Addr().String()
	// A TURN server over UDP is also used as a STUN server.
	return []signaling.ICEServer{
		{URL: "turn:" + addr + "?transport=udp", Secret: r.cfg.Secret},
		{URL: "turn:" + addr + "?transport=tcp", Secret: r.cfg.Secret},
	}
}

// Stats may be called from any goroutine.
func (r *Relay) Stats() Stats {
	r.mu.Lock()
	defer r.mu.Unlock()
	return Stats{
		Allocations: len(r.allocations), Bytes: r.bytes.Load(), Dropped: r.dropped.Load(),
		Denied: r.denied.Load(), Refused: r.refused.Load(),
	}
}

// Shutdown refuses new allocations, and closes the relay once it has carried
// nothing for two seconds or ctx ends. Peers move their links to another relay
// as soon as another signaling server admits them.
func (r *Relay) Shutdown(ctx context.Context) error {
	r.draining.Store(true)
	for seen := uint64(0); r.Stats().Allocations > 0 && r.bytes.Load() != seen && ctx.Err() == nil; {
		seen = r.bytes.Load()
		select {
		case <-ctx.Done():
		case <-time.After(2 * time.Second):
		}
	}
	return r.Close()
}

// Close stops the relay at once, and with it the links that it carries.
func (r *Relay) Close() error { return r.server.Close() }

func (r *Relay) authenticate(request *turn.RequestAttributes) (user string, key []byte, ok bool) {
	stamp, user, _ := strings.Cut(request.Username, ":")
	expiry, err := strconv.ParseInt(stamp, 10, 64)
	// A link cannot change its credentials, so they need only be fresh when it
	// begins. Pion checks that other requests come from an allocation's user.
	if err != nil || request.Method == stun.MethodAllocate && expiry < time.Now().Unix() {
		return "", nil, false
	}
	return user, turn.GenerateAuthKey(request.Username, request.Realm, password(r.cfg.Secret, request.Username)), true
}

func (r *Relay) permit(_ net.Addr, ip net.IP) bool {
	addr, _ := netip.AddrFromSlice(ip)
	ok := permitted(addr, r.cfg.Allow)
	if !ok {
		r.denied.Add(1)
	}
	return ok
}

// password is that of the TURN REST scheme, which Pion has only with a check of
// the expiry on every request.
func password(secret, username string) string {
	mac := hmac.New(sha1.New, []byte(secret))
	mac.Write([]byte(username))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func addrPort(addr net.Addr) netip.AddrPort {
	known, ok := addr.(interface{ AddrPort() netip.AddrPort })
	if !ok {
		return netip.AddrPort{}
	}
	both := known.AddrPort()
	return netip.AddrPortFrom(both.Addr().Unmap(), both.Port())
}
