package link

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

// A frame starts with a tag byte: 1 bit for "another frame follows", 2 unused,
// 3 of kind and 2 of channel.
const (
	tagMore = 0x80

	kindBytes    = 0 // offset, length, bytes of a reliable channel
	kindCredit   = 1 // the offset up to which a reliable channel may send
	kindWhole    = 2 // length, a loose message
	kindFragment = 3 // id, message length, offset, length, part of a loose message
	kindLive     = 4 // length, a live message
)

var (
	errShortFrame = fmt.Errorf("%w: a message frame is cut short", ErrMalformed)
	errFrameKind  = fmt.Errorf("%w: unknown kind of message frame", ErrMalformed)
	errFragment   = fmt.Errorf("%w: a fragment lies outside its message, or the message is too large", ErrMalformed)
)

type frame struct {
	kind      uint8
	channel   Channel
	offset    uint64
	id, total uint64
	data      []byte
}

func uvarintLen(x uint64) int { return (bits.Len64(x|1) + 6) / 7 }

// framer appends frames to a packet, within the room given.
type framer struct {
	out     []byte
	end     int // out may grow to this length
	lastTag int // index in out, or -1
}

func (w *framer) room() int { return w.end - len(w.out) }

// fits returns how many bytes of data a frame with these numbers can carry.
func (w *framer) fits(numbers ...uint64) int {
	n := w.room() - 1 - uvarintLen(MaxPacket)
	for _, x := range numbers {
		n -= uvarintLen(x)
	}
	return n
}

func (w *framer) put(kind uint8, c Channel, data []byte, numbers ...uint64) {
	if w.lastTag >= 0 {
		w.out[w.lastTag] |= tagMore
	}
	w.lastTag = len(w.out)
	w.out = append(w.out, kind<<2|uint8(c))
	for _, x := range numbers {
		w.out = binary.AppendUvarint(w.out, x)
	}
	if kind != kindCredit {
		w.out = append(binary.AppendUvarint(w.out, uint64(len(data))), data...)
	}
}

// parseFrames appends the frames at the start of p to dst.
func parseFrames(dst []frame, p []byte) (frames []frame, rest []byte, err error) {
	short := false
	number := func() uint64 {
		x, n := binary.Uvarint(p)
		if n <= 0 || x >= maxSeq {
			short = true
			return 0
		}
		p = p[n:]
		return x
	}
	for more := true; more; {
		if len(p) == 0 {
			return dst, nil, errShortFrame
		}
		tag := p[0]
		p, more = p[1:], tag&tagMore != 0
		f := frame{kind: tag &^ tagMore >> 2, channel: Channel(tag & 3)}
		if f.kind > kindLive || (f.kind >= kindWhole) != (f.channel == Loose) {
			return dst, nil, errFrameKind
		}
		if f.kind == kindFragment {
			f.id = number()
			f.total = number()
		}
		if f.kind != kindWhole && f.kind != kindLive {
			f.offset = number()
		}
		var length uint64
		if f.kind != kindCredit {
			length = number()
		}
		if short || length > uint64(len(p)) {
			return dst, nil, errShortFrame
		}
		if f.kind == kindFragment && (length == 0 || f.total > MaxMessage || f.offset+length > f.total) {
			return dst, nil, errFragment
		}
		f.data, p = p[:length], p[length:]
		dst = append(dst, f)
	}
	return dst, p, nil
}
