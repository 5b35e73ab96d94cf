package main

// #include "bridge.h"
import "C"

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

const maxWaitingPackets = 4096

// A mesh has up to maxWatchers beside its players. maxWithHubs leaves room for the 256 players and
// 64 watchers of a hub, for standbys, and for those who are leaving.
const maxWatchers, maxWithHubs = 8, 364

type packet struct {
	Peer peer.ID
	Data []byte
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
	return p.Peer, copy(buf, p.Data), true
}

func (w *wires) Close() error { return nil }

func enqueue(queue *[]packet, id peer.ID, data []byte) error {
	if len(*queue) >= maxWaitingPackets {
		return fmt.Errorf("%w: %d packets are waiting", peer.ErrQueueFull, len(*queue))
	}
	*queue = append(*queue, packet{id, bytes.Clone(data)})
	return nil
}

func (library) New(self peer.ID, config peer.Config, engine *physics.Config) (roomHandle, error) {
	v := newVisit(&config, engine)
	v.wires = &wires{self: self}
	if err := v.start(peer.New(v.wires, config)); err != nil {
		return 0, err
	}
	return roomHandle(register(v)), nil
}

func (r wired) SetMembers(members []peer.Member) {
	most := peer.MaxPeers
	for _, m := range members {
		if m.Watcher && most < peer.MaxPeers+maxWatchers {
			most++
		}
	}
	if slices.ContainsFunc(members, func(m peer.Member) bool { return m.Hub }) {
		most = maxWithHubs
	}
	if len(members) > most {
		refuse(peer.ErrLimit, "%d members; a room holds %d", len(members), most)
	}
	for i, m := range members {
		if m.ID == 0 || slices.ContainsFunc(members[:i], func(other peer.Member) bool { return other.ID == m.ID }) {
			refuse(peer.ErrInvalid, "the member id %v is zero, or is given twice", m.ID)
		}
	}
	r.wires.members = slices.Clone(members)
}

func (r wired) Deliver(from peer.ID, data rawBytes) error {
	if data.size > peer.MaxPacket {
		refuse(peer.ErrInvalid, "a packet of %d bytes; none has more than %d", data.size, peer.MaxPacket)
	}
	return enqueue(&r.wires.in, from, borrow(C.BatonBytes(data), "packet"))
}

func (r wired) Outgoing(dst []packet) []packet {
	defer empty(&r.wires.out)
	return append(dst, r.wires.out...)
}

func (r wired) Leave() error { return r.session.Close() }
