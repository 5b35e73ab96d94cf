package peer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/rendezvous"
	"github.com/batonphys/baton/internal/net/rtc"
	"github.com/batonphys/baton/internal/proto"
)

// Join's errors wrap one of these, or [ErrInvalid], with their cause.
var (
	// ErrUnreachable means that the signaling server did not answer, or is
	// shutting down. It is worth trying again.
	ErrUnreachable = rtc.ErrUnreachable
	// ErrRoomFull means that the room has all the players that it may have.
	ErrRoomFull = rtc.ErrRoomFull
	// ErrVersion means that the server, or the peers in the room, have another
	// version of Baton's protocol or of the game.
	ErrVersion = rtc.ErrVersion
	// ErrToken means that the room token is missing, false or expired.
	ErrToken = rtc.ErrToken
	// ErrRefused means that the server refused for another reason, which it gives.
	ErrRefused = rtc.ErrRefused
	// ErrNoRoom means that no room has the code, or that a watcher's quick match found none.
	ErrNoRoom = rtc.ErrNoRoom
	// ErrLocked means that the room's [Listing] is Locked.
	ErrLocked = rtc.ErrLocked
	// ErrBarred means that this player was kicked out of the room. The error says for how long.
	ErrBarred = rtc.ErrBarred
)

// Network says how Join reaches the room. The zero value works, and contacts
// only the signaling server and whatever that names.
type Network struct {
	// Token is a room token, for a server that asks for one. It may also come
	// in the URL as ?token=, and is never sent that way.
	Token string
	// Name and Referee describe this player on a server that asks for no token.
	// Otherwise the token does.
	Name    string
	Referee bool
	// Watcher asks only to watch, whatever a token allows: see [Member.Watcher].
	Watcher bool
	// Game names the game and its version, in up to 100 bytes. A room admits
	// only peers with the same. A save is refused if it names another game, but
	// not another version: that is all from the first slash, space or @ that has
	// a digit, or v and a digit, after it, as in "chess/2" or "chess v1.4".
	Game string

	// ICEServers are STUN and TURN servers to use besides the signaling server's.
	ICEServers []ICEServer
	// RelayOnly sends every link through TURN, so that other players do not learn
	// our address.
	RelayOnly bool
	// AnyInterface offers all of this machine's addresses. Without it, peers
	// whose URLs and ICE servers are all on loopback use only that between them.
	// Set it when localhost is a tunnel to another machine.
	AnyInterface bool
	// MinPort and MaxPort bound the UDP ports of direct links, for a firewall.
	// Allow 100. Browsers ignore them.
	MinPort, MaxPort uint16
	// RootCAs, in PEM, are trusted for wss in place of the system's, and for
	// turns beside them. Browsers ignore them.
	RootCAs []byte

	// Logger hears of links and reconnections, on other goroutines. Nil discards.
	Logger *slog.Logger
}

// ICEServer is a STUN or TURN server.
type ICEServer struct {
	// URL is like "stun:example.org:3478" or "turn:example.org:3478?transport=tcp".
	URL string
	// Username and Password are for TURN.
	Username, Password string
}

// maxGame leaves room for the protocol's number in the label that a room checks.
const maxGame = 100

// Join enters the room at url, such as "wss://example.org/rooms/lobby", over
// WebRTC. It returns once the signaling server has admitted us; the session is
// [Ready] a few round trips later. ctx bounds the joining and nothing after it.
// If it has no deadline, Join gives up after ten seconds.
//
// The session then looks after itself: it outlives the server, reconnects to it,
// and mends its links after an outage or a change of address. If the server will
// not have it back, a [Problem] wraps one of Join's errors: see [Room.SetToken].
func Join(ctx context.Context, url string, cfg Config) (*Session, error) {
	return enter(ctx, url, rendezvous.Seek{}, cfg)
}

// newest checks c, and returns the newest protocol that it speaks. A bad config must not show up
// in the room, even for a moment.
func (c Config) newest() (int, error) {
	asked, err := c.resolve()
	if n := len(c.Network.Game); err == nil && n > maxGame {
		err = fmt.Errorf("%w: Network.Game has %d bytes; use at most %d", ErrInvalid, n, maxGame)
	}
	return asked.Protocol, err
}

