//go:build e2e && linux

package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
)

// Firefox is one page of a headless Firefox, driven by WebDriver BiDi.
type Firefox struct {
	t      *testing.T
	socket *websocket.Conn
	lastID int
	tab    string
}

// OpenFirefox loads url in $FIREFOX, or firefox-esr, which runs until the test ends. The test
// fails if the page throws, or logs an error. Prefs are lines of a user.js.
func OpenFirefox(t *testing.T, url, prefs string) *Firefox {
	t.Helper()
	// Not the test's own folder, whose removal would race with Firefox's last writes.
	profile, err := os.MkdirTemp("", "baton-firefox")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	require.NoError(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(prefs), 0o644))
	program := process.Start(t, "env", "HOME="+profile, cmp.Or(os.Getenv("FIREFOX"), "firefox-esr"),
		"--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")

	f := &Firefox{t: t}
	f.socket, _, err = websocket.Dial(t.Context(), program.Await(`BiDi listening on (ws://\S+)\n`)+"/session", nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = f.socket.CloseNow() })
	f.socket.SetReadLimit(1 << 24)
	f.send("session.new", params{"capabilities": params{}}, nil)
	f.send("session.subscribe", params{"events": []string{"log.entryAdded"}}, nil)
	var tab struct{ Context string }
	f.send("browsingContext.create", params{"type": "tab"}, &tab)
	f.tab = tab.Context
	f.send("browsingContext.navigate", params{"context": f.tab, "url": url, "wait": "complete"}, nil)
	return f
}

func (f *Firefox) send(method string, p params, result any) {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), process.Patience)
	defer cancel()
	f.lastID++
	require.NoError(f.t, wsjson.Write(ctx, f.socket, params{"id": f.lastID, "method": method, "params": p}), method)
	for {
		var m struct {
			ID             int
			Error, Message string
			Result         json.RawMessage
			Params         struct{ Level, Text string }
		}
		require.NoError(f.t, wsjson.Read(ctx, f.socket, &m), method)
		require.NotEqual(f.t, "error", m.Params.Level, "in Firefox: %s", m.Params.Text)
		if m.ID != f.lastID {
			continue
		}
		require.Empty(f.t, m.Error, "%s: %s", method, m.Message)
		if result != nil {
			require.NoError(f.t, json.Unmarshal(m.Result, result))
		}
		return
	}
}

// Eval is [Page.Eval] for one expression, which may use await.
func (f *Firefox) Eval(result any, expression string, args ...any) {
	f.t.Helper()
	expression = "(async () => JSON.stringify((" + fill(f.t, expression, args) + ") ?? null))()"
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	f.send("script.evaluate", params{"expression": expression, "target": params{"context": f.tab}, "awaitPromise": true, "userActivation": true}, &reply)
	require.Nil(f.t, reply.ExceptionDetails, expression)
	if result != nil {
		require.NoError(f.t, json.Unmarshal([]byte(reply.Result.Value), result), expression)
	}
}

// Await waits until a JavaScript expression is truthy.
func (f *Firefox) Await(expression string, args ...any) {
	f.t.Helper()
	await(f.t, f.Eval, expression, args)
}
