package main

import (
	"fmt"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/passes/model"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/rules/builtin"
	"github.com/rigbuild/rigbuild/schema"
)

// budget is the block that a BUILD file writes.
type budget struct {
	schema.Where
	Scene        schema.Label `attr:"scene,required" help:"The scene to check."`
	MaxTriangles int          `attr:"max_triangles,required" min:"1" help:"How many triangles LOD 0 may have."`
}

var budgetRule = rules.Define("triangle_budget", "Fails if a model has too many triangles.", planBudget)

// planBudget makes a job for each source of the scene. A job with no outputs is a check.
func planBudget(p *rules.Planner, b *budget) (jobs []*rules.Job, err error) {
	sources, err := builtin.SceneSources(p, b.Scene, b.Position("scene"))
	for _, source := range sources {
		jobs = append(jobs, &rules.Job{Sources: []rules.Source{source.Source}, Run: func(run *rules.Run) (rules.Result, error) {
			task, scene, err := source.Gather(run)
			if err != nil {
				return rules.Result{}, err
			}
			triangles, err := budgetPass.Run(task, budgetInput{scene.Geometry, b.MaxTriangles})
			return rules.Result{Summary: fmt.Sprintf("%d of %d triangles", triangles, b.MaxTriangles)}, err
		}})
	}
	return jobs, err
}

// budgetInput is the step's key, so an edit that leaves the geometry alone does not run it.
type budgetInput struct {
	Geometry     engine.Value[model.Geometry]
	MaxTriangles int
}

var budgetPass = engine.NewPass("triangle_budget", func(_ *engine.Task, in *budgetInput) (triangles int, err error) {
	for _, mesh := range in.Geometry.Get().Meshes {
		if mesh.LOD == 0 {
			triangles += len(mesh.Indices) / 3
		}
	}
	if triangles > in.MaxTriangles {
		return 0, diag.Errorf("over budget", "it has %d triangles, and the budget is %d", triangles, in.MaxTriangles).
			Fixf("simplify the model, or raise max_triangles")
	}
	return triangles, nil
})
