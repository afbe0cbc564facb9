package builtin

import (
	"errors"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/passes/glb"
	"github.com/rigbuild/rigbuild/passes/model"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/rules/export"
	"github.com/rigbuild/rigbuild/schema"
)

// MaterialSettings holds the material blocks. They name files, and so stay out of the export's key.
type MaterialSettings struct {
	MaterialBlocks []Material `block:"material" help:"In a glb, changes the materials whose names in the source match the label. Later blocks override earlier ones."`

	// materialImages holds the files of each block.
	materialImages [][]materialImage
	declaredImages sourceList
	// blocksByName finds the blocks whose labels have no wildcard, and wildcardBlocks lists the others.
	blocksByName   map[string][]int
	wildcardBlocks []int
}

// Material is the material block.
type Material struct {
	schema.Where
	Pattern          string      `label:""`
	BaseColorTexture schema.Path `attr:"base_color_texture" help:"An image file. Each texture replaces the source's texture or constant."`
	OpacityTexture   schema.Path `attr:"opacity_texture" help:"Its alpha or, if it has none, its grey level."`
	NormalTexture    schema.Path `attr:"normal_texture" help:"In tangent space, with green up."`
	BumpTexture      schema.Path `attr:"bump_texture" help:"Heights, which become normals."`
	EmissionTexture  schema.Path `attr:"emission_texture" help:"A colour."`
	RoughnessTexture schema.Path `attr:"roughness_texture" help:"Grey, or green if metalness_texture is the same file."`
	MetalnessTexture schema.Path `attr:"metalness_texture" help:"Grey, or blue if roughness_texture is the same file."`
	OcclusionTexture schema.Path `attr:"occlusion_texture" help:"Its red."`
	BaseColor        *[3]float64 `attr:"base_color" min:"0" max:"1" shown:"the source's" help:"Linear. Each factor multiplies its texture."`
	Opacity          *float64    `attr:"opacity" min:"0" max:"1" shown:"the source's" help:"Below 1, the material blends."`
	Emission         *[3]float64 `attr:"emission" min:"0" shown:"the source's" help:"Linear; it may be over 1."`
	Roughness        *float64    `attr:"roughness" min:"0" max:"1" shown:"the source's" help:"0 is a mirror."`
	Metalness        *float64    `attr:"metalness" min:"0" max:"1" shown:"the source's" help:"1 is metal."`
	AlphaMode        string      `attr:"alpha_mode" oneof:"opaque|mask|blend" shown:"as the opacity needs" help:"How alpha is drawn."`
	AlphaCutoff      *float64    `attr:"alpha_cutoff" min:"0" max:"1" shown:"0.5" help:"The least alpha that a mask shows."`
	DoubleSided      *bool       `attr:"double_sided" shown:"the source's" help:"Draw back faces too."`
}

type materialImage struct {
	slot   model.Slot
	source rules.Source
}

// planMaterials resolves the blocks' files, each of which may be a converter's output.
func (s *MaterialSettings) planMaterials(p *rules.Planner) (err error) {
	if len(s.MaterialBlocks) == 0 {
		return nil
	}
	*s = MaterialSettings{
		MaterialBlocks: s.MaterialBlocks,
		materialImages: make([][]materialImage, len(s.MaterialBlocks)),
		blocksByName:   map[string][]int{},
	}
	for i := range s.MaterialBlocks {
		block := &s.MaterialBlocks[i]
		if model.HasWildcard(block.Pattern) {
			s.wildcardBlocks = append(s.wildcardBlocks, i)
		} else {
			s.blocksByName[block.Pattern] = append(s.blocksByName[block.Pattern], i)
		}
		for slot, file := range block.textures() {
			if !file.IsSet() {
				continue
			}
			sources, sourcesErr := p.Sources([]schema.Path{file}, block.Position(""))
			if sourcesErr == nil && len(sources) != 1 {
				sourcesErr = block.Errorf("", "%s makes %d files, and a texture is one", file.Target, len(sources)).Fixf("check its outs")
			}
			err = errors.Join(err, sourcesErr)
			if sourcesErr == nil {
				s.materialImages[i] = append(s.materialImages[i], materialImage{model.Slot(slot), sources[0]})
				s.declaredImages.add(sources[0])
			}
		}
	}
	return err
}

