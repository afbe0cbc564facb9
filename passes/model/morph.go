package model

import (
	"slices"
	"strconv"

	"github.com/rigbuild/rigbuild/passes/geom"
)

// Morph is one weight of a mesh, which blends in one morph target or a series of in-betweens.
type Morph struct {
	// Node and Mesh name the owner, as the source does. Clip files are matched by them and by Name.
	Node, Mesh, Name string
	// Saved is the weight while no clip plays.
	Saved float32
	// Stops has, for each target, the weight at which it is reached. They rise, and none is 0.
	Stops []float32
}

// AppendTargetWeights appends the weight of each target, given the morph's. It blends between the two
// nearest stops, of which the mesh itself is one, at 0.
func (m *Morph) AppendTargetWeights(out []float32, weight float32) []float32 {
	first := len(out)
	out = append(out, make([]float32, len(m.Stops))...)
	if len(m.Stops) == 0 {
		return out
	}
	base, _ := slices.BinarySearch(m.Stops, 0)
	// stop gives the i-th stop with the mesh counted, and its target or None.
	stop := func(i int) (at float64, target int) {
		switch {
		case i == base:
			return 0, None
		case i > base:
			i--
		}
		return float64(m.Stops[i]), i
	}
	upper, _ := slices.BinarySearch(m.Stops, weight)
	if weight > 0 {
		upper++
	}
	upper = min(max(upper, 1), len(m.Stops))
	low, lowTarget := stop(upper - 1)
	high, highTarget := stop(upper)
	share := (float64(weight) - low) / (high - low)
	if lowTarget != None {
		out[first+lowTarget] = float32(1 - share)
	}
	if highTarget != None {
		out[first+highTarget] = float32(share)
	}
	return out
}

// Morphs lists the morphs of a scene, those of each mesh together.
type Morphs []Morph

// MorphRange picks the morphs of one mesh. Its targets are numbered from 0, through all their stops.
type MorphRange struct{ First, End int32 }

// Empty reports whether the mesh has no morphs.
func (r MorphRange) Empty() bool { return r.First == r.End }

// Of returns the morphs of one mesh.
func (m Morphs) Of(r MorphRange) Morphs { return m[r.First:r.End] }

// AnySaved reports whether some morph has a weight while no clip plays.
func (m Morphs) AnySaved() bool {
	return slices.ContainsFunc(m, func(morph Morph) bool { return morph.Saved != 0 })
}

// TargetNames names each target. An in-between has its weight, in percent, after the morph's name.
func (m Morphs) TargetNames() (names []string) {
	taken := NameSet{}
	for _, morph := range m {
		for i, stop := range morph.Stops {
			name := morph.Name
			if i < len(morph.Stops)-1 {
				name += "_" + strconv.FormatFloat(float64(stop)*100, 'g', 4, 64)
			}
			names = append(names, taken.Claim(name, nil))
		}
	}
	return names
}

// SavedWeights returns the weight of each target while no clip plays.
func (m Morphs) SavedWeights() (weights []float32) {
	for i := range m {
		weights = m[i].AppendTargetWeights(weights, m[i].Saved)
	}
	return weights
}

// AppendTargetWeights appends the weights of one mesh's targets on a sample.
func (c *Clip) AppendTargetWeights(out []float32, morphs Morphs, r MorphRange, sample int) []float32 {
	for i := r.First; i < r.End; i++ {
		weight := morphs[i].Saved
		if track := c.Weights.Of(i); len(track) > 0 {
			weight = track[min(sample, len(track)-1)]
		}
		out = morphs[i].AppendTargetWeights(out, weight)
	}
	return out
}

// SetWeights replaces the clip's weights by copies of the tracks given for the morphs. It keeps none that
// holds the saved weight.
func (c *Clip) SetWeights(morphs Morphs, of func(morph int32) []float32) {
	var weights Channel[float32]
	for i := range morphs {
		track := Shorten(of(int32(i)))
		if len(track) == 1 && track[0] == morphs[i].Saved {
			track = nil
		}
		weights.add(track)
	}
	c.Weights = Channel[float32]{}
	if len(weights.Values) > 0 {
		c.Weights = weights
	}
}

