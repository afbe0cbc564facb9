package builtin

import (
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/rules/export"
	"github.com/rigbuild/rigbuild/schema"
)

// Gathered is a source as it was read.
type Gathered = export.Gathered

// SceneSource is one source of a scene target, for a rule of a studio's own.
type SceneSource struct {
	rules.Source
	scene *Scene
}

// SceneSources returns those of the scene with a label, which is mentioned at a position.
func SceneSources(p *rules.Planner, label schema.Label, at schema.Position) ([]SceneSource, error) {
	scene, err := rules.Get[Scene](p, label, at)
	if err != nil {
		return nil, err
	}
	sources, err := scene.sources(p)
	list := make([]SceneSource, len(sources))
	for i, source := range sources {
		list[i] = SceneSource{source, scene}
	}
	return list, err
}

// Gather reads the source, without the scene's clip files, in the step that its exports share. Steps that
// run in the returned task are shown with the source's path.
func (s SceneSource) Gather(run *rules.Run) (*engine.Task, Gathered, error) {
	file, err := run.Open(s.Source)
	if err != nil {
		return nil, Gathered{}, err
	}
	in, err := export.NewGatherInput(file, s.Path, s.scene.options(s.Path, false))
	if err != nil {
		return nil, Gathered{}, err
	}
	gathered, err := in.Gather(run.Task)
	return run.About(file), gathered, err
}
