package peer_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A whole client. It needs a server: go run ./cmd/baton signal
func Example() {
	s, err := peer.Join(context.Background(), "ws://127.0.0.1:8080/rooms/lobby", peer.Config{})
	check(err)
	defer s.Close()
	w, err := peer.NewWorld(s, physics.Config{})
	check(err)
	_, err = w.AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(50, 1, 50)), Pose: geom.At(0, -0.5, 0)})
	check(err)
	cube, err := w.Declare("cube", peer.Def{Body: physics.BodyDef{Shape: physics.Box(geom.V(1, 1, 1)), Pose: geom.At(0, 0.5, 0)}})
	check(err)

	hand := w.NewHand()
	for now := range time.Tick(time.Second / 90) {
		if v, ok := w.View(cube, now); ok && v.Resting && hand.Grab(cube) == nil {
			check(hand.Throw(geom.V(0, 6, 0), geom.V(2, 0, 0))) // ours at once, with no lag
		}
		w.Update(now)
		for _, v := range w.Draw(now, nil) {
			fmt.Println(v.Object, v.Owner, v.Position)
		}
	}
}

// The game's backend has given this player a token: see package signaling.
func ExampleJoin() {
	ctx, token := context.Background(), os.Getenv("BATON_TOKEN")
	s, err := peer.Join(ctx, "wss://example.org/rooms/lobby", peer.Config{Network: peer.Network{Token: token}})
	check(err)
	defer s.Close()
}

func ExampleWorld_Update() {
	network := netsim.New(1)
	w := ok(peer.NewWorld(ok(peer.New(network.Join("ann"), peer.Config{})), physics.Config{}))
	ok(w.Declare("cube", cubeAt(0, 0.2, 0)))
	var (
		events   []peer.Event
		messages []peer.Message
		views    []peer.View
	)
	network.Run(time.Second, func(now time.Time) {
		w.Update(now) // runs the ticks that are due
		events = w.Events(events[:0])
		messages = w.Messages(messages[:0])
		views = w.Draw(now, views[:0])
	})
	fmt.Println(w.Ready(), len(views))
	// Output: true 1
}

// twoPlayers returns a room on a virtual network, and a function that plays it.
func twoPlayers(cfg peer.Config) (ann, ben *peer.World, play func(time.Duration) time.Time) {
	network := netsim.New(1)
	check(network.Set(netsim.Conditions{Delay: 50 * time.Millisecond, Loss: 0.05}))
	join := func(name string) *peer.World {
		w := ok(peer.NewWorld(ok(peer.New(network.Join(name), cfg)), physics.Config{}))
		ok(w.AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(50, 1, 50)), Pose: geom.At(0, -0.5, 0)}))
		return w
	}
	ann, ben = join("ann"), join("ben")
	play = func(d time.Duration) time.Time {
		network.Run(d, func(now time.Time) { ann.Update(now); ben.Update(now) })
		return network.Now()
	}
	play(2 * time.Second)
	return ann, ben, play
}

func ExampleRoom_Spawn() {
	ann, ben, play := twoPlayers(peer.Config{})
	_, err := ann.Spawn(peer.Def{Prefab: "signpost", Data: []byte("To the lighthouse")}) // no body
	check(err)
	play(time.Second)
	for _, e := range ben.Events(nil) {
		if e.Kind == peer.Spawned {
			def, err := ben.Describe(e.Object)
			check(err)
			fmt.Printf("%s: %s\n", def.Prefab, def.Data)
		}
	}
	// Output: signpost: To the lighthouse
}

func ExampleSet() {
	ann, ben, play := twoPlayers(peer.Config{})
	crate, err := ann.Spawn(cubeAt(0, 0.2, 0))
	check(err)
	check(peer.Set(ann, peer.Scope{Object: crate}, "health", 100))
	play(time.Second)
	fmt.Println(peer.Get[int](ben, peer.Scope{Object: crate}, "health"))
	// Output: 100 true <nil>
}

