package export

import (
	"cmp"
	"slices"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/internal/passes/edit"
	"github.com/rigbuild/rigbuild/internal/passes/naming"
	"github.com/rigbuild/rigbuild/internal/passes/retarget"
	"github.com/rigbuild/rigbuild/passes/model"
)

// RetargetMode says which clip files are retargeted.
type RetargetMode string

// The modes. The empty string means RetargetAuto.
const (
	RetargetAuto   RetargetMode = "auto"
	RetargetAlways RetargetMode = "always"
	RetargetNever  RetargetMode = "never"
)

// Retargeting holds the scene's settings for clip files of other skeletons.
type Retargeting struct {
	Mode RetargetMode
	// Pins apply to each clip file that has their bones.
	Pins []chains.Pin
}

// retargetClipFile replaces the clips of a file that bindClipFile found to have another skeleton.
func (s *Scene) retargetClipFile(t *engine.Task, file *sourceFile) (err error) {
	if file.difference != "" {
		file.Clips, err = s.retargetClips(t, &file.Gathered, file.chosen)
	}
	return err
}

// retargetClips plays the clips of a file on the source's rig. If some takes are chosen, it leaves the others.
func (s *Scene) retargetClips(t *engine.Task, file *Gathered, chosen []FileTake) ([]engine.Value[model.Clip], error) {
	paired, err := s.pairSkeletons(t, file)
	if err != nil {
		return nil, err
	}
	clips := slices.Clone(file.Clips)
	if len(clips) == 0 {
		clips = append(clips, engine.Make(savedPoseClip(&t.Log)))
	}
	return clips, t.Each(cmp.Or(len(chosen), len(clips)), func(t *engine.Task, i int) (err error) {
		if chosen != nil {
			i = chosen[i].Index
		}
		in := retargetInput{Clip: clips[i], Map: paired, Rig: s.source.rig, ClipRig: file.Rig, Morphs: s.Morphs, ClipMorphs: file.Morphs}
		if i < len(file.Available) {
			t = t.For(file.Available[i].Name)
			if file.Available[i].AnimatesVisibility {
				in.Names = s.source.names
				in.ClipNames = file.Names
			}
		}
		clips[i], err = retargetPass.Run(t, in)
		return err
	})
}

type retargetInput struct {
	Clip               engine.Value[model.Clip]
	Map                engine.Value[retarget.Map]
	Rig, ClipRig       engine.Value[model.Rig]
	Morphs, ClipMorphs engine.Value[model.Morphs]
	// The names are present only for a clip that animates visibility.
	Names, ClipNames engine.Value[model.Names]
}

var retargetPass = engine.NewPass("retarget_clip", func(t *engine.Task, in *retargetInput) (engine.Value[model.Clip], error) {
	clip := in.Clip.Get()
	out := in.Map.Get().Clip(clip, in.Rig.Get(), in.ClipRig.Get())
	morphs, clipMorphs := morphsOf(in.Morphs), morphsOf(in.ClipMorphs)
	edit.BindWeights([]*model.Clip{out}, []*model.Clip{clip}, morphs, clipMorphs, edit.MatchMorphs(morphs, clipMorphs), &t.Log)
	if in.Names.Present() {
		rig := edit.Side{Names: in.Names.Get(), Rig: in.Rig.Get()}
		clipRig := edit.Side{Names: in.ClipNames.Get(), Rig: in.ClipRig.Get()}
		edit.BindVisibility(out, clip, rig, clipRig, naming.Match)
	}
	return engine.Make(out), nil
})

func (s *Scene) pairSkeletons(t *engine.Task, file *Gathered) (engine.Value[retarget.Map], error) {
	library, err := s.in.Naming.Library.read(t)
	if err != nil {
		return engine.Value[retarget.Map]{}, err
	}
	bind, err := s.findBindPose(t.About(s.in.Source.Source))
	if err != nil {
		return engine.Value[retarget.Map]{}, err
	}
	uses, err := s.findUses(t.About(s.in.Source.Source))
	if err != nil {
		return engine.Value[retarget.Map]{}, err
	}
	clipUses, err := motionUsesPass.Run(t, motionUsesInput{file.Rig, file.Clips})
	if err != nil {
		return engine.Value[retarget.Map]{}, err
	}
	pivots, err := pivotsPass.Run(t.About(s.in.Source.Source), pivotsInput{s.Details})
	if err != nil {
		return engine.Value[retarget.Map]{}, err
	}
	clipPivots, err := pivotsPass.Run(t, pivotsInput{file.Details})
	if err != nil {
		return engine.Value[retarget.Map]{}, err
	}
	var firstFrame engine.Value[model.Rig]
	if len(file.Clips) > 0 {
		if firstFrame, err = firstFramePass.Run(t, firstFrameInput{file.Rig, file.Clips[0]}); err != nil {
			return engine.Value[retarget.Map]{}, err
		}
	}
	options := &s.in.Naming.Options
	return pairPass.Run(t, pairInput{
		Names: s.source.names, Rig: s.source.rig, Bind: bind, Pivots: pivots, Pins: s.in.Naming.Pins,
		ClipNames: file.Names, ClipRig: file.Rig, ClipSkin: file.Skin, ClipPins: s.in.Retargeting.Pins,
		Uses: uses, ClipUses: clipUses, ClipPivots: clipPivots, FirstFrame: firstFrame,
		Joints: options.Joints, SourceNaming: options.Source, Library: library,
	})
}

