//go:build e2e && linux

package embed

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// buildCSharp builds a project of the binding, and returns the command that runs it.
func buildCSharp(t *testing.T, project string) []string {
	needLibrary(t)
	mustRun(t, "dotnet", "build", "--disable-build-servers", "--configuration", "Release", checkout.Path("bindings/csharp/"+project))
	program := checkout.Path(fmt.Sprintf("bindings/csharp/%s/bin/Release/net8.0/%[1]s.dll", project))
	return []string{"env", "LD_LIBRARY_PATH=" + native, "dotnet", program}
}

func TestNativeCSharp(t *testing.T) {
	t.Setenv("BATON_TEST_LOBBY", roomAt(serve(t), "csharp"))
	mustRun(t, append(buildCSharp(t, "Tests"), checkout.Path("cmd/libbaton"))...)
}

// lastRest returns where an example last said that an object had stopped.
func lastRest(example *process.Process, o peer.ObjectID) (pose geom.Pose, ok bool) {
	output, said := example.Output(), o.String()+" rests at "
	i := strings.LastIndex(output, said)
	if i < 0 {
		return pose, false
	}
	p, q := &pose.Position, &pose.Rotation
	_, err := fmt.Sscanf(output[i+len(said):], "%f %f %f, turned %f %f %f %f\n", &p.X, &p.Y, &p.Z, &q.X, &q.Y, &q.Z, &q.W)
	return pose, err == nil
}

// fourPeers is a room with one peer in each language.
type fourPeers struct {
	*goWorld
	bullet, csharp *process.Process
	page           *browser.Page
	ids            map[string]peer.ID // by player's name
}

func startFourPeers(t *testing.T) *fourPeers {
	mustRun(t, checkout.Path("examples/bullet/build"))
	csharp := buildCSharp(t, "Example")
	site := serve(t)
	room := roomAt(site, "four")
	f := &fourPeers{page: pagePeer(browser.Start(t), site, room), goWorld: joinWorld(t.Context(), t, room, floor)}
	f.bullet, f.csharp = process.Start(t, filepath.Join(native, "bullet"), room), process.Start(t, append(csharp, room)...)
	f.bullet.Await("ready")
	f.csharp.Await("ready")
	f.until("links to the other three", func(w *peer.World) bool {
		f.ids = map[string]peer.ID{"go": w.Self()}
		for _, link := range w.Links(nil) {
			if link.Route == peer.Direct {
				f.ids[link.Name] = link.Peer
			}
		}
		return len(f.ids) == 4
	})
	return f
}

// gap returns the furthest that a cube's corner is drawn from where Go draws it.
func (f *fourPeers) gap(cube peer.ObjectID) (ours peer.View, worst float32, resting bool) {
	f.with(func(w *peer.World) { ours, _ = w.View(cube, time.Now()) })
	var page struct {
		geom.Pose
		Resting bool
	}
	f.page.Eval(&page, "world.view(%s, performance.now()) ?? {}", cube.String())
	bullet, inBullet := lastRest(f.bullet, cube)
	csharp, inCSharp := lastRest(f.csharp, cube)
	for _, corner := range []geom.Vec3{{X: 0.2, Y: 0.2, Z: 0.2}, {X: -0.2, Y: 0.2, Z: 0.2}, {X: 0.2, Y: -0.2, Z: 0.2}} {
		// The C# peer speaks in Unity's axes.
		mirror := func(v geom.Vec3) geom.Vec3 { return geom.V(v.X, v.Y, -v.Z) }
		for _, drawn := range []geom.Vec3{page.Apply(corner), bullet.Apply(corner), mirror(csharp.Apply(mirror(corner)))} {
			worst = max(worst, drawn.Distance(ours.Apply(corner)))
		}
	}
	return ours, worst, ours.Resting && page.Resting && inBullet && inCSharp
}

// agree waits until all four draw a cube at rest within a millimetre, and returns that view.
func (f *fourPeers) agree(cube peer.ObjectID) (view peer.View) {
	var worst float32
	process.Until(f.t, fmt.Sprint("all four to agree on ", cube), func() (resting bool) {
		view, worst, resting = f.gap(cube)
		return resting && worst <= 0.001
	})
	f.t.Logf("%v rests at %.3f, agreed within %.3f mm", cube, view.Position, 1000*worst)
	assert.Greater(f.t, view.Position.Y, float32(0.19), "it should be on the floor, not in it")
	return view
}

// pass has an example take a cube, and waits until it has thrown that and seen it stop.
func (f *fourPeers) pass(cube peer.ObjectID, player string) {
	id, err := binary.Append(nil, binary.LittleEndian, cube)
	require.NoError(f.t, err)
	f.until("the pass to be sent", func(w *peer.World) bool {
		return w.Send(peer.Message{To: f.ids[player], Topic: "catch", Data: id}) == nil
	})
	f.until(player+" to throw", func(w *peer.World) bool {
		newest, _ := w.Inspect(cube)
		return newest.Owner == f.ids[player] && len(w.Messages(nil)) > 0
	})
}

func TestNativeFourPeersPassACube(t *testing.T) {
	f := startFourPeers(t)
	spawn := func(pose geom.Pose, velocity geom.Vec3) (o peer.ObjectID) {
		f.until("a spawn", func(w *peer.World) bool {
			var err error
			o, err = w.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Box(geom.V(0.4, 0.4, 0.4)), Mass: 1, Pose: pose, Velocity: velocity}})
			return err == nil
		})
		return o
	}
	tower := []peer.ObjectID{spawn(geom.At(0, 0.2, 0), geom.Vec3{}), spawn(geom.At(0, 0.6, 0), geom.Vec3{}), spawn(geom.At(0, 1, 0), geom.Vec3{})}
	cube := spawn(geom.At(0, 1, 2), geom.V(-3, 2, 0))
	last := f.agree(cube)
	// thrownBy returns how far the cube has gone since the last throw.
	thrownBy := func(player string) geom.Vec3 {
		before := last
		f.until("the cube to be thrown by "+player, func(w *peer.World) bool {
			view, _ := w.View(cube, time.Now())
			return view.Resting && view.Position.Distance(before.Position) > 0.5
		})
		last = f.agree(cube)
		assert.Equal(t, f.ids[player], last.Owner, player)
		return last.Position.Sub(before.Position)
	}

	f.pass(cube, "bullet")
	thrownBy("bullet")
	for _, o := range tower {
		f.agree(o)
	}
	assert.Less(t, f.agree(tower[2]).Position.Y, float32(0.9), "Bullet should have knocked down the tower that Go stacked")

	f.pass(cube, "csharp")
	assert.Less(t, thrownBy("csharp").Z, float32(-1), "Unity's forward is our -z")

	f.page.Await("world.ready")
	f.page.Eval(nil, "const hand = world.newHand(); hand.grab(%s); hand.throw({ x: 3, y: 4, z: 0 }, { x: 0, y: 2, z: 1 })", cube.String())
	assert.Greater(t, thrownBy("page").X, float32(1))

	f.until("Go to take it back", func(w *peer.World) bool { return w.Push(cube, geom.V(3, 4, 0), geom.V(1, 0, 0)) == nil })
	assert.Greater(t, thrownBy("go").X, float32(1))
}