// Delta is what one morph target, at a weight of 1, adds to one vertex. Normal is for a normal of unit length.
type Delta struct {
	Target           uint32
	Position, Normal geom.Vec3f
}

// Deltas holds a mesh's morph targets by vertex, without those that leave the vertex alone.
type Deltas struct {
	// Vertex v has Values[Starts[v]:Starts[v+1]], by rising target. Starts is empty if no vertex has any.
	Starts []uint32
	Values []Delta
}

// VertexDelta is a Delta with its vertex.
type VertexDelta struct {
	Vertex uint32
	Delta
}

// NewDeltas groups entries, which are by rising target, for a mesh of count vertices.
func NewDeltas(count int, entries []VertexDelta) Deltas {
	if len(entries) == 0 {
		return Deltas{}
	}
	d := Deltas{Starts: make([]uint32, count+1), Values: make([]Delta, len(entries))}
	for i := range entries {
		d.Starts[entries[i].Vertex]++
	}
	for v := range count {
		d.Starts[v+1] += d.Starts[v]
	}
	for _, entry := range slices.Backward(entries) {
		d.Starts[entry.Vertex]--
		d.Values[d.Starts[entry.Vertex]] = entry.Delta
	}
	return d
}

// Of returns the deltas of a vertex.
func (d *Deltas) Of(vertex int) []Delta {
	if len(d.Starts) == 0 {
		return nil
	}
	return d.Values[d.Starts[vertex]:d.Starts[vertex+1]]
}

// Pick returns copies of the deltas of the listed vertices.
func (d *Deltas) Pick(vertices []uint32) Deltas {
	if len(d.Starts) == 0 {
		return Deltas{}
	}
	picked := Deltas{Starts: make([]uint32, len(vertices)+1)}
	for i, v := range vertices {
		picked.Starts[i+1] = picked.Starts[i] + d.Starts[v+1] - d.Starts[v]
	}
	picked.Values = make([]Delta, 0, picked.Starts[len(vertices)])
	for _, v := range vertices {
		picked.Values = append(picked.Values, d.Of(int(v))...)
	}
	return picked
}

// Blend sums some deltas of one vertex, given the weight of each target.
func Blend(deltas []Delta, weights []float32) (position, normal geom.Vec3) {
	for i := range deltas {
		if weight := float64(weights[deltas[i].Target]); weight != 0 {
			position = position.Add(deltas[i].Position.Wide().Scale(weight))
			normal = normal.Add(deltas[i].Normal.Wide().Scale(weight))
		}
	}
	return position, normal
}

// MorphReach bounds how far the morph targets move a vertex along each axis, after a transform.
func (m *Mesh) MorphReach(vertex int, transform *geom.Affine) (reach geom.Vec3) {
	for _, delta := range m.Deltas.Of(vertex) {
		reach = reach.Add(transform.Direction(delta.Position.Wide()).Abs())
	}
	return reach.Scale(1 + m.Overshoot)
}

// WithMorphsApplied returns the geometry in its saved shape, with no morph targets. The receiver is not modified.
func (g *Geometry) WithMorphsApplied(morphs Morphs) *Geometry {
	applied := *g
	applied.Meshes = slices.Clone(g.Meshes)
	for i := range applied.Meshes {
		mesh := &applied.Meshes[i]
		weights := morphs.Of(mesh.Morphs).SavedWeights()
		if slices.ContainsFunc(weights, func(weight float32) bool { return weight != 0 }) {
			mesh.ApplyMorphs(weights)
		}
		mesh.Morphs = MorphRange{}
		mesh.Deltas = Deltas{}
	}
	return &applied
}

// ApplyMorphs moves the vertices and turns the normals, in new arrays, given the weight of each target.
func (m *Mesh) ApplyMorphs(weights []float32) {
	m.Positions = slices.Clone(m.Positions)
	normals := slices.Clone(m.Normals())
	for v := range m.Positions {
		move, turn := Blend(m.Deltas.Of(v), weights)
		m.Positions[v] = m.Positions[v].Wide().Add(move).Narrow()
		turned := normals[v].Wide().Unit().Add(turn).Unit()
		if turn != (geom.Vec3{}) && turned != (geom.Vec3{}) {
			normals[v] = turned.Narrow()
		}
	}
	m.Streams = m.With(NewStream(Attribute{Kind: Normal}, normals))
}
