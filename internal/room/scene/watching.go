package scene

import (
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
)

// outstayed reports whether we watch a room that is over: all who gave us any of it have gone,
// and somebody else has come, who will take nothing from us. On a hub, the room stays with that.
func (j *Joiner) outstayed() (over bool) {
	if l := j.Saves.Local; !l.Watcher || !l.HasRoom || j.Roster.Role != mesh.InMesh {
		return false
	}
	for _, p := range j.Roster.Peers {
		if p.Live && !p.Watcher {
			if over = true; p.Hub || *j.Answered.Of(p) != 0 {
				return false
			}
		}
	}
	return over
}

// startOver makes a newcomer of us. To the game it is a change of scene.
func (j *Joiner) startOver() {
	l := j.Saves.Local
	l.HasRoom = false // so there is no scene to go back to
	j.enter(model.SceneID{})
	j.Saves.Entries.Decrees.Forget()
	j.Clock.Forget()
	l.Partial, j.former = false, nil
}
