package hub

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
	"github.com/batonphys/baton/internal/net/rtc"
	"github.com/batonphys/baton/peer"
)

// emptyFor is how long a room is kept with nobody in it.
const emptyFor = 10 * time.Second

// tenant is one room of a server's, on its own goroutine.
type tenant struct {
	server         *Server
	name, protocol string
	log            *slog.Logger

	// These are guarded by the server's lock.
	players int
	stats   Stats
}

func (t *tenant) run() (err error) {
	cfg := &t.server.cfg
	var save *peer.Save
	if cfg.Dir != "" {
		// A file that cannot be read is never replaced.
		if save, err = peer.ReadSaveFile(t.path()); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	reach := new(rtc.Hub)
	if cfg.PublicIP.IsValid() {
		reach.PublicIP = cfg.PublicIP.String()
	}
	links, err := rtc.Join(rtc.WithDial(t.server.alive, t.server.door.dial), "ws://localhost/rooms/"+t.name, rtc.Config{
		Name: "hub", Protocol: t.protocol, Hub: reach, MinPort: cfg.MinPort, MaxPort: cfg.MaxPort, Logger: t.log,
	})
	if errors.Is(err, rtc.ErrRoomFull) {
		return nil // other hubs were quicker
	} else if err != nil {
		return err
	}
	room, err := NewRoom(inside.Transport(links), cfg.Config)
	if err != nil {
		return errors.Join(err, links.Close())
	}
	defer room.Close()
	room.name = t.name
	if _, room.game, _ = strings.Cut(t.protocol, " "); save != nil {
		if err := room.Restore(save); err != nil {
			return fmt.Errorf("%s: %w", t.path(), err)
		}
	}
	t.serve(room)
	// A code is never given again, so nobody could open the file.
	if _, code := rendezvous.SplitRoom(t.name); code != "" && cfg.Dir != "" && t.server.alive.Err() == nil && !room.Retired() {
		_ = os.Remove(t.path()) // the standby may have been first
	}
	return nil
}

func (t *tenant) path() string { return filepath.Join(t.server.cfg.Dir, t.name+".room") }

// serve ticks a room until it is empty, has moved, or the server closes.
func (t *tenant) serve(room *Room) {
	// The disk is never waited on: a slow one would stop the room.
	saves := make(chan *peer.Save, 1)
	var writer sync.WaitGroup
	writer.Go(func() {
		for save := range saves {
			if err := save.WriteFile(t.path()); err != nil {
				t.log.Error("the room is not saved", "error", err)
			}
		}
	})
	defer writer.Wait()
	defer close(saves)
	save := func() {
		if t.server.cfg.Dir != "" && room.Stats().Serving > 0 {
			if save, err := room.Save(); err == nil {
				saves <- save
			}
		}
	}
	defer save()

	ticker := time.NewTicker(time.Second / TickRate)
	defer ticker.Stop()
	savedAt, peopledAt := time.Now(), time.Now()
	for t.server.alive.Err() == nil && !room.Retired() && time.Since(peopledAt) < emptyFor {
		began := time.Now()
		room.Tick(began)
		if began.Sub(savedAt) >= t.server.cfg.SaveEvery && len(saves) == 0 {
			savedAt = began
			save()
		}
		if t.report(room, time.Since(began)) > 0 {
			peopledAt = began
		}
		<-ticker.C
	}
	t.log.Info("the hub has left the room")
}

// report tells the server and the log how the room stands, and returns how many players are listed.
func (t *tenant) report(room *Room, busy time.Duration) (players int) {
	for _, m := range room.members {
		if !m.Hub {
			players++
		}
	}
	for _, err := range room.problems {
		t.log.Warn("a problem in the room", "error", err)
	}
	stats := room.Stats()
	t.server.mu.Lock()
	was := t.stats
	stats.Busy = was.Busy + busy
	if t.players, t.stats = players, stats; t.server.draining {
		room.Retire()
	}
	t.server.mu.Unlock()
	if stats.Serving > was.Serving {
		t.log.Info("serving the room", "objects", stats.Objects, "players", stats.Players)
	} else if stats.Standby > was.Standby {
		t.log.Info("standing by for the room")
	}
	return players
}

// checkWritable makes a folder if need be, and shows a bad one before a game depends on it.
func checkWritable(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("cannot save rooms: %w", err)
	}
	probe, err := os.CreateTemp(dir, ".probe")
	if err != nil {
		return fmt.Errorf("cannot save rooms: %w", err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
