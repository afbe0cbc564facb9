// Package maya reads Maya ASCII scenes, with no Maya, by the rules of x42's exporter.
//
// A scene stores a graph of nodes and not its result. Package graph loads it, eval and shape evaluate
// it, and this package decides what is exported.
package maya

import (
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/gather/maya/eval"
	"github.com/rigbuild/rigbuild/passes/gather/maya/graph"
)

// Reader reads .ma files. It also claims .mb files, in order to say what to do with them.
var Reader = gather.Reader{Name: "Maya", Extensions: []string{".ma", ".mb"}, Read: read}

// reader holds the state of reading one scene.
type reader struct {
	req     *gather.Request
	scene   *graph.Scene
	program *eval.Program
	src     *gather.Source

	// placements has an entry for each node of src.
	placements []eval.Placement
	nodeOf     map[graph.Instance]int
	materialOf map[*graph.Node]int
}

func read(req *gather.Request) (*gather.Source, error) {
	scene, err := graph.Load(req)
	if err != nil {
		return nil, err
	}
	r := &reader{
		req: req, scene: scene, program: eval.New(scene), nodeOf: map[graph.Instance]int{}, materialOf: map[*graph.Node]int{},
		src: &gather.Source{MetresPerUnit: 0.01, Rate: scene.Units.Rate, MayaRules: true, NotCarried: notCarried(scene)},
	}
	meshes, err := r.addHierarchy()
	if err != nil {
		return nil, err
	}
	if err := r.addMeshes(meshes); err != nil {
		return nil, err
	}
	r.addHive()
	r.addTake()
	return r.src, nil
}

func notCarried(scene *graph.Scene) (list []string) {
	kinds := []struct {
		one, many string
		is        func(nodeType string) bool
	}{
		{"light", "lights", func(t string) bool { return strings.HasSuffix(t, "Light") }},
		{"blend shape", "blend shapes", func(t string) bool { return t == "blendShape" }},
		{"NURBS or subdivision surface", "NURBS or subdivision surfaces", func(t string) bool { return t == "nurbsSurface" || t == "subdiv" }},
		{"instancer or cache", "instancers or caches", func(t string) bool { return t == "instancer" || t == "gpuCache" }},
	}
	for _, kind := range kinds {
		count := 0
		for _, n := range scene.Nodes {
			if kind.is(n.Type) {
				count++
			}
		}
		if count > 0 {
			list = append(list, diag.Count(count, kind.one, kind.many))
		}
	}
	return list
}

func tooManyNodes() error {
	return diag.Errorf("past a limit", "the scene has more than %d instances of nodes", gather.MaxNodes).Fixf("split it into several files")
}
