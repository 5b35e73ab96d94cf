package link

import "encoding/binary"

// queue holds bytes that are added at the back and dropped from the front.
// Messages in it are each preceded by their length.
type queue struct {
	buf  []byte
	head int
}

func (q *queue) bytes() []byte { return q.buf[q.head:] }

func (q *queue) push(message []byte) {
	q.buf = append(binary.AppendUvarint(q.buf, uint64(len(message))), message...)
}

// pop takes the first message, which is valid until the queue is next compacted.
func (q *queue) pop() (message []byte, ok bool) {
	q.compact()
	message, size := firstMessage(q.bytes())
	q.drop(size)
	return message, size > 0
}

// drop leaves the bytes in place until compact.
func (q *queue) drop(n int) { q.head += n }

// compact reuses dropped space once there is enough to pay for the copy.
func (q *queue) compact() {
	if q.head > 0 && q.head >= len(q.buf)/2 {
		q.buf, q.head = q.buf[:copy(q.buf, q.bytes())], 0
	}
}

// firstMessage returns the message at the start of p, and the bytes that it
// takes with its length. That is 0 if it is incomplete or over the limit.
func firstMessage(p []byte) (message []byte, size int) {
	length, n := binary.Uvarint(p)
	if n <= 0 || length > MaxMessage || int(length) > len(p)-n {
		return nil, 0
	}
	size = n + int(length)
	return p[n:size:size], size
}
