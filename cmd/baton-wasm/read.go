//go:build js && wasm

package main

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"syscall/js"
	"time"
	"unsafe"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

const (
	// maxDepth stops a value that contains itself.
	maxDepth = 32
	// maxItems is above the largest mesh, and stops an absurd length from using up memory.
	maxItems = 1 << 22
	// maxFloats is above the largest height field.
	maxFloats = 1 << 25
	// maxMilliseconds is just short of what a time.Duration holds.
	maxMilliseconds = 9e12
)

var (
	uint8Array   = js.Global().Get("Uint8Array")
	float32Array = js.Global().Get("Float32Array")
	object       = js.Global().Get("Object")
)

// read fills to, which is zero, from v. Undefined and null leave it so, where
// that has a meaning.
func read(v js.Value, to reflect.Value, depth int) error {
	t := to.Type()
	switch {
	case t == reflect.TypeFor[js.Value]():
		to.Set(reflect.ValueOf(v))
		return nil
	case depth > maxDepth:
		return errors.New("nested too deeply")
	case absent(v) && t != reflect.TypeFor[time.Time]():
		return nil
	case t == reflect.TypeFor[time.Time](), t == reflect.TypeFor[time.Duration]():
		return readTime(v, to)
	case t == reflect.TypeFor[func(peer.StateUpdate) error]():
		if !is(v, js.TypeFunction) {
			return errors.New("expected a function")
		}
		to.Set(reflect.ValueOf(rule(v)))
		return nil
	case named[t].flags:
		return readFlags(v, to)
	case t == reflect.TypeFor[peer.ObjectID](), named[t].id, named[t].values != nil, t.Kind() == reflect.String:
		return readText(v, to)
	}
	switch t.Kind() {
	case reflect.Bool:
		if !is(v, js.TypeBoolean) {
			return errors.New("expected true or false")
		}
		to.SetBool(v.Bool())
		return nil
	case reflect.Pointer:
		to.Set(reflect.New(t.Elem()))
		return read(v, to.Elem(), depth+1)
	case reflect.Slice:
		return readSlice(v, to, depth)
	case reflect.Map:
		return readTexts(v, to.Addr().Interface().(*map[string]string))
	case reflect.Struct:
		return readStruct(v, to, depth)
	}
	return readNumber(v, to)
}

func absent(v js.Value) bool { return v.IsUndefined() || v.IsNull() }

// is compares v's type with t. Value.Type panics on a BigInt.
func is(v js.Value, t js.Type) (same bool) {
	defer func() { same = recover() == nil && same }()
	return v.Type() == t
}

func readTime(v js.Value, to reflect.Value) error {
	if !is(v, js.TypeNumber) || !(math.Abs(v.Float()) <= maxMilliseconds) {
		return errors.New("expected a time in milliseconds")
	}
	d := time.Duration(math.Round(v.Float() * float64(time.Millisecond)))
	if to.Kind() == reflect.Struct {
		to.Set(reflect.ValueOf(epoch.Add(d)))
	} else {
		to.SetInt(int64(d))
	}
	return nil
}

func readNumber(v js.Value, to reflect.Value) error {
	if !is(v, js.TypeNumber) {
		return errors.New("expected a number")
	}
	n := v.Float()
	whole := n == math.Trunc(n) && math.Abs(n) <= 1<<53
	switch {
	case to.CanFloat():
		to.SetFloat(n)
	case to.CanInt() && whole && !to.OverflowInt(int64(n)):
		to.SetInt(int64(n))
	case to.CanUint() && whole && n >= 0 && !to.OverflowUint(uint64(n)):
		to.SetUint(uint64(n))
	default:
		return fmt.Errorf("%v is not a whole number that fits a %v", n, to.Kind())
	}
	return nil
}

func readText(v js.Value, to reflect.Value) error {
	if !is(v, js.TypeString) {
		return errors.New("expected a string")
	}
	switch text, t := v.String(), to.Type(); {
	case t == reflect.TypeFor[peer.ObjectID]():
		o, ok := parseObject(text)
		if !ok {
			return fmt.Errorf("%.40q is not an object's id; spawn and declare return those", text)
		}
		to.Set(reflect.ValueOf(o))
	case named[t].id:
		id, err := strconv.ParseUint(text, 16, 64)
		if err != nil {
			return fmt.Errorf("%.40q is not an id", text)
		}
		to.SetUint(id)
	case named[t].values != nil:
		return addName(text, to)
	default:
		to.SetString(text)
	}
	return nil
}

