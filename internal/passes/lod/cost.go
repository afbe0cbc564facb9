package lod

import (
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
)

// The weights of what a collapse changes, against 1 for a move across the surface.
const (
	borderWeight = 2
	seamWeight   = 1
	// lengthWeight charges for any move. It favours short edges on flat parts, and keeps the tips of spikes.
	lengthWeight = 0.002
	// importantLengthWeight is added to that for each unit of a point's importance over 1.
	importantLengthWeight = 0.005
	slideWeight           = 0.2
	colorWeight           = 0.05
)

// maxBlades is the largest fan that is collapsed. A larger one waits until its neighbours' collapses have shrunk it,
// since its cost takes time with the square of its size.
const maxBlades = 64

// startQuadrics gives a point the planes of its triangles, and planes that stand on its borders and seams.
func (s *simplifier) startQuadrics(f *fan) {
	s.weighEdges(f)
	quadrics := s.quadricsOf(f.point)
	area := 0.0
	for k := range quadrics {
		var sum symmetric
		for i, blade := range f.blades {
			edges := [2]geom.Vec3{s.full.between(f.point, blade.next, k), s.full.between(f.point, blade.previous, k)}
			normal := edges[0].Cross(edges[1])
			length := normal.Len()
			if length == 0 {
				continue
			}
			area += length
			sum.addOuter(normal, 1/length)
			sum.diagonal = sum.diagonal.Add(geom.Splat(length).Scale(lengthWeight))
			if i < len(f.edgeWeights) && f.edgeWeights[i] != [2]float64{} {
				normal = normal.Scale(1 / length)
				sum.addOuter(edges[0].Cross(normal), f.edgeWeights[i][0])
				sum.addOuter(edges[1].Cross(normal), f.edgeWeights[i][1])
			}
		}
		quadrics[k] = quadric{diagonal: sum.diagonal.Narrow(), across: sum.across.Narrow()}
	}
	s.areas[f.point] = float32(area / float64(len(quadrics)))
}

// weighEdges finds the fan's borders and seams.
func (s *simplifier) weighEdges(f *fan) {
	f.edgeWeights = f.edgeWeights[:0]
	for _, blade := range f.blades[:min(len(f.blades), maxBlades)] {
		f.edgeWeights = append(f.edgeWeights, [2]float64{s.edgeWeight(f, blade, blade.next), s.edgeWeight(f, blade, blade.previous)})
	}
}

// edgeWeight says how firmly a blade's edge to a point is held.
func (s *simplifier) edgeWeight(f *fan, own blade, point uint32) float64 {
	other, found := f.across(own, point)
	switch {
	case !found:
		s.onBorder[f.point] = true
		return borderWeight
	case s.full.isSeam(s.corners[own.corner], s.corners[other.corner]):
		return seamWeight
	case s.full.isSeam(s.corners[own.cornerAt(point)], s.corners[other.cornerAt(point)]):
		return seamWeight
	}
	return 0
}

// cheapest returns the best collapse of a fan's point. The saved pose ranks its edges, and each is checked only for as
// long as it may still win.
func (s *simplifier) cheapest(f *fan) collapse {
	best := noCollapse
	if len(f.blades) > maxBlades {
		return best
	}
	s.listOptions(f)
	s.mapTextures(f)
	for range f.options {
		option := &f.options[0]
		for i := range f.options {
			if f.options[i].cost < option.cost {
				option = &f.options[i]
			}
		}
		if !(option.cost < best.cost) {
			break
		}
		if cost := s.costBelow(f, *option, best.cost); cost < best.cost && !s.flips(f, option.onto) {
			best = collapse{option.onto, cost}
		}
		option.cost = noCollapse.cost
	}
	return best
}

// listOptions gives each neighbour its cost in the saved pose.
func (s *simplifier) listOptions(f *fan) {
	f.options = f.options[:0]
	for _, blade := range f.blades {
		f.options = append(f.options, collapse{blade.next, s.shapeCost(f.point, blade.next, 0)})
	}
	for _, blade := range f.blades { // the last edge of an open fan is no blade's first
		if !slices.ContainsFunc(f.options, func(option collapse) bool { return option.onto == blade.previous }) {
			f.options = append(f.options, collapse{blade.previous, s.shapeCost(f.point, blade.previous, 0)})
		}
	}
}

// costBelow returns an option's cost in its worst pose or to its attributes, or any cost that is not below the limit.
func (s *simplifier) costBelow(f *fan, option collapse, limit float32) float32 {
	cost := option.cost
	for pose := 1; pose < s.full.effort.fitPoses && cost < limit; pose++ {
		cost = max(cost, s.shapeCost(f.point, option.onto, pose))
	}
	if cost < limit {
		cost = max(cost, s.attributeCost(f, option.onto, limit))
	}
	return cost
}

// shapeCost is the mean squared distance from the planes that a point stands for.
func (s *simplifier) shapeCost(point, onto uint32, pose int) float32 {
	if cost := s.quadricsOf(point)[pose].at(s.full.between(point, onto, pose)); cost > 0 && s.areas[point] > 0 {
		return float32(cost) / s.areas[point]
	}
	return 0
}

// turnsTooFar reports whether the normal of a triangle is over 66 degrees from one that it had. Triangles that stand
// nearly on edge to the surface show as creases, and are one step from flipping.
func turnsTooFar(before, after geom.Vec3) bool {
	const leastCosine = 0.4
	along := before.Dot(after)
	return before != geom.Vec3{} && (along <= 0 || along*along < leastCosine*leastCosine*before.Dot(before)*after.Dot(after))
}

// flips reports whether a collapse would turn a triangle too far from the way it faces now, or faced in LOD 0.
func (s *simplifier) flips(f *fan, onto uint32) bool {
	positions := s.full.positions[0]
	from, to := positions[f.point].Wide(), positions[onto].Wide()
	for _, blade := range f.blades {
		if blade.has(onto) {
			continue
		}
		next := positions[blade.next].Wide()
		far := positions[blade.previous].Wide().Sub(next)
		before, after := far.Cross(from.Sub(next)), far.Cross(to.Sub(next))
		if turnsTooFar(before, after) || turnsTooFar(s.full.normals[blade.corner/3].Wide(), after) {
			return true
		}
	}
	return false
}
