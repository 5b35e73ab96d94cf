package signaling

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

// identify decides who a hello comes from.
func (s *Server) identify(room string, hello *rendezvous.Hello, hub bool) (rendezvous.Member, *rendezvous.Refusal) {
	if err := hello.Check(); err != nil {
		return rendezvous.Member{}, refusal(rendezvous.CodeMalformed, "%v", err)
	}
	m := rendezvous.Member{
		ID: rendezvous.PeerID(hello.Key), Name: hello.Name, Referee: hello.Referee,
		Protocol: hello.Protocol, Epoch: hello.Epoch, Loopback: hello.Loopback, Hubs: hello.Hubs, Watcher: hello.Watcher,
	}
	if hub != (m.Hubs >= rendezvous.IsHub) {
		return m, refusal(rendezvous.CodeMalformed, "only a server's own hub joins as one")
	}
	if len(s.cfg.Secret) > 0 && !hub {
		claims, err := verify(hello.Token, s.cfg.Secret, room, m.ID)
		if err != nil {
			return m, refusal(rendezvous.CodeToken, "%v", err)
		}
		m.Name, m.Referee = string(claims.Player), claims.Referee
		m.Watcher, m.NoKick = m.Watcher || claims.Watch != "", claims.Kick != nil && !*claims.Kick
	}
	m.Referee = m.Referee && !m.Watcher
	return m, nil
}

// access mints fresh credentials for a member. Signing with HMAC cannot fail.
func (s *Server) access(room string, m rendezvous.Member) rendezvous.Access {
	access := rendezvous.Access{RelayOnly: s.cfg.RelayOnly}
	user := peerName(m.ID)
	if len(s.cfg.Secret) > 0 {
		token := Token{Room: room, Player: m.Name, Referee: m.Referee, Watcher: m.Watcher, NoKick: m.NoKick, Expires: time.Now().Add(s.cfg.CredentialLifetime)}
		access.Ticket, _ = token.sign(s.cfg.Secret, user)
		// Relays count quotas by user, and a player can make ids at will. The
		// hash keeps names out of TURN, which is not encrypted.
		name, _ := rendezvous.SplitRoom(room)
		sum := sha256.Sum256([]byte(name + "/" + m.Name))
		user = hex.EncodeToString(sum[:8])
	}
	for _, server := range slices.Concat(s.cfg.ICEServers, *s.hosted.servers.Load()) {
		access.Servers = append(access.Servers, server.grant(user, s.cfg.CredentialLifetime))
	}
	return access
}

// renewAll gives every member fresh credentials now.
func (s *Server) renewAll() {
	for _, r := range s.allRooms() {
		r.mu.Lock()
		for _, c := range r.clients {
			if c.seat.Admitted { // the others' welcome is still to be made
				c.renew()
			}
		}
		r.mu.Unlock()
	}
}
