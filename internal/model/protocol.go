package model

import "fmt"

// Protocol is a version of the packets and the rules. A room has one, for as long
// as anyone is in it. Version 1 is the same core with the later additions unused.
type Protocol uint8

// The versions that this release speaks.
const (
	Oldest Protocol = 1
	Newest Protocol = 2
)

// Feature is something that not every version has. Its value is the first that does.
type Feature Protocol

// Together is all that lets several players act on one thing: carriers, impulses,
// proxies, grips, replacement and redefinition.
const Together Feature = 2

// Mechanisms is all that the engine has gained since the first release: shapes, materials,
// locks, and joints with springs and controls, which may break.
const Mechanisms Feature = 2

// Sizes is a source telling a joiner how large the room is.
const Sizes Feature = 2

// Lulls is idle links sending seldom, and probing for a packet that is overdue.
const Lulls Feature = 2

// Thrift is all that saves bytes of motion: rough states on a full link, hasty sections on
// a sound one, and the tables for both.
const Thrift Feature = 2

// Hubs is a room running on a hub, which passes on what each player should see.
const Hubs Feature = 2

// Voice is speech, and what a listener asks to be spared of it.
const Voice Feature = 2

// Skeletons is an avatar's fingers and tracked points.
const Skeletons Feature = 2

// Roles is peers refusing a kick by one who may not, and telling the one kicked who did it.
const Roles Feature = 2

// Allows is the one place that says what a version may do.
func (p Protocol) Allows(f Feature) bool { return p >= Protocol(f) }

// MayUse returns an error unless the game may act, with a call that needs a feature.
func (p *Presence) MayUse(f Feature, call string) error {
	if err := p.MayWrite(); err != nil {
		return err
	}
	return p.Lacks(f, call)
}

// Lacks returns an error if the room is known to be without a feature that something needs.
func (p *Presence) Lacks(f Feature, what string) error {
	if p.Offering || p.Protocol.Allows(f) {
		return nil
	}
	return fmt.Errorf("%w: %s needs protocol %d, and this room speaks %d", ErrIncompatible, what, f, p.Protocol)
}
