package main

import (
	"errors"
	"io"
	"os"
	"time"
)

// sound moves samples between the game and two files or pipes. Goroutines do the waiting,
// and what cannot be taken in time is dropped, so that speech never falls behind.
type sound struct {
	mic, speaker chan []byte
	failed       chan error // the game goes on, with no sound in that direction
}

func openSound(mic, speaker string) (*sound, error) {
	in, err := os.Open(mic)
	if err != nil {
		return nil, err
	}
	out, err := os.OpenFile(speaker, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	s := &sound{mic: make(chan []byte, 5), speaker: make(chan []byte, 5), failed: make(chan error)}
	go func() { s.failed <- s.read(in) }()
	go func() { s.failed <- s.write(out) }()
	return s, nil
}

// read takes frames no faster than they would be spoken, so that a file can be the microphone.
func (s *sound) read(in io.Reader) error {
	defer func() { s.mic <- nil }() // an empty frame tells listeners that we have stopped
	for due := time.Now(); ; due = due.Add(frameTime) {
		time.Sleep(time.Until(due))
		frame := make([]byte, frameSize)
		if _, err := io.ReadFull(in, frame); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		} else if err != nil {
			return err
		}
		offer(s.mic, frame)
	}
}

func (s *sound) write(out io.Writer) error {
	for {
		if _, err := out.Write(<-s.speaker); err != nil {
			return err
		}
	}
}

func (s *sound) play(samples []byte) {
	if len(samples) > 0 {
		offer(s.speaker, samples)
	}
}

func offer(to chan []byte, samples []byte) {
	select {
	case to <- samples:
	default:
	}
}
