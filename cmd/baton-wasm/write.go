//go:build js && wasm

package main

import (
	"fmt"
	"reflect"
	"syscall/js"
	"time"

	"github.com/batonphys/baton/peer"
)

// write returns v in a form that js.ValueOf takes. An id that names nothing is null.
func write(v reflect.Value) any {
	if !v.IsValid() || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil() {
		return nil
	}
	if n, ok := named[v.Type()]; ok {
		return n.write(v.Uint())
	}
	switch x := v.Interface().(type) {
	case js.Value:
		return x
	case table:
		return x.register()
	case slow:
		return x.promise()
	case error:
		return failure(x)
	case time.Duration:
		return float64(x) / float64(time.Millisecond)
	case []byte:
		if x == nil {
			return nil
		}
		array := uint8Array.New(len(x))
		js.CopyBytesToJS(array, x)
		return array
	case map[string]string:
		// Another player chose the keys, and to assign __proto__ would lose it.
		var entries []any
		for key, value := range x {
			entries = append(entries, []any{key, value})
		}
		return object.Call("fromEntries", js.ValueOf(entries).Call("sort"))
	case *peer.Hand:
		return hand{x}.table().register()
	case reflect.Value:
		return write(x)
	case peer.ObjectID:
		if x == (peer.ObjectID{}) {
			return nil
		}
		return x.String()
	}
	return writePlain(v)
}

func (n naming) write(value uint64) any {
	if n.id && value != 0 {
		return fmt.Sprintf("%016x", value)
	}
	var set []any
	for _, c := range n.values {
		if n.flags && value&c.value != 0 {
			set = append(set, c.name)
		} else if !n.flags && value == c.value {
			return c.name
		}
	}
	if n.flags {
		return set
	}
	return nil
}

func writePlain(v reflect.Value) any {
	switch {
	case v.CanFloat():
		return v.Float()
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	}
	switch v.Kind() {
	case reflect.Bool:
		return v.Bool()
	case reflect.String:
		return v.String()
	case reflect.Pointer:
		return write(v.Elem())
	case reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = write(v.Index(i))
		}
		return items
	}
	fields := object.New()
	for _, f := range fieldsOf(v.Type()) {
		fields.Set(f.name, write(v.FieldByIndex(f.index)))
	}
	return fields
}
