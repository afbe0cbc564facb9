// Package lod generates levels of detail that hold their shape in motion.
//
// Edges are collapsed in the order of their quadric error (Garland and Heckbert 1997), taken over several poses
// (Mohr and Gleicher 2003). The result is measured against LOD 0 in those poses. Where it is worst, the quadrics
// get more weight and the collapses are done again. Last, the remaining vertices are moved to fit LOD 0.
package lod

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/passes/model"
)

// Input is what Generate reads.
type Input struct {
	// Geometry has only LOD 0.
	Geometry *model.Geometry
	Skin     *model.Skin
	Rig      *model.Rig
	// Poses come from ChoosePoses.
	Poses  []Pose
	Levels []Level
	// UVs and Colors say whether those attributes are exported. Only then are their seams kept.
	UVs, Colors bool
}

// Outcome describes one generated LOD.
type Outcome struct {
	Triangles int
	// Distance is the farthest that it and LOD 0 were found to be apart in any pose, in metres.
	Distance float64
	// Wanted is the count of triangles that was asked for, or 0 if a distance was.
	Wanted int
}

// Generate returns the geometry and skin with a further LOD for each level. The inputs are not modified.
func Generate(in *Input) (*model.Geometry, *model.Skin, []Outcome) {
	full := newSurface(in)
	geometry := &model.Geometry{Meshes: slices.Clone(in.Geometry.Meshes)}
	skin := &model.Skin{Influences: in.Skin.Influences, Meshes: slices.Clone(in.Skin.Meshes)}
	if len(full.corners) == 0 {
		return geometry, skin, nil
	}
	g := newGenerator(full)
	var outcomes []Outcome
	most := full.drawn(full.corners)
	for i, level := range in.Levels {
		var outcome Outcome
		var made *candidate
		if level.Distance.IsSet() {
			made = g.within(level.Distance.Metres(full.size), most)
		} else {
			outcome.Wanted = max(int(level.Share*float64(full.drawn(full.corners))), 1)
			made = g.withTriangles(min(outcome.Wanted, most))
		}
		most = full.drawn(made.corners)
		outcome.Triangles = most
		outcome.Distance = made.distance
		outcomes = append(outcomes, outcome)
		full.appendLOD(geometry, skin, made, i+1)
	}
	return geometry, skin, outcomes
}

// effort says how much work a model gets. A dense one gets less for each triangle, since its LODs are close
// to it in any case.
type effort struct {
	// fitPoses of the poses have quadrics. The others count only when a result is measured.
	poses, fitPoses int
	// rounds counts the runs of collapses for one LOD, and fits the passes that move its vertices.
	rounds, fits int
	// batchShare is the share of the points that one batch of collapses is chosen from.
	batchShare float64
}

func effortFor(triangles int) effort {
	afford := func(budget, least, most int) int { return min(max(budget/max(triangles, 1), least), most) }
	e := effort{
		poses:      afford(800_000, 3, MaxPoses),
		fitPoses:   afford(300_000, 3, 24),
		rounds:     afford(60_000, 1, 3),
		fits:       afford(100_000, 0, 4),
		batchShare: 0.1,
	}
	if e.rounds == 1 {
		e.batchShare = 0.6
	}
	return e
}

// candidate is a simplified surface.
type candidate struct {
	// corners holds three wedges for each triangle, and pointOf the point that each wedge now lies on.
	corners, pointOf []uint32
	// sources gives each triangle the one of LOD 0 that it was.
	sources []uint32
	// moves lists the collapses that made it.
	moves   []move
	offsets offsets
	// distance is set when the candidate is finished.
	distance float64
	// onBorder marks the points that must not be moved.
	onBorder []bool
}

type generator struct {
	full *surface
	// poses holds LOD 0 in each pose.
	poses []*posedMesh
	// start is LOD 0 or, if there is one round, the last LOD, from which the next continues.
	start *simplifier
	// round is the memory of each round.
	round simplifier
	// importance multiplies each point's quadrics, if there are several rounds.
	importance []float32
}

func newGenerator(full *surface) *generator {
	g := &generator{full: full, poses: posedMeshes(full.topology, full.positions), start: newSimplifier(full)}
	if full.effort.rounds > 1 {
		g.importance = slices.Repeat([]float32{1}, len(full.points))
	}
	return g
}

// withTriangles makes a LOD of at most so many triangles, unless that would flip some.
func (g *generator) withTriangles(triangles int) *candidate {
	var c *comparison
	if g.full.effort.fits == 0 {
		c = g.compare(g.start.reduce(triangles))
	} else {
		best := g.collapse(triangles)
		best.fit()
		c = best.comparison
	}
	c.candidate.distance = c.worst()
	return c.candidate
}

// collapse returns the best of the rounds.
func (g *generator) collapse(triangles int) *residuals {
	if g.full.effort.rounds == 1 {
		return g.compare(g.start.reduce(triangles)).residuals()
	}
	// The points that the last LOD missed are likely to be missed again, so they keep some of their importance.
	for point, factor := range g.importance {
		g.importance[point] = float32(math.Sqrt(float64(factor)))
	}
	var best *residuals
	for range g.full.effort.rounds {
		s := g.start.copyInto(&g.round)
		s.weigh(g.importance)
		found := g.compare(s.reduce(triangles)).residuals()
		if best == nil || found.score() < best.score() {
			best = found
		}
		found.raiseImportance(g.importance)
	}
	return best
}

// within makes the LOD with about the fewest triangles that stays within a distance, and has at most so many.
func (g *generator) within(distance float64, most int) *candidate {
	var best *candidate
	tooFew, enough := 0, most+1
	for float64(enough) > 1.04*float64(tooFew+1) { // to within 4%
		// The count can be anywhere over several powers of ten, so halve its logarithm.
		triangles := max(int(math.Sqrt(float64(max(tooFew, enough/16))*float64(enough))), tooFew+1)
		before := g.start
		if g.full.effort.rounds == 1 { // a try then collapses start itself
			g.start = before.copyInto(new(simplifier))
		}
		made := g.withTriangles(triangles)
		if made.distance <= distance {
			best = made
			enough = triangles
		} else {
			g.start = before
			tooFew = triangles
		}
	}
	if best == nil {
		return g.full.unchanged()
	}
	return best
}
