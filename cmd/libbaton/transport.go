package main

// #include "bridge.h"
import "C"

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/batonphys/baton/peer"
)

const maxWaitingPackets = 4096

type packet struct {
	peer peer.ID
	data []byte
}

// wires is a transport that the game fills and empties by polling.
type wires struct {
	self    peer.ID
	members []peer.Member
	in, out []packet
}

func (w *wires) Self() peer.ID { return w.self }

func (w *wires) Members(dst []peer.Member) []peer.Member {
	if !slices.ContainsFunc(w.members, func(m peer.Member) bool { return m.ID == w.self }) {
		dst = append(dst, peer.Member{ID: w.self})
	}
	return append(dst, w.members...)
}

func (w *wires) Send(to peer.ID, data []byte) error { return enqueue(&w.out, to, data) }

func (w *wires) Receive(buf []byte) (peer.ID, int, bool) {
	if len(w.in) == 0 {
		return 0, 0, false
	}
	p := w.in[0]
	w.in = w.in[1:]
	return p.peer, copy(buf, p.data), true
}

func (w *wires) Close() error { return nil }

func enqueue(queue *[]packet, id peer.ID, data []byte) error {
	if len(*queue) >= maxWaitingPackets {
		return fmt.Errorf("%w: %d packets are waiting", peer.ErrQueueFull, len(*queue))
	}
	*queue = append(*queue, packet{id, bytes.Clone(data)})
	return nil
}

func withWires(h C.BatonRoom, f func(*room) error) C.BatonResult {
	return withRoom(h, func(r *room) error {
		if r.wires == nil {
			refuse(peer.ErrInvalid, "this call is for a room from baton_new")
		}
		return f(r)
	})
}

//export baton_new
func baton_new(self C.BatonPeerId, config *C.InConfig, engine *C.InPhysicsConfig, out *C.BatonRoom) C.BatonResult {
	return guard(func() error {
		*need(out, "room") = 0
		r := &room{cancel: func() {}, wires: &wires{self: peer.ID(self)}}
		opened, err := peer.New(r.wires, r.goConfig(config))
		if err != nil {
			return err
		}
		if err = r.start(opened, goPhysicsConfig(engine)); err == nil {
			*out = register(r)
		}
		return err
	})
}

//export baton_set_members
func baton_set_members(h C.BatonRoom, members *C.InMember, count C.size_t) C.BatonResult {
	return withWires(h, func(r *room) error {
		if count > peer.MaxPeers {
			refuse(peer.ErrLimit, "%d members; a room holds %d", count, peer.MaxPeers)
		}
		var all []peer.Member
		for _, m := range items(members, count, "members") {
			unused(m.reserved[:], "member")
			id := peer.ID(m.id)
			if id == 0 || slices.ContainsFunc(all, func(other peer.Member) bool { return other.ID == id }) {
				refuse(peer.ErrInvalid, "the member id %v is zero, or is given twice", id)
			}
			all = append(all, peer.Member{
				ID: id, Name: string(borrow(m.name, "name")), Referee: bool(m.referee), Route: small[peer.Route](m.route, "route"),
			})
		}
		r.wires.members = all
		return nil
	})
}

//export baton_deliver
func baton_deliver(h C.BatonRoom, from C.BatonPeerId, data C.BatonBytes) C.BatonResult {
	return withWires(h, func(r *room) error {
		if data.size > peer.MaxPacket {
			refuse(peer.ErrInvalid, "a packet of %d bytes; none has more than %d", data.size, peer.MaxPacket)
		}
		return enqueue(&r.wires.in, peer.ID(from), borrow(data, "packet"))
	})
}

//export baton_outgoing
func baton_outgoing(h C.BatonRoom, out *C.BatonPacket, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withWires(h, func(r *room) error {
		a := r.lent[forOutgoing].reset()
		return drain(listOf(out, capacity, count), &r.wires.out, nothingMore, func(p *packet) C.BatonPacket {
			return C.BatonPacket{peer: C.BatonPeerId(p.peer), data: lend(a, p.data)}
		})
	})
}

//export baton_leave
func baton_leave(h C.BatonRoom) C.BatonResult { return withWires(h, (*room).Close) }
