package replay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model/seam"
	"github.com/batonphys/baton/internal/proto/tape"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// ErrDiverged means that running a recording again gave something else. Only
// [Playback.Verify] returns it.
var ErrDiverged = errors.New("replay: the session diverged")

// Playback plays a recording, one of the game's updates at a time. It shows the
// pictures of format 2, and runs the calls of format 1 again.
type Playback struct {
	watchable
	file   []byte
	game   string
	self   peer.ID
	length time.Duration
	cut    bool

	film *film  // nil for format 1
	run  *rerun // with a film, nil until the World is asked for
}

// NewPlayback reads a whole recording, checks its form, and stands before its
// first update. It reads no further than the first thing that is wrong.
func NewPlayback(in io.Reader) (*Playback, error) {
	var data bytes.Buffer
	file, first, err := begin(io.TeeReader(in, &data))
	if err != nil {
		return nil, err
	}
	p := &Playback{game: file.Game, self: first.Self}
	if file.Version == 1 {
		p.length, err = scanCalls(file)
	} else {
		p.film = new(film)
		err = p.film.scan(file, first)
	}
	if !ended(err) {
		return nil, err
	}
	p.watchable, p.file, p.cut = seam.New(inside{p}), data.Bytes(), errors.Is(err, tape.ErrCut)
	if p.film != nil {
		p.length = p.film.at
		p.film.start(p.file, p.film.keys[0])
	} else if p.run, err = newRerun(p.file); err != nil {
		return nil, err
	}
	return p, nil
}

// scanCalls returns the length of a recording of format 1, and the error that ends it.
func scanCalls(file *tape.Reader) (time.Duration, error) {
	for p := new(progress); ; {
		var e read
		var elapsed time.Duration
		switch err := file.Next(&e); {
		case err != nil:
			return p.at, err
		case calls[e.Call] == nil:
			return 0, fmt.Errorf("%w: it has a call %q, which this release does not", tape.ErrFormat, e.Call)
		case e.Call == callUpdate && len(e.Args) == 1 && tape.Decoder.Unmarshal(e.Args[0], &elapsed) == nil:
			p.update(elapsed)
		}
	}
}

func (p *Playback) progress() *progress {
	if p.film != nil {
		return &p.film.progress
	}
	return &p.run.progress
}

// Game returns the [Config.Game] that it was recorded with.
func (p *Playback) Game() string { return p.game }

// Self returns the id of the peer that was recorded.
func (p *Playback) Self() peer.ID { return p.self }

// Len returns the time from the first update to the last.
func (p *Playback) Len() time.Duration { return p.length }

// At returns the time of the last update that has played. It never goes back from
// one update to the next, even if the game's clock did.
func (p *Playback) At() time.Duration { return p.progress().at }

// Now returns that update's time as the world is given it, for drawing.
func (p *Playback) Now() time.Time { return origin.Add(p.progress().elapsed) }

// Cut reports whether the recording stops short, as it does after a crash.
func (p *Playback) Cut() bool { return p.cut }

// Draw appends every object, as it is at a time within a tick or two of Now.
func (p *Playback) Draw(displayTime time.Time, dst []peer.View) []peer.View {
	if p.film != nil {
		return p.film.draw(displayTime.Sub(p.Now()), dst)
	}
	return p.run.world.Draw(displayTime, dst)
}

// Avatars appends the players' avatars at Now, in order of id. The recorded peer's
// is among them.
func (p *Playback) Avatars(dst []peer.Avatar) []peer.Avatar {
	if p.film != nil {
		return p.film.drawAvatars(dst)
	}
	return seam.Open(p.run.world.Room).Avatars(p.Now(), dst)
}

// Describe returns the definition that an object of Draw has now. One from a later
// release may have a kind of shape or joint that this one does not know.
func (p *Playback) Describe(o peer.ObjectID) (peer.Def, error) {
	if p.film != nil {
		return p.film.describe(o)
	}
	return p.run.world.Describe(o)
}

// Carrier returns what an object of Draw is attached to or rides on now, or zero.
func (p *Playback) Carrier(o peer.ObjectID) peer.ObjectID {
	if p.film != nil {
		return p.film.carrier(o)
	}
	return p.run.world.Carrier(o)
}

// Control returns the motor and target that a joint of Draw has now. Those that were set
// are rounded to a thousandth.
func (p *Playback) Control(o peer.ObjectID) (physics.JointControl, error) {
	if p.film != nil {
		return p.film.control(o)
	}
	return p.run.world.Control(o)
}

// Scenery returns the static bodies that [peer.World.AddBody] has added so far, or
// those that [RecordSession] was given.
func (p *Playback) Scenery() []physics.BodyDef { return slices.Clip(p.progress().scenery) }

// Events appends the events of the last Step, in place of the World's Events.
func (p *Playback) Events(dst []peer.Event) []peer.Event {
	if p.film != nil {
		return append(dst, p.film.events...)
	}
	return append(dst, p.run.events...)
}

// World returns a world on which the calls so far have been made again, to be drawn
// and inspected but not changed. Step and Seek then keep it up, at the speed of the
// physics, until seeking backwards replaces it. Unless the recording verifies, what
// the recorded peer simulated may go differently here.
//
// It is nil if the game had its own engine, or settings that this release lacks.
func (p *Playback) World() *peer.World {
	if p.run == nil {
		if p.run, _ = newRerun(p.file); p.run == nil { // Verify says why
			return nil
		}
		p.keepUp()
	}
	return p.run.world
}

// keepUp brings the world, if there is one, to where the film is. Past the last update
// there may be more calls, but in a file that is cut, also updates with no picture.
func (p *Playback) keepUp() {
	for p.run != nil && (p.run.updates < p.film.updates || p.film.over && !p.cut) {
		if p.run.step() != nil { // the pictures go on without it
			return
		}
	}
}

// Step plays the next update, or returns io.EOF.
func (p *Playback) Step() error {
	if p.film == nil {
		return p.run.step()
	}
	err := p.film.step()
	p.keepUp()
	return err
}

// Seek goes to the first update at or after a time, or to the end. Format 2 starts
// from a key frame. To go back, format 1 starts again from the beginning.
func (p *Playback) Seek(to time.Duration) error {
	switch back := to < p.At(); {
	case p.film != nil:
		if p.film.approach(p.file, to); back {
			p.run = nil
		}
	case back:
		p.run, _ = newRerun(p.file) // it has worked before
	}
	var err error
	for err == nil && (p.At() < to || p.progress().updates == 0) {
		err = p.Step()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Verify runs the whole recording again, on a world of its own, and returns how many
// updates had the recorded hash. At the first that has not, the error wraps
// [ErrDiverged]. Hashes hold for one release of Baton on one kind of processor. If
// the game had its own engine, the error wraps [errors.ErrUnsupported].
func (p *Playback) Verify(ctx context.Context) (equal int, err error) {
	r, err := newRerun(p.file)
	if err != nil {
		return 0, err
	}
	for ; ctx.Err() == nil; equal++ {
		err := r.step()
		if err = cmp.Or(r.fault, err); errors.Is(err, io.EOF) {
			return equal, nil
		} else if err != nil {
			return equal, err
		}
	}
	return equal, ctx.Err()
}
