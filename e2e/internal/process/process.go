//go:build e2e && linux

// Package process runs real programs for the length of a test. It imports
// nothing of Baton.
package process

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Patience bounds every wait. It is long, for a very busy machine.
const Patience = 90 * time.Second

// Baton is the path of the command, once Main has built it.
var Baton string

// Main builds the command and runs the tests.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "baton-e2e")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	Baton = filepath.Join(dir, "baton")
	if out, err := exec.Command("go", "build", "-o", Baton, "github.com/batonphys/baton/cmd/baton").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building baton: %v\n%s", err, out))
	}
	m.Run()
}

// Process is a running program.
type Process struct {
	t      *testing.T
	cmd    *exec.Cmd
	exited chan struct{}

	mu     sync.Mutex
	output bytes.Buffer
}

// Start runs a program, and kills it when the test ends.
func Start(t *testing.T, args ...string) *Process {
	t.Helper()
	p := &Process{t: t, cmd: exec.Command(args[0], args[1:]...), exited: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr = p, p
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	require.NoError(t, p.cmd.Start(), ".ci/steps/signaling.sh installs what these tests need")
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait()
	}()
	t.Cleanup(func() {
		p.Stop(syscall.SIGKILL)
		if output := p.Output(); t.Failed() {
			t.Logf("%v ended with:\n%s", args, output[max(0, len(output)-1200):])
		}
	})
	return p
}

func (p *Process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(data)
}

// Output returns what has been printed so far, on both streams.
func (p *Process) Output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// Await waits for output that matches pattern, and returns its last group.
func (p *Process) Await(pattern string) string {
	p.t.Helper()
	var match []string
	expression := regexp.MustCompile(pattern)
	Until(p.t, pattern, func() bool {
		match = expression.FindStringSubmatch(p.Output())
		return match != nil
	})
	return match[len(match)-1]
}

// Signal sends a signal, unless the program has ended.
func (p *Process) Signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

// Stop sends a signal, waits for the end, and returns the exit status.
func (p *Process) Stop(signal syscall.Signal) int {
	p.Signal(signal)
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}

// Until waits for done, which runs on the test's goroutine.
func Until(t *testing.T, what string, done func() bool) {
	t.Helper()
	for began := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		require.Less(t, time.Since(began), Patience, "waiting for %s", what)
	}
}
