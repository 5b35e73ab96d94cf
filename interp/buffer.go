package interp

import "time"

type Buffer struct{}

func (b *Buffer) Observe(sent, arrived time.Duration, streaming bool) {}
func (b *Buffer) Advance(now time.Duration)                           {}
func (b *Buffer) Playhead(now time.Duration) time.Duration            { return now }
func (b *Buffer) Present(now time.Duration) time.Duration             { return now }
func (b *Buffer) Delay() time.Duration                                { return 0 }
