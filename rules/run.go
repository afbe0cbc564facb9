package rules

import (
	"errors"
	"path"
	"slices"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/internal/base/parallel"
)

// Run is the context of a running job.
type Run struct {
	*engine.Task
	// Files records what the job reads.
	Files *tree.View
	// Await runs another job if it has not run yet, and returns its outputs.
	Await func(*Job) ([]engine.Blob, error)
	// SharedFilesOf returns those of a job for which Await has succeeded.
	SharedFilesOf func(*Job) []SharedFile
	// Volatile is to be set by a job that depends on more than files, so that it is never skipped. Its
	// steps are cached all the same.
	Volatile bool
	// Placeholders keeps labels, paths and lines out of the keys of the job's steps.
	Placeholders Placeholders
}

// WithOwnFiles returns a context for a part of the job whose files are recorded apart. The caller must include them in r.Files.
func (r *Run) WithOwnFiles(t *engine.Task) *Run {
	return &Run{Task: t, Files: r.Files.View(), Await: r.Await, SharedFilesOf: r.SharedFilesOf}
}

// Open returns a source as the input of a step.
func (r *Run) Open(source Source) (engine.File, error) {
	if source.Job != nil {
		r.Files.Include(source.Job.plan.Files)
		outputs, err := r.Await(source.Job)
		if err != nil {
			return engine.File{}, err
		}
		content := outputs[slices.Index(source.Job.Paths, source.Path)]
		resolver := siblings{paths: slices.Clip(source.Job.Paths), outputs: slices.Clip(outputs), dir: path.Dir(source.Path)}
		for _, file := range r.SharedFilesOf(source.Job) {
			resolver.paths = append(resolver.paths, path.Join(tree.OutputFolder, SharedFolder, file.Name))
			resolver.outputs = append(resolver.outputs, file.Content)
		}
		return engine.NewFile(r.Task, source.Path, content, resolver), nil
	}
	name := source.Path
	var err error
	if !source.Given {
		name, err = r.Files.Find(name)
	}
	var file engine.File
	if err == nil {
		file, err = engine.Open(r.Files, name)
	}
	return file, engine.At(source.Path, err)
}

// OpenAll opens several sources at once, and reports every one that fails.
func (r *Run) OpenAll(sources []Source) ([]engine.File, error) {
	files := make([]engine.File, len(sources))
	errs := make([]error, len(sources))
	parallel.For(len(sources), func(i int) { files[i], errs[i] = r.Open(sources[i]) })
	return files, errors.Join(errs...)
}

// siblings lets an output refer to the other outputs of its job, as a .gltf does to its .bin.
type siblings struct {
	paths   []string
	outputs []engine.Blob
	dir     string
}

func (s siblings) Answer(q engine.DepQuery) (engine.Blob, error) {
	if q.Kind == engine.DepFile {
		if i := slices.Index(s.paths, path.Join(s.dir, q.Path)); i >= 0 {
			return s.outputs[i], nil
		}
		return engine.Blob{}, diag.Errorf(diag.CauseMissing, "the converter has no such output").Fixf("add it to the command's outs")
	}
	var names []string
	if name := path.Base(q.Path); q.Kind == engine.DepSuffix && slices.Contains(s.paths, path.Join(s.dir, name)) {
		names = []string{name}
	}
	return engine.NameList(names), nil
}
