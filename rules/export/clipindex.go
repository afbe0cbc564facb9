package export

import (
	"maps"
	"slices"
	"strings"

	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/passes/edit"
	"github.com/rigbuild/rigbuild/passes/model"
)

// ClipIndex names all the takes of a source and its clip files. With it, each of many exports opens only the files
// that its settings choose from.
type ClipIndex struct {
	// Takes has those of the source, and then those of each clip file. ByName is as in Gathered.
	Takes  []edit.Available
	ByName []int
	// FileStarts has the index in Takes of each clip file's first, and then the number of all.
	FileStarts []int
	// Wanted has, for each of Takes, the name that it would have if no other take did.
	Wanted []string
	// Repeats lists, by a name in lower case, the takes that wanted it and got another.
	Repeats map[string][]int
	// MatchedPrefixes is as in Gathered, for all the clip files.
	MatchedPrefixes []string
}

// TakeChoice lists the takes that can affect an export whose clip files are only some of its scene's.
type TakeChoice struct {
	OfSource []int
	// OfFiles has an entry for each of the export's clip files.
	OfFiles [][]FileTake
	// MatchedPrefixes is the index's.
	MatchedPrefixes []string
}

// IndexClips reads the source and all the clip files of an input. Its settings are not used.
func (f *Format) IndexClips(t *engine.Task, in *Input) (ClipIndex, error) {
	files := Input{Source: in.Source, ClipFiles: in.ClipFiles, Retargeting: Retargeting{Mode: in.Retargeting.Mode}}
	files.Settings.Clips = new([]string) // so that no limit on all the frames applies
	return clipIndexPipeline.Run(t.About(in.Source.Source), pipelineInput{Input: files, Format: f.key()})
}

var clipIndexPipeline = engine.NewPipeline("index_clips", func(t *engine.Task, in *pipelineInput) (ClipIndex, error) {
	s := newScene(&in.Input, in.Format.format())
	readFiles := inOrder(s.gather, s.eachClipFile(s.bindLibrary))
	if err := readFiles(t.About(in.Source.Source)); err != nil {
		return ClipIndex{}, err
	}
	return s.indexClips(), nil
})

// bindLibrary finds out whether a file of several takes is retargeted, since their names depend on that.
func (s *Scene) bindLibrary(t *engine.Task, file *sourceFile) error {
	if len(file.Clips) <= 1 {
		return nil
	}
	return s.bindClipFile(t, file)
}

func (s *Scene) indexClips() ClipIndex {
	index := ClipIndex{Repeats: map[string][]int{}}
	for _, one := range s.takes {
		index.Takes = append(index.Takes, one.Available)
		index.Wanted = append(index.Wanted, one.Name)
	}
	prefixes := map[string]bool{}
	for f, takes := range s.nameFileTakes() {
		file := &s.clipFiles[f]
		index.FileStarts = append(index.FileStarts, len(index.Takes))
		for _, named := range takes {
			if named.Name != named.Wanted {
				wanted := strings.ToLower(named.Wanted)
				index.Repeats[wanted] = append(index.Repeats[wanted], len(index.Takes))
			}
			// Of a take that a format may leave out, only this kind can be in a clip file.
			name := model.ClipName{Name: named.Name, OnlyVisibility: file.available(named.Index).OnlyVisibility}
			index.Takes = append(index.Takes, edit.Available{ClipName: name})
			index.Wanted = append(index.Wanted, named.Wanted)
		}
		for _, prefix := range file.MatchedPrefixes {
			prefixes[prefix] = true
		}
	}
	index.FileStarts = append(index.FileStarts, len(index.Takes))
	index.ByName = orderByName(index.Takes)
	index.MatchedPrefixes = slices.Sorted(maps.Keys(prefixes))
	return index
}

// Choose returns the takes that an input's settings need, and the indices of the clip files that hold them. The
// choice is nil if all are needed, as they are to suggest a name.
func (x *ClipIndex) Choose(in *Input) (choice *TakeChoice, files []int) {
	indices, ok := in.Settings.namedAmong(takeList{x.Takes, x.ByName})
	if !ok {
		return nil, nil
	}
	choice = &TakeChoice{MatchedPrefixes: x.MatchedPrefixes}
	for _, i := range x.withRelated(indices, in) {
		file := x.fileOf(i)
		if file == model.None {
			choice.OfSource = append(choice.OfSource, i)
			continue
		}
		if len(files) == 0 || files[len(files)-1] != file {
			files = append(files, file)
			choice.OfFiles = append(choice.OfFiles, nil)
		}
		takes := &choice.OfFiles[len(files)-1]
		*takes = append(*takes, FileTake{Index: i - x.FileStarts[file], Name: x.Takes[i].Name, Wanted: x.Wanted[i]})
	}
	return choice, files
}

// fileOf returns the clip file that holds a take, or model.None for the source.
func (x *ClipIndex) fileOf(take int) int {
	next, _ := slices.BinarySearch(x.FileStarts, take+1)
	return next - 1
}

// withRelated adds the takes that lost their name to a chosen one, which are warned of. It also adds all those of a
// clip file in which skip_still_takes could leave one out, since that depends on the others.
func (x *ClipIndex) withRelated(chosen []int, in *Input) []int {
	all := slices.Clone(chosen)
	wholeFile := model.None
	for _, i := range chosen {
		name := x.Takes[i].Name
		all = append(all, x.Repeats[strings.ToLower(name)]...)
		file := x.fileOf(i)
		if file > wholeFile && in.Settings.SkipStillTakes && !in.namesClip(name) {
			wholeFile = file
			for other := x.FileStarts[file]; other < x.FileStarts[file+1]; other++ {
				all = append(all, other)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// fitsChoice reports whether the files have the chosen takes. If not, a file that one refers to was saved after
// they were indexed.
func (s *Scene) fitsChoice() bool {
	choice := s.in.Takes
	if choice == nil {
		return true
	}
	for f, takes := range choice.OfFiles {
		if file := &s.clipFiles[f]; file.readErr == nil && takes[len(takes)-1].Index >= file.takeCount() {
			return false
		}
	}
	return len(choice.OfSource) == 0 || slices.Max(choice.OfSource) < len(s.source.clips)
}
