package replica

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/batonphys/baton/authority"
)

// SetProperty sets a property of an object of ours, of our player or of the
// room. An empty value deletes it.
func (r *Replica) SetProperty(id objectID, name string, value []byte) error {
	// Nobody else writes our player's, so there is nothing to catch up on first.
	if err := r.mayWrite(); err != nil && (id != playerScope(r.self) || !errors.Is(err, ErrNotReady)) {
		return err
	}
	key := Key{Kind: kindProperty, Scope: id, Name: name}
	var known entry
	if e := r.entries.byKey[key]; e != nil {
		known = *e
	}
	version := authority.Version{Claim: authority.Claim{Touch: known.version.Claim.Touch + 1, Peer: r.self}}
	if id.Counter != 0 {
		o, err := r.find(id)
		if err != nil {
			return err
		}
		if !o.mine {
			return fmt.Errorf("%w: send %v a message about %v instead", ErrNotOwner, o.rec.Owner(), o)
		}
		// Ranked as the object is, so the write of the claim that wins stands.
		version = o.rec.Write(r.writeTick()).Version
	} else if id.Spawner != 0 && id.Spawner != r.self {
		return fmt.Errorf("%w: a player sets only its own properties", ErrNotOwner)
	}
	if name != "" && bytes.Equal(known.value, value) {
		return nil
	}
	return r.overwrite(key, version, cloneValue(value))
}

// Property returns a value, which must not be changed, or nil.
func (r *Replica) Property(id objectID, name string) []byte {
	if e := r.entries.byKey[Key{Kind: kindProperty, Scope: id, Name: name}]; e != nil && e.scope.visible && len(e.value) > 0 {
		return e.value
	}
	return nil
}

// Properties appends the names of a scope's properties, in no set order.
func (r *Replica) Properties(id objectID, dst []string) []string {
	if s := r.entries.scopes[id]; s != nil && s.visible {
		for _, e := range s.entries {
			if e.Kind == kindProperty && len(e.value) > 0 {
				dst = append(dst, e.Name)
			}
		}
	}
	return dst
}