// addName sets the bits of the value that has a name.
func addName(name string, to reflect.Value) error {
	var names []string
	for _, c := range named[to.Type()].values {
		if c.name == name {
			to.SetUint(to.Uint() | c.value)
			return nil
		}
		names = append(names, c.name)
	}
	return fmt.Errorf("%.40q is not one of %q", name, names)
}

func readFlags(v js.Value, to reflect.Value) error {
	var names []string
	err := readSlice(v, reflect.ValueOf(&names).Elem(), 0)
	for i := 0; i < len(names) && err == nil; i++ {
		err = addName(names[i], to)
	}
	return err
}

// rule returns a game's check as Go's. It objects by returning a string.
func rule(check js.Value) func(peer.StateUpdate) error {
	return func(u peer.StateUpdate) error {
		if objection := check.Invoke(write(reflect.ValueOf(u))); is(objection, js.TypeString) {
			return errors.New(objection.String())
		}
		return nil
	}
}

func readSlice(v js.Value, to reflect.Value, depth int) error {
	if to.Type() == reflect.TypeFor[[]byte]() {
		if !v.InstanceOf(uint8Array) {
			return errors.New("expected a Uint8Array")
		}
		data := make([]byte, v.Length())
		js.CopyBytesToGo(data, v)
		to.SetBytes(data)
		return nil
	}
	if to.Type() == reflect.TypeFor[[]float32]() && v.InstanceOf(float32Array) && v.Length() <= maxFloats {
		floats := make([]float32, v.Length())
		data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(floats))), 4*len(floats))
		js.CopyBytesToGo(data, uint8Array.New(v.Get("buffer"), v.Get("byteOffset"), len(data)))
		to.Set(reflect.ValueOf(floats))
		return nil
	}
	if !is(v, js.TypeObject) || !is(v.Get("length"), js.TypeNumber) {
		return errors.New("expected an array")
	}
	n := v.Length()
	if n < 0 || n > maxItems {
		return fmt.Errorf("an array holds at most %d items", maxItems)
	}
	to.Set(reflect.MakeSlice(to.Type(), n, n))
	for i := range n {
		if err := read(v.Index(i), to.Index(i), depth+1); err != nil {
			return fmt.Errorf("%d: %w", i, err)
		}
	}
	return nil
}

// readTexts reads the one kind of map that crosses. A Map would pass for an empty object.
func readTexts(v js.Value, to *map[string]string) error {
	if !is(v, js.TypeObject) || v.InstanceOf(js.Global().Get("Map")) {
		return errors.New("expected a plain object")
	}
	*to = map[string]string{}
	for keys, i := object.Call("keys", v), 0; i < keys.Length(); i++ {
		key := keys.Index(i).String()
		if !is(v.Get(key), js.TypeString) {
			return fmt.Errorf("%.40q: expected a string", key)
		}
		(*to)[key] = v.Get(key).String()
	}
	return nil
}

// readStruct refuses a field that it does not know, which is usually a slip of
// the pen. Vectors, poses and states are let off, since they often belong to a
// renderer; they must have their main fields instead.
func readStruct(v js.Value, to reflect.Value, depth int) error {
	if !is(v, js.TypeObject) {
		return errors.New("expected an object")
	}
	fields, required := fieldsOf(to.Type()), 0
	switch to.Type() {
	case reflect.TypeFor[geom.Vec3](), reflect.TypeFor[geom.Quat]():
		required = len(fields)
	case reflect.TypeFor[geom.Pose](), reflect.TypeFor[geom.State]():
		required = 1
	default:
		keys := object.Call("keys", v)
		for i := range keys.Length() {
			key := keys.Index(i).String()
			if !slices.ContainsFunc(fields, func(f field) bool { return f.name == key }) {
				return fmt.Errorf("there is no field %.40q", key)
			}
		}
	}
	for i, f := range fields {
		value := v.Get(f.name)
		if i < required && absent(value) {
			return fmt.Errorf("%s is missing", f.name)
		}
		if err := read(value, to.FieldByIndex(f.index), depth+1); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	return nil
}
