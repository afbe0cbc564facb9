package export

import (
	"errors"
	"slices"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/passes/model"
)

// labelled is the skeleton with its chains. Each is absent if nothing needs it.
type labelled struct {
	Skeleton engine.Value[model.Skeleton]
	Chains   engine.Value[chains.Result]
}

// labelChains finds the chains if they are asked for, pinned, or may give names, and keeps the bones of
// those that are asked for. Which preset gives the names makes no difference to it.
func (s *Scene) labelChains(t *engine.Task) (err error) {
	n := &s.in.Naming
	wanted := n.Chains || len(n.Pins) > 0 || n.Options.Presets.Rig != ""
	if !wanted && !n.renames() {
		return nil
	}
	if err := s.label(t, wanted); err != nil {
		return err
	}
	if n.Chains {
		s.Edits.Keep, err = keepChainsPass.Run(t, keepChainsInput{s.labelled, s.source.names, s.Edits.Keep})
	}
	return err
}

// label finds the skeleton and, if withChains is set, its chains.
func (s *Scene) label(t *engine.Task, withChains bool) (err error) {
	in := skeletonInput{Names: s.source.names, SourceRig: s.source.rig, Rig: s.Rig, Skin: s.source.skin}
	if in.Uses, err = s.findUses(t); err != nil {
		return err
	}
	s.labelled.Skeleton, err = skeletonPass.Run(t, in)
	if err != nil || !withChains {
		return err
	}
	s.labelled.Chains, err = labelPass.Run(t, labelInput{s.labelled.Skeleton, s.in.Naming.Pins})
	return err
}

type skeletonInput struct {
	Names          engine.Value[model.Names]
	SourceRig, Rig engine.Value[model.Rig]
	Skin           engine.Value[model.Skin]
	Uses           engine.Value[[]model.Use]
}

// The skeleton has the parents that are written, since a chain must hold in the output. Its positions are
// the source's, so that a root transform changes neither which way is up nor which side is left.
var skeletonPass = engine.NewPass("find_skeleton", func(_ *engine.Task, in *skeletonInput) (engine.Value[model.Skeleton], error) {
	source := model.NewSkeleton(in.Names.Get(), in.SourceRig.Get(), in.Skin.Get().Influences).WithUses(usesOf(in.Uses))
	return engine.Make(new(source.WithParentsOf(in.Rig.Get()))), nil
})

type labelInput struct {
	Skeleton engine.Value[model.Skeleton]
	Pins     []chains.Pin
}

var labelPass = engine.NewPass("label_chains", func(t *engine.Task, in *labelInput) (engine.Value[chains.Result], error) {
	result, err := chains.Find(*in.Skeleton.Get(), in.Pins, &t.Log)
	return engine.Make(&result), err
})

type keepChainsInput struct {
	Labelled  labelled
	Names     engine.Value[model.Names]
	KeepBones []int32
}

var keepChainsPass = engine.NewPass("keep_chains", func(_ *engine.Task, in *keepChainsInput) (keep []int32, err error) {
	skeleton := *in.Labelled.Skeleton.Get()
	names := in.Names.Get()
	faults := make(map[int32]diag.Message, len(names.Unavailable))
	for _, u := range names.Unavailable {
		faults[u.Node] = u.Why
	}
	keep = slices.Clone(in.KeepBones)
	reported := map[diag.Message]bool{}
	for _, bone := range in.Labelled.Chains.Get().Bones() {
		node := skeleton[bone].Node
		if why, faulty := faults[node]; faulty && !reported[why] {
			reported[why] = true
			why.Text = "a chain holds " + diag.List(names.Nodes[node:node+1]) + ", which cannot be exported: " + why.Text
			fault := why.Fixf("%s; or find the chain with `rigbuild chains`, and shorten or remove it with a chain block", why.Fix)
			err = errors.Join(err, fault)
		}
		keep = append(keep, node)
	}
	slices.Sort(keep)
	return slices.Compact(keep), err
})

// writeChains makes the chain files, if the settings ask for them.
func (s *Scene) writeChains(t *engine.Task) error {
	if !s.in.Naming.Chains {
		return nil
	}
	files, err := writeChainsPass.Run(t, writeChainsInput{Labelled: s.labelled, Names: s.FinalNames, Root: s.rootChainNode()})
	s.ChainsJSON = files.JSON
	s.chainsScript = files.Python
	return err
}

// rootChainNode returns the node that root_motion moves. It is None if there is none, or if a pin sets the Root chain.
func (s *Scene) rootChainNode() int32 {
	isRootPin := func(pin chains.Pin) bool { return strings.EqualFold(pin.Label, "Root") }
	if s.root == nil || slices.ContainsFunc(s.in.Naming.Pins, isRootPin) {
		return model.None
	}
	return s.root.Node
}

// exportedChains returns the chains with a node as their Root, unless that is None, and the name of each of their bones.
func exportedChains(found *chains.Result, skeleton model.Skeleton, root int32, names *model.Names) (*chains.Result, []string) {
	if root != model.None {
		bone := slices.IndexFunc(skeleton, func(b model.Bone) bool { return b.Node == root })
		if bone < 0 { // it was added after labelling
			bone = len(skeleton)
			skeleton = slices.Concat(skeleton, model.Skeleton{{Node: root}})
		}
		found = found.WithRoot(bone)
	}
	boneNames := make([]string, len(skeleton))
	for i, bone := range skeleton {
		boneNames[i] = names.Nodes[bone.Node]
	}
	return found, boneNames
}

type (
	writeChainsInput struct {
		Labelled labelled
		Names    engine.Value[model.Names]
		// Root is the node that root_motion moves, or None.
		Root int32
	}
	chainFiles struct{ JSON, Python engine.Blob }
)

var writeChainsPass = engine.NewPass("write_chains", func(_ *engine.Task, in *writeChainsInput) (chainFiles, error) {
	result, names := exportedChains(in.Labelled.Chains.Get(), *in.Labelled.Skeleton.Get(), in.Root, in.Names.Get())
	name := func(bone int) string { return names[bone] }
	return chainFiles{engine.Make(new(result.JSON(name))), engine.Make(new(result.Python(name)))}, nil
})

// ChainsToShow returns the export's chains or, if it asks for none, those that it would get. Warnings about
// the latter are not logged, since they touch no output.
func (s *Scene) ChainsToShow(t *engine.Task) (model.Skeleton, *chains.Result, error) {
	if err := s.label(t.About(s.in.Source.Source), false); err != nil {
		return nil, nil, err
	}
	skeleton, err := s.labelled.Skeleton.Load(t)
	if err != nil {
		return nil, nil, err
	}
	if s.labelled.Chains.Present() {
		found, err := s.labelled.Chains.Load(t)
		return *skeleton, found, err
	}
	found, err := chains.Find(*skeleton, nil, new(diag.Log))
	return *skeleton, &found, err
}
