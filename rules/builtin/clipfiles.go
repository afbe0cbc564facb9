package builtin

import (
	"errors"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/rigbuild/rigbuild/cache"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/rules/export"
	"github.com/rigbuild/rigbuild/schema"
)

// clipLibrary holds a scene's clip files, and what its exports have learned of them. So an export that chooses a
// few clips costs no more than those.
type clipLibrary struct {
	resolve sync.Once
	// files has each once, and indexOf finds them by path.
	files    []rules.Source
	indexOf  map[string]int
	declared sourceList
	// others holds, by the path of a source that is among the files, a []rules.Source of the rest.
	others sync.Map
	// indexes holds an *engine.Once[clipIndex] for each indexKey.
	indexes sync.Map
}

// indexKey is all that differs between the ways in which one scene's exports read a source.
type indexKey struct {
	source rules.Source
	format *export.Format
	noUVs  bool
}

type clipIndex struct {
	export.ClipIndex
	// The digests are those of the source and of each clip file, as they were indexed.
	sourceDigest cache.Digest
	fileDigests  []cache.Digest
	// seen holds all the files that were read for it.
	seen *tree.View
}

// planClipFiles resolves clip_files, once for all the scene's targets.
func (s *Scene) planClipFiles(p *rules.Planner, given bool) error {
	if !s.Animation {
		return nil
	}
	files, err := s.resolve(p, "clip_files", s.ClipFiles...)
	l := &s.library
	l.resolve.Do(func() { // two goroutines may plan the scene
		l.indexOf = make(map[string]int, len(files))
		for _, file := range files {
			if _, repeated := l.indexOf[file.Path]; repeated {
				continue
			}
			file.Given = given
			l.indexOf[file.Path] = len(l.files)
			l.files = append(l.files, file)
			l.declared.add(file)
		}
	})
	return err
}

// without returns the clip files but for a source, which a glob for them often finds too.
func (l *clipLibrary) without(source rules.Source) []rules.Source {
	i, found := l.indexOf[source.Path]
	if !found {
		return slices.Clip(l.files)
	}
	others, known := l.others.Load(source.Path)
	if !known {
		others, _ = l.others.LoadOrStore(source.Path, slices.Concat(l.files[:i], l.files[i+1:]))
	}
	return others.([]rules.Source)
}

// openClipFiles gives an input, which has its source, the clip files that its settings choose from.
func (e *Export) openClipFiles(run *rules.Run, in *export.Input) (err error) {
	if e.Settings.Clips != nil && len(e.ClipFiles) > 0 && in.Source.Source.Present() {
		index, err := e.indexClips(run, in)
		if err != nil {
			return err
		}
		if takes, chosen := index.Choose(in); takes != nil {
			in.Takes = takes
			return e.openChosenFiles(run, in, index, chosen)
		}
	}
	in.ClipFiles, err = e.Scene.openAsClipFiles(run, e.ClipFiles)
	return err
}

// openChosenFiles starts the job again, with a new index, if a file was saved after an earlier job indexed it.
func (e *Export) openChosenFiles(run *rules.Run, in *export.Input, index *clipIndex, chosen []int) (err error) {
	var files []rules.Source
	for _, i := range chosen {
		files = append(files, e.ClipFiles[i])
	}
	in.ClipFiles, err = e.Scene.openAsClipFiles(run, files)
	if err != nil {
		return err
	}
	changed := digestOf(&in.Source) != index.sourceDigest
	for f, i := range chosen {
		changed = changed || digestOf(&in.ClipFiles[f].GatherInput) != index.fileDigests[i]
	}
	if changed {
		e.Scene.library.indexes.Clear()
		return engine.ErrChanged
	}
	return nil
}

func digestOf(file *export.GatherInput) cache.Digest { return file.Source.Content().Digest() }

func (s *Scene) openAsClipFiles(run *rules.Run, sources []rules.Source) (clipFiles []export.ClipFile, err error) {
	files, err := run.OpenAll(sources)
	errs := []error{err}
	for i, source := range sources {
		file, err := export.NewGatherInput(files[i], source.Path, s.options(source.Path, true))
		errs = append(errs, err)
		clipFiles = append(clipFiles, export.ClipFile{GatherInput: file, Stem: norm.NFC.String(schema.Stem(source.Path))})
	}
	return clipFiles, errors.Join(errs...)
}

// indexClips returns the index that the export shares with the source's others, and notes what that depends on.
func (e *Export) indexClips(run *rules.Run, in *export.Input) (*clipIndex, error) {
	library := &e.Scene.library
	if _, err := run.OpenAll(library.declared.made); err != nil { // each job must await the converters for itself
		return nil, err
	}
	once, _ := library.indexes.LoadOrStore(indexKey{e.Source, e.Format, in.Source.NoUVs}, new(engine.Once[clipIndex]))
	index, err := once.(*engine.Once[clipIndex]).Do(run.Task, func(t *engine.Task) (clipIndex, error) {
		return e.readClipIndex(t, run, *in)
	})
	run.Files.Include(index.seen)
	return &index, err
}

func (e *Export) readClipIndex(t *engine.Task, run *rules.Run, in export.Input) (index clipIndex, err error) {
	// The clip files have a view of their own, so that the scene's other sources share its states.
	ofSource, ofClips := run.WithOwnFiles(t), run.WithOwnFiles(t)
	var sourceErr, clipsErr error
	in.Source, sourceErr = e.openSource(ofSource)
	in.ClipFiles, clipsErr = e.Scene.openAsClipFiles(ofClips, e.ClipFiles)
	err = errors.Join(sourceErr, clipsErr)
	if err == nil {
		index.sourceDigest = digestOf(&in.Source)
		for i := range in.ClipFiles {
			index.fileDigests = append(index.fileDigests, digestOf(&in.ClipFiles[i].GatherInput))
		}
		index.ClipIndex, err = e.Format.IndexClips(t, &in)
	}
	ofClips.Files.ShareAll()
	index.seen = ofSource.Files
	index.seen.Include(ofClips.Files)
	return index, err
}
