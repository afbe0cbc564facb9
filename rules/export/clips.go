package export

import (
	"cmp"
	"slices"

	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/lockfile"
	"github.com/rigbuild/rigbuild/internal/passes/edit"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/model"
	"github.com/rigbuild/rigbuild/passes/optimize"
)

// chooseClips makes the clips that the settings select or cut from the takes, in the order of the lock.
func (s *Scene) chooseClips(t *engine.Task) error {
	if !s.in.Source.NoAnimation {
		available := make([]edit.Available, len(s.takes))
		for i := range s.takes {
			available[i] = s.takes[i].Available
		}
		chosen, err := edit.SelectClips(available, s.Settings.selection(), &t.Log)
		if err != nil {
			return t.Locate(err)
		}
		if err := s.sampleWindows(t, chosen); err != nil {
			return err
		}
		for _, c := range chosen {
			from := &s.takes[c.From]
			s.Clips = append(s.Clips, Clip{Chosen: c, Samples: from.samples, file: from.file.Source})
		}
	}
	if s.in.Lock != nil {
		locked := lockfile.IndexOf(s.in.Lock.Clips)
		slices.SortStableFunc(s.Clips, func(a, b Clip) int { return locked.Rank(a.Name) - locked.Rank(b.Name) })
	}
	if len(s.Clips) == 0 {
		s.Clips = []Clip{{Chosen: edit.Chosen{Frames: 1}, file: s.in.Source.Source}}
	}
	return nil
}

// sampleWindows serves the cuts that reach outside their take. Each such take is sampled once more, over
// all of them. The results are added to the takes, and those cuts are pointed at them.
func (s *Scene) sampleWindows(t *engine.Task, chosen []edit.Chosen) error {
	outside := make([][]*edit.Chosen, len(s.takes))
	for i, c := range chosen {
		if c.ReachesOutside(s.takes[c.From].Frames) {
			outside[c.From] = append(outside[c.From], &chosen[i])
		}
	}
	for from, cuts := range outside {
		if len(cuts) == 0 {
			continue
		}
		window := gather.Window{Take: s.takes[from].index, First: cuts[0].Start, Last: cuts[0].Start}
		for _, c := range cuts {
			window.First = min(window.First, c.Start)
			window.Last = max(window.Last, c.Start+c.Frames-1)
		}
		sampled, err := s.sampleWindow(t, s.takes[from], window)
		if err != nil {
			return err
		}
		for _, c := range cuts {
			c.From = len(s.takes)
			c.Start -= window.First
		}
		s.takes = append(s.takes, sampled)
	}
	return nil
}

func (s *Scene) sampleWindow(t *engine.Task, from take, window gather.Window) (take, error) {
	input := *from.file
	input.Window = &window
	input.IncludeHidden = input.IncludeHidden || s.nothingLeft != nil
	file, err := input.gatherWithin(t, 0)
	if err != nil {
		return take{}, err
	}
	if from.file != &s.in.Source {
		if from.retargeted {
			file.Clips, err = s.retargetClips(t.About(input.Source), &file, nil)
		} else {
			var bound boundClips
			bound, err = s.bindClips(t.About(input.Source), &file, RetargetNever)
			file.Clips = bound.Clips
		}
		if err != nil {
			return take{}, err
		}
	}
	from.samples = file.Clips[0]
	from.window = &window
	from.Frames = file.Available[0].Frames
	from.AnimatesVisibility = file.Available[0].AnimatesVisibility
	return from, nil
}

// editClip cuts a clip, makes it play in place, and takes it from the source's rig to the edited one.
func (s *Scene) editClip(t *engine.Task, c *Clip) (err error) {
	if !c.Samples.Present() {
		return nil
	}
	isCut := c.Frames != s.takes[c.From].Frames
	if !isCut && !c.InPlace && len(s.Edits.Moved) == 0 {
		return nil
	}
	edits := edit.ClipEdits{Start: c.Start, Frames: c.Frames, Moved: s.Edits.Moved}
	if c.InPlace {
		edits.InPlace = &edit.InPlace{Node: s.Edits.MotionNode, Bone: s.Edits.MotionBone, Axes: s.Settings.rootMotion().Axes}
	}
	c.Samples, err = editClipPass.Run(t, editClipInput{Clip: c.Samples, SourceRig: s.source.rig, Rig: s.Rig, ClipEdits: edits})
	return err
}

type editClipInput struct {
	Clip           engine.Value[model.Clip]
	SourceRig, Rig engine.Value[model.Rig]
	edit.ClipEdits
}

var editClipPass = engine.NewPass("edit_clip", func(_ *engine.Task, in *editClipInput) (engine.Value[model.Clip], error) {
	clip, err := edit.Clip(in.Clip.Get(), in.SourceRig.Get(), in.Rig.Get(), in.ClipEdits)
	return engine.Make(clip), err
})

// trackMotion finds how far a clip moves each node.
func (s *Scene) trackMotion(t *engine.Task, c *Clip) (err error) {
	if c.Samples.Present() {
		c.motion, err = motionPass.Run(t, motionInput{c.Samples})
	}
	return err
}

type motionInput struct{ Clip engine.Value[model.Clip] }

var motionPass = engine.NewPass("track_motion", func(_ *engine.Task, in *motionInput) (engine.Value[optimize.Motion], error) {
	return engine.Make(optimize.TrackMotion(in.Clip.Get())), nil
})

// cleanTracks reduces a clip to the fewest keys that stay within the allowed error.
func (s *Scene) cleanTracks(t *engine.Task, c *Clip) (err error) {
	in := cleanInput{Clip: c.Samples, Plan: s.Plan, Probes: s.Probes, MaxError: s.MaxError, Format: s.profileKey()}
	in.MaxError.Value -= c.weights.Error.Distance
	c.Keys, err = cleanPass.Run(t, in)
	return err
}

type cleanInput struct {
	Clip     engine.Value[model.Clip] // absent for the saved pose
	Plan     engine.Value[optimize.Plan]
	Probes   engine.Value[optimize.Probes]
	MaxError model.Length
	Format   profileKey
}

var cleanPass = engine.NewPass("clean_tracks", func(_ *engine.Task, in *cleanInput) (engine.Value[optimize.Keys], error) {
	clip := cmp.Or(in.Clip.Get(), stillClip())
	return engine.Make(optimize.CleanTracks(clip, in.Plan.Get(), in.Probes.Get(), in.MaxError.Value, in.Format.profile())), nil
})
