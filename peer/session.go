package peer

import (
	"fmt"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/replica"
)

// Session is one peer's place in a room. It knows objects and their states, and
// leaves geometry to a physics engine: see [Session.Tick] to bring your own, or
// [NewWorld] for the built-in one.
type Session struct {
	transport Transport
	replica   *replica.Replica
	self      ID
	tickRate  int
	start     time.Time // of the first tick
	ticking   bool
	closed    bool

	members []Member
	roster  []replica.Member
	inbox   Inbox    // of the messages that no other takes
	inboxes []*Inbox // newest first
	avatar  [3]Object
}

// New returns a session on a transport, which it closes when it is closed.
func New(t Transport, cfg Config) (*Session, error) {
	if t == nil || t.Self() == 0 {
		return nil, fmt.Errorf("%w: New needs a transport with an id other than zero", ErrInvalid)
	}
	resolved, err := cfg.resolve()
	if err != nil {
		return nil, err
	}
	resolved.Self = t.Self()
	r, err := replica.New(t, resolved)
	if err != nil {
		return nil, err
	}
	s := &Session{transport: t, replica: r, self: resolved.Self, tickRate: resolved.TickRate, members: t.Members(nil)}
	s.inbox.session = s
	return s, nil
}

// Self returns our id.
func (s *Session) Self() ID { return s.self }

// TickRate returns the ticks a second.
func (s *Session) TickRate() int { return s.tickRate }

// Ready reports whether we are in step with the room, and so may act. It is
// false while joining, and for a moment after the game's own ticks have paused
// for over a second.
func (s *Session) Ready() bool { return s.replica.Ready() }

// Now returns the room time of the last tick. Peers agree on it to within the
// unevenness of their links. It may step when a peer joins, or two rooms meet.
func (s *Session) Now() time.Duration { return s.replica.Now() }

// SetViewpoint tells the other peers where our player is, so that they send
// what is near first. Objects beyond radius send only their claims and resting
// poses; a radius of zero takes in everything.
func (s *Session) SetViewpoint(position geom.Vec3, radius float32) error {
	return s.replica.SetViewpoint(position, radius)
}

// Close says goodbye, so that our objects are adopted at once, and closes the
// transport. What has not been sent yet gets one try, and is not repeated if it
// is lost. Closing again does nothing.
func (s *Session) Close() error {
	if s.closed {
		return nil
	}
	s.closed = true
	s.replica.Close()
	return s.transport.Close()
}

// local returns t on the session's own clock.
func (s *Session) local(t time.Time) time.Duration { return t.Sub(s.start) }
