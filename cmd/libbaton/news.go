package main

// #include "bridge.h"
import "C"

import "github.com/batonphys/baton/peer"

//export baton_events
func baton_events(h C.BatonRoom, out *C.BatonEvent, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withRoom(h, func(r *room) error {
		a := r.lent[forEvents].reset()
		return drain(listOf(out, capacity, count), &r.events, r.Events, func(e *peer.Event) C.BatonEvent {
			message := ""
			if e.Err != nil {
				message = e.Err.Error()
			}
			return C.BatonEvent{
				kind: C.uint32_t(e.Kind), error: codeOf(e.Err), peer: C.BatonPeerId(e.Peer), object: cObject(e.Object),
				key: lend(a, e.Key), value: lend(a, e.Value), old: lend(a, e.Old), message: lend(a, message),
			}
		})
	})
}

//export baton_announce
func baton_announce(h C.BatonRoom, key *C.InChar, value C.BatonBytes, witness C.BatonObjectId) C.BatonResult {
	return withRoom(h, func(r *room) error { return r.Announce(text(key, "key"), copyIn(value, "value"), goObject(witness)) })
}

func cFact(a *arena, f *peer.Fact) C.BatonFact {
	return C.BatonFact{key: lend(a, f.Key), value: lend(a, f.Value), peer: C.BatonPeerId(f.Peer), at: cSeconds(f.At)}
}

//export baton_fact
func baton_fact(h C.BatonRoom, key *C.InChar, out *C.BatonFact) C.BatonResult {
	return withRoom(h, func(r *room) error {
		f, ok := r.Fact(text(key, "key"))
		if put(need(out, "fact"), cFact(r.lent[forFact].reset(), &f)); !ok {
			refuse(peer.ErrNotFound, "the room has no such fact")
		}
		return nil
	})
}

//export baton_facts
func baton_facts(h C.BatonRoom, out *C.BatonFact, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withRoom(h, func(r *room) error {
		a := r.lent[forFacts].reset()
		return give(listOf(out, capacity, count), r.Facts(nil), func(f *peer.Fact) C.BatonFact { return cFact(a, f) })
	})
}

//export baton_send
func baton_send(h C.BatonRoom, m *C.InMessage) C.BatonResult {
	return withRoom(h, func(r *room) error {
		unused(need(m, "message").reserved[:], "message")
		return r.Send(peer.Message{
			To: peer.ID(m.to), Object: goObject(m.object), Unreliable: bool(m.unreliable),
			Topic: string(borrow(m.topic, "topic")), Data: copyIn(m.data, "data"),
		})
	})
}

//export baton_messages
func baton_messages(h C.BatonRoom, out *C.BatonMessage, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withRoom(h, func(r *room) error {
		a := r.lent[forMessages].reset()
		return drain(listOf(out, capacity, count), &r.messages, r.Messages, func(m *peer.Message) C.BatonMessage {
			return C.BatonMessage{
				to: C.BatonPeerId(m.To), object: cObject(m.Object), topic: lend(a, m.Topic), data: lend(a, m.Data),
				from: C.BatonPeerId(m.From), time: cSeconds(m.Time), unreliable: C.bool(m.Unreliable),
			}
		})
	})
}

//export baton_set_cooldown
func baton_set_cooldown(h C.BatonRoom, topic *C.InChar, seconds C.double) C.BatonResult {
	return withRoom(h, func(r *room) error { return r.SetCooldown(text(topic, "topic"), goDuration(seconds)) })
}
