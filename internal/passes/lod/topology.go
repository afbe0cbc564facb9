package lod

import "slices"

// topology is triangles, and for each point a list of its corners. Corner 3t+i is corner i of triangle t.
type topology struct {
	triangles               []triangle
	firstCorner, nextCorner []uint32
}

func newTopology(triangles []triangle, points int) *topology {
	t := &topology{
		triangles:   triangles,
		firstCorner: slices.Repeat([]uint32{none}, points),
		nextCorner:  make([]uint32, 3*len(triangles)),
	}
	for index := range triangles {
		for i, point := range &triangles[index] {
			t.link(uint32(3*index+i), point)
		}
	}
	return t
}

func (t *topology) cloneTopology() topology {
	return topology{slices.Clone(t.triangles), slices.Clone(t.firstCorner), slices.Clone(t.nextCorner)}
}

func (t *topology) link(corner, point uint32) {
	t.nextCorner[corner] = t.firstCorner[point]
	t.firstCorner[point] = corner
}

// triangleAt returns a triangle of a point, or none.
func (t *topology) triangleAt(point uint32) uint32 {
	if t.firstCorner[point] == none {
		return none
	}
	return t.firstCorner[point] / 3
}

// across returns the other triangle on an edge of one, or none. It tries at most maxBlades.
func (t *topology) across(index uint32, edge int) uint32 {
	end := t.triangles[index][(edge+1)%3]
	corner := t.firstCorner[t.triangles[index][edge]]
	for tried := 0; corner != none && tried < maxBlades; tried++ {
		other := &t.triangles[corner/3]
		if corner/3 != index && (other[0] == end || other[1] == end || other[2] == end) {
			return corner / 3
		}
		corner = t.nextCorner[corner]
	}
	return none
}
