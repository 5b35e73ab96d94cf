package signaling

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/batonphys/baton/internal/net/rendezvous"
	"github.com/batonphys/baton/internal/net/secrets"
)

// minSecret is the least that RFC 7518 allows for HS256. Whoever holds one
// token can guess at the secret offline.
const minSecret = 32

// Token lets one player into one room. Signed, it is a JWT (HS256) with the
// claims that docs/reference/server.md lists, so any backend can mint one.
type Token struct {
	// Room is the name in the URL. The token also opens the lobby of that name, and its rooms.
	Room string
	// Player is the name that the other peers see.
	Player string
	// Expires ends the right to join. A player who is in the room may stay.
	Expires time.Time
	// Referee makes the player eligible to referee the room.
	Referee bool
	// Watcher lets its holder in only to watch. A server of the first release refuses the token.
	Watcher bool
	// NoKick keeps the player from kicking, and from changing the listing of another's room.
	NoKick bool
}

// Sign returns the token for a server whose Config has this secret.
func (t Token) Sign(secret []byte) (string, error) {
	if err := errors.Join(checkSecret(secret), rendezvous.CheckRoom(t.Room), checkPlayer(t.Player)); err != nil {
		return "", err
	}
	if t.Expires.IsZero() {
		return "", errors.New("a token needs an expiry")
	}
	return t.sign(secret, "")
}

func (t Token) sign(secret []byte, peer string) (string, error) {
	c := claims{Player: label(t.Player), Expires: jwt.NewNumericDate(t.Expires), Room: label(t.Room), Referee: t.Referee, Peer: peer}
	if t.Watcher {
		c.Room, c.Watch = "", c.Room
	}
	if t.NoKick {
		c.Kick = new(false)
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString(secret)
}

// verify checks that signed lets peer into room. Its errors are logged, so
// they quote nothing from the token.
func verify(signed string, secret []byte, room string, peer uint64) (claims, error) {
	var c claims
	if signed == "" {
		return c, errors.New("this server needs a room token")
	}
	var mistyped *json.UnmarshalTypeError
	err := parse(signed, secret, &c)
	opens := string(cmp.Or(c.Watch, c.Room))
	switch lobby, _ := rendezvous.SplitRoom(room); {
	case errors.Is(err, jwt.ErrTokenExpired):
		return c, errors.New("the token has expired")
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		return c, errors.New("the token is not valid yet")
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing):
		return c, errors.New("the token has no expiry")
	case errors.As(err, &mistyped) && mistyped.Field != "":
		return c, fmt.Errorf("the token is malformed: its claim %s has the wrong type", mistyped.Field)
	case errors.Is(err, jwt.ErrTokenMalformed):
		return c, errors.New("the token is malformed")
	case err != nil:
		return c, explainSignature(signed, secret)
	case opens != room && opens != lobby:
		return c, errors.New("the token is for another room")
	case c.Peer != "" && c.Peer != peerName(peer):
		return c, errors.New("the token is for another peer")
	}
	return c, checkPlayer(string(c.Player))
}

func parse(signed string, secret []byte, c *claims) error {
	_, err := jwt.ParseWithClaims(signed, c, func(*jwt.Token) (any, error) { return secret, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired())
	return err
}

// explainSignature finds the backend whose copy of the secret was saved or read
// another way. Only one who has the secret can draw that answer.
func explainSignature(signed string, secret []byte) error {
	const refused = "the token was not signed with this server's secret and HS256"
	dot := strings.LastIndexByte(signed, '.')
	signature, _ := base64.RawURLEncoding.DecodeString(signed[dot+1:])
	for _, twin := range secrets.Twins(secret) {
		if jwt.SigningMethodHS256.Verify(signed[:max(dot, 0)], signature, twin) == nil {
			return errors.New(refused + ": the two secrets differ only in white space, a line break, a byte order mark or UTF-16")
		}
	}
	return errors.New(refused)
}

func checkSecret(secret []byte) error {
	if len(secret) < minSecret {
		return fmt.Errorf("the secret has %d bytes and needs at least %d; `openssl rand -hex 32` makes one", len(secret), minSecret)
	}
	return nil
}

func checkPlayer(name string) error {
	if name == "" {
		return errors.New("a token must name a player")
	}
	return rendezvous.CheckName(name)
}

func peerName(id uint64) string { return fmt.Sprintf("%016x", id) }
