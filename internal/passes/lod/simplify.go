package lod

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/internal/base/parallel"
	"github.com/rigbuild/rigbuild/passes/geom"
)

// simplifier is a surface in the middle of its collapses. A collapse moves one point onto a neighbour.
type simplifier struct {
	full *surface
	// corners, pointOf and the topology are the surface's, as the collapses have left them. A triangle that is gone
	// has none as its first point, and its corners may still be in the lists.
	corners, pointOf []uint32
	topology
	// drawn counts the triangles that are left, as surface.drawn does.
	drawn int
	// moves lists the collapses so far.
	moves []move

	// quadrics holds one for each point and pose, by point. areas holds the area that they stand for.
	quadrics []quadric
	areas    []float32
	// onBorder marks the points of LOD 0's open borders. Another mesh may meet them there.
	onBorder []bool
	// best holds each point's cheapest collapse. It is out of date for the stale points.
	best  []collapse
	stale []bool
}

// collapse is the move of a point onto another. Its cost is a squared distance, and infinite if there is none to make.
type collapse struct {
	onto uint32
	cost float32
}

// move is a collapse that was made.
type move struct{ point, onto uint32 }

var noCollapse = collapse{none, float32(math.Inf(1))}

// newSimplifier starts from LOD 0.
func newSimplifier(full *surface) *simplifier {
	points := len(full.points)
	s := &simplifier{
		full:     full,
		corners:  slices.Clone(full.corners),
		pointOf:  slices.Clone(full.pointOf),
		topology: full.cloneTopology(),
		drawn:    full.drawn(full.corners),
		quadrics: make([]quadric, points*full.effort.fitPoses),
		areas:    make([]float32, points),
		onBorder: make([]bool, points),
		best:     make([]collapse, points),
		stale:    slices.Repeat([]bool{true}, points),
	}
	s.eachPoint(func(f *fan, point uint32) {
		f.load(s, point)
		s.startQuadrics(f)
		s.best[point] = s.cheapest(f)
		s.stale[point] = false
	})
	return s
}

// copyInto makes other a copy that collapses of s do not change, in the memory that it has.
func (s *simplifier) copyInto(other *simplifier) *simplifier {
	*other = simplifier{
		full:     s.full,
		corners:  append(other.corners[:0], s.corners...),
		pointOf:  append(other.pointOf[:0], s.pointOf...),
		topology: s.cloneTopology(),
		drawn:    s.drawn,
		moves:    slices.Clone(s.moves), // a candidate may hold the other's
		quadrics: append(other.quadrics[:0], s.quadrics...),
		areas:    append(other.areas[:0], s.areas...),
		onBorder: s.onBorder,
		best:     append(other.best[:0], s.best...),
		stale:    append(other.stale[:0], s.stale...),
	}
	return other
}

// weigh multiplies each point's quadrics by its importance. An important point also pays more for any move, since
// the planes of a thin part do not hold its tip. No collapse must have been made.
func (s *simplifier) weigh(importance []float32) {
	for point, factor := range importance {
		if factor == 1 {
			continue
		}
		anyMove := geom.Splat(float64(s.areas[point])).Scale(importantLengthWeight * float64(factor-1))
		quadrics := s.quadricsOf(uint32(point))
		for k := range quadrics {
			quadrics[k].diagonal = quadrics[k].diagonal.Wide().Scale(float64(factor)).Add(anyMove).Narrow()
			quadrics[k].across = quadrics[k].across.Wide().Scale(float64(factor)).Narrow()
		}
		s.stale[point] = true
	}
}

func (s *simplifier) quadricsOf(point uint32) []quadric {
	poses := s.full.effort.fitPoses
	return s.quadrics[int(point)*poses:][:poses]
}

// eachPoint calls do for the stale points, on all cores.
func (s *simplifier) eachPoint(do func(scratch *fan, point uint32)) {
	const run = 512
	parallel.With((len(s.stale)+run-1)/run, func(scratch *fan, i int) {
		for point := i * run; point < min((i+1)*run, len(s.stale)); point++ {
			if s.stale[point] {
				do(scratch, uint32(point))
			}
		}
	})
}

