package driver

import (
	"slices"

	"github.com/rigbuild/rigbuild/cache"
	"github.com/rigbuild/rigbuild/engine/tree"
)

// sharedTable holds the file states that a snapshot stores once for all its packages, by their IDs.
type sharedTable map[cache.Digest]*tree.SharedStates

// checkShared returns those that still hold, and whether any stamp was renewed.
func (s *Session) checkShared(last []*tree.SharedStates) (holding sharedTable, anyRenewed bool) {
	holding = sharedTable{}
	for _, shared := range last {
		if shared == nil {
			continue
		}
		if broken, renewed := s.check(shared.FileStates); broken == nil {
			holding[shared.ID] = shared
			anyRenewed = anyRenewed || renewed
		}
	}
	return holding, anyRenewed
}

// find returns the file states with some IDs, unless one is missing.
func (t sharedTable) find(ids []cache.Digest) (found []*tree.SharedStates, ok bool) {
	for _, id := range ids {
		if t[id] == nil {
			return nil, false
		}
		found = append(found, t[id])
	}
	return found, true
}

func (t sharedTable) hasAll(ids []cache.Digest) bool {
	return !slices.ContainsFunc(ids, func(id cache.Digest) bool { return t[id] == nil })
}

// only returns those of the table's file states that have one of some IDs.
func (t sharedTable) only(ids []cache.Digest) (some sharedTable) {
	for _, id := range ids {
		if t[id] != nil {
			some.add(t[id])
		}
	}
	return some
}

// add makes the table if it is nil, as that of most packages stays.
func (t *sharedTable) add(shared ...*tree.SharedStates) {
	for _, one := range shared {
		if *t == nil {
			*t = sharedTable{}
		}
		(*t)[one.ID] = one
	}
}

func idsOf(shared []*tree.SharedStates) (ids []cache.Digest) {
	for _, one := range shared {
		ids = append(ids, one.ID)
	}
	return ids
}

// sharedBy lists, each once, the file states that some packages refer to.
func sharedBy(packages []packageBuild) (all []*tree.SharedStates) {
	seen := map[cache.Digest]bool{}
	for i := range packages {
		for _, shared := range slices.Concat(packages[i].shared, tree.ByID(packages[i].jobShared)) {
			if !seen[shared.ID] {
				seen[shared.ID] = true
				all = append(all, shared)
			}
		}
	}
	return all
}
