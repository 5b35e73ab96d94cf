package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

// A letter is twice as tall as it is wide.
const (
	across, down  = 4, 2 // letters to the metre
	columns, rows = yardWidth * across, yardDepth * down
)

var letters = map[string]byte{"crate": '#', "cart": '=', "wheel": 'o', "player": '&'}

// screen returns the text to show.
func (g *game) screen(now time.Time) string {
	task := "Carry the crate onto the cart, and drive it to the right."
	if g.won() {
		task = "You have won!"
	} else if len(g.w.Members(nil)) < 2 {
		task = "Waiting for your friend."
	}
	return fmt.Sprintf("Code %s   %s\n", g.w.Listing().Code, task) +
		fmt.Sprintf("%s\n", bytes.Join(g.yard(now), []byte("\n"))) +
		"wasd go   space stop   e lift or let go   f drive or get off   q quit\n" +
		fmt.Sprintf("The crate is %.1f m up. %s\n", max(0, g.position(g.crate).Y-0.3), g.note)
}

// yard draws the level from above, the lowest things first.
func (g *game) yard(now time.Time) [][]byte {
	picture := emptyYard()
	views := g.w.Draw(now, nil)
	slices.SortFunc(views, func(a, b peer.View) int { return cmp.Compare(a.Position.Y, b.Position.Y) })
	for _, v := range views {
		def, _ := g.w.Describe(v.Object)
		if v.Object == g.me {
			paint(picture, '@', v.Pose, geom.Vec3{})
		} else if letter, ok := letters[def.Prefab]; ok {
			paint(picture, letter, v.Pose, def.Body.Shape.Size)
		}
	}
	return picture
}

func emptyYard() (picture [][]byte) {
	const goal = (yardWidth/2 - goalLine) * across
	for range rows {
		picture = append(picture, append(bytes.Repeat([]byte("."), columns-goal), bytes.Repeat([]byte(":"), goal)...))
	}
	return picture
}

// paint fills in a box. Any other shape has no size, and gets one letter.
func paint(picture [][]byte, letter byte, pose geom.Pose, size geom.Vec3) {
	for x := -size.X / 2; x <= size.X/2; x += 0.1 {
		for z := -size.Z / 2; z <= size.Z/2; z += 0.1 {
			p := pose.Apply(geom.V(x, 0, z))
			row, column := int(p.Z*down+rows/2), int(p.X*across+columns/2)
			if row >= 0 && row < rows && column >= 0 && column < columns {
				picture[row][column] = letter
			}
		}
	}
}
