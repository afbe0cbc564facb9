package engine

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/rigbuild/rigbuild/cache"
	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/base/flat"
	"github.com/rigbuild/rigbuild/internal/base/parallel"
)

// step is a pass with one input.
type step struct {
	*passInfo
	task *Task
	key  cache.Digest
	// input is the encoded input, then the digests of its refs.
	input []byte
	refs  []ref
	files []*cell // records refer to them by index
	// remaking is set when the step runs because the cache lost one of its values.
	remaking bool

	// in is the input itself, which may be a DepScanner or have a Reach.
	in      any
	run     func(*Task) (*flat.Encoding, error)
	changes func(pastInput []byte) []string
}

func newStep(t *Task, pass *passInfo, in *flat.Encoding) *step {
	s := &step{passInfo: pass, task: t, refs: make([]ref, len(in.Refs))}
	identity := pass.identity()
	text := make([]byte, 0, len(pass.name)+1+len(identity)+in.Size+len(in.Refs)*len(cache.Digest{}))
	text = append(text, pass.name...)
	text = append(text, 0)
	text = append(text, identity[:]...)
	start := len(text)
	for _, part := range in.Parts {
		text = append(text, part...)
	}
	for i, r := range in.Refs {
		s.refs[i] = r.(ref)
		var digest cache.Digest
		if c := *s.refs[i].slot(); c != nil {
			if _, isFile := r.(*File); isFile {
				s.files = append(s.files, c)
			}
			digest = c.seal(t.job.Cache, digest, nil).Digest // a job may have made it, outside any pass
		}
		text = append(text, digest[:]...)
	}
	s.key = cache.Sum(text)
	s.input = text[start:]
	return s
}

// resolve returns the step's result, and leaves its messages and queries with the task.
func (s *step) resolve() (*result, error) {
	j := s.task.job
	if err := j.ctx.Err(); err != nil {
		return nil, err
	}
	var own bool
	flight := string(s.key[:])
	// The same pipeline at the top of another job may be waiting for limits that this job holds.
	if s.pipeline && s.task.inPipeline {
		flight += "nested"
	}
	shared, err, _ := j.running.Do(flight, func() (any, error) {
		own = true
		return s.findOrRun()
	})
	res := shared.(*result)
	// Another job's error names that job's files, and its result is valid only if our files have the same dependencies.
	if !own && (err != nil || !s.answersMatch(res)) {
		res, err = s.findOrRun()
	} else if !own {
		s.report(Event{Status: Cached})
	}
	if res != nil {
		s.addToTask(res)
	}
	return res, err
}

func (s *step) addToTask(res *result) {
	t := s.task
	for _, n := range res.Notes {
		added := note{Message: n.Message}
		if n.File >= 0 {
			added.about = s.files[n.File]
		}
		t.notes = append(t.notes, added)
	}
	for i, q := range res.Queries {
		t.discovered = append(t.discovered, discoveredDep{s.files[q.File], q.DepQuery, res.Answers[i]})
	}
	if t.job.Cache != nil {
		t.stepLog = append(t.stepLog, s.past(res))
	}
}

func (s *step) findOrRun() (*result, error) {
	known := s.find()
	if s.reach() != Local {
		return s.findOrRunRemotely(known)
	}
	if known != nil && !s.mustVerify(known) {
		s.report(Event{Status: Cached})
		return known, nil
	}
	res, err := s.execute(known)
	if err == nil && s.task.job.Verify {
		s.task.job.verified.Store(resultKey(s.key, res.Queries, res.Answers), true)
	}
	return res, err
}

// mustVerify is false for a step that this build has run already.
func (s *step) mustVerify(known *result) bool {
	j := s.task.job
	if !j.Verify {
		return false
	}
	_, done := j.verified.Load(resultKey(s.key, known.Queries, known.Answers))
	return !done
}

func (s *step) report(e Event) {
	if j := s.task.job; j.Observe != nil {
		e.Pass = s.name
		e.Subject = s.task.subject()
		e.Key = s.key
		e.Job = j.name
		j.Observe(e)
	}
}

// execute runs the step and stores its result, unless that equals the known one.
func (s *step) execute(known *result) (res *result, err error) {
	j := s.task.job
	if s.pipeline {
		return s.executePipeline(known)
	}
	reason := ""
	if j.Explain {
		reason = s.reason(known != nil)
	}
	if j.DryRun {
		s.report(Event{Status: WouldRun, Reason: reason})
		return nil, ErrWouldRun
	}
	// Loading may run other steps, so it comes before taking a slot.
	for _, r := range s.refs {
		if err := r.preload(s.task); err != nil {
			return nil, err
		}
	}
	if err := j.slots.Acquire(j.ctx, 1); err != nil {
		return nil, err
	}
	defer j.slots.Release(1)
	event := Event{Status: Started, Reason: reason, Start: time.Now()}
	s.report(event)
	res, err = s.call(&Task{job: j, inPass: true}, known)
	if err == nil && known != nil && !res.equal(known) {
		err = diag.Errorf("differs from the cache", "the step %s gave another result than the cache held", s.name).
			Fixf("the pass is not a pure function, or a cache was filled wrongly; report this")
	}
	event.Status = Ran
	event.Duration = time.Since(event.Start)
	if err != nil {
		event.Status = Failed
	}
	s.report(event)
	return res, err
}

