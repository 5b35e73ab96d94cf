package scene

import (
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/room/entries"
	"github.com/batonphys/baton/internal/room/ownership"
	"github.com/batonphys/baton/internal/room/policy"
	"github.com/batonphys/baton/internal/room/repair"
)

// stillComing is how many bytes of the room show that a source is at work. The least
// budget brings more in [mesh.Patience].
const stillComing = 4 << 10

// definitionWait is how long into an attempt we wait for a definition. It may have gone with its maker.
const definitionWait = 3 * time.Second

// Joiner keeps our [model.Presence].
type Joiner struct {
	Saves     *Saves
	Roster    *mesh.Roster
	Clock     *mesh.Clock
	Links     *mesh.Links
	Rules     *policy.Rules
	Rounds    *repair.Rounds
	Adopter   *ownership.Adopter
	Announcer *entries.Announcer

	// Answered has the tick at which each peer last completed a round.
	Answered mesh.Table[uint64]

	newScene    bool        // the game has yet to be told of it
	loadedEarly bool        // we loaded a save before we had heard from the room
	conformed   bool        // the room's protocol is known, and we have nothing that it lacks
	former      *model.Save // the last scene that we had whole, until we are ready in another
	attempt
}

// attempt is one try at catching up.
type attempt struct {
	// It began at this tick and time. It last had someone to ask for the whole room at sourceAt.
	// It last asked someone, or found the answer still coming, at askedAt, when it had askedWith.
	tick                     uint64
	began, askedAt, sourceAt time.Duration
	askedWith                int
	caughtUp                 *mesh.Peer // who completed a round for it
	progress                 progress
}

// Thaw begins catching up after we were away for so long that the others will
// have given us up, of which our own clock counted pause.
func (j *Joiner) Thaw(pause time.Duration) {
	j.Roster.Excuse(pause)
	j.begin()
}

func (j *Joiner) begin() {
	l := j.Saves.Local
	l.Ready, j.attempt = false, attempt{tick: l.Tick, began: l.Now, askedAt: j.askedAt, sourceAt: l.Now}
	j.Saves.Entries.SettleAll()
	j.progress.had = j.Rounds.Size()
}

// Expect takes a source's word for the size of the room.
func (j *Joiner) Expect(size int) { j.progress.whole = max(j.progress.whole, size) }

// Progress returns how much of the catching up is done, from 0 to 1.
func (j *Joiner) Progress() float32 {
	if j.Saves.Local.Ready {
		return 1
	}
	return j.progress.share
}

// Done takes a peer's word that a round is over.
func (j *Joiner) Done(p *mesh.Peer, round uint64) {
	l := j.Saves.Local
	// A definition that it believed us to have is still to be asked for, whoever first named it.
	undescribed := slices.ContainsFunc(j.Roster.Peers, func(q *mesh.Peer) bool { return j.Saves.Table.Undescribed(q) > 0 })
	if j.Rounds.Done(p, round) && round >= j.tick && (!undescribed || l.Now-j.began > definitionWait) {
		*j.Answered.Of(p) = l.Tick
		if j.caughtUp = p; j.Rounds.With(p).AskedForAll && p.Whole() {
			l.HasRoom, l.Partial = true, false
		}
	}
}

// Tick becomes ready once a round of repair completes, or nobody can give one.
func (j *Joiner) Tick() {
	l := j.Saves.Local
	if j.outstayed() {
		j.startOver()
	}
	if l.Ready {
		return
	}
	j.progress.advance(j.Rounds.Size(), l.Protocol.Allows(model.Sizes) || !j.Links.Settled())
	if j.progress.has-j.askedWith >= stillComing {
		j.askedAt, j.askedWith = l.Now, j.progress.has
	}
	if j.waits() {
		return
	}
	if l.Partial && j.former != nil {
		l.Emit(model.Event{Kind: model.Problem, Peer: l.Scene.By,
			Err: fmt.Errorf("%w: %v left before its change of scene had arrived, so the room goes back to the scene before", model.ErrPartial, l.Scene.By)})
		j.enter(j.former.Scene.Undone())
	} else if l.Partial && !l.Started {
		l.Emit(model.Event{Kind: model.Problem,
			Err: fmt.Errorf("%w: those who had the rest have gone; it cannot be saved until one is back, or after Load or ChangeScene", model.ErrPartial)})
	}
	j.Links.Settle()
	j.Conform()
	j.Clock.Set(j.caughtUp)
	j.becomeReady()
}

func (j *Joiner) becomeReady() {
	l := j.Saves.Local
	l.Ready, l.Started, l.HasRoom, j.loadedEarly, j.former = true, true, true, false, nil
	if j.newScene {
		j.newScene = false
		l.Emit(model.Event{Kind: model.SceneChanged, Peer: l.Scene.By, Key: j.Scene()})
	}
	j.Adopter.Resume()
	j.Saves.Entries.SettleAll()
	l.Emit(model.Event{Kind: model.Ready, Peer: l.Self})
}

func (j *Joiner) waits() bool {
	switch {
	case j.Roster.Duty.Serving:
		return j.awaitPlayers()
	case j.Roster.Role != mesh.InMesh:
		return j.awaitHub()
	}
	// A watcher starts no room, since nobody would take it.
	return j.caughtUp == nil && (j.await() || j.Saves.Local.Watcher)
}

// await asks a ready peer for the room, and reports whether to wait.
func (j *Joiner) await() (wait bool) {
	var source *mesh.Peer
	l, asking := j.Saves.Local, false
	patient := l.Now-j.sourceAt < mesh.Patience
	for _, p := range j.Roster.Peers {
		switch {
		case p.Hub || p.Watcher:
		case p.Live && p.Ready && p.Link != nil:
			// One that has only a part has done our waiting for the rest.
			if wait = true; !p.Partial {
				j.sourceAt = l.Now
			}
			if j.hasAsked(p) {
				asking = true
			} else if source == nil || p.Whole() && !source.Whole() || p.Whole() == source.Whole() && !source.Direct() && p.Direct() {
				source = p
			}
		case p.Live:
			// One that has a room goes before a joiner. Among equals, the lowest id goes first.
			first := p.HasRoom && !l.HasRoom || p.HasRoom == l.HasRoom && p.ID < l.Self
			// One that we know only by report may have a room, or speak an older version.
			unmet := p.Link == nil && !l.Started
			wait = wait || patient && (p.Ready || first || unmet)
		default:
			// After a freeze, the links to those who were here may have to be made again.
			wait = wait || patient && (!l.Started || p.HeardSince(j.began)) && p.Listed && !p.Shut()
		}
	}
	// A second source would send it all again, down the same path.
	if source != nil && (!asking || l.Now-j.askedAt > mesh.Patience) {
		j.ask(source)
	}
	return wait
}

// hasAsked reports whether a round of this attempt is under way with a peer.
func (j *Joiner) hasAsked(p *mesh.Peer) bool {
	asked := j.Rounds.With(p).Asked
	return asked != 0 && asked >= j.tick
}

func (j *Joiner) ask(p *mesh.Peer) {
	j.askedAt = j.Saves.Local.Now
	j.Rounds.Ask(p, true)
}
