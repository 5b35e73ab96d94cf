//go:build e2e && linux

package install

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
)

// followTutorial sets the game up by the page's own commands, and has two players meet by
// its code. The game's own test plays it to the end.
func followTutorial(t *testing.T, u *user, baton string) {
	folder := t.TempDir()
	u.shell(t, folder, strings.Join(commands(t, "docs/guide/tutorial.md", "Set up"), "")+"go build -o game .")
	folder = filepath.Join(folder, "cart")
	lobby := serve(t, baton)

	ann := startPlayer(t, folder, "ann", lobby)
	code := ann.Await(`Code (\w{4}-\w{4}) +Waiting for your friend`)
	ben := startPlayer(t, folder, "ben", lobby+" "+code)
	for p, friend := range map[*player]*player{ann: ben, ben: ann} {
		p.Await(`Code ` + code + ` +Carry the crate`)
		p.Await(`\n\.+@\.`)
		process.Until(t, "the friend's speech", func() bool {
			heard, _ := os.ReadFile(p.speaker)
			return bytes.Contains(heard, bytes.Repeat(friend.word, 100))
		})
	}
	ben.press(t, "d")
	ann.Await(`\n\.{8,}&`) // he began in the fifth column
	ben.press(t, "q")
	ann.Await(`Your friend has left`)
}

// A player is the tutorial's game in a terminal of its own, saying one word over and over.
type player struct {
	*process.Process
	keys    *os.File
	word    []byte
	speaker string
}

func startPlayer(t *testing.T, folder, name, args string) *player {
	process.Need(t, "script")
	file := filepath.Join(folder, name)
	p := &player{word: []byte(name), speaker: file + ".speaker"}
	require.NoError(t, os.WriteFile(file+".mic", bytes.Repeat(p.word, 1<<19), 0o600)) // over three minutes
	require.NoError(t, syscall.Mkfifo(file+".keys", 0o600))
	var err error
	p.keys, err = os.OpenFile(file+".keys", os.O_RDWR, 0)
	require.NoError(t, err)
	t.Cleanup(func() { p.keys.Close() })
	game := fmt.Sprintf("exec ./game -mic %[1]s.mic -speaker %[1]s.speaker -lobby %s", name, args)
	p.Process = process.Start(t, "env", "-C", folder, "sh", "-c", fmt.Sprintf("exec script -qefc '%s' /dev/null <%s.keys", game, name))
	return p
}

func (p *player) press(t *testing.T, key string) {
	_, err := p.keys.WriteString(key)
	require.NoError(t, err)
}
