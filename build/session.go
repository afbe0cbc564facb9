// Package build runs the jobs that patterns name and puts their outputs in place. It skips, without
// parsing anything, all that a snapshot of the last build shows to be unchanged.
package build

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/rigbuild/rigbuild"
	"github.com/rigbuild/rigbuild/cache"
	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/schema"
)

// Options configure a Session.
type Options struct {
	// Root is the workspace's folder, and Extra holds further folders that may be read. All are absolute.
	Root  string
	Extra []string
	Rules []rules.Rule
	// Cache has an empty Dir for no cache.
	Cache cache.Options
	// Engine's Cache, Memory and Remote are filled in.
	Engine engine.Options
	Remote Remote
	// Check writes no output, and fails each job whose outputs are not as it would write them.
	Check bool
	// Planned is told of the jobs that are to run, and Finished of each that has, from any goroutine.
	Planned  func([]*rules.Job)
	Finished func(*Outcome)
}

// Session is one look at a workspace. It must be closed, and cannot be used for a second build.
type Session struct {
	Options
	Tree      *tree.Tree
	Workspace *rules.Workspace

	start  sync.Once
	engine *engine.Engine
	store  *cache.Cache
	// disconnect is set once servers may be in use.
	disconnect func()
	// deliver, if set, is given each job's outputs.
	deliver func(*execution, *engine.Task, []engine.Blob) error

	mu         sync.Mutex
	executions map[*rules.Job]*execution
}

// Open starts a session. Nothing is read until it is needed.
func Open(opts Options) *Session {
	files := tree.New(opts.Root, opts.Extra...)
	return &Session{Options: opts, Tree: files, Workspace: rules.NewWorkspace(files, opts.Rules), executions: map[*rules.Job]*execution{}}
}

// Close stores what the session's steps made.
func (s *Session) Close() {
	s.start.Do(func() {})
	if s.disconnect != nil {
		s.disconnect()
	}
	if s.store != nil {
		s.store.Close()
	}
	s.Tree.Close()
}

// startEngine opens the cache. One that cannot be used costs time, and nothing else.
func (s *Session) startEngine() *engine.Engine {
	s.start.Do(func() {
		go rigbuild.Identity() // while the first source is read
		if s.Cache.Dir != "" {
			store, err := cache.Open(s.Cache)
			if err == nil {
				s.store = store
			} else if s.Cache.Warn != nil {
				s.Cache.Warn(fmt.Sprintf("building without the cache, which cannot be used: %v; set RIGBUILD_CACHE to a writable folder on a local disk", err))
			}
		}
		opts := s.Engine
		opts.Cache, opts.Memory, opts.Remote = s.store, Memory()/2, s.connect()
		s.engine = engine.New(opts)
	})
	return s.engine
}

// State says how a job ended.
type State string

// The states.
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
	Outputs  []string       `json:"outputs,omitempty"`
	Messages []diag.Message `json:"messages,omitempty"`
}

func (o *Outcome) fail(err error) {
	o.State = Failed
	for _, one := range diag.Split(err) {
		if m := diag.From(one); !slices.Contains(o.Messages, m) {
			o.Messages = append(o.Messages, m)
		}
	}
}

// execution is one job in one session.
type execution struct {
	Outcome
	job   *rules.Job
	once  sync.Once
	files *tree.View
	// standIns are those of the last attempt.
	standIns *rules.StandIns
	// volatile is set if the job, or one that it needs, may not be skipped next time.
	volatile bool
	// requested jobs report for themselves; others do through those that need them.
	requested bool
	// outputs are kept only if awaited is set, since a large build has no room for all.
	awaited bool
	outputs []engine.Blob
	err     error
}

// execution must be called for a job before any that it needs starts.
func (s *Session) execution(job *rules.Job) *execution {
	s.mu.Lock()
	x, known := s.executions[job]
	if !known {
		x = &execution{job: job, Outcome: Outcome{Target: job.Target, Name: job.Name(), Outputs: job.Paths}}
		s.executions[job] = x
	}
	s.mu.Unlock()
	for _, source := range job.Sources {
		if source.Job != nil && !known {
			s.execution(source.Job).awaited = true
		}
	}
	return x
}

