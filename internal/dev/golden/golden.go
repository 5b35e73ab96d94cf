// Package golden keeps the messages of a protocol's released version, for tests.
package golden

import (
	"encoding/hex"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var add = flag.Bool("add-golden", false, "add the messages that a golden file lacks; those that it has are never rewritten")

// All returns every message of some files, as seeds for a fuzz target.
func All(t testing.TB, paths ...string) (messages [][]byte) {
	t.Helper()
	for _, path := range paths {
		file, err := os.ReadFile(path)
		require.NoError(t, err)
		for line := range strings.Lines(string(file)) {
			message, err := hex.DecodeString(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]))
			require.NoError(t, err)
			messages = append(messages, message)
		}
	}
	return messages
}

// Message returns a message from a file whose lines are a name and the bytes in
// hexadecimal. It fails the test if today's code wrote something else.
func Message(t testing.TB, path, name string, wrote []byte) []byte {
	t.Helper()
	file, _ := os.ReadFile(path) // a missing file lacks the message
	for line := range strings.Lines(string(file)) {
		if stored, ok := strings.CutPrefix(strings.TrimSpace(line), name+" "); ok {
			require.Equal(t, stored, hex.EncodeToString(wrote), "%s has changed, so the last release would misread it", name)
			return wrote
		}
	}
	require.True(t, *add, "%s has no %s: run with -add-golden", path, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, fmt.Appendf(file, "%s %x\n", name, wrote), 0o666))
	return wrote
}
