package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// partner is the Go player. It stacks a tower, throws a cube, and has the other
// player throw that at the tower.
type partner struct {
	*peer.World
	cubes  []peer.ObjectID // the first is thrown
	thrown bool
	passed bool
	rounds int
}

func play(ctx context.Context, url string, rounds int) error {
	session, err := peer.Join(ctx, url, peer.Config{Network: peer.Network{Name: "go"}})
	if err != nil {
		return err
	}
	defer session.Close()
	world, err := peer.NewWorld(session, physics.Config{})
	if err != nil {
		return err
	}
	floor := physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(100, 1, 100)), Pose: geom.At(0, -0.5, 0)}
	if _, err := world.AddBody(floor); err != nil {
		return err
	}
	p := partner{World: world}
	for now := range time.Tick(time.Second / 60) {
		if ctx.Err() != nil || rounds > 0 && p.rounds == rounds {
			break
		}
		p.Update(now)
		if links := p.Links(nil); p.Ready() && len(links) > 0 {
			if err := p.act(links[0].Peer); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *partner) act(other peer.ID) error {
	if !p.thrown {
		return p.serve()
	}
	if cube, _ := p.Inspect(p.cubes[0]); !p.passed && cube.Resting {
		p.passed = true
		id, _ := binary.Append(nil, binary.LittleEndian, p.cubes[0])
		return p.Send(peer.Message{To: other, Topic: "catch", Data: id})
	}
	if len(p.Messages(nil)) > 0 {
		taken := 0
		for _, o := range p.cubes {
			if cube, _ := p.Inspect(o); cube.Owner == other {
				taken++
			}
		}
		fmt.Printf("go: Bullet now simulates %d of the %d cubes\n", taken, len(p.cubes))
		p.thrown, p.passed = false, false
		p.rounds++
	}
	return nil
}

func (p *partner) serve() error {
	for i, pose := range []geom.Pose{geom.At(2, 1, 1), geom.At(0, 0.2, 0), geom.At(0, 0.6, 0), geom.At(0, 1, 0)} {
		if i == len(p.cubes) {
			o, err := p.Spawn(peer.Def{Prefab: "cube", Body: physics.BodyDef{Shape: physics.Box(geom.V(0.4, 0.4, 0.4)), Mass: 1, Pose: pose}})
			if err != nil {
				return err
			}
			p.cubes = append(p.cubes, o)
		} else if err := p.Teleport(p.cubes[i], pose); err != nil {
			return err
		}
	}
	p.thrown = true
	fmt.Println("go: thrown")
	return p.Push(p.cubes[0], geom.V(-4, 2, 0), geom.V(0, 0, 2))
}