// memoryPerByte is about how much memory a job needs for each byte of its sources.
const memoryPerByte = 16

func (s *step) executePipeline(known *result) (*result, error) {
	t := s.task
	j := t.job
	if j.Remote.Jobs > 0 && !t.inPipeline {
		if err := j.pipelines.Acquire(j.ctx, 1); err != nil {
			return nil, err
		}
		defer j.pipelines.Release(1)
	}
	if j.Memory > 0 && !t.inPipeline {
		need := int64(0)
		for _, file := range s.files {
			need += file.Location.Size * memoryPerByte
		}
		need = min(need, j.Memory)
		if err := j.memory.Acquire(j.ctx, need); err != nil {
			return nil, err
		}
		defer j.memory.Release(need)
	}
	return s.call(&Task{job: t.job, about: t.about, detail: t.detail, inPipeline: true}, known)
}

// call runs the pass's code. After a failure, the result still holds its messages.
func (s *step) call(t *Task, known *result) (*result, error) {
	var out *flat.Encoding
	err := protect(s.name, func() (err error) {
		out, err = s.run(t)
		return err
	})
	var all collected
	t.collect(&all)
	res := s.newResult(&all)
	if all.changed {
		return nil, ErrChanged
	}
	if err != nil {
		return res, err
	}
	if s.remaking { // or a pipeline's new record would point to what its steps have lost
		for _, r := range out.Refs {
			if err := r.(ref).preload(t); err != nil {
				return res, err
			}
		}
	}
	err = protect(s.name, func() error {
		s.sealOutputs(res, out, known)
		return nil
	})
	if err != nil {
		return res, err
	}
	s.store(res, all.stepLog)
	return res, nil
}

// sealOutputs hashes and stores the values of a pass's output, and puts them in res.
func (s *step) sealOutputs(res *result, out *flat.Encoding, known *result) {
	res.Output = out.Bytes()
	res.cells = make([]*cell, len(out.Refs))
	res.Values = make([]stored, len(out.Refs))
	store := s.task.job.Cache
	key := resultKey(s.key, res.Queries, res.Answers)
	seal := func(i int) {
		c := *out.Refs[i].(ref).slot()
		res.cells[i] = c
		if c == nil {
			return
		}
		var same *stored
		if known != nil && i < len(known.Values) {
			same = &known.Values[i]
		}
		origin := key
		binary.LittleEndian.PutUint32(origin[:], uint32(i))
		res.Values[i] = c.seal(store, origin, same)
	}
	if store != nil && len(out.Refs) > 1 && s.large() {
		parallel.For(len(out.Refs), seal)
		return
	}
	for i := range out.Refs {
		seal(i)
	}
}

// large guesses from the inputs whether the outputs are worth hashing on several cores.
func (s *step) large() bool {
	return slices.ContainsFunc(s.refs, func(r ref) bool {
		c := *r.slot()
		return c != nil && c.Location.Size > 256<<10
	})
}

// newResult restates messages and queries by the indices of their files among the step's.
func (s *step) newResult(all *collected) *result {
	res := new(result)
	indexOf := s.fileIndexer()
	for _, n := range diag.Distinct(all.notes) {
		res.Notes = append(res.Notes, storedNote{n.Message, indexOf(n.about)})
	}
	// A pass may query from several goroutines, so the order is not reproducible.
	queries := diag.Distinct(all.discovered)
	slices.SortFunc(queries, func(a, b discoveredDep) int {
		return cmp.Or(
			cmp.Compare(indexOf(a.file), indexOf(b.file)),
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Path, b.Path),
		)
	})
	for i, a := range queries {
		if i > 0 && a.file == queries[i-1].file && a.DepQuery == queries[i-1].DepQuery {
			all.changed = true // one query had two answers
		}
		res.Queries = append(res.Queries, storedQuery{indexOf(a.file), a.DepQuery})
		res.Answers = append(res.Answers, a.answer)
	}
	return res
}

// fileIndexer returns a function that gives the first index of a file among the step's, or -1.
func (s *step) fileIndexer() func(*cell) int {
	const fewFiles = 16
	if len(s.files) <= fewFiles {
		return func(file *cell) int { return slices.Index(s.files, file) }
	}
	after := make(map[*cell]int, len(s.files))
	for i, file := range slices.Backward(s.files) {
		after[file] = i + 1
	}
	return func(file *cell) int { return after[file] - 1 }
}

// isInterruption reports whether an error is about the build, and not about any file.
func isInterruption(err error) bool {
	return errors.Is(err, ErrWouldRun) || errors.Is(err, ErrChanged) || errors.Is(err, context.Canceled)
}
