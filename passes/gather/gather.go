package gather

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/base/parallel"
	"github.com/rigbuild/rigbuild/passes/model"
)

// Gather reads a source and applies the rules that all formats share.
func Gather(reader Reader, req *Request) (*model.Scene, error) {
	src, err := reader.Read(req)
	if err != nil {
		return nil, err
	}
	return Finish(src, req.Options, req.Log)
}

// Finish applies the shared rules to what a reader found. It takes src over.
func Finish(src *Source, opts Options, log *diag.Log) (*model.Scene, error) {
	if err := applyWindow(src, opts); err != nil {
		return nil, err
	}
	tree, err := newHierarchy(src)
	if err != nil {
		return nil, err
	}
	chosen, left := chooseMeshes(src, opts, log)
	if tree.morphs, err = listMorphs(src); err != nil {
		return nil, err
	}
	wanted := make([]bool, len(src.Nodes))
	for n := range wanted {
		wanted[n] = tree.faults[n] == nil
	}

	var (
		scene             model.Scene
		meshErr, clipsErr error
		clipsLog          diag.Log
	)
	parallel.Do(
		func() { scene.Clips, clipsErr = sampleTakes(tree, opts, wanted, &clipsLog) },
		func() { meshErr = loadMeshes(chosen, src, opts, &left, log) },
	)
	needed := neededNodes(tree, chosen, opts)
	if err := exportError(tree, needed, meshErr); err != nil {
		return nil, err
	}
	if clipsErr != nil && !slices.Equal(wanted, needed) { // the fault may lie in a node that no export needs
		for n, isNeeded := range needed {
			if !isNeeded && tree.faults[n] == nil {
				tree.faults[n] = clipsErr
			}
		}
		clipsLog = diag.Log{}
		scene.Clips, clipsErr = sampleTakes(tree, opts, needed, &clipsLog)
	}
	if clipsErr != nil {
		return nil, clipsErr
	}
	log.Messages = append(log.Messages, clipsLog.Messages...)

	addMeshes(&scene, chosen, tree, log)
	addBinds(&scene, tree)
	scene.Rig = tree.rig()
	if !opts.ClipsOnly {
		addDetails(&scene.Details, tree, opts)
		addAims(&scene, tree)
		scene.Details.ClipScopes = listClipScopes(tree)
	}
	scene.Details.Pivots = listPivots(&scene, tree)
	scene.Morphs = tree.morphs
	nameScene(&scene, tree, needed, opts, log)
	scene.Names.Visibility = describeVisibility(tree, chosen, left.showable)
	scene.Materials.NotCarried = src.NotCarried
	scene.MetresPerUnit = src.MetresPerUnit
	scene.Materials.Library = src.MaterialLibrary
	scene.Up = src.Up
	scene.MatchedPrefixes = src.MatchedPrefixes
	if err := left.report(&scene, log); err != nil {
		return nil, cmp.Or(firstNodeFault(tree, chosen), err)
	}
	return &scene, nil
}

// firstNodeFault finds a mesh whose node cannot be evaluated. When all faces are left out that comes
// first, since keeping them would not be enough.
func firstNodeFault(tree *hierarchy, meshes []*chosenMesh) error {
	for _, mesh := range meshes {
		if fault := tree.faults[mesh.Node]; fault != nil {
			return fault
		}
	}
	return nil
}

// neededNodes marks the nodes that every export of the source depends on. A clip file cannot know
// them, and takes its joints.
func neededNodes(tree *hierarchy, meshes []*chosenMesh, opts Options) []bool {
	src := tree.src
	needed := make([]bool, len(src.Nodes))
	for _, mesh := range meshes {
		for j, joint := range mesh.joints {
			if mesh.used[j] && joint.Node >= 0 && joint.Node < len(needed) { // a mesh that failed may name any node
				needed[joint.Node] = true
			}
		}
	}
	for n, node := range slices.Backward(src.Nodes) {
		if opts.ClipsOnly {
			needed[n] = needed[n] || node.Joint && tree.faults[n] == nil
		} else {
			needed[n] = needed[n] || node.Tag != ""
		}
		if needed[n] && node.Parent != model.None {
			needed[node.Parent] = true
		}
	}
	return needed
}

// at gives an error the node that it is about, unless it names one.
func at(err error, node string) error {
	if m, ok := errors.AsType[*diag.Message](err); ok && m.Node == "" {
		return new(*m).At(node)
	}
	return err
}

func tooLarge(what string, limit int) *diag.Message {
	return diag.Errorf("past a limit", "the scene has more than %d %s", limit, what).Fixf("split it into several files")
}

// readerFault reports a Source that breaks the rules of this package, which no file should cause.
func readerFault(format string, args ...any) error {
	return diag.Errorf("reader fault", "the reader gave %s", fmt.Sprintf(format, args...)).Fixf("report this with the file")
}

// exportError gives the error for the meshes that failed and the needed nodes that cannot be evaluated; nil if there are none.
func exportError(tree *hierarchy, needed []bool, meshErr error) error {
	errs := diag.Split(meshErr)
	for n, isNeeded := range needed {
		if isNeeded && tree.faults[n] != nil {
			errs = append(errs, tree.faults[n], tree.src.Nodes[n].Err) // the first may be an ancestor's
		}
	}
	if len(errs) > 0 && tree.src.MergeErrors != nil {
		return tree.src.MergeErrors(errs)
	}
	return cmp.Or(errs...)
}
