package scene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
)

var sceneKey = model.Key{Kind: model.SceneEntry, Name: "scene"}

// Scene returns the name of the present scene.
func (j *Joiner) Scene() string {
	if e := j.Saves.Entries.Get(sceneKey); e != nil {
		return string(e.Value)
	}
	return ""
}

// Load merges a save that has passed its own Check.
func (j *Joiner) Load(save *model.Save) error {
	l := j.Saves.Local
	order := save.Scene.Compare(l.Scene)
	if save.Scene.Undone() == l.Scene {
		order = 0
	}
	switch err := j.Saves.check(save, order == 0); {
	case l.Closed:
		return model.ErrClosed
	case l.Watcher:
		return l.MayWrite()
	case order < 0:
		return fmt.Errorf("%w: the room has changed scene since this save; use ChangeScene", model.ErrConflict)
	case err != nil:
		return err
	case order > 0:
		j.enter(save.Scene)
	}
	j.Clock.Resume(save.Time) // facts and walks are stamped with room time
	j.Saves.restore(save, false)
	if len(save.Objects)+len(save.Tombstones)+len(save.Entries) > 0 || order > 0 {
		j.loadedEarly, l.HasRoom, l.Partial = !l.Started, true, false
	}
	return nil
}

// ChangeScene replaces the room's contents, on every peer, with a save's.
func (j *Joiner) ChangeScene(name string, save *model.Save) error {
	l := j.Saves.Local
	switch err := cmp.Or(l.MayWrite(), j.Saves.check(save, false)); {
	case err != nil:
		return err
	case len(name) > model.MaxKey:
		return fmt.Errorf("%w: a scene's name has at most %d bytes", model.ErrLimit, model.MaxKey)
	case j.Rules.RefereedByAnother():
		return fmt.Errorf("%w: in a room with a referee, only the referee changes scene", model.ErrNotOwner)
	}
	j.enter(model.SceneID{Count: l.Scene.Count + 1, By: l.Self})
	j.Saves.restore(save, true)
	l.Partial = false
	err := j.Saves.Entries.Overwrite(model.Entry{Key: sceneKey, Value: []byte(name)})
	j.becomeReady()
	return err
}

// Offered enters another peer's scene if that beats ours. A whole scene beats a
// part of one, and otherwise the higher wins.
func (j *Joiner) Offered(id model.SceneID, whole bool) {
	l := j.Saves.Local
	higher := id.Compare(l.Scene) > 0
	// Nobody here has any more of ours, and this is no scene that is about to follow us into it.
	// In the tick that we entered it, we have yet to hear who has.
	forsaken := l.Tick > j.tick && (j.former == nil || id == j.former.Scene.Undone()) &&
		!slices.ContainsFunc(j.Roster.Peers, func(p *mesh.Peer) bool { return p.Live && p.HasRoom })
	// Nobody here has all of ours, or ever had.
	wanting := (!l.HasRoom || l.Partial) && j.former == nil && !slices.ContainsFunc(j.Roster.Peers, func(p *mesh.Peer) bool { return p.Live && p.Whole() })
	if whole && (higher || id != l.Scene && l.Partial && (l.Started || forsaken)) || higher && wanting {
		j.enter(id)
	}
}

// enter forgets the scene, and begins catching up with another. The players stay,
// with their properties, their links and their messages.
func (j *Joiner) enter(id model.SceneID) {
	l := j.Saves.Local
	if l.HasRoom && !l.Partial {
		j.former = j.Saves.spare()
	}
	undone := j.former != nil && id == j.former.Scene.Undone()
	if j.loadedEarly && !undone {
		l.Emit(model.Event{Kind: model.Problem,
			Err: fmt.Errorf("%w: the room has changed scene since the save that was loaded, which is dropped; use ChangeScene", model.ErrConflict)})
	}
	j.Saves.clear()
	j.Announcer.Clear()
	j.Links.Restart()
	l.Scene, l.Started, l.HasRoom, l.Partial, j.newScene, j.loadedEarly = id, false, undone, !undone, true, false
	if j.begin(); undone {
		j.Saves.restore(j.former, false)
	}
}
