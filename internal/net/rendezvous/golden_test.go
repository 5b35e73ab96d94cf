package rendezvous

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/dev/golden"
)

func TestTheMessagesOfVersion1Stand(t *testing.T) {
	const path = "testdata/messages-v1.txt"
	roster := []Member{{ID: 1 << 63, Name: "Zoë", Referee: true, Protocol: "baton/1", Epoch: 2, Loopback: true}}
	access := Access{Servers: []ICEServer{{URL: "turn:a", Username: "u", Password: "p"}}, RelayOnly: true, Ticket: "t"}
	hello := Hello{Key: []byte{7}, Token: "t", Name: "a", Referee: true, Protocol: "baton/1", Epoch: 2, Loopback: true}
	for name, m := range map[string]Message{
		"hello":   {Version: Version, Hello: &hello},
		"welcome": {Welcome: &Welcome{Roster: roster, Access: access}},
		"refusal": {Refusal: &Refusal{Code: CodeFull, Reason: "r"}},
		"roster":  {Roster: roster},
		"access":  {Access: &access},
		"signal":  {Signal: &Signal{Peer: 9, Data: []byte{1}}},
		"ping":    {Ping: true},
		"pong":    {Pong: true},
	} {
		decoded, err := Decode(golden.Message(t, path, name, Encode(m)))
		require.NoError(t, err)
		assert.Equal(t, m, decoded)
	}
	golden.Message(t, path, "negotiation", Encode(Negotiation{
		Attempt: 3, Offer: "o", Answer: "a", Candidate: "c", Direct: true, Open: true, Failed: true, Request: true,
	}))
	for _, code := range Codes[:slices.Index(Codes, CodeSeek)] {
		golden.Message(t, path, "code/"+string(code), Encode(code))
	}
	assert.Equal(t, uint64(0x374708fff7719dd5), PeerID(make([]byte, KeySize)))
}
