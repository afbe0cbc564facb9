// Package engine runs passes as cached steps. It knows no HCL and no scenes.
//
// A step's key hashes its pass, the identity of the pass's code, and its input: plain options, and the
// content digests of values and files. So a step that gives the same output as before stops a rebuild.
// There is no graph to declare: a job is Go code that runs one step after another, and may look at a
// result before it asks for more.
package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"github.com/rigbuild/rigbuild/cache"
)

// Options configure an Engine.
type Options struct {
	// Cache is nil to neither read nor write one.
	Cache *cache.Cache
	// Parallel is how many steps may run at once.
	Parallel int
	// Memory is how many bytes the running jobs may be expected to need; 0 for no limit.
	Memory int64
	// DryRun makes each step that is not cached fail with ErrWouldRun.
	DryRun bool
	// Explain gives each event of a step that is not cached its reason.
	Explain bool
	// Verify runs every step, and fails those whose results differ from the cache's.
	Verify bool
	// Observe, if set, is called for each step, from any goroutine.
	Observe func(Event)
	// Remote is zero for a local build.
	Remote Remote
}

// Engine runs the steps of one build. It is safe for concurrent use.
type Engine struct {
	Options
	slots, memory *semaphore.Weighted
	// pipelines bounds the pipelines that run locally in a remote build, which starts more jobs than there are slots.
	pipelines *semaphore.Weighted
	// remoteSlots bounds the steps that are waiting for a server.
	remoteSlots *semaphore.Weighted
	// running makes identical steps run once.
	running singleflight.Group
	recent  recentResults
	shared  sharedResults
	// verified holds the key of each result that a step has given, with Verify.
	verified sync.Map
}

// New returns an engine.
func New(opts Options) *Engine {
	parallel := int64(max(opts.Parallel, 1))
	return &Engine{
		Options:     opts,
		slots:       semaphore.NewWeighted(parallel),
		memory:      semaphore.NewWeighted(opts.Memory),
		pipelines:   semaphore.NewWeighted(parallel),
		remoteSlots: semaphore.NewWeighted(int64(opts.Remote.Jobs)),
	}
}

// Status is what became of a step.
type Status string

// The statuses. Started is followed by Ran or Failed.
const (
	Started  Status = "started"
	Ran      Status = "ran"
	Cached   Status = "cached"
	Failed   Status = "failed"
	WouldRun Status = "would run"
)

// Event reports on one step.
type Event struct {
	Pass    string       `json:"pass"`
	Subject string       `json:"subject"`
	Status  Status       `json:"status"`
	Key     cache.Digest `json:"key"`
	Reason  string       `json:"reason,omitempty"`
	// Remote is set if the result came from a server.
	Remote bool `json:"remote,omitempty"`
	// Job is the name that was given to Do.
	Job      string        `json:"output,omitempty"`
	Start    time.Time     `json:"-"`
	Duration time.Duration `json:"nanoseconds,omitempty"`
}

// ErrWouldRun ends a job at its first step that is not cached, in a dry run.
var ErrWouldRun = errors.New("a step would run")

// ErrChanged says that a file was saved between being hashed and being read. The job should start again.
var ErrChanged = errors.New("the file keeps changing while it is read; build again when it is saved")

// Do runs one job, and returns its steps' messages. name is shown to users. id identifies the job on
// this machine, so that a later build can explain what changed.
func (e *Engine) Do(ctx context.Context, name, id string, work func(*Task) error) Outcome {
	j := &job{Engine: e, ctx: ctx, name: name, historyKey: cache.Sum([]byte("history\x00" + id))}
	t := &Task{job: j}
	err := t.Locate(protect("", func() error { return work(t) }))
	var all collected
	t.collect(&all)
	if err == nil {
		j.saveStepLog(all.stepLog)
	}
	return Outcome{all.located(), err}
}

// job is what the tasks of one call of Do share.
type job struct {
	*Engine
	ctx        context.Context
	name       string
	historyKey cache.Digest

	loadHistory sync.Once
	history     map[stepName]pastStep
}

// recentResults keeps the newest results of a build that has no cache, up to recentBytes.
type recentResults struct {
	mu      sync.Mutex
	results map[cache.Digest]*result
	order   []cache.Digest
	size    int64
}

const recentBytes = 64 << 20

func (r *recentResults) get(key cache.Digest) *result {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.results[key]
}

func (r *recentResults) put(key cache.Digest, res *result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.results == nil {
		r.results = map[cache.Digest]*result{}
	}
	if r.results[key] != nil {
		return
	}
	r.results[key] = res
	r.order = append(r.order, key)
	r.size += res.size()
	for r.size > recentBytes && len(r.order) > 1 {
		r.size -= r.results[r.order[0]].size()
		delete(r.results, r.order[0])
		r.order = r.order[1:]
	}
}
