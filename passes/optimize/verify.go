package optimize

import (
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// VerifyInput is an export and its source.
type VerifyInput struct {
	Geometry *model.Geometry
	Skin     *model.Skin // from LimitInfluences
	Rig      *model.Rig
	Binding  *Binding
	Profile  *Profile
	Clip     *model.Clip
	// InBoneSpace, unless it is empty, marks the rigid meshes that were rounded after their influence's matrix was applied.
	InBoneSpace []bool
	// Played returns, in metres, what the written file does at a time, in frames, with each influence of the binding
	// and each tag of the rig. An influence that the file lacks is nil.
	Played func(time float64) (influences []*geom.Affine, tags []geom.Affine)
	// Morphs is empty if the file has no morph targets. PlayedWeights returns those of each mesh's targets.
	Morphs        model.Morphs
	PlayedWeights func(time float64) map[model.MorphRange][]float32
}

// framesAtOnce share the work of unpacking each vertex, and their matrices still fit the processor's cache.
const framesAtOnce = 32

// poseBatch holds the poses of some samples that follow one another.
type poseBatch struct {
	first, count int
	// source and played have, for each influence of the skin and of the binding, its matrix on each sample.
	source, played [][]geom.Affine
	// lacking marks the influences of the binding that the file lacks, whose matrices move nothing.
	lacking []bool
	// weights has those of the file's morph targets.
	weights [framesAtOnce]map[model.MorphRange][]float32
}

// Verify skins every vertex on every sample of a clip, and returns the figures that CleanTracks only bounds.
func Verify(in VerifyInput) (worst, weights Worst) {
	order := in.Rig.Order()
	line := newTimeline(in.Clip, in.Profile)
	pose := make(model.Pose, len(in.Rig.Nodes))
	measured := make([]*rigidPose, len(in.Geometry.Meshes))
	batch := newPoseBatch(len(in.Skin.Influences), len(in.Binding.Influences), in.Clip.Samples())
	meter := vertexMeter{batch: batch}
	for ; batch.first < in.Clip.Samples(); batch.first += framesAtOnce {
		batch.count = min(framesAtOnce, in.Clip.Samples()-batch.first)
		for f := range batch.count {
			sample := batch.first + f
			in.Clip.Pose(in.Rig, order, sample, pose)
			influences, tags := in.Played(line.sampleTime(sample))
			if len(in.Morphs) > 0 {
				batch.weights[f] = in.PlayedWeights(line.sampleTime(sample))
			}
			for i := range in.Skin.Influences {
				batch.source[i][f].SetMul(&pose[in.Skin.Influences[i].Node], &in.Skin.Influences[i].Matrix)
			}
			for i, matrix := range influences {
				batch.lacking[i] = matrix == nil
				if matrix != nil {
					batch.played[i][f] = *matrix
				}
			}
			for i, tag := range in.Rig.Tags {
				meter.worst.raise(pose[tag.Node].Point(tag.Matrix.O).Sub(tags[i].O).Len(), sample, int32(tag.Node))
			}
		}
		for m := range in.Geometry.Meshes {
			switch held, isHeld := in.heldPose(m, batch); {
			case !isHeld:
				in.measureMesh(m, batch.count, &meter)
			case measured[m] == nil || *measured[m] != held:
				measured[m] = new(held)
				in.measureMesh(m, 1, &meter)
			}
		}
	}
	// So far, both hold the number of a sample.
	worst, weights = meter.worst, meter.weights
	worst.Frame = in.Clip.NearestFrame(worst.Frame)
	weights.Frame = in.Clip.NearestFrame(weights.Frame)
	return worst, weights
}

func newPoseBatch(ofSource, ofFile, samples int) *poseBatch {
	rows := func(count int) [][]geom.Affine {
		length := min(samples, framesAtOnce)
		return slices.Collect(slices.Chunk(slices.Repeat([]geom.Affine{geom.Identity()}, count*length), max(length, 1)))
	}
	return &poseBatch{source: rows(ofSource), played: rows(ofFile), lacking: make([]bool, ofFile)}
}

// rigidPose is all that the error of a rigid mesh without morph targets depends on.
type rigidPose struct{ source, played geom.Affine }

// heldPose fails unless a mesh is such a one, and has the same pose on all the frames. Then it need be measured
// only once, which matters where each of many clips moves one of many pieces.
func (in *VerifyInput) heldPose(m int, batch *poseBatch) (held rigidPose, ok bool) {
	skin := &in.Skin.Meshes[m]
	bound := &in.Binding.Meshes[m]
	if !in.isRigid(m) || !in.Geometry.Meshes[m].Morphs.Empty() {
		return held, false
	}
	influence := int(bound.Weights[0].Influence[0])
	if bound.Rider != Static {
		influence = bound.Rider
	}
	source := batch.source[skin.Weights[0].Influence[0]]
	played := batch.played[influence]
	for f := 1; f < batch.count; f++ {
		if source[f] != source[0] || played[f] != played[0] {
			return held, false
		}
	}
	return rigidPose{source[0], played[0]}, true
}

// measureMesh measures the first frames of the meter's batch.
func (in *VerifyInput) measureMesh(m, frames int, meter *vertexMeter) {
	skin := &in.Skin.Meshes[m]
	bound := &in.Binding.Meshes[m]
	placed, toBound := in.place(m)
	grids := in.Binding.Vertices.Grids(in.Profile.RangeSteps)
	remaining := skin.Dropped
	var all, kept, dropped []model.DroppedWeight
	mesh := &in.Geometry.Meshes[m]
	var sourceWeights, playedWeights [framesAtOnce][]float32
	for f := range frames {
		sourceWeights[f] = in.Clip.AppendTargetWeights(nil, in.Morphs, mesh.Morphs, meter.batch.first+f)
		playedWeights[f] = meter.batch.weights[f][mesh.Morphs]
	}
	isRigid := in.isRigid(m)
	var storedDeltas []model.Delta
	for v, position := range mesh.Positions {
		if v == 0 || !isRigid {
			dropped, remaining = model.CutDropped(remaining, v)
			all = skin.Of(v).AppendAll(all[:0], v, dropped)
			var w model.WideWeights
			skin.Exported(&w, v, dropped)
			stored := bound.wideWeights(v)
			kept = in.roundedWeights(kept[:0], &w, &stored)
			meter.setSource(w.Influence[0], all, kept)
			meter.setPlayed(&stored, bound.Rider, in.Binding.WeightSteps)
			meter.node = int32(in.Skin.Influences[w.Influence[0]].Node)
		}
		storedPosition := grids.Store(placed.Position(v))
		storedDeltas = placed.AppendDeltas(storedDeltas[:0], v)
		if len(storedDeltas) == 0 || playedWeights[0] == nil { // a mesh with no triangles is not in the file
			meter.measure(position.Wide(), toBound.Point(storedPosition), 0, frames)
			continue
		}
		for f := range frames {
			sourceMove, _ := model.Blend(mesh.Deltas.Of(v), sourceWeights[f])
			playedMove, _ := model.Blend(storedDeltas, playedWeights[f])
			meter.measure(position.Wide().Add(sourceMove), toBound.Point(storedPosition.Add(playedMove)), f, f+1)
		}
	}
}

// isRigid reports whether one influence moves all of a mesh.
func (in *VerifyInput) isRigid(m int) bool {
	skin := &in.Skin.Meshes[m]
	return len(skin.Weights) == 1 && skin.Weights[0].Count() == 1 && len(skin.Dropped) == 0 && len(in.Binding.Meshes[m].Weights) == 1
}

// place returns a mesh as the file stores it, and the matrix from there to the space of the binding.
func (in *VerifyInput) place(m int) (*Placed, geom.Affine) {
	placed := in.Binding.Place(in.Geometry, m)
	bound := &in.Binding.Meshes[m]
	if bound.Step > 0 && len(in.InBoneSpace) > 0 && in.InBoneSpace[m] && bound.Rider == Static {
		toBone := in.Binding.Influences[bound.Weights[0].Influence[0]].Matrix
		if inverse, ok := toBone.Inverse(); ok {
			placed.setMatrix(toBone.Mul(bound.Matrix))
			return placed, inverse
		}
	}
	return placed, geom.Identity()
}

// roundedWeights shares each stored weight among the source's influences that were merged into it.
func (in *VerifyInput) roundedWeights(out []model.DroppedWeight, w *model.WideWeights, stored *wideWeights) []model.DroppedWeight {
	if in.Profile.Packing != nil { // their rounding counts as part of the error
		for i := range w.Count {
			out = append(out, model.DroppedWeight{Influence: w.Influence[i], Weight: w.Weight[i]})
		}
		return out
	}
	for s := range stored.count() {
		first := len(out)
		total := float32(0)
		for i := range w.Count {
			if in.Binding.Exported[w.Influence[i]] == stored.Influence[s] {
				out = append(out, model.DroppedWeight{Influence: w.Influence[i], Weight: w.Weight[i]})
				total += w.Weight[i]
			}
		}
		for i := first; i < len(out); i++ {
			out[i].Weight = float32(out[i].Weight/total) * float32(stored.Weight[s])
		}
	}
	return out
}
