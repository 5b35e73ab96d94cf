package peer_test

import (
	"bytes"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
)

func numbers(messages []peer.Message) (all []int) {
	for _, m := range messages {
		all = append(all, ok(strconv.Atoi(string(m.Data))))
	}
	return all
}

func upTo(n int) (all []int) {
	for i := range n {
		all = append(all, i)
	}
	return all
}

func TestMessagesArriveOnceAndInOrderThroughACutAndAFreeze(t *testing.T) {
	r, a, b, c := three(t, lossy)
	for i := range 600 {
		require.NoError(t, a.Send(peer.Message{Topic: "count", Data: []byte(strconv.Itoa(i))}))
		if i == 100 {
			r.net.Cut("a", "b")
		}
		c.paused = i > 300 && i < 500
		r.frame()
	}
	r.run(2 * time.Second)
	assert.Equal(t, peer.Forwarded, linkTo(a, b).Route)
	assert.Equal(t, upTo(600), numbers(b.messages))
	assert.Equal(t, upTo(600), numbers(c.messages))
	assert.Empty(t, a.messages)
}

func TestAMendedLinkIsUsedAgainWheneverItMends(t *testing.T) {
	for phase := range time.Duration(18) {
		r, a, b, _ := three(t, netsim.Conditions{Delay: 110 * time.Millisecond})
		r.net.Cut("a", "b")
		r.run(2*time.Second + phase*tickPeriod)
		require.Equal(t, peer.Forwarded, linkTo(a, b).Route)
		r.net.Heal()
		r.run(1500 * time.Millisecond)
		require.Equal(t, []peer.Route{peer.Direct, peer.Direct}, []peer.Route{linkTo(a, b).Route, linkTo(b, a).Route})
	}
}

func linkTo(from, to *simPlayer) peer.Link {
	for _, l := range from.Links(nil) {
		if l.Peer == to.Self() {
			return l
		}
	}
	return peer.Link{}
}

func TestAMessageCarriesItsSenderAndRoomTime(t *testing.T) {
	r, a, b, c := three(t, clean)
	for _, unreliable := range []bool{false, true} {
		b.messages = nil
		want := peer.Message{From: a.Self(), To: b.Self(), Topic: "shot", Data: []byte{1}, Unreliable: unreliable, Time: a.Now().Truncate(time.Microsecond)}
		require.NoError(t, a.Send(peer.Message{To: b.Self(), Topic: "shot", Data: []byte{1}, Unreliable: unreliable}))
		r.until("it arrives", func() bool { return len(b.messages) > 0 })
		assert.Equal(t, want, b.messages[0])
		assert.InDelta(t, want.Time, linkTo(b, a).Drawn, float64(50*time.Millisecond))
	}
	assert.Empty(t, c.messages)
}

func TestMessagesFollowAnOwnerThatKeepsChanging(t *testing.T) {
	r, a, _, _ := three(t, lossy)
	cube := r.spawn(a, cubeAt(0, 0.2, 0))
	var heard []peer.Message
	takers := map[*simPlayer]bool{}
	r.each = func() {
		for _, p := range r.players {
			takers[p] = takers[p] || len(p.messages) > 0
			heard, p.messages = append(heard, p.messages...), nil
		}
	}
	for i := range 500 {
		require.NoError(t, a.Send(peer.Message{Object: cube, Data: []byte(strconv.Itoa(i))}))
		if i%37 == 0 {
			require.NoError(t, r.players[i%3].Teleport(cube, geom.At(0, 0.3, 0)))
		}
		r.frame()
	}
	r.run(2 * time.Second)
	assert.Equal(t, upTo(500), numbers(heard))
	for _, p := range r.players {
		assert.True(t, takers[p])
	}
}

func TestAMessageForACrashedOwnerReachesItsHeir(t *testing.T) {
	r, a, b, c := three(t, clean)
	cube := r.spawn(c, cubeAt(0, 0.2, 0))
	r.crash(c)
	require.NoError(t, a.Send(peer.Message{Object: cube, Topic: "hit"}))
	r.agree()
	r.run(2 * time.Second)
	assert.Len(t, append(a.messages, b.messages...), 1)
}

