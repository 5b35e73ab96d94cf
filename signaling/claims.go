package signaling

import (
	"encoding/json"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// clockLeeway is how far ahead the clock of a backend may be. Many JWT libraries
// set nbf to the moment of signing, and the token is used at once.
const clockLeeway = 2 * time.Minute

// claims are those that Baton reads. The rest may have any type.
type claims struct {
	jwt.RegisteredClaims `json:"-"`

	Player    label            `json:"sub"`
	Expires   *jwt.NumericDate `json:"exp,omitempty"`
	NotBefore *jwt.NumericDate `json:"nbf,omitempty"`
	Room      label            `json:"room,omitempty"`
	Referee   bool             `json:"referee,omitempty"`
	// Watch takes the place of Room, so that a server which knows of no watchers refuses the token.
	Watch label `json:"watch,omitempty"`
	// Kick is true unless it is given, as it was before there was such a claim.
	Kick *bool `json:"kick,omitempty"`
	// Peer ties a ticket to the one peer that it was given to.
	Peer string `json:"peer,omitempty"`
}

func (c claims) GetExpirationTime() (*jwt.NumericDate, error) { return c.Expires, nil }

// GetNotBefore applies the leeway, which jwt.WithLeeway would give to exp too.
func (c claims) GetNotBefore() (*jwt.NumericDate, error) {
	if c.NotBefore == nil {
		return nil, nil
	}
	return jwt.NewNumericDate(c.NotBefore.Add(-clockLeeway)), nil
}

// label is a name, which a backend may give as a number: the key of a row in its
// database. The digits are kept as written, since a float64 would round them.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(l)) == nil {
		return nil
	}
	return json.Unmarshal(data, (*json.Number)(l))
}
