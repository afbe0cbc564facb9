package retarget

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/passes/geom"
)

// Roll is a limb that the source has straight in a frame of motion, so that nothing shows how it is rolled. Each clip
// settles that by the plane in which it bends the limb.
type Roll struct {
	// Source has the source's first three joints. Bones lists the target's that roll, starting with the first segment.
	Source [3]int32
	Bones  []int32
	// Hinge is the axis of the target's knee or elbow, turned by the first segment's Align.
	Hinge geom.Vec3
	// Most is the largest roll that is believed. A leg that needs more bends the other way, as a bird's does.
	Most float64
}

// deepBend is the least bend by which a clip shows the axis of a knee or an elbow.
const deepBend = 30 * geom.Degree

// listRolls sets Rolls. The bones must be aligned.
func (p *pairer) listRolls() {
	t, s := p.target, p.source
	if !s.posed || p.sharedAxes || p.congruent {
		return
	}
	for _, own := range t.limbs {
		theirs := s.limb(own.Label)
		if theirs == nil || own.ankle != 2 || theirs.ankle != 2 || !theirs.straight || own.planted != theirs.planted {
			continue
		}
		if p.Bones[own.joints[0]].From != theirs.joints[0] || p.Bones[own.joints[1]].From != theirs.joints[1] {
			continue
		}
		roll := Roll{Source: [3]int32(theirs.joints), Bones: slices.Clone(own.joints[:2]), Most: math.Pi / 2}
		roll.Hinge = p.Bones[own.joints[0]].Align.Rotate(t.hingeAxis(own, 1))
		if own.Kind == chains.Arm && !own.planted {
			roll.Most = math.Pi
			// Fingers show the roll of the hand.
			if s.acrossPalm(theirs) == (geom.Vec3{}) {
				roll.Bones = append(roll.Bones, p.carriedBy(own.joints[2])...)
			}
		}
		p.Rolls = append(p.Rolls, roll)
	}
}

// carriedBy lists a node of the target and all that it leads.
func (m *Map) carriedBy(top int32) (nodes []int32) {
	carried := make([]bool, len(m.Bones))
	for _, n := range m.Order {
		leader := m.Bones[n].Leader
		carried[n] = n == top || leader != none && carried[leader]
		if carried[n] {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// rolled returns the map with its Rolls settled by the source's clip.
func (m *Map) rolled(source *sourcePlayer) *Map {
	if len(m.Rolls) == 0 {
		return m
	}
	settled := *m
	settled.Bones = slices.Clone(m.Bones)
	for _, roll := range m.Rolls {
		hinge := source.deepestHinge(roll.Source)
		upper := m.Reference[roll.Source[1]].At.Sub(m.Reference[roll.Source[0]].At).Unit()
		lower := m.Reference[roll.Source[2]].At.Sub(m.Reference[roll.Source[1]].At).Unit()
		angle := angleAbout(upper, roll.Hinge, hinge)
		if hinge == (geom.Vec3{}) || !(math.Abs(angle) <= roll.Most) {
			continue
		}
		axis := upper
		for _, n := range roll.Bones {
			settled.Bones[n].Align = geom.AxisAngle(axis, angle).Mul(m.Bones[n].Align)
			axis = lower
		}
	}
	return &settled
}

// deepestHinge returns the axis of the middle one of three joints when it is bent most, in the reference pose. It is
// zero if the clip never bends it deeply.
func (s *sourcePlayer) deepestHinge(joints [3]int32) (hinge geom.Vec3) {
	nodes := s.needs(joints[:], []int32{joints[0]})
	deepest := deepBend
	for frame := range s.clip.Frames {
		s.play(frame, nodes)
		upper := s.at[joints[1]].Sub(s.at[joints[0]])
		lower := s.at[joints[2]].Sub(s.at[joints[1]])
		if bend := upper.Angle(lower); bend > deepest {
			deepest = bend
			hinge = s.turn[joints[0]].Inverse().Rotate(upper.Cross(lower).Unit())
		}
	}
	return hinge
}
