package entries

import (
	"fmt"
	"strconv"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/room/policy"
)

var termKey = model.Key{Kind: model.TermEntry, Name: "referee"}

// Decrees are entries so that everyone obeys them, later joiners too: a peer that
// only some had shut out would split the room.
type Decrees struct {
	store *Store
	rules *policy.Rules
}

// Preside makes us the referee of a new term.
func (d Decrees) Preside(term uint64) error {
	l := d.store.local
	version := authority.Version{Claim: authority.Claim{Hold: term, Peer: l.Self}}
	switch err := l.MayWrite(); {
	case err != nil:
		return err
	case term <= d.rules.Term || !version.Plausible(authority.Version{Claim: authority.Claim{Hold: d.rules.Term}}):
		return fmt.Errorf("%w: term %d cannot follow term %d", model.ErrInvalid, term, d.rules.Term)
	}
	return d.store.Publish(model.Entry{Key: termKey, Version: version})
}

// Kick puts a peer out of the room.
func (d Decrees) Kick(id model.ID) error {
	l := d.store.local
	switch err := l.MayWrite(); {
	case err != nil:
		return err
	case l.NoKick:
		return fmt.Errorf("%w: this player may not kick; see its room token", model.ErrNotAllowed)
	case d.store.roster.Peer(id) == nil || d.store.roster.Peer(id).Hub:
		return fmt.Errorf("%w: peer %v is not another player in the room", model.ErrNotFound, id)
	case d.rules.RefereedByAnother():
		return fmt.Errorf("%w: in a room with a referee, only the referee kicks", model.ErrNotOwner)
	}
	return d.store.Publish(model.Entry{Key: model.Key{Kind: model.KickEntry, Name: id.String()}, Version: authority.Version{Claim: authority.Claim{Peer: l.Self}}})
}

// allow reports whether a peer may send an entry, should that be a decree.
func (d Decrees) allow(from *mesh.Peer, e *model.Entry) bool {
	if e.Kind == model.TermEntry {
		claimer := d.store.roster.Peer(e.Version.Claim.Peer)
		return e.Key == termKey && e.Version.Claim.Peer != 0 && (claimer == nil || !claimer.Listed || claimer.MayReferee)
	}
	return e.Kind != model.KickEntry || d.rules.Trusts(from) && d.store.roster.TakesKick(from, kicked(e))
}

// kicked returns nobody if the entry is rubbish.
func kicked(e *model.Entry) model.ID {
	id, _ := strconv.ParseUint(e.Name, 16, 64)
	return model.ID(id)
}

// Forget drops those of a room that is over. Whoever was kicked stays out.
func (d Decrees) Forget() {
	d.store.dropBut(model.ObjectID{}, func(model.Key) bool { return false })
	d.rules.Referee, d.rules.Term = 0, 0
}

func (d Decrees) obey(e *model.Entry) {
	switch e.Kind {
	case model.TermEntry:
		d.rules.Referee, d.rules.Term = e.Version.Claim.Peer, e.Version.Claim.Hold
		if p := d.store.roster.Peer(d.rules.Referee); p != nil {
			p.Unsynced = true // we may have refused records that outran this news
		}
		d.store.SettleAll()
	case model.KickEntry:
		d.store.roster.Kick(kicked(e), e.Version.Claim.Peer)
	}
}
