//go:build js && wasm

package main

import (
	"slices"
	"structs"
	"syscall/js"
	"time"
	"unsafe"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

// row is one object in a batch. The package's rows.js has the same layout.
type row struct {
	_      structs.HostLayout
	object peer.ObjectID
	owner  peer.ID
	time   float64 // in milliseconds
	flags  uint32
	state  geom.State
}

// A row's flags. A change has its action in the byte above them.
const (
	flagHeld    = 1
	flagResting = 2
	flagOurs    = 4
	actionShift = 8
)

// batch is reused by every call.
var batch []row

func flag(on bool, bit uint32) uint32 {
	if on {
		return bit
	}
	return 0
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func batchBytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(batch))), len(batch)*int(unsafe.Sizeof(row{})))
}

// give copies items into a Rows of the package, and returns how many there are.
func give[T any](to js.Value, items []T, convert func(*T) row) int {
	batch = batch[:0]
	for i := range items {
		batch = append(batch, convert(&items[i]))
	}
	js.CopyBytesToJS(to.Call("reserve", len(batch)), batchBytes())
	return len(batch)
}

// take returns the first n rows of a Rows, valid until the next call.
func take(from js.Value, n int) []row {
	batch = slices.Grow(batch[:0], n)[:n]
	js.CopyBytesToGo(batchBytes(), from.Get("bytes"))
	return batch
}
