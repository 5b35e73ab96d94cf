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

func Example() {
	network := netsim.New(1) // a game would call peer.Join
	if err := network.Set(netsim.Conditions{Delay: 50 * time.Millisecond, Loss: 0.1}); err != nil {
		log.Fatal(err)
	}
	var games [2]tugOfWar
	var sessions [2]*peer.Session
	var matches [2]*lockstep.Match
	for i, name := range []string{"left", "right"} {
		var err error
		if sessions[i], err = peer.New(network.Join(name), peer.Config{}); err != nil {
			log.Fatal(err)
		}
		if matches[i], err = lockstep.New(sessions[i].Room, &games[i], lockstep.Config{Delay: 2, Window: 12}); err != nil {
			log.Fatal(err)
		}
	}
	for _, pull := range []byte{1, 0} {
		network.Run(3*time.Second, func(now time.Time) {
			for i, s := range sessions {
				s.Tick(now)
				_, _ = matches[i].Update(now, []byte{pull})
				_ = s.Commit(nil)
			}
		})
	}
	fmt.Println("moved:", games[0].rope != 0, "agreed:", games[0].rope == games[1].rope)
	// Output: moved: true agreed: true
}

func ExampleSelfCheck() {
	check, err := lockstep.NewSelfCheck(&tugOfWar{}, lockstep.Config{Window: 8})
	for tick := 0; err == nil && tick < 1000; tick++ {
		err = check.Step([]byte{1}, []byte{byte(tick % 2)})
	}
	fmt.Println(err)
	// Output: <nil>
}
