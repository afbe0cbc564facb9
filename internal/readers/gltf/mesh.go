package gltf

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/geom"
)

// The modes of a primitive that have faces. Lower ones are points and lines.
const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

// maxPrimitives limits the primitives of a scene, counted again for each instance.
const maxPrimitives = 1 << 20

func isRead(attribute string) bool {
	return slices.Contains([]string{"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"}, attribute) ||
		strings.HasPrefix(attribute, "JOINTS_") || strings.HasPrefix(attribute, "WEIGHTS_")
}

// addMeshes adds each use of a mesh in the scene. Uses share what they can.
func (f *file) addMeshes(states []nodeState) error {
	type use struct {
		mesh    int32
		skinned bool
	}
	var primitives int64
	loaders := map[use]func() ([]gather.Part, error){}
	skins := make([]func() ([]gather.Joint, error), len(f.skins))
	for k := range skins {
		skins[k] = sync.OnceValues(func() ([]gather.Joint, error) { return f.joints(&f.skins[k]) })
	}
	for n := range int32(len(f.nodes)) {
		node := &f.nodes[n]
		switch {
		case node.mesh == absent || !states[n].inScene:
			continue
		case !within(node.mesh, f.meshes):
			return dangling("mesh", node.mesh).At(f.nodeLabel(n))
		case node.skin != absent && !within(node.skin, f.skins):
			return dangling("skin", node.skin).At(f.nodeLabel(n))
		}
		key := use{node.mesh, node.skin != absent}
		parts := loaders[key]
		if parts == nil || node.weights != nil {
			parts = sync.OnceValues(func() ([]gather.Part, error) { return f.parts(node) })
			if node.weights == nil {
				loaders[key] = parts
			}
		}
		sourceNodes, err := f.instancesOf(n)
		if err != nil {
			return errorAt(err, f.nodeLabel(n))
		}
		primitives += int64(len(sourceNodes)) * int64(len(f.meshes[node.mesh].primitives))
		if primitives > maxPrimitives {
			return diag.Errorf("past a limit", "with its instances, the scene has more than %d primitives", maxPrimitives).
				Fixf("split it into several files")
		}
		mesh := gather.Mesh{
			Name:          cmp.Or(f.meshes[node.mesh].name, f.nodeLabel(n)),
			Extras:        f.meshes[node.mesh].extras,
			Hidden:        states[n].hidden,
			LODGroupLevel: states[n].lodLevel,
			Morphs:        f.morphRanges[n],
		}
		mesh.Load = func(log *diag.Log) (_ *gather.Shape, err error) {
			var shape gather.Shape
			if node.skin != absent {
				if shape.Joints, err = skins[node.skin](); err != nil {
					return nil, err
				}
			}
			if shape.Parts, err = parts(); err != nil {
				return nil, err
			}
			if skipped := len(f.meshes[node.mesh].primitives) - len(shape.Parts); skipped > 0 {
				count := diag.Count(skipped, "primitive", "primitives")
				log.Warnf("points or lines", "left out %s with no faces (points, lines or no positions)", count).
					At(mesh.Name).Fixf("turn them into faces, or delete them")
			}
			return &shape, nil
		}
		for _, instance := range sourceNodes {
			mesh.Node = instance
			f.src.Meshes = append(f.src.Meshes, mesh)
		}
	}
	return nil
}

// addBinds lists the joints of the largest skin. A clip file can do without them, so a faulty skin is passed over.
func (f *file) addBinds() {
	if len(f.skins) == 0 {
		return
	}
	largest := slices.MaxFunc(f.skins, func(a, b skin) int { return len(a.joints) - len(b.joints) })
	if largest.inverseBind != absent {
		f.src.Binds, _ = f.joints(&largest)
	}
}

func (f *file) joints(k *skin) ([]gather.Joint, error) {
	var matrices [][16]float32
	if k.inverseBind != absent {
		var err error
		if matrices, err = floatsAs[[16]float32](f.data, k.inverseBind); err != nil {
			return nil, err
		}
		if len(matrices) < len(k.joints) {
			return nil, malformed("its skin has %d joints but %d bind matrices", len(k.joints), len(matrices))
		}
	}
	joints := make([]gather.Joint, len(k.joints))
	for j, n := range k.joints {
		joints[j] = gather.Joint{Node: f.sourceIndex[n], Matrix: geom.Identity()}
		if matrices != nil {
			var wide [16]float64
			for i, entry := range matrices[j] {
				wide[i] = float64(entry)
			}
			joints[j].Matrix = geom.FromMatrix(wide)
		}
	}
	return joints, nil
}

