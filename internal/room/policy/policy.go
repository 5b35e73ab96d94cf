// Package policy answers what an object's policy allows, so that no other part has
// to know of each one.
//
// It may import mesh and model.
package policy

import (
	"fmt"
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
)

// Rule says who may have an object.
type Rule interface {
	// Owned reports whether a record names an owner who is alive and has the right.
	Owned(v authority.Version) bool
	// Outlives reports whether the object exists while it is not owned.
	Outlives() bool
	// Open reports whether a peer may take it from another.
	Open() bool
	// MaySpawn returns an error unless we may make one.
	MaySpawn() error
	// Heir returns who adopts it, once it has had no owner for a time. It reports
	// false if that is too soon to say.
	Heir(id model.ObjectID, owner model.ID, waited time.Duration) (heir model.ID, sure bool)

	// Stamp returns a claim of ours as it must be written after the record before.
	Stamp(before, claim authority.Record) authority.Record
	// Resume returns the record with which we go on from one that names us, but
	// that we have not been writing.
	Resume(rec authority.Record) authority.Record

	// Hears reports whether to merge a record from a peer into the one that we have.
	Hears(from *mesh.Peer, have, in authority.Version) bool
	// Voids reports whether a record wins however high the one that we have is.
	Voids(have, in authority.Version) bool
	// Obeys reports whether a peer may despawn the object, or send its properties.
	Obeys(from *mesh.Peer) bool
}

// Rules has the rule for each policy, and knows the referee.
type Rules struct {
	// Referee holds the newest Term. Both are zero until someone presides.
	Referee model.ID
	Term    uint64

	local     *model.Local
	roster    *mesh.Roster
	spectator bool
}

// New returns the rules for a peer. A spectator adopts nothing.
func New(l *model.Local, r *mesh.Roster, spectator bool) *Rules {
	return &Rules{local: l, roster: r, spectator: spectator}
}

// For returns the rule for a policy.
func (r *Rules) For(p model.Policy) Rule {
	switch {
	case p&model.Personal != 0:
		return personal{shared{r}}
	case p&model.Pinned != 0:
		return pinned{r}
	}
	return shared{r}
}

// RefereedByAnother reports whether decisions for the whole room are another peer's.
func (r *Rules) RefereedByAnother() bool {
	return r.Referee != r.local.Self && r.roster.Live(r.Referee)
}

// Trusts reports whether to take a peer's word for what the referee did. Records
// are not signed, so we do so only when we cannot ask the referee, or there is none. A hub
// has asked the same of all that it passes on.
func (r *Rules) Trusts(p *mesh.Peer) bool {
	return !p.Watcher && (p.ID == r.Referee || p.Hub || !r.local.Ready || !r.roster.Live(r.Referee))
}

// shared is the rule for an ordinary object: anyone may take it.
type shared struct{ *Rules }

func (r shared) Owned(v authority.Version) bool                            { return r.roster.Live(v.Owner()) }
func (shared) Outlives() bool                                              { return true }
func (shared) Open() bool                                                  { return true }
func (shared) MaySpawn() error                                             { return nil }
func (shared) Stamp(_, claim authority.Record) authority.Record            { return claim }
func (shared) Hears(*mesh.Peer, authority.Version, authority.Version) bool { return true }
func (shared) Voids(_, _ authority.Version) bool                           { return false }
func (shared) Obeys(*mesh.Peer) bool                                       { return true }

// Resume keeps the claim, and so a walk. A real heir's adoption outranks it, so the
// object is never rewound.
func (r shared) Resume(rec authority.Record) authority.Record {
	return rec.Adopt(r.local.Self, 0, r.local.Writing())
}

func (r shared) Heir(id model.ObjectID, owner model.ID, waited time.Duration) (model.ID, bool) {
	if r.roster.Role != mesh.InMesh {
		return 0, true // only the hub knows who has it in view
	}
	// A record can outrun all word of its owner.
	if p := r.roster.Peer(owner); owner != 0 && (p == nil || p.Tick == 0) && waited < mesh.MissingAfter {
		return 0, false
	}
	heirs := append(make([]model.ID, 0, 64), r.roster.Heirs...)
	if !r.spectator && !r.local.Watcher {
		heirs = append(heirs, r.local.Self)
	}
	return authority.Heir(id, heirs), true
}

// personal is the rule for an object that comes and goes with its player.
type personal struct{ shared }

func (personal) Outlives() bool { return false }
func (personal) Open() bool     { return false }

// pinned is the rule for the referee's objects. Their records carry the term as
// their Hold, and only those of the newest term count.
type pinned struct{ *Rules }

func (r pinned) counts(v authority.Version) bool {
	return r.Term != 0 && v.Claim.Hold == r.Term && v.Claim.Peer == r.Referee && v.Adoption.Gen == 0
}

func (r pinned) Owned(v authority.Version) bool        { return r.counts(v) && r.roster.Live(v.Owner()) }
func (pinned) Outlives() bool                          { return true }
func (pinned) Open() bool                              { return false }
func (r pinned) Voids(have, in authority.Version) bool { return !r.counts(have) && r.counts(in) }

// Obeys takes the word of any who may referee. A tombstone is for good, so what a
// deposed referee despawned while cut off must go everywhere.
func (r pinned) Obeys(from *mesh.Peer) bool { return from.MayReferee || r.Trusts(from) }

func (r pinned) Hears(from *mesh.Peer, have, in authority.Version) bool {
	return r.Trusts(from) && (r.counts(in) || !r.counts(have))
}

func (r pinned) MaySpawn() error {
	if r.Referee != r.local.Self {
		return fmt.Errorf("%w: only the referee spawns Pinned objects", model.ErrNotOwner)
	}
	return nil
}

func (r pinned) Heir(model.ObjectID, model.ID, time.Duration) (model.ID, bool) {
	return r.Referee, true
}

func (r pinned) Stamp(before, claim authority.Record) authority.Record {
	claim.Version = authority.Version{
		Claim: authority.Claim{Hold: r.Term, Touch: before.Claim.Touch + 1, At: claim.Claim.At, Peer: r.local.Self},
		Seq:   r.local.Writing(),
	}
	return claim
}

// Resume has nothing to fear from an heir, who would have a term of its own.
func (r pinned) Resume(rec authority.Record) authority.Record {
	if r.counts(rec.Version) && rec.Tick() > r.local.Tick {
		return r.Stamp(rec, rec)
	}
	return rec
}
