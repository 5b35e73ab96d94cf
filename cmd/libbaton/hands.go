package main

// #include "bridge.h"
import "C"

import (
	"slices"

	"github.com/batonphys/baton/peer"
)

// hand is what a BatonHand names.
type hand struct {
	*peer.Hand
	room *room
}

func (r *room) addHand(h *peer.Hand) C.BatonHand {
	handle := register(&hand{h, r})
	r.hands[handle] = true
	return handle
}

func withHand(handle C.BatonHand, f func(*hand) error) C.BatonResult {
	return guard(func() error {
		h := lookup[hand](handle, "hand")
		return h.room.use(func(*room) error { return f(h) })
	})
}

//export baton_new_hand
func baton_new_hand(h C.BatonRoom, out *C.BatonHand) C.BatonResult {
	return withWorld(h, func(r *room) error {
		need(out, "hand")
		*out = r.addHand(r.world.NewHand())
		return nil
	})
}

//export baton_hands
func baton_hands(h C.BatonRoom, left, right *C.BatonHand) C.BatonResult {
	return withWorld(h, func(r *room) error {
		if r.avatarHands[0] == 0 {
			l, h := r.world.Hands()
			r.avatarHands = [2]C.BatonHand{r.addHand(l), r.addHand(h)}
		}
		*need(left, "left"), *need(right, "right") = r.avatarHands[0], r.avatarHands[1]
		return nil
	})
}

//export baton_set_capsule
func baton_set_capsule(h C.BatonRoom, radius, height C.float) C.BatonResult {
	return withWorld(h, func(r *room) error { return r.world.SetCapsule(float32(radius), float32(height)) })
}

//export baton_hand_move
func baton_hand_move(handle C.BatonHand, pose *C.InPose) C.BatonResult {
	return withHand(handle, func(h *hand) error { return h.Move(goPose(pose)) })
}

//export baton_hand_grab
func baton_hand_grab(handle C.BatonHand, o C.BatonObjectId) C.BatonResult {
	return withHand(handle, func(h *hand) error { return h.Grab(goObject(o)) })
}

//export baton_hand_holding
func baton_hand_holding(handle C.BatonHand, out *C.BatonObjectId) C.BatonResult {
	return withHand(handle, func(h *hand) error {
		o, _ := h.Holding()
		*need(out, "object") = cObject(o)
		return nil
	})
}

//export baton_hand_release
func baton_hand_release(handle C.BatonHand) C.BatonResult { return withHand(handle, (*hand).Release) }

//export baton_hand_throw
func baton_hand_throw(handle C.BatonHand, velocity, spin C.BatonVec3) C.BatonResult {
	return withHand(handle, func(h *hand) error { return h.Throw(goVec(velocity), goVec(spin)) })
}

//export baton_hand_set_strength
func baton_hand_set_strength(handle C.BatonHand, force, torque C.float) C.BatonResult {
	return withHand(handle, func(h *hand) error { return h.SetStrength(float32(force), float32(torque)) })
}

//export baton_hand_close
func baton_hand_close(handle C.BatonHand) C.BatonResult {
	return withHand(handle, func(h *hand) error {
		if slices.Contains(h.room.avatarHands[:], handle) {
			refuse(peer.ErrInvalid, "an avatar's hands close with their world")
		}
		unregister[hand](handle, "hand").Close()
		delete(h.room.hands, handle)
		return nil
	})
}
