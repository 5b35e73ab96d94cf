//go:build e2e && linux

package godot

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/e2e/internal/site"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// corners are those of the cube that player.gd prints.
var corners = [3]geom.Vec3{{X: 0.2, Y: 0.2, Z: 0.2}, {X: -0.2, Y: 0.2, Z: 0.2}, {X: 0.2, Y: -0.2, Z: 0.2}}

// restingCorners returns where a Godot's node has the corners, unless the cube moves.
func restingCorners(godot *process.Process) (at [3]geom.Vec3, resting bool) {
	output := godot.Output()
	_, err := fmt.Sscanf(output[max(strings.LastIndex(output, "The cube "), 0):], "The cube rests at (%f, %f, %f) (%f, %f, %f) (%f, %f, %f).",
		&at[0].X, &at[0].Y, &at[0].Z, &at[1].X, &at[1].Y, &at[1].Z, &at[2].X, &at[2].Y, &at[2].Z)
	return at, err == nil
}

func TestTwoGodotsGoAndABrowserPassACube(t *testing.T) {
	server := site.Serve(t)
	room := site.RoomAt(server, "cube")
	godots := []*process.Process{script(t, "player", "", room, "ann"), script(t, "player", "", room, "bob")}
	page := browser.Start(t).Open(server)
	page.Eval(nil, `
		const { World, shapes } = await import("@batonphys/baton");
		const world = await World.join(%s, { network: { name: "page" } });
		world.addBody({ kind: "static", shape: shapes.box(200, 1, 200), pose: { position: { x: 0, y: -0.5, z: 0 } } });
		setInterval(() => world.update(performance.now()), 10);`, room)
	g := join(t, room)
	ids := map[string]peer.ID{}
	g.until("links to the other three", func() bool {
		for _, link := range g.Links(nil) {
			if link.Route == peer.Direct {
				ids[link.Name] = link.Peer
			}
		}
		return len(ids) == 3
	})
	cube, err := g.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Box(geom.V(0.4, 0.4, 0.4)), Mass: 1, Pose: geom.At(0, 1, 0), Velocity: geom.V(0, 2, 3)}})
	require.NoError(t, err)

	// landed waits until all four draw the cube at rest within a millimetre, somewhere new, and checks who threw it which way.
	var last geom.Vec3
	landed := func(thrower peer.ID, way geom.Vec3) {
		var ours peer.View
		var worst float32
		g.until("all four to agree", func() bool {
			ours, _ = g.View(cube, time.Now())
			var theirs peer.View
			page.Eval(&theirs, "(({ position, rotation, resting }) => ({ position, rotation, resting }))(world.view(%s, performance.now()) ?? {})", cube.String())
			ann, restsForAnn := restingCorners(godots[0])
			bob, restsForBob := restingCorners(godots[1])
			worst = 0
			for i, corner := range corners {
				at := ours.Apply(corner)
				worst = max(worst, at.Distance(theirs.Apply(corner)), at.Distance(ann[i]), at.Distance(bob[i]))
			}
			return ours.Resting && theirs.Resting && restsForAnn && restsForBob && worst <= 0.001 && ours.Position.Sub(last).Dot(way) > 1
		})
		t.Logf("it rests at %.3f, agreed within %.3f mm", ours.Position, 1000*worst)
		assert.Equal(t, thrower, ours.Owner)
		assert.InDelta(t, 0.2, ours.Position.Y, 0.021, "Jolt lets a body sink by 2 cm")
		last = ours.Position
	}
	landed(g.Self(), geom.V(0, 0, 1))
	for name, way := range map[string]geom.Vec3{"ann": {X: 1}, "bob": {Z: -1}} {
		velocity, err := cbor.Marshal([]float32{3 * way.X, 2, 3 * way.Z})
		require.NoError(t, err)
		require.NoError(t, g.Send(peer.Message{To: ids[name], Topic: "catch", Data: velocity}))
		landed(ids[name], way)
	}
	page.Eval(nil, "world.push(%s, { x: -3, y: 4, z: 0 }, { x: 0, y: 2, z: 1 })", cube.String())
	landed(ids["page"], geom.V(-1, 0, 0))
	require.NoError(t, g.Push(cube, geom.V(0, 4, 3), geom.V(1, 0, 0)))
	landed(g.Self(), geom.V(0, 0, 1))
}
