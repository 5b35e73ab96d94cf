//go:build !js

package rtc

import (
	"net"

	"github.com/pion/transport/v5"
)

// loopNet keeps loopback sockets to loopback addresses, on a link that has other
// sockets too. Firefox answers a check that comes from loopback, and then never
// uses that pair. So if we chose it, as the first to work, the link would not open.
type loopNet struct{ transport.Net }

func (n loopNet) ListenUDP(network string, addr *net.UDPAddr) (transport.UDPConn, error) {
	conn, err := n.Net.ListenUDP(network, addr)
	if err != nil || addr == nil || !addr.IP.IsLoopback() {
		return conn, err
	}
	return loopUDP{conn}, nil
}

type loopUDP struct{ transport.UDPConn }

func (c loopUDP) WriteTo(data []byte, to net.Addr) (int, error) {
	if udp, ok := to.(*net.UDPAddr); ok && !udp.IP.IsLoopback() {
		return len(data), nil // as if lost
	}
	return c.UDPConn.WriteTo(data, to)
}
