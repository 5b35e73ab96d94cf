package rendezvous

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/dev/golden"
)

func TestAnotherVersionIsKnownWhateverItsShape(t *testing.T) {
	for _, message := range []any{
		Message{Version: 2, Hello: &Hello{}},
		Message{Hello: &Hello{}},
		struct {
			Hello string `cbor:"hello"`
			V     int    `cbor:"v"`
		}{"no longer a map", 2},
	} {
		_, err := Decode(Encode(message))
		assert.ErrorIs(t, err, ErrVersion)
	}
}

func TestUnknownFieldsAreSkipped(t *testing.T) {
	m, err := Decode(Encode(map[string]any{"ping": true, "novelty": []int{1}}))
	require.NoError(t, err)
	assert.Equal(t, Message{Ping: true}, m)
}

func TestNames(t *testing.T) {
	for _, name := range []string{"a", "Match-7_b.eu", strings.Repeat("r", MaxRoomName)} {
		assert.NoError(t, CheckRoom(name))
	}
	for _, name := range []string{"", "..", "a/b", "a b", "a*", "a>", "a~b", "é", "a\n", strings.Repeat("r", MaxRoomName+1)} {
		assert.Error(t, CheckRoom(name), name)
	}
	assert.NoError(t, CheckName("Zoë <b>明</b>"))
	for _, name := range []string{"a\nb", "\x1b[0m", "\xff", strings.Repeat("n", MaxName+1)} {
		assert.Error(t, CheckName(name), name)
	}
}

func TestICEURLs(t *testing.T) {
	for raw, want := range map[string]string{
		"stun:a.example": "a.example", "turn:[::1]:3478?transport=tcp": "::1", "turns:a.example:443": "a.example",
	} {
		host, relays, err := ParseICEURL(raw)
		require.NoError(t, err)
		assert.Equal(t, want, host)
		assert.Equal(t, raw[0] == 't', relays)
	}
	for _, raw := range []string{"", "a.example:3478", "stun://a", "stun:a?transport=tcp", "turn:a?x", "turn:a:70000", "turn:a:", "turn:me:hush@a"} {
		_, _, err := ParseICEURL(raw)
		require.Error(t, err, raw)
		assert.NotContains(t, err.Error(), "hush")
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(Encode(Message{Version: Version, Hello: &Hello{Key: make([]byte, KeySize), Token: "t"}}))
	f.Add(Encode(Message{Welcome: &Welcome{Roster: []Member{{ID: 1}}, Access: Access{Servers: []ICEServer{{URL: "stun:a"}}}}}))
	f.Add(Encode(Message{Signal: &Signal{Peer: 1, Data: Encode(Negotiation{Offer: "v=0"})}}))
	for _, message := range golden.All(f, "testdata/messages-v1.txt", "testdata/lobby-v1.txt") {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _, _ = ParseICEURL(string(data))
		_ = Unmarshal(data, &Negotiation{})
		m, err := Decode(data)
		if err != nil {
			return
		}
		again, err := Decode(Encode(m))
		require.NoError(t, err)
		assert.Equal(t, Encode(m), Encode(again))
	})
}
