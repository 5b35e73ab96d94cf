package main

// #include "bridge.h"
import "C"

import (
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

func (r *room) goConfig(p *C.BatonConfig) peer.Config {
	c := optional(p)
	unused(c.reserved[:], "config")
	return peer.Config{
		TickRate: int(c.tick_rate), SendRate: int(c.send_rate), LinkBudget: int(c.link_budget), TotalBudget: int(c.total_budget),
		PositionPrecision: float32(c.position_precision), RotationPrecision: float32(c.rotation_precision),
		Gravity: goVec(c.gravity), NoGravity: bool(c.no_gravity),
		Spectator: bool(c.spectator), Limits: r.goLimits(&c.limits), Network: goNetwork(&c.network),
	}
}

func (r *room) goLimits(l *C.BatonLimits) peer.Limits {
	unused(l.reserved[:], "limits")
	limits := peer.Limits{
		MaxSpeed: float32(l.max_speed), Reach: float32(l.reach), SpawnRate: float32(l.spawn_rate), Min: goVec(l.min), Max: goVec(l.max),
	}
	if l.watch {
		// Nothing may call back, so the game judges these after the tick.
		limits.Rule = func(u peer.StateUpdate) error {
			r.updates = append(r.updates, u)
			return nil
		}
	}
	return limits
}

func goNetwork(n *C.BatonNetwork) peer.Network {
	unused(n.reserved[:], "network")
	network := peer.Network{
		Token: C.GoString(n.token), Name: C.GoString(n.name), Game: C.GoString(n.game), RootCAs: []byte(C.GoString(n.root_cas)),
		MinPort: uint16(n.min_port), MaxPort: uint16(n.max_port),
		Referee: bool(n.referee), RelayOnly: bool(n.relay_only), AnyInterface: bool(n.any_interface),
	}
	for _, server := range items(n.ice_servers, n.ice_server_count, "ice_servers") {
		unused(server.reserved[:], "ice_server")
		network.ICEServers = append(network.ICEServers, peer.ICEServer{
			URL: text(server.url, "an ICE server's url"), Username: C.GoString(server.username), Password: C.GoString(server.password),
		})
	}
	return network
}

func goPhysicsConfig(c *C.BatonPhysicsConfig) *physics.Config {
	if c == nil {
		return nil
	}
	unused(c.reserved[:], "physics")
	config := physics.Config{Gravity: goVec(c.gravity), Substeps: int(c.substeps), NoGravity: bool(c.no_gravity), NoSleep: bool(c.no_sleep)}
	// A bad config must not show up in the room, even for a moment.
	if _, err := physics.NewWorld(config); err != nil {
		panic(refusal{err})
	}
	return &config
}
