package builtin

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/rules/export"
	"github.com/rigbuild/rigbuild/schema"
)

// formatBlock is the block of an output format, such as x42 or glb.
type formatBlock struct {
	Target
	Settings
}

// Target says what to export, and where to.
type Target struct {
	Scene        schema.Label `attr:"scene,required" help:"The scene to export."`
	Base         schema.Label `attr:"settings" help:"The export_settings to start from."`
	Out          string       `attr:"out" shown:"the scene's name" help:"The output's name in the package's output folder; the format's extension is added if it is not there. With srcs, a folder for the outputs."`
	KeepFolders  bool         `attr:"keep_folders" help:"With srcs, each output lies in the folders that its source does, below the scene's package."`
	SkeletonLock schema.Path  `attr:"skeleton_lock" help:"A checked-in file that pins the order of bones, tags and clips. The lock command writes it."`

	Overrides []Override `block:"override" help:"Settings for the sources whose path, file name or stem matches the label. Several apply in order."`
}

func formatRule(format *export.Format) rules.Rule {
	return rules.Define(format.Name, format.Help, func(p *rules.Planner, t *formatBlock) ([]*rules.Job, error) {
		return t.plan(p, format)
	})
}

// plan makes a job for each of the scene's sources.
func (t *formatBlock) plan(p *rules.Planner, format *export.Format) ([]*rules.Job, error) {
	scene, sceneErr := rules.Get[Scene](p, t.Scene, t.Position("scene"))
	settings, err := t.over(p, t.Base, t.Position("settings"))
	if t.SkeletonLock.Target.IsSet() {
		err = errors.Join(err, t.Errorf("skeleton_lock", "skeleton_lock must be a file").Fixf("give its path"))
	}
	if err := errors.Join(sceneErr, err, checkInfluences(&t.Settings, format)); err != nil {
		return nil, err
	}
	sources, err := scene.sources(p)
	if err == nil && len(sources) == 0 {
		jobs := noFileJob(&scene.Where, "srcs")
		jobs[0].Accepted = settings.acceptList()
		return jobs, nil
	}
	if err != nil {
		return nil, err
	}
	overridden, warnings, err := t.applyOverrides(p, settings, sources, format)
	if err != nil {
		return nil, err
	}
	jobs := make([]*rules.Job, len(sources))
	var materials seenMaterials
	for i, source := range sources {
		e := newExport(source, scene, overridden[i])
		if i == 0 {
			e.targetWarnings = warnings
		}
		e.ownMaterialsOnly = !materials.add(&e.Settings.MaterialSettings)
		e.Format = format
		e.Output = t.outputOf(scene, source, format.Extension)
		e.Lock = t.SkeletonLock.File
		e.Label = p.Label
		jobs[i] = e.job()
	}
	return jobs, nil
}

// checkInfluences refuses a max_influences that the format cannot hold. One that is only inherited is lowered instead.
func checkInfluences(own *Settings, format *export.Format) error {
	most := format.Limits.Influences()
	if own.MaxInfluences <= most {
		return nil
	}
	return own.Errorf("max_influences", "max_influences is %d, and %s holds at most %d", own.MaxInfluences, format.Name, most).
		Fixf("lower it, or export a glb")
}

// outputOf names the output of a source, in the package's output folder.
func (t *Target) outputOf(scene *Scene, source rules.Source, extension string) string {
	if !scene.Src.IsSet() {
		return path.Join(t.Out, t.folderOf(source), schema.Stem(source.Path)+extension)
	}
	if t.Out == "" || strings.HasSuffix(t.Out, "/") {
		return t.Out + t.Scene.Name + extension
	}
	if has := export.ExtensionOf(t.Out); has == extension || has == "." { // a name that ends in a dot is refused later
		return t.Out
	}
	return t.Out + extension
}

// folderOf returns the folders that keep_folders keeps. A source outside the scene's package has none.
func (t *Target) folderOf(source rules.Source) string {
	below, err := filepath.Rel(schema.Folder(t.Scene.Package), path.Dir(source.Path))
	if !t.KeepFolders || source.Job != nil || err != nil || !filepath.IsLocal(below) {
		return ""
	}
	return filepath.ToSlash(below)
}

// formatFor returns the format with an extension.
func formatFor(extension string) (*export.Format, error) {
	var known []string
	for _, format := range export.Formats() {
		if strings.EqualFold(format.Extension, extension) {
			return format, nil
		}
		known = append(known, format.Extension)
	}
	slices.Sort(known)
	return nil, &UsageError{fmt.Errorf("the output must end in %s", strings.Join(known, " or "))}
}

// PlanFile plans the export of a file from the command line. Each of assignments is NAME=VALUE for an
// attribute of scene or export_settings. A mistake in them is returned as a *UsageError.
func PlanFile(p *rules.Planner, source, extension string, assignments []string) (*rules.Job, error) {
	format, err := formatFor(extension)
	if err != nil {
		return nil, err
	}
	scene := schema.New[Scene]()
	block := schema.New[ExportSettings]()
	for _, assignment := range assignments {
		if err := schema.Set(assignment, p.Label.Package, p.Lister(), scene, block); err != nil {
			return nil, &UsageError{fmt.Errorf("--set %w", err)}
		}
	}
	if scene.Given("src") || scene.Given("srcs") {
		return nil, &UsageError{errors.New("--set cannot change the source; give it as the argument")}
	}
	if err := checkInfluences(&block.Settings, format); err != nil {
		return nil, &UsageError{err}
	}
	settings, err := block.over(p, block.Inherit, schema.Position{})
	if err != nil {
		return nil, err
	}
	err = scene.planClipFiles(p, true)
	if len(scene.library.declared.made) > 0 {
		return nil, &UsageError{errors.New("--set clip_files takes files, not targets")}
	}
	e := newExport(rules.Source{Path: source, Given: true}, scene, settings)
	e.Format = format
	e.Output = "export" + format.Extension
	return e.job(), err
}

// UsageError is a mistake on the command line.
type UsageError struct{ error }
