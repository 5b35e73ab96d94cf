// Package keeper keeps a room alive, and on disk, while players come and go.
//
// A keeper is a spectator: it holds, repairs and forwards the whole room but
// adopts nothing, so it needs none of the game's scenery or code. What was
// moving when the last player left waits for the next one.
//
// It may import peer and entrance.
package keeper

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/app/entrance"
	"github.com/batonphys/baton/peer"
)

// Config says which room to keep, and where.
type Config struct {
	// Code, if it is set, is that of a room in the lobby at URL.
	URL, Code string
	Session   peer.Config
	Path      string
	// Every is the time between saves.
	Every time.Duration
	// Tell is given a line for each thing that happens.
	Tell func(line string)
}

// Open reads the file that a keeper starts from, or makes an empty one. A file
// that cannot be read is an error and is left alone, never replaced.
func Open(path string) (*peer.Save, error) {
	save, err := peer.ReadSaveFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return save, err
	}
	// Writing now shows a bad path before a game depends on it.
	if err := new(peer.Save).WriteFile(path); err != nil {
		return nil, err
	}
	return peer.ReadSaveFile(path)
}

// Run keeps the room, starting from a save, until ctx ends. Then it saves once more.
func Run(ctx context.Context, cfg Config, save *peer.Save) error {
	cfg.Session.Spectator = true
	s, err := entrance.Join(ctx, cfg.URL, cfg.Code, cfg.Session)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.Load(save); err != nil {
		return fmt.Errorf("%s: %w", cfg.Path, err)
	}

	// The disk is never waited on: a slow one would freeze this peer.
	saves, written := make(chan *peer.Save), make(chan struct{})
	go func() {
		defer close(written)
		for save := range saves {
			if err := save.WriteFile(cfg.Path); err != nil {
				cfg.Tell(fmt.Sprintf("not saved, and will try again: %v", err))
			}
		}
	}()
	err = keep(ctx, s, cfg, saves)
	close(saves)
	<-written
	if last, partial := s.Save(); partial == nil {
		err = errors.Join(err, last.WriteFile(cfg.Path))
	}
	return err
}

func keep(ctx context.Context, s *peer.Session, cfg Config, saves chan<- *peer.Save) error {
	ticks := time.Tick(time.Second / time.Duration(s.TickRate()))
	var events []peer.Event
	var messages []peer.Message
	var saved time.Time
	for ctx.Err() == nil {
		now := time.Now()
		s.Tick(now)
		if err := s.Commit(nil); err != nil {
			return err
		}
		events, messages = s.Events(events[:0]), s.Messages(messages[:0])
		if slices.ContainsFunc(events, func(e peer.Event) bool { return e.Kind == peer.Kicked && e.Peer == s.Self() }) {
			return errors.New("the keeper was kicked out of the room")
		}
		for _, e := range events {
			tell(s, e, cfg.Tell)
		}
		if now.Sub(saved) >= cfg.Every && offer(s, saves) {
			saved = now
		}
		<-ticks
	}
	return nil
}

// offer hands a save to the writer, unless that is still busy with the last. It
// reports false while we have only part of the room, as after a change of scene.
func offer(s *peer.Session, saves chan<- *peer.Save) bool {
	save, err := s.Save()
	if err != nil {
		return false
	}
	select {
	case saves <- save:
	default:
	}
	return true
}

func tell(s *peer.Session, e peer.Event, line func(string)) {
	switch e.Kind {
	case peer.Ready:
		line(fmt.Sprintf("keeping %d objects", s.Stats().Objects))
	case peer.Joined, peer.Left:
		line(fmt.Sprintf("%v %v; players in the room: %d", e.Peer, e.Kind, len(s.Links(nil))))
	case peer.Problem:
		line(fmt.Sprintf("%q", e.Err))
	}
}
