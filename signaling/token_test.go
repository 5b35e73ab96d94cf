package signaling

import (
	"bytes"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/pion/logging"
	"github.com/pion/turn/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

func mint(t testing.TB, method jwt.SigningMethod, key any, change jwt.MapClaims) string {
	claims := jwt.MapClaims{"room": "a", "sub": "ada", "exp": time.Now().Add(time.Minute).Unix()}
	for name, value := range change {
		if claims[name] = value; value == nil {
			delete(claims, name)
		}
	}
	signed, err := jwt.NewWithClaims(method, claims).SignedString(key)
	require.NoError(t, err)
	return signed
}

func TestATokenFromAnotherLibraryIsTheSameToken(t *testing.T) {
	golden, err := os.ReadFile("testdata/token.jwt")
	require.NoError(t, err)
	signed, err := Token{Room: "lobby", Player: "ada", Referee: true, Expires: time.Unix(4102444800, 0)}.Sign(secret)
	require.NoError(t, err)
	assert.Equal(t, strings.TrimSpace(string(golden)), signed)
}

func TestOnlyAGoodTokenGetsInAndNoneIsLogged(t *testing.T) {
	var log bytes.Buffer
	cfg := Config{
		Secret: secret, ICEServers: []ICEServer{{URL: "turn:a.example", Secret: "turn-secret"}},
		Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
	}
	hidden := []string{string(secret), "turn-secret", "eyJ"} // every JWT begins so
	withServer(t, cfg, func(t *testing.T, h *harness) {
		hs256 := jwt.SigningMethodHS256
		ada := h.join("a", hello{Token: mint(t, hs256, secret, nil), Name: "boss", Referee: true})
		assert.Equal(t, []rendezvous.Member{{ID: ada.ID, Name: "ada"}}, ada.Roster)
		hidden = append(hidden, ada.Access.Servers[0].Password)

		for token, cause := range map[string]string{
			"":                "needs a room token",
			"eyJnonsense":     "malformed",
			ada.Access.Ticket: "another peer",

			mint(t, hs256, []byte("other"), nil):                                  "not signed",
			mint(t, jwt.SigningMethodHS512, secret, nil):                          "not signed",
			mint(t, jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, nil): "not signed",
			mint(t, hs256, secret, jwt.MapClaims{"exp": 1}):                       "expired",
			mint(t, hs256, secret, jwt.MapClaims{"exp": nil}):                     "no expiry",
			mint(t, hs256, secret, jwt.MapClaims{"room": "b"}):                    "another room",
			mint(t, hs256, secret, jwt.MapClaims{"sub": nil}):                     "name a player",
			mint(t, hs256, secret, jwt.MapClaims{"sub": "a\nlevel=ERROR"}):        "control characters",
		} {
			_, err := h.try("a", hello{Token: token})
			assert.Equal(t, rendezvous.CodeToken, codeOf(t, err))
			assert.ErrorContains(t, err, cause)
		}
	})
	assert.Contains(t, log.String(), "player=ada address=10.0.0.1")
	assert.Contains(t, log.String(), "the token has expired")
	for _, text := range hidden {
		assert.NotContains(t, log.String(), text)
	}
}

func TestTURNCredentialsExpireAndAreRenewedInTime(t *testing.T) {
	cfg := Config{ICEServers: []ICEServer{{URL: "turn:a.example", Secret: "shared"}}}
	withServer(t, cfg, func(t *testing.T, h *harness) {
		check := turn.LongTermTURNRESTAuthHandler("shared", logging.NewDefaultLeveledLoggerForScope("", logging.LogLevelDisabled, nil))
		valid := func(s rendezvous.ICEServer) bool {
			_, key, ok := check(&turn.RequestAttributes{Username: s.Username})
			return ok && bytes.Equal(key, turn.GenerateAuthKey(s.Username, "", s.Password))
		}
		ada := h.join("a", hello{})
		first := ada.Access.Servers[0]
		for began := time.Now(); time.Since(began) < 2*time.Hour; {
			held := ada.Access.Servers[0]
			_, err := ada.Next(t.Context())
			require.NoError(t, err)
			require.True(t, valid(held))
		}
		assert.False(t, valid(first))
	})
}

func TestABackendsClockMayRunAheadButExpiryIsExact(t *testing.T) {
	withServer(t, Config{Secret: secret}, func(t *testing.T, h *harness) {
		try := func(claim string, offset time.Duration) error {
			_, err := h.try("a", hello{Token: mint(t, jwt.SigningMethodHS256, secret, jwt.MapClaims{claim: time.Now().Add(offset).Unix()})})
			return err
		}
		assert.NoError(t, try("nbf", time.Second))
		assert.NoError(t, try("nbf", 2*time.Minute))
		assert.NoError(t, try("iat", time.Hour))
		assert.ErrorContains(t, try("nbf", 2*time.Minute+time.Second), "not valid yet")
		assert.ErrorContains(t, try("exp", -time.Second), "expired")
	})
}

func TestANumberNamesAPlayerOrARoomByItsDigits(t *testing.T) {
	withServer(t, Config{Secret: secret}, func(t *testing.T, h *harness) {
		// The player's id is beyond what a float64 holds.
		numbers := jwt.MapClaims{"sub": uint64(76561197960287931), "room": 42, "jti": 7, "iss": 1, "aud": 2}
		p := h.join("42", hello{Token: mint(t, jwt.SigningMethodHS256, secret, numbers)})
		assert.Equal(t, "76561197960287931", p.Roster[0].Name)

		p.Hello.Token = p.Access.Ticket
		assert.Equal(t, "76561197960287931", h.join("42", p.Hello).Roster[0].Name)
	})
}

func TestAClaimOfTheWrongTypeIsNamed(t *testing.T) {
	for claim, value := range map[string]any{"sub": true, "room": []string{"a"}, "referee": "yes"} {
		_, err := verify(mint(t, jwt.SigningMethodHS256, secret, jwt.MapClaims{claim: value}), secret, "a", 1)
		assert.ErrorContains(t, err, "malformed: its claim "+claim)
	}
}
