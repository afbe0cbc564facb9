// Package rules turns targets into jobs. It is the plug-in point: the built-in rules use nothing that a
// studio's own cannot.
//
// A rule declares a block type as a struct (see package schema) and plans jobs for each target of that
// type. A job runs passes (see package engine), which is where caching comes from. Hand the rules to
// cli.Main.
package rules

import (
	"reflect"
	"slices"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/schema"
)

// Rule is a block type with its meaning.
type Rule struct {
	schema.BlockType
	plan func(*Planner, any) ([]*Job, error)
}

// Define makes a rule for the block type that T declares. plan must be quick, read no file, and depend
// only on blocks. It returns nil for a target that is only there for others to use.
func Define[T any](name, help string, plan func(p *Planner, block *T) ([]*Job, error)) Rule {
	return Rule{
		schema.BlockType{Name: name, Help: help, Struct: reflect.TypeFor[T]()},
		func(p *Planner, block any) ([]*Job, error) { return plan(p, block.(*T)) },
	}
}

// Job is work that succeeds or fails by itself, such as the export of one source.
type Job struct {
	// Outputs are the names of the files that it makes, in the package's output folder. A check has none.
	Outputs []string
	// Sources are the files that it declares.
	Sources []Source
	// CommonSources are further ones, in lists that many jobs share. None may be an output.
	CommonSources [][]Source
	// Run must read files only through its argument. It is skipped while none of them changes.
	Run func(*Run) (Result, error)
	// Detail is for commands and other rules that know this one.
	Detail any
	// Accepted says which of its warnings become notes.
	Accepted AcceptList

	// Target and Paths are filled in after planning. Paths are the outputs, relative to the workspace.
	Target schema.Label
	Paths  []string
	plan   *Plan
}

// DeclaredSources returns the Sources of some jobs, and each of their lists of CommonSources once.
func DeclaredSources(jobs ...*Job) []Source {
	var lists [][]Source
	seen := map[*Source]bool{}
	for _, job := range jobs {
		lists = append(lists, job.Sources)
		for _, list := range job.CommonSources {
			if len(list) > 0 && !seen[&list[0]] {
				seen[&list[0]] = true
				lists = append(lists, list)
			}
		}
	}
	return slices.Concat(lists...)
}

// Name returns the job's first output or, if it has none, its target and first source.
func (j *Job) Name() string {
	switch {
	case len(j.Paths) > 0:
		return j.Paths[0]
	case len(j.Sources) > 0:
		return j.Target.String() + " " + j.Sources[0].Path
	}
	return j.Target.String()
}

// Result is what a job made.
type Result struct {
	// Files has the content of each output.
	Files []engine.Blob
	// Shared holds further outputs, which Files refer to.
	Shared []SharedFile
	// Summary is one line about them.
	Summary string
	// Stats is set by an export. It is reported even if the job fails.
	Stats *Stats
	// Entries lists those of its settings that the job looked for in its source; see diag.Message.Unmatched.
	Entries []diag.Entry
}

// AcceptList holds causes of warnings, and the line that lists them. Jobs with the same line share the list.
type AcceptList struct {
	Causes []string
	At     schema.Position
}

// Stats are the figures of an exported file. Triangles, Vertices and Draws are those of LOD 0.
type Stats struct {
	Triangles int `json:"triangles"`
	Vertices  int `json:"vertices"`
	Bones     int `json:"bones"`
	Draws     int `json:"draws"`
	Bytes     int `json:"bytes"`
	// Error and WeightError are upper bounds, in metres.
	Error       float64 `json:"error"`
	WeightError float64 `json:"weight_error"`
}

// SharedFolder holds the shared files. It lies in the output folder, or beside an output from the command line.
const SharedFolder = "textures"

// SharedFile is an output that is known only once its job has run, and that other jobs may have too.
type SharedFile struct {
	// Name is the file's name in SharedFolder. It must follow from the content.
	Name    string
	Content engine.Blob
}

// Source is a file of the workspace, or an output of another job.
type Source struct {
	// Path is relative to the workspace.
	Path string
	// Job is set for an output.
	Job *Job
	// Given marks a path from the command line, which is taken as it is.
	Given bool
}

// LogicalPath returns the source's path as if outputs lay among the files of their packages.
func (s Source) LogicalPath() string {
	if s.Job != nil {
		return strings.TrimPrefix(s.Path, tree.OutputFolder+"/")
	}
	return s.Path
}
