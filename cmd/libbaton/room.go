package main

// #include "bridge.h"
// typedef const BatonPair const_BatonPair;
import "C"

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// visit is what a BatonRoom names.
type visit struct {
	cancel  context.CancelFunc // stops the joining
	joining sync.WaitGroup
	engine  *physics.Config // nil if the game has its own

	mu       sync.Mutex
	unusable error // while joining, after failing to, after a panic, and once closed
	session  *peer.Session
	world    *peer.World // nil if the game has its own engine
	wires    *wires      // nil after baton_join

	lists       lists
	lent        arenas
	property    arena              // for baton_get
	updates     []peer.StateUpdate // what the last tick or update brought
	hands       map[handHandle]bool
	avatarHands [2]handHandle
	localJoints map[physics.JointID]bool
}

func newVisit(config *peer.Config, engine *physics.Config) *visit {
	if engine != nil { // A bad config must not show up in the room, even for a moment.
		if _, err := physics.NewWorld(*engine); err != nil {
			panic(refusal{err})
		}
	}
	v := &visit{cancel: func() {}, engine: engine, hands: map[handHandle]bool{}, localJoints: map[physics.JointID]bool{}}
	if config.Limits.Rule != nil { // Nothing may call back, so the game judges these after the tick.
		config.Limits.Rule = func(u peer.StateUpdate) error {
			v.updates = append(v.updates, u)
			return nil
		}
	}
	return v
}

// start takes over a new session, and with an engine's config makes it a world.
func (v *visit) start(joined *peer.Session, err error) error {
	if v.session = joined; err == nil && v.engine != nil {
		if v.world, err = peer.NewWorld(joined, *v.engine); err != nil {
			return errors.Join(err, joined.Close())
		}
	}
	return err
}

func (library) Join(url string, config peer.Config, engine *physics.Config) roomHandle {
	return enter(config, engine, func(ctx context.Context, config peer.Config) (*peer.Session, error) {
		return peer.Join(ctx, url, config)
	})
}

// enter starts on one of the ways into a room.
func enter(config peer.Config, engine *physics.Config, way func(context.Context, peer.Config) (*peer.Session, error)) roomHandle {
	v := newVisit(&config, engine)
	ctx, cancel := context.WithCancel(context.Background())
	v.cancel, v.unusable = cancel, errJoining
	v.joining.Go(func() {
		err := attempt(func() error { return v.start(way(ctx, config)) })
		v.mu.Lock()
		defer v.mu.Unlock()
		v.unusable = err
	})
	return roomHandle(register(v))
}

// JoinStatus has nothing to do: every call returns why a room cannot be used.
func (room) JoinStatus() {}

func (library) Close(h roomHandle) error {
	v := unregister[visit](h, "room")
	v.cancel()
	v.joining.Wait()
	v.mu.Lock()
	defer v.mu.Unlock()
	v.unusable = fmt.Errorf("%w: room %d is closed", errStale, h)
	for hand := range v.hands {
		handles.Delete(uint64(hand))
	}
	for _, a := range append(v.lent[:], v.property) {
		a.shrink(0)
	}
	if v.session == nil {
		return nil
	}
	return v.session.Close()
}

type status struct {
	Self, Referee  peer.ID
	Term           uint64
	Now            time.Duration
	TickRate       int
	Protocol       int
	Ready, Flushed bool
	Progress       float32
}

func (r room) Status() status {
	referee, term := r.Referee()
	return status{r.Self(), referee, term, r.Now(), r.TickRate(), r.Protocol(), r.Ready(), r.Flushed(), r.Progress()}
}

func (r room) SetCapsule(radius, height float32) error {
	if r.world != nil {
		return r.world.SetCapsule(radius, height)
	}
	return r.session.SetCapsule(radius, height)
}

func (r room) StateUpdates() []peer.StateUpdate { return r.updates }

// Tick forgets what short buffers left of the last step, which would be taken for this one's.
func (s session) Tick(now time.Time) {
	s.updates = s.updates[:0]
	empty(&s.lists.contacts_out)
	empty(&s.lists.grips_out)
	empty(&s.lists.impacts_out)
	s.Session.Tick(now)
}

// Unlike other lists, this one may go unasked for, and adds to what a short buffer left.
//
//export baton_contacts
func baton_contacts(h C.BatonRoom, pairs *C.const_BatonPair, pairCount C.size_t, out *C.BatonObjectId, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withSession(roomHandle(h), func(s session) error {
		near, taken := &s.lists.contacts_pairs, &s.lists.contacts_out
		*near = gather((*near)[:0], items(pairs, pairCount, "pairs"), goPair)
		if count == nil {
			*taken = s.Contacts(*near, *taken)
		} else {
			to := listOf(out, capacity, count)
			*taken = s.Contacts(*near, *taken)
			give(to, *taken, func(o peer.ObjectID) C.BatonObjectId { return cObjectId(nil, o) })
		}
		empty(taken)
		return nil
	})
}
