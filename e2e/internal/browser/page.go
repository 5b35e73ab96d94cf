//go:build e2e && linux

package browser

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
)

// Page is a tab. Its methods fail the test if anything goes wrong.
type Page struct {
	browser         *Browser
	target, session string
}

// Open loads url in a new tab, which hides the others. The scripts run before the page's own.
func (b *Browser) Open(url string, scripts ...string) *Page {
	b.t.Helper()
	var ids struct{ TargetID, SessionID string }
	require.NoError(b.t, b.send("", "Target.createTarget", params{"url": "about:blank"}, &ids))
	require.NoError(b.t, b.send("", "Target.attachToTarget", params{"targetId": ids.TargetID, "flatten": true}, &ids))
	p := &Page{browser: b, target: ids.TargetID, session: ids.SessionID}
	p.send("Runtime.enable", params{}, nil)
	p.send("Page.enable", params{}, nil)
	for _, script := range scripts {
		p.send("Page.addScriptToEvaluateOnNewDocument", params{"source": script}, nil)
	}
	p.send("Page.navigate", params{"url": url}, nil)
	p.Await(`document.readyState === "complete"`)
	return p
}

func (p *Page) send(method string, arguments params, result any) {
	p.browser.t.Helper()
	require.NoError(p.browser.t, p.browser.send(p.session, method, arguments, result))
}

// Eval runs JavaScript as if typed into the console, so it may use await and
// what it declares lasts. The last expression's value goes through JSON into
// result, unless that is nil. Each arg replaces a %s in script, as JSON.
func (p *Page) Eval(result any, script string, args ...any) {
	p.browser.t.Helper()
	script = fill(p.browser.t, script, args)
	var reply struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	p.send("Runtime.evaluate", params{
		"expression": script, "replMode": true, "awaitPromise": true, "userGesture": true, "returnByValue": result != nil,
	}, &reply)
	if reply.ExceptionDetails != nil {
		require.Fail(p.browser.t, reply.ExceptionDetails.Exception.Description, script)
	}
	if result != nil {
		require.NoError(p.browser.t, json.Unmarshal(reply.Result.Value, result), script)
	}
}

// Is reports whether a JavaScript expression is truthy.
func (p *Page) Is(expression string, args ...any) (truthy bool) {
	p.browser.t.Helper()
	p.Eval(&truthy, "Boolean("+expression+")", args...)
	return truthy
}

// Await waits until a JavaScript expression is truthy.
func (p *Page) Await(expression string, args ...any) {
	p.browser.t.Helper()
	await(p.browser.t, p.Eval, expression, args)
}

func await(t *testing.T, eval func(any, string, ...any), expression string, args []any) {
	t.Helper()
	process.Until(t, expression, func() (truthy bool) {
		time.Sleep(20 * time.Millisecond)
		eval(&truthy, "Boolean("+expression+")", args...)
		return truthy
	})
}

// fill replaces each %s in a script with an argument, as JSON.
func fill(t *testing.T, script string, args []any) string {
	if len(args) == 0 {
		return script
	}
	texts := make([]any, len(args))
	for i, arg := range args {
		text, err := json.Marshal(arg)
		require.NoError(t, err)
		texts[i] = text
	}
	return fmt.Sprintf(script, texts...)
}

// Key presses or releases the key with this code, such as "KeyW" or "Space".
func (p *Page) Key(code string, down bool) {
	p.browser.t.Helper()
	p.send("Input.dispatchKeyEvent", params{"type": map[bool]string{true: "keyDown", false: "keyUp"}[down], "code": code}, nil)
}

// Mouse sends "mousePressed", "mouseMoved" or "mouseReleased" with the left button.
func (p *Page) Mouse(event string, x, y float64) {
	p.browser.t.Helper()
	p.send("Input.dispatchMouseEvent", params{"type": event, "x": x, "y": y, "button": "left", "clickCount": 1}, nil)
}

// Resize sets the size of the page, in pixels.
func (p *Page) Resize(width, height int) {
	p.browser.t.Helper()
	p.send("Emulation.setDeviceMetricsOverride", params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

// Screenshot writes a JPEG file.
func (p *Page) Screenshot(path string) {
	p.browser.t.Helper()
	var shot struct{ Data []byte }
	p.send("Page.captureScreenshot", params{"format": "jpeg", "quality": 88}, &shot)
	require.NoError(p.browser.t, os.WriteFile(path, shot.Data, 0o644))
}

// Close closes the tab, as a player would.
func (p *Page) Close() {
	p.browser.t.Helper()
	require.NoError(p.browser.t, p.browser.send("", "Target.closeTarget", params{"targetId": p.target}, nil))
}
