package signaling

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"slices"
	"testing"

	"github.com/coder/websocket"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/dev/golden"
	"github.com/batonphys/baton/internal/net/rendezvous"
	"github.com/batonphys/baton/internal/net/secrets"
)

// FuzzVerify tries a token that lacks the signature, and then any claims under a right one, of any secret.
func FuzzVerify(f *testing.F) {
	forged := mint(f, jwt.SigningMethodHS256, []byte("other"), nil)
	f.Add(forged, `{"room":"a","sub":"ada","exp":4102444800,"referee":true}`, secret)
	f.Add(forged, `{"watch":"a","sub":12345678901234567890,"exp":4102444800.5,"nbf":1,"kick":false,"aud":7}`, []byte("\ufeff secret\r\n"))
	f.Add(forged, `{"room":"a","sub":"ada","exp":4102444800,"peer":"0000000000000001"}`, []byte("\xff\xfes\x00e\x00"))
	f.Fuzz(func(t *testing.T, token, payload string, key []byte) {
		_, err := verify(token, secret, "a", 1)
		require.Error(t, err)

		encode := base64.RawURLEncoding.EncodeToString
		text := encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(payload))
		signature, err := jwt.SigningMethodHS256.Sign(text, key)
		require.NoError(t, err)
		signed := text + "." + encode(signature)
		if c, err := verify(signed, key, "a", 1); err == nil {
			require.EqualValues(t, "a", cmp.Or(c.Watch, c.Room))
			require.NoError(t, checkPlayer(string(c.Player)))
			require.Contains(t, []string{"", peerName(1)}, c.Peer)
			require.NotNil(t, c.Expires)
		}
		secrets.Warning("it", key)
		_, err = verify(signed, slices.Concat(key, []byte("\n")), "a", 1)
		require.Error(t, err, "a secret that is nearly right only explains a refusal")
	})
}

func FuzzFrame(f *testing.F) {
	f.Add(rendezvous.Encode(frame{Version: 1, Server: 2, Seats: []seat{{Since: 1}}, Question: 1}))
	f.Add(rendezvous.Encode(frame{Version: 1, Server: 2, Signal: &rendezvous.Signal{Peer: 1}}))
	for _, message := range golden.All(f, "testdata/bus-v1.txt", "testdata/lobby-v1.txt") {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		s, err := New(Config{Bus: &tap{wires: &wires{}}})
		require.NoError(t, err)
		defer s.Close()
		for _, name := range []string{"a", rendezvous.CodedRoom("a", fullBulletin().Wish.Else.Listing.Code)} {
			r := s.acquire(name)
			r.share()
			r.receive(message)
			assert.LessOrEqual(t, len(r.shared.servers), 257)
			r.unshare()
			s.release(r)
		}
	})
}

// FuzzClient has a client say any two things to a lobby that has a room. That room's player
// must keep its seat, and be served.
func FuzzClient(f *testing.F) {
	const anyCode = "2323-2323" // it stands for the room's, which is random
	greeting := hello{Key: make([]byte, rendezvous.KeySize), Hubs: rendezvous.CanUseHub}
	wanted := listing{Code: anyCode, Size: 4, Listed: true, Properties: props{"map": "yard"}}
	request := rendezvous.Encode(rendezvous.Message{Request: &rendezvous.Request{
		Number: 1, Sets: rendezvous.FieldProperties | rendezvous.FieldLocked, Listing: wanted, Kicks: []rendezvous.Kick{{Peer: 9, Player: "bob"}},
	}})
	f.Add(rendezvous.Encode(rendezvous.Message{Version: rendezvous.Version, Hello: &greeting}), request)
	for _, way := range []rendezvous.Way{rendezvous.ByName, rendezvous.ByCode, rendezvous.Create, rendezvous.Match, rendezvous.List} {
		s := seek{Hello: greeting, Way: way, Listing: wanted, Query: query{Size: 4, Properties: wanted.Properties, Vacant: true, Limit: 2}}
		s.Hello.Watcher = way == rendezvous.ByName
		f.Add(rendezvous.Encode(rendezvous.Message{Version: rendezvous.Version, Seek: &s}), request)
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		withServer(t, Config{}, func(t *testing.T, h *harness) {
			host := h.must(seek{Way: rendezvous.Create, Listing: listing{Size: wanted.Size, Listed: true, Properties: wanted.Properties}})
			code := []byte(host.Standing.Listing.Code)
			client, _ := h.dial("a", nil)
			go func() { _ = client.AwaitRoster(t.Context(), -1) }()
			for _, message := range [][]byte{bytes.ReplaceAll(first, []byte(anyCode), code), second} {
				_ = client.Write(t.Context(), websocket.MessageBinary, message) // it may have been refused
				rest()
			}
			_ = client.CloseNow()
			rest()
			require.NoError(t, host.err)
			require.Len(t, host.Roster, 1)
			require.NoError(t, host.Standing.Listing.Check())
			for _, l := range h.must(seek{Way: rendezvous.List}).Page.Rooms {
				require.NoError(t, l.Check())
			}
		})
	})
}
