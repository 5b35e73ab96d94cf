package model

import (
	"fmt"
	"time"
)

// Local is what every part of a replica may know of the peer that it runs in: who
// that is, what time it is, and how far it has got with the room.
type Local struct {
	Self ID
	Moment
	Presence
	Journal
}

// NewLocal returns a peer that has yet to tick.
func NewLocal(self ID, rate int) *Local {
	return &Local{Self: self, Moment: Moment{Rate: rate, Period: time.Second / time.Duration(rate), Committed: true}}
}

// Moment is the tick in progress. Times count from the first.
type Moment struct {
	Rate   int
	Period time.Duration

	Now, Elapsed time.Duration // Elapsed is since the tick before
	Tick, Span   uint64        // Span counts this tick and those skipped before it
	Ticks        uint64        // how many have been run
	Committed    bool          // this tick's state has gone out
	RoomOffset   time.Duration // room time less Now, which mesh.Clock keeps
}

// Advance starts the next tick. Ticks are numbered by the clock, so those that
// a game skipped are skipped here too, and receivers can read them as times.
func (m *Moment) Advance(now time.Duration) {
	now = max(now, m.Now)
	m.Elapsed, m.Now, m.Span, m.Committed = now-m.Now, now, 1, false
	if due := TicksIn(now, m.Rate) + 1; due > m.Tick+1+uint64(m.Rate/10) {
		m.Span = due - m.Tick
	}
	m.Tick, m.Ticks = m.Tick+m.Span, m.Ticks+1
}

// Writing returns the tick at which what we write now will be sent.
func (m *Moment) Writing() uint64 {
	if m.Committed {
		return m.Tick + 1
	}
	return m.Tick
}

// RoomTime returns the room time of this tick.
func (m *Moment) RoomTime() time.Duration { return m.Now + m.RoomOffset }

// At returns room time as claims carry it.
func (m *Moment) At() int64 { return m.RoomTime().Milliseconds() }

// TicksIn returns the number of ticks that is nearest to a time.
func TicksIn(d time.Duration, rate int) uint64 { return uint64(d.Seconds()*float64(rate) + 0.5) }

// TickTime returns the time of a tick on its peer's own clock.
func TickTime(tick uint64, rate int) time.Duration {
	n := uint64(rate)
	return time.Duration(tick/n)*time.Second + time.Duration(tick%n)*time.Second/time.Duration(n)
}

// Presence is how far we have got with the room. Package scene keeps most of it.
type Presence struct {
	Protocol Protocol
	Scene    SceneID

	Ready   bool // we may write
	Started bool // we have been ready in this scene, so we draw
	HasRoom bool // we have started, or bring a room from a save
	// Partial says that there is, or was, more of the room than we have had. It
	// ends with a round from a peer that has it whole, a save or a new scene.
	Partial        bool
	Closed, Kicked bool
	// Watcher and NoKick are the transport's word for our role.
	Watcher, NoKick bool
	// Offering says that we have yet to settle on a version, so Protocol may still rise.
	Offering bool
	// OptedIn says that the engine can simulate proxies, and says what stands on what.
	OptedIn bool
}

// Shares reports whether both the engine and the room can have players act on one thing.
func (p *Presence) Shares() bool { return p.OptedIn && p.Protocol.Allows(Together) }

// It is made once, since a watcher's own ticks ask.
var errWatching = fmt.Errorf("%w: a watcher changes nothing in the room", ErrNotAllowed)

// MayWrite returns an error unless the game may change the room.
func (p *Presence) MayWrite() error {
	if p.Watcher && !p.Closed && !p.Kicked {
		return errWatching
	}
	return p.InStep()
}

// InStep returns an error unless we are in the room, and have it.
func (p *Presence) InStep() error {
	switch {
	case p.Closed:
		return ErrClosed
	case p.Kicked:
		return fmt.Errorf("%w: we were kicked out of the room", ErrClosed)
	case !p.Ready:
		return ErrNotReady
	}
	return nil
}
