package signaling

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/dev/golden"
	"github.com/batonphys/baton/internal/net/rendezvous"
)

// wires join taps as a message broker would.
type wires struct {
	mu   sync.Mutex
	taps []*tap
}

// tap is one server's Bus.
type tap struct {
	wires *wires
	rooms map[string]func([]byte)
	inbox chan delivery
	down  bool
}

type delivery struct {
	room    string
	message []byte
}

var errDown = errors.New("down")

func (t *tap) Subscribe(room string, receive func([]byte)) (func(), error) {
	t.wires.mu.Lock()
	defer t.wires.mu.Unlock()
	if t.rooms == nil {
		t.rooms = map[string]func([]byte){}
	}
	t.rooms[room] = receive
	return func() {
		t.wires.mu.Lock()
		defer t.wires.mu.Unlock()
		delete(t.rooms, room)
	}, nil
}

func (t *tap) listeners(room string) (others []*tap, err error) {
	t.wires.mu.Lock()
	defer t.wires.mu.Unlock()
	if t.down {
		return nil, errDown
	}
	for _, other := range t.wires.taps {
		if other != t && other.rooms[room] != nil && !other.down {
			others = append(others, other)
		}
	}
	return others, nil
}

func (t *tap) Publish(room string, message []byte) error {
	others, err := t.listeners(room)
	for _, other := range others {
		other.inbox <- delivery{room, message}
	}
	return err
}

func (t *tap) Shared(_ context.Context, room string) (bool, error) {
	others, err := t.listeners(room)
	return len(others) > 0, err
}

func (t *tap) setDown(down bool) {
	t.wires.mu.Lock()
	defer t.wires.mu.Unlock()
	if t.down = down; !down {
		for room := range t.rooms {
			t.inbox <- delivery{room: room}
		}
	}
}

func (t *tap) run(ctx context.Context, delay time.Duration) {
	for {
		var next delivery
		select {
		case next = <-t.inbox:
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		}
		t.wires.mu.Lock()
		receive := t.rooms[next.room]
		t.wires.mu.Unlock()
		if receive != nil {
			receive(next.message)
		}
	}
}

// withCluster starts three servers, each slower to hear than the last.
func withCluster(t *testing.T, test func(t *testing.T, servers []*harness, taps []*tap)) {
	synctest.Test(t, func(t *testing.T) {
		w := &wires{}
		var servers []*harness
		for i := range 3 {
			bus := &tap{wires: w, inbox: make(chan delivery, 1000)}
			w.taps = append(w.taps, bus)
			go bus.run(t.Context(), time.Duration(1+3*i)*time.Millisecond)
			servers = append(servers, start(t, Config{Bus: bus}))
		}
		test(t, servers, w.taps)
	})
}

func TestAWelcomeListsThePeersOfEveryServer(t *testing.T) {
	withCluster(t, func(t *testing.T, s []*harness, _ []*tap) {
		began := time.Now()
		ada := s[2].join("a", hello{})
		assert.Zero(t, time.Since(began), "the first waits for nobody")
		bob, cat := s[1].join("a", hello{}), s[0].join("a", hello{})
		assert.Len(t, bob.Roster, 2)
		assert.Len(t, cat.Roster, 3)
		assert.Less(t, time.Since(began), 100*time.Millisecond)
		passes(t, ada, cat)
		passes(t, cat, bob)
		require.NoError(t, bob.CloseNow())
		require.NoError(t, cat.AwaitRoster(t.Context(), 2))
		assert.Less(t, time.Since(began), time.Second)

		_, err := s[1].try("a", hello{Protocol: "other"})
		assert.Equal(t, rendezvous.CodeVersion, codeOf(t, err))
	})
}

func TestARushThroughSeveralServersFillsARoomExactly(t *testing.T) {
	withCluster(t, func(t *testing.T, s []*harness, _ []*tap) {
		peers, errs := make([]*peer, 24), make([]error, 24)
		var joining sync.WaitGroup
		for i := range peers {
			joining.Go(func() { peers[i], errs[i] = s[i%3].try("a", hello{}) })
		}
		joining.Wait()
		admitted, alone := 0, 0
		for i, p := range peers {
			if errs[i] != nil {
				assert.Equal(t, rendezvous.CodeFull, codeOf(t, errs[i]))
				continue
			}
			admitted++
			if len(p.Roster) == 1 {
				alone++
			}
		}
		assert.Equal(t, 16, admitted)
		assert.LessOrEqual(t, alone, 1)
	})
}

func TestTwoServersNewToARoomWaitForTheSlowOneThatHasIt(t *testing.T) {
	withCluster(t, func(t *testing.T, s []*harness, _ []*tap) {
		for range 16 {
			s[2].join("a", hello{})
		}
		var joining sync.WaitGroup
		for _, server := range s[:2] {
			joining.Go(func() {
				_, err := server.try("a", hello{})
				assert.ErrorContains(t, err, "limit of 16")
			})
		}
		joining.Wait()
	})
}

func TestADeadServersPeersMoveOrAreForgotten(t *testing.T) {
	withCluster(t, func(t *testing.T, s []*harness, taps []*tap) {
		bob := s[1].join("a", hello{})
		s[1].join("a", hello{})
		ada := s[0].join("a", hello{})
		taps[1].setDown(true)

		bob.Hello.Epoch++
		bob = s[2].join("a", bob.Hello)
		assert.Len(t, bob.Roster, 2)
		passes(t, ada, bob)
		began, roster := time.Now(), bob.Roster
		go func() { _ = bob.AwaitRoster(t.Context(), -1) }()
		require.NoError(t, ada.AwaitRoster(t.Context(), 3))
		require.NoError(t, ada.AwaitRoster(t.Context(), 2))
		assert.LessOrEqual(t, time.Since(began), forgetAfter+announceEvery)
		assert.ElementsMatch(t, roster, ada.Roster)
	})
}

func TestARoomSplitByTheBusMergesAtOnce(t *testing.T) {
	withCluster(t, func(t *testing.T, s []*harness, taps []*tap) {
		taps[0].setDown(true)
		ada, bob := s[0].join("a", hello{}), s[1].join("a", hello{})
		assert.Len(t, bob.Roster, 1)
		assert.NotZero(t, s[0].Stats().BusErrors)
		began := time.Now()
		taps[0].setDown(false)
		require.NoError(t, ada.AwaitRoster(t.Context(), 2))
		require.NoError(t, bob.AwaitRoster(t.Context(), 2))
		assert.Less(t, time.Since(began), 100*time.Millisecond)
	})
}

// Servers of two releases share a bus while they are being replaced.
func TestAFrameOfVersion1Stands(t *testing.T) {
	golden.Message(t, "testdata/bus-v1.txt", "frame", rendezvous.Encode(frame{
		Version: rendezvous.Version, Server: 2, From: 3, Signal: &rendezvous.Signal{Peer: 4, Data: []byte{5}},
		Seats:    []seat{{Member: rendezvous.Member{ID: 6, Name: "a"}, Since: 7, Admitted: true}},
		Question: 8, Asker: 9, Answers: 10, Knows: []uint64{11},
	}))
}
