package viewer

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

// The page and the server ship in one binary, so these formats have no
// version. page/feed.js reads them.

type frame struct {
	at    time.Duration
	views [][]Body
}

// appendFrame appends the bodies of next that differ from those of last:
//
//	frame: milliseconds f64, views u32, view...
//	view:  bodies u32, changes u32, change...
//	change: index u32, id u32, model u16, owner u8, flags u8, position and rotation 7×f32
func appendFrame(b []byte, last, next frame) []byte {
	le := binary.LittleEndian
	b = le.AppendUint64(b, math.Float64bits(next.at.Seconds()*1000))
	b = le.AppendUint32(b, uint32(len(next.views)))
	for v, bodies := range next.views {
		var known []Body
		if v < len(last.views) {
			known = last.views[v]
		}
		b = le.AppendUint32(b, uint32(len(bodies)))
		countAt, changes := len(b), uint32(0)
		b = le.AppendUint32(b, 0)
		for i, body := range bodies {
			if i < len(known) && known[i] == body {
				continue
			}
			changes++
			b = le.AppendUint32(le.AppendUint32(b, uint32(i)), body.ID)
			b = le.AppendUint16(b, uint16(body.Model))
			b = append(b, byte(body.Owner), bit(body.Held)|bit(body.Resting)<<1|bit(body.Hand)<<2)
			for _, f := range flatPose(body.Pose) {
				b = le.AppendUint32(b, math.Float32bits(f))
			}
		}
		le.PutUint32(b[countAt:], changes)
	}
	return b
}

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}

func flat(v geom.Vec3) [3]float32 { return [3]float32{v.X, v.Y, v.Z} }

func flatPose(pose geom.Pose) [7]float32 {
	p, q := pose.Position, pose.Rotation.Unit()
	return [7]float32{p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W}
}

type object = map[string]any

func encodeScene(s Scene) ([]byte, error) {
	models, scenery := []object{}, []object{}
	for _, m := range s.Models {
		models = append(models, object{"parts": appendParts([]object{}, m.Shape, geom.At(0, 0, 0)), "colour": m.Colour})
	}
	for _, p := range s.Scenery {
		scenery = append(scenery, object{"parts": appendParts([]object{}, p.Shape, p.Pose), "colour": p.Colour, "floor": p.Floor})
	}
	return json.Marshal(object{"scene": object{
		"title": s.Title, "models": models, "scenery": scenery,
		"centre": flat(s.Centre), "radius": s.Radius, "grab": s.Grab,
	}})
}

// appendParts reduces every shape to boxes, capsules, cylinders, grids of heights and triangles.
func appendParts(parts []object, s physics.Shape, at geom.Pose) []object {
	at.Rotation = at.Rotation.Unit()
	part := object{"pose": flatPose(at)}
	switch s.Kind {
	case physics.ShapeBox:
		part["size"] = flat(s.Size)
	case physics.ShapeSphere:
		part["radius"], part["height"] = s.Radius, 2*s.Radius
	case physics.ShapeCapsule:
		part["radius"], part["height"] = s.Radius, s.Height
	case physics.ShapeTrueCylinder:
		part["radius"], part["height"], part["cylinder"] = s.Radius, s.Height, true
	case physics.ShapeHeightField:
		part["size"], part["heights"] = flat(s.Size), grid(s)
	case physics.ShapeHull:
		part["triangles"] = corners(s.Points, hullTriangles(s.Points))
	case physics.ShapeMesh:
		part["triangles"] = corners(s.Points, s.Indices)
	default:
		for _, p := range s.Parts {
			p.Pose.Rotation = p.Pose.Rotation.Unit()
			parts = appendParts(parts, p.Shape, at.Mul(p.Pose))
		}
		return parts
	}
	return append(parts, part)
}

// maxGrid is the most heights of a field that are drawn each way.
const maxGrid = 257

// grid returns the rows of a height field, thinned if it is large.
func grid(s physics.Shape) [][]float32 {
	if s.Columns < 2 || len(s.Heights) < 2*s.Columns {
		return [][]float32{}
	}
	rows := len(s.Heights) / s.Columns
	out := make([][]float32, min(rows, maxGrid))
	for z := range out {
		out[z] = make([]float32, min(s.Columns, maxGrid))
		for x := range out[z] {
			out[z][x] = s.Heights[z*(rows-1)/(len(out)-1)*s.Columns+x*(s.Columns-1)/(len(out[z])-1)]
		}
	}
	return out
}

func corners(points []geom.Vec3, indices []uint32) [][3]float32 {
	out := make([][3]float32, len(indices))
	for i, index := range indices {
		out[i] = flat(points[index])
	}
	return out
}
