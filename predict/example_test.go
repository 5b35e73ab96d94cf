package predict_test

import (
	"fmt"
	"log"
	"time"

	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/predict"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A player runs for a second, a long way from its referee. The race is a Game in
// which each player has a place along x.
func Example() {
	network := netsim.New(1) // a game would call peer.Join
	check(network.Set(netsim.Conditions{Delay: 100 * time.Millisecond, Loss: 0.1}))
	join := func(t peer.Transport, cfg predict.Config) (*predict.Match, func(time.Time, predict.Input)) {
		session, err := peer.New(t, peer.Config{})
		check(err)
		m, err := predict.New(session.Room, &race{}, cfg)
		check(err)
		tick := func(now time.Time, input predict.Input) {
			session.Tick(now)
			_, err := m.Update(now, input) // moves our character at once
			check(err)
			check(session.Commit(nil))
		}
		return m, tick
	}
	referee, tickReferee := join(network.JoinAsReferee("referee"), predict.Config{Headless: true})
	player, tickPlayer := join(network.Join("player"), predict.Config{})
	play := func(d time.Duration, speed byte) {
		network.Run(d, func(now time.Time) {
			tickReferee(now, predict.Input{})
			tickPlayer(now, predict.Input{Data: []byte{speed}})
		})
	}
	at := func(m *predict.Match) float32 {
		return m.Draw(network.Now().Add(time.Second/90), nil)[0].Pose.Position.X
	}

	play(3*time.Second, 0)
	play(time.Second, 255)
	fmt.Printf("the player is at %.1f m; the referee is behind: %v\n", at(player), at(referee) < 4.6)
	play(time.Second, 0)
	fmt.Printf("the referee has it at %.1f m, after %d corrections\n", at(referee), player.Stats().Corrections)
	// Output:
	// the player is at 5.0 m; the referee is behind: true
	// the referee has it at 5.0 m, after 0 corrections
}
