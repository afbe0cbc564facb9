package gather

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/base/parallel"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// chosenMesh is a mesh to export, and what loading it gave.
type chosenMesh struct {
	*Mesh
	name string
	lod  int

	parts []cleanedPart
	skins []model.MeshSkin // for each part; their influences index joints
	// joints holds the shape's, and last the mesh's own node, for vertices that no joint moves.
	joints        []Joint
	used          []bool
	excludedParts []Part
}

// loadMeshes reads and checks the meshes, in parallel.
func loadMeshes(meshes []*chosenMesh, src *Source, opts Options, left *leftOut, log *diag.Log) error {
	logs := make([]diag.Log, len(meshes))
	errs := make([]error, len(meshes))
	var size sceneSize
	var shared sharedParts
	parallel.For(len(meshes), func(i int) {
		if size.check() == nil {
			errs[i] = at(meshes[i].load(src, &opts, &size, &shared, &logs[i]), meshes[i].name)
		}
	})
	if err := cmp.Or(size.check(), errors.Join(errs...)); err != nil {
		return err
	}
	mergeLogs(log, logs)
	left.triangles = map[string]int{}
	for _, mesh := range meshes {
		for _, part := range mesh.excludedParts {
			left.triangles[src.Materials[part.Material].Name] += len(part.Indices) / 3
		}
	}
	return nil
}

// sceneSize counts as meshes load, so that a small file of many instances is refused early.
type sceneSize struct{ triangles, vertices, joints, deltas atomic.Int64 }

func (s *sceneSize) check() error {
	if s.deltas.Load() > MaxDeltas {
		return TooManyDeltas()
	}
	if s.triangles.Load() > MaxTriangles || s.vertices.Load() > MaxVertices || s.joints.Load() > maxInfluences {
		return tooLarge(fmt.Sprintf("triangles or vertices, or more than %d influences", maxInfluences), MaxTriangles)
	}
	return nil
}

func (m *chosenMesh) load(src *Source, opts *Options, size *sceneSize, shared *sharedParts, log *diag.Log) error {
	shape, err := m.Load(log)
	if err != nil || shape == nil {
		return err
	}
	size.joints.Add(int64(len(shape.Joints)))
	own := Joint{Node: m.Node, Matrix: geom.Identity()}
	if shape.Matrix != nil {
		own.Matrix = *shape.Matrix
	}
	m.joints = append(slices.Clip(shape.Joints), own)
	m.used = make([]bool, len(m.joints))
	binder := binder{used: m.used}
	for _, part := range shape.Parts {
		if part.Material < model.None || part.Material >= len(src.Materials) {
			return readerFault("material %d of %d", part.Material, len(src.Materials))
		}
		part.Indices = part.Indices[:len(part.Indices)/3*3]
		if len(part.Indices) == 0 {
			continue
		}
		if part.Material != model.None && excludedMaterial(&src.Materials[part.Material], opts) {
			m.excludedParts = append(m.excludedParts, part)
			continue
		}
		size.deltas.Add(int64(len(part.Deltas.Values)))
		size.triangles.Add(int64(len(part.Indices) / 3))
		size.vertices.Add(int64(min(len(part.Positions), len(part.Indices))))
		if err := size.check(); err != nil {
			return err
		}
		cleaned, err := shared.find(&part).clean(&part, m.name, log)
		if err != nil {
			return err
		}
		skin, err := binder.bind(&cleaned)
		if err != nil {
			return err
		}
		m.parts = append(m.parts, cleaned)
		m.skins = append(m.skins, skin)
	}
	binder.report(m.name, log)
	for j := range m.joints {
		joint := &m.joints[j]
		if joint.Node < 0 || joint.Node >= len(src.Nodes) {
			return readerFault("joint %d of %d nodes", joint.Node, len(src.Nodes))
		}
		if m.used[j] && !sane(joint.Matrix) {
			return diag.Errorf("bad number", "the bind matrix for %q holds a number that is not finite, or is absurdly large",
				src.Nodes[joint.Node].Name).
				Fixf("bind the skin again")
		}
	}
	return nil
}

