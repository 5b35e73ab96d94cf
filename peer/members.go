package peer

import (
	"cmp"
	"slices"

	"github.com/batonphys/baton/internal/replica"
)

// maxDeparted is how many of those who have left are remembered by name.
const maxDeparted = 256

// Members appends the peers who are here, ourselves included, in order of id.
func (r *Room) Members(dst []Member) []Member {
	from := len(dst)
	dst = append(dst, r.Member(r.self))
	r.replica.Links(func(l replica.Link) { dst = append(dst, r.Member(l.Peer)) })
	slices.SortFunc(dst[from:], func(a, b Member) int { return cmp.Compare(a.ID, b.ID) })
	return dst
}

// Member returns what the transport knows of a peer, which may be ourselves or one
// of the last 256 to leave. If it knows nothing, only the ID is set.
func (r *Room) Member(id ID) Member {
	for _, members := range [...][]Member{r.members, r.departed} {
		if i := indexOf(members, id); i >= 0 {
			return members[i]
		}
	}
	return Member{ID: id}
}

func indexOf(members []Member, id ID) int {
	return slices.IndexFunc(members, func(m Member) bool { return m.ID == id })
}

// readMembers asks the transport who is here, and remembers who no longer is.
func (r *Room) readMembers() {
	r.members, r.previous = r.transport.Members(r.previous[:0]), r.members
	for _, m := range r.previous {
		if indexOf(r.members, m.ID) < 0 && indexOf(r.departed, m.ID) < 0 {
			if len(r.departed) == maxDeparted {
				r.departed = slices.Delete(r.departed, 0, 1)
			}
			r.departed = append(r.departed, Member{ID: m.ID, Name: m.Name, Referee: m.Referee})
		}
	}
}
