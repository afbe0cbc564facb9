package optimize

import (
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// VerifyInput sets an export beside its source.
type VerifyInput struct {
	Geometry *model.Geometry
	Skin     *model.Skin // from LimitInfluences
	Rig      *model.Rig
	Binding  *Binding
	Profile  *Profile
	Clip     *model.Clip
	// Played returns, in metres, what the written file does on a frame with each influence of the binding
	// and each tag of the rig. An influence that the file lacks is nil.
	Played func(frame int) (influences []*geom.Affine, tags []geom.Affine)
}

// Verify skins every vertex on every frame of a clip, and returns the figures that CleanTracks only bounds.
func Verify(in VerifyInput) (worst, weights Worst) {
	order, pose, slots := in.Rig.Order(), make(model.Pose, len(in.Rig.Nodes)), make([]geom.Affine, len(in.Skin.Influences))
	grids := in.Binding.Vertices.Grids(in.Profile.RangeSteps)
	var all []model.Spill
	for frame := range in.Clip.Frames {
		in.Clip.Pose(in.Rig, order, frame, pose)
		for i := range slots {
			slots[i].SetMul(&pose[in.Skin.Influences[i].Node], &in.Skin.Influences[i].Matrix)
		}
		influences, tags := in.Played(frame)
		for i, tag := range in.Rig.Tags {
			worst.Raise(pose[tag.Node].Point(tag.Matrix.O).Sub(tags[i].O).Len(), frame, int32(tag.Node))
		}
		for m := range in.Geometry.Meshes {
			skin, bound, placed := &in.Skin.Meshes[m], &in.Binding.Meshes[m], in.Binding.Place(in.Geometry, m)
			spill := skin.Spill
			for v, position := range in.Geometry.Meshes[m].Positions {
				var dropped []model.Spill
				dropped, spill = model.CutSpill(spill, v)
				w, stored := skin.Of(v), &bound.Weights[min(v, len(bound.Weights)-1)]
				all = w.AppendAll(all[:0], v, dropped)
				exact, node := blend(all, slots, position.Wide()), int32(in.Skin.Influences[w.Influence[0]].Node)
				rounded := blend(in.roundedWeights(all[:0], w, stored), slots, position.Wide())
				weights.Raise(exact.Sub(rounded).Len(), frame, node)
				if played, ok := play(stored, influences, grids.Store(placed.Position(v)), in.Profile.WeightSteps); ok {
					worst.Raise(played.Sub(rounded).Len(), frame, node)
				}
			}
		}
	}
	return worst, weights
}

func blend(weights []model.Spill, slots []geom.Affine, position geom.Vec3) geom.Vec3 {
	var sum geom.Vec3
	total := 0.0
	for _, w := range weights {
		sum, total = sum.Add(slots[w.Influence].Point(position).Scale(float64(w.Weight))), total+float64(w.Weight)
	}
	return sum.Scale(1 / total)
}

// roundedWeights shares each stored weight among the source's influences that it stands for.
func (in *VerifyInput) roundedWeights(out []model.Spill, w *model.Weights, stored *Weights) []model.Spill {
	for s := range stored.Count() {
		first, total := len(out), float32(0)
		for i := range w.Count() {
			if in.Binding.Exported[w.Influence[i]] == stored.Influence[s] {
				out, total = append(out, model.Spill{Influence: w.Influence[i], Weight: w.Weight[i]}), total+w.Weight[i]
			}
		}
		for i := first; i < len(out); i++ {
			out[i].Weight = float32(out[i].Weight/total) * float32(stored.Weight[s])
		}
	}
	return out
}

// play fails for a vertex that is in no triangle of the file.
func play(w *Weights, influences []*geom.Affine, position geom.Vec3, steps int) (posed geom.Vec3, ok bool) {
	for i := range w.Count() {
		moved := position
		if influence := influences[w.Influence[i]]; influence != nil {
			moved = influence.Point(position)
		} else if w.Influence[i] != Static {
			return posed, false
		}
		posed = posed.Add(moved.Scale(float64(w.Weight[i]) / float64(steps)))
	}
	return posed, true
}
