package main

// #include "bridge.h"
import "C"

import (
	"bytes"
	"math"
	"unicode/utf8"
	"unsafe"

	"github.com/batonphys/baton/peer"
)

func goScope(p *C.BatonScope) peer.Scope {
	scope := optional(p)
	return peer.Scope{Object: goObject(scope.object), Peer: peer.ID(scope.peer)}
}

//export baton_set
func baton_set(h C.BatonRoom, whose *C.InScope, name *C.InChar, v *C.InValue) C.BatonResult {
	return withRoom(h, func(r *room) error {
		unused(need(v, "value").reserved[:], "value")
		scope, key := goScope(whose), text(name, "key")
		switch v.kind {
		case C.BATON_VALUE_NONE:
			return r.SetProperty(scope, key, nil)
		case C.BATON_VALUE_BOOL:
			return peer.Set(r, scope, key, v.integer != 0)
		case C.BATON_VALUE_INTEGER:
			return peer.Set(r, scope, key, int64(v.integer))
		case C.BATON_VALUE_NUMBER:
			return peer.Set(r, scope, key, float64(v.number))
		case C.BATON_VALUE_TEXT:
			if !utf8.Valid(borrow(v.bytes, "bytes")) {
				refuse(peer.ErrInvalid, "the text for %q is not UTF-8; use BATON_VALUE_BYTES", key)
			}
			return peer.Set(r, scope, key, string(borrow(v.bytes, "bytes")))
		case C.BATON_VALUE_BYTES:
			// A nil slice would be encoded as null.
			return peer.Set(r, scope, key, append([]byte{}, borrow(v.bytes, "bytes")...))
		case C.BATON_VALUE_CBOR:
		default:
			refuse(peer.ErrInvalid, "the value's kind is %d", v.kind)
		}
		return r.SetProperty(scope, key, copyIn(v.bytes, "bytes"))
	})
}

//export baton_get
func baton_get(h C.BatonRoom, scope *C.InScope, key *C.InChar, out *C.BatonValue) C.BatonResult {
	return withRoom(h, func(r *room) error {
		data := r.Property(goScope(scope), text(key, "key"))
		return decode(lend(r.lent[forGet].reset(), data), out)
	})
}

//export baton_properties
func baton_properties(h C.BatonRoom, scope *C.InScope, out *C.BatonBytes, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withRoom(h, func(r *room) error {
		a := r.lent[forProperties].reset()
		return give(listOf(out, capacity, count), r.Properties(goScope(scope), nil), func(key *string) C.BatonBytes { return lend(a, *key) })
	})
}

//export baton_decode
func baton_decode(cbor C.BatonBytes, out *C.BatonValue) C.BatonResult {
	return guard(func() error { return decode(cbor, out) })
}

// opaque takes any well-formed CBOR.
type opaque struct{}

func (*opaque) UnmarshalCBOR([]byte) error { return nil }

func decode(cbor C.BatonBytes, out *C.BatonValue) error {
	put(need(out, "value"), C.BatonValue{bytes: cbor})
	data := borrow(cbor, "cbor")
	if _, err := peer.Decode[opaque](data); err != nil || len(data) == 0 {
		return err
	}
	out.kind = C.BATON_VALUE_CBOR
	// A string's content ends its encoding, unless it was sent in pieces.
	tail := func(kind C.uint32_t, content []byte) {
		if bytes.HasSuffix(data, content) {
			start := unsafe.Add(unsafe.Pointer(cbor.data), len(data)-len(content))
			out.kind, out.bytes = kind, C.BatonBytes{data: (*C.char)(start), size: C.size_t(len(content))}
		}
	}
	integer := func(kind C.uint32_t, n int64) { out.kind, out.integer, out.number = kind, C.int64_t(n), C.double(n) }
	value, _ := peer.Decode[any](data) // what Go cannot hold stays CBOR
	switch v := value.(type) {
	case bool:
		if integer(C.BATON_VALUE_BOOL, 0); v {
			integer(C.BATON_VALUE_BOOL, 1)
		}
	case int64:
		integer(C.BATON_VALUE_INTEGER, v)
	case uint64:
		if v <= math.MaxInt64 {
			integer(C.BATON_VALUE_INTEGER, int64(v))
		}
	case float64:
		out.kind, out.number = C.BATON_VALUE_NUMBER, C.double(v)
	case string:
		tail(C.BATON_VALUE_TEXT, []byte(v))
	case []byte:
		tail(C.BATON_VALUE_BYTES, v)
	}
	return nil
}
