package replica

import "time"

// joinPatience is how long a joiner waits for a member that it cannot reach
// before it starts alone, and for one source before it also asks another.
const joinPatience = 5 * time.Second

// joining is the state of catching up with the room, at the start or after a freeze.
type joining struct {
	ready       bool // we may write
	started     bool // we have been ready, so we draw
	newScene    bool // the game has yet to be told of it
	loadedEarly bool // we loaded a save before we had heard from the room
	// The present attempt began at joinTick, and last asked someone at joinAsked.
	joinTick  uint64
	joinBegan time.Duration
	joinAsked time.Duration
	caughtUp  *remote // who completed a round for it
}

// Ready reports whether we are in step with the room.
func (r *Replica) Ready() bool { return r.ready && !r.closed && !r.kicked }

// hasRoom reports whether we bring a room, as after a freeze or with a save.
func (j *joining) hasRoom() bool { return j.started || j.loadedEarly }

// thaw begins catching up after our own ticks paused for so long that the
// others will have given us up. It says nothing of them, so none is suspected.
func (r *Replica) thaw() {
	for _, p := range r.remotes {
		if p.live {
			p.advanced, p.direct, p.hearsAt = r.now, p.direct+r.elapsed, r.now
		}
		p.created += r.elapsed
	}
	r.beginJoin()
}

func (r *Replica) beginJoin() {
	r.ready, r.caughtUp = false, nil
	r.joinTick, r.joinBegan = r.tick, r.now
	r.settleAll()
}

// join becomes ready once a repair round completes, or nobody can give one.
func (r *Replica) join() {
	if r.ready {
		return
	}
	if r.caughtUp == nil && r.awaitRoom() {
		return
	}
	r.setClock(r.caughtUp)
	r.becomeReady()
}

func (r *Replica) becomeReady() {
	r.ready, r.started, r.loadedEarly = true, true, false
	if r.newScene {
		r.newScene = false
		r.Emit(Event{Kind: SceneChanged, Peer: r.scene.By, Key: r.Scene()})
	}
	for _, o := range r.slots {
		if o == nil {
			continue
		}
		// What still names us, and was moving, goes on under an adoption of our
		// own. A real heir's outranks it, so the object is never rewound.
		if o.exists && o.rec.Owner() == r.self {
			o.asleep = o.rec.Resting
			if !o.rec.Resting && !o.is(Pinned) {
				o.rec.Record = o.rec.Adopt(r.self, 0, r.writeTick())
			}
			o.rec.Held, o.rec.Anchor = false, 0
		}
	}
	r.settleAll()
	r.Emit(Event{Kind: Ready, Peer: r.self})
}

// awaitRoom asks a ready peer for the room, and reports whether to wait.
func (r *Replica) awaitRoom() bool {
	var source *remote
	asking, wait := false, false
	patient := r.now-r.joinBegan < joinPatience
	for _, p := range r.remotes {
		switch {
		case p.live && p.ready && p.link != nil:
			wait = true
			if p.asked != 0 && p.asked >= r.joinTick {
				asking = true
			} else if source == nil || source.via != source && p.via == p {
				source = p
			}
		case p.live:
			// One that has a room goes before a joiner. Among equals, the lowest id
			// goes first.
			first := p.hasRoom && !r.hasRoom() || p.hasRoom == r.hasRoom() && p.id < r.self
			wait = wait || patient && (p.ready || first)
		default:
			wait = wait || patient && !r.started && p.listed && !p.gone && !p.incompatible
		}
	}
	if source != nil && (!asking || r.now-r.joinAsked > joinPatience) {
		r.joinAsked = r.now
		r.ask(source, true)
	}
	return wait
}
