package replica

import (
	"fmt"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/room/conduct"
	"github.com/batonphys/baton/internal/room/cues"
	"github.com/batonphys/baton/internal/room/definitions"
	"github.com/batonphys/baton/internal/room/digest"
	"github.com/batonphys/baton/internal/room/entries"
	"github.com/batonphys/baton/internal/room/fingers"
	"github.com/batonphys/baton/internal/room/mail"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/outbox"
	"github.com/batonphys/baton/internal/room/ownership"
	"github.com/batonphys/baton/internal/room/playback"
	"github.com/batonphys/baton/internal/room/policy"
	"github.com/batonphys/baton/internal/room/proxy"
	"github.com/batonphys/baton/internal/room/repair"
	"github.com/batonphys/baton/internal/room/scene"
	"github.com/batonphys/baton/internal/room/sight"
	"github.com/batonphys/baton/internal/room/voice"
)

// Config has no defaults: package peer fills them in.
type Config struct {
	mesh.Config
	Self     model.ID
	TickRate int
	Limits   *conduct.Limits // nil if there are none
	// Traits reads the data of a definition.
	Traits func(data []byte) definitions.Traits
}

// Replica has the parts. The game's calls go straight to them.
type Replica struct {
	Local        *model.Local
	Roster       *mesh.Roster
	Links        *mesh.Links
	Rules        *policy.Rules
	Table        *objects.Table
	Entries      *entries.Store
	Announcer    *entries.Announcer
	Player       *playback.Player
	Viewer       *playback.Viewer
	Claims       *ownership.Claims
	Touches      *ownership.Touches
	Actions      *ownership.Actions
	Spawner      *ownership.Spawner
	Driver       *ownership.Driver
	Rides        *ownership.Rides
	Pushes       *ownership.Pushes
	Impulses     *ownership.Impulses
	Grips        *ownership.Grips
	Replacements *ownership.Replacements
	Revisions    *ownership.Revisions
	Controls     *ownership.Controls
	Cues         *cues.Sheet
	Mail         *mail.Office
	Joiner       *scene.Joiner
	Fetcher      *sight.Fetcher
	Speaker      *voice.Speaker
	Listener     *voice.Listener
	OwnFingers   *fingers.Sender
	Fingers      *fingers.Viewer

	clock   *mesh.Clock
	defs    *definitions.Store
	outbox  *outbox.Outbox
	proxies *proxy.Proxies
	joints  *ownership.Joints
	adopter *ownership.Adopter
	rounds  *repair.Rounds
	news    *news
	merger  *ownership.Merger
}

// New returns a replica that has yet to tick. Each part is made from those above it.
func New(t mesh.Transport, cfg Config) (*Replica, error) {
	grid, err := wire.NewGrid(cfg.Precision, cfg.Gravity)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", model.ErrInvalid, err)
	}
	l := model.NewLocal(cfg.Self, cfg.TickRate)
	grid.Speak(&l.Protocol)
	r := &Replica{Local: l, Roster: mesh.NewRoster(l)}
	sums := digest.New(&l.Moment)
	r.clock = mesh.NewClock(r.Roster)
	r.Rules = policy.New(l, r.Roster, cfg.Spectator)
	r.defs = definitions.New(&l.Moment, r.Roster, cfg.Traits)
	r.Table = objects.New(l, r.Roster, grid, r.Rules, r.defs, sums)
	r.outbox = outbox.New(l, r.Roster, r.Table, r.defs)
	r.Entries = entries.New(l, r.Roster, r.Table, r.Rules, sums, r.outbox)
	r.rounds = repair.New(l, r.Roster, r.Table, r.defs, r.Entries, sums, r.outbox)
	r.Player = playback.NewPlayer(l, r.Roster, r.Table, r.Entries, cfg.Precision.Position, cfg.Gravity)
	r.Viewer = playback.NewViewer(r.Player)
	r.Announcer = entries.NewAnnouncer(r.Entries, r.Player.Lag)
	judge := conduct.New(cfg.Limits, l, r.Roster, cfg.Precision.Position, r.Viewer)
	r.proxies = proxy.New(l, r.Roster, r.Table, r.Player)

	r.Claims = ownership.NewClaims(l, r.Roster, r.Table, r.Player, r.outbox)
	r.Rides = ownership.NewRides(r.Claims)
	r.Touches = ownership.NewTouches(r.Rides, r.proxies)
	r.Pushes = ownership.NewPushes(r.Touches)
	r.Impulses = ownership.NewImpulses(r.Touches, judge)
	r.joints = ownership.NewJoints(r.Touches)
	r.Actions = ownership.NewActions(r.Touches, r.joints)
	r.Spawner = ownership.NewSpawner(r.Claims, r.defs, r.Rules)
	r.Replacements = ownership.NewReplacements(r.Spawner)
	r.Controls = ownership.NewControls(r.Touches)
	r.adopter = ownership.NewAdopter(r.Claims)
	r.Revisions = ownership.NewRevisions(r.Spawner, r.Controls, r.adopter)
	r.Driver = ownership.NewDriver(r.Claims, r.Entries)
	r.Grips = ownership.NewGrips(r.Actions, r.Spawner, r.Driver)
	r.merger = ownership.NewMerger(r.Touches, judge)
	view := sight.NewView(l, r.Roster, r.Table, r.outbox, r.rounds)
	r.Fetcher = sight.NewFetcher(l, r.Roster, r.outbox)
	r.Cues = cues.New(l, r.Roster, r.Table, r.defs, r.Player, func(from *mesh.Peer, u *stream.Update) {
		if !view.Hidden(u.Record.ID) {
			r.merger.Receive(from, u)
		}
	})
	r.Mail = mail.New(l, r.Roster, r.Table, judge, r.Cues, r.outbox)
	audience := voice.NewAudience(r.Roster)
	r.Speaker, r.Listener = voice.NewSpeaker(l, r.Roster, audience, r.distanceTo), voice.NewListener(l, r.Roster, r.outbox)
	r.OwnFingers, r.Fingers = fingers.NewSender(l, r.Roster, r.Table, r.Entries), fingers.NewViewer(l, r.Roster, r.Entries, r.Player, r.Viewer)

	saves := &scene.Saves{Cues: r.Cues, Local: l, Table: r.Table, Defs: r.defs, Entries: r.Entries, Player: r.Player, Merger: r.merger, Controls: r.Controls, Outbox: r.outbox}
	r.Joiner = &scene.Joiner{Saves: saves, Roster: r.Roster, Clock: r.clock, Rules: r.Rules, Rounds: r.rounds, Adopter: r.adopter, Announcer: r.Announcer,
		Answered: mesh.NewTable[uint64](r.Roster, mesh.WhileKnown)}
	r.news = &news{Saves: saves, Joiner: r.Joiner, impulses: r.Impulses, judge: judge, digest: sums, audience: audience,
		mail: r.Mail, view: sight.NewOffer(view), fetcher: r.Fetcher, shortcut: sight.NewShortcut(l, r.Roster, r.Table, r.Viewer)}
	r.Links = mesh.NewLinks(t, cfg.Config, r.clock, grid, r.Table, r.news)
	r.Joiner.Links = r.Links
	return r, nil
}
