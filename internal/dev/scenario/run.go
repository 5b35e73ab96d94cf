package scenario

import (
	"context"
	"fmt"
	"io"
	"math"
	"runtime/debug"
	"strings"
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

const (
	// tickRate is that of the story, and so of each peer's frames.
	tickRate = 90
	never    = math.MinInt32 // a tick before any other
)

// tickAt returns the first tick at or after a time.
func tickAt(t time.Duration) int { return int((t*tickRate + time.Second - 1) / time.Second) }

// timeOf returns the time of a tick, rounded up so that it is never early.
func timeOf(tick int) time.Duration {
	if tick < 0 {
		return time.Duration(tick) * time.Second / tickRate
	}
	return (time.Duration(tick)*time.Second + tickRate - 1) / tickRate
}

// Options say how to play a scenario.
type Options struct {
	Seed uint64
	// Frames, if set, gets one JSON line for each tick of each running peer.
	Frames io.Writer
	// Trace, if set, gets a line for each action, event and change of claim.
	Trace io.Writer
	// Ticked, if set, is called after each tick, the warm-up's too.
	Ticked func()
	// FailFast ends the run at its first failure.
	FailFast bool
	// Solo puts all players on one peer. It has no network and one true clock, and
	// neither invariants nor expectations about owners are judged.
	Solo bool
}

// Result is what came of a run.
type Result struct {
	// Failures has at most one failure for each line and each invariant.
	Failures []Failure
	// Expectations counts the lines that were judged.
	Expectations int
	// Simulated is how long the story ran, and PeerTime adds that up over the
	// running peers. Neither counts the warm-up.
	Simulated, PeerTime time.Duration
	// ContestedClaims and Transfers add up the peers' own counts.
	ContestedClaims, Transfers int
}

// Failure is an expectation or an invariant that did not hold.
type Failure struct {
	File string
	Line int
	// Kind is the words of the expectation, or an invariant's name.
	Kind   string
	Time   time.Duration
	Peer   string // empty if it is no one peer's
	Detail string
}

func (f Failure) String() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Summary()) }

// Summary says when, where and what, without the file and the line.
func (f Failure) Summary() string {
	where := ""
	if f.Peer != "" {
		where = " on peer " + f.Peer
	}
	return fmt.Sprintf("at %.3fs%s: %s", f.Time.Seconds(), where, f.Detail)
}

// run is a scenario being played.
type run struct {
	scenario *Scenario
	options  Options
	result   Result
	network  *network
	machine  *machine // nil unless it is solo
	stepped  func()   // if set, is called after each tick of the story
	tick     int
	line     int // the line that a failure is put down to

	players  []*player // those in the room, frozen or not
	everyone map[peer.ID]*player
	avatars  []*avatar // all that there have been
	departed bool      // whether anyone has left or crashed
	hubs

	objects     []*object
	named       map[string]*object
	byID        map[peer.ObjectID]*object
	announced   []announcement
	settings    []setting
	letters     []*letter
	checkpoints map[sceneID][]*object // what each change of scene took along
	leaps       time.Duration         // by which clocks jumped ahead with nobody to gainsay them
	late        map[string]bool       // scene objects that are not declared until time 0

	next       int // the first step that has not begun
	watches    []*watch
	checkers   []checker
	phase      phase
	phaseBegan int // tick
	frames     *frameWriter
	traced     ledger[traced]
	scratch    []peer.View
}

// object is an object that the story has made.
type object struct {
	name         string
	id           peer.ObjectID
	index        int
	def          peer.Def
	spawner      *player           // nil for a scene object
	scene        sceneID           // in which it was made
	despawned    bool              // by any peer
	grabs        []authority.Claim // by every peer
	orders       []order           // the walks that were accepted
	handled      bool              // by anything but a walk
	pulls        map[*player]pull  // the last of each
	probe        *probe            // nil unless it is one
	attached     bool              // by any peer, at any time
	broken       bool              // on any peer
	controls     []setControl
	revisions    []revision
	replacements []*replacement // of it
	set          *replacement   // of which it is a piece, if any
}

// walksOn reports whether, on a peer, an object may move by intent while its record rests.
func (o *object) walksOn(p *player) bool { return o.on(p).Body.Kind == physics.Kinematic }

// pull is where a hand on an object was at a tick.
type pull struct {
	to   geom.Vec3
	tick int
}

// announcement is a fact that a player put forward.
type announcement struct {
	player     *player
	key, value string
	witnessed  bool
	scene      sceneID
}

// Play runs the scenario. The error is ctx's or that of writing frames: what
// goes wrong in the story, a panic included, is in the result.
func (s *Scenario) Play(ctx context.Context, options Options) (Result, error) {
	return s.begin(ctx, options).finish(ctx)
}

// begin returns a run that is about to play tick 0, unless it has failed.
func (s *Scenario) begin(ctx context.Context, options Options) (r *run) {
	late := map[string]bool{}
	for r == nil || r.putOffStrays() {
		r = s.newRun(options, late)
		r.guard(func() { r.warmUp(ctx) })
	}
	return r
}

func (r *run) finish(ctx context.Context) (Result, error) {
	if len(r.result.Failures) == 0 {
		r.guard(func() { r.play(ctx) })
	}
	if err := r.frames.flush(); err != nil {
		return r.result, err
	}
	return r.result, ctx.Err()
}

