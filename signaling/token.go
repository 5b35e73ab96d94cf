package signaling

import (
	"errors"
	"fmt"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/batonphys/baton/internal/rendezvous"
)

// minSecret is the least that RFC 7518 allows for HS256. Whoever holds one
// token can guess at the secret offline.
const minSecret = 32

// Token lets one player into one room. Signed, it is a JWT (HS256) with the
// claims room, sub, exp and referee, so any backend can mint one.
type Token struct {
	Room string
	// Player is the name that the other peers see.
	Player string
	// Expires ends the right to join. A player who is in the room may stay.
	Expires time.Time
	// Referee makes the player eligible to referee the room.
	Referee bool
}

type claims struct {
	jwt.RegisteredClaims
	Room    string `json:"room"`
	Referee bool   `json:"referee,omitempty"`
	// Peer ties a ticket to the one peer that it was given to.
	Peer string `json:"peer,omitempty"`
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
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims{
		RegisteredClaims: jwt.RegisteredClaims{Subject: t.Player, ExpiresAt: jwt.NewNumericDate(t.Expires)},
		Room:             t.Room,
		Referee:          t.Referee,
		Peer:             peer,
	}).SignedString(secret)
}

// verify checks that signed lets peer into room. Its errors are logged, so
// they quote nothing from the token.
func verify(signed string, secret []byte, room string, peer uint64) (claims, error) {
	var c claims
	if signed == "" {
		return c, errors.New("this server needs a room token")
	}
	_, err := jwt.ParseWithClaims(signed, &c, func(*jwt.Token) (any, error) { return secret, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired())
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return c, errors.New("the token has expired")
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		return c, errors.New("the token is not valid yet")
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing):
		return c, errors.New("the token has no expiry")
	case errors.Is(err, jwt.ErrTokenMalformed):
		return c, errors.New("the token is malformed")
	case err != nil:
		return c, errors.New("the token was not signed with this server's secret and HS256")
	case c.Room != room:
		return c, errors.New("the token is for another room")
	case c.Peer != "" && c.Peer != peerName(peer):
		return c, errors.New("the token is for another peer")
	}
	return c, checkPlayer(c.Subject)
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
