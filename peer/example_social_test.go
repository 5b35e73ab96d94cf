package peer_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

func ExampleRoom_Speak() {
	ann, ben, wait := twoPlayers(peer.Config{})
	frame := []byte("20 ms of Opus")
	play := func(from peer.ID, data []byte) { fmt.Printf("%s: %s\n", ben.Member(from).Name, data) }
	conceal := func(peer.ID, []byte) {}

	check(ann.Speak(frame, 0.1))
	now := wait(200 * time.Millisecond)
	for _, f := range ben.Hear(now, nil) {
		if f.Lost {
			conceal(f.Peer, f.Next)
		} else {
			play(f.Peer, f.Data)
		}
	}
	// Output: ann: 20 ms of Opus
}

func ExampleRoom_SetSkeleton() {
	ann, ben, play := twoPlayers(peer.Config{})
	avatar := peer.Avatar{Head: geom.At(0, 1.7, 0), Left: geom.At(-0.3, 1, 0), Right: geom.At(0.3, 1, 0)}
	joints := slices.Repeat([]geom.Pose{geom.At(0.3, 1, -0.1)}, peer.HandJoints) // from xrLocateHandJointsEXT
	joints[1] = avatar.Right
	hips := geom.At(0, 0.9, 0)

	check(ann.SetSkeleton(peer.Skeleton{Avatar: avatar, RightJoints: joints, Points: []geom.Pose{hips}}))
	for _, s := range ben.Skeletons(play(time.Second), nil) {
		fmt.Printf("%d and %d joints, and hips at %.1f m\n", len(s.LeftJoints), len(s.RightJoints), s.Points[0].Position.Y)
	}
	// Output: 0 and 26 joints, and hips at 0.9 m
}