func (s *Scene) findBindPose(t *engine.Task) (engine.Value[model.Bound], error) {
	whole := s.wholeSkin(t)
	return bindPosePass.Run(t, bindPoseInput{whole.Rig, whole.Skin})
}

type bindPoseInput struct {
	Rig  engine.Value[model.Rig]
	Skin engine.Value[model.Skin]
}

// The bind pose is a step of its own so that an edit of the weights pairs nothing again.
var bindPosePass = engine.NewPass("find_bind_pose", func(_ *engine.Task, in *bindPoseInput) (engine.Value[model.Bound], error) {
	return engine.Make(new(in.Rig.Get().BindPose(in.Skin.Get().Influences))), nil
})

type firstFrameInput struct {
	Rig  engine.Value[model.Rig]
	Clip engine.Value[model.Clip]
}

// The first frame is a step of its own so that an edit of later ones pairs nothing again.
var firstFramePass = engine.NewPass("find_first_frame", func(_ *engine.Task, in *firstFrameInput) (engine.Value[model.Rig], error) {
	return engine.Make(retarget.InFirstFrame(in.Rig.Get(), in.Clip.Get())), nil
})

type pivotsInput struct{ Details engine.Value[model.Details] }

// The pivots are a step of their own so that an edit of other details pairs nothing again.
var pivotsPass = engine.NewPass("list_pivots", func(_ *engine.Task, in *pivotsInput) (engine.Value[[]model.Pivot], error) {
	return engine.Make(new(in.Details.Get().Pivots)), nil
})

type pairInput struct {
	Pivots, ClipPivots engine.Value[[]model.Pivot]
	Names, ClipNames   engine.Value[model.Names]
	Rig, ClipRig       engine.Value[model.Rig]
	Bind               engine.Value[model.Bound]
	FirstFrame         engine.Value[model.Rig]
	ClipSkin           engine.Value[model.Skin]
	Uses, ClipUses     engine.Value[[]model.Use]
	Pins, ClipPins     []chains.Pin
	Joints             []naming.Joint
	SourceNaming       naming.Presets
	Library            loadedLibrary
}

// source returns the clip file's side, in the pose that rig has.
func (in *pairInput) source(rig *model.Rig) retarget.Side {
	side := retarget.Side{Names: in.ClipNames.Get(), Rig: rig, Uses: usesOf(in.ClipUses), Pivots: *in.ClipPivots.Get()}
	if binds := in.ClipSkin.Get().Influences; len(binds) > 0 {
		side.Bind = new(rig.BindPose(binds))
	}
	return side
}

var pairPass = engine.NewPass("pair_skeletons", func(_ *engine.Task, in *pairInput) (engine.Value[retarget.Map], error) {
	options := naming.Options{Joints: in.Joints, Source: in.SourceNaming, Library: in.Library.whole()}
	target := retarget.Side{Names: in.Names.Get(), Rig: in.Rig.Get(), Bind: in.Bind.Get(), Uses: usesOf(in.Uses)}
	target.Pivots = *in.Pivots.Get()
	source := in.source(in.ClipRig.Get())
	if in.FirstFrame.Present() {
		source.FirstFrame = new(in.source(in.FirstFrame.Get()))
	}
	paired, err := retarget.Pair(target, source, retarget.Steering{Pins: in.Pins, SourcePins: in.ClipPins, Naming: options})
	if err != nil {
		return engine.Value[retarget.Map]{}, err
	}
	return engine.Make(paired), nil
})

// Pairing is how the clips of one file reach the rig.
type Pairing struct {
	File string
	// Difference says why the file is retargeted, and is empty if it is not.
	Difference string
	Chains     []retarget.ChainPair
}

// ListPairings describes each clip file.
func (in *Input) ListPairings(t *engine.Task) ([]Pairing, error) {
	s := newScene(in, new(Format))
	readFiles := inOrder(s.gather, s.eachClipFile(s.bindClipFile))
	if err := readFiles(t.About(in.Source.Source)); err != nil {
		return nil, err
	}
	var list []Pairing
	for i := range s.clipFiles {
		file := &s.clipFiles[i]
		list = append(list, Pairing{File: file.input.Source.Path(), Difference: file.difference})
		if file.difference == "" {
			continue
		}
		paired, err := s.pairSkeletons(t.About(file.input.Source), &file.Gathered)
		if err != nil {
			return nil, err
		}
		loaded, err := paired.Load(t)
		if err != nil {
			return nil, err
		}
		list[i].Chains = loaded.Pairs
	}
	return list, nil
}

// countRetargeted counts the exported clips that were made for another skeleton.
func (s *Scene) countRetargeted() (count int) {
	for i := range s.Clips {
		if clip := &s.Clips[i]; clip.Samples.Present() && s.takes[clip.From].retargeted {
			count++
		}
	}
	return count
}

// savedPoseClip stands in for the animation that a clip file lacks.
func savedPoseClip(log *diag.Log) *model.Clip {
	log.Warnf("clip file without animation", "the clip file holds no animation, so its clip is the one pose that it was saved in").
		Fixf("export it with its animation")
	return stillClip()
}
