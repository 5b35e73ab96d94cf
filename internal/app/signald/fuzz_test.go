package signald

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzICEAPI covers the flags that make a request, which is never sent, and a service's answer.
func FuzzICEAPI(f *testing.F) {
	const url, header = "https://turn.example/v1?key=k", "Authorization: Bearer KEY"
	f.Add(url, header, `{"ttl": 60}`, []byte(`{"iceServers": [{"urls": ["turn:a", null], "username": "u"}], "ice_servers": null}`))
	f.Add(url, header, "ttl=60", []byte(`{"ice_servers": {"urls": "turns:a:443?transport=tcp", "username": "u", "credential": "c"}}`))
	f.Add(url, header, "", []byte(`[{"urls": "stun:a"}]`))
	f.Fuzz(func(t *testing.T, url, header, body string, answer []byte) {
		if request, err := (ICEAPI{url, []string{header}, body}).request(t.Context()); err == nil {
			var lines strings.Builder
			require.NoError(t, request.Header.Write(&lines))
			require.Equal(t, len(request.Header), strings.Count(lines.String(), "\n"), "each header is one line")
			require.Equal(t, body != "", request.Method == http.MethodPost)
		}
		servers, err := parseServers(answer)
		require.Equal(t, err != nil, len(servers) == 0)
	})
}
