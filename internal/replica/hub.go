package replica

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/link"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/outbox"
	"github.com/batonphys/baton/internal/room/serving"
)

// Hub is a replica that never plays, and passes on to each player what that should see. It uses
// the parts that hold the room, and those of package serving in place of the rest.
type Hub struct {
	*Replica
	Serving *serving.Room
	Views   *serving.Views
	// Restore, if it is not nil, is loaded should we come to serve a room that no hub has given us.
	Restore *model.Save

	gate       *serving.Gate
	answers    *serving.Answers
	presence   *serving.Presence
	post       *serving.Post
	relay      *serving.Relay
	allowances *serving.Allowances
	retiredAt  time.Duration // when it was asked to retire, or zero
}

const (
	// searchCost is what a message that has us search the room counts for, in bytes.
	searchCost = 1 << 10
	// lastMail is how long a hub that retires waits to deliver its mail. Only a sender that has
	// left would not send it again.
	lastMail = time.Second
)

// NewHub returns a hub that has yet to tick.
func NewHub(t mesh.Transport, cfg Config, serves serving.Config) (*Hub, error) {
	r, err := New(t, cfg)
	if err != nil {
		return nil, err
	}
	h := &Hub{Replica: r, Serving: &serving.Room{
		Local: r.Local, Roster: r.Roster, Rules: r.Rules, Defs: r.defs, Table: r.Table, Outbox: r.outbox,
		Entries: r.Entries, Rounds: r.rounds, Player: r.Player, Viewer: r.Viewer,
	}}
	h.Views, h.allowances = serving.NewViews(h.Serving, serves), serving.NewAllowances(h.Serving, serves.Bytes)
	h.gate, h.presence, h.post = serving.NewGate(h.Views, r.merger.Receive), serving.NewPresence(h.Views), serving.NewPost(h.Serving, h.allowances)
	h.relay = serving.NewRelay(h.Views, r.news.audience)
	h.answers = &serving.Answers{Views: h.Views, Opened: h.presence.Introduce, Save: r.Joiner.Saves.Save}
	r.Links.BecomeHub(hubNews{r.news, h})
	r.news.digest.OmitTombstones()
	r.Roster.Duty.Guarded = serves.Rule != nil
	return h, nil
}

// Tick takes in what has arrived, and sends what follows from it.
func (h *Hub) Tick(now time.Duration, members []mesh.Member) {
	l := h.Local
	if l.Closed {
		return
	}
	l.Advance(now)
	frozen := l.Elapsed > mesh.MissingAfter
	if frozen {
		h.Joiner.Thaw(l.Elapsed)
	}

	// What has come.
	h.Roster.Enrol(members)
	h.Links.Receive(frozen)
	h.readMessages()
	h.clock.DoubtPause()

	// Who is here, and whether we have the room.
	changed := h.Roster.Watch()
	if h.Roster.DropParted(); changed {
		h.Entries.SettleAll()
	}
	h.clock.Steer()
	h.restore()
	h.Joiner.Tick()
	h.gate.Tick()
	h.retire()
	h.tidy()

	// What each is to be sent.
	h.Player.Aim()
	h.Player.Show()
	h.rounds.Tick()
	h.presence.Tick()
	h.Views.Tick()
	h.Views.Pair()
	h.answers.Tick()
	h.post.Deliver()
	h.send()
}

func (h *Hub) send() {
	h.Local.Committed = true
	h.Links.Account()
	for _, p := range h.Roster.Peers {
		if p.Open() {
			h.rounds.Finish(p)
			h.outbox.Drain(p, func(item outbox.Item) proto.Message {
				if !h.Views.Packs(p, item) {
					return nil
				}
				return h.news.pack(item)
			})
		}
	}
	h.Links.Send()
}

