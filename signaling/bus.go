package signaling

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

// Bus carries messages between the servers that share rooms. It may lose them,
// but keeps each server's in order. Besides the players' rooms, every server subscribes to
// two named "$hubs" and "$lobby". Package natsbus implements it.
type Bus interface {
	// Subscribe passes receive what other servers publish to a room, and nil
	// whenever something may have been missed. receive takes the lock that is
	// held during Subscribe, Publish and cancel, so those must not wait for it.
	Subscribe(room string, receive func(message []byte)) (cancel func(), err error)
	// Publish sends to the room's other subscribers without waiting for them.
	Publish(room string, message []byte) error
	// Shared reports whether another server is subscribed to the room. It takes
	// effect after this server's earlier calls.
	Shared(ctx context.Context, room string) (bool, error)
}

const (
	// Each server repeats its part of a room's roster, and forgets the parts
	// that are not repeated. No server is in charge, so any of them may die.
	announceEvery = 10 * time.Second
	forgetAfter   = 25 * time.Second
	// consultLimit is how long a newcomer waits for the other servers.
	consultLimit = 2 * time.Second
	// foundingWait is how long servers that are all new to a room listen for one
	// that is not. Their answers to each other say nothing of who else is there.
	foundingWait = 250 * time.Millisecond
)

// frame is a message on the bus: a signal, or else one server's seats.
type frame struct {
	Version uint64 `cbor:"v"`
	Server  uint64 `cbor:"server"`

	From   uint64             `cbor:"from,omitempty"`
	Signal *rendezvous.Signal `cbor:"signal,omitempty"`

	Seats []seat `cbor:"seats,omitempty"`
	// Question, if not zero, asks every server for its seats.
	Question uint64 `cbor:"question,omitempty"`
	// Asker and Answers name the question that this frame answers.
	Asker   uint64 `cbor:"asker,omitempty"`
	Answers uint64 `cbor:"answers,omitempty"`
	// Knows lists the servers that the asker should wait for too.
	Knows []uint64 `cbor:"knows,omitempty"`

	// Settings come with the seats of a lobby's room.
	Settings *settings `cbor:"settings,omitempty"`
	// Kicked lists peers who have just been, and Bars what follows from that.
	Kicked []uint64 `cbor:"kicked,omitempty"`
	Bars   bars     `cbor:"bars,omitempty"`
}

// shared is what a room knows of the other servers.
type shared struct {
	servers map[uint64]*remote
	// answered is the latest of our questions that any server has answered.
	answered uint64
	news     chan struct{} // closed and replaced on each frame of seats
	cancel   func()        // nil until the subscription succeeds
	stop     func()
}

type remote struct {
	seats    []seat
	heard    time.Time
	answered uint64
}

func (s *shared) lists(id uint64) bool { return s.since(id) != math.MaxInt64 }

// since returns when another server seated a peer, or else the end of time.
func (s *shared) since(id uint64) int64 {
	since := int64(math.MaxInt64)
	if s == nil {
		return since
	}
	for _, other := range s.servers {
		if i := slices.IndexFunc(other.seats, func(s seat) bool { return s.ID == id }); i >= 0 {
			since = min(since, other.seats[i].Since)
		}
	}
	return since
}

// consult announces a newcomer and waits to hear who else is in the room. The
// announcement comes first, so that of two peers who join at once through two
// servers at least one sees the other. It lets go of the lock while it waits.
func (r *room) consult() {
	s := r.share()
	question := r.ask()
	ctx, cancel := context.WithTimeout(r.server.stopping, consultLimit)
	defer cancel()

	r.mu.Unlock()
	others, err := r.server.cfg.Bus.Shared(ctx, r.name)
	r.mu.Lock()
	if err != nil {
		// A room that is split for a while is better than none. Peers merge
		// their worlds when the bus is back.
		r.server.busError(err)
		return
	}
	founding := time.After(foundingWait)
	admitted := func(s seat) bool { return s.Admitted }
	for waited := false; others && ctx.Err() == nil; {
		if s.settled(question) && (waited || slices.ContainsFunc(r.seats(), admitted)) {
			break
		}
		news := s.news
		r.mu.Unlock()
		select {
		case <-news:
		case <-founding:
			waited = true
		case <-ctx.Done():
		}
		r.mu.Lock()
	}
	// The bus works, so a server that has not answered is dead.
	for id, other := range s.servers {
		if other.answered < question && other.heard.Before(time.Unix(0, int64(question))) {
			delete(s.servers, id)
		}
	}
}

