package optimize

import (
	"slices"

	"github.com/rigbuild/rigbuild/internal/base/parallel"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// vertexRun is a part of a mesh that one core binds. Runs are of a fixed length, so that the order of
// their sums does not depend on the machine.
type vertexRun struct {
	mesh, start, end int
	box              geom.Box // round its vertices as they are stored
	weightErrors     weightErrorTable
	// weightCosts has Probe.WeightRounding by index in InfluenceBounds.Influences, with Packing.
	weightCosts map[uint32]float64
}

const runLength = 1 << 13

func (b *binder) bindMeshes(binding *Binding) (runs []vertexRun) {
	for m := range binding.Meshes {
		skin := &b.Skin.Meshes[m]
		source := &b.Geometry.Meshes[m]
		space := &b.influences[b.space(b.of(skin.Weights[0].Influence[0]))]
		mesh := &binding.Meshes[m]
		*mesh = BoundMesh{Matrix: space.toStored, Weights: make([]Weights, len(skin.Weights)), Mirrored: make([]bool, len(skin.Weights))}
		if skin.Further != nil {
			mesh.Further = make([]Weights, len(skin.Weights))
		}
		if space.rides {
			mesh.Rider = space.rider
			mesh.Weights[0].Weight[0] = uint16(binding.WeightSteps)
			mesh.Mirrored[0] = space.mirrored
			continue
		}
		if !space.moving && space.fromStored != nil {
			mesh.Matrix = geom.Identity()
			mesh.PosedPositions, mesh.PosedStreams, mesh.PosedDeltas = b.pose(source, skin)
		}
		for start := 0; start < len(source.Positions); start += runLength {
			runs = append(runs, vertexRun{mesh: m, start: start, end: min(start+runLength, len(source.Positions))})
		}
	}
	parallel.For(len(runs), func(i int) { b.bindRun(binding, &runs[i]) })
	for m := range binding.Meshes {
		mesh := &binding.Meshes[m]
		if !slices.ContainsFunc(mesh.Further, func(w Weights) bool { return w.Weight[0] > 0 }) {
			mesh.Further = nil
			mesh.Weights = model.Shorten(mesh.Weights)
		}
		mesh.Mirrored = model.Shorten(mesh.Mirrored)
	}
	return runs
}

func (b *binder) bindRun(binding *Binding, run *vertexRun) {
	skin := &b.Skin.Meshes[run.mesh]
	mesh := &binding.Meshes[run.mesh]
	source := &b.Geometry.Meshes[run.mesh]
	box := geom.EmptyBox()
	placed := binding.Place(b.Geometry, run.mesh)
	for v := run.start; v < run.end; v++ {
		p := placed.Position(v)
		box.AddSpan(p, p)
	}
	first, _ := slices.BinarySearchFunc(skin.Dropped, run.start, func(s model.DroppedWeight, v int) int { return int(s.Vertex) - v })
	remaining := skin.Dropped[first:]
	var kept [model.MaxWideWeights]float64
	var w model.WideWeights
	for v := run.start; v < min(run.end, len(skin.Weights)); v++ {
		var dropped []model.DroppedWeight
		dropped, remaining = model.CutDropped(remaining, v)
		strongest := skin.Weights[v].Influence[0]
		mesh.Mirrored[v] = b.influences[b.of(strongest)].mirrored
		if skin.Weights[v].Weight[1] == 0 && len(dropped) == 0 { // there is nothing to round
			mesh.Weights[v].Influence[0] = binding.Exported[strongest]
			mesh.Weights[v].Weight[0] = uint16(binding.WeightSteps)
			continue
		}
		dropped = skin.Exported(&w, v, dropped)
		var stored wideWeights
		if b.weightPacker != nil && w.Count > 1 {
			b.packWeights(binding, run, v, &w, &stored, &kept)
		} else {
			roundWeights(&w, binding.Exported, binding.WeightSteps, &stored, &kept)
		}
		mesh.Weights[v] = stored.from(0)
		if mesh.Further != nil {
			mesh.Further[v] = stored.from(model.MaxWeights)
		}
		if w.Weight[1] > 0 && b.weightPacker == nil || len(dropped) > 0 {
			if len(source.Deltas.Values) > 0 {
				run.weightErrors.morphReach = source.MorphReach(v, &origin).Len()
			}
			run.weightErrors.add(b.InfluenceBounds, source.Positions[v].Wide(), &w, &kept, dropped)
		}
	}
	run.box = box
}

// roundWeights restates a vertex's weights on the exported influences, in whole steps that keep their total.
// kept is what that leaves to each of the source's influences. A vertex that nothing moves is posed
// exactly instead, and loses nothing.
func roundWeights(w *model.WideWeights, exported []uint16, steps int, out *wideWeights, kept *[model.MaxWideWeights]float64) {
	var (
		exact [model.MaxWideWeights]float64
		slot  [model.MaxWideWeights]int
		used  int
		total float64
	)
	count := w.Count
	for i := range count {
		final := exported[w.Influence[i]]
		for slot[i] < used && out.Influence[slot[i]] != final {
			slot[i]++
		}
		used = max(used, slot[i]+1)
		out.Influence[slot[i]] = final
		kept[i] = float64(w.Weight[i])
		exact[slot[i]] += kept[i]
		total += kept[i]
	}
	if used == 1 {
		out.Weight[0] = uint16(steps)
		return
	}
	// Round down, then give the steps left over to the largest remainders.
	var remainder [model.MaxWideWeights]float64
	left := steps
	for p := range used {
		scaled := float64(exact[p] * (float64(steps) / total))
		out.Weight[p] = uint16(scaled)
		remainder[p] = scaled - float64(out.Weight[p])
		left -= int(out.Weight[p])
	}
	for ; left > 0; left-- {
		best := 0
		for p := 1; p < used; p++ {
			if remainder[p] > remainder[best] {
				best = p
			}
		}
		out.Weight[best]++
		remainder[best]--
	}
	for i := range count {
		kept[i] = float64(kept[i] * (float64(out.Weight[slot[i]]) / (exact[slot[i]] * float64(steps))))
	}
	for p := 1; p < used; p++ {
		for q := p; q > 0 && out.Weight[q] > out.Weight[q-1]; q-- {
			out.Weight[q], out.Weight[q-1] = out.Weight[q-1], out.Weight[q]
			out.Influence[q], out.Influence[q-1] = out.Influence[q-1], out.Influence[q]
		}
	}
	for p := out.count(); p < used; p++ {
		out.Influence[p] = 0
	}
}

// pose skins the spatial attributes of a mesh that no clip moves.
func (b *binder) pose(mesh *model.Mesh, skin *model.MeshSkin) (positions []geom.Vec3f, streams model.Streams, deltas []model.Delta) {
	positions = make([]geom.Vec3f, len(mesh.Positions))
	var sources [][]float32
	for _, stream := range mesh.Streams {
		if stream.Spatial() {
			sources = append(sources, stream.Values)
			streams = append(streams, model.Stream{Attribute: stream.Attribute, Values: make([]float32, len(stream.Values))})
		}
	}
	var placed Placed
	placed.setMesh(*mesh)
	remaining := skin.Dropped
	for v := range positions {
		if v < len(skin.Weights) {
			var dropped []model.DroppedWeight
			dropped, remaining = model.CutDropped(remaining, v)
			var w model.WideWeights
			skin.Exported(&w, v, dropped)
			placed.setMatrix(b.blend(&w))
		}
		positions[v] = placed.Position(v).Narrow()
		deltas = placed.AppendDeltas(deltas, v)
		for i := range streams {
			stream := &streams[i]
			width := stream.Width()
			placed.transform(stream.Attribute, sources[i], v, stream.Values[v*width:][:width])
		}
	}
	return positions, streams, deltas
}

// blend is as model.Weights.Blend, on the influences after merging.
func (b *binder) blend(w *model.WideWeights) geom.Affine {
	first := b.influences[b.of(w.Influence[0])].Matrix
	sum := first
	for i := 1; i < w.Count; i++ {
		sum = sum.Add(b.influences[b.of(w.Influence[i])].Matrix.Sub(first).Scale(float64(w.Weight[i])))
	}
	return sum
}
