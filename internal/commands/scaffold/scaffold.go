// Package scaffold looks at a folder of art, and drafts the WORKSPACE and BUILD files that export it.
//
// It reads every source and tries every export with the build's own steps. So what it drafts is known to
// build, and the first build finds its work in the cache.
package scaffold

import (
	"context"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/internal/driver"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/rules/export"
	"github.com/rigbuild/rigbuild/schema"
)

// Draft is what is to be written, and why. Its paths are relative to the workspace.
type Draft struct {
	// Files holds only files that do not exist yet.
	Files []File `json:"files"`
	// Models counts the sources that Files export, and Covered those that targets had already.
	Models   int          `json:"models"`
	Covered  int          `json:"already_in_targets"`
	Attached []Attachment `json:"attached"`
	LeftOut  []LeftOut    `json:"left_out"`
	// StillTakes names the takes that are not exported because they move nothing.
	StillTakes []Note `json:"still_takes"`
	// Textures lists the images that material blocks give, and SharedTextures says whether textures are shared.
	Textures       []ChosenTexture `json:"textures,omitempty"`
	SharedTextures bool            `json:"shared_textures,omitempty"`
}

// Note is a remark about a file.
type Note struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// File is a file to write.
type File struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Attachment is a rig with the clip files that one export of it takes.
type Attachment struct {
	Rig   string   `json:"rig"`
	Clips []string `json:"clip_files"`
}

// LeftOut is a file that no target takes.
type LeftOut struct {
	Path string `json:"path"`
	// Cause is the same for files that are left out alike.
	Cause  string `json:"cause"`
	Reason string `json:"reason"`
	Fix    string `json:"fix,omitempty"`
}

// CauseFormat is the cause for a file of a format that cannot be read.
const CauseFormat = "unknown format"

// source is a file of a format that can be read.
type source struct {
	path string
	content
	// rigs holds those that it gives clips to.
	rigs []*source
	// parts holds the clip files of each export of a model; several only if they do not fit in one.
	parts [][]*source
	// refused holds the clip files that a model cannot take, each with the reason.
	refused map[*source]*diag.Message
	// textures holds the images chosen for a model's materials, and imageFiles names those of its export.
	textures   assignments
	imageFiles []string
	// fault is why it is left out.
	fault *diag.Message
}

func (s *source) isModel() bool { return s.fault == nil && s.triangles > 0 && len(s.rigs) == 0 }

// survey is the state of one call of Survey.
type survey struct {
	*driver.Session
	Draft
	// top is the folder that was asked about, and files holds all that is in the workspace.
	top   string
	files *folder
	// taken holds the folders that cannot be given a BUILD file: they have one, or a package above writes outputs there.
	taken   map[string]bool
	sources []*source
	format  *export.Format
	images  *imageIndex
}

// Survey drafts the files for a folder of the session's workspace, and writes nothing.
func Survey(ctx context.Context, session *driver.Session, dir string, format *export.Format) (*Draft, error) {
	s := &survey{Session: session, top: norm.NFC.String(dir), files: newFolder("."), taken: map[string]bool{}}
	s.format = format
	s.images = newImageIndex()
	s.Draft = Draft{Files: []File{}, Attached: []Attachment{}, LeftOut: []LeftOut{}, StillTakes: []Note{}}
	s.findSources()
	slices.SortFunc(s.sources, func(a, b *source) int { return strings.Compare(a.path, b.path) }) // as a glob gives them
	if err := s.readAndAttach(ctx); err != nil {
		return nil, err
	}
	if err := s.tryExports(ctx); err != nil {
		return nil, err
	}
	for _, src := range s.sources {
		if src.fault != nil {
			s.leaveOut(src.path, src.fault)
		}
		for _, clips := range src.parts {
			if len(clips) > 0 {
				s.Attached = append(s.Attached, Attachment{src.path, pathsOf(clips)})
			}
		}
	}
	slices.SortFunc(s.LeftOut, func(a, b LeftOut) int { return strings.Compare(a.Path, b.Path) })
	return &s.Draft, s.draftFiles()
}

