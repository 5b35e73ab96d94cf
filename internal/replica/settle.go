package replica

// settle brings all that follows from an object's record, and from who is
// alive, up to date. Events come from the difference, so they always alternate.
func (r *Replica) settle(o *object) {
	owner := o.rec.Owner()
	live := r.isLive(owner) && (!o.is(Pinned) || r.counts(o.rec.Version))
	exists := !o.dead && o.spec != nil && (live || !o.is(Personal))
	visible := exists && (r.started || o.visible)
	mine := visible && r.ready && live && owner == r.self
	appearing := visible && !o.visible

	r.charge(o)
	if exists != o.exists {
		o.exists = exists
		if exists {
			r.count++
		} else {
			r.count--
		}
	}
	if !exists && !o.dead && !o.isHidden {
		o.isHidden, o.hiddenAt = true, r.now
		r.hidden = append(r.hidden, o)
	}
	r.rehash(o)
	if exists && !live && !o.isOrphan {
		o.isOrphan = true
		r.orphans = append(r.orphans, orphan{o, r.now})
	}

	if o.mine && !mine {
		r.openHand(o, owner)
		o.mine = false
		o.drive = nil
		r.emitFor(o, Lost, owner)
		r.markChanged(o)
		if owner != r.self {
			r.stopSending(o)
		}
	}
	if visible != o.visible {
		o.visible, o.jumped = visible, true
		r.markChanged(o)
		kind := Spawned
		if !visible {
			kind = Despawned
			r.unfollow(o)
			// If it comes back, no update need come with it.
			o.shown = r.grid.Restore(o.rec.State)
		}
		r.emitFor(o, kind, owner)
		r.recount(o)
	}
	if o.is(Driven) {
		r.steer(o, appearing)
	}
	if len(r.entries.scopes) > 0 {
		r.settleScope(o.rec.ID)
	}
	if mine && !o.mine {
		o.mine = true
		r.activate(o)
		r.unfollow(o)
		r.markChanged(o)
		r.emitFor(o, Gained, owner)
	}
}

// recount notes that an object has appeared or gone.
func (r *Replica) recount(o *object) {
	if o.counted {
		r.seen--
	}
	if o.counted = o.visible && !o.is(Unseen); o.counted {
		r.seen++
	} else if o.visible {
		r.noteAvatar(o)
	}
}

func (r *Replica) settleAll() {
	r.settleScope(objectID{})
	r.settleScope(playerScope(r.self))
	for _, p := range r.remotes {
		r.settleScope(playerScope(p.id))
	}
	for _, o := range r.slots {
		if o != nil {
			r.settle(o)
		}
	}
}

// openHand empties our hand against the player's will.
func (r *Replica) openHand(o *object, taker peerID) {
	if o.inHand {
		o.inHand = false
		r.Emit(Event{Kind: Dropped, Object: o.rec.ID, Peer: taker})
	}
}
