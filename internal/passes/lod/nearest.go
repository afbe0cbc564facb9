package lod

import (
	"sync"

	"github.com/rigbuild/rigbuild/passes/geom"
)

// posedMesh is a surface in one pose, on which nearest points are found.
type posedMesh struct {
	*topology
	positions []geom.Vec3f
	// tree is built at the first search that needs it.
	tree func() *boxTree
}

func newPosedMesh(topology *topology, positions []geom.Vec3f, order func() []uint32) *posedMesh {
	m := &posedMesh{topology: topology, positions: positions}
	m.tree = sync.OnceValue(func() *boxTree { return newBoxTree(m, order()) })
	return m
}

// hit is the point of a surface that is nearest to some position.
type hit struct {
	triangle uint32
	// u and v are its shares of the triangle's second and third corners.
	u, v float32
	// squared is the square of its distance.
	squared float64
}

// inside stands for no edge of a triangle. Edge i leads from corner i to the next.
const inside = -1

// nearestOn returns the nearest point of one triangle, and the edge that p lies farthest beyond.
func (m *posedMesh) nearestOn(index uint32, p geom.Vec3) (found hit, beyond int) {
	t := &m.triangles[index]
	a := m.positions[t[0]].Wide()
	ab := m.positions[t[1]].Wide().Sub(a)
	ac := m.positions[t[2]].Wide().Sub(a)
	ap := p.Sub(a)
	abab, acac := ab.Dot(ab), ac.Dot(ac)
	abac := ab.Dot(ac)
	abap, acap := ab.Dot(ap), ac.Dot(ap)
	// u, v and w are p's shares of the corners b, c and a, times their total.
	total := float64(abab*acac) - float64(abac*abac)
	u := float64(acac*abap) - float64(abac*acap)
	v := float64(abab*acap) - float64(abac*abap)
	w := total - u - v
	switch {
	case u > 0 && v > 0 && w > 0:
		beyond = inside
		u /= total
		v /= total
	case v <= u && v <= w:
		beyond = 0
	case u <= w:
		beyond = 2
	default:
		beyond = 1
	}
	if beyond != inside {
		u, v = nearestOnEdges(abab, abac, acac, abap, acap)
	}
	gap := ap.Sub(ab.Scale(u)).Sub(ac.Scale(v))
	return hit{index, float32(u), float32(v), gap.Dot(gap)}, beyond
}

// nearestOnEdges returns the shares of b and c in the point of the edges of a triangle abc that is nearest to p.
// It takes the scalar products of the vectors ab, ac and ap.
func nearestOnEdges(abab, abac, acac, abap, acap float64) (u, v float64) {
	onAB, nearerAB := alongEdge(abap, abab)
	onAC, nearerAC := alongEdge(acap, acac)
	onBC, nearerBC := alongEdge(acap-abap-abac+abab, acac-abac-abac+abab)
	nearerBC += abap + abap - abab // by which b is nearer than a
	switch {
	case nearerBC > nearerAB && nearerBC > nearerAC:
		return 1 - onBC, onBC
	case nearerAC > nearerAB:
		return 0, onAC
	}
	return onAB, 0
}

// alongEdge returns where on an edge the point nearest to p lies, from 0 to 1, and by how much its squared distance
// is less than that of the edge's start. It takes the edge's scalar products with the vector to p and with itself.
func alongEdge(along, squaredLength float64) (share, nearer float64) {
	switch {
	case along <= 0:
		return 0, 0
	case along >= squaredLength:
		return 1, along + along - squaredLength
	}
	share = along / squaredLength
	return share, float64(share * along)
}

// maxSteps is the longest walk. It ends one that circles, and one for which the tree is faster.
const maxSteps = 32

// walk goes from a triangle toward p, from neighbour to neighbour, and returns the nearest point that it passes.
// It stops at one whose squared distance is at most enough. Another part of the surface may be nearer.
func (m *posedMesh) walk(p geom.Vec3, start uint32, enough float64) hit {
	best, beyond := m.nearestOn(start, p)
	previous, current := uint32(none), start
	for range maxSteps {
		if beyond == inside || best.squared <= enough {
			break
		}
		next := m.across(current, beyond)
		if next == none || next == previous || next == start {
			break
		}
		previous, current = current, next
		var found hit
		found, beyond = m.nearestOn(current, p)
		if found.squared < best.squared {
			best = found
		}
	}
	return best
}

// nearest returns the nearest point, or any whose squared distance is at most enough. It starts at the triangle guess.
func (m *posedMesh) nearest(p geom.Vec3, guess uint32, enough float64) hit {
	return m.search(p, m.walk(p, guess, enough), enough)
}

// locallyNearest is nearest with a walk to its end. So a point within enough is still the nearest of its neighbourhood.
func (m *posedMesh) locallyNearest(p geom.Vec3, guess uint32, enough float64) hit {
	return m.search(p, m.walk(p, guess, 0), enough)
}

// search looks for a nearer point on the whole surface, unless best is near enough.
func (m *posedMesh) search(p geom.Vec3, best hit, enough float64) hit {
	if best.squared > enough {
		return m.tree().nearest(p, best, enough)
	}
	return best
}

// position returns where a hit lies.
func (m *posedMesh) position(h hit) geom.Vec3 {
	t := &m.triangles[h.triangle]
	a := m.positions[t[0]].Wide()
	ab := m.positions[t[1]].Wide().Sub(a)
	ac := m.positions[t[2]].Wide().Sub(a)
	return a.Add(ab.Scale(float64(h.u))).Add(ac.Scale(float64(h.v)))
}
