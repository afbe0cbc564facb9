package reliability

import (
	"fmt"
	"sync"
	"testing"

	"github.com/rigbuild/rigbuild/cache"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/driver"
	"github.com/rigbuild/rigbuild/schema"
)

// buildWhileSaving runs one job at a time, and writes a file when the first has ended.
func (w *workspace) buildWhileSaving(name, text string) {
	save := sync.OnceFunc(func() { w.write(name, text) })
	session := driver.Open(driver.Options{
		Root: w.root, Rules: allRules(), Cache: cache.Options{Dir: w.cache}, Engine: engine.Options{Parallel: 1},
		Finished: func(*driver.Outcome) { save() },
	})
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
			w.buildWhileSaving(tt.file, tt.text)
			if w.outputs()["t1.glb"] != cleanOutputs(t, w.sources())["t1.glb"] {
				t.Error("the job that started after the save has other clips than a clean build")
			}
			w.build()
			w.expectClean()
		})
	}
}
