package build

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"sort"
	"strings"
	"syscall"

	"github.com/rigbuild/rigbuild/cache"
	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/internal/atomicfile"
	"github.com/rigbuild/rigbuild/schema"
)

// outputFolder puts outputs in place, and takes away those that no target makes any more.
type outputFolder struct {
	*Session
	ledger
}

func newOutputFolder(s *Session) *outputFolder {
	return &outputFolder{s, ledger{dir: s.Tree.Abs(path.Join(tree.OutputFolder, ledgerFolder))}}
}

func stale(name, text string) *diag.Message {
	m := diag.Errorf("stale output", "%s", text).Fixf("build again, and check the result in")
	m.File = name
	return m
}

// deliver leaves a file that is already right alone, so that its time does not change.
func (o *outputFolder) deliver(x *execution, t *engine.Task, files []engine.Blob) (err error) {
	for i, name := range x.Outputs {
		look, digest := o.Tree.View(), files[i].Digest()
		present, _, _, _ := look.Digest(name) // one that cannot be read is not the same
		switch {
		case present == digest:
			x.files.Include(look)
		case o.Check:
			err = errors.Join(err, stale(name, "the output is missing, or is not what its sources give"))
		case o.Engine.DryRun:
			x.State = WouldBuild
		default:
			data, err := files[i].Load(t)
			if err != nil {
				return err
			}
			// The ledger hears of it first, so that a kill leaves no file that it does not know.
			if err := o.add(entry{x.Target.Package, name, digest}); err != nil {
				return cannotWrite(name, err)
			}
			if err := WriteOutput(o.Tree.Abs(name), *data, present != cache.Digest{}); err != nil {
				return engine.At(name, err)
			}
			x.State = Built
			x.files.Record(tree.Fact{Path: name, Digest: digest})
		}
	}
	return err
}

// WriteOutput replaces a file whole. One that mayExist and is read-only, as in Perforce, is left alone.
func WriteOutput(name string, data []byte, mayExist bool) error {
	if mayExist {
		if info, err := os.Stat(name); err == nil && info.Mode().Perm()&0o200 == 0 {
			return diag.Errorf("read-only output", "the output is read-only, and was left alone").Fixf("check it out for editing, or make it writable")
		}
	}
	if err := atomicfile.Write(name, data); err != nil {
		return cannotWrite("", err)
	}
	return nil
}

func cannotWrite(name string, err error) error {
	if cause, ok := errors.AsType[syscall.Errno](err); ok { // without the path of the temporary file
		err = cause
	}
	m := diag.Errorf("cannot write", "the output cannot be written: %v", err).Fixf("check the folder's permissions and free space, and that no program holds the file open")
	m.File = name
	return m
}

// noteStale tells each failed job that what it wrote before is still there.
func (o *outputFolder) noteStale(result *Result) {
	for outcome := range result.Outcomes {
		if outcome.State != Failed || o.Check {
			continue
		}
		names := outcome.Outputs
		if len(names) == 0 { // it could not be planned, so what it would write is unknown
			if slices.ContainsFunc(o.entries(), func(e entry) bool { return e.Package == outcome.Target.Package }) {
				outcome.Messages = append(outcome.Messages, diag.Message{Cause: "stale output", Text: "any earlier outputs of " + outcome.Name + " are kept, and are stale"})
			}
		}
		for _, name := range names {
			if o.Tree.Metadata(name) != 0 {
				outcome.Messages = append(outcome.Messages, diag.Message{Cause: "stale output", File: name, Text: "the last good output is kept, and is stale"})
			}
		}
	}
}

