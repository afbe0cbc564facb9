package lod

import (
	"math"
	"slices"
	"sync"

	"github.com/rigbuild/rigbuild/internal/base/parallel"
	"github.com/rigbuild/rigbuild/passes/geom"
)

// sample is where a surface's distance from another is taken.
type sample struct {
	// It lies at the mean of three points, so (a, a, a) is a corner, and (a, a, b) lies on an edge.
	points triangle
	// guess is a triangle of the other surface that is near it.
	guess uint32
}

// side is one of two surfaces that are compared.
type side struct {
	*topology
	poses   []*posedMesh
	samples []sample
}

// posedMeshes returns a surface in each pose. Their trees all take the order of the first.
func posedMeshes(topology *topology, positions [][]geom.Vec3f) []*posedMesh {
	poses := make([]*posedMesh, len(positions))
	order := sync.OnceValue(func() []uint32 { return spatialOrder(topology.triangles, positions[0]) })
	for k := range poses {
		poses[k] = newPosedMesh(topology, positions[k], order)
	}
	return poses
}

// comparison measures a candidate against LOD 0.
type comparison struct {
	full                 *surface
	candidate            *candidate
	original, simplified side
}

func (g *generator) compare(made *candidate) *comparison {
	c := &comparison{full: g.full, candidate: made}
	c.original = side{topology: g.full.topology, poses: g.poses}
	c.simplified.topology = newTopology(trianglesOf(made.corners, made.pointOf), len(g.full.points))
	if g.full.effort.fits > 0 {
		c.sampleAll()
	} else {
		c.sampleChanges()
	}
	c.setOffsets(made.offsets)
	return c
}

// setOffsets moves the candidate's points, in every pose.
func (c *comparison) setOffsets(moved offsets) {
	c.candidate.offsets = moved
	positions := make([][]geom.Vec3f, len(c.full.positions))
	parallel.For(len(positions), func(k int) { positions[k] = moved.applied(c.full, k) })
	c.simplified.poses = posedMeshes(c.simplified.topology, positions)
}

// nearTriangles returns, for each point of LOD 0, a triangle of the candidate at the point that it was collapsed onto.
func (c *comparison) nearTriangles() []uint32 {
	near := make([]uint32, len(c.full.points))
	for t := range c.simplified.triangles {
		for _, point := range &c.simplified.triangles[t] {
			near[point] = uint32(t)
		}
	}
	for _, move := range slices.Backward(c.candidate.moves) {
		near[move.point] = near[move.onto]
	}
	return near
}

// sampleAll samples both surfaces at their points and the centres of their triangles, and the candidate on its edges.
func (c *comparison) sampleAll() {
	near := c.nearTriangles()
	c.original.samples = make([]sample, 0, len(c.original.triangles)+len(near))
	for t, points := range c.original.triangles {
		c.original.samples = append(c.original.samples, sample{points, near[points[0]]})
		for _, point := range points {
			if c.original.triangleAt(point) == uint32(t) {
				c.original.samples = append(c.original.samples, sample{triangle{point, point, point}, near[point]})
			}
		}
	}
	c.simplified.samples = make([]sample, 0, 5*len(c.simplified.triangles))
	for t, points := range c.simplified.triangles {
		source := c.candidate.sources[t]
		c.simplified.samples = append(c.simplified.samples, sample{points, source})
		for i, point := range points {
			if c.simplified.triangleAt(point) == uint32(t) {
				c.simplified.samples = append(c.simplified.samples, sample{triangle{point, point, point}, c.original.triangleAt(point)})
			}
			c.simplified.samples = append(c.simplified.samples, sample{triangle{point, point, points[(i+1)%3]}, source})
		}
	}
}

// sampleChanges is for a dense model, on which only the removed points and the centres of the changed triangles can be far off.
func (c *comparison) sampleChanges() {
	c.original.samples = make([]sample, 0, len(c.candidate.moves))
	for index, guess := range c.nearTriangles() {
		point := uint32(index)
		if c.simplified.triangleAt(point) == none && c.original.triangleAt(point) != none {
			c.original.samples = append(c.original.samples, sample{triangle{point, point, point}, guess})
		}
	}
	c.simplified.samples = make([]sample, 0, len(c.simplified.triangles))
	for t, points := range c.simplified.triangles {
		if source := c.candidate.sources[t]; points != c.original.triangles[source] {
			c.simplified.samples = append(c.simplified.samples, sample{points, source})
		}
	}
}

// samplesInRun is how many samples one core takes at a time.
const samplesInRun = 4096

// eachRun calls do for runs of samples, on all cores.
func (s *side) eachRun(do func(samples []sample)) {
	runs := slices.Collect(slices.Chunk(s.samples, samplesInRun))
	parallel.For(len(runs), func(i int) { do(runs[i]) })
}

// farthest returns the largest squared distance of any sample from the other side, or least if that is more.
// A sample is done as soon as it is within the worst so far, which does not change the result.
func (s *side) farthest(other *side, least float64) float64 {
	var mu sync.Mutex
	overall := least
	share := func(worst float64) float64 {
		mu.Lock()
		defer mu.Unlock()
		overall = max(overall, worst)
		return overall
	}
	s.eachRun(func(samples []sample) {
		worst := share(0)
		for pose, mesh := range other.poses {
			positions := s.poses[pose].positions
			for _, sample := range samples {
				if found := mesh.nearest(sample.points.centre(positions), sample.guess, worst); found.squared > worst {
					worst = found.squared
				}
			}
		}
		share(worst)
	})
	return overall
}

// worst returns the farthest that a sample of either surface is from the other, in any pose.
func (c *comparison) worst() float64 {
	return math.Sqrt(c.simplified.farthest(&c.original, c.original.farthest(&c.simplified, 0)))
}
