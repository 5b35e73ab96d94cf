package authority_test

import (
	"flag"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/authority"
)

var actions = flag.Int("actions", 4, "how many actions the model check explores; 6 needs over 10 GB")

// TestEveryInterleavingOfThreePeersSettles visits every state that three peers
// can reach with one object and a few actions. The network may lose, repeat and
// reorder without limit: any record ever written can arrive anywhere at any time.
func TestEveryInterleavingOfThreePeersSettles(t *testing.T) {
	depth := *actions
	if testing.Short() {
		depth = 3
	}
	for name, play := range map[string]play{"hands": {}, "steals": {stealable: true}, "contact": {contact: true}} {
		m := newModel(play, depth)
		require.NoError(t, m.explore(), name)
		require.Positive(t, m.settled, name)
		require.Positive(t, m.contests, "%s: nothing was ever contested", name)
		t.Logf("%s, %d actions: %d states, %d of them settled", name, depth, len(m.states), m.settled)
	}
}

// play says what the players do. With contact they do not grab, but keep
// pushing for ever, and the object can come to rest.
type play struct{ stealable, contact bool }

// room is one state of the model. It is comparable, and so its own map key.
type room struct {
	peers [3]modelPeer
	// sent is the records on the network that could still change a peer, in
	// order and padded with zeros.
	sent [14]recordID
}

type modelPeer struct {
	record  recordID
	id      uint8 // zero once crashed
	holding bool
	pushing uint8 // when its push, which goes on for ever, began; zero for none
}

type recordID uint32

// written is a record with what the checks need to know of its making.
type written struct {
	authority.Record
	// origin is the last claim that a player made, and silent the tick up to
	// which an heir may overrule that player.
	origin  authority.Claim
	adopted bool
	silent  uint64
}

// move is how a state was first reached, to tell the story of a failure.
type move struct {
	from uint32
	peer uint8
	verb verb
}

type model struct {
	play
	depth int

	records []written
	ids     map[written]recordID
	seen    stateSet
	states  []room
	moves   []move

	at                uint32 // the state being expanded
	failure           error
	settled, contests int
}

func newModel(p play, depth int) *model {
	m := &model{play: p, depth: depth, ids: map[written]recordID{}}
	m.intern(written{Record: authority.Record{Resting: true}})
	return m
}

// explore goes by layers: all that follows from n actions, then one action more.
// So each state is expanded once, with the most actions left.
func (m *model) explore() error {
	m.reach(room{peers: [3]modelPeer{{id: 1}, {id: 2}, {id: 3}}}, 0, starts)
	for layer, first := 0, 0; ; layer++ {
		for m.at = uint32(first); int(m.at) < len(m.states) && m.failure == nil; m.at++ {
			m.react(m.states[m.at])
		}
		if layer == m.depth || m.failure != nil {
			return m.failure
		}
		end := len(m.states)
		for m.at = uint32(first); int(m.at) < end && m.failure == nil; m.at++ {
			m.act(m.states[m.at])
		}
		first = end
	}
}

func (m *model) intern(w written) recordID {
	id, known := m.ids[w]
	if !known {
		id = recordID(len(m.records))
		m.records, m.ids[w] = append(m.records, w), id
	}
	return id
}

func (m *model) reach(r room, peer int, v verb) {
	// A record that every live peer has passed can do nothing more.
	kept := slices.DeleteFunc(r.sent[:], func(id recordID) bool {
		return id == 0 || !slices.ContainsFunc(r.peers[:], func(p modelPeer) bool {
			return p.id != 0 && m.records[id].Compare(m.records[p.record].Version) > 0
		})
	})
	slices.Sort(kept)
	if m.seen.add(r, m.states) {
		m.states, m.moves = append(m.states, r), append(m.moves, move{m.at, uint8(peer), v})
	}
}

// stateSet is a hash table of indexes, each plus one, into the model's states.
// A map would hold every state a second time, which six actions cannot afford.
type stateSet []uint32

var stateSeed = maphash.MakeSeed()

// add reports whether r is new, in which case the caller appends it to states.
func (s *stateSet) add(r room, states []room) bool {
	if 2*len(states) >= len(*s) {
		*s = make(stateSet, max(1024, 2*len(*s)))
		for i := range states {
			s.add(states[i], states[:i])
		}
	}
	for at := maphash.Comparable(stateSeed, r); ; at++ {
		switch slot := &(*s)[at&uint64(len(*s)-1)]; {
		case *slot == 0:
			*slot = uint32(len(states) + 1)
			return true
		case states[*slot-1] == r:
			return false
		}
	}
}

// write makes a peer store a record of its own and send it.
func (m *model) write(r room, i int, w written, v verb) {
	p := &r.peers[i]
	m.checkWrite(r, i, w, v)
	p.record, p.holding = m.intern(w), w.Held
	free := slices.Index(r.sent[:], 0)
	if free < 0 {
		m.failf("reactions do not stop: peer %d %s, with %d records in flight", i+1, v, len(r.sent))
		return
	}
	r.sent[free] = p.record
	m.reach(r, i, v)
}

func (m *model) failf(format string, args ...any) {
	if m.failure != nil {
		return
	}
	var story []string
	for at := m.at; at != 0; at = m.moves[at].from {
		step := m.moves[at]
		story = append(story, fmt.Sprintf("peer %d %s: %+v", step.peer+1, step.verb, m.records[m.states[at].peers[step.peer].record].Record))
	}
	slices.Reverse(story)
	m.failure = fmt.Errorf("%s, after:\n%s", fmt.Sprintf(format, args...), strings.Join(story, "\n"))
}
