package export

import (
	"errors"
	"slices"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/passes/edit"
	"github.com/rigbuild/rigbuild/internal/passes/glb"
	"github.com/rigbuild/rigbuild/internal/readers/gltf"
	"github.com/rigbuild/rigbuild/passes/model"
)

// TextureSettings say what becomes of the images of a format with materials.
type TextureSettings struct {
	Textures       string `attr:"textures" default:"embed" oneof:"embed|shared" help:"With shared, each distinct image is written once, to rigbuild-out/textures, and the glbs refer to it."`
	MaxTextureSize int    `attr:"max_texture_size" min:"1" max:"65536" shown:"none" help:"In pixels. Larger images are shrunk until both sides fit."`
}

// MaterialRules holds the material blocks, with their files.
type MaterialRules struct {
	// Rules are in order: a later one overrides an earlier one.
	Rules []MaterialRule
}

// MaterialRule is one material block.
type MaterialRule struct {
	Pattern string
	Factors glb.MaterialFactors
	Images  []RuleImage
}

// RuleImage is a file for a slot.
type RuleImage struct {
	Slot    model.Slot
	Name    string
	Content engine.Blob
}

// MaterialList names the materials of an export.
type MaterialList struct {
	Names []string
	// Complete is false if a clip may show a hidden mesh, which has further ones.
	Complete bool
}

// ListMaterials lets an export leave out the material blocks that match none of its materials.
func (f *Format) ListMaterials(t *engine.Task, in *Input) (MaterialList, error) {
	source := pipelineInput{Input: Input{Source: in.Source}, Format: f.key()}
	found, err := materialListPipeline.Run(t.About(in.Source.Source), source)
	mayReveal := found.HasHidden && (found.AnimatesVisibility || len(in.ClipFiles) > 0)
	return MaterialList{Names: found.Names, Complete: !mayReveal}, err
}

type foundMaterials struct {
	Names                         []string
	HasHidden, AnimatesVisibility bool
}

var materialListPipeline = engine.NewPipeline("list_materials", func(t *engine.Task, in *pipelineInput) (foundMaterials, error) {
	s := newScene(&in.Input, in.Format.format())
	source, err := s.gatherSource(t, 0)
	names := load(t, source.Names, &err)
	if err != nil {
		return foundMaterials{}, err
	}
	found := foundMaterials{Names: names.Materials, HasHidden: len(names.Visibility.Hidden) > 0}
	found.AnimatesVisibility = slices.ContainsFunc(source.Available, func(take edit.Available) bool { return take.AnimatesVisibility })
	return found, nil
})

// glbMaterials is a file's materials. The images are values of their own, so the cache holds each once.
type glbMaterials struct {
	Materials engine.Value[glb.Materials]
	// Either Embedded or URIs has an entry for each image.
	Embedded []engine.Blob
	URIs     []string
}

// whole returns the materials with their images, inside a pass that takes them.
func (m *glbMaterials) whole() *glb.Materials {
	whole := *m.Materials.Get()
	whole.Images = slices.Clone(whole.Images)
	for i, file := range m.Embedded {
		whole.Images[i].Data = *file.Get()
	}
	for i, uri := range m.URIs {
		whole.Images[i].URI = uri
	}
	return &whole
}

func (l *glbLayout) copyMaterials(t *engine.Task, s *Scene) error {
	in := materialsInput{s.in.Source.Source, s.Materials, s.Names, s.in.MaterialRules, s.Settings.UVs, s.Settings.MaxTextureSize}
	out, err := materialsPipeline.Run(t, in)
	if err != nil {
		return err
	}
	l.Materials = glbMaterials{Materials: out.Materials}
	s.SharedFiles = nil
	for _, image := range out.Images {
		if !s.Settings.SharesTextures() {
			l.Materials.Embedded = append(l.Materials.Embedded, image.File)
			continue
		}
		file := image.shared()
		l.Materials.URIs = append(l.Materials.URIs, sharedFolderFrom(s.in.OutputDepth)+file.Name)
		s.SharedFiles = append(s.SharedFiles, file)
	}
	return nil
}

