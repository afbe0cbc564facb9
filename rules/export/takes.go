package export

import (
	"slices"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/passes/edit"
	"github.com/rigbuild/rigbuild/internal/passes/naming"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/model"
)

// take is a clip of the source or of a clip file, on the source's rig.
type take struct {
	edit.Available
	samples engine.Value[model.Clip]
	// file holds the take, at index.
	file       *GatherInput
	index      int
	retargeted bool
	// window is set if other frames were sampled than those that the take states.
	window *gather.Window
}

func (f *sourceFile) take(i int) take {
	return take{Available: f.Available[i], samples: f.Clips[i], file: f.input, index: i}
}

// FileTake is a take of a clip file, with its name in the scene.
type FileTake struct {
	Index int
	// Name differs from Wanted if an earlier take has that.
	Name, Wanted string
}

// takeCount counts the saved pose as the take of a clip file that has no other.
func (f *sourceFile) takeCount() int { return max(len(f.Available), 1) }

func (f *sourceFile) available(i int) edit.Available {
	if i < len(f.Available) {
		return f.Available[i]
	}
	return edit.Available{Frames: 1}
}

// nameFileTakes gives each take of each clip file a name of its own. It needs all the takes of the source.
func (s *Scene) nameFileTakes() [][]FileTake {
	names := model.NameSet{}
	for _, one := range s.takes {
		names[strings.ToLower(one.Name)] = 1
	}
	isTaken := func(take edit.Available) bool { return names[strings.ToLower(take.Name)] > 0 }
	named := make([][]FileTake, len(s.clipFiles))
	for f := range s.clipFiles {
		file := &s.clipFiles[f]
		// The clips of a retargeted library keep their own names, unless one of those is taken.
		ownNames := file.difference != "" && file.takeCount() > 1 && !slices.ContainsFunc(file.Available, isTaken)
		for i := range file.takeCount() {
			wanted := file.available(i).Name
			if !ownNames {
				wanted = edit.FileClipName(file.stem, wanted, file.takeCount())
			}
			named[f] = append(named[f], FileTake{Index: i, Name: names.Claim(wanted, strings.ToLower), Wanted: wanted})
		}
	}
	return named
}

// addClipFileTakes adds the takes of the clip files to the source's.
func (s *Scene) addClipFileTakes(t *engine.Task) error {
	var named [][]FileTake
	if s.in.Takes != nil {
		named = s.in.Takes.OfFiles
	} else {
		named = s.nameFileTakes()
	}
	for f, takes := range named {
		file := &s.clipFiles[f]
		for _, one := range takes {
			if one.Name != one.Wanted {
				log := &t.About(file.input.Source).Log
				log.Warnf("repeated names", "there is another clip named %q, so this one became %q", one.Wanted, one.Name).
					Fixf("rename the file")
			}
			added := take{Available: file.available(one.Index), samples: file.Clips[one.Index], file: file.input, index: one.Index}
			added.Name = one.Name
			added.retargeted = file.difference != ""
			s.takes = append(s.takes, added)
		}
	}
	return nil
}

// bindClipFile replaces a clip file's clips by ones for the source's rig, or else notes how its skeleton differs.
// If the file does not say which axis is up, it follows the source.
func (s *Scene) bindClipFile(t *engine.Task, file *sourceFile) (err error) {
	if s.source.up == model.UpTurned && file.Up == model.UpAssumed {
		file.input.UpAxis = gather.UpZ
		if file.Gathered, err = file.input.Gather(t); err != nil {
			return err
		}
	}
	mode := s.in.Retargeting.Mode
	if mode == RetargetAlways {
		file.difference = `retarget = "always"`
		return nil
	}
	bound, err := s.bindClips(t, &file.Gathered, mode)
	file.difference = bound.Difference
	if file.difference == "" {
		file.Clips = bound.Clips
	}
	return err
}

// bindClips restates the clips of a file for the source's rig. edit_clip later takes them to the edited one.
func (s *Scene) bindClips(t *engine.Task, file *Gathered, mode RetargetMode) (boundClips, error) {
	return bindClipsPass.Run(t, bindClipsInput{
		Names: s.source.names, Rig: s.source.rig, Unit: s.source.metresPerUnit,
		ClipNames: file.Names, ClipRig: file.Rig, ClipUnit: file.MetresPerUnit, Clips: file.Clips,
		Morphs: s.Morphs, ClipMorphs: file.Morphs,
		OnlyOwnSkeleton: mode != RetargetNever,
	})
}

type bindClipsInput struct {
	Names, ClipNames   engine.Value[model.Names]
	Rig, ClipRig       engine.Value[model.Rig]
	Clips              []engine.Value[model.Clip]
	Morphs, ClipMorphs engine.Value[model.Morphs]
	Unit, ClipUnit     float64
	OnlyOwnSkeleton    bool
}

// boundClips has either clips, or the way in which the file's skeleton is not the rig's.
type boundClips struct {
	Clips      []engine.Value[model.Clip]
	Difference string
}

var bindClipsPass = engine.NewPass("bind_clips", func(t *engine.Task, in *bindClipsInput) (boundClips, error) {
	clips := getAll(in.Clips)
	rig := edit.Side{Names: in.Names.Get(), Rig: in.Rig.Get(), MetresPerUnit: in.Unit}
	clipRig := edit.Side{Names: in.ClipNames.Get(), Rig: in.ClipRig.Get(), MetresPerUnit: in.ClipUnit}
	if in.OnlyOwnSkeleton {
		if difference := edit.Difference(rig, clipRig, clips, naming.Match); difference != "" {
			return boundClips{Difference: difference}, nil
		}
	}
	if len(clips) == 0 {
		clips = []*model.Clip{savedPoseClip(&t.Log)}
	}
	bound, err := edit.BindClips(rig, clipRig, clips, naming.Match, &t.Log)
	morphs, clipMorphs := morphsOf(in.Morphs), morphsOf(in.ClipMorphs)
	twins := edit.MatchMorphs(morphs, clipMorphs)
	sharesMorphs := slices.ContainsFunc(twins, func(twin int32) bool { return twin != model.None })
	if err != nil && sharesMorphs && diag.From(err).Cause == edit.CauseNoBoneMatches { // the file holds only a face
		err = nil
		for _, clip := range clips {
			bound = append(bound, clip.WithoutTracks())
		}
	}
	if err != nil {
		return boundClips{}, err
	}
	edit.BindWeights(bound, clips, morphs, clipMorphs, twins, &t.Log)
	out := make([]engine.Value[model.Clip], len(bound))
	for i, clip := range bound {
		out[i] = engine.Make(clip)
	}
	return boundClips{Clips: out}, nil
}).WithSharedOutput()
