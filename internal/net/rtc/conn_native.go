//go:build !js

package rtc

import (
	"context"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pion/ice/v4"
	"github.com/pion/interceptor"
	"github.com/pion/logging"
	"github.com/pion/transport/v5/stdnet"
	"github.com/pion/webrtc/v4"
)

// closeGrace is how long a closing link may wait on the network, to say goodbye
// to its peer and its relays.
const closeGrace = 250 * time.Millisecond

var silence = &logging.DefaultLoggerFactory{Writer: io.Discard, DefaultLogLevel: logging.LogLevelDisabled}

// conn is a peer connection with one data channel.
type conn struct {
	pc       *webrtc.PeerConnection
	channel  *webrtc.DataChannel
	ice      *webrtc.ICETransport
	meter    *meter
	plan     plan
	platform *platform

	// alive bounds every dial, lookup and stream of the link, until abort.
	alive   context.Context
	abort   context.CancelFunc
	lookups sync.WaitGroup
}

func settingsFor(plan plan, network turnNet) (webrtc.SettingEngine, error) {
	var s webrtc.SettingEngine
	s.LoggerFactory = silence
	if s.SetNet(network); plan.reach == everywhere {
		s.SetNet(loopNet{network})
	}
	s.SetICEProxyDialer(network.streams)
	// Pion would listen for mDNS on every link, needed or not: see mdnsResolver.
	s.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	s.SetIncludeLoopbackCandidate(plan.reach != outward)
	if plan.reach == loopbackOnly {
		s.SetIPFilter(func(ip net.IP) bool { return ip.IsLoopback() && ip.To4() != nil })
	}
	s.SetICETimeouts(2*time.Second, 28*time.Second, time.Second)
	// Pion gives a pair seven checks, which loss and late candidates use up.
	// These last as long as an attempt can.
	s.SetICEMaxBindingRequests(200)
	// The first pair that works is the fastest. Only a relay is kept waiting,
	// since it costs somebody money.
	s.SetSrflxAcceptanceMinWait(0)
	s.SetPrflxAcceptanceMinWait(0)
	s.SetRelayAcceptanceMinWait(500 * time.Millisecond)
	if plan.relayOnly {
		s.SetRelayAcceptanceMinWait(0)
	}

	// ICE has proved the other end's address, so DTLS need not. With SCTP's
	// handshake carried in the offer and answer, that saves three round trips.
	s.SetDTLSInsecureSkipHelloVerify(true)
	s.EnableSctpSnap(true)
	s.SetDTLSRetransmissionInterval(250 * time.Millisecond)

	// SCTP's congestion window would queue what is better dropped, and stall for
	// seconds after loss. The session controls the rate instead.
	s.SetSCTPMinCwnd(1 << 20)
	s.SetSCTPRTOMax(time.Second)
	s.SetSCTPMaxMessageSize(16 << 10)
	// Pion would close on a goroutine that Mesh.Close cannot wait for.
	s.DisableCloseByDTLS(true)
	return s, s.SetEphemeralUDPPortRange(plan.minPort, plan.maxPort)
}

func (p *platform) newConn(plan plan, on handlers) (_ *conn, err error) {
	network := p.Net
	if network == nil {
		// Listing the interfaces for each link finds a new address. Pion lists
		// them through anet, which works on Android.
		if network, err = stdnet.NewNet(); err != nil {
			return nil, fmt.Errorf("listing network interfaces: %w", err)
		}
	}
	meter := &meter{Net: network}
	alive, abort := context.WithCancel(context.Background())
	defer func() {
		if err != nil {
			abort()
		}
	}()
	settings, err := settingsFor(plan, turnNet{meter, turnDialer{alive, p, plan, meter}})
	if err != nil {
		return nil, err
	}
	// Pion makes each link a certificate. One that we kept would expire in a month.
	var config webrtc.Configuration
	if plan.relayOnly {
		config.ICETransportPolicy = webrtc.ICETransportPolicyRelay
	}
	for _, server := range plan.servers {
		config.ICEServers = append(config.ICEServers,
			webrtc.ICEServer{URLs: []string{server.URL}, Username: server.Username, Credential: server.Password})
	}
	api := webrtc.NewAPI(webrtc.WithSettingEngine(settings),
		webrtc.WithMediaEngine(&webrtc.MediaEngine{}), webrtc.WithInterceptorRegistry(&interceptor.Registry{}))
	pc, err := api.NewPeerConnection(config)
	if err != nil {
		return nil, err
	}
	// With no retransmission at all, a message is abandoned as it is sent, and
	// the notice of that overtakes reordered messages: a third are lost.
	channel, err := pc.CreateDataChannel("baton", &webrtc.DataChannelInit{
		Ordered: new(false), MaxRetransmits: new(uint16(1)), Negotiated: new(true), ID: new(uint16(0)),
	})
	if err != nil {
		_ = pc.Close()
		return nil, err
	}
	pc.OnICECandidate(func(candidate *webrtc.ICECandidate) {
		if candidate != nil {
			on.candidate(candidate.ToJSON().Candidate)
		}
	})
	// Unlike the peer connection's states, ICE's are reported in order.
	pc.OnICEConnectionStateChange(func(s webrtc.ICEConnectionState) {
		switch s {
		case webrtc.ICEConnectionStateConnected:
			on.state(restored)
		case webrtc.ICEConnectionStateDisconnected:
			on.state(silent)
		}
	})
	pc.OnConnectionStateChange(func(s webrtc.PeerConnectionState) {
		if s == webrtc.PeerConnectionStateFailed || s == webrtc.PeerConnectionStateClosed {
			on.state(ended)
		}
	})
	channel.OnOpen(func() { on.state(opened) })
	channel.OnClose(func() { on.state(ended) })
	channel.OnMessage(func(m webrtc.DataChannelMessage) { on.packet(m.Data) })
	return &conn{
		pc: pc, channel: channel, ice: pc.SCTP().Transport().ICETransport(), meter: meter,
		plan: plan, platform: p, alive: alive, abort: abort,
	}, nil
}

