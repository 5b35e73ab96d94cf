package mesh

import (
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
)

// unlinkedMember is one that the transport lists and nobody hears. It is kept apart
// from its Peer, which is forgotten and made anew each minute.
type unlinkedMember struct {
	id       model.ID
	waited   time.Duration
	reported bool
}

func (p *Peer) unlinked() bool { return p.Listed && !p.Live && !p.Shut() }

// ReportUnlinked emits LinkFailed, once, for each member that has been unlinked
// for as long as a joiner would wait for it, and LinkCleared when that ends.
func (r *Roster) ReportUnlinked(members []Member) {
	r.unlinked = slices.DeleteFunc(r.unlinked, func(m unlinkedMember) bool {
		over := !r.stillUnlinked(m.id, members)
		if over && m.reported {
			r.local.Emit(model.Event{Kind: model.LinkCleared, Peer: m.id})
		}
		return over
	})
	for _, p := range r.Peers {
		if !p.unlinked() || r.local.Kicked || p.Hub && (r.Role != OnHub || !r.adrift()) {
			continue
		}
		i := slices.IndexFunc(r.unlinked, func(m unlinkedMember) bool { return m.id == p.ID })
		if i < 0 {
			r.unlinked = append(r.unlinked, unlinkedMember{id: p.ID})
			continue
		}
		m := &r.unlinked[i]
		if m.waited += r.local.Elapsed; r.local.Elapsed > MissingAfter {
			m.waited = 0 // the silence was our own
		}
		if m.waited >= Patience && !m.reported {
			m.reported = true
			r.local.Emit(model.Event{Kind: model.LinkFailed, Peer: p.ID})
		}
	}
}

func (r *Roster) stillUnlinked(id model.ID, members []Member) bool {
	if p := r.Peer(id); p != nil {
		return p.unlinked()
	}
	return slices.ContainsFunc(members, func(listed Member) bool { return listed.ID == id })
}
