package main

// #cgo linux LDFLAGS: -ldl -Wl,--wrap=sigaction -Wl,--wrap=crosscall2
// #cgo windows LDFLAGS: -static-libgcc
// #include "bridge.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime/debug"
	"unsafe"
)

var (
	errNull        = errors.New("null pointer")
	errStale       = errors.New("stale handle")
	errShortBuffer = errors.New("short buffer")
	errInternal    = errors.New("a bug in Baton")
	errJoining     = errors.New("the signaling server has yet to answer; ask again later")
)

// code is an error's result. The first that matches counts.
type code struct {
	err  error
	code C.BatonResult
}

func codeOf(err error) C.BatonResult {
	if err == nil {
		return C.BATON_OK
	}
	for _, c := range codes {
		if errors.Is(err, c.err) {
			return c.code
		}
	}
	return C.BATON_ERR_OTHER
}

// refusal unwinds a call from wherever a bad argument is found. So a call reads
// all its arguments, and checks its outputs, before it changes anything.
type refusal struct{ error }

func refuse(cause error, format string, args ...any) {
	panic(refusal{fmt.Errorf("%w: %s", cause, fmt.Sprintf(format, args...))})
}

// attempt runs f, and returns a panic as an error.
func attempt(f func() error) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = r.error
		default:
			err = fmt.Errorf("%w: %v\n%s", errInternal, r, debug.Stack())
		}
	}()
	return f()
}

// guard runs the body of an exported function.
func guard(f func() error) C.BatonResult {
	err := attempt(f)
	if err != nil {
		text := err.Error()
		C.libbaton_set_last_error((*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.size_t(len(text)))
	}
	return codeOf(err)
}
