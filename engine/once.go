package engine

import (
	"errors"
	"sync"
)

// Once holds a result that many jobs of a build need, so that only the first of them works it out. The zero
// value is ready, and is safe for concurrent use.
type Once[T any] struct {
	mu sync.Mutex
	// engine is that of the build in which the work was done.
	engine  *Engine
	value   T
	err     error
	stepLog []pastStep
}

// Do returns what work gave in this build, which must not be modified. It is for a job, not for a pass. The
// messages of the work are dropped, and each caller must record the files that it read.
func (o *Once[T]) Do(t *Task, work func(*Task) (T, error)) (T, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.engine != t.job.Engine || errors.Is(o.err, ErrChanged) {
		alone := &Task{job: t.job, inPipeline: t.inPipeline}
		o.value, o.err = work(alone)
		var all collected
		alone.collect(&all)
		o.stepLog = all.stepLog
		o.engine = t.job.Engine
	}
	t.stepLog = append(t.stepLog, o.stepLog...) // any of the jobs may have to explain these steps next time
	return o.value, o.err
}
