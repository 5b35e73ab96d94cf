package replica

import "errors"

// Package peer documents these.
var (
	ErrUnknown      = errors.New("no such object")
	ErrHeld         = errors.New("the object is in another hand")
	ErrNotHeld      = errors.New("the object is not in our hand")
	ErrNotOwner     = errors.New("another peer owns the object")
	ErrNotReady     = errors.New("not in step with the room yet; wait for the Ready event")
	ErrInvalid      = errors.New("invalid argument")
	ErrLimit        = errors.New("limit reached")
	ErrClosed       = errors.New("the session is closed")
	ErrConflict     = errors.New("declared differently elsewhere")
	ErrIncompatible = errors.New("incompatible peer")
)
