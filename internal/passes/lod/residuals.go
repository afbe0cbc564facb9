package lod

import (
	"math"
	"slices"
)

// residuals holds how far the samples of LOD 0 and of a candidate are from the other surface.
type residuals struct {
	*comparison
	// toSimplified and toOriginal hold the residuals of each run of the other side's samples.
	toSimplified, toOriginal [][]residual
	// worst and mean are squared distances.
	worst, mean float64
}

// residual is the point of the other surface that is nearest to a sample in a pose.
type residual struct {
	hit
	sample uint32
	pose   uint16
	// weight counts the poses that it stands for.
	weight uint16
}

// residuals measures the candidate as it is now.
func (c *comparison) residuals() *residuals {
	c.original.improveGuesses(&c.simplified)
	c.simplified.improveGuesses(&c.original)
	r := &residuals{comparison: c}
	r.toSimplified = make([][]residual, c.original.runs())
	r.toOriginal = make([][]residual, c.simplified.runs())
	r.update()
	return r
}

// improveGuesses finds the nearest triangles in the saved pose. Most are the nearest in all poses.
func (s *side) improveGuesses(other *side) {
	positions, mesh := s.poses[0].positions, other.poses[0]
	s.eachRun(func(_ int, samples []sample) {
		sum := 0.0
		for i := range samples {
			twiceTheUsual := 4 * sum / float64(i+1) // squared
			found := mesh.locallyNearest(samples[i].points.centre(positions), samples[i].guess, twiceTheUsual)
			samples[i].guess = found.triangle
			sum += found.squared
		}
	})
}

// update measures again, after the candidate's points were moved.
func (r *residuals) update() {
	r.worst = 0
	r.mean = 0
	r.find(r.toSimplified, &r.original, &r.simplified)
	r.find(r.toOriginal, &r.simplified, &r.original)
}

func (r *residuals) find(runs [][]residual, from, to *side) {
	from.eachRun(func(run int, samples []sample) {
		finder := residualFinder{from: from, to: to, start: run * samplesInRun, worst: r.worst, found: runs[run][:0]}
		finder.addRun(samples)
		runs[run] = finder.found
	})
	sum := 0.0
	for _, run := range runs {
		for i := range run {
			sum += float64(run[i].squared * float64(run[i].weight))
			if run[i].squared > r.worst {
				r.worst = run[i].squared
			}
		}
	}
	r.mean += sum / float64(2*len(from.poses)*len(from.samples))
}

// residualFinder finds the residuals of one run of samples.
type residualFinder struct {
	from, to *side
	// start is the index of the run's first sample.
	start int
	found []residual
	// worst is the largest squared distance so far.
	worst float64
}

const (
	// posesOfSample is how many poses a sample is taken in. Its neighbours take the others.
	posesOfSample = 4
	// A sample is taken in all poses if its squared distance is over farShare of the worst, and the whole of
	// the other surface is searched if it is over searchShare.
	farShare, searchShare = 0.1, 0.8
)

func (f *residualFinder) addRun(samples []sample) {
	poses := len(f.from.poses)
	stride := (poses + posesOfSample - 1) / posesOfSample
	f.found = slices.Grow(f.found, len(samples)*(posesOfSample+1))
	var farthest [samplesInRun]float64
	for pose := range poses {
		for i := pose % stride; i < len(samples); i += stride {
			farthest[i] = max(farthest[i], f.add(f.start+i, pose))
		}
	}
	far := farShare * f.worst
	for i := range f.found {
		if farthest[int(f.found[i].sample)-f.start] <= far {
			f.found[i].weight = uint16(stride)
		}
	}
	for i := range samples {
		for pose := 0; pose < poses && farthest[i] > far; pose++ {
			if pose%stride != i%stride {
				f.add(f.start+i, pose)
			}
		}
	}
}

// add returns the squared distance of the new residual.
func (f *residualFinder) add(index, pose int) float64 {
	s := &f.from.samples[index]
	found := f.to.poses[pose].locallyNearest(s.points.centre(f.from.poses[pose].positions), s.guess, searchShare*f.worst)
	f.found = append(f.found, residual{found, uint32(index), uint16(pose), 1})
	if found.squared > f.worst {
		f.worst = found.squared
	}
	return found.squared
}

// score is lower for a better candidate. The mean distance is typically a fifth of the worst.
func (r *residuals) score() float64 { return math.Sqrt(r.worst) + float64(2*math.Sqrt(r.mean)) }

// raiseImportance gives more weight to the points of LOD 0 that the candidate misses most.
func (r *residuals) raiseImportance(importance []float32) {
	usual := 9 * r.mean // three times the mean distance
	missed := make([]float64, len(importance))
	note := func(points triangle, squared float64) {
		for _, point := range points {
			missed[point] = max(missed[point], squared)
		}
	}
	for _, run := range r.toSimplified {
		for _, found := range run {
			if found.squared > usual {
				note(r.original.samples[found.sample].points, found.squared)
			}
		}
	}
	for _, run := range r.toOriginal {
		for _, found := range run {
			if found.squared > usual {
				note(r.original.triangles[found.triangle], found.squared)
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
