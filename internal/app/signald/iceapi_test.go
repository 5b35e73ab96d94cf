package signald

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/pion/turn/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/net/rendezvous"
	"github.com/batonphys/baton/internal/net/rendezvous/rendezvoustest"
	"github.com/batonphys/baton/internal/net/rtc"
	"github.com/batonphys/baton/signaling"
	"github.com/batonphys/baton/signaling/relay"
)

func mock(t *testing.T, handler http.HandlerFunc) (url string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestPeersLinkThroughAServiceThatHandsOutItsOwnCredentials(t *testing.T) {
	hosted, err := relay.Listen(localRelay)
	require.NoError(t, err)
	t.Cleanup(func() { _ = hosted.Close() })
	server := hosted.ICEServers()[0]
	username, password, err := turn.GenerateLongTermTURNRESTCredentials(server.Secret, "customer", time.Hour)
	require.NoError(t, err)
	api := mock(t, func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode([]map[string]string{{"urls": server.URL, "username": username, "credential": password}})
	})

	for name, cfg := range map[string]Config{
		"fixed":   {Signaling: signaling.Config{ICEServers: []signaling.ICEServer{{URL: server.URL, Username: username, Password: password}}}},
		"fetched": {ICEAPI: ICEAPI{URL: api}},
	} {
		t.Run(name, func(t *testing.T) {
			cfg.Signaling.RelayOnly = true
			d, _ := start(t, cfg)
			scout, err := rendezvoustest.Join(t.Context(), d.URL+"/rooms/other", rendezvous.Hello{}, nil)
			for err == nil && len(scout.Access.Servers) == 0 {
				_, err = scout.Next(t.Context())
			}
			require.NoError(t, err)
			require.NoError(t, scout.CloseNow())

			a, b := join(t, d.URL, rtc.Config{}), join(t, d.URL, rtc.Config{})
			hears(t, a, b)
			hears(t, b, a)
		})
	}
}

func TestAServiceThatIsDownKeepsNobodyOutAndShowsInTheMetrics(t *testing.T) {
	d, _ := start(t, Config{Metrics: "127.0.0.1:0", ICEAPI: ICEAPI{URL: mock(t, http.NotFound)}})
	join(t, d.URL, rtc.Config{})
	require.Eventually(t, func() bool { return d.rooms.Stats().FetchErrors > 0 }, patience, glance)
	_, metrics := get(t, d.MetricsURL)
	assert.Regexp(t, `\nbaton_signal_fetch_errors_total [1-9]`, metrics)

	d, _ = start(t, Config{ICEAPI: ICEAPI{URL: mock(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })}})
	join(t, d.URL, rtc.Config{})
}

func TestTheAnswersOfCommonServicesAreRead(t *testing.T) {
	const login = `"username": "u", "credential": "p"`
	for _, answer := range []string{
		`[{"urls": "turn:a", ` + login + `}, {"urls": "turns:b:443", ` + login + `}]`,
		`{"iceServers": [{"urls": ["turn:a", "turns:b:443"], ` + login + `}]}`,
		` {"iceServers": {"urls": ["turn:a", "turns:b:443"], ` + login + `}}`,
		`{"urls": ["turn:a", "turns:b:443"], ` + login + `}`,
		`{"username": "u", "password": "p", "ttl": "86400", "ice_servers": [
			{"url": "turn:a", "urls": "turn:a", ` + login + `}, {"urls": "turns:b:443", ` + login + `}]}`,
	} {
		servers, err := parseServers([]byte(answer))
		require.NoError(t, err, answer)
		assert.Equal(t, []signaling.ICEServer{
			{URL: "turn:a", Username: "u", Password: "p"}, {URL: "turns:b:443", Username: "u", Password: "p"},
		}, servers, answer)
	}
}

func TestTheRequestIsMadeAsItWasGiven(t *testing.T) {
	requests := make(chan string, 1)
	url := mock(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- fmt.Sprintf("%s %s|%s|%s|%s", r.Method, r.URL, r.Header.Get("Authorization"), r.Header.Get("Content-Type"), body)
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, `{"urls": "stun:a"}`)
	})
	for want, api := range map[string]ICEAPI{
		"GET /a?apiKey=k|||":                         {URL: url + "/a?apiKey=k"},
		`POST /|Bearer k|application/json|{"ttl":9}`: {URL: url, Headers: []string{"Authorization: Bearer k"}, Body: `{"ttl":9}`},

		"POST /|Basic aWQ6aw==|application/x-www-form-urlencoded|Ttl=9": {URL: strings.Replace(url, "//", "//id:k@", 1), Body: "Ttl=9"},
	} {
		fetch, err := api.fetcher()
		require.NoError(t, err)
		_, err = fetch(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, <-requests)
	}
}

func TestAFailedFetchNamesItsCauseAndNoKey(t *testing.T) {
	say := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			http.Error(w, body, status)
		}
	}
	for cause, handler := range map[string]http.HandlerFunc{
		"401 Unauthorized": say(http.StatusUnauthorized, "hush is no key"),
		"302 Found":        say(http.StatusFound, ""),
		"not JSON like":    say(http.StatusOK, `{"error": "hush"}`),
		"over 65536 bytes": say(http.StatusOK, strings.Repeat("hush", 1<<15)),
		"EOF":              func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		fetch, err := ICEAPI{URL: mock(t, handler) + "/hush?key=hush"}.fetcher()
		require.NoError(t, err)
		_, err = fetch(t.Context())
		require.ErrorContains(t, err, cause)
		assert.NotContains(t, err.Error(), "hush")
	}
}