// morphWeights returns the weights that a node's morph targets have when nothing animates them.
func (f *file) morphWeights(n *node) []float64 {
	if n.weights == nil && within(n.mesh, f.meshes) {
		return f.meshes[n.mesh].weights
	}
	return n.weights
}

// parts returns one for each primitive of a node's mesh that has faces.
func (f *file) parts(n *node) (parts []gather.Part, err error) {
	f.data.decodeAhead(f.meshes[n.mesh].primitives)
	for _, p := range f.meshes[n.mesh].primitives {
		if _, ok := p.attributes["POSITION"]; !ok || p.mode < modeTriangles {
			continue
		}
		part, err := f.part(&p, f.morphWeights(n))
		if err == nil && n.skin != absent {
			part.Weights, err = f.data.weights(p.attributes, len(part.Positions))
		}
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// attribute reads the named accessor if there is one, and if *err holds no earlier fault.
func attribute[T any](st *store, from attributes, name string, err *error) (values []T) {
	if index, ok := from[name]; ok && *err == nil {
		values, *err = floatsAs[T](st, index)
	}
	return values
}

func (f *file) part(p *primitive, morphWeights []float64) (part gather.Part, err error) {
	if p.material != absent && !within(p.material, f.materials) {
		return part, dangling("material", p.material)
	}
	part.Material = int(p.material)
	part.Positions = attribute[geom.Vec3f](f.data, p.attributes, "POSITION", &err)
	part.Normals = attribute[geom.Vec3f](f.data, p.attributes, "NORMAL", &err)
	if part.Normals != nil {
		part.Tangents = attribute[geom.Vec4f](f.data, p.attributes, "TANGENT", &err)
	}
	part.UVs = attribute[geom.Vec2f](f.data, p.attributes, "TEXCOORD_0", &err)
	part.SecondUVs = attribute[geom.Vec2f](f.data, p.attributes, "TEXCOORD_1", &err)
	if index, ok := p.attributes["COLOR_0"]; ok && err == nil {
		part.Colors, err = f.data.colors(index)
	}
	if err != nil {
		return part, err
	}
	part.Deltas, err = f.data.deltas(p.targets, &part)
	// Only positions and normals keep their targets. The rest is applied at the default weights.
	morph(f.data, p.targets, morphWeights, "TANGENT", &part.Tangents, &err)
	morph(f.data, p.targets, morphWeights, "TEXCOORD_0", &part.UVs, &err)
	morph(f.data, p.targets, morphWeights, "TEXCOORD_1", &part.SecondUVs, &err)
	morph(f.data, p.targets, morphWeights, "COLOR_0", &part.Colors, &err)
	if err == nil && p.material != absent && f.src.Materials[p.material].UVsTransformed {
		transform, _ := f.materials[p.material].sharedTransform()
		if err = f.data.charge(2 * len(part.UVs)); err == nil {
			part.UVs = transform.apply(part.UVs)
		}
	}
	if err == nil {
		part.Indices, err = f.data.triangles(p, len(part.Positions))
	}
	return part, err
}

// width returns the numbers in each element of an accessor, or 0 if there is no such accessor.
func (st *store) width(index int32) int {
	if a := st.accessor(index); a != nil {
		return int(a.width)
	}
	return 0
}

func (st *store) colors(index int32) ([]geom.Vec4f, error) {
	if st.width(index) != 3 {
		return floatsAs[geom.Vec4f](st, index)
	}
	opaque, err := floatsAs[geom.Vec3f](st, index)
	if err != nil {
		return nil, err
	}
	if err := st.charge(4 * len(opaque)); err != nil {
		return nil, err
	}
	colors := make([]geom.Vec4f, len(opaque))
	for i, c := range opaque {
		colors[i] = geom.Vec4f{X: c.X, Y: c.Y, Z: c.Z, W: 1}
	}
	return colors, nil
}

// morph replaces one attribute by a copy with the weighted targets added. A target's elements may be
// the narrower: it has no handedness for a tangent.
func morph[T any](st *store, targets []attributes, weights []float64, name string, values *[]T, err *error) {
	copied := false
	for t, weight := range weights[:min(len(weights), len(targets))] {
		index, ok := targets[t][name]
		if !ok || weight == 0 || len(*values) == 0 || *err != nil {
			continue
		}
		if !copied {
			*values = slices.Clone(*values)
			copied = true
		}
		numbers := recast[float32](*values)
		width := len(numbers) / len(*values)
		moved := min(width, max(st.width(index), 1))
		offsets, readErr := read(st, st.floats, typeFloat32, index, moved)
		*err = cmp.Or(readErr, st.charge(len(numbers)))
		if *err != nil {
			return
		}
		if len(offsets) != moved*len(*values) {
			*err = malformed("morph target %d has %d values of %s, for %d vertices", t, len(offsets)/moved, name, len(*values))
			return
		}
		for i, offset := range offsets {
			numbers[i/moved*width+i%moved] += float32(weight * float64(offset))
		}
	}
}

// triangles lists a primitive's faces, whatever its mode.
func (st *store) triangles(p *primitive, vertices int) (indices []uint32, err error) {
	if p.indices != absent {
		indices, err = st.readUints(p.indices, 1)
	} else if err = st.charge(vertices); err == nil {
		indices = make([]uint32, vertices)
		for i := range indices {
			indices[i] = uint32(i)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case p.mode > modeFan:
		return nil, malformed("a primitive has mode %d, which glTF does not define", p.mode)
	case p.mode == modeTriangles && len(indices)%3 != 0:
		return nil, malformed("a list of triangles has %d corners, which is not a multiple of 3", len(indices))
	case p.mode == modeTriangles:
		return indices, nil
	}
	if err := st.charge(3 * len(indices)); err != nil {
		return nil, err
	}
	triangles := make([]uint32, 0, 3*len(indices))
	for i := range len(indices) - 2 {
		a, b, c := indices[i], indices[i+1+i%2], indices[i+2-i%2]
		if p.mode == modeFan {
			a, b, c = indices[i+1], indices[i+2], indices[0]
		}
		if a != b && b != c && c != a { // the others only join one strip to the next
			triangles = append(triangles, a, b, c)
		}
	}
	return triangles, nil
}

// weights joins a primitive's sets of four weights into one table; nil if it has none.
func (st *store) weights(from attributes, vertices int) (*gather.Weights, error) {
	const perSet = 4
	var sets []gather.Weights
	for {
		suffix := strconv.Itoa(len(sets))
		jointsAt, hasJoints := from["JOINTS_"+suffix]
		valuesAt, hasValues := from["WEIGHTS_"+suffix]
		if !hasJoints && !hasValues {
			break
		}
		if hasJoints != hasValues {
			return nil, malformed("it has only one of JOINTS_%s and WEIGHTS_%[1]s", suffix)
		}
		joints, jointsErr := st.readUints(jointsAt, perSet)
		values, valuesErr := read(st, st.floats, typeFloat32, valuesAt, perSet)
		if err := cmp.Or(jointsErr, valuesErr); err != nil {
			return nil, err
		}
		if len(joints) != perSet*vertices || len(values) != perSet*vertices {
			return nil, malformed("it has %d vertices, but joints for %d and weights for %d",
				vertices, len(joints)/perSet, len(values)/perSet)
		}
		sets = append(sets, gather.Weights{Stride: perSet, Joints: joints, Values: values})
	}
	switch len(sets) {
	case 0:
		return nil, nil
	case 1:
		return &sets[0], nil
	}
	stride := perSet * len(sets)
	if err := st.charge(2 * stride * vertices); err != nil {
		return nil, err
	}
	table := &gather.Weights{Stride: stride, Joints: make([]uint32, 0, stride*vertices), Values: make([]float32, 0, stride*vertices)}
	for v := range vertices {
		for _, set := range sets {
			table.Joints = append(table.Joints, set.Joints[v*perSet:][:perSet]...)
			table.Values = append(table.Values, set.Values[v*perSet:][:perSet]...)
		}
	}
	return table, nil
}
