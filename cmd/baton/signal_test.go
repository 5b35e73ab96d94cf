package main

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/rtc"
)

const testSecret = "0123456789abcdef0123456789abcdef"

func TestAMintedTokenOpensAServerSetUpByItsEnvironment(t *testing.T) {
	file := filepath.Join(t.TempDir(), "secret")
	require.NoError(t, os.WriteFile(file, []byte(testSecret+"\n"), 0o600))
	t.Setenv("BATON_SECRET", testSecret)
	t.Setenv("BATON_LISTEN", "127.0.0.1:0")
	t.Setenv("BATON_LOG_LEVEL", "overruled by the flag")
	status, token, _ := run(t, "token", "--secret-file", file, "--room", "a", "--player", "ada", "--referee")
	require.Zero(t, status)
	token = strings.TrimSpace(token)

	var log bytes.Buffer
	stdout, writer := io.Pipe()
	root := newRoot()
	root.SetArgs([]string{"signal", "--log-level", "debug", "--log-format", "json"})
	root.SetOut(writer)
	root.SetErr(&log)
	ctx, stop := context.WithCancel(t.Context())
	exited := make(chan int, 1)
	go func() {
		defer writer.Close()
		exited <- execute(ctx, root)
	}()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	url := strings.Replace(strings.Fields(line)[2], "NAME", "a", 1)

	_, err = rtc.Join(t.Context(), url, rtc.Config{})
	assert.ErrorIs(t, err, rtc.ErrToken)
	mesh, err := rtc.Join(t.Context(), url+"?token="+token, rtc.Config{})
	require.NoError(t, err)
	defer mesh.Close()
	assert.Equal(t, []rtc.Member{{ID: mesh.Self(), Name: "ada", Referee: true}}, mesh.Members(nil))

	stop()
	assert.Zero(t, <-exited)
	assert.Contains(t, log.String(), `"player":"ada"`)
	assert.NotContains(t, log.String(), token)
	assert.NotContains(t, log.String(), testSecret)
}

func TestSignalAndTokenNameWhatIsWrongWithTheirFlags(t *testing.T) {
	for line, cause := range map[string]string{
		"signal --listen :0":                        "--open",
		"signal --listen 0.0.0.0:0":                 "--open",
		"signal --listen=":                          "needs an address",
		"signal --listen nonsense":                  "nonsense",
		"signal --turn-listen :0":                   "--open",
		"signal --secret hush":                      "at least 32",
		"signal --secret=":                          "empty",
		"signal --secret hush --open":               "contradict",
		"signal --secret-file /no/such/file":        "/no/such/file",
		"signal --tls-cert cert.pem":                "--tls-key",
		"signal --room-size 0":                      "--room-size",
		"signal --room-size 17":                     "2 to 16",
		"signal --trusted-proxy proxy":              "--trusted-proxy",
		"signal --turn-ports 9-1 --turn-listen :0":  "--turn-ports",
		"signal --turn-ip 203.0.113.1":              "--turn-listen",
		"signal --ice-server turn:a.example":        "--ice-secret",
		"signal --relay-only":                       "TURN",
		"signal --log-format xml":                   "xml",
		"token --room a --player ada":               "BATON_SECRET",
		"token --secret hush --room a":              "--player",
		"token --secret hush --room a/b --player b": "room's name",
		"token --secret hush --room a --ttl=-1s":    "--ttl",
		"token --secret hush --room a --player ada": "at least 32",
	} {
		status, _, stderr := run(t, strings.Fields(line)...)
		assert.Equal(t, statusBadInput, status, line)
		assert.Contains(t, stderr, cause, line)
		assert.NotContains(t, stderr, "hush", line)
	}
	t.Setenv("BATON_ROOM_SIZE", "many")
	_, _, stderr := run(t, "signal")
	assert.Contains(t, stderr, "BATON_ROOM_SIZE")
}