func ExampleRoom_Send() {
	ann, ben, play := twoPlayers(peer.Config{})
	crate, err := ann.Spawn(cubeAt(0, 0.2, 0))
	check(err)
	play(time.Second)
	check(ben.SetCooldown("hit", time.Second))
	fmt.Println(ben.Send(peer.Message{Object: crate, Topic: "hit", Data: []byte{10}}))
	fmt.Println(ben.Send(peer.Message{Object: crate, Topic: "hit", Data: []byte{10}}))
	play(time.Second)
	for _, m := range ann.Messages(nil) {
		fmt.Println(ann.Member(m.From).Name, m.Topic, m.Data[0])
	}
	// Output:
	// <nil>
	// too soon after the last such message: 1s to go
	// ben hit 10
}

func ExampleRoom_Announce() {
	ann, ben, play := twoPlayers(peer.Config{})
	check(ann.Announce("flag/round-1", []byte("ann"), peer.ObjectID{}))
	play(30 * time.Millisecond)
	check(ben.Announce("flag/round-1", []byte("ben"), peer.ObjectID{})) // before he could hear
	play(time.Second)
	fmt.Printf("%s %s\n", ann.Facts(nil)[0].Value, ben.Facts(nil)[0].Value)
	// Output: ann ann
}

func ExampleRoom_SetAvatar() {
	ann, ben, play := twoPlayers(peer.Config{})
	check(ann.SetCapsule(0.25, 1.7))
	check(ann.SetAvatar(peer.Avatar{Head: geom.At(0, 1.7, 0), Left: geom.At(-0.3, 1, 0), Right: geom.At(0.3, 1, 0)}))
	for _, a := range ben.Avatars(play(time.Second), nil) {
		fmt.Printf("%s is %.1f m tall\n", ben.Member(a.Peer).Name, a.Head.Position.Y)
	}
	// Output: ann is 1.7 m tall
}

func ExampleRoom_WalkTo() {
	ann, ben, play := twoPlayers(peer.Config{})
	hero, err := ann.Spawn(peer.Def{Prefab: "hero", Policy: peer.Personal, Body: physics.BodyDef{Kind: physics.Kinematic}})
	check(err)
	check(ann.WalkTo(hero, geom.V(10, 0, 0), 2))
	v, _ := ben.View(hero, play(3*time.Second))
	fmt.Printf("%.1f m\n", v.Position.X)
	// Output: 6.0 m
}

func ExampleWorld_AddProp() {
	ann, ben, play := twoPlayers(peer.Config{})
	shard, err := ann.AddProp(physics.BodyDef{Shape: physics.Sphere(0.1), Pose: geom.At(0, 2, 0)})
	check(err)
	now := play(2 * time.Second)
	fmt.Printf("%.1f %d\n", ann.Physics().State(shard).Position.Y, len(ben.Draw(now, nil)))
	// Output: 0.1 0
}

func ExampleLimits() {
	ann, ben, play := twoPlayers(peer.Config{Limits: peer.Limits{MaxSpeed: 30}})
	_, err := ben.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Sphere(0.1), Pose: geom.At(0, 2, 0), Velocity: geom.V(90, 0, 0)}})
	check(err)
	play(time.Second / 2)
	for _, e := range ann.Events(nil) {
		if e.Kind == peer.Violated {
			fmt.Println("kicking", e.Key)
			check(ann.Kick(e.Peer))
		}
	}
	// Output: kicking ben
}

func ExampleRoom_Save() {
	ann, ben, play := twoPlayers(peer.Config{})
	crate, err := ann.Spawn(cubeAt(0, 0.2, 0))
	check(err)
	save, err := ann.Save()
	check(err)
	var file bytes.Buffer // or save.WriteFile(path)
	_, err = save.WriteTo(&file)
	check(err)

	check(ann.Despawn(crate))
	save, err = peer.ReadSave(&file)
	check(err)
	check(ann.ChangeScene("checkpoint", save))
	now := play(2 * time.Second)
	fmt.Println(ben.Scene(), len(ben.Draw(now, nil)))
	// Output: checkpoint 1
}
