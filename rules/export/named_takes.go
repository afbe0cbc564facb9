package export

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/passes/edit"
	"github.com/rigbuild/rigbuild/passes/model"
)

// orderByName returns the indices of takes by rising name.
func orderByName(takes []edit.Available) []int {
	order := make([]int, len(takes))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(takes[a].Name, takes[b].Name) })
	return order
}

// takeList is some takes, with their indices by rising name.
type takeList struct {
	available []edit.Available
	byName    []int
}

// search returns the position in byName of the first take that does not sort before name.
func (l takeList) search(name string) (position int, found bool) {
	return slices.BinarySearchFunc(l.byName, name, func(i int, name string) int {
		return cmp.Compare(l.available[i].Name, name)
	})
}

// matching yields the indices of the takes that fit a pattern. It visits only those that start as it does.
func (l takeList) matching(pattern string) iter.Seq[int] {
	const special = `*?[]\`
	prefix := pattern
	if at := strings.IndexAny(pattern, special); at >= 0 {
		prefix = pattern[:at]
	}
	suffix := pattern[strings.LastIndexAny(pattern, special)+1:]
	return func(yield func(int) bool) {
		first, _ := l.search(prefix)
		for _, i := range l.byName[first:] {
			name := l.available[i].Name
			if !strings.HasPrefix(name, prefix) {
				return
			}
			if strings.HasSuffix(name, suffix) && model.Matches([]string{pattern}, name) && !yield(i) {
				return
			}
		}
	}
}

// namedAmong returns the rising indices of the takes that the settings name or match, so that a target which picks
// a few of many costs no more than those. It fails if the others matter too, as they do to suggest a name.
func (s *Settings) namedAmong(takes takeList) (indices []int, ok bool) {
	if s.Clips == nil {
		return nil, false
	}
	addNamed := func(name string) bool {
		position, found := takes.search(name)
		if found {
			indices = append(indices, takes.byName[position])
		}
		return found
	}
	madeByBlock := map[string]bool{}
	for _, block := range s.ClipBlocks {
		madeByBlock[block.Name] = true
		madeByBlock[block.Rename] = true
		if !addNamed(cmp.Or(block.From, block.Name)) {
			return nil, false
		}
	}
	for p, pattern := range slices.Concat(*s.Clips, s.Loop, s.InPlace) {
		if !model.HasWildcard(pattern) {
			if !addNamed(pattern) && !madeByBlock[pattern] {
				return nil, false
			}
			continue
		}
		before := len(indices)
		for i := range takes.matching(pattern) {
			indices = append(indices, i)
			if p >= len(*s.Clips) {
				break // loop and in_place choose no clip, and one match shows that the pattern is in use
			}
		}
		if len(indices) == before {
			return nil, false
		}
	}
	mayBeLeftOut := func(i int) bool { return takes.available[i].OnlyVisibility || takes.available[i].OnlyMorphs }
	if slices.ContainsFunc(indices, mayBeLeftOut) {
		return nil, false
	}
	slices.Sort(indices)
	return slices.Compact(indices), true
}

// listSourceTakes starts the scene's takes with those of the source that can affect the export.
func (s *Scene) listSourceTakes(t *engine.Task, source *sourceFile) error {
	var indices []int
	named := s.in.Takes != nil
	if named {
		indices = s.in.Takes.OfSource
	} else if len(s.clipFiles) == 0 {
		indices, named = s.Settings.namedAmong(takeList{source.Available, source.ByName})
	}
	for _, i := range indices {
		s.takes = append(s.takes, source.take(i))
	}
	needsAll, err := s.maySkipStillTake(t)
	if err != nil {
		return err
	}
	if !named || needsAll {
		s.takes = nil
		for i := range source.Clips {
			s.takes = append(s.takes, source.take(i))
		}
	}
	return nil
}
