package export

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/passes/edit"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/model"
	"github.com/rigbuild/rigbuild/passes/x42"
)

// Gathered is a source as it was read. Each part has a digest of its own, so an edit reaches only what it touches.
// Jobs share its slices, which must not be modified.
type Gathered struct {
	Names     engine.Value[model.Names]
	Rig       engine.Value[model.Rig]
	Geometry  engine.Value[model.Geometry]
	Skin      engine.Value[model.Skin]
	Materials engine.Value[model.Materials]
	Details   engine.Value[model.Details]
	// Morphs is absent if there are none.
	Morphs engine.Value[model.Morphs]
	Clips  []engine.Value[model.Clip]
	// Available describes each of Clips.
	Available []edit.Available
	// ByName holds the indices of Available, by rising name.
	ByName []int
	// Nodes counts those of the source, and Triangles those of all LODs.
	Nodes, Triangles int
	// MetresPerUnit is the source's own unit.
	MetresPerUnit float64
	Up            model.UpGuess
	// MatchedPrefixes lists the keys of path_map that start a path in the file.
	MatchedPrefixes []string
	// Placements are to be applied to the UVs by a format with no materials.
	Placements []model.Placement
	// MappingWarnings hold only for a format with one set of UVs and no materials, which is to show them.
	MappingWarnings []diag.Message
	// LeftOut says what was left out, if that holds a mesh which a clip could show. It is for the caller to show.
	LeftOut []diag.Message
	// TooLong is set, and nothing else is, if the clips are past the input's FrameLimit.
	TooLong *diag.Message
}

var gatherPass = engine.NewPass("gather", func(t *engine.Task, in *GatherInput) (Gathered, error) {
	r, err := readerOf(in.Format)
	if err != nil {
		return Gathered{}, err
	}
	scene, err := gather.Gather(r.Reader, in.request(t))
	if fault, ok := errors.AsType[*diag.Message](err); ok && fault.Cause == gather.CauseTooManyFrames {
		t.Log.Messages = nil // they come again if the file is read without the limit
		return Gathered{TooLong: fault}, nil
	}
	if err != nil {
		return Gathered{}, err
	}
	out := Gathered{
		Names:    engine.Make(&scene.Names),
		Rig:      engine.Make(&scene.Rig),
		Geometry: engine.Make(&scene.Geometry),
		Skin:     engine.Make(&scene.Skin),
		Details:  engine.Make(&scene.Details),
	}
	out.Materials = engine.Make(scene.Materials.Detach(in.Source.Bytes()))
	if len(scene.Morphs) > 0 {
		out.Morphs = engine.Make(&scene.Morphs)
	}
	for i := range scene.Clips {
		out.Clips = append(out.Clips, engine.Make(&scene.Clips[i]))
		out.Available = append(out.Available, edit.Available{ClipName: scene.Names.Clips[i], Frames: scene.Clips[i].Frames})
	}
	out.MappingWarnings = takeMessages(&t.Log, func(m *diag.Message) bool { return m.Cause == gather.CauseMapping })
	if len(scene.Names.Visibility.Hidden) > 0 {
		out.LeftOut = takeMessages(&t.Log, gather.IsLeftOut)
	}
	out.ByName = orderByName(out.Available)
	out.Placements = scene.Materials.Placements()
	out.MetresPerUnit = scene.MetresPerUnit
	out.Up = scene.Up
	out.MatchedPrefixes = scene.MatchedPrefixes
	scene.Names.Clips = nil // or a new clip would look like a change of names
	for _, node := range scene.Rig.Nodes {
		if !node.Role.Helper() {
			out.Nodes++
		}
	}
	for _, mesh := range scene.Geometry.Meshes {
		out.Triangles += len(mesh.Indices) / 3
	}
	return out, nil
}).WithSharedOutput()

// takeMessages removes from a log those that match, and returns them.
func takeMessages(log *diag.Log, matches func(*diag.Message) bool) (taken []diag.Message) {
	var kept []diag.Message
	for _, m := range log.Messages {
		if matches(&m) {
			taken = append(taken, m)
		} else {
			kept = append(kept, m)
		}
	}
	log.Messages = kept
	return taken
}

