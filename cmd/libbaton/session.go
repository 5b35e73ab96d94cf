package main

// #include "bridge.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// The functions that lend memory. Each has an arena of its own.
const (
	forLinks = iota
	forMember
	forMembers
	forOutgoing
	forDescribe
	forEvents
	forGet
	forProperties
	forFact
	forFacts
	forMessages
	forScene
	lenders
)

// session is what a BatonRoom names.
type session struct {
	cancel  context.CancelFunc // stops the joining
	joining sync.WaitGroup

	mu       sync.Mutex
	unusable error // while joining, after failing to, after a panic, and once closed
	*peer.Session
	world *peer.World // nil if the game has its own engine
	wires *wires      // nil after baton_join

	lent        [lenders]arena
	hands       map[C.BatonHand]bool
	avatarHands [2]C.BatonHand
	localJoints map[physics.JointID]bool

	// What waits for a buffer that is long enough.
	events   []peer.Event
	messages []peer.Message
	changes  []peer.Change
	taken    []peer.ObjectID
	// What the last tick or update brought.
	updates  []peer.StateUpdate
	contacts []physics.ContactEvent
	// Scratch space.
	views   []peer.View
	avatars []peer.Avatar
	links   []peer.Link
	members []peer.Member
	sweeps  []peer.Sweep
	pairs   []peer.Pair
	motions []peer.Motion
	bodies  []physics.BodyID
}

// start takes over a new session, and with an engine's config makes it a world.
func (s *session) start(joined *peer.Session, engine *physics.Config) error {
	s.Session = joined
	if engine == nil {
		return nil
	}
	w, err := peer.NewWorld(joined, *engine)
	if err != nil {
		return errors.Join(err, joined.Close())
	}
	s.world = w
	s.hands, s.localJoints = map[C.BatonHand]bool{}, map[physics.JointID]bool{}
	return nil
}

//export baton_join
func baton_join(url *C.InChar, config *C.InConfig, engine *C.InPhysicsConfig, out *C.BatonRoom) C.BatonResult {
	return guard(func() error {
		*need(out, "session") = 0
		s := &session{unusable: errJoining}
		url, config, engine := text(url, "url"), s.goConfig(config), goPhysicsConfig(engine)
		ctx, cancel := context.WithCancel(context.Background())
		s.cancel = cancel
		s.joining.Go(func() {
			err := attempt(func() error {
				joined, err := peer.Join(ctx, url, config)
				if err != nil {
					return err
				}
				return s.start(joined, engine)
			})
			s.mu.Lock()
			defer s.mu.Unlock()
			s.unusable = err
		})
		*out = register(s)
		return nil
	})
}

//export baton_join_status
func baton_join_status(h C.BatonRoom) C.BatonResult {
	return withSession(h, func(*session) error { return nil })
}

//export baton_close
func baton_close(h C.BatonRoom) C.BatonResult {
	return guard(func() error {
		s := unregister[session](h, "session")
		s.cancel()
		s.joining.Wait()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.unusable = fmt.Errorf("%w: session %d is closed", errStale, h)
		for hand := range s.hands {
			handles.Delete(hand)
		}
		for i := range s.lent {
			s.lent[i].shrink(0)
		}
		if s.Session == nil {
			return nil
		}
		return s.Close()
	})
}

//export baton_status
func baton_status(h C.BatonRoom, out *C.BatonStatus) C.BatonResult {
	return withSession(h, func(s *session) error {
		referee, term := s.Referee()
		*need(out, "status") = C.BatonStatus{
			self: C.BatonPeerId(s.Self()), referee: C.BatonPeerId(referee), term: C.uint64_t(term), now: cSeconds(s.Now()),
			tick_rate: C.int32_t(s.TickRate()), ready: C.bool(s.Ready()), flushed: C.bool(s.Flushed()),
		}
		return nil
	})
}

//export baton_stats
func baton_stats(h C.BatonRoom, out *C.BatonStats) C.BatonResult {
	return withSession(h, func(s *session) error {
		stats := s.Stats()
		*need(out, "stats") = C.BatonStats{
			objects: C.uint64_t(stats.Objects), ticks: C.uint64_t(stats.Ticks), transfers: C.uint64_t(stats.Transfers),
			contested_claims: C.uint64_t(stats.ContestedClaims), contested_grabs: C.uint64_t(stats.ContestedGrabs),
			damaged: C.uint64_t(stats.Damaged), refused: C.uint64_t(stats.Refused),
		}
		return nil
	})
}
