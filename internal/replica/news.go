package replica

import (
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/tombstone"
	"github.com/batonphys/baton/internal/net/link"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/conduct"
	"github.com/batonphys/baton/internal/room/digest"
	"github.com/batonphys/baton/internal/room/mail"
	"github.com/batonphys/baton/internal/room/outbox"
	"github.com/batonphys/baton/internal/room/ownership"
	"github.com/batonphys/baton/internal/room/scene"
	"github.com/batonphys/baton/internal/room/sight"
	"github.com/batonphys/baton/internal/room/voice"
)

// news hands each thing that arrives to the part that it is for, and fetches what
// the outbox names. It is the links' [mesh.Room].
type news struct {
	*scene.Saves
	*scene.Joiner
	impulses *ownership.Impulses
	judge    *conduct.Judge
	digest   *digest.Digest
	mail     *mail.Office
	view     *sight.Offer
	fetcher  *sight.Fetcher
	shortcut *sight.Shortcut
	audience *voice.Audience
}

func (n *news) Digest() uint32           { return n.digest.Root() }
func (n *news) Trusts(p *mesh.Peer) bool { return n.Rules.Trusts(p) }
func (n *news) Slept()                   { n.Thaw(0) }

func (n *news) Heard(p *mesh.Peer, tick uint64, stale bool, status *proto.Status, updates []stream.Update) {
	n.Conform()
	heard := n.Roster.Hears(p)
	if heard && !stale && !p.Hub {
		streaming := false
		for i := 0; i < len(updates) && !streaming; i++ {
			streaming = !updates[i].Record.Resting && updates[i].Record.Owner() == p.ID
		}
		n.Player.Time(p, tick, streaming)
	}
	if heard && status != nil {
		n.Rounds.Compare(p, status.Digest)
	}
	if p.Watcher {
		n.Local.Refused += uint64(len(updates))
		return
	}
	for i := range updates {
		if u := &updates[i]; heard && (!p.Hub || n.view.Admit(u, tick, true)) || !p.Hub && n.shortcut.Admit(p, u) {
			n.Cues.Update(p, u)
		}
	}
}

func (n *news) Relayed(_ *mesh.Peer, at uint64, owner *mesh.Peer, tick uint64, stale bool, updates []stream.Update) {
	if !stale {
		n.Player.Time(owner, tick, false) // a hub leaves out what can be guessed, so there is no pace
	}
	for i := range updates {
		if n.view.Admit(&updates[i], at, false) {
			n.Cues.Update(owner, &updates[i])
		}
	}
}

func (n *news) readMessages() {
	for _, p := range n.Roster.Peers {
		for _, channel := range [...]link.Channel{link.Control, link.Data} {
			for i := 0; i < mesh.MaxMessagesPerTick && n.Roster.Hears(p) && p.Link != nil; i++ {
				data, ok := p.Link.Receive(channel)
				if !ok {
					break
				}
				if message, err := proto.ParseMessage(data, n.Local.Scene, n.Local.Protocol); err != nil || p.Watcher && !isQuestion(message) || !n.read(p, message) {
					n.Local.Refused++
				}
			}
		}
	}
	n.Table.Tombstones.Reap()
	n.Table.DescribeHidden()
}

// isQuestion reports whether a message changes nothing.
func isQuestion(message proto.Message) bool {
	switch message.(type) {
	case proto.Ask, proto.WantSpec, nil:
		return true
	}
	return false
}

// read reports whether a message was allowed.
func (n *news) read(p *mesh.Peer, message proto.Message) bool {
	switch m := message.(type) {
	case proto.Ask:
		n.Rounds.Question(p, m)
	case proto.Done:
		n.Done(p, uint64(m))
	case proto.Size:
		n.Expect(int(m))
	case proto.WantSpec:
		if n.Defs.Get(uint64(m)) != nil {
			n.Outbox.Add(p, outbox.SpecHash(m))
		}
	case proto.Spec:
		return n.Defs.Receive(p, m)
	case proto.Tombstones:
		return n.Table.Tombstones.Receive(p, tombstone.Range(m))
	case proto.Broken:
		return n.Table.Tombstones.Break(tombstone.Range(m))
	case proto.Impulses:
		return n.impulses.Receive(p, m)
	case proto.Despawn:
		n.despawn(p, p, m)
	case proto.Entry:
		n.readEntry(p, model.Entry(m))
	case proto.Hearing:
		n.audience.Take(p, m)
	case nil:
	default:
		return p.Hub && n.readHub(message)
	}
	return true
}

// readHub is read for what only a hub says.
func (n *news) readHub(message proto.Message) bool {
	switch m := message.(type) {
	case proto.Relay:
		from := n.Roster.Relayed(m.Peer)
		if despawn, is := m.Message.(proto.Despawn); is && from != nil {
			n.despawn(from, n.Roster.Hub, despawn)
			return true
		}
		return from != nil && n.read(from, m.Message)
	case *proto.Hide:
		n.view.Hide(m)
	case *proto.Bequest:
		n.Adopter.Inherit(m.Objects)
	case proto.Wanted:
		n.view.Wanted(m)
	case *proto.Fetched:
		return n.fetcher.Fetched(m)
	case proto.Presence:
		n.Roster.Vouch(m)
	case proto.Meet:
		n.Roster.Partners = m
	case proto.Confirm:
		n.mail.Confirm(m)
	default:
		return false
	}
	return true
}

// despawn plays a player's despawn in its turn, on the word of a witness.
func (n *news) despawn(by, witness *mesh.Peer, m proto.Despawn) {
	n.Cues.Despawn(by, m.Object, m.Tick, func() {
		if !n.Table.Tombstones.Receive(witness, tombstone.Of(m.Object)) {
			n.Local.Refused++
		}
	})
}

func (n *news) readEntry(witness *mesh.Peer, e model.Entry) {
	p := witness
	if writer := n.Roster.Peer(e.Version.Owner()); p.Hub && writer != nil {
		p = writer
	}
	if (e.Kind == model.PropertyEntry || e.Kind == model.FactEntry) && n.Local.Ready && n.Cues.Waits(p, e.Name, true) {
		tick := p.Stamp
		if e.Scope.Counter != 0 && e.Version.Owner() == p.ID {
			tick = min(tick, e.Version.Tick())
		}
		n.Cues.Hold(p, e.Name, tick, false, func() { n.Entries.Receive(witness, e) })
	} else if n.Entries.Receive(witness, e) && e.Kind == model.WalkEntry && e.Version.Owner() == p.ID {
		if walk, ok := n.Player.Walks.Read(e.Value); ok {
			n.judge.Speed(p, e.Scope, walk.Velocity.Len())
		}
	}
}

// pack returns an item's message, or nil if what it names has gone.
func (n *news) pack(item outbox.Item) proto.Message {
	switch item := item.(type) {
	case outbox.SpecHash:
		if d := n.Defs.Get(uint64(item)); d != nil {
			return proto.Spec(d.Spec)
		}
	case model.Key:
		if e := n.Entries.Get(item); e != nil {
			return proto.Entry(*e)
		}
	case proto.Message:
		return item
	}
	return nil
}

// chaseDefinitions asks for those that their senders believe us to have.
func (n *news) chaseDefinitions() {
	var asked []uint64
	for hash, p := range n.Table.Overdue(time.Second / 4) {
		if len(asked) < 64 && !slices.Contains(asked, hash) {
			asked = append(asked, hash)
			n.Outbox.Request(p, proto.WantSpec(hash)) // if there is no room, we ask again
		}
	}
}
