// Package maya reads Maya ASCII scenes, with no Maya, by the rules of x42's exporter.
//
// A scene stores a graph of nodes and not its result. Package graph loads it, eval and shape evaluate
// it, and this package decides what is exported.
package maya

import (
	"bytes"
	"math"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/gather/maya/eval"
	"github.com/rigbuild/rigbuild/passes/gather/maya/graph"
	"github.com/rigbuild/rigbuild/passes/geom"
)

// Reader reads .ma files. It also claims .mb files, in order to say what to do with them.
var Reader = gather.Reader{Name: "Maya", Extensions: []string{".ma", ".mb"}, Read: read, Refer: openReferences}

// openReferences loads the graph of a scene that has references, and evaluates nothing.
func openReferences(req *gather.Request) {
	if bytes.Contains(req.Data, []byte("\nfile ")) {
		_, _ = graph.Load(req) // read reports any fault
	}
}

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
	r.checkUpAxis()
	r.addHive()
	r.addTake()
	return r.src, nil
}

// checkUpAxis looks at the viewport's cameras, the only trace that a scene bears of Maya's up axis.
func (r *reader) checkUpAxis() {
	pitch := func(camera string) float64 {
		if n := r.scene.Find(camera); n != nil {
			return math.Round(n.Number(graph.At("rx")) / geom.Degree)
		}
		return math.NaN()
	}
	if pitch("top") == 0 && pitch("front") == 90 {
		r.req.Log.Warnf("Z up", "the cameras suggest that the scene was made with Z up, but a .ma does not record that, and it is read with Y up").
			Fixf("if the export lies on its back, add root_transform { rotate = [-90, 0, 0] }")
	}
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