func pathsOf(sources []*source) []string {
	paths := make([]string, len(sources))
	for i, src := range sources {
		paths[i] = src.path
	}
	return paths
}

func (s *survey) leaveOut(name string, why *diag.Message) {
	reason := *why
	reason.Fix = ""
	if norm.NFC.String(reason.File) == name {
		reason.File = ""
	}
	s.LeftOut = append(s.LeftOut, LeftOut{
		Path:   name,
		Cause:  why.Cause,
		Reason: reason.Error(),
		Fix:    why.Fix,
	})
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

// otherModels holds the extensions of models that cannot be read. Other files, such as images, are not reported.
const otherModels = " .3ds .abc .blend .c4d .dae .lwo .max .obj .ply .stl .usd .usda .usdc .usdz "

func (s *survey) findSources() {
	view := s.Tree.View()
	readable := export.SourceExtensions()
	covered := s.readTargets(view)
	scope := schema.Pattern{Label: schema.Label{Package: schema.PackageOf(s.top)}, Below: true}
	for _, listed := range view.Walk(".", -1) {
		dir := norm.NFC.String(listed.Path)
		inScope := scope.Covers(schema.PackageOf(dir))
		if _, err := view.List(listed.Path); err != nil && inScope {
			s.leaveOut(dir, new(diag.From(err)))
		}
		for _, entry := range listed.Entries {
			name := path.Join(dir, norm.NFC.String(entry.Name))
			extension := extensionOf(entry.Name)
			if tree.Hidden(entry.Name) || entry.Folder && (!entry.Link || entry.Name == tree.OutputFolder) {
				continue
			}
			isSource := !entry.Folder && slices.Contains(readable, extension)
			if isSource {
				s.files.add(name)
			} else if !entry.Folder && !entry.Link && s.format.Limits.Materials && utf8.ValidString(name) {
				s.images.add(name)
			}
			switch {
			case !inScope:
			case entry.Folder:
				s.leaveOut(name, diag.Errorf("linked folder", "it is a link to a folder, and those are not searched"))
			case covered[name]:
				s.Covered++
			case !isSource && strings.Contains(otherModels, " "+extension+" "):
				s.leaveOut(name, diag.Errorf(CauseFormat, "rigbuild cannot read %s", extension).
					Fixf("save it as FBX, glTF or a Maya scene"))
			case !isSource:
			case s.taken[dir]:
				s.leaveOut(name, diag.Errorf("has a BUILD file", "its folder belongs to a %s that does not name it", schema.BuildFile).
					Fixf("add it there"))
			case !utf8.ValidString(name) || strings.Contains(name, `\`):
				s.leaveOut(name, diag.Errorf("bad name", "a BUILD file cannot name a path with a backslash, or one that is not UTF-8").
					Fixf("rename it"))
			default:
				s.sources = append(s.sources, &source{path: name})
			}
		}
	}
}

// readTargets notes the folders that are taken, and returns the files that targets name. A BUILD file
// with a mistake still takes its folder; the mistake is for a build to report.
func (s *survey) readTargets(view *tree.View) (covered map[string]bool) {
	covered = map[string]bool{}
	packages, _ := s.Workspace.Expand(view, []schema.Pattern{{Below: true}}) // the root is always a folder
	for _, name := range packages {
		s.taken[schema.Folder(name)] = true
		for _, target := range s.Workspace.Package(name).Targets {
			jobs := s.Workspace.Plan(target).Jobs
			for _, source := range rules.DeclaredSources(jobs...) {
				covered[source.Path] = true
			}
			for _, job := range jobs {
				for _, output := range job.Outputs {
					for dir := path.Dir(output); dir != "."; dir = path.Dir(dir) {
						s.taken[path.Join(name, dir)] = true
					}
				}
			}
		}
	}
	return covered
}
