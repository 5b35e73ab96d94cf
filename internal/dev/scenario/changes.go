package scenario

import (
	"slices"
	"strings"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model/seam"
	"github.com/batonphys/baton/peer"
)

// replacement is one player's set of pieces for an object.
type replacement struct {
	parent *object
	by     *player
	at     int64 // milliseconds of room time
	pieces []*object
}

// revision is a definition that a player gave to an object.
type revision struct {
	by    *player
	def   peer.Def
	hash  uint64
	scene sceneID
	tick  int
}

func readReplace(a *args) action {
	name, names, def := a.object(), listed([]string{required(a, "with", parseText)}), readDef(a)
	for i, piece := range names {
		if piece == name || slices.Contains(names[:i], piece) {
			a.failf("with: the name %q is used twice", piece)
		}
	}
	if len(names) == 0 {
		a.failf("with: the pieces' names are missing")
	}
	return onObject(name, needing(free, func(r *run, p *player, o peer.ObjectID) error {
		v, drawn := p.world.View(o, p.drawnAt)
		if !drawn {
			return nil
		}
		defs := slices.Repeat([]peer.Def{def}, len(names))
		for i := range defs {
			aside := float32(2*i+1-len(defs)) * def.Body.Shape.BoundingRadius()
			defs[i].Body.Pose, defs[i].Body.Velocity = upright(v.Position.Add(geom.V(aside, 0, 0))), v.Velocity
		}
		var ids []peer.ObjectID
		err := r.callNewer(p, "Replace", func() (err error) {
			ids, err = p.world.Replace(o, defs)
			return err
		})
		if err == nil {
			r.noteReplacement(p, r.byID[o], names, ids, defs)
		}
		return err
	}))
}

func (r *run) noteReplacement(p *player, parent *object, names []string, ids []peer.ObjectID, defs []peer.Def) {
	set := &replacement{parent: parent, by: p, at: p.world.Now().Milliseconds()}
	parent.despawned, parent.replacements = true, append(parent.replacements, set)
	r.did(p, parent.id, touched)
	for i, id := range ids {
		r.add(names[i], id, defs[i], p)
		r.byID[id].set, set.pieces = set, append(set.pieces, r.byID[id])
		r.did(p, id, touched)
	}
}

// pieceNames returns the names that a replace line brings in.
func pieceNames(words []string) []string {
	for _, word := range words {
		if key, value, _ := strings.Cut(word, "="); strings.EqualFold(key, "with") {
			return listed([]string{value})
		}
	}
	return nil
}

// shown returns the replacements of an object of which a picture has any piece, and how many pieces that makes.
func (p *picture) shown(o *object) (sets []*replacement, pieces int) {
	for _, set := range o.replacements {
		before := pieces
		for _, piece := range set.pieces {
			if _, drawn := p.view(piece); drawn {
				pieces++
			}
		}
		if pieces > before {
			sets = append(sets, set)
		}
	}
	return sets, pieces
}

func readRedefine(a *args) action {
	name, def := a.object(), readDef(a)
	if was, _ := a.scenario.declared(name); was.Joint != nil {
		a.failf("%q is a joint, and cannot become a body", name)
	}
	if def.Policy&peer.Personal != 0 {
		a.failf("an object stays personal, or not: leave the word out")
	}
	return onObject(name, needing(free, func(r *run, p *player, id peer.ObjectID) error {
		o, def := r.byID[id], def
		def.Policy |= o.def.Policy & peer.Personal
		err := r.callNewer(p, "Redefine", func() error { return p.world.Redefine(id, def) })
		if err == nil {
			o.revisions = append(o.revisions, revision{p, def, p.definition(o), sceneOf(p), r.tick})
			r.did(p, id, touched)
		}
		return err
	}))
}

// definition returns a number that stands for what an object is on a peer.
func (p *player) definition(o *object) uint64 { return seam.Open(p.world.Room).Definition(o.id) }

// on returns what an object is on a peer.
func (o *object) on(p *player) *peer.Def {
	for i := range o.revisions {
		if o.revisions[i].hash == p.definition(o) {
			return &o.revisions[i].def
		}
	}
	return &o.def
}
