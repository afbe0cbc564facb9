package lod

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/internal/base/parallel"
)

// residuals holds how far the samples of LOD 0 and of a candidate are from the other surface.
type residuals struct {
	*comparison
	// runs holds those of LOD 0's samples, and then those of the candidate's.
	runs []residualRun
	// worst and mean are squared distances.
	worst, mean float64
}

// residual is the point of the other surface that is nearest to a sample in a pose.
type residual struct {
	hit
	// sample is its index in the run.
	sample uint16
	pose   uint8
	// weight counts the poses that it stands for.
	weight uint8
}

// residuals measures the candidate as it is now.
func (c *comparison) residuals() *residuals {
	c.original.improveGuesses(&c.simplified)
	c.simplified.improveGuesses(&c.original)
	r := &residuals{comparison: c}
	for _, sides := range [...][2]*side{{&c.original, &c.simplified}, {&c.simplified, &c.original}} {
		for samples := range slices.Chunk(sides[0].samples, samplesInRun) {
			r.runs = append(r.runs, residualRun{from: sides[0], to: sides[1], samples: samples})
		}
	}
	r.update()
	return r
}

// improveGuesses finds the nearest triangles in the saved pose. Most are the nearest in all poses.
func (s *side) improveGuesses(other *side) {
	positions, mesh := s.poses[0].positions, other.poses[0]
	s.eachRun(func(samples []sample) {
		sum := 0.0
		for i := range samples {
			twiceTheUsual := 4 * sum / float64(i+1) // squared
			found := mesh.locallyNearest(samples[i].points.centre(positions), samples[i].guess, twiceTheUsual)
			samples[i].guess = found.triangle
			sum += found.squared
		}
	})
}

const (
	// posesOfSample is how many poses a sample is taken in at first. Its neighbours take the others.
	posesOfSample = 4
	// A sample is taken in all poses if its squared distance is over farShare of the worst, and the whole of
	// the other surface is searched if it is over searchShare.
	farShare, searchShare = 0.2, 0.8
)

// update measures again, after the candidate's points were moved.
func (r *residuals) update() {
	parallel.For(len(r.runs), func(i int) { r.runs[i].takeSomePoses() })
	r.summarise()
	parallel.For(len(r.runs), func(i int) { r.runs[i].completeFarSamples(r.worst) })
	r.summarise()
}

// summarise finds the worst, and a mean in which both sides count alike.
func (r *residuals) summarise() {
	r.worst = 0
	r.mean = 0
	for _, run := range r.runs {
		sum := 0.0
		for i := range run.found {
			sum += float64(run.found[i].squared * float64(run.found[i].weight))
		}
		r.worst = max(r.worst, run.worst)
		r.mean += sum / float64(2*len(run.from.poses)*len(run.from.samples))
	}
}

// residualRun holds the residuals of some samples, which one core finds.
type residualRun struct {
	from, to *side
	samples  []sample
	found    []residual
	// worst is the largest squared distance known.
	worst float64
}

// stride is the step between the poses that a sample is first taken in, and between the samples of a pose.
func (r *residualRun) stride() int { return (len(r.from.poses) + posesOfSample - 1) / posesOfSample }

func (r *residualRun) takeSomePoses() {
	stride := r.stride()
	r.found = slices.Grow(r.found[:0], len(r.samples)*min(len(r.from.poses), posesOfSample+1))
	r.worst = 0
	for pose := range r.from.poses {
		for i := pose % stride; i < len(r.samples); i += stride {
			r.add(i, pose, stride)
		}
	}
}

// completeFarSamples takes the far samples in the other poses too. worst is that of all runs.
func (r *residualRun) completeFarSamples(worst float64) {
	r.worst = worst
	var isFar [samplesInRun]bool
	var far []int
	for _, found := range r.found {
		if found.squared > farShare*worst && !isFar[found.sample] {
			isFar[found.sample] = true
			far = append(far, int(found.sample))
		}
	}
	for i := range r.found {
		if isFar[r.found[i].sample] {
			r.found[i].weight = 1
		}
	}
	stride := r.stride()
	r.found = slices.Grow(r.found, len(far)*(len(r.from.poses)-len(r.from.poses)/stride))
	for pose := range r.from.poses {
		for _, i := range far {
			if i%stride != pose%stride {
				r.add(i, pose, 1)
			}
		}
	}
}

func (r *residualRun) add(index, pose, weight int) {
	s := &r.samples[index]
	found := r.to.poses[pose].locallyNearest(s.points.centre(r.from.poses[pose].positions), s.guess, searchShare*r.worst)
	r.found = append(r.found, residual{found, uint16(index), uint8(pose), uint8(weight)})
	if found.squared > r.worst {
		r.worst = found.squared
	}
}

// score is lower for a better candidate. The mean distance is typically a fifth of the worst.
func (r *residuals) score() float64 { return math.Sqrt(r.worst) + float64(2*math.Sqrt(r.mean)) }

// raiseImportance gives more weight to the points of LOD 0 that the candidate misses most.
func (r *residuals) raiseImportance(importance []float32) {
	usual := 9 * r.mean // three times the mean distance
	missed := make([]float64, len(importance))
	for _, run := range r.runs {
		for _, found := range run.found {
			if found.squared <= usual {
				continue
			}
			points := run.samples[found.sample].points
			if run.to == &r.original {
				points = r.original.triangles[found.triangle]
			}
			for _, point := range points {
				missed[point] = max(missed[point], found.squared)
			}
		}
	}
	const most = 4
	for point, squared := range missed {
		if squared > usual {
			importance[point] *= float32(min(squared/usual, most))
		}
	}
}