// Gather reads the file, however long its clips are.
func (in *GatherInput) Gather(t *engine.Task) (Gathered, error) {
	out, err := in.gatherWithin(t, 0)
	log := &t.About(in.Source).Log
	log.Messages = append(log.Messages, out.LeftOut...)
	return out, err
}

// gatherWithin refuses a file whose clips have more than maxFrames, unless that is 0. With no limit it tries
// x42's first, so that a file within that has one key for all formats and settings.
func (in *GatherInput) gatherWithin(t *engine.Task, maxFrames int) (Gathered, error) {
	t = t.About(in.Source)
	limited := *in
	limited.FrameLimit = cmp.Or(maxFrames, x42.MaxCount)
	out, err := gatherPass.Run(t, limited)
	if err != nil || out.TooLong == nil {
		return out, err
	}
	if maxFrames > 0 {
		return Gathered{}, t.Locate(new(*out.TooLong))
	}
	return gatherPass.Run(t, *in)
}

// gather reads the source and its clip files side by side, and starts the scene with the source's takes. If only
// clip files fail, eachClipFile reports them.
func (s *Scene) gather(t *engine.Task) error {
	maxFrames := 0
	if s.Settings.keepsAllFrames() {
		maxFrames = s.format.Limits.Frames
	}
	files := []sourceFile{{input: &s.in.Source}}
	for i, file := range s.in.ClipFiles {
		files = append(files, sourceFile{input: &file.GatherInput, stem: file.Stem})
		if s.in.Takes != nil {
			files[1+i].chosen = s.in.Takes.OfFiles[i]
		}
	}
	readErr := t.Each(len(files), func(t *engine.Task, i int) error {
		file := &files[i]
		if i == 0 {
			file.Gathered, file.readErr = s.gatherSource(t, maxFrames)
		} else {
			file.Gathered, file.readErr = file.input.gatherWithin(t, maxFrames)
		}
		return file.readErr
	})
	source := &files[0]
	if source.readErr != nil {
		return readErr
	}
	if readErr == nil {
		s.warnOfUnusedPathMap(files, &t.Log)
	}
	s.start(&source.Gathered)
	s.clipFiles = files[1:]
	if !s.fitsChoice() {
		return engine.ErrChanged
	}
	return s.listSourceTakes(t, source)
}

// sourceFile is the source or a clip file, as it was read.
type sourceFile struct {
	Gathered
	input *GatherInput
	stem  string
	// chosen is nil unless the input lists its takes.
	chosen []FileTake
	// difference says why a clip file is retargeted, and is empty if it is not.
	difference string
	readErr    error
}

// start makes the gathered source the current scene.
func (s *Scene) start(source *Gathered) {
	s.Names = source.Names
	s.Rig = source.Rig
	s.Geometry = source.Geometry
	s.Skin = source.Skin
	s.Morphs = source.Morphs
	s.Materials = source.Materials
	s.Details = source.Details
	s.Placements = source.Placements
	s.source = sourceFacts{
		names:           source.Names,
		rig:             source.Rig,
		skin:            source.Skin,
		clips:           source.Clips,
		metresPerUnit:   source.MetresPerUnit,
		nodes:           source.Nodes,
		up:              source.Up,
		mappingWarnings: source.MappingWarnings,
		leftOut:         source.LeftOut,
	}
}

// warnOfUnusedPathMap reports the entries of path_map that neither the source nor a clip file matches. No
// single reader can tell, since often only the clip files have references.
func (s *Scene) warnOfUnusedPathMap(files []sourceFile, log *diag.Log) {
	for _, prefix := range slices.Sorted(maps.Keys(s.in.Source.PathMap)) {
		if s.in.Takes != nil && slices.Contains(s.in.Takes.MatchedPrefixes, prefix) {
			continue
		}
		matches := func(file sourceFile) bool { return slices.Contains(file.MatchedPrefixes, prefix) }
		if !slices.ContainsFunc(files, matches) {
			log.Warnf(model.CauseNoMatch, "path_map: no referenced path starts with %q", prefix).Unmatched("path_map", prefix).
				Fixf("give whole folders, spelled as in the scene, or remove the entry")
		}
	}
}
