package builtin

import (
	"errors"
	"path"
	"path/filepath"
	"slices"

	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/rules/export"
	"github.com/rigbuild/rigbuild/schema"
)

// Scene is the scene block.
type Scene struct {
	schema.Where
	Src              schema.Path            `attr:"src" help:"The source, or the label of a command that makes it."`
	Srcs             []schema.Path          `attr:"srcs" help:"Several sources instead, each exported by itself."`
	ClipFiles        []schema.Path          `attr:"clip_files" help:"Files that hold more clips, each named by its stem."`
	Retarget         export.RetargetMode    `attr:"retarget" default:"auto" oneof:"auto|always|never" help:"With auto, a clip file is retargeted if its skeleton is not the rig's."`
	ClipRetargetRoot string                 `attr:"clip_retarget_root" shown:"the pelvis" help:"As retarget_root, for the clip files that have the bone."`
	Animation        bool                   `attr:"animation" default:"true" help:"With false, only the pose that the file was saved in is exported."`
	FPS              int                    `attr:"fps" min:"1" max:"1000" shown:"each file's, rounded" help:"The rate at which clips are sampled."`
	UpAxis           gather.UpAxis          `attr:"up_axis" default:"auto" oneof:"auto|y|z" help:"The up axis of Maya and BVH files, which do not record it. With auto, their cameras or first pose decide."`
	IncludeHidden    bool                   `attr:"include_hidden" help:"Also export invisible meshes."`
	Exclude          []string               `attr:"exclude" help:"Patterns. Meshes on or under nodes with these names are left out."`
	ExcludeMaterials *[]string              `attr:"exclude_materials" shown:"in x42, Maya's default shader; else none" help:"Patterns. Faces with these materials are left out, and counted in a message."`
	LODs             gather.LODRule         `attr:"lods" default:"auto" oneof:"auto|suffix|none" help:"With suffix, a mesh name ending _2 is LOD 2. With auto, that holds for Maya; elsewhere only _LOD2 and LOD groups count. With none, everything is LOD 0."`
	SkinThrough      []string               `attr:"skin_through" help:"Types of Maya node that may be passed over between a skinCluster and its mesh."`
	PathMap          map[string]schema.Path `attr:"path_map" help:"Replaces the start of a path in a Maya reference, such as $ASSETS or D:/show, by a folder."`

	ClipPins []Chain `block:"clip_chain" help:"As a chain block, for the clip files that have its bones."`

	library clipLibrary
}

func planScene(p *rules.Planner, scene *Scene) ([]*rules.Job, error) {
	if scene.Given("src") == scene.Given("srcs") {
		return nil, p.Errorf("a scene needs either src or srcs").Fixf("give one of the two")
	}
	_, err := scene.sources(p)
	if err == nil {
		err = scene.planClipFiles(p, false)
	}
	return nil, errors.Join(err, checkPins(scene.ClipPins))
}

// sources returns the files to export.
func (s *Scene) sources(p *rules.Planner) ([]rules.Source, error) {
	if !s.Src.IsSet() {
		return s.resolve(p, "srcs", s.Srcs...)
	}
	sources, err := s.resolve(p, "src", s.Src)
	if err == nil && len(sources) != 1 {
		err = s.Errorf("src", "%s makes %d scenes, and src takes one", s.Src.Target, len(sources)).Fixf("check its outs, or use srcs")
	}
	return sources, err
}

// resolve returns the files that an attribute names. Of a converter's outputs, it takes those that are scenes.
func (s *Scene) resolve(p *rules.Planner, attribute string, paths ...schema.Path) ([]rules.Source, error) {
	list, err := p.Sources(paths, s.Position(attribute))
	return slices.DeleteFunc(list, func(source rules.Source) bool {
		return source.Job != nil && !slices.Contains(export.SourceExtensions(), export.ExtensionOf(source.Path))
	}), err
}

// options returns what gathering reads, for a source at a path.
func (s *Scene) options(source string, clipsOnly bool) gather.Options {
	opts := gather.Options{ClipsOnly: clipsOnly, FPS: s.FPS}
	if s.UpAxis != "auto" {
		opts.UpAxis = s.UpAxis
	}
	if !clipsOnly {
		opts.NoAnimation = !s.Animation
		opts.IncludeHidden = s.IncludeHidden
		opts.Exclude = s.Exclude
		opts.LODs = s.LODs
		opts.SkinThrough = s.SkinThrough
		if s.ExcludeMaterials != nil {
			opts.ExcludeMaterialsSet = true
			opts.ExcludeMaterials = *s.ExcludeMaterials
		}
	}
	for prefix, folder := range s.PathMap {
		if opts.PathMap == nil {
			opts.PathMap = map[string]string{}
		}
		opts.PathMap[prefix] = folder.File
		if rel, err := filepath.Rel(path.Dir(source), folder.File); err == nil {
			opts.PathMap[prefix] = filepath.ToSlash(rel)
		}
	}
	return opts
}
