package signaling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"path"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

// Config sets up a Server. The zero Config admits anyone, and suits loopback.
type Config struct {
	// Secret verifies room tokens: see [Token]. With none, no token is asked
	// for and players name themselves. Every byte is part of the key, so a
	// last newline or a byte order mark draws a warning in the log.
	Secret []byte
	// Origins lists the web pages that may connect besides the server's own,
	// as patterns such as "https://*.example.org" or "localhost:*". Clients
	// that are not browsers send no origin and are always let through.
	Origins []string
	// TrustedProxies are the proxies whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix

	// ICEServers are handed to each peer as it joins.
	ICEServers []ICEServer
	// FetchICEServers asks a hosted TURN service for more servers, with
	// credentials that last for CredentialLifetime or longer. It is called in the
	// background: at the start, whenever a third of that time has passed, and
	// sooner after an error, which is logged. It must return when ctx ends.
	// Every peer gets the latest good answer. Joins wait for none, except in the
	// server's first second.
	FetchICEServers func(ctx context.Context) ([]ICEServer, error)
	// CredentialLifetime is how long TURN credentials and the right to
	// reconnect last; the default is an hour. Connected peers get new ones when
	// a third of it has passed.
	CredentialLifetime time.Duration
	// RelayOnly makes every link go through TURN, so that players do not learn
	// each other's addresses.
	RelayOnly bool
	// BarFor is how long a kick keeps a token's subject out of that room; the default is ten
	// minutes. With no Secret, nobody can be barred.
	BarFor time.Duration

	// HubOnly starts every room on a hub, and refuses players while there is none. That is so
	// anyway from when a hub with a rule is heard of. Set it if hubs on other machines have one,
	// so that no room begins as a mesh before then.
	HubOnly bool
	// Bus shares rooms with other servers. One server alone needs none.
	Bus    Bus
	Limits Limits
	// Logger receives no secret and no token. Nil discards.
	Logger *slog.Logger
}

// Limits bound what clients may do. A zero field takes its default.
type Limits struct {
	// RoomSize is 2 to 16, and 16 by default. With more players, a room needs a hub.
	RoomSize int
	// Connections bounds the whole server; the default is 100,000.
	Connections int
	// ConnectionsPerAddress counts an IPv6 /64 as one address; the default is 256.
	ConnectionsPerAddress int
	// MessageSize is in bytes, from 4 to 64 KiB; the default is 16 KiB.
	MessageSize int
	// MessageRate is in messages a second from one client, each started KiB
	// counting as one; the default is 100. Ten seconds' worth may come at once.
	MessageRate int
	// Timeout is how long a client has to say hello, and to take each message
	// that is sent to it; the default is 5 s.
	Timeout time.Duration
	// Guesses is how many wrong codes an address, and a token's subject, may try in a
	// minute; the default is 10.
	Guesses int
}

func (l Limits) withDefaults() (Limits, error) {
	l.RoomSize = cmp.Or(l.RoomSize, rendezvous.MaxMembers)
	l.Connections = cmp.Or(l.Connections, 100_000)
	l.ConnectionsPerAddress = cmp.Or(l.ConnectionsPerAddress, 256)
	l.MessageSize = cmp.Or(l.MessageSize, 16<<10)
	l.MessageRate = cmp.Or(l.MessageRate, 100)
	l.Timeout = cmp.Or(l.Timeout, 5*time.Second)
	l.Guesses = cmp.Or(l.Guesses, 10)
	switch {
	case l.RoomSize < 2 || l.RoomSize > rendezvous.MaxMembers:
		return l, fmt.Errorf("the room size is %d; it must be from 2 to %d", l.RoomSize, rendezvous.MaxMembers)
	case l.MessageSize < 4<<10 || l.MessageSize > 64<<10:
		return l, fmt.Errorf("the message size is %d; it must be from 4096 to 65536 bytes", l.MessageSize)
	case l.MessageRate < 0 || l.MessageRate > 1e6:
		return l, fmt.Errorf("the message rate is %d; it must be from 1 to 1000000 a second", l.MessageRate)
	case l.Connections < 0 || l.ConnectionsPerAddress < 0:
		return l, errors.New("a limit on connections is negative")
	case l.Guesses < 0 || l.Guesses > 1e6:
		return l, fmt.Errorf("the limit on guesses is %d; it must be from 1 to 1000000 a minute", l.Guesses)
	case l.Timeout < 0:
		return l, errors.New("the timeout is negative")
	}
	return l, nil
}

func (c Config) withDefaults() (Config, error) {
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	c.CredentialLifetime = cmp.Or(c.CredentialLifetime, time.Hour)
	// Credentials count whole seconds.
	if c.CredentialLifetime < 3*time.Second {
		return c, fmt.Errorf("the credential lifetime is %v; it must be at least 3s", c.CredentialLifetime)
	}
	if c.BarFor = cmp.Or(c.BarFor, 10*time.Minute); c.BarFor < 0 {
		return c, errors.New("the time for which a kick bars is negative")
	}
	if len(c.Secret) > 0 {
		if err := checkSecret(c.Secret); err != nil {
			return c, err
		}
	}
	for _, origin := range c.Origins {
		if _, err := path.Match(origin, ""); err != nil {
			return c, fmt.Errorf("origin %q: %w", origin, err)
		}
	}
	canRelay := c.FetchICEServers != nil
	for _, server := range c.ICEServers {
		relays, err := server.check()
		if err != nil {
			return c, err
		}
		canRelay = canRelay || relays
	}
	if c.RelayOnly && !canRelay {
		return c, errors.New("relay-only needs a TURN server")
	}
	var err error
	c.Limits, err = c.Limits.withDefaults()
	return c, err
}
