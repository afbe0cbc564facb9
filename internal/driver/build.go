package driver

import (
	"context"
	"errors"
	"slices"

	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/internal/base/parallel"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/schema"
)

// Build brings the outputs of the targets that patterns name up to date. A job that fails does not stop
// the others, and is no error: that is for a pattern that names nothing, a bad WORKSPACE.hcl, and an interrupt.
func (s *Session) Build(ctx context.Context, patterns []schema.Pattern) (*Result, error) {
	key := s.snapshotKey(patterns)
	last := s.readSnapshot(key)
	result, changed, err := s.compare(last, patterns)
	if err != nil {
		return nil, err
	}
	out := newOutputFolder(s)
	defer out.close()
	s.deliver = out.deliver
	if last.OutputLog != out.logStamp() || last.OrphansLeft {
		out.markForReplan(result.packages)
		changed = true
		out.mayHaveLeftovers = s.writesOutputs() // the build that wrote to the output log may have been killed
	}
	sweep := changed || slices.ContainsFunc(result.packages, func(p packageBuild) bool { return p.status == packageChanged })

	executions, err := s.plan(result.packages, patterns)
	if err != nil {
		return nil, err
	}
	if len(executions) > 0 {
		for _, shared := range last.Shared {
			if shared != nil {
				s.Tree.Remember(shared.FileStates)
			}
		}
	}
	if sweep { // first, since an orphan may lie where a new output must go
		out.sweep(result, patterns)
	}
	if err := s.executeAll(ctx, executions); err != nil {
		return nil, err
	}
	parallel.For(len(result.packages), func(i int) {
		p := &result.packages[i]
		if p.analysis != nil {
			p.record()
		}
	})
	if sweep {
		out.adopt(result)
	}
	if sweep || len(executions) > 0 {
		out.sweepShared(result)
	}
	out.noteStale(result)
	if changed || slices.ContainsFunc(result.packages, func(p packageBuild) bool { return p.encoded == nil }) {
		out.close()
		s.writeSnapshot(key, last, result, out.logStamp())
	}
	s.judgeWarnings(result, patterns) // the snapshot keeps each job's own messages
	if s.store != nil {
		s.store.Written() // until then the cache keeps the last values in memory
	}
	return result, nil
}

// compare finds the packages, and what has changed in each. changed is about all that lies outside them.
func (s *Session) compare(last *snapshot, patterns []schema.Pattern) (result *Result, changed bool, err error) {
	result = &Result{fileStates: last.FileStates}
	names := last.Packages
	broken, changed := s.check(last.FileStates)
	if broken != nil || len(last.FileStates) == 0 {
		view := s.Tree.View()
		if _, err := rules.ReadConfig(view); err != nil {
			return nil, false, err
		}
		names, err = s.Workspace.Expand(view, patterns)
		if err != nil {
			return nil, false, err
		}
		result.fileStates, _ = view.FileStates()
		changed = true
	}
	brokenSearch, renewed := s.check(last.Searched)
	if brokenSearch != nil {
		last.Searched = nil
	}
	shared, sharedRenewed := s.checkShared(last.Shared)
	result.packages = make([]packageBuild, len(names))
	parallel.With(len(names), func(scratch *[]tree.FileState, i int) {
		p := &result.packages[i]
		p.name = names[i]
		if index, known := slices.BinarySearch(last.Packages, p.name); known {
			p.encoded = last.Encoded[index]
			p.check(s, shared, brokenSearch == nil, scratch)
		}
	})
	return result, changed || renewed || sharedRenewed, nil
}

// plan returns the jobs that must run.
func (s *Session) plan(packages []packageBuild, patterns []schema.Pattern) (executions []*execution, err error) {
	var toPlan []*packageBuild
	for i := range packages {
		if packages[i].needsPlan() {
			toPlan = append(toPlan, &packages[i])
		}
	}
	jobs := make([][]*rules.Job, len(toPlan))
	parallel.For(len(toPlan), func(i int) { jobs[i] = toPlan[i].plan(s, patterns) })
	for i, p := range toPlan {
		err = errors.Join(err, p.usage)
		p.running = make([]*execution, len(jobs[i]))
		for j, job := range jobs[i] {
			if job != nil {
				p.running[j] = s.executionOf(job)
				executions = append(executions, p.running[j])
			}
		}
	}
	for job, x := range s.executions {
		x.requested = slices.ContainsFunc(patterns, func(p schema.Pattern) bool { return p.Matches(job.Target) })
	}
	return executions, err
}
