package peer_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

func ExampleRoom_Events() {
	ann, w, play := twoPlayers(peer.Config{})
	models := map[peer.ObjectID]string{}
	loadModel := func(prefab string) string { return prefab + ".glb" }

	ball := ok(ann.Spawn(peer.Def{Prefab: "ball", Body: physics.BodyDef{
		Shape: physics.Sphere(0.1), Mass: 0.4, RollingResistance: 0.05, Pose: geom.At(0, 2, 0),
	}}))
	play(time.Second)

	for _, e := range w.Events(nil) {
		switch e.Kind {
		case peer.Spawned:
			if def, err := w.Describe(e.Object); err == nil { // it may have gone already
				models[e.Object] = loadModel(def.Prefab)
			}
		case peer.Despawned:
			delete(models, e.Object)
		case peer.Problem:
			log.Print(e.Err)
		}
	}
	fmt.Println(models[ball])
	// Output: ball.glb
}

func ExampleHand() {
	w, ben, play := twoPlayers(peer.Config{})
	crate := ok(ben.Spawn(cubeAt(0, 0.2, 0)))
	play(time.Second)

	hand := w.NewHand()
	check(hand.Move(geom.At(0, 0.2, 0))) // to the crate
	check(hand.Grab(crate))
	for frame := range 90 {
		check(hand.Move(geom.At(0, 0.2+float32(frame)/90, 0))) // in each frame, before Update
		play(tickPeriod)
	}
	fmt.Printf("%.1f m up\n", drawnBy(ben, crate, play(time.Second)).Position.Y)
	check(hand.Release())
	// Output: 1.2 m up
}

func ExampleWorld_Object() {
	w, _, play := twoPlayers(peer.Config{})
	crate := ok(w.Spawn(cubeAt(0, 0.2, -3)))
	play(time.Second)
	eye, forward := geom.V(0, 0.2, 0), geom.V(0, 0, -1)

	hit := ok(w.Physics().CastRay(eye, forward.Scale(10), physics.QueryFilter{}))
	if target, shared := w.Object(hit.Body); shared {
		check(w.ApplyImpulse(target, forward.Scale(5), hit.Point))
		fmt.Println(target == crate)
	}
	// Output: true
}

func ExampleRoom_Messages() {
	ann, ben, play := twoPlayers(peer.Config{})
	crate := ok(ann.Spawn(cubeAt(0, 0.2, 0)))
	check(peer.Set(ann, peer.Scope{Object: crate}, "health", 100))
	play(time.Second)

	check(ben.Send(peer.Message{Object: crate, Topic: "hit", Data: ok(peer.Encode(10))}))
	play(time.Second)
	for _, m := range ann.Messages(nil) { // Ann owns the crate
		if damage, err := peer.Decode[int](m.Data); m.Topic == "hit" && err == nil {
			scope := peer.Scope{Object: m.Object}
			health, _, _ := peer.Get[int](ann, scope, "health")
			check(peer.Set(ann, scope, "health", health-damage))
		}
	}
	play(time.Second)
	fmt.Println(peer.Get[int](ben, peer.Scope{Object: crate}, "health"))
	// Output: 90 true <nil>
}

func ExampleRoom_Load() {
	folder := ok(os.MkdirTemp("", "saves"))
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "room.baton")

	for visit := range uint64(2) {
		network := netsim.New(1 + visit)
		w := ok(peer.NewWorld(ok(peer.New(network.Join("ann"), peer.Config{})), physics.Config{NoGravity: true}))
		if save, err := peer.ReadSaveFile(path); !errors.Is(err, fs.ErrNotExist) {
			check(err)
			check(w.Load(save)) // before the first Update
		}
		network.Run(time.Second, w.Update)
		ok(w.Spawn(cubeAt(float32(visit), 0, 0)))
		network.Run(time.Second, w.Update)
		fmt.Println(len(w.Draw(network.Now(), nil)))

		save := ok(w.Save())
		check(save.WriteFile(path))
	}
	// Output:
	// 1
	// 2
}

func ExampleRoom_SetLag() {
	w, _, play := twoPlayers(peer.Config{}) // whose round trip is 100 ms already
	check(w.SetLag(peer.Lag{Delay: 50 * time.Millisecond, Loss: 0.05}))
	play(10 * time.Second)
	fmt.Println(w.Links(nil)[0].RoundTrip.Round(100 * time.Millisecond))
	// Output: 200ms
}