// doubt has each package planned again in which another build has written something that the snapshot does not know.
func (o *outputFolder) doubt(packages []packageBuild) {
	known := map[string]bool{}
	for i := range packages {
		for _, job := range packages[i].Jobs {
			for _, name := range job.Outputs {
				known[name] = true
			}
		}
	}
	for _, e := range o.entries() {
		if p := findPackage(packages, e.Package); p != nil && !known[e.Path] {
			p.doubted = true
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

// sweep removes the outputs that the patterns' packages no longer make, and enters any that were found in place.
func (o *outputFolder) sweep(result *Result, patterns []schema.Pattern) {
	current := map[string]bool{}
	for i := range result.packages {
		maps.Copy(current, result.packages[i].outputs)
	}
	var orphans []entry
	listed := map[entry]bool{}
	for _, e := range o.entries() {
		listed[e] = true
		p := findPackage(result.packages, e.Package)
		gone := p == nil && slices.ContainsFunc(patterns, func(pattern schema.Pattern) bool { return pattern.Below && pattern.Covers(e.Package) })
		if (gone || p != nil && p.outputs != nil) && !current[e.Path] {
			orphans = append(orphans, e)
		}
	}
	if o.Check || o.Engine.DryRun {
		for _, e := range orphans {
			if o.Check && o.stillOurs(e) {
				result.Messages = append(result.Messages, *stale(e.Path, "no target makes this output any more"))
			}
		}
		return
	}
	for outcome, facts := range result.Reads() {
		for _, fact := range facts {
			if e := (entry{outcome.Target.Package, fact.Path, fact.Digest}); outcome.State == UpToDate && !listed[e] && slices.Contains(outcome.Outputs, fact.Path) {
				_ = o.add(e) // without a ledger, the file merely outlives its target
			}
		}
	}
	// On Windows, a new output may be an orphan's own file under a name that differs only in case.
	folded := map[string]string{}
	if len(orphans) > 0 {
		for name := range current {
			folded[strings.ToLower(name)] = name
		}
	}
	orphans = slices.DeleteFunc(orphans, func(e entry) bool {
		twin, ok := folded[strings.ToLower(e.Path)]
		if ok && o.Tree.Metadata(twin) == o.Tree.Metadata(e.Path) {
			o.drop(e)
			return atomicfile.Rename(o.Tree.Abs(e.Path), o.Tree.Abs(twin)) == nil
		}
		return false
	})
	result.Removed, result.Messages = o.remove(orphans)
}

// stillOurs reports whether a file is as we wrote it. One that the user has replaced is theirs.
func (o *outputFolder) stillOurs(e entry) bool {
	_, digest, err := o.Tree.View().Read(e.Path)
	return err == nil && digest == e.Digest
}

func (o *outputFolder) remove(entries []entry) (removed []string, messages []diag.Message) {
	for _, e := range entries {
		if !o.stillOurs(e) {
			o.drop(e)
			continue
		}
		name := o.Tree.Abs(e.Path)
		info, err := os.Stat(name)
		if err == nil && info.Mode().Perm()&0o200 == 0 {
			err = errors.New("it is read-only")
		}
		if err == nil {
			err = os.Remove(name)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			messages = append(messages, diag.Message{Level: diag.Warning, Cause: "stale output", File: e.Path, Text: "the output is no longer wanted, but cannot be removed: " + err.Error(), Fix: "remove it yourself"})
			continue
		}
		o.drop(e)
		removed = append(removed, e.Path)
		for dir := path.Dir(e.Path); dir != tree.OutputFolder && os.Remove(o.Tree.Abs(dir)) == nil; { // only while they are empty
			dir = path.Dir(dir)
		}
	}
	return removed, messages
}

// Clean removes every output that rigbuild wrote and that is still as it wrote it.
func (s *Session) Clean() *Result {
	out, result := newOutputFolder(s), new(Result)
	result.Removed, result.Messages = out.remove(out.entries())
	out.close()
	if len(result.Messages) == 0 {
		_ = os.RemoveAll(out.dir)
		_ = os.Remove(s.Tree.Abs(tree.OutputFolder)) // fails, as it should, if the user keeps files there
	}
	return result
}