// asInvalid has an error that is the caller's mistake wrap ErrInvalid.
func asInvalid(err error) error {
	if errors.Is(err, rtc.ErrConfig) {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return err
}

func enter(ctx context.Context, url string, seek rendezvous.Seek, cfg Config) (*Session, error) {
	newest, err := cfg.newest()
	if err != nil {
		return nil, err
	}
	mesh, protocol, err := cfg.Network.join(ctx, url, seek, newest)
	if err != nil {
		return nil, asInvalid(err)
	}
	cfg.Protocol = protocol
	s, err := New(&meshTransport{Mesh: mesh}, cfg)
	if err != nil {
		return nil, errors.Join(err, mesh.Close())
	}
	if s.core.mesh = mesh; protocol < newest {
		s.core.Local.Emit(model.Event{Kind: model.OlderRoom})
	}
	return s, nil
}

// join asks for each version in turn, from the newest. The server admits only the
// label that the room's first peer gave, and that has the version in it.
func (n Network) join(ctx context.Context, url string, seek rendezvous.Seek, newest int) (*rtc.Mesh, int, error) {
	mesh, err := rtc.Join(ctx, url, n.resolve(seek, newest))
	if chosen := seek.Way == rendezvous.ByName || seek.Way == rendezvous.ByCode; chosen && errors.Is(err, ErrVersion) && newest > int(model.Oldest) {
		if older, protocol, again := n.join(ctx, url, seek, newest-1); !errors.Is(again, ErrVersion) {
			return older, protocol, again
		}
	}
	return mesh, newest, err
}

func (n Network) resolve(seek rendezvous.Seek, protocol int) rtc.Config {
	cfg := rtc.Config{
		Token: n.Token, Name: n.Name, Referee: n.Referee, Watcher: n.Watcher, Seek: seek, Protocol: fmt.Sprint("baton/", protocol),
		RelayOnly: n.RelayOnly, AnyInterface: n.AnyInterface, MinPort: n.MinPort, MaxPort: n.MaxPort,
		Hubs: model.Protocol(protocol).Allows(model.Hubs), RootCAs: n.RootCAs, Logger: n.Logger,
	}
	if n.Game != "" {
		cfg.Protocol += " " + n.Game
	}
	for _, server := range n.ICEServers {
		cfg.Servers = append(cfg.Servers, rendezvous.ICEServer(server))
	}
	return cfg
}

// limitLinks tells WebRTC to which players we still want links, once the room is on a hub.
func (c *core) limitLinks() {
	if c.mesh == nil {
		return
	}
	var limited bool
	if c.sought, limited = c.Roster.Sought(c.sought[:0]); limited {
		var ids [MaxPeers + rendezvous.MaxWatchers + proto.MaxPartners]uint64
		n := min(len(c.sought), len(ids))
		for i := range n {
			ids[i] = uint64(c.sought[i])
		}
		c.mesh.LinkOnly(ids[:n])
	}
}

// meshTransport is a WebRTC mesh as a Transport.
type meshTransport struct {
	*rtc.Mesh
	members []rtc.Member
}

var routes = [...]Route{rtc.Unlinked: Unlinked, rtc.Direct: Direct, rtc.Relayed: Relayed}

func (t *meshTransport) Members(dst []Member) []Member {
	t.members = t.Mesh.Members(t.members[:0])
	for _, m := range t.members {
		dst = append(dst, Member{
			ID: ID(m.ID), Name: m.Name, Referee: m.Referee, Route: routes[m.Route], Backlogged: m.Backlogged, WireBytes: m.WireBytes, Hub: m.Hub,
			Watcher: m.Watcher, NoKick: m.NoKick,
		})
	}
	return dst
}

func (t *meshTransport) Self() ID { return ID(t.Mesh.Self()) }

func (t *meshTransport) Send(to ID, packet []byte) error { return t.Mesh.Send(uint64(to), packet) }

func (t *meshTransport) Receive(buf []byte) (ID, int, bool) {
	from, n, ok := t.Mesh.Receive(buf)
	return ID(from), n, ok
}
