package signaling

import (
	"context"
	"log/slog"
	"sync/atomic"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

// Stats is a snapshot of a Server, for any metrics system.
type Stats struct {
	// Connections and Rooms are those that are open now.
	Connections, Rooms int
	// Listed counts the public ones among those rooms.
	Listed int
	// Joins counts the peers admitted, and Signals the messages passed on.
	Joins, Signals uint64
	// BusErrors counts what could not be sent to, or read from, the Bus.
	BusErrors uint64
	// FetchErrors counts the calls of Config.FetchICEServers that gave no TURN server.
	FetchErrors uint64
	// Refusals counts by the codes that docs/reference/signaling.md lists.
	Refusals map[string]uint64
}

type counters struct {
	joins, signals, busErrors atomic.Uint64
	refusals                  map[rendezvous.Code]*atomic.Uint64
}

func newCounters() counters {
	refusals := map[rendezvous.Code]*atomic.Uint64{}
	for _, code := range rendezvous.Codes {
		refusals[code] = new(atomic.Uint64)
	}
	return counters{refusals: refusals}
}

// Stats may be called from any goroutine.
func (s *Server) Stats() Stats {
	stats := Stats{
		Joins: s.counters.joins.Load(), Signals: s.counters.signals.Load(),
		BusErrors: s.counters.busErrors.Load(), FetchErrors: s.hosted.errors.Load(), Refusals: map[string]uint64{},
		Listed: s.lobby.countListed(),
	}
	for code, count := range s.counters.refusals {
		stats.Refusals[string(code)] = count.Load()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	stats.Connections, stats.Rooms = len(s.clients), len(s.rooms)
	return stats
}

func (s *Server) noteRefusal(c *client, why *rendezvous.Refusal) {
	s.counters.refusals[why.Code].Add(1)
	level := slog.LevelWarn
	if why.Code == rendezvous.CodeDraining || why.Code == rendezvous.CodeReplaced {
		level = slog.LevelDebug
	}
	s.cfg.Logger.Log(context.Background(), level, "refused",
		"room", c.roomName, "address", c.addr, "code", why.Code, "reason", why.Reason)
}
