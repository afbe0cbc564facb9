package driver

import (
	"errors"
	"slices"

	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/internal/base/flat"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/schema"
)

// packageBuild follows one package through a build.
type packageBuild struct {
	name string
	// encoded is the package in the last snapshot, and nil once it must be encoded again.
	encoded []byte
	packageState
	// shared holds the folders that its own globs and those of the packages that it uses have listed.
	shared []*tree.SharedStates
	// jobShared holds the shared states that its jobs have read, as far as they still hold.
	jobShared sharedTable
	status    packageStatus
	// quietJobs counts the jobs of a packageQuiet, whose Jobs is empty. It is 0 for any other.
	quietJobs int
	// quietAccepted holds the lists of those jobs.
	quietAccepted []rules.AcceptList

	// The rest is set by plan. running has an entry for each of Jobs, which is nil for one that is skipped.
	analysis []tree.FileState
	running  []*execution
	// outputs holds those of all its targets, asked for or not; nil if some could not be planned.
	outputs map[string]bool
	// usage is the fault of a pattern that names nothing.
	usage error
}

// check compares the package with the last build, and sets its status and those of its jobs. A quiet
// package is decoded only into scratch, so most of a large workspace costs no memory.
func (p *packageBuild) check(s *Session, holding sharedTable, searchHolds bool, scratch *[]tree.FileState) {
	clear(*scratch)
	head := packageHead{FileStates: (*scratch)[:0]}
	_, err := flat.Decode(p.encoded, &head)
	*scratch = head.FileStates
	if err != nil {
		p.encoded = nil
		return
	}
	broken, renewed := s.check(head.FileStates)
	shared, sharedHold := holding.find(head.Shared)
	p.shared = shared
	p.jobShared = holding.only(head.JobShared)
	if head.QuietJobs > 0 && sharedHold && p.jobShared.hasAll(head.JobShared) && broken == nil && !renewed && !s.Remote.Upload {
		p.status = packageQuiet
		p.quietJobs = head.QuietJobs
		p.quietAccepted = head.Accepted
		return
	}
	head.FileStates = slices.Clone(head.FileStates)
	if !p.decode(&head) {
		p.encoded = nil
		return
	}
	analysisHolds := sharedHold && (broken == nil || !slices.Contains(broken[:p.Analysis], true))
	unplanned := false
	for i := range p.Jobs {
		job := &p.Jobs[i]
		searchChanged := job.Status == jobSkippableAfterSearch && !searchHolds
		if job.Status == jobUnplanned {
			unplanned = true
		} else if s.Remote.Upload || searchChanged || anyMarked(broken, job.FileIndices) || !p.jobShared.hasAll(job.Shared) {
			job.Status = jobMustRun
		}
	}
	if analysisHolds && !unplanned {
		p.status = packageSame
	}
	if renewed {
		p.encoded = nil
	}
}

func (p *packageBuild) decode(head *packageHead) bool {
	p.FileStates = head.FileStates
	if _, err := flat.Decode(head.Jobs, &p.packageJobs); err != nil || !p.consistent() {
		p.packageState = packageState{}
		return false
	}
	return true
}

// load decodes the jobs of a quiet package.
func (p *packageBuild) load() *packageBuild {
	if p.status != packageQuiet {
		return p
	}
	head := new(packageHead)
	_, _ = flat.Decode(p.encoded, head) // check has done so before
	p.status = packageSame
	p.quietJobs = 0
	p.decode(head)
	return p
}

func (p *packageBuild) needsPlan() bool {
	if p.status == packageChanged || p.status == packageReplan {
		return true
	}
	return slices.ContainsFunc(p.Jobs, func(job jobRecord) bool { return !job.Status.skippable() })
}

// plan parses and plans the package. It returns an entry for each of p.Jobs, which is nil unless that job must run.
func (p *packageBuild) plan(s *Session, patterns []schema.Pattern) []*rules.Job {
	s.Tree.Remember(p.load().FileStates)
	pkg := s.Workspace.Package(p.name)
	wanted, err := pkg.Select(patterns)
	if err != nil {
		p.usage = err
		return nil
	}
	plans := p.planTargets(s, pkg)
	return p.listJobs(s, pkg, wanted, rules.Collisions(plans))
}

