package lockstep_test

import (
	"encoding/binary"
	"fmt"
	"log"
	"time"

	"github.com/batonphys/baton/lockstep"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
)

// tugOfWar is a rope that even seats pull one way, and odd seats the other.
type tugOfWar struct {
	rope  int64
	saved [lockstep.MaxWindow + 2]int64
}

func (g *tugOfWar) Step(t lockstep.Tick) {
	for _, in := range t.Inputs {
		if in.Data[0] != 0 {
			g.rope += int64(1-in.Seat%2*2) * (1 + t.Rand.Int64N(6))
		}
	}
}

func (g *tugOfWar) Save(slot int) { g.saved[slot] = g.rope }
func (g *tugOfWar) Load(slot int) { g.rope = g.saved[slot] }
func (g *tugOfWar) Hash() uint64  { return uint64(g.rope) }

func (g *tugOfWar) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, g.rope)
}

func (g *tugOfWar) UnmarshalBinary(data []byte) error {
	_, err := binary.Decode(data, binary.LittleEndian, &g.rope)
	return err
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// join returns a player's frame.
func join(t peer.Transport, game *tugOfWar) func(now time.Time, input []byte) {
	session, err := peer.New(t, peer.Config{}) // a game would call peer.Join
	check(err)
	m, err := lockstep.New(session.Room, game, lockstep.Config{Game: "tug/1", Delay: 2, Window: 12})
	check(err)
	var events []lockstep.Event
	return func(now time.Time, input []byte) {
		session.Tick(now)
		_, err := m.Update(now, input) // rolls back if it must, and steps the game
		check(err)
		check(session.Commit(nil))
		events = m.Events(events[:0])
	}
}

func Example() {
	network := netsim.New(1)
	check(network.Set(netsim.Conditions{Delay: 50 * time.Millisecond, Loss: 0.1}))
	var games [2]tugOfWar
	left, right := join(network.Join("left"), &games[0]), join(network.Join("right"), &games[1])
	for _, pull := range []byte{1, 0} {
		network.Run(3*time.Second, func(now time.Time) {
			left(now, []byte{pull})
			right(now, []byte{pull})
		})
	}
	fmt.Println("moved:", games[0].rope != 0, "agreed:", games[0].rope == games[1].rope)
	// Output: moved: true agreed: true
}

func ExampleSelfCheck() {
	self, err := lockstep.NewSelfCheck(&tugOfWar{}, lockstep.Config{Window: 8})
	for tick := 0; err == nil && tick < 1000; tick++ {
		err = self.Step([]byte{1}, []byte{byte(tick % 2)})
	}
	fmt.Println(err)
	// Output: <nil>
}
