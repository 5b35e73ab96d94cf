package signaling

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

// A room has up to maxBars, which fit in a memo, and up to maxBarring rooms have any. Past
// either, the bars that would end soonest end early.
const maxBars, maxBarring = 64, 16 << 10

// bar keeps a token's subject out of a room.
type bar struct {
	_      struct{} `cbor:",toarray"`
	Player uint64   // a digest of the name
	Until  int64    // Unix milliseconds
}

// digest stands for a name, where all that matters is whether two are the same.
func digest(name string) uint64 { return rendezvous.PeerID([]byte(name)) }

// bars are a room's, the one that ends last first. They are replaced, and never changed in place.
type bars []bar

// left returns how much longer a player is barred, which is not above zero if it is not.
func (b bars) left(player string) time.Duration {
	if len(b) > 0 {
		who := digest(player)
		if i := slices.IndexFunc(b, func(b bar) bool { return b.Player == who }); i >= 0 {
			return time.Until(time.UnixMilli(b[i].Until))
		}
	}
	return 0
}

// with returns those of both that are still in force.
func (b bars) with(more bars) (all bars) {
	sorted, now := slices.Concat(b, more), time.Now().UnixMilli()
	slices.SortFunc(sorted, func(a, b bar) int { return cmp.Or(cmp.Compare(b.Until, a.Until), cmp.Compare(a.Player, b.Player)) })
	for _, next := range sorted {
		if next.Until > now && len(all) < maxBars && !slices.ContainsFunc(all, func(b bar) bool { return b.Player == next.Player }) {
			all = append(all, next)
		}
	}
	return all
}

func (b bars) objection(player string) *rendezvous.Refusal {
	if left := b.left(player); left > 0 {
		return refusal(rendezvous.CodeBarred, "this player was kicked, and may not come back for %v", (left + time.Second - 1).Truncate(time.Second))
	}
	return nil
}

// barring has every room's bars, by its name. They outlast the room.
type barring map[string]bars

// add reports whether any was news.
func (t barring) add(room string, more bars) bool {
	had := t[room].with(nil)
	all := had.with(more)
	// The last bar may end between those two readings of the clock, and no room's list is empty.
	if len(all) == 0 || slices.Equal(all, had) {
		return false
	}
	if t[room] == nil && len(t) >= maxBarring {
		t.shed()
	}
	t[room] = all
	return true
}

// shed makes space for many rooms at once, since it has to sort them.
func (t barring) shed() {
	rooms := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Compare(t[a][0].Until, t[b][0].Until) })
	for _, room := range rooms[:len(rooms)/16] {
		delete(t, room)
	}
}
