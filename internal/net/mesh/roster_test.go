package mesh

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
)

// watcher is the roster of peer 1, with no links: a test says what arrives.
type watcher struct {
	*Roster
	members []Member
}

func newWatcher(ids ...model.ID) *watcher {
	w := &watcher{Roster: NewRoster(model.NewLocal(1, 100))}
	for _, id := range append(ids, 1) {
		w.members = append(w.members, Member{ID: id})
	}
	w.run(w.local.Period, func() {})
	return w
}

func (w *watcher) run(d time.Duration, arrive func()) {
	for range d / w.local.Period {
		w.local.Advance(w.local.Now + w.local.Period)
		w.Enrol(w.members)
		arrive()
		w.Watch()
		w.ReportUnlinked(w.members)
	}
}

// packet is one that comes straight from a ready peer, which hears us.
func (w *watcher) packet(from model.ID, reports ...proto.Report) {
	p, tick := w.Peer(from), w.local.Tick
	p.advance(tick, true, w.local.Now)
	p.direct = w.local.Now
	w.hear(p, &proto.Status{HasReports: true, Hears: 3, Reports: append([]proto.Report{{ID: 1}}, reports...)}, tick)
}

// report is of a ready peer that hears these: 0 is the sender, 1 ourselves, and then the reports.
func (w *watcher) report(id model.ID, hears int) proto.Report {
	return proto.Report{ID: id, Ready: true, Tick: w.local.Tick, HearsTick: w.local.Tick, Hears: 1 << hears}
}

func (w *watcher) events() (events []string) {
	w.local.Events(func(e model.Event) { events = append(events, fmt.Sprint(e.Kind, " ", uint64(e.Peer))) })
	return events
}

func TestAPeerIsLiveWhileItsTickAdvances(t *testing.T) {
	w := newWatcher(2)
	assert.False(t, w.Live(2), "being listed is not enough")
	w.run(time.Second, func() { w.packet(2) })
	assert.Equal(t, []model.ID{2}, w.Heirs)

	stuck := func() { w.Peer(2).advance(w.Peer(2).Tick, true, w.local.Now) }
	w.run(MissingAfter, stuck)
	assert.Equal(t, []string{"joined 2"}, w.events())
	w.run(w.local.Period, stuck)
	assert.Equal(t, []string{"left 2"}, w.events())
	assert.Empty(t, w.Heirs)

	w.run(w.local.Period, func() { w.packet(2) })
	assert.Equal(t, []string{"joined 2"}, w.events())
}

func TestAnOldReportKeepsAPeerAliveOnlyForWhatIsLeftOfItsSecond(t *testing.T) {
	w := newWatcher(2)
	w.run(time.Second, func() { w.packet(2) })
	w.run(w.local.Period, func() { w.packet(2, proto.Report{ID: 3, Tick: 9, Age: MissingAfter * 3 / 4}) })
	assert.True(t, w.Live(3))
	assert.Equal(t, []model.ID{2}, w.Heirs, "it is not ready")
	w.run(MissingAfter/3, func() { w.packet(2) })
	assert.False(t, w.Live(3))
}

func TestOurOwnPauseMakesNobodyMissing(t *testing.T) {
	w := newWatcher(2)
	w.run(time.Second, func() { w.packet(2) })
	w.local.Advance(w.local.Now + 2*ForgetAfter)
	w.Excuse(w.local.Elapsed)
	assert.False(t, w.Watch())
	assert.True(t, w.Live(2))
}

func TestAKickedPeerIsNeverLiveAgainEvenOnceForgotten(t *testing.T) {
	w := newWatcher(2, 3)
	w.run(time.Second, func() { w.packet(2); w.packet(3) })
	w.Kick(3, 2)
	w.Kick(3, 2)
	w.members = w.members[:1]
	w.run(ForgetAfter+time.Second, func() { w.packet(2) })
	require.Nil(t, w.Peer(3))
	w.run(time.Second, func() { w.packet(2, w.report(3, 0)) })
	assert.Equal(t, []string{"joined 2", "joined 3", "kicked 3", "left 3"}, w.events())
}

func TestARouteIsTheStartOfAShortestPath(t *testing.T) {
	w := newWatcher(2, 3, 4, 5)
	hops := func() (via []model.ID) {
		for _, p := range w.Peers {
			via = append(via, p.via.ID)
		}
		return via
	}
	// 1 - 2 - 3 - 4    5
	chain := func() { w.packet(2, w.report(3, 0), w.report(4, 2)) }
	w.run(time.Second, chain)
	assert.Equal(t, []model.ID{2, 2, 2, 5}, hops())

	// 1 - 2 - 3, and 1 - 5 - 4
	w.run(time.Second, func() { w.packet(2, w.report(3, 0)); w.packet(5, w.report(4, 0)) })
	assert.Equal(t, []model.ID{2, 2, 5, 5}, hops())

	w.run(2*time.Second, func() { w.packet(3); chain() })
	assert.Equal(t, []model.ID{2, 3, 3, 5}, hops())
	assert.False(t, w.Live(5))
}

func TestAMemberThatNobodyHearsIsReportedOnce(t *testing.T) {
	w := newWatcher(2)
	w.run(Patience-w.local.Period, func() {})
	assert.Empty(t, w.events())
	w.run(3*ForgetAfter, func() {})
	assert.Equal(t, []string{"link failed 2"}, w.events())
}

func TestInventedPeersKeepNoMemberOut(t *testing.T) {
	w := newWatcher(2)
	invented := model.ID(100)
	w.run(time.Second/2, func() {
		w.packet(2, w.report(invented, 0), w.report(invented+1, 0), w.report(invented+2, 0))
		invented += 3
	})
	require.Len(t, w.Peers, maxHeardOf)

	for id := range model.ID(14) {
		w.members = append(w.members, Member{ID: 3 + id})
	}
	w.Enrol(w.members)
	bits := selfBit
	for _, p := range w.Peers {
		assert.Zero(t, bits&p.bit, "each has a bit of its own")
		bits |= p.bit
	}
	for _, m := range w.members {
		assert.True(t, m.ID == 1 || w.Peer(m.ID) != nil, m.ID)
	}
}

func TestARowLastsAsLongAsItsTableSays(t *testing.T) {
	r := NewRoster(model.NewLocal(1, 90))
	tables := []Table[int]{NewTable[int](r, WhileKnown), NewTable[int](r, WhileLinked), NewTable[int](r, WhileStreaming)}
	r.Enrol([]Member{{ID: 2}})
	p := r.Peer(2)
	count := func() (rows []int) {
		for _, table := range tables {
			*table.Of(p)++
			rows = append(rows, *table.Of(p))
		}
		return rows
	}
	count()
	r.emptyRows(p, WhileStreaming)
	assert.Equal(t, []int{2, 2, 1}, count())
	r.disconnect(p)
	assert.Equal(t, []int{3, 1, 1}, count())
}
