package main

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/app/demo"
	"github.com/batonphys/baton/internal/app/viewer"
)

func TestTheDemoAgreesOverALossyNetwork(t *testing.T) {
	args := "demo --peers 4 --duration 10s --delay 50ms --jitter 15ms --loss 5% --no-viewer --json"
	if testing.Short() {
		args = "demo --peers 2 --duration 1s --delay 20ms --json"
	}
	t.Parallel()
	status, stdout, stderr := run(t, strings.Fields(args)...)
	require.Zero(t, status, stderr)
	assert.Contains(t, stderr, "playing")
	var report map[string]any
	require.NoError(t, json.Unmarshal([]byte(stdout), &report))
	assert.Equal(t, true, report["agreed"])
	assert.Equal(t, 0.0, report["max_rest_error_m"])
	assert.GreaterOrEqual(t, report["objects"], 180.0)
	assert.Positive(t, report["tick_hz"])
	assert.Positive(t, report["kbps_per_link"])
	if testing.Short() {
		assert.Contains(t, stderr, "http://127.0.0.1:")
		return
	}
	assert.Equal(t, 4.0, report["peers"])
	assert.GreaterOrEqual(t, report["transfers"], 20.0)
	assert.GreaterOrEqual(t, report["contested_grabs"], 1.0)
	assert.InDelta(t, 0.05, report["packet_loss"], 0.025)
	assert.Greater(t, report["round_trip_ms"], 70.0)
}

func TestPlayersDoAllFourThingsTogetherAndAgree(t *testing.T) {
	if testing.Short() {
		t.Skip("plays for 15 s")
	}
	t.Parallel()
	status, stdout, stderr := run(t, strings.Fields("demo --scene together --duration 15s --delay 50ms --jitter 15ms --loss 5% --no-viewer --json")...)
	require.Zero(t, status, stderr)
	var report demo.Report
	require.NoError(t, json.Unmarshal([]byte(stdout), &report))
	assert.True(t, report.Agreed)
	for _, deed := range []string{"returns", "clashes", "metres carried", "metres ridden"} {
		assert.Positive(t, report.Deeds[deed], deed)
	}
	assert.NotContains(t, report.Deeds, "noticed")
}

func TestTheReportSaysWhatNeverHappened(t *testing.T) {
	t.Parallel()
	status, stdout, stderr := run(t, strings.Fields("demo --scene together --peers 2 --duration 1ms --no-viewer")...)
	require.Zero(t, status, stderr)
	assert.Contains(t, stdout, "clashes 0, metres carried 0, metres ridden 0")
}

func TestOnlyADemoThatWasGivenNoEndWaitsForItsPage(t *testing.T) {
	for args, want := range map[string]time.Duration{"": time.Minute, "--duration 20s": 0} {
		cmd := newDemo()
		cmd.SetOut(io.Discard)
		require.NoError(t, cmd.ParseFlags(strings.Fields(args)))
		assert.Equal(t, want, (&demoFlags{}).patience(cmd), args)
		assert.Zero(t, (&demoFlags{json: true}).patience(cmd))
	}
}

func TestTheDemoPlaysOnUntilItsPageHasBeenOpenedAndClosed(t *testing.T) {
	t.Parallel()
	page, err := viewer.Listen(0)
	require.NoError(t, err)
	defer page.Close()
	scene, mode, err := demo.Find("football", "")
	require.NoError(t, err)
	var visit *websocket.Conn
	polls := 0
	_, err = demo.Run(t.Context(), demo.Config{
		Scene: scene, Mode: mode, Peers: 2, Viewer: page, Duration: time.Millisecond, Patience: time.Hour,
		Progress: func(p demo.Progress) {
			if p.Phase != demo.Playing {
				return
			}
			switch polls++; polls {
			case 5:
				var err error
				visit, _, err = websocket.Dial(t.Context(), page.URL()+"/feed", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {page.URL()}}})
				require.NoError(t, err)
			case 7:
				require.NoError(t, visit.CloseNow())
			}
		},
	})
	require.NoError(t, err)
	assert.Greater(t, polls, 7)
}

func TestAStalledMatchReportsTheRateThatItRunsAt(t *testing.T) {
	if testing.Short() {
		t.Skip("linking takes many round trips of a second")
	}
	t.Parallel()
	_, stdout, stderr := run(t, strings.Fields("demo --scene football --mode lockstep --peers 2 --duration 4s --delay 400ms --no-viewer --json")...)
	var report demo.Report
	require.NoError(t, json.Unmarshal([]byte(stdout), &report), stderr)
	// It may run 18 ticks ahead of inputs that are 400 ms old.
	assert.Less(t, report.TickHz, 55.0)
}

func TestWorldsThatDifferAreAFailure(t *testing.T) {
	for _, asJSON := range []bool{false, true} {
		err := printDemoReport(io.Discard, demo.Report{Objects: 9, Faults: []string{"cube-3 is missing for Amber"}}, asJSON)
		assert.ErrorContains(t, err, "cube-3 is missing for Amber")
		assert.NotErrorAs(t, err, new(inputError))
	}
}

func TestBadFlagsOfDemoAndPeerAreNamed(t *testing.T) {
	for args, cause := range map[string]string{
		"demo --peers 1":                "--peers",
		"demo --peers 17 --scene cubes": "at most 16",
		"demo --peers 65":               "--peers",
		"demo --duration 0s":            "--duration",
		"demo --delay -1ms":             "--delay",
		"demo --jitter 1h":              "--jitter",
		"demo --loss 5":                 "like 5%",
		"demo --loss 100%":              "like 5%",
		"demo --loss NaN%":              "like 5%",
		"demo --port 70000":             "--port",
		"demo --scene chess":            "choose from cubes",
		"demo --mode telepathy":         "choose from ownership",
		"peer":                          "url",
		"peer --url x --duration -1s":   "--duration",
		"peer --url lobby":              "ws://HOST/rooms/NAME",
	} {
		status, _, stderr := run(t, strings.Fields(args)...)
		assert.Equal(t, statusBadInput, status, args)
		assert.Contains(t, stderr, cause, args)
	}
}

func FuzzLossFlag(f *testing.F) {
	f.Add("5%")
	f.Add("0.05")
	f.Fuzz(func(t *testing.T, text string) {
		var loss lossFlag
		_ = loss.Set(text)
		assert.True(t, loss >= 0 && loss < 1)
	})
}
