package netsim

import (
	"errors"
	"fmt"
	"time"
)

// ErrInvalid is wrapped by the errors for arguments that cannot be used.
var ErrInvalid = errors.New("netsim: invalid argument")

// Overhead is the bytes that a packet costs on the wire beyond its own, as over
// a WebRTC data channel. Rate limits and [Traffic] count it.
const Overhead = 144

const (
	defaultQueue = 200 * time.Millisecond
	longest      = time.Hour
)

// Conditions describe one direction of a link. The zero value is a perfect one.
type Conditions struct {
	// Delay is how long a packet travels.
	Delay time.Duration
	// Jitter adds or takes away up to this much, evenly and for each packet on
	// its own, so that packets overtake each other.
	Jitter time.Duration
	// Loss is the share of packets lost, from 0 to 1.
	Loss float64
	// Burst gathers the loss into outages of this mean length. With zero, each
	// packet takes its own chance.
	Burst time.Duration
	// Duplicate is the share of packets that arrive twice, from 0 to 1.
	Duplicate float64
	// Rate limits the link, in bits a second with [Overhead]. Zero is no limit.
	Rate int
	// Queue is the longest that a packet waits for Rate; one that would wait
	// longer is lost. Zero means 200 ms.
	Queue time.Duration
}

// Validate says what is wrong with c, if anything.
func (c Conditions) Validate() error {
	switch {
	case min(c.Delay, c.Jitter, c.Burst, c.Queue) < 0, max(c.Delay, c.Jitter, c.Burst, c.Queue) > longest:
		return fmt.Errorf("%w: delay, jitter, burst and queue must be from 0 to 1h", ErrInvalid)
	case c.Burst > 0 && c.Burst < time.Millisecond:
		return fmt.Errorf("%w: a burst of %v is under 1ms", ErrInvalid, c.Burst)
	case !(c.Loss >= 0 && c.Loss <= 1):
		return fmt.Errorf("%w: a loss of %v is not a share from 0 to 1", ErrInvalid, c.Loss)
	case !(c.Duplicate >= 0 && c.Duplicate <= 1):
		return fmt.Errorf("%w: a duplication of %v is not a share from 0 to 1", ErrInvalid, c.Duplicate)
	case c.Rate < 0:
		return fmt.Errorf("%w: a rate of %d is negative", ErrInvalid, c.Rate)
	}
	return nil
}

// Set gives every link these conditions, in place of all that was set before.
// Cuts stay, and so do packets on their way.
func (n *Network) Set(c Conditions) error {
	if err := c.Validate(); err != nil {
		return err
	}
	n.conditions = c
	for _, p := range n.paths {
		p.set(c)
	}
	return nil
}

// SetLink sets both directions between two names. Like every setting it belongs
// to the names, so it may come before they join, and outlasts a restart.
func (n *Network) SetLink(a, b string, c Conditions) error {
	if err := n.SetOneWay(a, b, c); err != nil {
		return err
	}
	return n.SetOneWay(b, a, c)
}

// SetOneWay sets one direction of a link.
func (n *Network) SetOneWay(from, to string, c Conditions) error {
	if err := c.Validate(); err != nil {
		return err
	}
	n.path(n.host(from), n.host(to)).set(c)
	return nil
}

// Cut loses whatever a and b send each other from now until [Network.Heal].
// Neither is told.
func (n *Network) Cut(a, b string) {
	n.CutOneWay(a, b)
	n.CutOneWay(b, a)
}

// CutOneWay cuts one direction of a link.
func (n *Network) CutOneWay(from, to string) { n.path(n.host(from), n.host(to)).cut = true }

// Partition cuts every link between different sides. A name that is on no side
// keeps its links.
func (n *Network) Partition(sides ...[]string) {
	for i, side := range sides {
		for _, other := range sides[:i] {
			for _, a := range side {
				for _, b := range other {
					n.Cut(a, b)
				}
			}
		}
	}
}

// Heal undoes every cut and partition.
func (n *Network) Heal() {
	for _, p := range n.paths {
		p.cut = false
	}
}