// addBinds gives a clip file an influence for each of its binds that is sound.
func addBinds(scene *model.Scene, tree *hierarchy) {
	for _, joint := range tree.src.Binds {
		if joint.Node >= 0 && joint.Node < len(tree.src.Nodes) && sane(joint.Matrix) {
			scene.Skin.Influences = append(scene.Skin.Influences, tree.influence(joint))
		}
	}
}

// influence leaves vertices as they are stored, and puts the change of unit into the matrix.
func (h *hierarchy) influence(joint Joint) model.Influence {
	return model.Influence{Matrix: joint.Matrix.Scale(h.src.MetresPerUnit), Node: int64(h.rigNodes[joint.Node].carrier)}
}

// addMeshes puts the loaded meshes into the scene, with their influences, surfaces and materials.
func addMeshes(scene *model.Scene, meshes []*chosenMesh, tree *hierarchy, log *diag.Log) {
	surfaces, materials := map[string]int{}, map[int]int{}
	for _, mesh := range meshes {
		if len(mesh.parts) == 0 {
			continue
		}
		shape := model.Shape{Name: cleanName(mesh.name), Node: tree.rigNodes[mesh.Node].carrier, Extras: validJSON(mesh.Extras)}
		scene.Details.Shapes = append(scene.Details.Shapes, shape)
		first := uint32(len(scene.Skin.Influences))
		for j, joint := range mesh.joints {
			if j < len(mesh.joints)-1 {
				tree.src.Nodes[joint.Node].Joint = true
			}
			if !sane(joint.Matrix) { // and so unused
				joint.Matrix = geom.Affine{}
			}
			scene.Skin.Influences = append(scene.Skin.Influences, tree.influence(joint))
		}
		for i, part := range mesh.parts {
			surface := cleanName(cmp.Or(part.surface, mesh.name))
			if _, ok := surfaces[surface]; !ok {
				surfaces[surface] = len(surfaces)
				scene.Names.Surfaces = append(scene.Names.Surfaces, surface)
			}
			if _, ok := materials[part.Material]; !ok {
				materials[part.Material] = len(materials)
				addMaterial(scene, tree.src, part.Material, log)
			}
			added := part.Mesh
			added.Surface = surfaces[surface]
			added.Material = materials[part.Material]
			added.LOD = mesh.lod
			added.Shape = len(scene.Details.Shapes) - 1
			added.InstanceOf = part.shared.instanceOf(len(scene.Geometry.Meshes))
			added.Morphs = mesh.Morphs
			scene.Geometry.Meshes = append(scene.Geometry.Meshes, added)
			scene.Skin.Meshes = append(scene.Skin.Meshes, shiftInfluences(mesh.skins[i], first))
		}
	}
	closeLODGaps(scene.Geometry.Meshes, log)
}

func addMaterial(scene *model.Scene, src *Source, index int, log *diag.Log) {
	material := Material{Name: "default", Material: model.Material{Index: model.None, BaseColor: [4]float64{1, 1, 1, 1}}}
	if index != model.None {
		material = src.Materials[index]
	}
	name := cmp.Or(material.ShaderName, material.Name, fmt.Sprint("material", index))
	if material.Texture.NeedsMaterial() {
		log.Warnf(CauseMapping, "its texture is scaled, moved or turned in a way that does not reach an x42 file's UVs").
			At(name).Fixf("apply that to the UVs instead")
	}
	scene.Names.Materials = append(scene.Names.Materials, cleanName(name))
	scene.Materials.List = append(scene.Materials.List, material.Material)
}

func shiftInfluences(skin model.MeshSkin, by uint32) model.MeshSkin {
	if by == 0 {
		return skin
	}
	for v := range skin.Weights {
		w := &skin.Weights[v]
		for i := range w.Count() {
			w.Influence[i] += by
		}
	}
	for i := range skin.Dropped {
		skin.Dropped[i].Influence += by
	}
	return skin
}
