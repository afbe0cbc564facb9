package optimize

import (
	"math"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// Motion says how far each track of one clip moves. It is all that the skeleton plan needs of the clip.
type Motion struct {
	Positions, Scales []VectorMotion
	Rotations         []RotationMotion
}

// VectorMotion is the box round a track of positions or scales.
type VectorMotion struct {
	Node     int32
	Min, Max geom.Vec3f
}

// RotationMotion says that a track of rotations stays within Spread of First, as geom.Quat.Gap measures.
type RotationMotion struct {
	Node   int32
	First  geom.Quatf
	Spread float32
}

// TrackMotion sums up the tracks that a clip has.
func TrackMotion(clip *model.Clip) *Motion {
	clip = clip.WithoutSteps() // so that they do not widen the ranges of a format that cannot store them
	m := &Motion{Positions: vectorMotions(&clip.Positions), Scales: vectorMotions(&clip.Scales)}
	m.Rotations = make([]RotationMotion, 0, len(clip.Rotations.Ends))
	for n := range int32(len(clip.Rotations.Ends)) {
		if track := clip.Rotations.Of(n); len(track) > 0 {
			m.Rotations = append(m.Rotations, RotationMotion{n, track[0], float32(spread(track))})
		}
	}
	return m
}

func vectorMotions(channel *model.Channel[geom.Vec3f]) []VectorMotion {
	motions := make([]VectorMotion, 0, len(channel.Ends))
	for n := range int32(len(channel.Ends)) {
		if track := channel.Of(n); len(track) > 0 {
			box := boxOf(track)
			motions = append(motions, VectorMotion{n, box.Min.Narrow(), box.Max.Narrow()})
		}
	}
	return motions
}

func boxOf(track []geom.Vec3f) geom.Box {
	box := geom.EmptyBox()
	for _, v := range track {
		box.Add(v.Wide())
	}
	return box
}

// spread returns the largest Gap between a track's first rotation and any other.
func spread(track []geom.Quatf) float64 {
	first := track[0].Wide()
	worst := 0.0
	for _, q := range track[1:] {
		d := q.Wide().Near(first).Sub(first)
		if squared := d.Dot(d); squared > worst {
			worst = squared
		}
	}
	return float64(2 * math.Sqrt(worst))
}

// nodeMotion sums up one node over all clips.
type nodeMotion struct {
	position, scale vectorSpan
	rotation        rotationSpan
}

type vectorSpan struct {
	geom.Box
	first geom.Vec3 // the middle of the first clip's box
	clips int
}

func (s *vectorSpan) add(box geom.Box) {
	s.clips++
	if s.clips == 1 {
		s.Box = box
		s.first = box.Centre()
	}
	s.Merge(box)
}

// from returns how far the span reaches from v along each axis.
func (s *vectorSpan) from(v geom.Vec3) geom.Vec3 {
	low, high := s.Min.Sub(v).Abs(), s.Max.Sub(v).Abs()
	return geom.Vec3{X: max(low.X, high.X), Y: max(low.Y, high.Y), Z: max(low.Z, high.Z)}
}

type rotationSpan struct {
	first               geom.Quat
	fromFirst, fromRest float64
	clips               int
}

func (s *rotationSpan) add(first geom.Quat, spread float64, rest geom.Quat) {
	s.clips++
	if s.clips == 1 {
		s.first = first
	}
	s.fromFirst = max(s.fromFirst, first.Gap(s.first)+spread)
	s.fromRest = max(s.fromRest, first.Gap(rest)+spread)
}

// sumMotions combines the clips. A node that some clip leaves alone is at rest there.
func sumMotions(rig *model.Rig, motions []*Motion) []nodeMotion {
	sums := make([]nodeMotion, len(rig.Nodes))
	for _, motion := range motions {
		for _, m := range motion.Positions {
			sums[m.Node].position.add(geom.Box{Min: m.Min.Wide(), Max: m.Max.Wide()})
		}
		for _, m := range motion.Scales {
			sums[m.Node].scale.add(geom.Box{Min: m.Min.Wide(), Max: m.Max.Wide()})
		}
		for _, m := range motion.Rotations {
			sums[m.Node].rotation.add(m.First.Wide(), float64(m.Spread), rig.Nodes[m.Node].Rest.R)
		}
	}
	clips := max(len(motions), 1)
	for n := range sums {
		sum := &sums[n]
		rest := rig.Nodes[n].Rest
		if sum.position.clips < clips {
			sum.position.add(geom.Box{Min: rest.T, Max: rest.T})
		}
		if sum.scale.clips < clips {
			sum.scale.add(geom.Box{Min: rest.S, Max: rest.S})
		}
		if sum.rotation.clips < clips {
			sum.rotation.add(rest.R, 0, rest.R)
		}
	}
	return sums
}
