package main

import (
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/batonphys/baton/hub"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// hubFlags set up a hub server. In baton signal, each has a prefix.
type hubFlags struct {
	hub.ServerConfig
	prefix, ip, ports string
	rule              ruleFlags
}

// ruleFlags choose among the rules that need none of the game's code.
type ruleFlags struct {
	within, margin float32
	own, team      []string
	scenery        string
}

func (f *hubFlags) define(set *pflag.FlagSet, prefix string) {
	f.prefix = prefix
	set.StringVar(&f.ip, prefix+"ip", "", "public `IP` address of the hub, if it is behind one-to-one NAT")
	set.StringVar(&f.ports, prefix+"ports", "", "UDP `range` for the hub's links, like 50000-52000")
	set.IntVar(&f.Players, prefix+"players", 512, "most players in all of the hub's rooms")
	set.IntVar(&f.RoomSize, prefix+"room-size", hub.MaxPlayers, "most players in a room on the hub")
	set.StringVar(&f.Dir, prefix+"keep", "", "`folder` in which rooms are saved; every room then starts on a hub")
	set.DurationVar(&f.SaveEvery, prefix+"keep-every", 10*time.Second, "time between a room's saves")
	set.Float32Var(&f.Range, prefix+"range", 64, "how far players see, in `metres`, unless they ask for another radius")
	set.Float32Var(&f.Near, prefix+"near", 6, "`metres` within which motion is most exact")
	set.BoolVar(&f.NoDirect, prefix+"no-direct", false, "never have players who are side by side link to each other")
	set.IntVar(&f.Limits.Download, prefix+"download", 440_000, "most `bits` a second to one player")
	set.IntVar(&f.Limits.MessageBytes, prefix+"message-bytes", 32<<10, "most `bytes` a second of one player's messages")
	set.IntVar(&f.Limits.Objects, prefix+"objects", 1<<15, "most objects of one player's spawning")
	r := &f.rule
	set.Float32Var(&r.within, prefix+"see-within", 0, "withhold all that is further from a player than so many `metres`")
	set.StringSliceVar(&r.own, prefix+"see-own", nil, "withhold from all but its owner whatever has a Prefab with one of these `prefixes`")
	set.StringSliceVar(&r.team, prefix+"see-team", nil, "likewise from all but its owner's team, which is a player's name up to a slash (`prefixes`)")
	set.StringVar(&r.scenery, prefix+"see-past", "", "withhold what is hidden by the static objects of this saved room (`file`)")
	set.Float32Var(&r.margin, prefix+"see-margin", 1, "`metres` by which things count as larger, for that")
}

func (f *hubFlags) resolve() (_ *hub.ServerConfig, err error) {
	if f.ip != "" {
		if f.PublicIP, err = netip.ParseAddr(f.ip); err != nil {
			return nil, fmt.Errorf("--%sip: %q is not an IP address", f.prefix, f.ip)
		}
	}
	if f.ports != "" {
		if f.MinPort, f.MaxPort, err = parsePorts(f.prefix+"ports", f.ports); err != nil {
			return nil, err
		}
	}
	if !(f.Range > 0 && f.Near > 0 && f.rule.within >= 0) {
		return nil, fmt.Errorf("--%[1]srange and --%[1]snear must be above zero, and --%[1]ssee-within not negative", f.prefix)
	}
	if f.Rule, err = f.rule.resolve(); err != nil {
		return nil, fmt.Errorf("--%ssee-past: %w", f.prefix, err)
	}
	return &f.ServerConfig, nil
}

// resolve returns nil if no rule was asked for.
func (f *ruleFlags) resolve() (hub.Rule, error) {
	var rules []hub.Rule
	if f.within > 0 {
		rules = append(rules, hub.Within(f.within))
	}
	for _, prefix := range f.own {
		rules = append(rules, hub.For(prefix, hub.Owner()))
	}
	for _, prefix := range f.team {
		rules = append(rules, hub.For(prefix, hub.Team(teamOf)))
	}
	if f.scenery != "" {
		scenery, err := readScenery(f.scenery)
		if err != nil {
			return nil, err
		}
		sight, err := hub.LineOfSight(scenery, f.margin)
		if err != nil {
			return nil, err
		}
		rules = append(rules, sight)
	}
	if len(rules) == 0 {
		return nil, nil
	}
	return hub.All(rules...), nil
}

// teamOf reads "red" from a name like "red/Ann", which a room token can vouch for.
func teamOf(p hub.Player) string {
	if team, _, named := strings.Cut(p.Member().Name, "/"); named {
		return team
	}
	return ""
}

// readScenery returns the static bodies of a saved room.
func readScenery(path string) (scenery []physics.BodyDef, err error) {
	save, err := peer.ReadSaveFile(path)
	if err != nil {
		return nil, err
	}
	net := netsim.New(0)
	room, err := peer.New(net.Join(""), peer.Config{})
	if err != nil {
		return nil, err
	}
	defer room.Close()
	if err := room.Load(save); err != nil {
		return nil, err
	}
	room.Tick(net.Now())
	for _, v := range room.Draw(net.Now(), nil) {
		if def, err := room.Describe(v.Object); err == nil && def.Body.Kind == physics.Static && def.Body.Shape.Kind != 0 {
			def.Body.Pose = v.Pose
			scenery = append(scenery, def.Body)
		}
	}
	if len(scenery) == 0 {
		return nil, fmt.Errorf("%s has no static object, so it would hide nothing", path)
	}
	return scenery, nil
}
