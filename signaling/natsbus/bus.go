package natsbus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/batonphys/baton/signaling"
)

// Config sets up a Bus.
type Config struct {
	// URL lists NATS servers, separated by commas. It may hold credentials,
	// which reach no log or error.
	URL string
	// Prefix begins every subject, and keeps deployments that share a NATS
	// apart. The default is "baton".
	Prefix string
	// Options are for credentials and TLS.
	Options []nats.Option
	// Logger hears of disconnections. Nil discards.
	Logger *slog.Logger
}

// Bus is a [signaling.Bus] for one server. It reconnects for as long as it is open.
type Bus struct {
	conn   *nats.Conn
	prefix string

	mu        sync.Mutex
	receivers map[*nats.Subscription]func([]byte)
}

var _ signaling.Bus = (*Bus)(nil)

// Connect fails if no NATS server can be reached now.
func Connect(cfg Config) (*Bus, error) {
	b := &Bus{prefix: cmp.Or(cfg.Prefix, "baton"), receivers: map[*nats.Subscription]func([]byte){}}
	if strings.ContainsAny(b.prefix, "*> \t\r\n") || slices.Contains(strings.Split(b.prefix, "."), "") {
		return nil, fmt.Errorf("natsbus: %q cannot begin a subject", b.prefix)
	}
	log := cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	options := slices.Concat([]nats.Option{
		nats.Name("baton signal"),
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(500 * time.Millisecond),
		nats.PingInterval(5 * time.Second),
		nats.FlusherTimeout(2 * time.Second),
	}, cfg.Options, []nats.Option{
		// Shared counts on not hearing itself.
		nats.NoEcho(),
		// Old rosters and offers are worse than none.
		nats.ReconnectBufSize(-1),
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			log.Warn("lost NATS; rooms are not shared until it is back", "error", err)
		}),
		nats.ReconnectHandler(func(*nats.Conn) {
			log.Info("NATS is back")
			b.catchUp()
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warn("NATS failed", "error", err) }),
	})
	var err error
	if b.conn, err = nats.Connect(cfg.URL, options...); err != nil {
		if quoting := (*url.Error)(nil); errors.As(err, &quoting) {
			err = errors.New("the URL is not like nats://HOST:4222")
		}
		return nil, fmt.Errorf("natsbus: cannot connect to NATS: %w", err)
	}
	return b, nil
}

// subject gives each room one token. A room's name may hold dots, but no tilde.
func (b *Bus) subject(room string) string {
	return b.prefix + ".room." + strings.ReplaceAll(room, ".", "~")
}

// Subscribe implements [signaling.Bus].
func (b *Bus) Subscribe(room string, receive func([]byte)) (cancel func(), err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	sub, err := b.conn.Subscribe(b.subject(room), func(m *nats.Msg) {
		if len(m.Data) > 0 {
			receive(m.Data)
		} else {
			_ = m.Respond(nil) // to Shared
		}
	})
	if err != nil {
		return nil, err
	}
	b.receivers[sub] = receive
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.receivers, sub)
		_ = sub.Unsubscribe()
	}, nil
}

// Publish implements [signaling.Bus].
func (b *Bus) Publish(room string, message []byte) error {
	return b.conn.Publish(b.subject(room), message)
}

// Shared implements [signaling.Bus]. NATS itself answers a request that nobody
// hears, so a room's first peer waits one round trip and not for a timeout.
func (b *Bus) Shared(ctx context.Context, room string) (bool, error) {
	_, err := b.conn.RequestWithContext(ctx, b.subject(room), nil)
	if errors.Is(err, nats.ErrNoResponders) {
		return false, nil
	}
	return err == nil, err
}

// Connected reports whether NATS can be reached now.
func (b *Bus) Connected() bool { return b.conn.IsConnected() }

// Close sends what is pending and disconnects. Shut the server down first.
func (b *Bus) Close() error {
	b.conn.Close()
	return nil
}

func (b *Bus) catchUp() {
	b.mu.Lock()
	receivers := slices.Collect(maps.Values(b.receivers))
	b.mu.Unlock()
	for _, receive := range receivers {
		receive(nil)
	}
}
