package replay

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/batonphys/baton/internal/tape"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// flushEvery is the most play that a crash loses.
const flushEvery = 500 * time.Millisecond

// Config configures a [Recorder]. The zero value works.
type Config struct {
	// Name names the game, for whoever plays the recording.
	Name string
	// Physics is for [peer.NewWorld].
	Physics physics.Config
}

// Recorder is a [peer.World] that records. Make every call through it: one that
// changes the World, its Session or its Physics directly is not recorded, and
// the replay then diverges.
type Recorder struct {
	*peer.World
	tap  *tap         // nil if nothing is recorded
	tape *tape.Writer // nil in a Player, and once closed

	origin           time.Time // of the first update
	elapsed, flushed time.Duration
	hash             uint64

	hands   []*Hand
	inboxes []*Inbox
	scenery []physics.BodyDef
}

// Record is [peer.NewWorld], for a world that is recorded. The session must be
// new. Out is written twice a second, from within Update. If it is nil, nothing is
// recorded, so that a game can use one type either way.
func Record(out io.Writer, s *peer.Session, cfg Config) (*Recorder, error) {
	if out == nil {
		world, err := peer.NewWorld(s, cfg.Physics)
		if err != nil {
			return nil, err
		}
		return &Recorder{World: world}, nil
	}
	r, first, err := newRecorder(s, cfg.Physics)
	if err != nil {
		return nil, err
	}
	if r.tape, err = tape.NewWriter(out, tape.Header{Kind: tape.Ownership, Game: cfg.Name, TickRate: s.TickRate()}); err != nil {
		return nil, recordingError(err)
	}
	r.tape.Put(first)
	return r, r.Err()
}

func newRecorder(s *peer.Session, cfg physics.Config) (*Recorder, opening, error) {
	world, err := peer.NewWorld(s, cfg)
	if err != nil {
		return nil, opening{}, err
	}
	r, first := &Recorder{World: world, tap: &tap{}}, opening{Self: s.Self(), Physics: cfg}
	c := s.Intercept(func(t peer.Transport) peer.Transport {
		r.tap.Transport = t
		return r.tap
	})
	first.Session = settings{
		c.TickRate, c.SendRate, c.LinkBudget, c.TotalBudget, c.PositionPrecision, c.RotationPrecision, *c.Gravity, c.Spectator,
	}
	first.Member = toMember(s.Member(s.Self()))
	return r, first, nil
}

// note writes down a call that has been made.
func (r *Recorder) note(call string, args ...any) { r.put(&written{Call: call, Args: args}) }

func (r *Recorder) put(e *written) {
	if r.tap == nil {
		return
	}
	t := &r.tap.traffic
	if r.tape != nil {
		if len(t.Rosters)+len(t.Packets)+len(t.Failed) > 0 {
			e.Traffic = *t
		}
		r.tape.Put(e)
	}
	*t = traffic{t.Rosters[:0], t.Packets[:0], t.Failed[:0]}
}

// Update is [peer.World.Update].
func (r *Recorder) Update(now time.Time) {
	if r.tap == nil {
		r.World.Update(now)
		return
	}
	if r.origin.IsZero() {
		r.origin = now
	}
	r.update(now.Sub(r.origin))
}

func (r *Recorder) update(elapsed time.Duration) {
	r.elapsed = elapsed
	r.World.Update(r.origin.Add(elapsed))
	r.hash = r.Physics().Hash() ^ r.tap.digest
	r.put(&written{Call: callUpdate, Args: []any{elapsed}, Hash: r.hash})
	if r.tape != nil && (elapsed-r.flushed).Abs() >= flushEvery {
		r.flushed = elapsed
		_ = r.tape.Flush() // it keeps its error, for Err and Close
	}
}

// Err writes what is waiting, and returns the error that has stopped the
// recording, if one has. The world goes on without it.
func (r *Recorder) Err() error {
	if r.tape == nil {
		return nil
	}
	return recordingError(r.tape.Flush())
}

// Close ends the recording and closes the session, but not what was written to.
func (r *Recorder) Close() (err error) {
	if r.tape != nil {
		err, r.tape = recordingError(r.tape.Close()), nil
	}
	return errors.Join(err, r.World.Close())
}

func recordingError(err error) error {
	if err != nil {
		return fmt.Errorf("recording the session: %w", err)
	}
	return nil
}
