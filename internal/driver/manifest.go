package driver

import (
	"slices"
	"strings"

	"github.com/rigbuild/rigbuild/cache"
	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/schema"
)

// Manifest says what each output is, and what it was made from.
type Manifest struct {
	Outputs []ManifestOutput `json:"outputs"`
}

// ManifestFile is a file with the BLAKE3 hash of its bytes.
type ManifestFile struct {
	Path   string       `json:"path"`
	Digest cache.Digest `json:"blake3"`
}

// ManifestOutput is one output. Its sources include the files that they refer to, and the outputs of other targets.
type ManifestOutput struct {
	ManifestFile
	Target  schema.Label   `json:"target"`
	Sources []ManifestFile `json:"sources"`
}

// Manifest lists the outputs of the jobs that succeeded.
func (r *Result) Manifest() Manifest {
	m := Manifest{Outputs: []ManifestOutput{}}
	listed := map[string]bool{} // a shared file is listed once, with its first job
	for pkg, job := range r.records {
		outcome := &job.Outcome
		sources := []ManifestFile{}
		first := len(m.Outputs)
		for _, file := range FilesRead(pkg.allStatesOf(job)) {
			if !slices.Contains(outcome.Outputs, file.Path) {
				sources = append(sources, file)
			} else if outcome.State != Failed && !listed[file.Path] {
				listed[file.Path] = true
				m.Outputs = append(m.Outputs, ManifestOutput{ManifestFile: file, Target: outcome.Target})
			}
		}
		for i := range m.Outputs[first:] {
			m.Outputs[first+i].Sources = sources
		}
	}
	return m
}

// FilesRead picks the files that were there from some file states, and sorts them.
func FilesRead(states []tree.FileState) (files []ManifestFile) {
	for _, file := range states {
		if !file.Folder && file.Digest != (cache.Digest{}) {
			files = append(files, ManifestFile{file.Path, file.Digest})
		}
	}
	slices.SortFunc(files, func(a, b ManifestFile) int { return strings.Compare(a.Path, b.Path) })
	return files
}
