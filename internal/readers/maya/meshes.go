package maya

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/base/flat"
	"github.com/rigbuild/rigbuild/internal/readers/maya/graph"
	"github.com/rigbuild/rigbuild/internal/readers/maya/shape"
	"github.com/rigbuild/rigbuild/internal/readers/polygon"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/model"
)

// sharedShape is what the instances of a mesh have in common. It is built when the first is loaded.
type sharedShape struct {
	history *shape.History
	morphs  []shape.Morph
	build   func() (*shape.Shape, error)
	log     diag.Log
	// assignments are by instance.
	assignments map[int32][]assignment
	// parts holds a func() ([]gather.Part, error) for each way in which rigid instances number the faces.
	parts sync.Map
}

// partsOf cuts polygons into parts. Rigid instances that group their faces alike get the same arrays.
func (s *sharedShape) partsOf(polygons *polygon.Mesh) ([]gather.Part, error) {
	if polygons.Weights != nil {
		return polygons.Parts()
	}
	cut, _ := s.parts.LoadOrStore(string(flat.Cast[byte](polygons.Materials)), sync.OnceValues(polygons.Parts))
	parts, err := cut.(func() ([]gather.Part, error))()
	return slices.Clone(parts), err
}

func (r *reader) addMeshes(meshes []dagInstance) error {
	shapes := map[*graph.Node]*sharedShape{}
	separations := new(shape.Separations)
	for _, mesh := range meshes {
		n := mesh.Node
		shared := shapes[n]
		if shared == nil {
			shared = &sharedShape{history: shape.Trace(n), assignments: r.assignments(n)}
			shared.history.Separations = separations
			shared.morphs = shared.history.FindMorphs(r.program)
			shared.build = sync.OnceValues(func() (*shape.Shape, error) {
				return shared.history.Build(r.program, &r.req.Options, &shared.log)
			})
			shapes[n] = shared
		}
		// A clip file binds its skins too, since that may add nodes which the rig has.
		skin := r.bind(shared.history.Skin, mesh)
		if r.req.Options.ClipsOnly && skin != nil && skin.err == nil && !skin.doubled && len(skin.joints) > len(r.src.Binds) {
			r.src.Binds = skin.joints
		}
		if len(shared.history.Bones) > 0 {
			skin = r.bindBones(shared.history.Bones, mesh)
		}
		if len(r.src.Nodes) > gather.MaxNodes {
			return tooManyNodes()
		}
		morphs, err := r.addMorphs(mesh, shared.morphs)
		if err != nil {
			return err
		}
		r.src.Meshes = append(r.src.Meshes, gather.Mesh{
			Name: strings.Clone(n.Name), Node: mesh.node, LODGroupLevel: mesh.lodGroupLevel, Morphs: morphs, Extras: extraAttributes(n),
			Hidden: mesh.hidden, AlwaysHidden: mesh.shapeHidden,
			Load: func(log *diag.Log) (*gather.Shape, error) { return r.load(mesh, shared, skin, log) },
		})
	}
	return nil
}

func (r *reader) load(mesh dagInstance, shared *sharedShape, skin *binding, log *diag.Log) (*gather.Shape, error) {
	if mesh.err != nil && !r.req.Options.IncludeHidden {
		return nil, mesh.err
	}
	built, err := shared.build()
	if err != nil {
		return nil, r.withMovers(err, mesh, skin)
	}
	log.Messages = append(log.Messages, shared.log.Messages...)
	polygons := built.Polygons
	out := &gather.Shape{}
	if len(shared.history.Bones) > 0 {
		polygons.Weights, out.Joints = skin.boneWeights(built.BoneWeights(), mesh)
	} else if skin != nil {
		if polygons.Weights, err = skin.weights(len(polygons.Points), log); err != nil {
			return nil, err
		}
		out.Joints = skin.joints
	}
	// A face's number is one more than that of its assignment. Those of single faces override the whole mesh's.
	assignments := shared.assignments[mesh.Number]
	whole := slices.IndexFunc(assignments, func(a assignment) bool { return a.plug.Name == "iog" })
	polygons.Materials = slices.Repeat([]int32{int32(whole + 1)}, len(polygons.LoopEnds))
	numbers := map[*graph.Node]int32{} // by shading group
	for i, a := range assignments {
		numbers[a.engine] = cmp.Or(numbers[a.engine], int32(i+1))
		if a.plug.Name == "og" {
			err = cmp.Or(err, built.Assign(polygons.Materials, a.plug, numbers[a.engine]))
		}
	}
	if err != nil {
		return nil, err
	}
	out.Parts, err = shared.partsOf(&polygons)
	for i := range out.Parts {
		part := &out.Parts[i]
		if number := part.Material; number == 0 {
			part.Material = model.None
		} else {
			part.Surface = strings.Clone(assignments[number-1].engine.Name)
			part.Material = assignments[number-1].material
		}
	}
	return out, err
}
