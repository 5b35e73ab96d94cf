package signaling

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

const (
	// hubsRoom is where on the bus hubs are advertised. No player can name it.
	hubsRoom = "$hubs"
	// A hub server is advertised every advertEvery, counts as dead after deadAfter without
	// that, and is forgotten after forgetAfter.
	advertEvery, deadAfter = time.Second, 3500 * time.Millisecond
)

// notice is a message in hubsRoom.
type notice struct {
	Version uint64 `cbor:"v"`
	Server  uint64 `cbor:"server"`

	Advert *rendezvous.Advert `cbor:"advert,omitempty"`
	// Ask has every hub server advertised at once.
	Ask bool `cbor:"ask,omitempty"`
	// Hub, if it is not zero, is the server whose hub should join a Room.
	Hub      uint64 `cbor:"hub,omitempty"`
	Room     string `cbor:"room,omitempty"`
	Protocol string `cbor:"protocol,omitempty"`
}

// directory knows the hub servers: the one in this process, and those on the bus. Each goes
// by the id of its signaling server.
type directory struct {
	server *Server

	mu   sync.Mutex
	host rendezvous.Host // nil unless one runs here
	hubs map[uint64]*hubServer
	// These hold from when any hub has been known to exist, to have a rule, and to save rooms.
	exist, guard, keep bool
	unsubscribe, stop  func()
}

type hubServer struct {
	rendezvous.Advert
	heard time.Time
}

func (l *hubServer) dead() bool { return time.Since(l.heard) > deadAfter }

func (d *directory) open() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.server.cfg.Bus != nil {
		d.begin()
	}
}

// begin starts the upkeep, and subscribes if that has yet to succeed.
func (d *directory) begin() {
	if d.stop == nil {
		d.stop = every(advertEvery, d.upkeep)
	}
	if bus := d.server.cfg.Bus; bus != nil && d.unsubscribe == nil {
		cancel, err := bus.Subscribe(hubsRoom, d.receive)
		if err != nil {
			d.server.busError(err)
			return
		}
		d.unsubscribe = cancel
		d.publish(notice{Ask: true})
	}
}

func (d *directory) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, end := range [...]func(){d.stop, d.unsubscribe} {
		if end != nil {
			end()
		}
	}
	d.stop, d.unsubscribe = func() {}, func() {}
}

func (d *directory) upkeep() {
	d.mu.Lock()
	d.begin()
	d.advertise()
	maps.DeleteFunc(d.hubs, func(_ uint64, l *hubServer) bool { return time.Since(l.heard) > 2*forgetAfter })
	exist := d.exist
	d.mu.Unlock()
	if exist {
		for _, r := range d.server.allRooms() {
			r.tendHubs()
		}
	}
}

func (d *directory) advertise() {
	if d.host != nil {
		advert := d.host.Advert()
		d.list(d.server.id, advert)
		d.publish(notice{Advert: &advert})
	}
}

func (d *directory) list(server uint64, a rendezvous.Advert) {
	d.hubs[server], d.exist, d.guard, d.keep = &hubServer{a, time.Now()}, true, d.guard || a.Guards, d.keep || a.Keeps
}

func (d *directory) publish(n notice) {
	if bus := d.server.cfg.Bus; bus != nil {
		n.Version, n.Server = rendezvous.Version, d.server.id
		if err := bus.Publish(hubsRoom, rendezvous.Encode(n)); err != nil {
			d.server.busError(err)
		}
	}
}

func (d *directory) receive(message []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var n notice
	switch {
	case message == nil:
		d.publish(notice{Ask: true})
		d.advertise()
	case rendezvous.Unmarshal(message, &n) != nil || n.Version != rendezvous.Version:
		d.server.busError(errors.New("an unreadable notice about hubs"))
	case n.Server == d.server.id:
	case n.Advert != nil:
		d.list(n.Server, *n.Advert)
	case n.Ask:
		d.advertise()
	case n.Hub == d.server.id && d.host != nil && rendezvous.CheckAnyRoom(n.Room) == nil:
		d.host.Summon(n.Room, n.Protocol)
	}
}

// wants reports whether rooms must start on a hub, for a peer that can use one or that cannot.
func (d *directory) wants(canUseHub bool) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.guard || d.keep && canUseHub
}

func (d *directory) any() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.exist
}

// find returns how a hub server last stood, and whether it is known.
func (d *directory) find(server uint64) (hubServer, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if server == d.server.id && d.host != nil {
		return hubServer{d.host.Advert(), time.Now()}, true
	}
	l := d.hubs[server]
	return *cmp.Or(l, new(hubServer)), l != nil
}

// summon asks the least loaded hub server that can take so many players, and returns its id or zero.
func (d *directory) summon(room, protocol string, players int, but []uint64) (chosen uint64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	guards := false
	for _, l := range d.hubs {
		guards = guards || l.Guards
	}
	var best *hubServer
	for id, l := range d.hubs {
		fit := !l.dead() && !l.Draining && l.Guards == guards && players <= l.RoomSize && l.Players+players <= l.Capacity && !slices.Contains(but, id)
		if fit && (best == nil || cmp.Or(cmp.Compare(l.Players*best.Capacity, best.Players*l.Capacity), cmp.Compare(id, chosen)) < 0) {
			best, chosen = l, id
		}
	}
	if best == nil {
		return 0
	}
	// Until its next advert says so, other rooms must not all take it for idle.
	if best.Players += players; chosen == d.server.id {
		d.host.Summon(room, protocol)
	} else {
		d.publish(notice{Hub: chosen, Room: room, Protocol: protocol})
	}
	return chosen
}
