package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/batonphys/baton/hub"

	"github.com/batonphys/baton/internal/app/demo/agree"
	"github.com/batonphys/baton/internal/app/demo/game"
	"github.com/batonphys/baton/internal/net/rtc/rtctest"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/signaling"
)

var names = [peer.MaxPeers]string{
	"Coral", "Azure", "Amber", "Mint", "Violet", "Pink", "Lime", "Orange",
	"Ice", "Indigo", "Rose", "Fern", "Ivory", "Copper", "Orchid", "Teal",
}

const (
	joinLimit = 90 * time.Second
	// roomPackets is how many packets a second the whole room may send. One
	// process pays for both ends of every link, 240 of them among 16 peers.
	roomPackets = 3000
	// It pays for every world too, so a crowd ticks and sends less often, and only some are shown.
	crowdTickRate, crowdSendRate, crowdViews = 30, 15, 4
)

// room is a signaling server and its players, on loopback.
type room struct {
	network   *rtctest.Network
	signaling *signaling.Server
	http      *http.Server
	hub       *hub.Server // nil in a mesh
	players   []*player
	hosts     []*rtctest.Host // the players', and then the hub's
	sendRate  int
}

func openRoom(ctx context.Context, peers int, mode game.Mode, conditions rtctest.Conditions, record io.Writer) (_ *room, err error) {
	crowd := peers > peer.MaxPeers
	network, err := rtctest.NewLoopback()
	if err != nil {
		return nil, err
	}
	server, err := signaling.New(signaling.Config{HubOnly: crowd})
	if err != nil {
		network.Close()
		return nil, err
	}
	r := &room{
		network: network, signaling: server,
		http:     &http.Server{Handler: server, ReadHeaderTimeout: 5 * time.Second},
		sendRate: min(roomPackets/(peers*(peers-1)), 90),
	}
	defer func() {
		if err != nil {
			r.close()
		}
	}()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	go func() { _ = r.http.Serve(listener) }()
	r.network.Set(conditions)

	joining, cancel := context.WithTimeout(ctx, joinLimit)
	defer cancel()
	cfg := peer.Config{SendRate: r.sendRate}
	if crowd {
		host := r.network.NewHost()
		defer func() { r.hosts = append(r.hosts, host) }()
		r.sendRate, cfg = crowdSendRate, peer.Config{TickRate: crowdTickRate, SendRate: crowdSendRate}
		if r.hub, err = hub.Start(host.Context(context.WithoutCancel(ctx)), server, hub.ServerConfig{Config: hub.Config{NoDirect: true}}); err != nil {
			return nil, err
		}
	}
	for seat := range peers {
		name := names[seat%len(names)]
		if seat >= len(names) {
			name = fmt.Sprint(name, " ", seat/len(names)+1)
		}
		cfg.Network = peer.Network{Name: name, Referee: mode.Refereed}
		host := r.network.NewHost()
		session, err := peer.Join(host.Context(joining), "ws://"+listener.Addr().String()+"/rooms/demo", cfg)
		if err != nil {
			return nil, err
		}
		p, err := newPlayer(name, mode, game.Setup{Session: session, Record: record})
		if err != nil {
			return nil, err
		}
		record = nil // only the first records
		r.players, r.hosts = append(r.players, p), append(r.hosts, host)
	}
	// Starting together, none has to be sent the room as a late joiner.
	for _, p := range r.players {
		p.run()
	}
	linked, err := await(joining, func() (bool, error) {
		readings, err := r.read()
		for _, reading := range readings {
			if !reading.ready || reading.linked < peers-1 {
				return false, err
			}
		}
		return true, err
	})
	switch {
	case err != nil:
		return nil, err
	case ctx.Err() != nil:
		return nil, errors.New("interrupted while the players were joining")
	case !linked:
		return nil, fmt.Errorf("the players could not all link within %v: try less loss or delay", joinLimit)
	}
	return r, nil
}

func (r *room) close() {
	var closing sync.WaitGroup
	for _, p := range r.players {
		closing.Go(p.close)
	}
	if closing.Wait(); r.hub != nil {
		_ = r.hub.Close()
	}
	r.signaling.Close()
	_ = r.http.Close()
	r.network.Close()
}

func (r *room) read() (readings []reading, err error) {
	for _, p := range r.players {
		reading := p.read()
		readings, err = append(readings, reading), errors.Join(err, reading.failure)
	}
	return readings, err
}

func (r *room) start() {
	var origin time.Duration
	r.players[0].with(func() { origin = r.players[0].session.Now() })
	for _, p := range r.players {
		p.with(func() { p.game.Start(origin) })
	}
}

func (r *room) compare() (verdict agree.Verdict, first agree.World) {
	worlds, names := make([]agree.World, len(r.players)), make([]string, len(r.players))
	for i, p := range r.players {
		worlds[i], names[i] = p.world(), p.name
	}
	return agree.Compare(names, worlds), worlds[0]
}

// linksEach returns how many links a player has, and links how many there are, counting each way.
func (r *room) linksEach() int {
	if r.hub != nil {
		return 1
	}
	return len(r.players) - 1
}

func (r *room) links() int {
	if r.hub != nil {
		return 2 * len(r.players)
	}
	return len(r.players) * r.linksEach()
}

// shown returns the players whose views the viewer has.
func (r *room) shown() []*player {
	if r.hub != nil {
		return r.players[:crowdViews]
	}
	return r.players
}

// kbps is the mean rate of some links, each counted in one direction.
func kbps(bytes uint64, over time.Duration, links int) float64 {
	return float64(bytes) * 8 / 1000 / max(over, time.Millisecond).Seconds() / float64(links)
}

func lossBetween(before, after rtctest.Traffic) float64 {
	return float64(after.Lost-before.Lost) / float64(max(after.Packets-before.Packets, 1))
}

func totals(readings []reading) (transfers, contestedGrabs int) {
	for _, r := range readings {
		transfers, contestedGrabs = transfers+int(r.Transfers), contestedGrabs+int(r.ContestedGrabs)
	}
	return transfers, contestedGrabs
}
