package peer

import (
	"cmp"
	"slices"

	"github.com/batonphys/baton/internal/net/mesh"
)

// maxDeparted is how many of those who have left are remembered by name.
const maxDeparted = 256

// members is what the transport says, and has said, of the peers.
type members struct {
	present  []Member
	departed []Member // the newest last
	previous []Member // scratch
	roster   []mesh.Member
}

// Members appends the peers who are here, ourselves included, in order of id.
func (r *Room) Members(dst []Member) []Member {
	from := len(dst)
	dst = append(dst, r.Member(r.Self()))
	for _, p := range r.core.Roster.Peers {
		if p.Live && !p.Hub {
			dst = append(dst, r.Member(p.ID))
		}
	}
	slices.SortFunc(dst[from:], func(a, b Member) int { return cmp.Compare(a.ID, b.ID) })
	return dst
}

// Member returns what the transport knows of a peer, which may be ourselves or one
// of the last 256 to leave. If it knows nothing, only the ID is set.
func (r *Room) Member(id ID) Member { return r.core.members.find(id) }

func (m *members) find(id ID) Member {
	for _, members := range [...][]Member{m.present, m.departed} {
		if i := indexOf(members, id); i >= 0 {
			return members[i]
		}
	}
	return Member{ID: id}
}

func indexOf(members []Member, id ID) int {
	return slices.IndexFunc(members, func(m Member) bool { return m.ID == id })
}

// read asks the transport who is here, and remembers who no longer is.
func (m *members) read(t Transport) []mesh.Member {
	m.present, m.previous, m.roster = t.Members(m.previous[:0]), m.present, m.roster[:0]
	for i, was := range m.previous {
		stays := i < len(m.present) && m.present[i].ID == was.ID || indexOf(m.present, was.ID) >= 0
		if !stays && indexOf(m.departed, was.ID) < 0 {
			if len(m.departed) == maxDeparted {
				m.departed = slices.Delete(m.departed, 0, 1)
			}
			m.departed = append(m.departed, Member{ID: was.ID, Name: was.Name, Referee: was.Referee, Watcher: was.Watcher, NoKick: was.NoKick})
		}
	}
	for _, is := range m.present {
		m.roster = append(m.roster, is.onRoster())
	}
	return m.roster
}

func (m Member) onRoster() mesh.Member {
	return mesh.Member{ID: m.ID, Referee: m.Referee, Hub: m.Hub, Watcher: m.Watcher, NoKick: m.NoKick, Backlogged: m.Backlogged, WireBytes: m.WireBytes}
}
