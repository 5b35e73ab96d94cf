package signaling

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

const (
	// silenceLimit is how long a peer that has vanished keeps its seat. One
	// whose address has changed is back well within it.
	silenceLimit = 30 * time.Second
	// burstSeconds of a client's rate may come at once, as they do when it
	// joins a full room.
	burstSeconds = 10
	// requestRate is how many requests a second use up a client's rate.
	requestRate = 10
)

var pong = rendezvous.Encode(rendezvous.Message{Pong: true})

// client is one connection. Its goroutine reads; the outbox writes.
type client struct {
	outbox
	server   *Server
	roomName string
	addr     netip.Addr
	hub      bool // it is this process's own
	budget   *rate.Limiter
	idle     *time.Timer // asks a silent client for a pong

	member rendezvous.Member // who it said it was
	// Once the client is in a room, these are written under that room's lock.
	seat seat
	done uint64 // its last request
}

func newClient(s *Server, room string, addr netip.Addr) *client {
	limits := s.cfg.Limits
	burst := max(burstSeconds*limits.MessageRate, cost(limits.MessageSize))
	return &client{
		outbox: outbox{timeout: limits.Timeout},
		server: s, roomName: room, addr: addr,
		budget: rate.NewLimiter(rate.Limit(limits.MessageRate), burst),
	}
}

func cost(size int) int { return max(1, (size+1023)/1024) }

func (c *client) serve(conn *websocket.Conn, socket net.Conn) {
	conn.SetReadLimit(-1) // read has its own, and gives a reason
	c.attach(conn, socket)
	c.expectWithin(c.timeout)
	why := c.converse()
	if why != nil {
		c.refuse(why)
	}
	if why := c.close(); why != nil {
		c.server.noteRefusal(c, why)
	}
}

// converse returns why the client is refused, or nil if it has gone.
func (c *client) converse() *rendezvous.Refusal {
	s := c.server
	first, why, ok := c.read()
	if !ok {
		return why
	}
	if first.Hello != nil {
		first.Seek = &rendezvous.Seek{Hello: *first.Hello}
	} else if first.Seek == nil {
		return refusal(rendezvous.CodeMalformed, "the first message must be a hello")
	}
	room, why := c.seek(first.Seek)
	if room == nil {
		return why
	}
	defer c.exit(room)
	member := c.member
	s.counters.joins.Add(1)
	s.cfg.Logger.Info("joined", "room", c.roomName, "peer", peerName(member.ID), "player", member.Name, "address", c.addr)
	defer s.cfg.Logger.Info("left", "room", c.roomName, "peer", peerName(member.ID))

	c.idle = time.AfterFunc(silenceLimit/2, c.ping)
	defer c.idle.Stop()
	defer every(s.cfg.CredentialLifetime/3, c.renew)()
	for {
		c.heard()
		m, why, ok := c.read()
		switch {
		case !ok:
			return why
		case m.Signal != nil:
			room.signal(member.ID, *m.Signal)
		case m.Request != nil:
			// Each may be sent on to the whole room.
			if c.spend(max(1, s.cfg.Limits.MessageRate/requestRate)) {
				room.request(c, m.Request)
			}
		case m.Ping:
			c.send(pong)
		}
	}
}

// read returns the next message, or else why there will be no more.
func (c *client) read() (m rendezvous.Message, why *rendezvous.Refusal, ok bool) {
	limits := c.server.cfg.Limits
	kind, body, err := c.conn.Reader(context.Background())
	var data []byte
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(body, int64(limits.MessageSize)+1))
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded) && c.idle == nil:
		return m, refusal(rendezvous.CodeTimeout, "no hello within %v", limits.Timeout), false
	case errors.Is(err, os.ErrDeadlineExceeded):
		return m, refusal(rendezvous.CodeTimeout, "nothing heard for %v", silenceLimit), false
	case err != nil || c.refused():
		return m, nil, false
	case len(data) > limits.MessageSize:
		return m, refusal(rendezvous.CodeTooLarge, "a message has at most %d bytes", limits.MessageSize), false
	case !c.spend(cost(len(data))):
		return m, nil, false
	case kind != websocket.MessageBinary:
		return m, refusal(rendezvous.CodeMalformed, "messages are binary CBOR, not text"), false
	}
	m, err = rendezvous.Decode(data)
	switch {
	case errors.Is(err, rendezvous.ErrVersion):
		return m, refusal(rendezvous.CodeVersion, "this server speaks signaling version %d only", rendezvous.Version), false
	case err != nil:
		// The decoder's error may quote the message, and so a token.
		return m, refusal(rendezvous.CodeMalformed, "the message is not CBOR of the expected shape"), false
	}
	return m, nil, true
}

// spend refuses a client that has passed its rate.
func (c *client) spend(messages int) bool {
	ok := c.budget.AllowN(time.Now(), messages)
	if !ok {
		c.refuse(refusal(rendezvous.CodeRate, "more than %d messages a second", c.server.cfg.Limits.MessageRate))
	}
	return ok
}

// heard runs on the reading goroutine. Before the hello, a pong buys no time.
func (c *client) heard() {
	if c.idle != nil {
		c.idle.Reset(silenceLimit / 2)
		c.expectWithin(silenceLimit)
	}
}

// ping is answered even by a browser that has frozen the page's timers.
func (c *client) ping() { _ = c.conn.Ping(context.Background()) }

func (c *client) renew() {
	access := c.server.access(c.roomName, c.member)
	c.send(rendezvous.Encode(rendezvous.Message{Access: &access}))
}
