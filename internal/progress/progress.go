// Package progress follows a build, and words how far it has come.
package progress

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
)

// Meter counts jobs and steps. The zero value is ready, and it is safe for concurrent use.
type Meter struct {
	mu                 sync.Mutex
	start              time.Time
	jobs, done, failed int
	running            []engine.Event // the oldest first
}

// Begin starts counting towards a number of jobs.
func (m *Meter) Begin(jobs int, now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.start, m.jobs, m.done, m.failed = now, jobs, 0, 0
}

// Finish counts a job.
func (m *Meter) Finish(failed bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.done++; failed {
		m.failed++
	}
}

// Observe notes that a step started or ended.
func (m *Meter) Observe(e engine.Event) {
	if e.Start.IsZero() {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if e.Status == engine.Started {
		m.running = append(m.running, e)
	} else {
		m.running = slices.DeleteFunc(m.running, func(r engine.Event) bool { return r.Key == e.Key && r.Job == e.Job })
	}
}

const (
	barWidth   = 24
	stepsShown = 6
)

// Panel returns a bar with the counts, and then a line for each of the steps that have run longest.
func (m *Meter) Panel(now time.Time) []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	filled := barWidth * m.done / max(m.jobs, 1)
	lines := []string{"[" + strings.Repeat("#", filled) + strings.Repeat("-", barWidth-filled) + "] " + m.counts(now)}
	for _, step := range m.running[:min(len(m.running), stepsShown)] {
		lines = append(lines, fmt.Sprintf("%6.1fs %s %s", max(now.Sub(step.Start), 0).Seconds(), step.Pass, step.Subject))
	}
	if more := len(m.running) - stepsShown; more > 0 {
		lines = append(lines, fmt.Sprintf("        and %d more", more))
	}
	return lines
}

// Line is the panel for a log.
func (m *Meter) Line(now time.Time) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.running) == 0 {
		return m.counts(now)
	}
	return m.counts(now) + "; running " + m.running[0].Pass + " " + m.running[0].Subject
}

func (m *Meter) counts(now time.Time) string {
	text := diag.Number(m.done) + " of " + diag.Number(m.jobs) + " done"
	if m.failed > 0 {
		text += ", " + diag.Number(m.failed) + " failed"
	}
	// The pace of the first moments says little.
	if spent := now.Sub(m.start); spent >= time.Second && m.done > 0 && m.done < m.jobs {
		left := spent / time.Duration(m.done) * time.Duration(m.jobs-m.done)
		text += ", about " + max(left.Round(time.Second), time.Second).String() + " left"
	}
	return text
}