func (c *conn) offer() (string, error) {
	offer, err := c.pc.CreateOffer(nil)
	if err != nil {
		return "", err
	}
	return offer.SDP, c.pc.SetLocalDescription(offer)
}

func (c *conn) answer(offer string) (string, error) {
	if err := c.pc.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeOffer, SDP: offer}); err != nil {
		return "", err
	}
	answer, err := c.pc.CreateAnswer(nil)
	if err != nil {
		return "", err
	}
	return answer.SDP, c.pc.SetLocalDescription(answer)
}

func (c *conn) accept(answer string) error {
	return c.pc.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeAnswer, SDP: answer})
}

// parseCandidate reads a candidate as Pion will, so that the plan judges the very
// address that would be tried.
func parseCandidate(candidate string) (iceCandidate, bool) {
	c, err := ice.UnmarshalCandidate(candidate)
	if err != nil {
		return iceCandidate{}, false
	}
	return iceCandidate{c.Address(), strconv.Itoa(c.Port()), c.Type().String()}, true
}

// addCandidate takes one that the plan has let in.
func (c *conn) addCandidate(candidate string) error {
	parsed, _ := parseCandidate(candidate)
	if !isHiddenAddress(parsed.address) {
		return c.pc.AddICECandidate(webrtc.ICECandidateInit{Candidate: candidate})
	}
	// Without the address, the browser's checks must reach us first, and a
	// firewall lets them in only after we have sent to it.
	if c.platform.Net == nil {
		c.lookups.Go(func() {
			address, err := c.platform.names.lookUp(c.alive, parsed.address)
			if err != nil {
				return // as when the browser is on another network
			}
			found := strings.Replace(candidate, parsed.address, address.String(), 1)
			if _, ok := c.plan.incoming(found); ok {
				_ = c.pc.AddICECandidate(webrtc.ICECandidateInit{Candidate: found})
			}
		})
	}
	return nil
}

// path returns whether the chosen pair has a relay, and its far address.
func (c *conn) path() (relayed bool, remote string) {
	pair, err := c.ice.GetSelectedCandidatePair()
	if err != nil || pair == nil {
		return false, ""
	}
	relayed = pair.Local.Typ == webrtc.ICECandidateTypeRelay || pair.Remote.Typ == webrtc.ICECandidateTypeRelay
	return relayed, net.JoinHostPort(pair.Remote.Address, strconv.Itoa(int(pair.Remote.Port)))
}

// send only queues: SCTP's own goroutine writes to the socket.
func (c *conn) send(packet []byte) error {
	if err := c.channel.Send(packet); err != nil {
		return fmt.Errorf("%w: %w", ErrNoLink, err)
	}
	return nil
}

func (c *conn) buffered() int { return int(c.channel.BufferedAmount()) }

func (c *conn) wireBytes() uint64 { return c.meter.sent.Load() }

func (c *conn) close() {
	if c.platform.Settle != nil {
		c.platform.Settle()
	}
	overdue := time.AfterFunc(closeGrace, c.abort)
	_ = c.pc.GracefulClose()
	overdue.Stop()
	c.abort()
	c.lookups.Wait()
}
