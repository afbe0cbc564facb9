package progress

import (
	"slices"
	"testing"
	"time"

	"github.com/rigbuild/rigbuild/engine"
)

func TestPanel(t *testing.T) {
	start := time.Unix(1000, 0)
	var m Meter
	m.Begin(8, start)
	slow := engine.Event{Pass: "gather", Subject: "hero.fbx", Job: "hero", Status: engine.Started, Start: start.Add(7500 * time.Millisecond)}
	quick := engine.Event{Pass: "link", Subject: "crate.glb", Job: "crate", Status: engine.Started, Start: start}
	m.Observe(quick)
	m.Observe(slow)
	quick.Status = engine.Ran
	m.Observe(quick)
	m.Observe(engine.Event{Job: "hero", Status: engine.Cached})
	if got, want := m.Line(start), "0 of 8 done; running gather hero.fbx"; got != want {
		t.Errorf("at the start, got %q, want %q", got, want)
	}
	m.Finish(false)
	m.Finish(true)
	// A quarter took 10 s, so the rest takes 30.
	want := []string{"[######------------------] 2 of 8 done, 1 failed, about 30s left", "   2.5s gather hero.fbx"}
	if got := m.Panel(start.Add(10 * time.Second)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
