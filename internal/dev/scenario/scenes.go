package scenario

import (
	"errors"
	"fmt"
	"slices"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/seam"
	"github.com/batonphys/baton/peer"
)

// sceneID tells one life of the room's contents from another.
type sceneID = model.SceneID

func sceneOf(p *player) sceneID { return seam.Open(p.world.Room).Scene() }

// lasted reports whether a healed room is still in a scene. What was done in
// another may have come too late for the change.
func (r *run) lasted(scene sceneID) bool { return r.players[0].scene == scene }

// readScene reads a change of scene to a checkpoint: the room as the player has it.
func readScene(a *args) action {
	name := a.word("the scene's name")
	return func(r *run, p *player) error {
		save, err := seam.Open(p.world.Room).Copy()
		if err != nil {
			return err
		}
		kept := slices.DeleteFunc(slices.Clone(r.objects), func(o *object) bool {
			_, exists := p.world.Inspect(o.id)
			return !exists || o.def.Policy&peer.Personal != 0
		})
		if err := p.world.ChangeScene(name, save); err != nil {
			return err
		}
		r.checkpoints[sceneOf(p)] = kept
		return nil
	}
}

// checkScenes holds that a scene changes whole or not at all: a peer that can
// save has every scene object, and all that its checkpoint took along. One that
// cannot has been told, and that only happens once somebody has gone missing.
func checkScenes(r *run) checker {
	told := map[*player]bool{}
	anyLeft := false
	whole := func(p *player) bool { _, err := seam.Open(p.world.Room).Copy(); return err == nil }
	return checker{name: "scenes", tick: func(p *player) error {
		ready := false
		for _, e := range p.events {
			anyLeft, ready = anyLeft || e.Kind == peer.Left, ready || e.Kind == peer.Ready
			told[p] = told[p] || errors.Is(e.Err, peer.ErrPartial)
		}
		switch {
		// A joiner's source may go before anyone has counted it as here.
		case told[p] && !anyLeft && !r.departed && (!r.hubbed || r.handover < 0):
			return errors.New("reports a partial room, though nobody has gone missing")
		case !ready || !p.world.Ready():
			return nil
		case !whole(p) && !told[p]:
			return errors.New("cannot save, and has not been told why")
		}
		for _, o := range r.objects {
			due := o.spawner == nil && !r.late[o.name] || slices.Contains(r.checkpoints[p.scene], o)
			if _, drawn := p.picture.view(o); due && !drawn && !r.removed(o) && whole(p) {
				return fmt.Errorf("would save the room without %s", o.name)
			}
		}
		return nil
	}, goal: func(ph phase) error {
		for _, p := range r.players {
			switch first := r.players[0]; {
			case ph != letGo:
			case p.scene != first.scene:
				return blamef(p, "is in the scene %q, but peer %s in %q", p.world.Scene(), first.name, first.world.Scene())
			case whole(p) != whole(first):
				return blamef(p, "has the whole room: %v, but peer %s: %v", whole(p), first.name, whole(first))
			}
		}
		return nil
	}}
}
