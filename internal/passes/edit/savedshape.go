package edit

import (
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// neutralName names the target that takes a mesh from its saved shape back to the one that its other targets start from.
const neutralName = "to_neutral"

// SavedShape is a scene after StoreSavedShape. Parts that did not change are those that it was given.
type SavedShape struct {
	Geometry *model.Geometry
	Morphs   model.Morphs
	Clips    []*model.Clip
}

// StoreSavedShape adds to the vertices the morphs that have a saved weight and that no clip changes, so that the
// meshes look right in an engine that starts every weight at 0. Each such mesh gains a last target, with a
// saved weight of 1, that takes the addition away again.
//
// Invariant: any weights of the old targets give the same positions and normals as before, but for rounding.
func StoreSavedShape(geometry *model.Geometry, morphs model.Morphs, clips []*model.Clip) SavedShape {
	held := heldMorphs(morphs, clips)
	if !held.AnySaved() {
		return SavedShape{geometry, morphs, clips}
	}
	stored := *geometry
	stored.Meshes = slices.Clone(geometry.Meshes)
	out := SavedShape{Geometry: &stored}
	var origins []int32 // of each of out.Morphs, or None
	moved := map[model.MorphRange]model.MorphRange{{}: {}}
	for m := range stored.Meshes {
		mesh := &stored.Meshes[m]
		old := mesh.Morphs
		isHeld := held.Of(old).AnySaved()
		if isHeld {
			addToVertices(mesh, held.Of(old).SavedWeights())
		}
		if _, known := moved[old]; !known {
			first := len(out.Morphs)
			for i := old.First; i < old.End; i++ {
				out.Morphs = append(out.Morphs, morphs[i])
				origins = append(origins, i)
			}
			if isHeld {
				owner := &morphs[old.First]
				out.Morphs = append(out.Morphs, model.Morph{Node: owner.Node, Mesh: owner.Mesh, Name: neutralName, Saved: 1, Stops: []float32{1}})
				origins = append(origins, model.None)
			}
			moved[old] = model.MorphRange{First: int32(first), End: int32(len(out.Morphs))}
		}
		mesh.Morphs = moved[old]
	}
	for _, clip := range clips {
		out.Clips = append(out.Clips, renumberWeights(clip, out.Morphs, origins))
	}
	return out
}

// heldMorphs returns the morphs with a saved weight of 0 for those that a clip changes. Theirs only tells on
// which frame the file was saved.
func heldMorphs(morphs model.Morphs, clips []*model.Clip) model.Morphs {
	held := slices.Clone(morphs)
	for i := range morphs {
		changes := func(clip *model.Clip) bool { return changesWeight(clip, morphs, i) }
		if morphs[i].Saved != 0 && slices.ContainsFunc(clips, changes) {
			held[i].Saved = 0
		}
	}
	return held
}

// addToVertices applies a weight for each target, and adds the target that undoes that.
func addToVertices(mesh *model.Mesh, weights []float32) {
	neutral := *mesh
	mesh.ApplyMorphs(weights)
	neutralNormals := neutral.Normals()
	normals := mesh.Normals()
	deltas := model.Deltas{Starts: make([]uint32, len(mesh.Positions)+1)}
	for v := range mesh.Positions {
		deltas.Values = append(deltas.Values, neutral.Deltas.Of(v)...)
		back := model.Delta{
			Target:   uint32(len(weights)),
			Position: neutral.Positions[v].Wide().Sub(mesh.Positions[v].Wide()).Narrow(),
			Normal:   neutralNormals[v].Wide().Unit().Sub(normals[v].Wide().Unit()).Narrow(),
		}
		if back.Position != (geom.Vec3f{}) || back.Normal != (geom.Vec3f{}) {
			deltas.Values = append(deltas.Values, back)
		}
		deltas.Starts[v+1] = uint32(len(deltas.Values))
	}
	mesh.Deltas = deltas
}

// renumberWeights returns a clip for other morphs, given the old index of each.
func renumberWeights(clip *model.Clip, morphs model.Morphs, origins []int32) *model.Clip {
	if len(clip.Weights.Values) == 0 {
		return clip
	}
	renumbered := *clip
	renumbered.SetWeights(morphs, func(i int32) []float32 {
		if origins[i] == model.None {
			return nil
		}
		return clip.Weights.Of(origins[i])
	})
	return &renumbered
}