func (s *shared) settled(question uint64) bool {
	for _, other := range s.servers {
		if other.answered < question {
			return false
		}
	}
	return s.answered >= question
}

func (r *room) share() *shared {
	if r.shared == nil {
		r.shared = &shared{servers: map[uint64]*remote{}, news: make(chan struct{}), stop: every(announceEvery, r.upkeep)}
	}
	if r.shared.cancel == nil {
		cancel, err := r.server.cfg.Bus.Subscribe(r.name, r.receive)
		if err != nil {
			r.server.busError(err)
		} else {
			r.shared.cancel = cancel
		}
	}
	return r.shared
}

func (r *room) unshare() {
	r.shared.stop()
	if r.shared.cancel != nil {
		r.shared.cancel()
	}
	r.shared = nil
}

func (r *room) upkeep() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.shared == nil {
		return
	}
	for id, other := range r.share().servers {
		if time.Since(other.heard) > forgetAfter {
			delete(r.shared.servers, id)
		}
	}
	r.announce(frame{})
	r.tell(nil)
}

// ask announces our seats and asks for everyone's. A question is the time at
// which it was asked, so that it also grows from one life of a room to the next.
func (r *room) ask() uint64 {
	r.asked = max(r.asked+1, uint64(time.Now().UnixNano()))
	r.announce(frame{Question: r.asked})
	return r.asked
}

func (r *room) announce(f frame) {
	f.Seats, f.Settings = r.localSeats(), r.settings
	r.publish(f)
}

func (r *room) publish(f frame) {
	f.Version, f.Server = rendezvous.Version, r.server.id
	if err := r.server.cfg.Bus.Publish(r.name, rendezvous.Encode(f)); err != nil {
		r.server.busError(err)
	}
}

func (r *room) receive(message []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.shared == nil {
		return
	}
	if message == nil {
		r.ask()
		return
	}
	var f frame
	switch err := rendezvous.Unmarshal(message, &f); {
	case err != nil:
		r.server.busError(err)
	case f.Version != rendezvous.Version:
		r.server.busError(rendezvous.ErrVersion)
	case f.Server == r.server.id:
	case f.Signal != nil:
		r.deliver(f.From, *f.Signal)
	default:
		r.merge(f)
	}
}

func (r *room) merge(f frame) {
	s := r.shared
	other := s.server(f.Server)
	other.seats, other.heard = f.Seats, time.Now()
	if r.coded() {
		r.settle(r.settings.merge(f.Settings))
	}
	if len(f.Kicked) > 0 {
		r.obey(f.Kicked, f.Bars)
	}
	if f.Asker == r.server.id {
		other.answered = max(other.answered, f.Answers)
		s.answered = max(s.answered, f.Answers)
		for _, id := range f.Knows {
			if id != r.server.id {
				s.server(id)
			}
		}
	}
	if len(f.Seats) == 0 {
		// It has left the room, and will answer nothing more.
		delete(s.servers, f.Server)
		s.answered = r.asked
	}
	if f.Question != 0 {
		answer := frame{Asker: f.Server, Answers: f.Question}
		for id, known := range s.servers {
			if len(known.seats) > 0 {
				answer.Knows = append(answer.Knows, id)
			}
		}
		r.announce(answer)
	}
	close(s.news)
	s.news = make(chan struct{})
	r.tell(nil)
}

func (s *shared) server(id uint64) *remote {
	if s.servers[id] == nil {
		s.servers[id] = &remote{}
	}
	return s.servers[id]
}

func (s *Server) busError(err error) {
	s.counters.busErrors.Add(1)
	s.cfg.Logger.Debug("bus failed", "error", err)
}
