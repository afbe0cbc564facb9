// Package query answers questions about planned targets: what they need, and what needs them.
package query

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/internal/driver"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/rules/builtin"
	"github.com/rigbuild/rigbuild/schema"
)

// Target describes a target. Its paths are relative to the workspace.
type Target struct {
	Label   schema.Label   `json:"label"`
	Type    string         `json:"type"`
	Deps    []schema.Label `json:"deps"`
	Sources []string       `json:"sources"`
	Outputs []string       `json:"outputs"`
}

// Describe gives each target with the sources that it declares.
func Describe(plans []*rules.Plan) []Target {
	targets := make([]Target, len(plans))
	for i, plan := range plans {
		targets[i] = describe(plan, plan.Jobs, nil)
	}
	return targets
}

func describe(plan *rules.Plan, jobs []*rules.Job, read reads) Target {
	t := Target{
		Label:   plan.Target.Label,
		Type:    plan.Target.Type,
		Deps:    append([]schema.Label{}, plan.Deps...),
		Sources: []string{},
		Outputs: []string{},
	}
	for _, job := range jobs {
		t.Outputs = append(t.Outputs, job.Paths...)
		for _, file := range driver.FilesRead(read[job].FileStates) {
			t.Sources = append(t.Sources, norm.NFC.String(file.Path))
		}
	}
	for _, source := range rules.DeclaredSources(jobs...) {
		t.Sources = append(t.Sources, source.Path)
	}
	slices.Sort(t.Sources)
	t.Sources = slices.Compact(t.Sources)
	return t
}

// WithDeps adds all that the targets refer to, directly or not, and sorts them by label.
func WithDeps(w *rules.Workspace, plans []*rules.Plan) []*rules.Plan {
	found := map[schema.Label]*rules.Plan{}
	for pending := slices.Clone(plans); len(pending) > 0; pending = pending[1:] {
		plan := pending[0]
		if found[plan.Target.Label] != nil {
			continue
		}
		found[plan.Target.Label] = plan
		for _, label := range plan.Deps {
			if target := w.Package(label.Package).Target(label.Name); target != nil {
				pending = append(pending, w.Plan(target))
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *rules.Plan) int {
		return strings.Compare(a.Target.Label.String(), b.Target.Label.String())
	})
}

// reads holds what jobs were seen to read.
type reads map[*rules.Job]driver.Outcome

// discover runs exports through the cache, since only that shows which files a source refers to. It
// starts no converter: those, and the exports of what they make, count with the sources that they declare.
func discover(ctx context.Context, s *driver.Session, jobs []*rules.Job) (reads, []diag.Message, error) {
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(job *rules.Job) bool {
		_, isExport := job.Detail.(*builtin.Export)
		return !isExport || slices.ContainsFunc(job.Sources, func(source rules.Source) bool { return source.Job != nil })
	})
	trials, err := s.Run(ctx, jobs...)
	read := make(reads, len(trials))
	var warnings diag.Log
	for i, trial := range trials {
		read[jobs[i]] = trial
		if trial.State == driver.Failed {
			warnings.Warnf("export fails", "%s fails to build, so it may read more files than could be seen", trial.Name).
				Fixf("build %s to see why", trial.Target)
		}
	}
	return read, warnings.Messages, err
}

func jobsOf(plans []*rules.Plan) (jobs []*rules.Job) {
	for _, plan := range plans {
		jobs = append(jobs, plan.Jobs...)
	}
	return jobs
}

// Sources is Describe with the files that the sources refer to.
func Sources(ctx context.Context, s *driver.Session, plans []*rules.Plan) ([]Target, []diag.Message, error) {
	read, warnings, err := discover(ctx, s, jobsOf(plans))
	targets := make([]Target, len(plans))
	for i, plan := range plans {
		targets[i] = describe(plan, plan.Jobs, read)
	}
	return targets, warnings, err
}

// Change is what has been, or may be, edited.
type Change struct {
	// Paths are files and folders of the workspace. They need not exist.
	Paths   []string
	Targets []*rules.Plan
}

// Affected returns the targets that a change may rebuild, each with only the outputs that it reaches.
func Affected(ctx context.Context, s *driver.Session, plans []*rules.Plan, change Change) ([]Target, []diag.Message, error) {
	r := newReach(s, change)
	var warnings []diag.Message
	if len(change.Paths) > 0 {
		var err error
		unreached := slices.DeleteFunc(jobsOf(WithDeps(s.Workspace, plans)), r.job)
		r.read, warnings, err = discover(ctx, s, unreached)
		if err != nil {
			return nil, nil, err
		}
	}
	targets := []Target{}
	for _, plan := range plans {
		jobs := slices.DeleteFunc(slices.Clone(plan.Jobs), func(job *rules.Job) bool { return !r.job(job) })
		if len(jobs) > 0 {
			targets = append(targets, describe(plan, jobs, r.read))
		}
	}
	return targets, warnings, nil
}

// reach decides what a change reaches.
type reach struct {
	workspace *rules.Workspace
	read      reads
	paths     map[string]bool
	// emptied holds the folders that changed paths are gone from. Nothing tells any more who used those,
	// so whatever looks into such a folder counts.
	emptied map[string]bool
	// targets holds those that were named, and the answer for each that has been looked at.
	targets map[schema.Label]bool
}

func newReach(s *driver.Session, change Change) *reach {
	r := &reach{workspace: s.Workspace, paths: map[string]bool{}, emptied: map[string]bool{}, targets: map[schema.Label]bool{}}
	view := s.Tree.View()
	for _, name := range change.Paths {
		r.paths[norm.NFC.String(name)] = true
		for ; name != path.Dir(name); name = path.Dir(name) {
			if _, err := view.Find(name); err == nil {
				break
			}
			r.emptied[norm.NFC.String(path.Dir(name))] = true
		}
	}
	for _, plan := range change.Targets {
		r.targets[plan.Target.Label] = true
	}
	return r
}

// file reports whether a file, or a folder above it, was named.
func (r *reach) file(name string) bool {
	for name = norm.NFC.String(name); !r.paths[name]; name = path.Dir(name) {
		if name == path.Dir(name) {
			return false
		}
	}
	return true
}

func (r *reach) fileState(state tree.FileState) bool {
	if state.Folder {
		return r.emptied[norm.NFC.String(state.Path)]
	}
	return r.file(state.Path)
}

// target reports whether the change reaches how a target is planned.
func (r *reach) target(label schema.Label) bool {
	reached, known := r.targets[label]
	if !known {
		plan := r.workspace.Plan(r.workspace.Package(label.Package).Target(label.Name))
		states, _ := plan.Files.FileStates()
		reached = r.file(schema.WorkspaceFile) || slices.ContainsFunc(states, r.fileState) || slices.ContainsFunc(plan.Deps, r.target)
		r.targets[label] = reached
	}
	return reached
}

func (r *reach) job(job *rules.Job) bool {
	return r.target(job.Target) || slices.ContainsFunc(r.read[job].FileStates, r.fileState) ||
		slices.ContainsFunc(rules.DeclaredSources(job), func(source rules.Source) bool {
			return r.file(source.Path) || source.Job != nil && r.job(source.Job)
		})
}
