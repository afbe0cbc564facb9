package export

import (
	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/internal/passes/naming"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/model"
)

// Naming is the naming settings as the input of steps. It has placeholders for labels, paths and lines, so that
// moving a line or a preset runs nothing.
type Naming struct {
	// Options lacks what comes from the scene, and Library.
	Options naming.Options
	Library Library
	Pins    []chains.Pin
	// Chains keeps their bones, and writes them next to the output.
	Chains bool
}

// renames reports whether any name may change.
func (n *Naming) renames() bool {
	o := &n.Options
	return o.Presets.Rig != "" || o.StripNamespaces || len(o.Renames)+len(o.Replacements) > 0
}

// nameBones gives the nodes and tags of the rig the names that are written.
func (s *Scene) nameBones(t *engine.Task) error {
	if !s.in.Naming.renames() {
		s.FinalNames = s.Names
		return nil
	}
	in, err := s.nameInput(t)
	if err != nil {
		return err
	}
	s.FinalNames, err = namePass.Run(t, in)
	return err
}

type nameInput struct {
	Labelled labelled
	Names    engine.Value[model.Names]
	Rig      engine.Value[model.Rig]
	Options  naming.Options
	Library  loadedLibrary
}

func (s *Scene) nameInput(t *engine.Task) (nameInput, error) {
	library, err := s.in.Naming.Library.read(t)
	return nameInput{Labelled: s.labelled, Names: s.Names, Rig: s.Rig, Options: s.in.Naming.Options, Library: library}, err
}

func (in *nameInput) apply(log *diag.Log) (naming.Result, error) {
	skeleton := *in.Labelled.Skeleton.Get()
	names := in.Names.Get()
	opts := in.Options
	opts.Library = in.Library.whole()
	opts.ScenePreset = names.HivePreset
	if found := in.Labelled.Chains.Get(); found != nil {
		opts.Chains = *found
	}
	return naming.Apply(skeleton, naming.TagsOf(skeleton, names, in.Rig.Get()), opts, log)
}

var namePass = engine.NewPass("name_bones", func(t *engine.Task, in *nameInput) (engine.Value[model.Names], error) {
	result, err := in.apply(&t.Log)
	if err != nil {
		return in.Names, err
	}
	return engine.Make(result.Names(*in.Labelled.Skeleton.Get(), in.Names.Get(), in.Rig.Get())), nil
})

// NameList is a skeleton's chains and names, with how they came about. Origins are placeholders.
type NameList struct {
	Skeleton model.Skeleton
	Chains   chains.Result
	Names    naming.Result
	// Exported is Chains with the Root that root_motion sets, and ExportedNames has the final name of each of its bones.
	Exported      chains.Result
	ExportedNames []string
	// Faults would fail an export, but leave names to show.
	Faults []diag.Message
}

type listNamesInput struct {
	Naming nameInput
	// Root is the node that root_motion moves, or None.
	Root int32
}

var listNamesPass = engine.NewPass("list_names", func(t *engine.Task, listed *listNamesInput) (NameList, error) {
	in := &listed.Naming
	result, err := in.apply(&t.Log)
	if result.Bones == nil && err != nil {
		return NameList{}, err
	}
	list := NameList{Skeleton: *in.Labelled.Skeleton.Get(), Names: result}
	for _, fault := range diag.Split(err) {
		list.Faults = append(list.Faults, diag.From(fault))
	}
	if found := in.Labelled.Chains.Get(); found != nil {
		list.Chains = *found
		final := result.Names(list.Skeleton, in.Names.Get(), in.Rig.Get())
		exported, names := exportedChains(found, list.Skeleton, listed.Root, final)
		list.Exported = *exported
		list.ExportedNames = names
	}
	return list, nil
})

// ListNames names the skeleton as an export would, though the source may have no mesh to export. The
// result has chains if withChains is set.
func (in *Input) ListNames(t *engine.Task, withChains bool) (NameList, error) {
	t = t.About(in.Source.Source)
	s, err := in.resolve(t)
	if err != nil && diag.From(err).Cause == gather.CauseNothingLeft {
		whole := *in
		opts := &whole.Source.Options
		opts.IncludeHidden = true
		opts.Exclude = nil
		opts.ExcludeMaterials = nil
		opts.ExcludeMaterialsSet = true
		s, err = whole.resolve(t)
	}
	if err != nil {
		return NameList{}, err
	}
	if err := s.label(t, withChains || in.Naming.Options.Presets.Rig != ""); err != nil {
		return NameList{}, err
	}
	if withChains {
		if err := s.findRoot(t); err != nil {
			return NameList{}, err
		}
	}
	input, err := s.nameInput(t)
	if err != nil {
		return NameList{}, err
	}
	return listNamesPass.Run(t, listNamesInput{input, s.rootChainNode()})
}

// resolve runs the first steps of an export, which need no mesh and no format.
func (in *Input) resolve(t *engine.Task) (*Scene, error) {
	s := newScene(in, new(Format))
	return s, inOrder(
		s.gather,
		s.eachClipFile(s.bindClipFile, s.retargetClipFile),
		s.addClipFileTakes,
		s.skipStillTakes,
		s.chooseClips,
		s.resolveNames,
	)(t)
}
