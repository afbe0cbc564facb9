package lod

import (
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
)

// offsets moves each point, in the space of its mesh. It is nil if none is moved.
type offsets []geom.Vec3f

// axes is the linear part of a transform.
type axes struct{ x, y, z geom.Vec3f }

// direction transforms a vector.
func (m *axes) direction(v geom.Vec3) geom.Vec3 {
	return m.x.Wide().Scale(v.X).Add(m.y.Wide().Scale(v.Y)).Add(m.z.Wide().Scale(v.Z))
}

// transposed transforms a vector by the transpose.
func (m *axes) transposed(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: m.x.Wide().Dot(v), Y: m.y.Wide().Dot(v), Z: m.z.Wide().Dot(v)}
}

// skinningAxes returns those of each point's transform by the influences' matrices.
func (s *surface) skinningAxes(matrices []geom.Affine) []axes {
	all := make([]axes, len(s.points))
	for point, w := range s.points {
		m := s.weights(w).Blend(matrices)
		all[point] = axes{m.X.Narrow(), m.Y.Narrow(), m.Z.Narrow()}
	}
	return all
}

// applied returns the moved points in a pose.
func (o offsets) applied(full *surface, pose int) []geom.Vec3f {
	if o == nil {
		return full.positions[pose]
	}
	positions := slices.Clone(full.positions[pose])
	for point, offset := range o {
		if offset != (geom.Vec3f{}) {
			moved := full.axes[pose][point].direction(offset.Wide())
			positions[point] = positions[point].Wide().Add(moved).Narrow()
		}
	}
	return positions
}

// fit moves the candidate's points toward LOD 0, and keeps the best of its passes. r may then be out of date.
func (r *residuals) fit() {
	best, bestScore := r.candidate.offsets, r.score()
	lastIsBest := true
	for pass := 0; pass < r.full.effort.fits && r.mean > 0; pass++ {
		r.setOffsets(r.fitted())
		r.update()
		lastIsBest = r.score() < bestScore
		if lastIsBest {
			best = r.candidate.offsets
			bestScore = r.score()
		}
	}
	if !lastIsBest {
		r.setOffsets(best)
	}
}

// pull sums what the samples round a point ask of its offset, as the normal equations of a least-squares fit.
type pull struct {
	stiffness symmetric
	force     geom.Vec3
}

// fitted returns the offsets with each point moved as its samples ask.
func (r *residuals) fitted() offsets {
	pulls := r.pulls()
	moved := make(offsets, len(pulls))
	copy(moved, r.candidate.offsets)
	for point := range moved {
		if !r.candidate.onBorder[point] {
			moved[point] = moved[point].Wide().Add(pulls[point].solve()).Narrow()
		}
	}
	moved.undoFlips(r.full, r.simplified.triangles, r.candidate.sources)
	return moved
}

// pulls sums the samples of both surfaces in all poses, the far ones with the most weight.
func (r *residuals) pulls() []pull {
	pulls := make([]pull, len(r.full.points))
	for _, run := range r.runs {
		for i := range run.found {
			r.addPull(pulls, &run, &run.found[i])
		}
	}
	return pulls
}

// addPull asks that the candidate's end of a residual move to LOD 0's.
func (r *residuals) addPull(pulls []pull, run *residualRun, found *residual) {
	hitMesh := run.to.poses[found.pose]
	points := run.samples[found.sample].points
	gap := hitMesh.position(found.hit).Sub(points.centre(run.from.poses[found.pose].positions))
	shares := [3]float32{1.0 / 3, 1.0 / 3, 1.0 / 3}
	if run.to == &r.simplified {
		points = hitMesh.triangles[found.triangle]
		gap = gap.Scale(-1)
		shares = [3]float32{1 - found.u - found.v, found.u, found.v}
	}
	direction := gap.Unit()
	if found.squared < 1e-4*r.mean { // a tiny gap has no reliable direction
		direction = hitMesh.triangles[found.triangle].normal(hitMesh.positions).Unit()
	}
	weight := float64(found.weight) * (1 + found.squared/(4*r.mean))
	distance := gap.Dot(direction)
	for i, point := range points {
		inMesh := r.full.axes[found.pose][point].transposed(direction)
		share := weight * float64(shares[i])
		pulls[point].stiffness.addOuter(inMesh, share)
		pulls[point].force = pulls[point].force.Add(inMesh.Scale(share * distance))
	}
}

// solve returns the step that the pull asks for. Damping holds the point in the directions that no sample cares about,
// so that it does not slide under the texture.
func (p *pull) solve() geom.Vec3 {
	const damping = 0.05
	total := p.stiffness.diagonal.Dot(geom.Splat(1))
	if total == 0 {
		return geom.Vec3{}
	}
	inverse, ok := p.stiffness.affine().Scale(1 / total).Add(geom.Scaling(geom.Splat(damping))).Inverse()
	if !ok {
		return geom.Vec3{}
	}
	return inverse.Direction(p.force.Scale(1 / total))
}

// undoFlips puts back the points of each triangle that their offsets would turn too far from its source in LOD 0.
func (o offsets) undoFlips(full *surface, triangles []triangle, sources []uint32) {
	for undone := true; undone; {
		undone = false
		positions := o.applied(full, 0)
		for t, points := range triangles {
			if !turnsTooFar(full.normals[sources[t]].Wide(), points.normal(positions)) {
				continue
			}
			for _, point := range points {
				undone = undone || o[point] != geom.Vec3f{}
				o[point] = geom.Vec3f{}
			}
		}
	}
}
