//go:build js && wasm

package main

import (
	"reflect"
	"slices"
	"syscall/js"

	"github.com/batonphys/baton/peer"
)

// transport is a game's own, written in JavaScript. The package wraps it so
// that none of its methods throws.
type transport struct {
	self  peer.ID
	wires js.Value
}

func (t *transport) Self() peer.ID { return t.self }

func (t *transport) Members(dst []peer.Member) []peer.Member {
	from, members := len(dst), t.wires.Call("members")
	for i := range members.Length() {
		m := peer.Member{Route: peer.Direct}
		if read(members.Index(i), reflect.ValueOf(&m).Elem(), 0) == nil && m.ID != 0 {
			dst = append(dst, m)
		}
	}
	if !slices.ContainsFunc(dst[from:], func(m peer.Member) bool { return m.ID == t.self }) {
		dst = append(dst, peer.Member{ID: t.self})
	}
	return dst
}

func (t *transport) Send(to peer.ID, packet []byte) error {
	t.wires.Call("send", to.String(), write(reflect.ValueOf(packet)))
	return nil
}

func (t *transport) Receive(buf []byte) (from peer.ID, n int, ok bool) {
	next := t.wires.Call("receive")
	if !next.Truthy() {
		return 0, 0, false
	}
	return peerOf(next.Get("from")), js.CopyBytesToGo(buf, next.Get("packet")), true
}

func (t *transport) Close() error {
	t.wires.Call("close")
	return nil
}

// peerOf returns nobody for what is not an id.
func peerOf(v js.Value) (id peer.ID) {
	_ = read(v, reflect.ValueOf(&id).Elem(), 0)
	return id
}
