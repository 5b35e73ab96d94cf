package peer

import "github.com/batonphys/baton/internal/model"

// Errors wrap these with their cause; test for them with errors.Is. A call that
// fails has changed nothing, unless it says otherwise.
var (
	// ErrNotFound means that the object or the peer has gone, or has not arrived.
	ErrNotFound = model.ErrNotFound
	// ErrHeld means that the object is in another player's hand.
	ErrHeld = model.ErrHeld
	// ErrNotHeld means that our hand is empty. It may have been emptied: see [Dropped].
	ErrNotHeld = model.ErrNotHeld
	// ErrNotOwner means that another peer has the object, and we may not take it.
	ErrNotOwner = model.ErrNotOwner
	// ErrNotReady means that we are joining, or catching up after a freeze.
	ErrNotReady = model.ErrNotReady
	// ErrNotAllowed means that we are a [Member.Watcher], or that our token says [Member.NoKick].
	ErrNotAllowed = model.ErrNotAllowed
	// ErrInvalid means that an argument makes no sense, such as a NaN.
	ErrInvalid = model.ErrInvalid
	// ErrLimit means that a documented limit was reached.
	ErrLimit = model.ErrLimit
	// ErrQueueFull means that messages are being sent faster than they are taken. Try later.
	ErrQueueFull = model.ErrQueueFull
	// ErrCooldown means that a topic's cooldown has yet to pass.
	ErrCooldown = model.ErrCooldown
	// ErrClosed means that Close has been called, or that we were kicked.
	ErrClosed = model.ErrClosed
	// ErrConflict means that one name was declared in two ways, or that a save is
	// of an earlier scene or another game.
	ErrConflict = model.ErrConflict
	// ErrPartial means that a room or a new scene was still arriving when the last
	// who had all of it left. From [Room.Save], it may also mean that a hub's rule withholds some.
	ErrPartial = model.ErrPartial
	// ErrIncompatible means that a peer has another protocol, precision or gravity, or
	// that a call needs a newer protocol than the room speaks.
	ErrIncompatible = model.ErrIncompatible
)
