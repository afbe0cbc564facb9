package x42link

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/base/parallel"
	"github.com/rigbuild/rigbuild/passes/model"
	"github.com/rigbuild/rigbuild/passes/x42"
)

func (l *linker) linkGroups() error {
	f := l.Linked
	f.InfluenceOf = slices.Repeat([]int32{-1}, len(l.Binding.Influences))
	f.Groups = make([]x42.Group, len(l.Groups))
	if len(l.Groups) > x42.MaxCount {
		return diag.Errorf("past a format limit", "the model needs %d groups, and x42 holds at most %d",
			len(l.Groups), x42.MaxCount).
			Fixf("split it into several files")
	}
	surfaces := l.shortSurfaces()
	materials := distinctMaterials(l.Names.Materials, l.VerbatimMaterials, l.log)
	for g, group := range l.Groups {
		batch := &l.Batches[group.Batch]
		out := &f.Groups[g]
		*out = x42.Group{Material: materials[batch.Material], Surface: surfaces[batch.Surface], MaxWeights: group.Weights}
		if len(out.Material) > x42.MaxMaterialName {
			return diag.Errorf("past a format limit", "the material's name has %d bytes, and x42's engine reads %d",
				len(out.Material), x42.MaxMaterialName).
				At(out.Material).Fixf("give it a shorter one with `materials`")
		}
		if g == 0 || batch.LOD != l.Batches[l.Groups[g-1].Batch].LOD {
			f.LODs = append(f.LODs, x42.LOD{Name: "lod" + strconv.Itoa(len(f.LODs)), First: uint16(g)})
		}
		f.LODs[len(f.LODs)-1].Count++
		if group.Weights == 0 {
			continue
		}
		for _, i := range group.Influences {
			if f.InfluenceOf[i] < 0 {
				influence := l.Binding.Influences[i]
				f.InfluenceOf[i] = int32(len(f.Influences))
				f.Influences = append(f.Influences, x42.Influence{Bone: l.bone(influence.Bone), Matrix: l.matrix(influence.Matrix)})
			}
			out.Slots = append(out.Slots, uint16(f.InfluenceOf[i]))
		}
	}
	if len(f.LODs) == 0 { // the engine cannot draw a file without one
		f.LODs = []x42.LOD{{Name: "lod0"}}
	}
	parallel.With(len(l.Groups), l.fillGroup)
	return nil
}

func (l *linker) fillGroup(slotOf *[]uint8, g int) {
	group := &l.Groups[g]
	ordered := &l.Ordered[g]
	out := &l.Linked.Groups[g]
	out.Vertices = model.Pick(l.Vertices.Batches[group.Batch], ordered.Vertices)
	out.Indices = make([]uint16, len(ordered.Indices))
	for i := 0; i < len(out.Indices); i += 3 { // x42's front faces are clockwise
		out.Indices[i] = ordered.Indices[i]
		out.Indices[i+1] = ordered.Indices[i+2]
		out.Indices[i+2] = ordered.Indices[i+1]
	}
	if group.Weights == 0 {
		return
	}
	if *slotOf == nil {
		*slotOf = make([]uint8, len(l.Binding.Influences))
	}
	slots := *slotOf
	for slot, influence := range group.Influences {
		slots[influence] = uint8(slot)
	}
	batch := &l.Batches[group.Batch]
	out.Weights = make([]x42.Weights, len(ordered.Vertices))
	for v, from := range ordered.Vertices {
		w := batch.WeightsOf(from)
		stored := &out.Weights[v]
		for i, weight := range w.Weight {
			slot := slots[w.Influence[i]]
			if weight == 0 {
				slot = 0
			}
			stored.Slot[i] = slot
			stored.Weight[i] = uint8(weight)
		}
	}
}

// shortSurfaces cuts the names that are too long. Unlike a material's, a surface's name finds nothing outside the file.
func (l *linker) shortSurfaces() []string {
	surfaces := slices.Clone(l.Names.Surfaces)
	taken := model.NameSet{}
	for _, name := range surfaces {
		taken[strings.ToLower(name)] = 1
	}
	var shortened []string
	for i, name := range surfaces {
		if len(name) > x42.MaxMaterialName {
			const roomForSuffix = 6
			surfaces[i] = taken.Claim(strings.ToValidUTF8(name[:x42.MaxMaterialName-roomForSuffix], ""), strings.ToLower)
			shortened = append(shortened, surfaces[i])
		}
	}
	if len(shortened) > 0 {
		l.log.Warnf("long surface names", "x42's engine reads %d bytes of a surface's name, so longer ones became %s",
			x42.MaxMaterialName, diag.List(shortened)).
			Fixf("give the meshes shorter names")
	}
	return surfaces
}
