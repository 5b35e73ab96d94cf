package link

import (
	"math"
	"time"
)

// Need is what the caller has to send.
type Need uint8

const (
	// Idle is nothing.
	Idle Need = iota
	// Live is only live messages. They keep the pace of Motion, and need no acknowledgement.
	Live
	// Motion is a stream that wants an even pace.
	Motion
	// Urgent should not wait for the next turn.
	Urgent
)

const (
	// minBudget is what heartbeats can cost, in bits a second.
	minBudget = 20_000
	// headroom keeps bursts and borrowing within the budget.
	headroom = 0.97
	// minTurnBytes is the fewest wire bytes that a turn of a stream should have.
	// Smaller packets would be mostly overhead, so turns get rarer instead.
	minTurnBytes = 2.3 * Overhead
	// burst is how much unused time can be saved up, or borrowed.
	burst = 50 * time.Millisecond
	// minLimit and urgentLimit are the room in a packet that has to borrow.
	minLimit    = 100
	urgentLimit = 256
	// maxPerTick keeps a tick's packets well within one acknowledgement.
	maxPerTick = 24
)

// pacer is a token bucket, in wire bytes.
type pacer struct {
	budget    float64 // bytes a second; negative for no cap
	tokens    float64
	filled    time.Duration
	tick      time.Duration
	turnTicks int // ticks between turns of a stream

	extra surcharge
	loan  loan

	started  bool
	last     time.Duration // when the last packet went
	thisTick int           // how many went then
}

// SetBudget caps what the link sends, in bits a second on the wire. Less than
// heartbeats need is raised to that. A negative budget turns off both the cap
// and congestion control.
func (l *Link) SetBudget(bitsPerSecond int) {
	l.pacer.budget = -1
	if bitsPerSecond >= 0 {
		l.pacer.budget = float64(max(bitsPerSecond, minBudget)) / 8
	}
}

// Due says whether to send a packet now, and how many bytes it may have. Call
// it every tick, and again after each packet with what is still needed.
// backlogged says that the transport's own buffer is full.
func (l *Link) Due(now, tickPeriod time.Duration, need Need, backlogged bool) (limit int, ok bool) {
	p := &l.pacer
	if p.started && now-p.filled > outage {
		l.resume(now) // we were frozen
	}
	p.tick = max(tickPeriod, time.Millisecond)
	l.out.advance(now)
	l.in.advance(now)
	l.detectLoss(now)
	l.path.advance(now)

	capped, rate := p.budget >= 0, min(headroom*p.budget, l.path.allowed)
	perTick := float64(rate * p.tick.Seconds())
	depth := max(float64(rate*burst.Seconds()), 2*perTick, minTurnBytes+perTick)
	lent := max(min(p.loan.rate(l.rtt.estimate()), l.path.allowed), rate)
	saved := depth // the most that can be
	if capped {
		saved *= lent / rate
	}
	switch {
	case !capped:
		p.tokens, p.turnTicks = math.MaxInt32, 1
	case !p.started:
		p.tokens = depth
	default:
		elapsed := max(now-p.filled, 0).Seconds()
		earned := max(float64(rate*elapsed), min(float64(lent*elapsed), p.loan.window-float64(l.flight())-p.tokens))
		p.tokens += earned - p.extra.pay(now, earned, rate, p.tokens)
		if l.path.allowed < p.budget {
			p.tokens -= p.extra.payNow(p.tokens + depth)
		}
	}
	if capped {
		p.tokens = min(max(p.tokens, -2*depth), saved)
		ticks := minTurnBytes / perTick
		if now < p.extra.tightUntil {
			ticks *= 2
		}
		// A turn that took two packets would gain nothing by waiting.
		spaced := min(float64(p.extra.spacing(now, l.rtt.jitter))/float64(p.tick), math.Floor((MaxPacket+Overhead)/perTick))
		p.setTurnTicks(max(ticks, spaced))
	}
	p.started, p.filled = true, now

	room := int(min(p.tokens-Overhead, MaxPacket))
	limit = max(room, minLimit)
	// Half a tick of slack keeps an uneven clock from skipping a turn.
	waited := now - p.last + p.tick/2
	if l.sent.next == 1 || waited >= l.beat(now) {
		if need == Urgent && p.tokens > -depth {
			limit = max(limit, urgentLimit)
		}
		return limit, true
	}
	if backlogged || l.silent(now) {
		return 0, false
	}

	// Bulk waits for a large packet, which wastes less on overhead.
	backlog := l.messages.backlog()
	full := room >= min(backlog+minLimit/2, MaxPacket)
	if now == p.last {
		more := need != Idle || backlog > 0 && full
		return limit, more && p.thisTick < maxPerTick && room >= MaxPacket/2
	}
	canBorrow := p.tokens > -depth+Overhead
	switch {
	case (need == Urgent || l.messages.fresh) && canBorrow:
		return max(limit, urgentLimit), true
	case need != Idle:
		return limit, canBorrow && waited >= time.Duration(p.turnTicks)*p.tick
	case l.received.owed(now, p.tick) && canBorrow:
		return limit, true
	case backlog > 0:
		return limit, full || p.tokens+perTick > saved
	}
	return limit, room >= minLimit && l.messages.repeatDue(now, l.repeatEvery(now))
}

// setTurnTicks spaces a stream's turns. It speeds up only with some margin, since
// a receiver sizes its buffer by the pace.
func (p *pacer) setTurnTicks(ticks float64) {
	if want := int(math.Ceil(ticks)); want > p.turnTicks || ticks*1.03 <= float64(p.turnTicks-1) {
		p.turnTicks = want
	}
}

func (p *pacer) spend(now time.Duration, bytes int) {
	if now != p.last {
		p.last, p.thisTick = now, 0
	}
	p.thisTick++
	p.tokens -= float64(bytes)
}
