package hub

import (
	"cmp"
	"fmt"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/seam"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/replica"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/serving"
	"github.com/batonphys/baton/peer"
)

// inside is what package peer shares with this one.
var inside = seam.Open(new(peer.Room))

// Room is the hub of one room, or a standby for it: of the hubs that the transport lists, one
// serves and the rest keep a copy. It is used from one goroutine.
type Room struct {
	cfg       Config
	name      string
	game      string
	transport *firstHello
	restore   *model.Save
	// core is nil until a hello has told us the room's precision and gravity.
	core     *replica.Hub
	began    time.Time
	members  []peer.Member
	roster   []mesh.Member
	defs     map[uint64]*peer.Def // those that the rule has asked for, by hash
	problems []error
	retiring bool
	closed   bool
}

// NewRoom returns a hub on a transport, which must list it as a [peer.Member.Hub] to everyone.
// It closes the transport when it is closed.
func NewRoom(t peer.Transport, cfg Config) (*Room, error) {
	if t == nil || t.Self() == 0 {
		return nil, fmt.Errorf("%w: NewRoom needs a transport with an id other than zero", peer.ErrInvalid)
	}
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	return &Room{cfg: cfg, transport: &firstHello{Transport: t}, defs: map[uint64]*peer.Def{}}, nil
}

// Restore gives the hub a save to start from, should it come to serve a room that no other hub
// has given it. What the players hold is merged with that. Call it before the first tick.
func (r *Room) Restore(save *peer.Save) error {
	if save == nil || r.core != nil {
		return fmt.Errorf("%w: Restore needs a save, before the first tick", peer.ErrInvalid)
	}
	room, err := inside.Saved(save, r.game)
	if err == nil {
		r.restore, r.game = room, cmp.Or(r.game, room.Game)
	}
	return err
}

// Tick takes in what has arrived, and sends what follows. Call it [TickRate] times a second.
func (r *Room) Tick(now time.Time) {
	if r.closed {
		return
	}
	r.members, r.roster = r.transport.Members(r.members[:0]), r.roster[:0]
	if r.core == nil && !r.start(now) {
		return
	}
	for _, m := range r.members {
		r.roster = append(r.roster, inside.OnRoster(m))
	}
	if r.retiring {
		r.core.Retire()
	}
	r.core.Tick(now.Sub(r.began), r.roster)
	r.problems = r.problems[:0]
	r.core.Local.Events(func(e model.Event) {
		if e.Kind == model.Problem {
			r.problems = append(r.problems, e.Err)
		}
	})
}

// start makes the core, once a member has said how the room's states are rounded.
func (r *Room) start(now time.Time) bool {
	for hello := range r.transport.hellos(r.members) {
		serves := serving.Config{Range: r.cfg.Range, Near: r.cfg.Near, Direct: !r.cfg.NoDirect, Objects: r.cfg.Limits.Objects, Bytes: r.cfg.Limits.MessageBytes}
		if r.cfg.Rule != nil {
			serves.Rule = func(p *mesh.Peer, o *objects.Object) bool { return r.cfg.Rule(Player{r, p}, Object{r, o}) }
		}
		core, err := replica.NewHub(r.transport, replica.Config{Self: r.transport.Self(), TickRate: TickRate, Traits: inside.Traits, Config: mesh.Config{
			LinkBudget: r.cfg.Limits.Download, TotalBudget: peer.Unlimited, LendToJoiners: true,
			Precision: hello.Precision, Gravity: hello.Gravity, Spectator: true, Protocol: model.Newest,
		}}, serves)
		if err == nil {
			r.core, r.began, core.Restore, r.restore = core, now, r.restore, nil
			return true
		}
	}
	return false
}

// Stats describes a [Room], or adds up those of a [Server].
type Stats struct {
	// Serving and Standby count rooms. One that has yet to be filled is neither.
	Serving, Standby int
	// Players counts those who are heard, and Objects all that there are, in the rooms that are served.
	Players, Objects int
	// BytesSent and BytesReceived count what has crossed the wire.
	BytesSent, BytesReceived uint64
	// Damaged counts packets that could not be read. Refused counts packets, records and messages
	// that a player could not have written, or that were over a limit.
	Damaged, Refused uint64
	// Busy is how long a Server's rooms have spent in their ticks. One room can use one core.
	Busy time.Duration
}

// Stats returns the room's figures.
func (r *Room) Stats() Stats {
	s := Stats{BytesSent: r.transport.sent, BytesReceived: r.transport.received}
	if r.core == nil {
		return s
	}
	l := r.core.Local
	switch s.Damaged, s.Refused = l.Damaged, l.Refused; {
	case !l.Ready || r.closed:
	case !r.core.Roster.Duty.Serving:
		s.Standby = 1
	default:
		s.Serving = 1
		s.Objects, _ = r.core.Table.Len()
		for _, p := range r.core.Roster.Peers {
			if p.Live && !p.Hub {
				s.Players++
			}
		}
	}
	return s
}

// Save returns the whole room, with all that is withheld. Its errors are those of [peer.Room.Save].
func (r *Room) Save() (*peer.Save, error) {
	if r.core == nil {
		return nil, fmt.Errorf("%w: no player has come", peer.ErrNotReady)
	}
	room, err := r.core.Joiner.Saves.Save()
	if err != nil {
		return nil, err
	}
	room.Game = r.game
	return inside.Save(room), nil
}

// Retire hands the room to a standby, once one has it. Go on ticking until Retired, and then Close.
func (r *Room) Retire() { r.retiring = true }

// Retired reports whether another hub has taken over, with all that this one had.
func (r *Room) Retired() bool { return r.retiring && (r.core == nil || r.core.Retired()) }

// Close says goodbye, and closes the transport. Closing again does nothing.
func (r *Room) Close() error {
	if r.closed {
		return nil
	}
	if r.closed = true; r.core != nil {
		r.core.Close()
	}
	return r.transport.Close()
}
