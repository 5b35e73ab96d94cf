package main

// #include "bridge.h"
import "C"

import "github.com/batonphys/baton/peer"

func cMember(a *arena, m peer.Member) C.BatonMember {
	return C.BatonMember{id: C.BatonPeerId(m.ID), name: lend(a, m.Name), route: C.uint32_t(m.Route), referee: C.bool(m.Referee)}
}

//export baton_member
func baton_member(h C.BatonRoom, id C.BatonPeerId, out *C.BatonMember) C.BatonResult {
	return withRoom(h, func(r *room) error {
		put(need(out, "member"), cMember(r.lent[forMember].reset(), r.Member(peer.ID(id))))
		return nil
	})
}

//export baton_members
func baton_members(h C.BatonRoom, out *C.BatonMember, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withRoom(h, func(r *room) error {
		a := r.lent[forMembers].reset()
		r.members = r.Members(r.members[:0])
		return give(listOf(out, capacity, count), r.members, func(m *peer.Member) C.BatonMember { return cMember(a, *m) })
	})
}

//export baton_links
func baton_links(h C.BatonRoom, out *C.BatonLink, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withRoom(h, func(r *room) error {
		a := r.lent[forLinks].reset()
		r.links = r.Links(r.links[:0])
		return give(listOf(out, capacity, count), r.links, func(l *peer.Link) C.BatonLink {
			return C.BatonLink{
				peer: C.BatonPeerId(l.Peer), name: lend(a, l.Name), referee: C.bool(l.Referee), route: C.uint32_t(l.Route),
				round_trip: cSeconds(l.RoundTrip), buffer: cSeconds(l.Buffer), drawn: cSeconds(l.Drawn), loss: C.float(l.Loss),
				send_rate: C.int32_t(l.SendRate), receive_rate: C.int32_t(l.ReceiveRate), allowed: C.int32_t(l.Allowed),
				backlog: C.int32_t(l.Backlog), unsent: C.int32_t(l.Unsent),
			}
		})
	})
}

//export baton_set_viewpoint
func baton_set_viewpoint(h C.BatonRoom, position C.BatonVec3, radius C.float) C.BatonResult {
	return withRoom(h, func(r *room) error { return r.SetViewpoint(goVec(position), float32(radius)) })
}

//export baton_set_avatar
func baton_set_avatar(h C.BatonRoom, a *C.InAvatar) C.BatonResult {
	return withRoom(h, func(r *room) error {
		unused(need(a, "avatar").reserved[:], "avatar")
		return r.SetAvatar(peer.Avatar{Head: goPose(&a.head), Left: goPose(&a.left), Right: goPose(&a.right)})
	})
}

//export baton_avatars
func baton_avatars(h C.BatonRoom, displayTime C.double, out *C.BatonAvatar, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withRoom(h, func(r *room) error {
		r.avatars = r.Avatars(goTime(displayTime), r.avatars[:0])
		return give(listOf(out, capacity, count), r.avatars, func(a *peer.Avatar) C.BatonAvatar {
			return C.BatonAvatar{peer: C.BatonPeerId(a.Peer), head: cPose(a.Head), left: cPose(a.Left), right: cPose(a.Right)}
		})
	})
}

//export baton_state_updates
func baton_state_updates(h C.BatonRoom, out *C.BatonStateUpdate, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withRoom(h, func(r *room) error {
		return give(listOf(out, capacity, count), r.updates, func(u *peer.StateUpdate) C.BatonStateUpdate {
			return C.BatonStateUpdate{
				peer: C.BatonPeerId(u.Peer), object: cObject(u.Object), previous: cState(u.Previous), state: cState(u.State),
				held: C.bool(u.Held), teleported: C.bool(u.Teleported),
			}
		})
	})
}

//export baton_kick
func baton_kick(h C.BatonRoom, id C.BatonPeerId) C.BatonResult {
	return withRoom(h, func(r *room) error { return r.Kick(peer.ID(id)) })
}

//export baton_preside
func baton_preside(h C.BatonRoom, term C.uint64_t) C.BatonResult {
	return withRoom(h, func(r *room) error { return r.Preside(uint64(term)) })
}
