package fingers

import (
	"math"
	"time"
)

// window is the most samples that a pose is drawn from.
const window = 8

// likeness returns how alike a joint's angles tend to be, so many seconds apart. Nearly all of a
// finger's motion is under 2.3 Hz, and a little is quicker.
func likeness(apart float64) float64 {
	slow, quick := 1.0, apart/0.1
	if x := 2 * math.Pi * 2.3 * apart; x != 0 {
		slow = math.Sin(x) / x
	}
	return slow + 0.003*math.Exp(-quick*quick)
}

// weigh returns how much of each sample makes the best guess at a time: ordinary kriging
// (Cressie, Statistics for Spatial Data, 3.2). There are only six or so samples to a quick
// finger's cycle, and a cubic through them is degrees out. This takes any spacing, and so
// bridges a loss too. Every joint has the same weights.
func weigh(samples []sample, at time.Duration) (weights [window]float32) {
	// The last row makes the weights add up to one.
	var rows [window + 1][window + 2]float64
	n := len(samples)
	for i := range samples {
		for k := range i + 1 {
			rows[i][k] = likeness((samples[i].at - samples[k].at).Seconds())
			rows[k][i] = rows[i][k]
		}
		rows[i][i] += 3e-5 // each sample was rounded
		rows[i][n], rows[n][i], rows[i][n+1] = 1, 1, likeness((samples[i].at - at).Seconds())
	}
	rows[n][n+1] = 1
	// Likenesses are positive definite, so no pivot is zero.
	for i := range n + 1 {
		for k := range n + 1 {
			for c, share := i, rows[k][i]/rows[i][i]; c < n+2 && k != i; c++ {
				rows[k][c] -= share * rows[i][c]
			}
		}
	}
	for i := range samples {
		weights[i] = float32(rows[i][n+1] / rows[i][i])
	}
	return weights
}
