package driver

import (
	"errors"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/internal/base/safefile"
	"github.com/rigbuild/rigbuild/schema"
)

// knownOutputs returns all that the packages are known to make, from the snapshot or from their plans.
func knownOutputs(packages []packageBuild) map[string]bool {
	known := map[string]bool{}
	for i := range packages {
		maps.Copy(known, packages[i].outputs)
		for _, job := range packages[i].load().Jobs {
			for _, name := range job.Outputs {
				known[name] = true
			}
		}
	}
	return known
}

// markForReplan marks each package for which another build has written an output that the snapshot does not list.
func (o *outputFolder) markForReplan(packages []packageBuild) {
	known := knownOutputs(packages) // after this, no package is quiet
	for _, e := range o.entries() {
		p := findPackage(packages, e.Package)
		if p != nil && p.status == packageSame && !e.Shared && !known[e.Path] {
			p.status = packageReplan
		}
	}
}

func findPackage(packages []packageBuild, name string) *packageBuild {
	i := sort.Search(len(packages), func(i int) bool { return packages[i].name >= name })
	if i == len(packages) || packages[i].name != name {
		return nil
	}
	return &packages[i]
}

// newestOf returns the last entry for each path. Its package owns the file: an output may pass from one to another.
func newestOf(entries []entry) map[string]entry {
	newest := make(map[string]entry, len(entries))
	for _, e := range entries {
		newest[e.Path] = e
	}
	return newest
}

// sweep removes the outputs that the patterns' packages no longer make.
func (o *outputFolder) sweep(result *Result, patterns []schema.Pattern) {
	known := knownOutputs(result.packages)
	newest := newestOf(o.entries())
	orphans := slices.DeleteFunc(slices.Clone(o.entries()), func(e entry) bool {
		if known[e.Path] || e.Shared {
			return true
		}
		owner := newest[e.Path].Package
		if p := findPackage(result.packages, owner); p != nil {
			return p.outputs == nil
		}
		return !slices.ContainsFunc(patterns, func(pattern schema.Pattern) bool { return pattern.Below && pattern.Covers(owner) })
	})
	o.removeOrphans(result, o.withoutRenamed(orphans))
}

// removeOrphans only reports them in a check.
func (o *outputFolder) removeOrphans(result *Result, orphans []entry) {
	if o.writesOutputs() {
		removed, messages := o.remove(orphans)
		result.Removed = append(result.Removed, removed...)
		result.Messages = append(result.Messages, messages...)
		return
	}
	for _, e := range orphans {
		if o.Check && o.stillOurs(e) {
			result.Messages = append(result.Messages, *stale(e.Path, "no target makes this output any more"))
		}
	}
}

// withoutRenamed leaves out each orphan whose path, where case is ignored, leads to a later output.
func (o *outputFolder) withoutRenamed(orphans []entry) []entry {
	if len(orphans) == 0 {
		return nil
	}
	spelling := map[string]string{}
	for _, e := range o.entries() {
		spelling[strings.ToLower(e.Path)] = e.Path
	}
	return slices.DeleteFunc(orphans, func(e entry) bool {
		later := spelling[strings.ToLower(e.Path)]
		return later != e.Path && o.Tree.Metadata(later) != 0 && o.Tree.Metadata(later) == o.Tree.Metadata(e.Path)
	})
}

// adopt adds to the output log the outputs that were already right, and so were not written.
func (o *outputFolder) adopt(result *Result) {
	if !o.writesOutputs() {
		return
	}
	newest := newestOf(o.entries())
	for pkg, job := range result.records {
		outcome := &job.Outcome
		for _, file := range pkg.fileStatesOf(job) {
			if outcome.State != UpToDate || !slices.Contains(outcome.Outputs, file.Path) {
				continue
			}
			e := outcome.entryOf(file)
			e.Linked = newest[file.Path].Linked
			if newest[e.Path] != e && !o.mayBeSource(e, pkg.allStatesOf(job)) {
				_ = o.add(e) // without an output log, the file merely outlives its target
				newest[e.Path] = e
			}
		}
	}
}

// stillOurs reports whether a file is as we wrote it. One that the user has replaced is theirs, and so is
// a copy that a later link leads to.
func (o *outputFolder) stillOurs(e entry) bool {
	if !e.Linked && o.leadsAmongSources(e.Path) {
		return false
	}
	_, digest, err := o.Tree.View().Read(e.Path)
	return err == nil && digest == e.Digest
}

func (o *outputFolder) remove(entries []entry) (removed []string, messages []diag.Message) {
	for _, e := range entries {
		found := false
		err := safefile.Remove(o.Tree.Abs(e.Path), func(*safefile.Existing) error {
			found = o.stillOurs(e)
			if !found {
				return safefile.Foreign()
			}
			return nil
		})
		if !found {
			o.drop(e)
			continue
		}
		if err != nil {
			if diag.From(err).Cause == safefile.CauseReadOnly {
				err = errors.New("it is read-only")
			}
			messages = append(messages, diag.Message{
				Level: diag.Warning,
				Cause: causeStale,
				File:  e.Path,
				Text:  "the output is no longer wanted, but cannot be removed: " + err.Error(),
				Fix:   "remove it yourself",
			})
			continue
		}
		o.drop(e)
		removed = append(removed, e.Path)
		for dir := path.Dir(e.Path); dir != tree.OutputFolder && safefile.RemoveIfEmpty(o.Tree.Abs(dir)); {
			dir = path.Dir(dir)
		}
	}
	return removed, messages
}

// Clean removes every output that rigbuild wrote and that is still as it wrote it.
func (s *Session) Clean() *Result {
	out := newOutputFolder(s)
	result := new(Result)
	result.Removed, result.Messages = out.remove(out.entries())
	out.close()
	if len(result.Messages) == 0 {
		out.erase()
		safefile.RemoveIfEmpty(s.Tree.Abs(tree.OutputFolder))
	}
	return result
}
