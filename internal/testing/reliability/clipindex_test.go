package reliability

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/rigbuild/rigbuild/internal/driver"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/schema"
)

// buildWith runs one job at a time, with the hooks of some options. Every job must be built.
func (w *workspace) buildWith(options driver.Options) {
	options.Root = w.root
	options.Rules = allRules()
	options.Cache.Dir = w.cache
	options.Engine.Parallel = 1
	session := driver.Open(options)
	defer session.Close()
	pattern, err := schema.ParsePattern("//...", "")
	must(w.t, err)
	result, err := session.Build(w.t.Context(), []schema.Pattern{pattern})
	must(w.t, err)
	for outcome := range result.Outcomes {
		if outcome.State != driver.Built {
			w.t.Errorf("%s: %s: %v", outcome.Name, outcome.State, outcome.Messages)
		}
	}
}

func TestTakesAreIndexedAgainIfAFileIsSavedDuringABuild(t *testing.T) {
	for _, tt := range []struct{ name, file, text string }{
		{"takes change places", "anim/lib.glb", withTakes(3, "run", "walk", "jump")},
		{"a take is deleted", "anim/lib.glb", withTakes(3, "jump", "run")},
		{"the source gains a take", "hero.glb", withTakes(1, "wave", "idle")},
	} {
		t.Run(tt.name, func(t *testing.T) {
			w := newWorkspace(t, files{
				"WORKSPACE.hcl": "",
				"hero.glb":      withTakes(1, "idle"),
				"anim/lib.glb":  withTakes(2, "walk", "jump", "run"),
				"BUILD.hcl": fmt.Sprintf(heroScene, "auto") +
					clipTarget(0, `clips = ["lib_jump"]`) + clipTarget(1, `clips = ["idle", "lib_run"]`),
			})
			save := sync.OnceFunc(func() { w.write(tt.file, tt.text) })
			w.buildWith(driver.Options{Finished: func(*driver.Outcome) { save() }})
			if w.outputs()["t1.glb"] != cleanOutputs(t, w.sources())["t1.glb"] {
				t.Error("the job that started after the save has other clips than a clean build")
			}
			w.build()
			w.expectClean()
		})
	}
}

// The sizes of a job's Sources decide how many jobs may wait for a server at once.
func TestOnlyAJobThatOpensAllClipFilesHasThemAsSources(t *testing.T) {
	sources := clipStudio(1, 3)
	sources["p1/BUILD.hcl"] = clipTarget(1, "")
	var counts []int
	newWorkspace(t, sources).buildWith(driver.Options{Planned: func(jobs []*rules.Job) {
		for _, job := range jobs {
			counts = append(counts, len(job.Sources))
		}
	}})
	if !slices.Equal(counts, []int{1, 4}) {
		t.Errorf("the jobs have %v sources", counts)
	}
}