func (m *Material) textures() [model.SlotCount]schema.Path {
	return [model.SlotCount]schema.Path{
		model.BaseColorSlot: m.BaseColorTexture,
		model.OpacitySlot:   m.OpacityTexture,
		model.NormalSlot:    m.NormalTexture,
		model.BumpSlot:      m.BumpTexture,
		model.EmissionSlot:  m.EmissionTexture,
		model.RoughnessSlot: m.RoughnessTexture,
		model.MetalnessSlot: m.MetalnessTexture,
		model.OcclusionSlot: m.OcclusionTexture,
	}
}

// seenMaterials holds the material blocks that a target's exports have had so far.
type seenMaterials struct {
	settings map[*MaterialSettings]bool
	patterns map[string]bool
}

// add reports whether some settings have a block with a new label.
func (seen *seenMaterials) add(s *MaterialSettings) (anyNew bool) {
	if len(s.MaterialBlocks) == 0 || seen.settings[s] {
		return false
	}
	if seen.settings == nil {
		*seen = seenMaterials{map[*MaterialSettings]bool{}, map[string]bool{}}
	}
	seen.settings[s] = true
	before := len(seen.patterns)
	for i := range s.MaterialBlocks {
		seen.patterns[s.MaterialBlocks[i].Pattern] = true
	}
	return len(seen.patterns) > before
}

// fewBlocks cost each export less than a step that lists its materials.
const fewBlocks = 8

// chooseMaterialBlocks returns the rising indices of the blocks that the export needs.
func (e *Export) chooseMaterialBlocks(run *rules.Run, in *export.Input) (chosen []int, err error) {
	s := &e.Settings.MaterialSettings
	var list export.MaterialList
	if e.ownMaterialsOnly && len(s.MaterialBlocks) > fewBlocks && in.Source.Source.Present() {
		if list, err = e.Format.ListMaterials(run.Task, in); err != nil {
			return nil, err
		}
	}
	if !list.Complete {
		for i := range s.MaterialBlocks {
			chosen = append(chosen, i)
		}
		return chosen, nil
	}
	for _, name := range list.Names {
		chosen = append(chosen, s.blocksByName[name]...)
	}
	for _, i := range s.wildcardBlocks {
		if model.MatchesAny(s.MaterialBlocks[i].Pattern, list.Names) {
			chosen = append(chosen, i)
		}
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}

// openMaterials gives an export's input the material blocks, and the depth from which it refers to shared images.
func (e *Export) openMaterials(run *rules.Run, in *export.Input) error {
	if !e.Format.Limits.Materials {
		return nil
	}
	if e.Settings.SharesTextures() {
		in.OutputDepth = strings.Count(path.Join(e.Label.Package, strings.ReplaceAll(e.Output, `\`, "/")), "/")
	}
	chosen, err := e.chooseMaterialBlocks(run, in)
	opened := map[rules.Source]engine.File{} // many blocks may name one atlas
	for _, i := range chosen {
		block := &e.Settings.MaterialBlocks[i]
		rule := export.MaterialRule{Pattern: block.Pattern, Factors: glb.MaterialFactors{
			BaseColor: block.BaseColor, Opacity: block.Opacity, Emission: block.Emission,
			Roughness: block.Roughness, Metalness: block.Metalness,
			AlphaMode: block.AlphaMode, AlphaCutoff: block.AlphaCutoff, DoubleSided: block.DoubleSided,
		}}
		for _, image := range e.Settings.materialImages[i] {
			file, known := opened[image.source]
			if !known {
				var openErr error
				file, openErr = run.Open(image.source)
				err = errors.Join(err, openErr)
				opened[image.source] = file
			}
			name := norm.NFC.String(path.Base(image.source.Path))
			rule.Images = append(rule.Images, export.RuleImage{Slot: image.slot, Name: name, Content: file.Content()})
		}
		in.MaterialRules.Rules = append(in.MaterialRules.Rules, rule)
	}
	return err
}
