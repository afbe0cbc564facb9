package graph

import (
	"strings"

	"github.com/rigbuild/rigbuild/passes/gather/maya/mel"
)

// Components reads a component list, such as `2 "f[0:3]" "f[7]"`, and marks the members of one kind
// ("f") among count. It reports false if the list names one past the count.
func Components(list mel.Words, kind string, count int) (members []bool, ok bool) {
	// Ranges may overlap, so each only marks where it opens and closes.
	opened := make([]int32, count+1)
	ok = true
	for list.More() {
		text, isKind := strings.CutPrefix(list.Next(), kind+"[")
		if !isKind {
			continue
		}
		first, last, parsed := ParseRange(strings.TrimSuffix(text, "]"))
		if text == "*]" {
			first, last, parsed = 0, count-1, true
		}
		if ok = ok && parsed && last < count; parsed {
			opened[min(first, count)]++
			opened[min(last+1, count)]--
		}
	}
	members = make([]bool, count)
	depth := int32(0)
	for i := range members {
		depth += opened[i]
		members[i] = depth > 0
	}
	return members, ok
}

// List returns the stored value of a component list; none if the file gives none.
func (n *Node) List(name string, indices ...int32) mel.Words {
	value, _ := n.Stored(At(name, indices...))
	return value.Words
}
