package replica

import (
	"slices"
	"time"

	"github.com/batonphys/baton/internal/net/link"
	"github.com/batonphys/baton/internal/net/mesh"
)

// Tick takes in what has arrived, applies the rules, and moves playback on. Times
// count from the first.
func (r *Replica) Tick(now time.Duration, members []mesh.Member) {
	l := r.Local
	if l.Closed {
		return
	}
	if !l.Committed {
		r.send()
	}
	r.Player.Show()
	l.Advance(now)
	frozen := l.Elapsed > mesh.MissingAfter
	if frozen {
		r.Joiner.Thaw(l.Elapsed)
	}

	// What has come.
	r.Roster.Enrol(members)
	r.Links.Receive(frozen)
	r.news.readMessages()
	r.readLive()
	r.clock.DoubtPause()

	// Who is here, and whether we are in step with them.
	r.watch()
	r.clock.Steer()
	r.Roster.ReportUnlinked(members)
	r.news.view.Tick()
	r.Joiner.Tick()
	r.tidy()

	// What follows from that.
	r.Mail.Receive()
	r.Cues.Play()
	r.Player.Aim()
	r.adopter.Adopt()
	r.joints.Tick()
	r.Rides.Tick()
	r.Replacements.Tick()
	r.Revisions.Tick()
	r.Impulses.Tick()
	r.rounds.Tick()
	r.Announcer.Tick()
}

func (r *Replica) watch() {
	changed := r.Roster.Watch()
	for _, p := range r.Roster.Peers {
		if p.Parting() && !p.Hub {
			r.Mail.ReceiveFrom(p)
		}
	}
	if r.Roster.DropParted(); changed {
		r.Entries.SettleAll()
	}
	if r.Roster.Hub != nil {
		r.news.digest.OmitTombstones()
	}
}

// tidy lets go, about once a second, of what has been waited for too long.
func (r *Replica) tidy() {
	if r.Table.Shed(); r.Local.Now/time.Second != (r.Local.Now-r.Local.Elapsed)/time.Second {
		r.Table.Tidy()
		r.defs.Tidy()
		r.Entries.Tidy()
		r.news.view.Tidy()
		r.news.chaseDefinitions()
		if r.Roster.Role == mesh.IsHub {
			r.Table.Prune()
		}
	}
}

// Commit ends the tick: bodies of ours that were not simulated come to rest,
// and what changed is sent.
func (r *Replica) Commit() {
	if !r.Local.Committed && !r.Local.Closed {
		r.Player.Show()
		r.Player.Carry()
		r.Claims.Rest()
		r.Rides.Follow()
		r.Pushes.Declare()
		r.send()
		r.proxies.Stepped()
		r.Pushes.Exert()
	}
}

func (r *Replica) send() {
	r.Local.Committed = true
	r.Player.Carry()
	r.Controls.Write()
	r.Claims.Write()
	r.news.shortcut.Send()
	r.Impulses.Send()
	r.OwnFingers.Send()
	r.Listener.Send()
	r.Links.Account()
	for _, p := range r.Roster.Peers {
		if p.Open() {
			r.rounds.Finish(p)
			r.outbox.Drain(p, r.news.pack)
		}
	}
	r.Mail.Flush()
	r.Links.Send()
}

// Preside makes us the referee of a new term, and so the owner of what is Pinned.
func (r *Replica) Preside(term uint64) error {
	err := r.Entries.Decrees.Preside(term)
	r.adopter.Adopt()
	return err
}

// Flushed reports whether every live peer has acknowledged all that we have done,
// other than motion and unreliable messages.
func (r *Replica) Flushed() bool {
	if r.Roster.Role == mesh.OnHub && (!r.Roster.Served() || r.rounds.Busy(r.Roster.Hub)) {
		return false
	}
	return r.Announcer.Idle() && r.Claims.Written() && r.Controls.Written() && r.Mail.Flushed() && !slices.ContainsFunc(r.Roster.Peers, func(p *mesh.Peer) bool {
		return p.Live && r.Roster.Feeds(p) && (len(r.outbox.Waiting(p))+p.Link.Queued(link.Data) > 0 || !p.Sender.Settled())
	})
}

// Close sends what is unsent, once, and says goodbye.
func (r *Replica) Close() {
	if l := r.Local; !l.Closed {
		l.Advance(l.Now + l.Period)
		l.Closed = true
		r.send()
		r.Links.SayGoodbye()
	}
}
