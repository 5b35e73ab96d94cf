//go:build js && wasm

package main

import (
	"fmt"
	"reflect"
	"strings"
	"syscall/js"
	"time"

	"github.com/batonphys/baton/peer"
)

// write returns v in a form that js.ValueOf takes. An id that names nothing is null.
func write(v reflect.Value) any {
	if !v.IsValid() || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil() {
		return nil
	}
	switch t := v.Type(); {
	case isID(t) && v.IsZero(), t == reflect.TypeFor[peer.ObjectID]() && v.IsZero():
		return nil
	case isID(t):
		return fmt.Sprintf("%016x", v.Uint())
	case enums[t] != nil:
		for name, value := range enums[t] {
			if value == v.Uint() {
				return name
			}
		}
		return nil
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
	case peer.Policy:
		names := []any{}
		for _, p := range policies {
			if x&p.flag != 0 {
				names = append(names, p.name)
			}
		}
		return names
	case peer.ObjectID, peer.EventKind, peer.Route, peer.Action:
		return strings.ReplaceAll(fmt.Sprint(x), " ", "-")
	}
	return writePlain(v)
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
