package replay

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

// Hand is a [peer.Hand] that is recorded.
type Hand struct {
	*peer.Hand
	handle
}

// Inbox is a [peer.Inbox] that is recorded.
type Inbox struct {
	*peer.Inbox
	handle
}

type handle struct {
	recorder *Recorder
	number   int
}

func (h handle) note(call string, args ...any) {
	h.recorder.put(&written{Call: call, Args: args, Handle: h.number})
}

func (r *Recorder) wrap(hand *peer.Hand) *Hand {
	for _, h := range r.hands {
		if h.Hand == hand {
			return h
		}
	}
	r.hands = append(r.hands, &Hand{hand, handle{r, len(r.hands) + 1}})
	return r.hands[len(r.hands)-1]
}

// NewHand is [peer.World.NewHand].
func (r *Recorder) NewHand() *Hand {
	defer r.note("NewHand")
	return r.wrap(r.World.NewHand())
}

// Hands is [peer.World.Hands].
func (r *Recorder) Hands() (left, right *Hand) {
	defer r.note("Hands")
	l, h := r.World.Hands()
	return r.wrap(l), r.wrap(h)
}

// Move is [peer.Hand.Move].
func (h *Hand) Move(pose geom.Pose) error {
	defer h.note("Hand.Move", pose)
	return h.Hand.Move(pose)
}

// Grab is [peer.Hand.Grab].
func (h *Hand) Grab(o peer.Object) error {
	defer h.note("Hand.Grab", o)
	return h.Hand.Grab(o)
}

// Release is [peer.Hand.Release].
func (h *Hand) Release() error {
	defer h.note("Hand.Release")
	return h.Hand.Release()
}

// Throw is [peer.Hand.Throw].
func (h *Hand) Throw(velocity, spin geom.Vec3) error {
	defer h.note("Hand.Throw", velocity, spin)
	return h.Hand.Throw(velocity, spin)
}

// SetStrength is [peer.Hand.SetStrength].
func (h *Hand) SetStrength(force, torque float32) error {
	defer h.note("Hand.SetStrength", force, torque)
	return h.Hand.SetStrength(force, torque)
}

// Close is [peer.Hand.Close].
func (h *Hand) Close() {
	defer h.note("Hand.Close")
	h.Hand.Close()
}

// Inbox is [peer.Session.Inbox].
func (r *Recorder) Inbox(prefix string) *Inbox {
	defer r.note("Inbox", prefix)
	r.inboxes = append(r.inboxes, &Inbox{r.World.Inbox(prefix), handle{r, len(r.inboxes) + 1}})
	return r.inboxes[len(r.inboxes)-1]
}

// Messages is [peer.Inbox.Messages].
func (in *Inbox) Messages(dst []peer.Message) []peer.Message {
	defer in.note("Inbox.Messages")
	return in.Inbox.Messages(dst)
}

func (in *Inbox) discardMessages() { in.Messages(nil) }

// Close is [peer.Inbox.Close].
func (in *Inbox) Close() {
	defer in.note("Inbox.Close")
	in.Inbox.Close()
}