func (h *Hub) readMessages() {
	for _, p := range h.Roster.Peers {
		if p.Link == nil || !h.Roster.Hears(p) {
			continue
		}
		for _, channel := range [...]link.Channel{link.Control, link.Data} {
			for data := range h.allowances.Read(p, channel) {
				if message, err := proto.ParseMessage(data, h.Local.Scene, h.Local.Protocol); err != nil || !h.read(p, channel, message) {
					h.Local.Refused++
				}
			}
		}
		h.post.Collect(p)
		h.relay.Collect(p)
	}
	h.Table.Tombstones.Reap()
	h.Table.DescribeHidden()
}

// read reports whether a message was allowed.
func (h *Hub) read(p *mesh.Peer, channel link.Channel, message proto.Message) bool {
	switch m := message.(type) {
	case nil:
		return true
	case proto.Done, proto.Size:
		h.answers.Take(p, m)
		return h.news.read(p, m)
	case proto.Ask, proto.WantSpec:
		if !h.Roster.Duty.Serving {
			return h.news.read(p, m) // a standby answers its hub as a player would
		}
		h.allowances.Charge(p, channel, searchCost)
	case proto.Tombstones:
		if m.First != m.Last && h.Local.Ready {
			h.allowances.Charge(p, channel, searchCost/16)
		}
	case proto.Hearing:
		return h.news.read(p, m)
	case proto.Confirm:
		h.post.Confirm(p, m)
		return true
	}
	// A watcher answers our rounds as a player does, so what it sends is dropped and not counted.
	return h.answers.Take(p, message) || p.Watcher || h.gate.Message(p, message)
}

func (h *Hub) restore() {
	if h.Restore != nil && h.Roster.Duty.Serving && !h.Local.HasRoom {
		if err := h.Joiner.Load(h.Restore); err != nil {
			h.Local.Emit(model.Event{Kind: model.Problem, Err: fmt.Errorf("the saved room is left out: %w", err)})
		}
	}
	if h.Roster.Duty.Serving || h.Local.HasRoom {
		h.Restore = nil
	}
}

// Retire has a standby take the room over, once one has it.
func (h *Hub) Retire() {
	h.Roster.Duty.Retiring, h.retiredAt = true, cmp.Or(h.retiredAt, h.Local.Now+1)
}

func (h *Hub) retire() {
	standby := func(p *mesh.Peer) bool { return p.Hub && p.Live && p.Ready && p.Link != nil && !p.Duty.Retiring }
	if h.retiredAt != 0 && slices.ContainsFunc(h.Roster.Peers, standby) && (h.post.Idle() || h.Local.Now-h.retiredAt > lastMail) {
		h.Roster.StepDown()
	}
}

// Retired reports whether another hub serves the room, and has all that we have.
func (h *Hub) Retired() bool {
	hub := h.Roster.Hub
	if h.retiredAt == 0 || !h.Roster.Served() {
		return false
	}
	return !h.Local.HasRoom || h.rounds.Answered(hub) && len(h.outbox.Waiting(hub))+hub.Link.Queued(link.Data) == 0
}

// Close says goodbye, so that a standby takes over at once.
func (h *Hub) Close() {
	if l := h.Local; !l.Closed {
		l.Advance(l.Now + l.Period)
		l.Closed = true
		h.Links.SayGoodbye()
	}
}

// hubNews is a hub's [mesh.Room].
type hubNews struct {
	*news
	hub *Hub
}

// Digest is of no use to a player, and would tell of changes that it may not see.
func (hubNews) Digest() uint32 { return 0 }

func (n hubNews) Heard(p *mesh.Peer, tick uint64, _ bool, status *proto.Status, updates []stream.Update) {
	if !n.Roster.Hears(p) {
		return
	}
	if status != nil {
		n.Rounds.Compare(p, status.Digest)
	}
	for i := range updates {
		n.hub.gate.Update(p, tick, &updates[i])
	}
}

func (n hubNews) Relayed(hub *mesh.Peer, at uint64, _ *mesh.Peer, _ uint64, stale bool, updates []stream.Update) {
	n.Heard(hub, at, stale, nil, updates)
}
