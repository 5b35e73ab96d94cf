package scene

import (
	"slices"
	"time"

	"github.com/batonphys/baton/internal/net/mesh"
)

// stragglers is how long a hub that is being filled waits for players that it has yet to hear.
const stragglers = 3 * time.Second

// awaitHub asks our hub for what we should have, and reports whether to wait. Nobody starts a
// room that has a hub without it, but a scene that no hub has heard of is given up.
func (j *Joiner) awaitHub() bool {
	l := j.Saves.Local
	if hub := j.Roster.Hub; j.caughtUp == nil && j.Roster.Served() && !j.hasAsked(hub) {
		j.ask(hub)
	}
	if slices.ContainsFunc(j.Roster.Peers, func(p *mesh.Peer) bool { return p.Hub && p.Live && (p.HasRoom || p.Partial) }) {
		j.sourceAt = l.Now
	}
	return j.caughtUp == nil && (j.former == nil || !l.Partial || l.Now-j.sourceAt < mesh.Patience)
}

// awaitPlayers fills a hub, and reports whether to wait. Each player may have only its own view,
// so all are asked.
func (j *Joiner) awaitPlayers() (wait bool) {
	l := j.Saves.Local
	for _, p := range j.Roster.Peers {
		switch {
		case p.Shut() || p.Watcher || p.Hub && (l.HasRoom || !p.HasRoom):
		case p.Live && (p.Ready || p.HasRoom) && p.Link != nil:
			if *j.Answered.Of(p) <= j.tick {
				if !j.hasAsked(p) {
					j.ask(p)
				}
				wait = wait || l.Now-j.askedAt < mesh.Patience
			}
		case p.Listed && p.Tick == 0 && !p.Hub:
			wait = wait || l.Now-j.began < stragglers
		}
	}
	// Somebody knows of a room, and we may have yet to hear who has it.
	return wait || l.Partial && l.Now-j.began < stragglers
}