// SharesTextures reports whether images are files of their own.
func (s *TextureSettings) SharesTextures() bool { return s.Textures == "shared" }

type (
	materialsInput struct {
		Source         engine.File
		Materials      engine.Value[model.Materials]
		Names          engine.Value[model.Names]
		Rules          MaterialRules
		UVs            bool
		MaxTextureSize int
	}
	materialsOutput struct {
		Materials engine.Value[glb.Materials]
		Images    []madeImage
	}
)

// materialsPipeline runs a step for each image, whose key holds only the image's content and its recipe.
var materialsPipeline = engine.NewPipeline("copy_materials", func(t *engine.Task, in *materialsInput) (materialsOutput, error) {
	materials, materialsErr := in.loadMaterials(t)
	names, namesErr := in.Names.Load(t)
	if err := errors.Join(materialsErr, namesErr); err != nil {
		return materialsOutput{}, err
	}
	store := newImageStore(t, in.Source, in.MaxTextureSize)
	input := glb.MaterialsInput{
		Materials: materials,
		Names:     names.Materials,
		Edits:     in.Rules.editsOf(names.Materials, store, &t.Log),
		Files:     store.deps,
		Images:    store,
		Textures:  in.UVs,
	}
	if materials.Library == nil || in.MaxTextureSize > 0 { // or else nearly all images are copied as they are
		if err := store.convertAhead(input); err != nil {
			return materialsOutput{}, err
		}
	}
	copied := glb.CopyMaterials(input, &t.Log)
	if store.err != nil {
		t.Log.Messages = nil // they blame the images
		return materialsOutput{}, store.err
	}
	out := materialsOutput{Materials: engine.Make(copied)}
	for _, image := range copied.Images {
		out.Images = append(out.Images, madeImage{File: store.made[image.ID], MimeType: image.MimeType})
	}
	return out, nil
})

// loadMaterials reads the source only if images lie in it.
func (in *materialsInput) loadMaterials(t *engine.Task) (*model.Materials, error) {
	materials, err := in.Materials.Load(t)
	if err != nil || !materials.Detached() {
		return materials, err
	}
	source, err := in.Source.Content().Load(t)
	if err != nil {
		return nil, err
	}
	return materials.Attach(*source), nil
}

// editsOf joins, for each material, the rules that match its name.
func (r *MaterialRules) editsOf(names []string, store *imageStore, log *diag.Log) []glb.MaterialEdit {
	edits := make([]glb.MaterialEdit, len(names))
	index := model.NewNameIndex(names)
	for _, rule := range r.Rules {
		edit := glb.MaterialEdit{MaterialFactors: rule.Factors}
		for _, image := range rule.Images {
			edit.Images[image.Slot] = glb.GivenImage{ID: store.add(image.Content), Name: image.Name}
		}
		matching := index.Matching(rule.Pattern)
		for _, i := range matching {
			edits[i].Overlay(&edit)
		}
		if len(matching) == 0 {
			log.Warnf(model.CauseNoMatch, "material: no material matches %q", rule.Pattern).
				Unmatched("material", rule.Pattern).Fixf("%s", diag.Suggest(rule.Pattern, names))
		}
	}
	return edits
}

// dropUnpaintedColors is for formats with materials, where vertex colours darken the surface. A glTF source means that.
func (s *Scene) dropUnpaintedColors(t *engine.Task) (err error) {
	if s.format.Limits.Materials && s.Settings.Colors && !slices.Contains(gltf.Reader.Extensions, s.in.Source.Format) {
		s.Geometry, err = unpaintedPass.Run(t, unpaintedInput{s.Geometry})
	}
	return err
}

type unpaintedInput struct{ Geometry engine.Value[model.Geometry] }

var unpaintedPass = engine.NewPass("drop_unpainted_colors", func(_ *engine.Task, in *unpaintedInput) (engine.Value[model.Geometry], error) {
	return same(in.Geometry, in.Geometry.Get().WithoutUnpaintedColors()), nil
})
