//go:build js && wasm

package main

import (
	"syscall/js"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

// A skeleton has up to 71 poses, and is set and drawn every frame, so they cross as rows: the head,
// the hands, the left joints, the right joints and the points. Calls never overlap, so all rooms share these.
var (
	poses     []geom.Pose
	skeletons []peer.Skeleton
)

func (r room) SetSkeleton(from js.Value, left, right int) error {
	poses = take(from, poses)
	joints := poses[3:]
	return r.Room.SetSkeleton(peer.Skeleton{
		Avatar:     peer.Avatar{Head: poses[0], Left: poses[1], Right: poses[2]},
		LeftJoints: joints[:left], RightJoints: joints[left : left+right], Points: joints[left+right:],
	})
}

// layout says whose the next of the poses are, and how many each list has.
type layout struct {
	Peer                peer.ID
	Left, Right, Points int
}

func (r room) Skeletons(displayTime time.Time, to js.Value) (layouts []layout) {
	skeletons, poses = r.Room.Skeletons(displayTime, skeletons[:0]), poses[:0]
	for _, s := range skeletons {
		layouts = append(layouts, layout{s.Avatar.Peer, len(s.LeftJoints), len(s.RightJoints), len(s.Points)})
		poses = append(poses, s.Avatar.Head, s.Avatar.Left, s.Avatar.Right)
		poses = append(append(append(poses, s.LeftJoints...), s.RightJoints...), s.Points...)
	}
	give(to, poses)
	return layouts
}
