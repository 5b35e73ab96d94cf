package replay

import (
	"encoding/binary"
	"errors"
	"hash/crc64"
	"slices"

	"github.com/batonphys/baton/peer"
)

var crcTable = crc64.MakeTable(crc64.ECMA)

// tap is a transport that notes all that passes through it.
type tap struct {
	peer.Transport
	traffic traffic
	roster  []member
	scratch []member
	sends   uint64
	digest  uint64 // of every packet sent
}

func (t *tap) Members(dst []peer.Member) []peer.Member {
	from := len(dst)
	dst, t.scratch = t.Transport.Members(dst), t.scratch[:0]
	for _, m := range dst[from:] {
		t.scratch = append(t.scratch, toMember(m))
	}
	var changed []member
	if t.roster == nil || !slices.Equal(t.scratch, t.roster) {
		changed = append([]member{}, t.scratch...)
		t.roster = changed
	}
	t.traffic.Rosters = append(t.traffic.Rosters, changed)
	return dst
}

func (t *tap) Receive(buf []byte) (peer.ID, int, bool) {
	from, n, ok := t.Transport.Receive(buf)
	var p packet
	if ok {
		p = packet{From: from, Data: append([]byte{}, buf[:min(max(n, 0), len(buf))]...)}
	}
	t.traffic.Packets = append(t.traffic.Packets, p)
	return from, n, ok
}

func (t *tap) Send(to peer.ID, data []byte) error {
	var address [8]byte
	binary.LittleEndian.PutUint64(address[:], uint64(to))
	t.digest = crc64.Update(crc64.Update(t.digest, crcTable, address[:]), crcTable, data)
	err := t.Transport.Send(to, data)
	if t.sends++; err != nil {
		t.traffic.Failed = append(t.traffic.Failed, t.sends)
	}
	return err
}

// echo is a transport that answers as the recorded one did. It sends nothing.
type echo struct {
	self    peer.ID
	roster  []peer.Member
	traffic traffic
	sends   uint64
}

var errRecorded = errors.New("this send failed when it was recorded")

func (e *echo) Self() peer.ID { return e.self }
func (e *echo) Close() error  { return nil }

func (e *echo) Members(dst []peer.Member) []peer.Member {
	if rosters := e.traffic.Rosters; len(rosters) > 0 {
		if e.traffic.Rosters = rosters[1:]; rosters[0] != nil {
			e.roster = e.roster[:0]
			for _, m := range rosters[0] {
				e.roster = append(e.roster, m.restore())
			}
		}
	}
	return append(dst, e.roster...)
}

func (e *echo) Receive(buf []byte) (peer.ID, int, bool) {
	if len(e.traffic.Packets) == 0 {
		return 0, 0, false
	}
	p := e.traffic.Packets[0]
	e.traffic.Packets = e.traffic.Packets[1:]
	return p.From, copy(buf, p.Data), p.Data != nil
}

func (e *echo) Send(peer.ID, []byte) error {
	if e.sends++; len(e.traffic.Failed) > 0 && e.traffic.Failed[0] == e.sends {
		e.traffic.Failed = e.traffic.Failed[1:]
		return errRecorded
	}
	return nil
}
