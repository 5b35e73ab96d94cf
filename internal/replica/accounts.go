package replica

import (
	"cmp"
	"container/heap"
	"fmt"
	"time"
)

// Each object is charged to an account: the one for scene objects that we have
// declared, or its spawner's while that is live, or else the common one. What a
// flooded room drops follows from the ids and from who is alive, and not from
// the order of arrival, so that peers drop the same.
const (
	// MaxObjects is the most objects in a room, but for each player's share.
	MaxObjects = 1 << 16
	// share is how many a player may spawn, or a game declare, however full the room is.
	share = 1 << 10
	// maxKept bounds the table. It is twice MaxObjects so that one player's flood,
	// or the healing of two full rooms, displaces nothing.
	maxKept = 2 * MaxObjects
)

// account is a heap of objects, with the first to be dropped on top.
type account []*object

type accounts struct {
	ours, declared, common account
	nextComplaint          time.Duration
}

// dropsBefore goes by counters first, so that one spawner's flood goes before
// the few objects of another in the same account.
func (o *object) dropsBefore(p *object) bool {
	a, b := o.rec.ID, p.rec.ID
	return cmp.Or(cmp.Compare(a.Counter, b.Counter), cmp.Compare(a.Spawner, b.Spawner)) > 0
}

func (a *account) Len() int           { return len(*a) }
func (a *account) Less(i, j int) bool { return (*a)[i].dropsBefore((*a)[j]) }

func (a *account) Swap(i, j int) {
	s := *a
	s[i], s[j] = s[j], s[i]
	s[i].place, s[j].place = int32(i), int32(j)
}

func (a *account) Push(x any) {
	o := x.(*object)
	o.place, *a = int32(len(*a)), append(*a, o)
}

func (a *account) Pop() any {
	last := len(*a) - 1
	o := (*a)[last]
	(*a)[last], *a = nil, (*a)[:last]
	return o
}

// accountFor returns the account that an object belongs in, or nil if it is dead.
func (r *Replica) accountFor(o *object) *account {
	switch {
	case o.dead:
		return nil
	case o.name != "":
		return &r.accounts.declared
	case o.rec.ID.Spawner == r.self:
		return &r.accounts.ours
	}
	if p := r.remote(o.rec.ID.Spawner); p != nil && p.live {
		return &p.account
	}
	return &r.accounts.common
}

// charge moves an object to the account that it belongs in.
func (r *Replica) charge(o *object) {
	to := r.accountFor(o)
	if to == o.account {
		return
	}
	if o.account != nil {
		heap.Remove(o.account, int(o.place))
	}
	if o.account = to; to != nil {
		heap.Push(to, o)
	}
}

// admit checks that an account has room for an object of our making, and stores its spec.
func (r *Replica) admit(a *account, data []byte) (*spec, error) {
	full := r.count >= MaxObjects || len(r.index) >= maxKept
	if a.Len() >= MaxObjects || full && a.Len() >= share {
		return nil, fmt.Errorf("%w: the room has %d objects, and the most is %d; despawn some first", ErrLimit, len(r.index), MaxObjects)
	}
	return r.intern(data)
}

// shed forgets objects until the table is within its bounds. They get no
// tombstones, since we may only be late to hear of despawns that make room.
func (r *Replica) shed() {
	for o := r.excess(); o != nil; o = r.excess() {
		r.counters.Refused++
		if r.now >= r.accounts.nextComplaint {
			r.accounts.nextComplaint = r.now + time.Second
			r.Emit(Event{Kind: Problem, Peer: o.rec.ID.Spawner, Object: o.rec.ID,
				Err: fmt.Errorf("%w: the room is flooded with objects, and drops %v and others", ErrLimit, o.rec.ID)})
		}
		r.remove(o)
	}
}

// excess returns the next object to drop, or nil.
func (r *Replica) excess() *object {
	if len(r.index) <= MaxObjects {
		return nil
	}
	largest := larger(r.accounts.ours, r.accounts.declared)
	for _, p := range r.remotes {
		largest = larger(largest, p.account)
	}
	switch {
	case len(largest) > MaxObjects:
		return largest[0]
	case len(r.index) > maxKept:
		return larger(largest, r.accounts.common)[0]
	}
	return nil
}

func larger(a, b account) account {
	if len(b) > len(a) || len(b) == len(a) && len(b) > 0 && b[0].dropsBefore(a[0]) {
		return b
	}
	return a
}
