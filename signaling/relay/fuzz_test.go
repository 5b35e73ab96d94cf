package relay

import (
	"testing"

	"github.com/pion/stun/v4"
	"github.com/pion/turn/v5"
	"github.com/stretchr/testify/require"
)

// FuzzFamily tries a message as it is, and then rightly signed. What is rewritten must be signed,
// and have lost only its wish for a family.
func FuzzFamily(f *testing.F) {
	const username = "4102444800:ada"
	r := &Relay{cfg: Config{Secret: "secret"}}
	key := stun.MessageIntegrity(turn.GenerateAuthKey(username, realm, password(r.cfg.Secret, username)))
	seed := []stun.Setter{
		allocateRequest, stun.NewUsername(username), stun.NewRealm(realm),
		stun.RawAttribute{Type: stun.AttrRequestedTransport, Value: []byte{17, 0, 0, 0}},
		stun.RawAttribute{Type: stun.AttrRequestedAddressFamily, Value: []byte{2, 0, 0, 0}},
	}
	signed := stun.MustBuild(append(seed, key, stun.Fingerprint)...).Raw
	require.NotNil(f, r.withoutFamily(signed))
	f.Add(signed)
	f.Add(stun.MustBuild(seed...).Raw)
	f.Fuzz(func(t *testing.T, data []byte) {
		messages := [][]byte{data}
		if m := new(stun.Message); stun.Decode(data, m) == nil && key.AddTo(m) == nil {
			messages = append(messages, m.Raw)
		}
		for _, message := range messages {
			rewritten := r.withoutFamily(message)
			if rewritten == nil {
				continue
			}
			var before, after stun.Message
			require.NoError(t, stun.Decode(message, &before))
			require.NoError(t, stun.Decode(rewritten, &after))
			require.NoError(t, key.Check(&before))
			require.NoError(t, key.Check(&after))
			require.False(t, after.Contains(stun.AttrRequestedAddressFamily))
			require.Equal(t, before.TransactionID, after.TransactionID)
			require.LessOrEqual(t, len(rewritten), len(message), "it goes back in the same buffer")
		}
	})
}
