package model

import "errors"

// Package peer documents these.
var (
	ErrNotFound     = errors.New("not in the room")
	ErrHeld         = errors.New("the object is in another hand")
	ErrNotHeld      = errors.New("the object is not in our hand")
	ErrNotOwner     = errors.New("another peer owns the object")
	ErrNotReady     = errors.New("not in step with the room yet; wait for the Ready event")
	ErrInvalid      = errors.New("invalid argument")
	ErrLimit        = errors.New("limit reached")
	ErrQueueFull    = errors.New("the message queue is full")
	ErrCooldown     = errors.New("too soon after the last such message")
	ErrClosed       = errors.New("the session is closed")
	ErrConflict     = errors.New("at odds with the room")
	ErrPartial      = errors.New("we have only part of the room")
	ErrNotAllowed   = errors.New("not allowed in this role")
	ErrIncompatible = errors.New("incompatible peer")
)
