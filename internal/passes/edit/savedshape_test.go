package edit

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// morphedMesh has random vertices, and two targets that move some of them.
func morphedMesh(random *rand.Rand, morphs model.MorphRange) model.Mesh {
	vector := func() geom.Vec3 {
		return geom.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}
	}
	const count = 8
	mesh := model.Mesh{Morphs: morphs}
	var normals []geom.Vec3f
	for range count {
		mesh.Positions = append(mesh.Positions, vector().Narrow())
		normals = append(normals, vector().Unit().Narrow())
	}
	mesh.Streams = mesh.With(model.NewStream(model.Attribute{Kind: model.Normal}, normals))
	var entries []model.VertexDelta
	for target := range uint32(2) {
		for _, v := range random.Perm(count)[:count/2] {
			delta := model.Delta{Target: target, Position: vector().Narrow(), Normal: vector().Narrow()}
			entries = append(entries, model.VertexDelta{Vertex: uint32(v), Delta: delta})
		}
	}
	mesh.Deltas = model.NewDeltas(count, entries)
	return mesh
}

// shapeOf blends as glTF says, and lists each vertex's position and normal.
func shapeOf(mesh *model.Mesh, weights []float32) (shape []geom.Vec3) {
	for v, position := range mesh.Positions {
		move, turn := model.Blend(mesh.Deltas.Of(v), weights)
		shape = append(shape, position.Wide().Add(move), mesh.Normals()[v].Wide().Add(turn).Unit())
	}
	return shape
}

func sameShape(a, b []geom.Vec3) bool {
	return slices.EqualFunc(a, b, func(a, b geom.Vec3) bool { return a.Sub(b).Len() < 1e-4 })
}

func TestStoringTheSavedShapeChangesNoFrame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		fat := random.Float32()
		morphs := model.Morphs{{Name: "fat", Saved: fat}, {Name: "breathe", Saved: 0.5}, {Name: "blink", Saved: 0.25}, {Name: "smile"}}
		for i := range morphs {
			morphs[i].Stops = []float32{1}
		}
		body := morphedMesh(random, model.MorphRange{End: 2})
		face := morphedMesh(random, model.MorphRange{First: 2, End: 4})
		geometry := &model.Geometry{Meshes: []model.Mesh{body, face}}
		clip := &model.Clip{Frames: 2}
		clip.SetWeights(morphs, func(i int32) []float32 { return [][]float32{nil, {0, 1}, {1, 0}, {0.5, 0.75}}[i] })

		stored := StoreSavedShape(geometry, morphs, []*model.Clip{clip})
		if got, want := stored.Morphs.TargetNames(), []string{"fat", "breathe", "to_neutral", "blink", "smile"}; !slices.Equal(got, want) {
			t.Fatalf("the targets are %v, want %v", got, want)
		}
		if !sameShape(shapeOf(&stored.Geometry.Meshes[0], make([]float32, 3)), shapeOf(&body, []float32{fat, 0})) {
			t.Error("with every weight at 0, the body does not have its saved shape")
		}
		for m, before := range geometry.Meshes {
			after := &stored.Geometry.Meshes[m]
			for frame := range clip.Frames {
				want := shapeOf(&before, clip.AppendTargetWeights(nil, morphs, before.Morphs, frame))
				got := shapeOf(after, stored.Clips[0].AppendTargetWeights(nil, stored.Morphs, after.Morphs, frame))
				if !sameShape(got, want) {
					t.Errorf("mesh %d on frame %d is %v, want %v", m, frame, got, want)
				}
			}
		}
	}
}
