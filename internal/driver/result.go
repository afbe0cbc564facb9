package driver

import (
	"iter"
	"slices"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/schema"
)

// State says how a job ended.
type State string

// The states. A job starts as UpToDate, and stays so if it succeeds and no output has to be written.
const (
	UpToDate   State = "up to date"
	Built      State = "built" // an output was written
	WouldBuild State = "would build"
	Failed     State = "failed"
)

// Outcome is how a job, or a target or package that came to no jobs, ended.
type Outcome struct {
	Target schema.Label `json:"target"`
	// Name is the first output, if there is one.
	Name     string         `json:"name"`
	State    State          `json:"state"`
	Summary  string         `json:"summary,omitempty"`
	Stats    *rules.Stats   `json:"stats,omitempty"`
	Outputs  []string       `json:"outputs,omitempty"`
	Messages []diag.Message `json:"messages,omitempty"`
	// Accepted is the job's, and Entries its result's. Warnings that depend on other jobs are judged by them.
	Accepted rules.AcceptList `json:"-"`
	Entries  []diag.Entry     `json:"-"`
	// SharedOutputs counts the shared files, which end Outputs.
	SharedOutputs int `json:"-"`
	// FileStates is all that the job read, as Session.Run returns it. A build stores these once
	// for each package instead: see Result.Reads.
	FileStates []tree.FileState `json:"-" key:"-"`
}

// Fail marks the job as failed, and adds the messages of an error.
func (o *Outcome) Fail(err error) {
	o.State = Failed
	o.Messages = diag.Distinct(slices.Concat(o.Messages, diag.All(err)))
}

// Result is how a build ended.
type Result struct {
	// Removed lists the outputs of targets that no longer exist.
	Removed []string
	// Messages are about such outputs that are still there, and about accepted causes that no message has.
	Messages []diag.Message

	// fileStates decide which packages there are.
	fileStates []tree.FileState
	packages   []packageBuild
}

// Outcomes yields each job, by package and then in the order of its BUILD file.
func (r *Result) Outcomes(yield func(*Outcome) bool) {
	for p := range r.packages {
		r.packages[p].load()
	}
	r.Notable(yield)
}

// Notable is Outcomes, but may leave out jobs that are up to date and have no message. That is much faster.
func (r *Result) Notable(yield func(*Outcome) bool) {
	for p := range r.packages {
		for i := range r.packages[p].Jobs {
			if !yield(&r.packages[p].Jobs[i].Outcome) {
				return
			}
		}
	}
}

// Jobs counts the outcomes.
func (r *Result) Jobs() (count int) {
	for p := range r.packages {
		count += r.packages[p].quietJobs + len(r.packages[p].Jobs)
	}
	return count
}

// Reads yields each job with the files and folders that it read or wrote, but for those of SharedReads.
func (r *Result) Reads() iter.Seq2[*Outcome, []tree.FileState] {
	return func(yield func(*Outcome, []tree.FileState) bool) {
		for pkg, job := range r.records {
			if !yield(&job.Outcome, pkg.fileStatesOf(job)) {
				return
			}
		}
	}
}

// SharedReads lists, each once, the files and folders that many jobs depend on together.
func (r *Result) SharedReads() (states []tree.FileState) {
	for _, shared := range sharedBy(r.packages) {
		states = append(states, shared.FileStates...)
	}
	return states
}

// records yields each job with its package.
func (r *Result) records(yield func(*packageBuild, *jobRecord) bool) {
	for p := range r.packages {
		pkg := r.packages[p].load()
		for i := range pkg.Jobs {
			if !yield(pkg, &pkg.Jobs[i]) {
				return
			}
		}
	}
}
