package main

// #include "bridge.h"
import "C"

import "github.com/batonphys/baton/peer"

//export baton_events
func baton_events(h C.BatonSession, out *C.BatonEvent, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withSession(h, func(s *session) error {
		a := s.lent[forEvents].reset()
		return drain(listOf(out, capacity, count), &s.events, s.Events, func(e *peer.Event) C.BatonEvent {
			message := ""
			if e.Err != nil {
				message = e.Err.Error()
			}
			return C.BatonEvent{
				kind: C.uint32_t(e.Kind), error: codeOf(e.Err), peer: C.BatonPeer(e.Peer), object: cObject(e.Object),
				key: lend(a, e.Key), value: lend(a, e.Value), old: lend(a, e.Old), message: lend(a, message),
			}
		})
	})
}

//export baton_announce
func baton_announce(h C.BatonSession, key *C.InChar, value C.BatonBytes, witness C.BatonObject) C.BatonResult {
	return withSession(h, func(s *session) error { return s.Announce(text(key, "key"), copyIn(value, "value"), goObject(witness)) })
}

//export baton_facts
func baton_facts(h C.BatonSession, out *C.BatonFact, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withSession(h, func(s *session) error {
		a := s.lent[forFacts].reset()
		return give(listOf(out, capacity, count), s.Facts(nil), func(f *peer.Fact) C.BatonFact {
			return C.BatonFact{key: lend(a, f.Key), value: lend(a, f.Value), peer: C.BatonPeer(f.Peer), at: cSeconds(f.At)}
		})
	})
}

//export baton_send
func baton_send(h C.BatonSession, m *C.InMessage) C.BatonResult {
	return withSession(h, func(s *session) error {
		unused(need(m, "message").reserved[:], "message")
		return s.Send(peer.Message{
			To: peer.ID(m.to), Object: goObject(m.object), Unreliable: bool(m.unreliable),
			Topic: string(borrow(m.topic, "topic")), Data: copyIn(m.data, "data"),
		})
	})
}

//export baton_unsent
func baton_unsent(h C.BatonSession, to C.BatonPeer, out *C.size_t) C.BatonResult {
	return withSession(h, func(s *session) error {
		*need(out, "bytes") = C.size_t(s.Unsent(peer.ID(to)))
		return nil
	})
}

//export baton_messages
func baton_messages(h C.BatonSession, out *C.BatonMessage, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withSession(h, func(s *session) error {
		a := s.lent[forMessages].reset()
		return drain(listOf(out, capacity, count), &s.messages, s.Messages, func(m *peer.Message) C.BatonMessage {
			return C.BatonMessage{
				to: C.BatonPeer(m.To), object: cObject(m.Object), topic: lend(a, m.Topic), data: lend(a, m.Data),
				from: C.BatonPeer(m.From), time: cSeconds(m.Time), unreliable: C.bool(m.Unreliable),
			}
		})
	})
}

//export baton_set_cooldown
func baton_set_cooldown(h C.BatonSession, topic *C.InChar, seconds C.double) C.BatonResult {
	return withSession(h, func(s *session) error { return s.SetCooldown(text(topic, "topic"), goDuration(seconds)) })
}