// reduce collapses until at most so many triangles are left, or no collapse is possible.
//
// Each batch takes the cheapest collapses, but none beside one that it has made, whose cost would be out of date.
// That avoids a priority queue, and lets the costs be found in parallel.
func (s *simplifier) reduce(triangles int) *candidate {
	var scratch fan
	s.moves = slices.Grow(s.moves, max(min(s.drawn, len(s.triangles))-triangles, 0)/2)
	for s.drawn > triangles {
		s.eachPoint(func(f *fan, point uint32) {
			f.load(s, point)
			s.best[point] = s.cheapest(f)
			s.stale[point] = false
		})
		before := s.drawn
		for _, point := range s.batch(s.drawn - triangles) {
			if s.drawn > triangles && !s.stale[point] {
				scratch.load(s, point)
				s.apply(&scratch, s.best[point].onto)
			}
		}
		if s.drawn == before {
			break
		}
	}
	return s.result()
}

// costClasses is the number of classes that costs are sorted into: four for each power of two.
const costClasses = 1 << 10

func (c collapse) class() uint32 { return math.Float32bits(c.cost) >> 21 }

// batch lists the points with the cheapest collapses, by rising class of cost. excess counts the triangles to remove.
func (s *simplifier) batch(excess int) []uint32 {
	var starts [costClasses + 1]int
	possible := 0
	for _, c := range s.best {
		if c.onto != none {
			starts[c.class()+1]++
			possible++
		}
	}
	// A collapse removes two triangles, and about every other one is skipped. The lower limit ends the last batches.
	wanted := min(excess, int(s.full.effort.batchShare*float64(possible)))
	wanted = max(wanted, possible/32, 1)
	classes := uint32(0)
	for classes < costClasses && starts[classes] < wanted {
		starts[classes+1] += starts[classes]
		classes++
	}
	points := make([]uint32, starts[classes])
	for point, c := range s.best {
		if c.onto != none && c.class() < classes {
			points[starts[c.class()]] = uint32(point)
			starts[c.class()]++
		}
	}
	return points
}

// apply moves the fan's point onto a neighbour, unless that would leave no triangle at all. A wedge with no match
// there keeps its own attributes, so that no triangle gets UVs from two sides of a seam.
func (s *simplifier) apply(f *fan, onto uint32) {
	removed := 0
	for _, blade := range f.blades {
		if blade.has(onto) {
			removed += s.full.copies[s.full.wedges[s.corners[blade.corner]].mesh]
		}
	}
	if removed == s.drawn {
		return
	}
	s.drawn -= removed
	s.moves = append(s.moves, move{f.point, onto})
	matches := f.matchWedges(s, onto)
	for _, blade := range f.blades {
		s.stale[blade.next] = true
		s.stale[blade.previous] = true
		if blade.has(onto) {
			s.triangles[blade.corner/3][0] = none
			continue
		}
		wedge := matches.of(s.corners[blade.corner])
		s.corners[blade.corner] = wedge
		s.pointOf[wedge] = onto
		s.triangles[blade.corner/3][blade.corner%3] = onto
		s.link(blade.corner, onto)
	}
	own := s.quadricsOf(f.point)
	for k := range own {
		s.quadricsOf(onto)[k].absorb(&own[k], s.full.between(f.point, onto, k))
	}
	s.areas[onto] += s.areas[f.point]
	s.firstCorner[f.point] = none
	s.best[f.point] = noCollapse
}

// between returns the vector from one point to another in a pose.
func (s *surface) between(from, to uint32, pose int) geom.Vec3 {
	positions := s.positions[pose]
	return positions[to].Wide().Sub(positions[from].Wide())
}

func (s *simplifier) result() *candidate {
	left := min(s.drawn, len(s.triangles))
	c := &candidate{pointOf: slices.Clone(s.pointOf), moves: s.moves, onBorder: s.onBorder}
	c.corners = make([]uint32, 0, 3*left)
	c.sources = make([]uint32, 0, left)
	for t := range s.triangles {
		if s.triangles[t][0] != none {
			c.corners = append(c.corners, s.corners[3*t:3*t+3]...)
			c.sources = append(c.sources, uint32(t))
		}
	}
	return c
}
