package signaling

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

// settings are what a lobby's room has beyond its seats. Each server in the room has a copy, and
// so has each member, in its memo. Copies are merged field by field, so that a lock is not lost to
// a change of properties elsewhere. They are replaced, and never changed in place.
type settings struct {
	// Pass is random, and known only to the members. It tells them from those who merely have
	// the code, and this room from another that had the same.
	Pass     []byte `cbor:"pass"`
	Protocol string `cbor:"protocol,omitempty"`
	Founder  uint64 `cbor:"founder"`
	// Listing has no counts.
	Listing rendezvous.Listing `cbor:"listing"`
	// Changed has when each of the fields last did, in Unix milliseconds.
	Changed [len(fields)]int64 `cbor:"changed"`
}

var fields = [...]rendezvous.Fields{rendezvous.FieldListed, rendezvous.FieldLocked, rendezvous.FieldProperties}

// newSettings returns those of a room that is yet to be, with a new code.
func newSettings(founder rendezvous.Member, l rendezvous.Listing) *settings {
	l.Players, l.Watchers, l.Code = 0, 0, rendezvous.NewCode(func(n int) int {
		i, _ := rand.Int(rand.Reader, big.NewInt(int64(n))) // it never fails
		return int(i.Int64())
	})
	return &settings{Pass: []byte(rand.Text()), Protocol: founder.Protocol, Founder: founder.ID, Listing: l}
}

func (s *settings) sameRoom(other *settings) bool {
	return s != nil && other != nil && hmac.Equal(s.Pass, other.Pass)
}

// change returns s with some fields of a listing.
func (s settings) change(sets rendezvous.Fields, l rendezvous.Listing) *settings {
	for i, field := range fields {
		if sets&field != 0 {
			s.Changed[i] = max(s.Changed[i]+1, time.Now().UnixMilli())
		}
	}
	s.Listing.Take(sets, l)
	return &s
}

// merge returns the later of each field. That is s itself unless other has news.
func (s *settings) merge(other *settings) *settings {
	if !s.sameRoom(other) {
		return cmp.Or(s, other)
	}
	merged, differ := *s, s.Listing.Differs(other.Listing)
	for i, field := range fields {
		order := cmp.Compare(other.Changed[i], s.Changed[i])
		if order == 0 && differ&field != 0 {
			order = bytes.Compare(spell(field, other.Listing), spell(field, s.Listing))
		}
		if order > 0 {
			merged.Changed[i] = other.Changed[i]
			merged.Listing.Take(field, other.Listing)
		}
	}
	if merged.Changed == s.Changed && merged.Listing.Differs(s.Listing) == 0 {
		return s
	}
	return &merged
}

// spell returns bytes by which every server breaks a tie alike. fmt prints a map in order.
func spell(field rendezvous.Fields, l rendezvous.Listing) []byte {
	var only rendezvous.Listing
	only.Take(field, l)
	return fmt.Appendf(nil, "%#v", only)
}

// memo is what a member keeps for the server, which stores nothing.
type memo struct {
	Settings *settings `cbor:"settings,omitempty"`
	Bars     []bar     `cbor:"bars,omitempty"`
}

// seal returns a memo that is good for one peer in one room, or nil if there is nothing to keep.
func (s *Server) seal(m memo, room string, peer uint64) []byte {
	if m.Settings == nil && len(m.Bars) == 0 {
		return nil
	}
	body := rendezvous.Encode(m)
	return append(body, s.signature(body, room, peer)...)
}

// signature is no proof on a server that has no secret.
func (s *Server) signature(body []byte, room string, peer uint64) []byte {
	mac := hmac.New(sha256.New, s.cfg.Secret)
	// No token begins with a zero byte, so neither passes for the other.
	mac.Write(slices.Concat([]byte("\x00"+room+" "+peerName(peer)), body))
	return mac.Sum(nil)
}

// unseal returns an empty memo for one that seal did not make.
func (s *Server) unseal(sealed []byte, room string, peer uint64) (m memo) {
	end := len(sealed) - sha256.Size
	if end < 0 || !hmac.Equal(sealed[end:], s.signature(sealed[:end], room, peer)) || rendezvous.Unmarshal(sealed[:end], &m) != nil {
		return memo{}
	}
	if _, code := rendezvous.SplitRoom(room); m.Settings != nil && !m.Settings.plausible(code) {
		m.Settings = nil
	}
	if len(s.cfg.Secret) == 0 {
		m.Bars = nil
	}
	return m
}

// plausible bounds what can be forged where there is no secret.
func (s *settings) plausible(code string) bool {
	l := s.Listing
	return code != "" && l.Code == code && l.Size != 0 && l.Check() == nil && len(s.Pass) <= 32 && rendezvous.CheckName(s.Protocol) == nil &&
		slices.Max(s.Changed[:]) < time.Now().Add(time.Hour).UnixMilli()
}