// planTargets plans all the package's targets, since any two may collide, and notes what they read and write.
func (p *packageBuild) planTargets(s *Session, pkg *rules.Package) []*rules.Plan {
	seen := s.Tree.View()
	seen.Include(pkg.Files)
	plans := make([]*rules.Plan, len(pkg.Targets))
	p.outputs = map[string]bool{}
	complete := pkg.Err == nil
	for i, target := range pkg.Targets {
		plans[i] = s.Workspace.Plan(target)
		seen.Include(plans[i].Files)
		complete = complete && plans[i].Err == nil
		for _, job := range plans[i].Jobs {
			for _, output := range job.Paths {
				p.outputs[output] = true
			}
		}
	}
	if !complete {
		p.outputs = nil
	}
	// A file may have been saved between the check and the load.
	lastShared := idsOf(p.shared)
	p.analysis, p.shared, _ = seen.SplitStates()
	sameDigest := func(a, b tree.FileState) bool { return a.Digest == b.Digest }
	if !slices.Equal(idsOf(p.shared), lastShared) || !slices.EqualFunc(p.analysis, p.FileStates[:p.Analysis], sameDigest) {
		p.status = packageChanged
	}
	return plans
}

// listJobs makes p.Jobs anew for the wanted targets, and keeps the records of the jobs that are skipped.
func (p *packageBuild) listJobs(
	s *Session, pkg *rules.Package, wanted []*schema.Target, collisions map[*rules.Job]error,
) (toRun []*rules.Job) {
	last := p.Jobs
	p.Jobs = make([]jobRecord, 0, len(p.outputs))
	p.encoded = nil
	add := func(record jobRecord, job *rules.Job) {
		p.Jobs = append(p.Jobs, record)
		toRun = append(toRun, job)
	}
	fail := func(target schema.Label, name string, outputs []string, err error) {
		outcome := Outcome{Target: target, Name: name, Outputs: outputs}
		outcome.Fail(err)
		add(jobRecord{Outcome: outcome, Status: jobUnplanned}, nil)
	}
	label := schema.Label{Package: p.name, Name: schema.All}
	if pkg.Err != nil {
		errs := []error{pkg.Err}
		for _, target := range pkg.Targets {
			errs = append(errs, target.Err)
		}
		fail(label, label.String(), nil, errors.Join(errs...))
		return toRun
	}
	for _, target := range wanted {
		plan := s.Workspace.Plan(target)
		if plan.Err != nil {
			fail(target.Label, target.Label.String(), nil, plan.Err)
		}
		for _, job := range plan.Jobs {
			i := len(p.Jobs)
			switch {
			case collisions[job] != nil:
				fail(target.Label, job.Name(), job.Paths, collisions[job])
			case p.status != packageChanged && i < len(last) && last[i].Status.skippable():
				add(last[i], nil)
			default:
				add(jobRecord{}, job)
			}
		}
	}
	if len(pkg.Warnings) > 0 {
		outcome := Outcome{Target: label, Name: label.String(), State: UpToDate, Messages: pkg.Warnings}
		add(jobRecord{Outcome: outcome, Status: jobSkippable}, nil)
	}
	return toRun
}

// record updates the package's records from the jobs that have run.
func (p *packageBuild) record() {
	var table fileTable
	table.add(p.analysis...)
	p.Analysis = len(table.states)
	var shared sharedTable
	for i, x := range p.running {
		job := &p.Jobs[i]
		if x == nil {
			job.FileIndices = table.add(p.fileStatesOf(job)...)
			kept, _ := p.jobShared.find(job.Shared) // or the job would have run
			shared.add(kept...)
			continue
		}
		states, read, searched := x.files.SplitStates()
		*job = jobRecord{Outcome: x.Outcome, FileIndices: table.add(states...), Shared: idsOf(read), Status: x.nextStatus(searched)}
		shared.add(read...)
	}
	p.jobShared = shared
	p.FileStates = table.states
}

// encode leaves every job that succeeded as up to date, which is what it will be if it is skipped.
func (p *packageBuild) encode() []byte {
	if p.encoded == nil {
		head := packageHead{FileStates: p.FileStates, Shared: idsOf(p.shared), QuietJobs: len(p.Jobs), Accepted: p.acceptLists()}
		head.JobShared = idsOf(tree.ByID(p.jobShared))
		state := p.packageJobs
		state.Jobs = slices.Clone(state.Jobs)
		for i := range state.Jobs {
			job := &state.Jobs[i]
			job.State = UpToDate
			if job.Status != jobSkippable || len(job.Messages) > 0 {
				head.QuietJobs = 0
			}
		}
		head.Jobs = flat.Encode(&state).Bytes()
		p.encoded = flat.Encode(&head).Bytes()
	}
	return p.encoded
}

func (p *packageState) fileStatesOf(job *jobRecord) []tree.FileState {
	states := make([]tree.FileState, len(job.FileIndices))
	for i, index := range job.FileIndices {
		states[i] = p.FileStates[index]
	}
	return states
}

// allStatesOf is fileStatesOf with the shared ones.
func (p *packageBuild) allStatesOf(job *jobRecord) []tree.FileState {
	states := p.fileStatesOf(job)
	read, _ := p.jobShared.find(job.Shared) // or the job would have run
	for _, shared := range read {
		states = append(states, shared.FileStates...)
	}
	return states
}
