package lod

import (
	"math"
	"math/bits"
	"slices"

	"github.com/rigbuild/rigbuild/internal/base/parallel"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// none stands for no wedge, point or corner.
const none = math.MaxUint32

// A wedge is a vertex of a mesh, with its attributes. A point is all the wedges that are at one position in every
// pose. Collapses move points, so the two sides of a seam cannot part.
type wedge struct{ mesh, vertex uint32 }

// surface is all of LOD 0, welded and posed.
type surface struct {
	*Input
	effort effort
	wedges []wedge
	// points holds the first wedge of each point, and pointOf the point of each wedge.
	points, pointOf []uint32
	// corners holds three wedges for each triangle, and the topology their points.
	corners []uint32
	*topology
	// copies counts how often each mesh is drawn: instances are simplified once, as their original.
	copies []int
	// positions holds those of the points in each pose. The saved pose is first.
	positions [][]geom.Vec3f
	// axes holds those of each point's skinning in each pose, if points are to be moved.
	axes [][]axes
	// normals holds each triangle's in the saved pose.
	normals []geom.Vec3f
	// uvs and colors hold each wedge's first, if some mesh has them and they are exported.
	uvs    []geom.Vec2f
	colors []geom.Vec4f
	// size is the diagonal of the saved pose.
	size float64
}

func newSurface(in *Input) *surface {
	s := &surface{Input: in, copies: make([]int, len(in.Geometry.Meshes))}
	for m := range in.Geometry.Meshes {
		s.copies[in.Geometry.Original(m)]++
	}
	s.weld()
	if in.UVs {
		s.uvs = ofWedges(s, func(mesh *model.Mesh) []geom.Vec2f { return mesh.UVs(0) })
	}
	if in.Colors {
		s.colors = ofWedges(s, func(mesh *model.Mesh) []geom.Vec4f { return mesh.Colors(0) })
	}
	s.effort = effortFor(len(s.corners) / 3)
	s.pose()
	s.topology = newTopology(trianglesOf(s.corners, s.pointOf), len(s.points))
	s.normals = make([]geom.Vec3f, len(s.triangles))
	parallel.Runs(len(s.normals), func(start, end int) {
		for t := start; t < end; t++ {
			s.normals[t] = s.triangles[t].normal(s.positions[0]).Unit().Narrow()
		}
	})
	return s
}

func (s *surface) mesh(w uint32) *model.Mesh { return &s.Geometry.Meshes[s.wedges[w].mesh] }

func (s *surface) position(w uint32) geom.Vec3f { return s.mesh(w).Positions[s.wedges[w].vertex] }

func (s *surface) weights(w uint32) *model.Weights {
	return s.Skin.Meshes[s.wedges[w].mesh].Of(int(s.wedges[w].vertex))
}

func (s *surface) deltas(w uint32) []model.Delta { return s.mesh(w).Deltas.Of(int(s.wedges[w].vertex)) }

// drawn counts triangles, those of an instanced mesh once for each instance.
func (s *surface) drawn(corners []uint32) (triangles int) {
	for c := 0; c < len(corners); c += 3 {
		triangles += s.copies[s.wedges[corners[c]].mesh]
	}
	return triangles
}

// weld finds the wedges and points. It leaves out triangles that use a point twice.
func (s *surface) weld() {
	vertices, indices := 0, 0
	for m, mesh := range s.Geometry.Meshes {
		if s.copies[m] > 0 {
			vertices += len(mesh.Positions)
			indices += len(mesh.Indices)
		}
	}
	s.wedges = make([]wedge, 0, vertices)
	s.pointOf = make([]uint32, 0, vertices)
	s.points = make([]uint32, 0, vertices)
	s.corners = make([]uint32, 0, indices)
	w := welder{surface: s, table: make([]uint32, 1<<bits.Len(uint(vertices*3/2)))}
	w.last = make([]uint32, 0, vertices)
	w.earlier = make([]uint32, 0, vertices)
	for m, mesh := range s.Geometry.Meshes {
		if s.copies[m] == 0 {
			continue
		}
		wedgeOf := make([]uint32, len(mesh.Positions))
		for v := range wedgeOf {
			wedgeOf[v] = w.add(wedge{uint32(m), uint32(v)})
		}
		for triangle := range slices.Chunk(mesh.Indices, 3) {
			a, b, c := wedgeOf[triangle[0]], wedgeOf[triangle[1]], wedgeOf[triangle[2]]
			if s.pointOf[a] != s.pointOf[b] && s.pointOf[b] != s.pointOf[c] && s.pointOf[c] != s.pointOf[a] {
				s.corners = append(s.corners, a, b, c)
			}
		}
	}
}

type welder struct {
	*surface
	// table holds one more than a point, by the hash of its position. earlier chains each point's wedges, from last.
	table, last, earlier []uint32
}

// maxCompared bounds the search for an equal wedge, for a point where thousands of faces meet.
const maxCompared = 16

// add returns the index of a wedge, or of an earlier one that is equal to it.
func (w *welder) add(candidate wedge) uint32 {
	index := uint32(len(w.wedges))
	w.wedges = append(w.wedges, candidate)
	point := w.findPoint(index)
	other := w.last[point]
	for compared := 0; other != none && compared < maxCompared; compared++ {
		if w.sameAttributes(index, other, func(model.Kind) bool { return true }) {
			w.wedges = w.wedges[:index]
			return other
		}
		other = w.earlier[other]
	}
	w.pointOf = append(w.pointOf, point)
	w.earlier = append(w.earlier, w.last[point])
	w.last[point] = index
	return index
}

// findPoint returns the point of a wedge, which it adds if it is new.
func (w *welder) findPoint(index uint32) uint32 {
	position, weights := w.position(index), w.weights(index)
	hash := uint64(weights.Influence[0])
	for _, x := range [...]float32{position.X, position.Y, position.Z} {
		hash = (hash ^ uint64(math.Float32bits(x+0))) * 0x9E3779B97F4A7C15 // adding 0 turns -0 into 0
		hash ^= hash >> 32
	}
	samePosition := func(a, b model.Delta) bool { return a.Target == b.Target && a.Position == b.Position }
	mask := uint64(len(w.table) - 1)
	slot := hash & mask
	for tried := 0; w.table[slot] != 0; tried++ {
		point := w.table[slot] - 1
		other := w.points[point]
		if w.position(other) == position && *w.weights(other) == *weights && slices.EqualFunc(w.deltas(other), w.deltas(index), samePosition) {
			return point
		}
		if tried == 64*maxCompared { // very many vertices with one position and different weights
			break
		}
		slot = (slot + 1) & mask
	}
	w.points = append(w.points, index)
	w.last = append(w.last, none)
	w.table[slot] = uint32(len(w.points))
	return uint32(len(w.points) - 1)
}

// sameAttributes reports whether two wedges are of one mesh, and agree in the streams of the kinds that count.
func (s *surface) sameAttributes(a, b uint32, counts func(model.Kind) bool) bool {
	if s.wedges[a].mesh != s.wedges[b].mesh {
		return false
	}
	for _, stream := range s.mesh(a).Streams {
		width := uint32(stream.Width())
		first := stream.Values[s.wedges[a].vertex*width:][:width]
		second := stream.Values[s.wedges[b].vertex*width:][:width]
		if counts(stream.Kind) && !slices.Equal(first, second) {
			return false
		}
	}
	return true
}

// isSeam reports whether two wedges of one point differ in material, UVs or colour.
func (s *surface) isSeam(a, b uint32) bool {
	return a != b && !s.sameAttributes(a, b, func(kind model.Kind) bool {
		return kind == model.UV && s.UVs || kind == model.Color && s.Colors
	})
}

// pose finds the points in each pose. The morph targets are dealt out over the poses that steer the simplification,
// the saved one aside, so that each is fully on in one of them.
func (s *surface) pose() {
	count := min(len(s.Poses), s.effort.poses)
	for _, mesh := range s.Geometry.Meshes {
		for i := range mesh.Deltas.Values {
			count = max(count, min(2+int(mesh.Deltas.Values[i].Target), s.effort.fitPoses))
		}
	}
	s.effort.fitPoses = min(s.effort.fitPoses, count)
	s.positions = make([][]geom.Vec3f, count)
	s.axes = make([][]axes, count)
	order := s.Rig.Order()
	parallel.For(count, func(k int) {
		world := make(model.Pose, len(s.Rig.Nodes))
		for _, n := range order {
			world.Set(n, s.Rig.Nodes[n].Parent, s.Poses[k%len(s.Poses)][n])
		}
		matrices := make([]geom.Affine, len(s.Skin.Influences))
		for i := range s.Skin.Influences {
			matrices[i].SetMul(&world[s.Skin.Influences[i].Node], &s.Skin.Influences[i].Matrix)
		}
		s.positions[k] = s.posePoints(k, matrices)
		if s.effort.fits > 0 {
			s.axes[k] = s.skinningAxes(matrices)
		}
	})
	box := geom.EmptyBox()
	for _, position := range s.positions[0] {
		box.Add(position.Wide())
	}
	s.size = box.Diagonal()
}

// posePoints gives positions relative to the first, since a model may lie too far from the origin for float32.
func (s *surface) posePoints(k int, matrices []geom.Affine) []geom.Vec3f {
	positions := make([]geom.Vec3f, len(s.points))
	var origin geom.Vec3
	for p, w := range s.points {
		position := s.position(w).Wide()
		for _, delta := range s.deltas(w) {
			if k == 1+int(delta.Target)%(s.effort.fitPoses-1) {
				position = position.Add(delta.Position.Wide())
			}
		}
		position = s.weights(w).Point(matrices, position)
		if p == 0 {
			origin = position
		}
		positions[p] = position.Sub(origin).Narrow()
	}
	return positions
}

// unchanged returns LOD 0 as a candidate.
func (s *surface) unchanged() *candidate { return &candidate{corners: s.corners, pointOf: s.pointOf} }

// A triangle is three points.
type triangle [3]uint32

func trianglesOf(corners, pointOf []uint32) []triangle {
	triangles := make([]triangle, len(corners)/3)
	for t := range triangles {
		triangles[t] = triangle{pointOf[corners[3*t]], pointOf[corners[3*t+1]], pointOf[corners[3*t+2]]}
	}
	return triangles
}

// normal is twice as long as the triangle's area.
func (t triangle) normal(positions []geom.Vec3f) geom.Vec3 {
	a := positions[t[0]].Wide()
	return positions[t[1]].Wide().Sub(a).Cross(positions[t[2]].Wide().Sub(a))
}

func (t triangle) centre(positions []geom.Vec3f) geom.Vec3 {
	return positions[t[0]].Wide().Add(positions[t[1]].Wide()).Add(positions[t[2]].Wide()).Scale(1.0 / 3)
}
