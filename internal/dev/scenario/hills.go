package scenario

import "github.com/batonphys/baton/physics"

// readHills reads a square height field, whose hills rise from the ground.
func readHills(a *args, s *Scenario) {
	// The field has 4 by 4 hills, each of as many cells each way as slope has steps.
	slope := [...]float32{0, 0.6, 1, 0.6}
	const cells = 4 * len(slope)

	size, height := required(a, "size", parsePositive), required(a, "height", parsePositive)
	heights := make([]float32, (cells+1)*(cells+1))
	for i := range heights {
		heights[i] = height * slope[i%(cells+1)%len(slope)] * slope[i/(cells+1)%len(slope)]
	}
	hills := physics.BodyDef{Kind: physics.Static, Shape: physics.HeightField(size, size, cells+1, heights), Pose: upright(a.point("at"))}
	if friction, patchy := lookup(a, "patches", parseAmount); patchy {
		hills.Materials = []physics.BodyMaterial{{Friction: friction, Frictionless: friction == 0}}
		for i := range 2 * cells * cells {
			hills.Shape.Materials = append(hills.Shape.Materials, uint8(i/6%2))
		}
	}
	a.check(hills.Validate())
	s.walls = append(s.walls, hills)
}
