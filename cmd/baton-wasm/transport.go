//go:build js && wasm

package main

import (
	"reflect"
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
	dst = append(dst, peer.Member{ID: t.self})
	others := t.wires.Call("peers")
	for i := range others.Length() {
		if id := peerOf(others.Index(i)); id != 0 && id != t.self {
			dst = append(dst, peer.Member{ID: id, Route: peer.Direct})
		}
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
