package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/batonphys/baton/internal/app/demo"
)

// progressMeter rewrites one line on a terminal, and elsewhere prints a line
// each second.
type progressMeter struct {
	out      io.Writer
	terminal bool
	last     demo.Progress
	width    int
}

func newProgressMeter(out io.Writer) *progressMeter {
	return &progressMeter{out: out, terminal: isTerminal(out)}
}

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (m *progressMeter) show(p demo.Progress) {
	line := fmt.Sprintf("%-8s %5.1f s  %d transfers, %d contested grabs, round trip %.0f ms",
		p.Phase, p.Elapsed.Seconds(), p.Transfers, p.ContestedGrabs, p.RoundTripMS)
	if p.Phase == demo.Joining {
		line = fmt.Sprintf("linking %d peers over WebRTC", p.Peers)
	}
	switch {
	case m.terminal:
		fmt.Fprintf(m.out, "\r%-*s", m.width, line)
		m.width = len(line)
	case p.Phase != m.last.Phase || p.Elapsed/time.Second != m.last.Elapsed/time.Second:
		fmt.Fprintln(m.out, line)
	}
	m.last = p
}

func (m *progressMeter) clear() {
	if m.terminal {
		fmt.Fprintf(m.out, "\r%*s\r", m.width, "")
	}
}

func listDeeds(deeds map[string]int) string {
	if len(deeds) == 0 {
		return "no time for anything"
	}
	var parts []string
	for _, verb := range slices.Sorted(maps.Keys(deeds)) {
		parts = append(parts, fmt.Sprintf("%s %d", verb, deeds[verb]))
	}
	return strings.Join(parts, ", ")
}