func TestALargeMessageDoesNotDelayMotion(t *testing.T) {
	r, a, b, _ := three(t, clean)
	cube, hand := r.spawn(a, cubeAt(0, 1, 0)), a.NewHand()
	require.NoError(t, hand.Grab(cube))
	r.run(time.Second)
	data := bytes.Repeat([]byte("0123456789abcdef"), peer.MaxMessage/16)
	require.NoError(t, a.Send(peer.Message{To: b.Self(), Data: data}))
	r.each = func() {
		angle := float32(r.net.Elapsed().Seconds())
		require.NoError(t, hand.Move(geom.Pose{Position: geom.AxisAngle(geom.V(0, 1, 0), angle).Rotate(geom.V(1, 1, 0))}))
		require.Less(t, b.Now()-r.view(b, cube).Time, 130*time.Millisecond)
	}
	r.until("it arrives", func() bool { return len(b.messages) > 0 })
	assert.Equal(t, data, b.messages[0].Data)
	assert.ErrorIs(t, a.Send(peer.Message{Data: append(data, 0)}), peer.ErrLimit)
}

func TestAFullQueueIsAnErrorAndLosesNothing(t *testing.T) {
	r := newSimRoom(t, clean)
	unlimited := peer.Config{LinkBudget: peer.Unlimited, TotalBudget: peer.Unlimited}
	a, b := r.join("a", unlimited), r.join("b", unlimited)
	r.untilReady()
	b.deaf = true
	sent, refused := 0, 0
	for range 900 {
		if err := a.Send(peer.Message{Topic: strconv.Itoa(sent), Data: make([]byte, 100_000)}); err != nil {
			require.ErrorIs(t, err, peer.ErrQueueFull)
			refused++
		} else {
			sent++
		}
		r.frame()
	}
	assert.Positive(t, refused)
	assert.Less(t, sent, 150, "what waits is bounded")
	b.deaf = false
	r.until("all arrive", func() bool { return len(b.messages) == sent })
	for i, m := range b.messages {
		require.Equal(t, strconv.Itoa(i), m.Topic)
	}
}

func TestReceiversEnforceACooldownToo(t *testing.T) {
	r, honest, cheat, judge := three(t, lossy)
	require.NoError(t, honest.SetCooldown("fire", time.Second/2))
	require.NoError(t, judge.SetCooldown("fire", time.Second/2))
	allowed := 0
	for range 180 {
		require.NoError(t, cheat.Send(peer.Message{Topic: "fire"}))
		if err := honest.Send(peer.Message{Topic: "fire"}); err == nil {
			allowed++
		} else {
			require.ErrorIs(t, err, peer.ErrCooldown)
		}
		r.frame()
	}
	r.run(time.Second)
	shots := map[peer.ID]int{}
	for _, m := range judge.messages {
		shots[m.From]++
	}
	assert.Equal(t, 4, allowed)
	assert.Equal(t, map[peer.ID]int{honest.Self(): 4, cheat.Self(): 4}, shots)
	require.NotEmpty(t, judge.eventsOf(peer.Violated))
	for _, e := range judge.eventsOf(peer.Violated) {
		assert.Equal(t, "b", e.Key)
	}
}

func TestAnInboxTakesItsOwnTopics(t *testing.T) {
	r, a, b, _ := three(t, clean)
	chat := b.Inbox("chat/")
	require.NoError(t, a.Send(peer.Message{Topic: "chat/all", Data: []byte("1")}))
	require.NoError(t, a.Send(peer.Message{Topic: "shot", Data: []byte("2")}))
	r.run(time.Second)
	assert.Equal(t, []int{1}, numbers(chat.Messages(nil)))
	assert.Equal(t, []int{2}, numbers(b.messages))
}
