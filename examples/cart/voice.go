package main

import (
	"bytes"
	"math"
	"time"
)

// Speech is 8,000 samples a second of one unsigned byte each, as arecord and aplay
// have by default. Baton takes it in frames of 20 ms.
const (
	frameTime = 20 * time.Millisecond
	frameSize = 160
	silence   = 128
)

// speak sends a frame, with its level: the root mean square of its samples.
func (g *game) speak(frame []byte) {
	var sum float64
	for _, sample := range frame {
		sum += math.Pow((float64(sample)-silence)/silence, 2)
	}
	g.report(g.w.Speak(frame, float32(math.Sqrt(sum/frameSize))))
}

// hear returns the samples that are due from the other player.
func (g *game) hear(now time.Time) (samples []byte) {
	for _, f := range g.w.Hear(now, nil) {
		if f.Lost {
			f.Data = bytes.Repeat([]byte{silence}, frameSize)
		}
		samples = append(samples, f.Data...)
	}
	return samples
}
