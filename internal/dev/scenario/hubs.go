package scenario

import (
	"slices"

	"github.com/batonphys/baton/hub"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
)

// everywhere is a range that takes in all that a story can reach, since the invariants have
// every peer see every object.
const everywhere = 1e7

// station is one run of a hub.
type station struct {
	*hub.Room
	endpoint *netsim.Endpoint
}

// hubs is those of a run.
type hubs struct {
	stations []*station
	// hubbed says that there has been one. The one that serves last changed at the tick handover.
	hubbed   bool
	serving  *station
	handover int
	// troubled has the last tick at which each player could not count on reaching every hub.
	troubled map[*player]int
}

func readHubs(a *args, s *Scenario) {
	s.hubs, a.words = listed(a.words), nil
	if len(s.hubs) == 0 {
		a.failf("the hubs' names are missing")
	}
	for _, name := range s.hubs {
		checkHubName(a, name)
	}
}

func checkHubName(a *args, name string) {
	if checkPeerName(a, name); a.scenario.peerNames[name] {
		a.failf("%q is a peer, and cannot be a hub too", name)
	}
}

// hubVerbs are what a hub does.
var hubVerbs = map[string]func(r *run, name string){
	"serve": (*run).startHub,
	"crash": func(r *run, name string) { r.stopHub(r.station(name), false) },
	"retire": func(r *run, name string) {
		if s := r.station(name); s != nil {
			s.Retire()
		}
	},
}

func readHubAction(a *args, name string) func(*run) {
	checkHubName(a, name)
	verb, _ := choose(a, "what the hub does", hubVerbs)
	return func(r *run) { verb(r, name) }
}

// knownHost takes the name of a peer or of a hub.
func (a *args) knownHost(name string) string {
	if a.scenario.hubNames[name] {
		return name
	}
	return a.knownPeer(name)
}

func (a *args) host() string { return a.knownHost(a.word("the peer's name")) }

func (r *run) station(name string) *station {
	if i := slices.IndexFunc(r.stations, func(s *station) bool { return s.endpoint.Name() == name }); i >= 0 {
		return r.stations[i]
	}
	return nil
}

func (r *run) startHub(name string) {
	if r.stopHub(r.station(name), false); r.machine != nil {
		return
	}
	s := &station{endpoint: r.network.JoinAs(peer.Member{Name: name, Hub: true})}
	var err error
	if s.Room, err = hub.NewRoom(s.endpoint, hub.Config{Range: everywhere}); err != nil {
		r.failf("error", nil, "%v", err)
		return
	}
	r.stations, r.hubbed = append(r.stations, s), true
}

func (r *run) stopHub(s *station, goodbye bool) {
	if r.stations = slices.DeleteFunc(r.stations, func(other *station) bool { return other == s }); s == nil {
		return
	}
	if goodbye {
		_ = s.Close()
	} else {
		s.endpoint.Crash()
	}
}

// tickHubs runs a frame of the hubs, which tick at every other.
func (r *run) tickHubs() {
	if !r.hubbed {
		return
	}
	var serving *station
	for _, s := range slices.Clone(r.stations) {
		if r.tick%(tickRate/hub.TickRate) == 0 {
			s.Tick(r.network.Now())
		}
		if s.Retired() {
			r.stopHub(s, true)
		} else if s.Stats().Serving > 0 && (serving == nil || serving == r.serving) {
			serving = s
		}
	}
	if serving != r.serving || serving == nil {
		r.serving, r.handover = serving, r.tick
	}
	for _, p := range r.players {
		if !r.running(p) || !p.world.Ready() || slices.ContainsFunc(r.stations, func(s *station) bool { return !r.nearHub(p, s) }) {
			r.troubled[p] = r.tick
		}
	}
}

// nearHub reports whether a player's link to a hub is good for half of a trip that [carries].
func (r *run) nearHub(p *player, s *station) bool {
	for _, link := range [...][2]string{{p.name, s.endpoint.Name()}, {s.endpoint.Name(), p.name}} {
		c := r.network.conditions(link)
		if c.Delay, c.Jitter, c.Loss = 2*c.Delay, 2*c.Jitter, 2*c.Loss; r.network.cuts[link] || !carries(c) {
			return false
		}
	}
	return true
}

// strandedSince reports whether a hub has gone, since a tick, with what it may have held for a player who was away.
func (r *run) strandedSince(p *player, tick int) bool {
	troubled, ever := r.troubled[p]
	return r.hubbed && r.handover >= tick && ever && troubled >= tick-tickRate
}

// keepAHub starts one for a room that has lost them all, as a signaling server would.
func (r *run) keepAHub() {
	if r.hubbed && len(r.stations) == 0 {
		r.startHub("(spare)")
	}
}
