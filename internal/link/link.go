package link

import (
	"errors"
	"time"
)

const MaxPacket = 1100
const MaxMessage = 257 << 10

var (
	ErrStale     = errors.New("duplicate or outdated packet")
	ErrMalformed = errors.New("malformed packet")
	ErrFull      = errors.New("the message queue is full")
	ErrTooLarge  = errors.New("message too large")
)

type Need uint8

const (
	Idle Need = iota
	Motion
	Urgent
)

type Channel uint8

const (
	Control Channel = iota
	Data
	Game
	Loose
)

type Outcome struct {
	Seq  uint64
	Lost bool
}

type Stats struct {
	RTT, MinRTT                               time.Duration
	Loss                                      float64
	SendRate, ReceiveRate, Allowed            int
	PacketsSent, PacketsReceived, PacketsLost uint64
	BytesSent, BytesReceived                  uint64
}

type Link struct{}

func New() *Link                            { return &Link{} }
func (l *Link) SetBudget(bitsPerSecond int) {}
func (l *Link) Due(now, tickPeriod time.Duration, need Need, backlogged bool) (limit int, ok bool) {
	return 0, false
}
func (l *Link) Begin(dst []byte, now time.Duration, limit int, need Need) (out []byte, seq uint64) {
	return dst, 0
}
func (l *Link) Sent(now time.Duration, size int) {}
func (l *Link) Open(packet []byte) (seq uint64, rest []byte, err error) {
	return 0, nil, ErrMalformed
}
func (l *Link) Accept(now time.Duration)                            {}
func (l *Link) Outcomes(now time.Duration, dst []Outcome) []Outcome { return dst }
func (l *Link) Send(c Channel, message []byte) error                { return ErrFull }
func (l *Link) Room(c Channel) int                                  { return 0 }
func (l *Link) Queued(c Channel) int                                { return 0 }
func (l *Link) Receive(c Channel) (message []byte, ok bool)         { return nil, false }
func (l *Link) Stats() Stats                                        { return Stats{} }
