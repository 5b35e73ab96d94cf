package rtc

import (
	"errors"
	"fmt"
	"sync"
)

// admission is what the game and the signaler tell each other about getting back
// into the room: the room token one way, and refusals the other.
type admission struct {
	mu      sync.Mutex
	token   string
	refused error // the kind last reported, so that retries do not repeat it
	unread  error
}

// SetToken replaces the room token, which is shown when the server refuses our ticket.
func (m *Mesh) SetToken(token string) {
	a := &m.signaler.admission
	a.mu.Lock()
	defer a.mu.Unlock()
	a.token, a.refused, a.unread = token, nil, nil
	m.signaler.hurry()
}

// Refusal returns, once, why the server will not have us back or do as we asked, or else nil.
// The error wraps one of Join's. The mesh goes on trying to get back, unless we were kicked.
func (m *Mesh) Refusal() error {
	a := &m.signaler.admission
	a.mu.Lock()
	defer a.mu.Unlock()
	err := a.unread
	if a.unread = nil; err == nil {
		return m.desk.takeProblem()
	}
	return err
}

func (a *admission) roomToken() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.token
}

// note takes the result of a try to reconnect, made when the room token was token.
func (a *admission) note(token string, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if err == nil {
		a.refused = nil
	}
	for _, kind := range []error{ErrToken, ErrRoomFull, ErrVersion, ErrRefused, ErrNoRoom, ErrLocked, ErrBarred} {
		if errors.Is(err, kind) && !errors.Is(err, a.refused) && token == a.token {
			a.refused, a.unread = kind, fmt.Errorf("locked out of the room: %w", err)
		}
	}
}
