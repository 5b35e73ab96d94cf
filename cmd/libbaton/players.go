package main

// #include "bridge.h"
import "C"

import "github.com/batonphys/baton/peer"

func cMember(a *arena, m peer.Member) C.BatonMember {
	return C.BatonMember{id: C.BatonPeer(m.ID), name: lend(a, m.Name), route: C.uint32_t(m.Route), referee: C.bool(m.Referee)}
}

//export baton_member
func baton_member(h C.BatonSession, id C.BatonPeer, out *C.BatonMember) C.BatonResult {
	return withSession(h, func(s *session) error {
		put(need(out, "member"), cMember(s.lent[forMember].reset(), s.Member(peer.ID(id))))
		return nil
	})
}

//export baton_links
func baton_links(h C.BatonSession, out *C.BatonLink, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withSession(h, func(s *session) error {
		a := s.lent[forLinks].reset()
		s.links = s.Links(s.links[:0])
		return give(listOf(out, capacity, count), s.links, func(l *peer.Link) C.BatonLink {
			return C.BatonLink{
				member:     cMember(a, peer.Member{ID: l.Peer, Name: l.Name, Referee: l.Referee, Route: l.Route}),
				round_trip: cSeconds(l.RoundTrip), buffer: cSeconds(l.Buffer), drawn: cSeconds(l.Drawn), loss: C.float(l.Loss),
				send_rate: C.int32_t(l.SendRate), receive_rate: C.int32_t(l.ReceiveRate), allowed: C.int32_t(l.Allowed),
				backlog: C.int32_t(l.Backlog),
			}
		})
	})
}

//export baton_set_viewpoint
func baton_set_viewpoint(h C.BatonSession, position C.BatonVec3, radius C.float) C.BatonResult {
	return withSession(h, func(s *session) error { return s.SetViewpoint(goVec(position), float32(radius)) })
}

//export baton_set_avatar
func baton_set_avatar(h C.BatonSession, a *C.InAvatar) C.BatonResult {
	return withSession(h, func(s *session) error {
		unused(need(a, "avatar").reserved[:], "avatar")
		return s.actor.SetAvatar(peer.Avatar{Head: goPose(&a.head), Left: goPose(&a.left), Right: goPose(&a.right)})
	})
}

//export baton_avatars
func baton_avatars(h C.BatonSession, displayTime C.double, out *C.BatonAvatar, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withSession(h, func(s *session) error {
		s.avatars = s.Avatars(goTime(displayTime), s.avatars[:0])
		return give(listOf(out, capacity, count), s.avatars, func(a *peer.AvatarView) C.BatonAvatar {
			return C.BatonAvatar{peer: C.BatonPeer(a.Peer), head: cPose(a.Head), left: cPose(a.Left), right: cPose(a.Right)}
		})
	})
}

//export baton_updates
func baton_updates(h C.BatonSession, out *C.BatonUpdate, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withSession(h, func(s *session) error {
		return give(listOf(out, capacity, count), s.updates, func(u *peer.Update) C.BatonUpdate {
			return C.BatonUpdate{
				peer: C.BatonPeer(u.Peer), object: cObject(u.Object), previous: cState(u.Previous), state: cState(u.State),
				held: C.bool(u.Held), teleported: C.bool(u.Teleported),
			}
		})
	})
}

//export baton_kick
func baton_kick(h C.BatonSession, id C.BatonPeer) C.BatonResult {
	return withSession(h, func(s *session) error { return s.Kick(peer.ID(id)) })
}

//export baton_preside
func baton_preside(h C.BatonSession, term C.uint64_t) C.BatonResult {
	return withSession(h, func(s *session) error { return s.Preside(uint64(term)) })
}
