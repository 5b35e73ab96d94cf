package interp

import (
	"time"

	"github.com/batonphys/baton/geom"
)

type Sample struct {
	Time      time.Duration
	State     geom.State
	Resting   bool
	Teleports uint32
}

type Track struct{}

func (t *Track) Reset()                                           {}
func (t *Track) Add(s Sample)                                     {}
func (t *Track) At(at time.Duration) (s geom.State, guessed bool) { return }
func (t *Track) Trim(before time.Duration)                        {}
func (t *Track) Last() (Sample, bool)                             { return Sample{}, false }
func (t *Track) First() (Sample, bool)                            { return Sample{}, false }
