package tree

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/rigbuild/rigbuild/cache"
)

// SharedStates are states that many views depend on, such as the folders of a glob in a package that others refer
// to. Views hold them by reference, so that they cost once, and not once for each view.
type SharedStates struct {
	// ID is a hash of the states without their stamps.
	ID         cache.Digest
	FileStates []FileState
}

// ShareFolders turns the view's folder states, if there are many, into SharedStates.
func (v *View) ShareFolders() { v.share(func(state *FileState) bool { return state.Folder }) }

// ShareAll does the same with all its states.
func (v *View) ShareAll() { v.share(func(*FileState) bool { return true }) }

func (v *View) share(isShared func(*FileState) bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.states) <= fewStates {
		return
	}
	shared := new(SharedStates)
	var own []FileState
	for _, state := range v.states {
		if isShared(&state) {
			shared.FileStates = append(shared.FileStates, state)
		} else {
			own = append(own, state)
		}
	}
	// Several goroutines may have recorded them.
	slices.SortFunc(shared.FileStates, func(a, b FileState) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Entry, b.Entry))
	})
	var text []byte
	for _, state := range shared.FileStates {
		text = append(text, state.Path+"\x00"+state.Entry+"\x00"...)
		text = append(text, state.Digest[:]...)
	}
	shared.ID = cache.Sum(text)
	v.states = own
	v.seen = nil
	v.addShared(shared)
}

// addShared needs the lock.
func (v *View) addShared(shared *SharedStates) {
	if v.shared == nil {
		v.shared = map[cache.Digest]*SharedStates{}
	}
	v.shared[shared.ID] = shared
}

// SplitStates is FileStates with the shared ones apart, in the order of their IDs.
func (v *View) SplitStates() (own []FileState, shared []*SharedStates, searched bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clip(v.states), ByID(v.shared), v.searched
}

// ByID lists some shared states in the order of their IDs.
func ByID(shared map[cache.Digest]*SharedStates) []*SharedStates {
	if len(shared) == 0 {
		return nil
	}
	return slices.SortedFunc(maps.Values(shared), func(a, b *SharedStates) int { return bytes.Compare(a.ID[:], b.ID[:]) })
}
