package fbx

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rigbuild/rigbuild/passes/gather/fbx/record"
	"github.com/rigbuild/rigbuild/passes/gather/polygon"
)

// mapping says what a layer element has one entry for.
type mapping uint8

const (
	byCorner mapping = iota
	byPoint
	byPolygon
	byEdge
	allSame
)

var mappings = map[string]mapping{
	"ByPolygonVertex": byCorner, "ByVertice": byPoint, "ByVertex": byPoint, "ByControlPoint": byPoint,
	"ByPolygon": byPolygon, "ByEdge": byEdge, "AllSame": allSame,
}

// element is one of a mesh's layer elements. An absent one has no values.
type element[T record.Number] struct {
	kind    string
	mapping mapping
	values  []T
	index   []int32 // each entry's place in values; empty if they are in order
}

// readElement decodes the set-th element of a kind, given the names of its arrays.
func readElement[T record.Number](o *object, kind string, set int, values, index string) (e element[T]) {
	sets := childrenNamed(o.Node, "LayerElement"+kind)
	if set >= len(sets) {
		return e
	}
	slices.SortStableFunc(sets, func(a, b record.Node) int { return cmp.Compare(a.Int(), b.Int()) })
	node := sets[set]
	mode := node.Child("MappingInformationType").Text()
	if mode == "NoMappingInformation" {
		return e
	}
	var known bool
	e.kind, e.values = kind, record.Array[T](node.Child(values), nil)
	if e.mapping, known = mappings[mode]; !known && len(e.values) > 0 {
		badMesh("its %s layer has the unknown mapping %q", kind, mode)
	}
	if index != "" && strings.HasPrefix(node.Child("ReferenceInformationType").Text(), "Index") {
		e.index = record.Array[int32](node.Child(index), nil)
	}
	return e
}

// attribute gives the corners the values of an element.
func attribute[T comparable](mesh *polygon.Mesh, e *element[float32], values []T) polygon.Attribute[T] {
	switch {
	case len(values) == 0:
		return polygon.Attribute[T]{}
	case e.mapping == byCorner:
		return polygon.Attribute[T]{Values: values, Index: e.index}
	case e.mapping == byEdge:
		badMesh("its %s layer is mapped by edge", e.kind)
	}
	index, face := make([]int32, len(mesh.Corners)), 0
	for c, point := range mesh.Corners {
		if c == int(mesh.LoopEnds[face]) {
			face++
		}
		entry := 0
		switch e.mapping {
		case byPoint:
			entry = int(point)
		case byPolygon:
			entry = face
		}
		if index[c] = int32(entry); len(e.index) > 0 {
			if entry >= len(e.index) {
				badMesh("its %s layer has only %d indices, and needs number %d", e.kind, len(e.index), entry)
			}
			index[c] = e.index[entry]
		}
	}
	return polygon.Attribute[T]{Values: values, Index: index}
}

// perPolygon gives each polygon its value of an element that has no index.
func perPolygon(mesh *polygon.Mesh, e *element[int32]) []int32 {
	switch {
	case len(e.values) == 0:
		return nil
	case e.mapping == allSame || len(e.values) == 1:
		return slices.Repeat(e.values[:1], len(mesh.LoopEnds))
	case e.mapping == byPolygon:
		return e.values
	}
	values, first := make([]int32, len(mesh.LoopEnds)), uint32(0)
	for face, end := range mesh.LoopEnds { // a polygon takes the value of its first corner
		entry := first
		if e.mapping == byPoint {
			entry = mesh.Corners[first]
		}
		if e.mapping == byEdge || int(entry) >= len(e.values) {
			badMesh("its %s layer has no value for polygon %d", e.kind, face)
		}
		values[face], first = e.values[entry], end
	}
	return values
}
