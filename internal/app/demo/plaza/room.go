package plaza

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/app/demo/agree"
	"github.com/batonphys/baton/internal/app/demo/game"
	"github.com/batonphys/baton/internal/app/viewer"
	"github.com/batonphys/baton/peer"
)

// room is one peer's copy of the scene.
type room struct {
	io.Closer // ends the recording
	world     *peer.World
	did       func(verb, what string)
	balls     []peer.ObjectID
	// seats has the players in order of id, which is that of their seats.
	seats  []peer.Member
	now    time.Time
	player *player // nil unless the room is being played
	events []peer.Event
	views  []peer.View
}

func newRoom(setup game.Setup) (game.Game, error) {
	world, recording, err := setup.NewWorld(Name)
	if err != nil {
		return nil, err
	}
	r := &room{Closer: recording, world: world, did: setup.Did}
	for _, def := range scenery() {
		_, errBody := world.AddBody(def)
		err = errors.Join(err, errBody)
	}
	for i := range rings * ballsEach {
		def := peer.Def{Body: ball}
		def.Body.Pose.Position = post(i * ringSeats / ballsEach)
		def.Body.Pose.Position.Y = ballRadius
		id, errBall := world.Declare(fmt.Sprint("ball-", i), def)
		r.balls, err = append(r.balls, id), errors.Join(err, errBall)
	}
	return r, err
}

func (r *room) Update(now time.Time) (err error) {
	dt := float32(min(now.Sub(r.now), 100*time.Millisecond).Seconds())
	if r.now = now; r.player != nil && dt > 0 && r.world.Ready() {
		err = r.player.step(dt)
	}
	r.world.Update(now)
	r.events = r.world.Events(r.events[:0])
	for _, e := range r.events {
		switch e.Kind {
		case peer.Problem:
			r.did("noticed", e.Err.Error())
		case peer.Ready, peer.Joined, peer.Left:
			r.seats = r.world.Members(r.seats[:0])
		}
	}
	return err
}

// seatOf returns a player's seat, or -1.
func (r *room) seatOf(id peer.ID) int {
	return slices.IndexFunc(r.seats[:min(len(r.seats), Seats)], func(m peer.Member) bool { return m.ID == id })
}

func (r *room) Start(time.Duration) {
	r.Stop()
	r.player = &player{room: r, hand: r.world.NewHand(), luck: rand.New(rand.NewPCG(uint64(r.world.Self()), 0))}
}

func (r *room) Stop() {
	if r.player != nil {
		r.player.stop()
		r.player = nil
	}
}

func (r *room) OthersPlaying() bool {
	r.views = r.world.Draw(r.now, r.views[:0])
	return slices.ContainsFunc(r.views, func(v peer.View) bool { return v.Object.Spawner != 0 && v.Owner != r.world.Self() })
}

func (r *room) World(now time.Time) agree.World {
	world := agree.World{}
	r.views = r.world.Draw(now, r.views[:0])
	for _, v := range r.views {
		if r.world.Body(v.Object) == 0 {
			continue // it only marks a hand
		}
		object := agree.At(v.Pose)
		object.Owner, object.Moving = fmt.Sprint(v.Owner), v.Held || !v.Resting
		world[fmt.Sprint(v.Object)] = object
	}
	return world
}

func (r *room) Draw(now time.Time, _ func(peer.ID) int, dst []viewer.Body) []viewer.Body {
	r.views = r.world.Draw(now, r.views[:0])
	for i, v := range r.views {
		body := viewer.Body{ID: uint32(i), Model: ballModel, Owner: viewer.Nobody, Pose: v.Pose, Held: v.Held, Resting: v.Resting}
		if seat := r.seatOf(v.Owner); seat >= 0 {
			body.Owner = seat / ringSeats
		}
		if body.Hand = v.Object.Spawner != 0; body.Hand {
			body.Model = handModel
		}
		dst = append(dst, body)
	}
	return dst
}

func (r *room) Describe() (caption, note string) {
	caption = fmt.Sprintf("%d players, in a mesh", len(r.seats))
	if links := r.world.Links(nil); len(links) > 0 && links[0].Route == peer.ViaHub {
		caption = fmt.Sprintf("%d players, on a hub", len(r.seats))
	}
	return caption, fmt.Sprintf("in ring %d", r.seatOf(r.world.Self())/ringSeats+1)
}

func (r *room) Obey(viewer.Command) {}