// Run runs one job, and those that it needs, and writes none of their outputs. It returns those of the
// job, with all that it read.
func (s *Session) Run(ctx context.Context, job *rules.Job) (Outcome, [][]byte, []tree.Fact) {
	var outputs [][]byte
	loading := *job
	loading.Run = func(r *rules.Run) (rules.Result, error) {
		result, err := job.Run(r)
		outputs = nil
		for _, file := range result.Files {
			data, loadErr := file.Load(r.Task)
			if err = errors.Join(err, loadErr); err == nil {
				outputs = append(outputs, *data)
			}
		}
		return result, err
	}
	x := s.execution(&loading)
	s.execute(ctx, x)
	facts, _ := x.files.Facts()
	return x.Outcome, outputs, facts
}

// maxAttempts is how often a job starts again because a file was saved under it.
const maxAttempts = 4

func (s *Session) execute(ctx context.Context, x *execution) {
	x.once.Do(func() {
		var outcome engine.Outcome
		for attempt := 1; attempt == 1 || attempt <= maxAttempts && errors.Is(outcome.Err, engine.ErrChanged); attempt++ {
			x.files, x.State, x.Messages = s.Tree.View(), UpToDate, nil
			outcome = s.startEngine().Do(ctx, x.Name, s.Root+"\x00"+x.Name, func(t *engine.Task) error { return s.attempt(ctx, x, t) })
		}
		x.Messages, x.err = append(x.Messages, outcome.Messages...), outcome.Err
		if faults := slices.DeleteFunc(diag.Split(x.err), func(err error) bool { return errors.Is(err, engine.ErrWouldRun) }); len(faults) > 0 {
			x.fail(errors.Join(faults...))
		} else if x.err != nil {
			x.State = WouldBuild
		}
		for i := 0; x.standIns != nil && i < len(x.Messages); i++ {
			x.standIns.RestoreMessage(&x.Messages[i])
		}
	})
}

func (s *Session) attempt(ctx context.Context, x *execution, t *engine.Task) error {
	var (
		mu     sync.Mutex
		needed = map[*execution]bool{}
	)
	run := &rules.Run{Task: t, Files: x.files, Await: func(job *rules.Job) ([]engine.Blob, error) {
		other := s.execution(job)
		if !other.awaited {
			return nil, fmt.Errorf("%s is not among the job's sources", job.Name())
		}
		s.execute(ctx, other)
		x.files.Include(other.files)
		mu.Lock()
		defer mu.Unlock()
		if needed[other] = true; other.State == Failed {
			return nil, engine.Placed(diag.Errorf("needs a target that failed", "%s is not made, since %s failed", x.Name, other.Name))
		}
		return other.outputs, other.err
	}}
	x.standIns = &run.StandIns
	result, err := x.job.Run(run)
	x.volatile = run.Volatile
	for _, source := range x.job.Sources {
		if source.Job == nil {
			continue
		}
		if other := s.execution(source.Job); needed[other] {
			if x.volatile, needed[other] = x.volatile || other.volatile, false; !other.requested {
				x.Messages = append(x.Messages, other.Messages...)
			}
		}
	}
	if err != nil {
		return err
	}
	x.Summary = result.Summary
	if len(result.Files) != len(x.job.Outputs) || slices.ContainsFunc(result.Files, func(b engine.Blob) bool { return !b.Present() }) {
		return fmt.Errorf("the rule of %s did not give each of its %d outputs", x.Target, len(x.job.Outputs))
	}
	for _, file := range result.Files {
		engine.Seal(file)
	}
	if x.awaited {
		x.outputs = result.Files
	}
	if s.deliver == nil {
		return nil
	}
	return s.deliver(x, t, result.Files)
}
