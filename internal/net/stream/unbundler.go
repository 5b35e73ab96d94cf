package stream

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/proto/wire"
)

// maxHeld bounds the baselines that a player holds of a hub's lanes, at about 50 MB. A hub
// that fills its packets with ever new objects stays under it.
const maxHeld = 1 << 18

// Section is one player's part of a hub's packet.
type Section struct {
	Owner authority.PeerID
	Rate  int
	Tick  uint64
	// Its updates end at this index, and begin where those before it end.
	End int
}

// Unbundler is the receiving end of a link from a hub.
type Unbundler struct {
	own     *Receiver
	lanes   map[int]*heardLane // by number
	held    int
	tidied  uint64 // a packet
	passage passage
}

type heardLane struct {
	owner authority.PeerID
	rate  int
	model wire.Model
	heard uint64 // the newest packet that had it
	slots map[int32][]heardRecord
}

// heardRecord is one that packet n had, and that the packets from named on may go by.
type heardRecord struct {
	wire.Baseline
	n, named uint64
}

// NewUnbundler returns one that reads the hub's own section with a receiver.
func NewUnbundler(own *Receiver) *Unbundler { return &Unbundler{own: own} }

// Decode is [Receiver.Decode] for a bundle. The updates past the last section's are the hub's own.
// After an error, records may have been kept, which is as if the acknowledgement were lost.
func (u *Unbundler) Decode(dst []Update, sections []Section, data []byte, seq, tick uint64) (_ []Update, _ []Section, err error) {
	size, n := binary.Uvarint(data)
	if len(data) > 0 && n <= 0 || size > uint64(len(data)-n) {
		return dst, sections, ErrDamaged
	}
	u.tidy(seq + 1)
	if p := &u.passage; size > 0 {
		p.coder.Read(data[n:][:size])
		defer p.coder.Write() // lets go of data
		for err == nil && p.another(false) {
			dst, sections, err = u.read(dst, sections, seq+1)
		}
		if err == nil && !p.coder.Done() {
			err = ErrDamaged
		}
		if err != nil {
			return dst, sections, fmt.Errorf("packet %d: %w", seq, err)
		}
	}
	dst, err = u.own.Decode(dst, data[n:][size:], seq, tick)
	return dst, sections, err
}

// read reads a passage of packet n.
func (u *Unbundler) read(dst []Update, sections []Section, n uint64) ([]Update, []Section, error) {
	p := &u.passage
	number, owner, rate := p.head(0, 0, 0)
	if p.coder.Failed() {
		return dst, sections, ErrDamaged
	}
	l := u.lane(number, owner, rate)
	if l == nil {
		return dst, sections, ErrNoBaseline
	}
	l.heard = max(l.heard, n)
	for p.begin(&l.model, l.owner); p.more(false); u.held++ {
		slot, back := p.place(0, 0)
		held, base := l.slots[slot], (*wire.Baseline)(nil)
		if i := slices.IndexFunc(held, func(r heardRecord) bool { return r.n == n-back }); back != 0 && i >= 0 {
			base, held[i].named = &held[i].Baseline, min(held[i].named, n)
		}
		if !p.coder.Failed() && (back != 0 && base == nil || u.held >= maxHeld) {
			return dst, sections, ErrNoBaseline
		}
		out := heardRecord{n: n, named: never}
		if base == nil {
			p.first(&out.Baseline)
		} else {
			p.time(0, base.Tick())
			p.against(base, &out.Baseline)
		}
		if p.coder.Failed() || len(dst) >= maxUpdates {
			return dst, sections, ErrDamaged
		}
		l.slots[slot], dst = append(held, out), append(dst, Update{Record: out.Record})
	}
	return dst, append(sections, Section{l.owner, l.rate, p.end(0), len(dst)}), nil
}

// lane returns the lane of a number, or nil. It is the given player's from now on, unless that is zero.
func (u *Unbundler) lane(number int, owner authority.PeerID, rate int) *heardLane {
	l := u.lanes[number]
	if owner != 0 && (l == nil || l.owner != owner || l.rate != rate) {
		if u.lanes == nil {
			u.lanes = map[int]*heardLane{}
		}
		l = &heardLane{owner: owner, rate: rate, model: wire.NewModel(u.own.model.Grid, float64(rate)), slots: map[int32][]heardRecord{}}
		u.lanes[number] = l
	}
	return l
}

// tidy now and then drops what no packet that is still to come can go by, once packet n has come.
func (u *Unbundler) tidy(n uint64) {
	if n < u.tidied+reorder {
		return
	}
	u.tidied, u.held = n, 0
	earliest := n - reorder
	oldest := earliest - min(earliest, maxBack)
	maps.DeleteFunc(u.lanes, func(_ int, l *heardLane) bool { return l.heard < oldest })
	for _, l := range u.lanes {
		for slot, held := range l.slots {
			// A slot's baseline never goes back.
			floor := oldest
			for i := range held {
				if held[i].named <= earliest {
					floor = max(floor, held[i].n)
				}
			}
			held = slices.DeleteFunc(held, func(r heardRecord) bool { return r.n < floor })
			if l.slots[slot], u.held = trimmed(held, 0), u.held+len(held); len(held) == 0 {
				delete(l.slots, slot)
			}
		}
	}
}
