package rtc

import (
	"errors"
	"fmt"
	"log/slog"
	"net/url"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

// The ways in which Join and Send fail.
var (
	ErrConfig      = errors.New("cannot join")
	ErrUnreachable = errors.New("cannot reach the signaling server")
	ErrRoomFull    = errors.New("the room is full")
	ErrVersion     = errors.New("another protocol version")
	ErrToken       = errors.New("the room token was refused")
	ErrRefused     = errors.New("the signaling server refused")
	ErrNoRoom      = errors.New("no such room")
	ErrLocked      = errors.New("the room is locked")
	ErrBarred      = errors.New("barred from the room")
	ErrNoLink      = errors.New("no link to that peer")
	ErrTooLarge    = errors.New("the packet is too large")
	ErrBacklog     = errors.New("the link is too far behind")
)

// MaxPacket is the largest packet, in bytes. It fits one datagram.
const MaxPacket = 1100

// Config says how to join. The zero Config works.
type Config struct {
	Token string
	// Name and Referee are used by a server that asks for no token.
	Name    string
	Referee bool
	Watcher bool
	// Seek says which of a lobby's rooms to enter, if its Way is set. Its Hello is ignored.
	Seek rendezvous.Seek
	// Protocol names what will be sent over the links. A room admits one.
	Protocol string
	// Hubs says that the room may move to a hub.
	Hubs bool
	// Hub, unless it is nil, says that we are one.
	Hub *Hub
	// Servers are used besides those that the signaling server hands out.
	Servers   []rendezvous.ICEServer
	RelayOnly bool
	// AnyInterface offers every address even in a room that seems to be on
	// one machine.
	AnyInterface bool
	// MinPort and MaxPort bound the UDP ports. Browsers ignore them.
	MinPort, MaxPort uint16
	// RootCAs, in PEM, replace the system's for wss, and join them for turns.
	// Browsers ignore them.
	RootCAs []byte
	Logger  *slog.Logger
}

// Hub is how a hub is reached.
type Hub struct {
	// PublicIP, if it is not "", is offered with each port, for a machine behind one-to-one NAT.
	PublicIP string
}

func (c *Config) check() error {
	if err := rendezvous.CheckName(c.Name); err != nil {
		return fmt.Errorf("player: %w", err)
	}
	if err := rendezvous.CheckName(c.Protocol); err != nil {
		return fmt.Errorf("game: %w", err)
	}
	c.Seek.Hello = rendezvous.Hello{Watcher: c.Watcher}
	if err := c.Seek.Check(); err != nil {
		return err
	}
	if c.MinPort > c.MaxPort || (c.MinPort == 0) != (c.MaxPort == 0) {
		return fmt.Errorf("%d to %d is not a range of ports", c.MinPort, c.MaxPort)
	}
	for _, server := range c.Servers {
		_, relays, err := rendezvous.ParseICEURL(server.URL)
		if err != nil {
			return err
		}
		if relays && (server.Username == "" || server.Password == "") {
			return fmt.Errorf("the TURN server %s needs a username and a password", server.URL)
		}
	}
	return nil
}

// parseRoomURL checks raw and takes out its token parameter, which then stays
// out of errors and of proxies' logs.
func parseRoomURL(raw string, hub bool) (u *url.URL, token string, err error) {
	const shape = "a room's URL is like ws://HOST/rooms/NAME or wss://HOST/rooms/NAME"
	u, err = url.Parse(raw)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", shape, errors.Unwrap(err))
	}
	switch u.Scheme {
	case "http":
		u.Scheme = "ws"
	case "https":
		u.Scheme = "wss"
	}
	room, ok := rendezvous.RoomOf(u.Path)
	if !ok || u.Hostname() == "" || u.Scheme != "ws" && u.Scheme != "wss" {
		return nil, "", errors.New(shape)
	}
	if err := rendezvous.CheckRoom(room); err != nil && (!hub || rendezvous.CheckAnyRoom(room) != nil) {
		return nil, "", err
	}
	query := u.Query()
	token = query.Get("token")
	query.Del("token")
	u.RawQuery, u.Fragment = query.Encode(), ""
	return u, token, nil
}