func (s *Scenario) newRun(options Options, late map[string]bool) *run {
	r := &run{
		scenario: s, options: options, late: late, line: s.Lines[0].Number, traced: ledger[traced]{},
		network:  &network{Network: netsim.New(options.Seed), cuts: map[[2]string]bool{}, links: map[[2]string]netsim.Conditions{}},
		everyone: map[peer.ID]*player{}, named: map[string]*object{}, byID: map[peer.ObjectID]*object{},
		checkpoints: map[sceneID][]*object{},
		frames:      newFrameWriter(options.Frames),
		hubs:        hubs{troubled: map[*player]int{}},
	}
	if options.Solo {
		r.machine = &machine{props: map[peer.ObjectID]*puppet{}}
	}
	for _, o := range s.objects {
		r.add(o.name, authority.Named(o.name), o.def, nil)
		if _, is := s.nudges[o.name]; is {
			r.named[o.name].probe = new(probe)
		}
	}
	return r
}

// guard turns a panic into a failure, which the fuzzer can shrink like any other.
func (r *run) guard(f func()) {
	defer func() {
		if cause := recover(); cause != nil {
			r.failf("panic", nil, "%v\n%s", cause, debug.Stack())
		}
	}()
	f()
}

// checking reports whether the invariants are on.
func (r *run) checking() bool { return r.scenario.invariants && r.machine == nil }

func (r *run) declareLate() {
	for _, p := range r.players {
		r.declare(p, func(name string) bool { return r.late[name] })
	}
}

func (r *run) play(ctx context.Context) {
	r.declareLate()
	for r.tick <= tickAt(r.scenario.end) && !r.stopped(ctx) {
		if r.step(); r.stepped != nil {
			r.stepped()
		}
	}
	if r.checking() {
		r.calmDown(ctx)
	}
	for _, p := range r.players {
		r.count(p)
	}
}

func (r *run) stopped(ctx context.Context) bool {
	return ctx.Err() != nil || r.frames.failed() || r.options.FailFast && len(r.result.Failures) > 0
}

func (r *run) now() time.Duration { return timeOf(r.tick) }

// step plays one tick. Actions come before the peers' updates, as in a game's
// frame, except that those which follow an expectation wait for its verdict.
func (r *run) step() {
	due := r.dueSteps()
	for len(due) > 0 && due[0].act != nil && !r.closesBefore(due[0].Line) {
		r.act(due[0])
		due = due[1:]
	}
	r.steerAll()
	for _, p := range r.players {
		if r.running(p) {
			r.update(p)
			r.frames.write(r, p)
			r.trace(p)
			r.result.PeerTime += timeOf(r.tick+1) - timeOf(r.tick)
		}
	}
	r.checkInvariants()
	r.judgeWatches()
	for _, st := range due {
		if st.act != nil {
			r.act(st)
			r.redraw()
		} else {
			r.beginWatch(st)
		}
	}
	r.result.Simulated = r.now()
	r.advance()
}

// steerAll comes before any update, since players may share a world.
func (r *run) steerAll() {
	for _, p := range r.players {
		if r.running(p) {
			r.steer(p)
		}
	}
	if r.machine != nil && r.machine.world != nil {
		r.machine.world.Update(r.network.Now())
	}
}

func (r *run) dueSteps() []step {
	steps, first := r.scenario.steps, r.next
	for r.next < len(steps) && tickAt(steps[r.next].From) <= r.tick {
		r.next++
	}
	return steps[first:r.next]
}

func (r *run) act(st step) {
	r.line = st.Number
	r.tracef(">", "%s", strings.Join(st.Words, " "))
	st.act(r)
}

func (r *run) redraw() {
	for _, p := range r.players {
		if p.picture.tick == r.tick {
			r.draw(p)
		}
	}
}

func (r *run) advance() {
	r.tickHubs()
	r.network.Advance(timeOf(r.tick+1) - timeOf(r.tick))
	r.tick++
	if r.options.Ticked != nil {
		r.options.Ticked()
	}
}

// add notes a new object. An older one of that name gives it up, and is drawn
// with a number for as long as it lasts.
func (r *run) add(name string, id peer.ObjectID, def peer.Def, spawner *player) {
	if old := r.named[name]; old != nil {
		old.name = fmt.Sprintf("%s#%d", name, old.index)
	}
	o := &object{name: name, id: id, index: len(r.objects), def: def, spawner: spawner, pulls: map[*player]pull{}}
	if spawner != nil {
		o.scene = sceneOf(spawner)
	}
	r.objects = append(r.objects, o)
	r.named[name], r.byID[id] = o, o
}

func (r *run) count(p *player) {
	stats := p.world.Stats()
	r.result.ContestedClaims += int(stats.ContestedClaims)
	r.result.Transfers += int(stats.Transfers)
}

// failf records the first failure of a kind.
func (r *run) failf(kind string, p *player, format string, values ...any) {
	r.fail(kind, r.line, p, kind+": "+fmt.Sprintf(format, values...))
}

func (r *run) fail(kind string, line int, p *player, detail string) {
	for _, f := range r.result.Failures {
		if f.Kind == kind && f.Line == line {
			return
		}
	}
	f := Failure{File: r.scenario.File, Line: line, Kind: kind, Time: r.now(), Detail: detail}
	if p != nil {
		f.Peer = p.name
	}
	r.result.Failures = append(r.result.Failures, f)
}
