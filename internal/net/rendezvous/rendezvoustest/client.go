// Package rendezvoustest is a bare signaling client, for tests and benchmarks
// of the server. It imports internal/net/rendezvous alone.
package rendezvoustest

import (
	"cmp"
	"context"
	"crypto/rand"

	"github.com/coder/websocket"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

// Client is one connection.
type Client struct {
	*websocket.Conn
	Hello rendezvous.Hello
	ID    uint64
	// These are the latest that Next has seen.
	Roster   []rendezvous.Member
	Access   rendezvous.Access
	Standing rendezvous.Standing
	Page     rendezvous.Page
}

// Join connects and waits to be admitted. A hello with no key gets a new one.
// A refusal is returned as a *rendezvous.Refusal.
func Join(ctx context.Context, url string, hello rendezvous.Hello, options *websocket.DialOptions) (*Client, error) {
	return greet(ctx, url, &hello, rendezvous.Message{Hello: &hello}, options)
}

// Seek is Join for a lobby or a watcher.
func Seek(ctx context.Context, url string, seek rendezvous.Seek, options *websocket.DialOptions) (*Client, error) {
	return greet(ctx, url, &seek.Hello, rendezvous.Message{Seek: &seek}, options)
}

// greet sends the first message, which has hello in it.
func greet(ctx context.Context, url string, hello *rendezvous.Hello, first rendezvous.Message, options *websocket.DialOptions) (*Client, error) {
	conn, _, err := websocket.Dial(ctx, url, options)
	if err != nil {
		return nil, err
	}
	if hello.Key == nil {
		hello.Key = make([]byte, rendezvous.KeySize)
		_, _ = rand.Read(hello.Key)
	}
	c := &Client{Conn: conn, Hello: *hello, ID: rendezvous.PeerID(hello.Key)}
	first.Version = rendezvous.Version
	if err = c.Send(ctx, first); err == nil {
		_, err = c.Next(ctx)
	}
	if err != nil {
		_ = conn.CloseNow()
		return nil, err
	}
	return c, nil
}

// Send writes one message.
func (c *Client) Send(ctx context.Context, m rendezvous.Message) error {
	return c.Write(ctx, websocket.MessageBinary, rendezvous.Encode(m))
}

// Signal sends data to another member.
func (c *Client) Signal(ctx context.Context, to uint64, data []byte) error {
	return c.Send(ctx, rendezvous.Message{Signal: &rendezvous.Signal{Peer: to, Data: data}})
}

// Next reads one message. A refusal is returned as the error.
func (c *Client) Next(ctx context.Context) (rendezvous.Message, error) {
	_, data, err := c.Read(ctx)
	if err != nil {
		return rendezvous.Message{}, err
	}
	m, err := rendezvous.Decode(data)
	switch {
	case m.Refusal != nil:
		return m, m.Refusal
	case m.Welcome != nil:
		c.Roster, c.Access = m.Welcome.Roster, m.Welcome.Access
		c.Standing = *cmp.Or(m.Welcome.Standing, new(rendezvous.Standing))
	case m.Standing != nil:
		c.Standing = *m.Standing
	case m.Page != nil:
		c.Page = *m.Page
	case m.Roster != nil:
		c.Roster = m.Roster
	case m.Access != nil:
		c.Access = *m.Access
	}
	return m, err
}

// NextSignal reads up to the next signal.
func (c *Client) NextSignal(ctx context.Context) (rendezvous.Signal, error) {
	for {
		m, err := c.Next(ctx)
		if err != nil {
			return rendezvous.Signal{}, err
		}
		if m.Signal != nil {
			return *m.Signal, nil
		}
	}
}

// AwaitRoster reads until the room has size members.
func (c *Client) AwaitRoster(ctx context.Context, size int) (err error) {
	for len(c.Roster) != size && err == nil {
		_, err = c.Next(ctx)
	}
	return err
}
