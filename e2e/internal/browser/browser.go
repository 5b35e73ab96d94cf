//go:build e2e && linux

// Package browser drives headless Chromium from a test, over its DevTools pipe.
// Unlike a test framework's, these pages are hidden and throttled as a player's
// are. It drives Firefox too. Of Baton, it imports only process.
package browser

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
)

// Browser is a running Chromium.
type Browser struct {
	t        *testing.T
	commands *os.File

	mu       sync.Mutex
	lastID   int
	waiting  map[int]chan message
	problems []string
}

type message struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Message string }
}

// Start runs $CHROMIUM, or chromium, with any further flags, until the test ends. The test
// fails if a page throws, or logs an error.
func Start(t *testing.T, flags ...string) *Browser {
	t.Helper()
	profile, err := os.MkdirTemp("", "baton-chromium")
	require.NoError(t, err)
	cmd := exec.Command(cmp.Or(os.Getenv("CHROMIUM"), "chromium"),
		"--headless", "--remote-debugging-pipe", "--user-data-dir="+profile, "--window-size=480,400",
		"--disable-gpu", "--enable-unsafe-swiftshader", "--mute-audio", "--ignore-certificate-errors",
		"--no-first-run", "--disable-quic", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--disable-extensions", "--no-proxy-server")
	if cmd.Args = append(cmd.Args, flags...); os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // it will not start as root otherwise
	}
	theirCommands, commands, err := os.Pipe()
	require.NoError(t, err)
	replies, theirReplies, err := os.Pipe()
	require.NoError(t, err)
	cmd.ExtraFiles = []*os.File{theirCommands, theirReplies}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	require.NoError(t, cmd.Start(), ".ci/steps/embed.sh installs what these tests need")
	theirCommands.Close()
	theirReplies.Close()

	b := &Browser{t: t, commands: commands, waiting: map[int]chan message{}}
	go b.listen(replies)
	t.Cleanup(func() {
		b.mu.Lock()
		assert.Empty(t, b.problems, "errors in the browser")
		b.mu.Unlock()
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		commands.Close()
		replies.Close()
		_ = os.RemoveAll(profile)
	})
	return b
}

func (b *Browser) listen(replies *os.File) {
	for reader := bufio.NewReader(replies); ; {
		data, err := reader.ReadBytes(0)
		var m message
		if err != nil || json.Unmarshal(data[:len(data)-1], &m) != nil {
			return
		}
		var logged struct{ Type string }
		if m.Method == "Runtime.consoleAPICalled" {
			_ = json.Unmarshal(m.Params, &logged)
		}
		b.mu.Lock()
		if reply := b.waiting[m.ID]; reply != nil {
			delete(b.waiting, m.ID)
			reply <- m
		} else if (m.Method == "Runtime.exceptionThrown" || logged.Type == "error") && len(b.problems) < 3 {
			b.problems = append(b.problems, string(m.Params))
		}
		b.mu.Unlock()
	}
}

type params = map[string]any

// send runs one command, on a page if session is not empty.
func (b *Browser) send(session, method string, p params, result any) error {
	reply := make(chan message, 1)
	b.mu.Lock()
	b.lastID++
	command := params{"id": b.lastID, "method": method, "params": p}
	b.waiting[b.lastID] = reply
	b.mu.Unlock()
	if session != "" {
		command["sessionId"] = session
	}
	data, err := json.Marshal(command)
	if err == nil {
		_, err = b.commands.Write(append(data, 0))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	select {
	case m := <-reply:
		if m.Error != nil {
			return errors.New(method + ": " + m.Error.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	case <-time.After(process.Patience):
		return errors.New(method + ": no answer")
	}
}
