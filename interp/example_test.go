package interp_test

import (
	"fmt"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/interp"
)

func Example() {
	var buffer interp.Buffer
	var track interp.Track

	// A sender slides a box at 1 m/s and reports it every 10 ms. Each report
	// takes 50 ms to arrive.
	const delay = 50 * time.Millisecond
	var now time.Duration
	for sent := time.Duration(0); sent <= 5*time.Second; sent += 10 * time.Millisecond {
		now = sent + delay
		state := geom.State{Pose: geom.At(float32(sent.Seconds()), 0, 0), Velocity: geom.V(1, 0, 0)}
		buffer.Observe(sent, now, true)
		track.Add(interp.Sample{Time: sent, State: state})

		buffer.Advance(now)
		track.Trim(buffer.Playhead(now))
	}

	state, guessed := track.At(buffer.Playhead(now))
	fmt.Printf("x=%.2f guessed=%v delay=%v\n", state.Position.X, guessed, buffer.Delay().Round(time.Millisecond))
	// Output: x=4.99 guessed=false delay=10ms
}
