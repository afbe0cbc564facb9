package retarget

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

var plusZ = geom.Vec3{Z: 1}

// face measures the source, turned to face as the target does.
func (p *pairer) face(source Side) {
	p.Facing = geom.AxisAngle(up, angleAbout(up, forwardOf(source.chains), p.target.forward))
	p.source = newCreature(source, source.Rig, p.Facing)
	if p.target.hasHumanLegs() {
		p.source.findFall()
	}
}

// hidesFacing reports whether the saved pose is no guide to which way the clips face: the creature has fallen, or it
// faces between X and +Z, as in a frame of a strafe. Its clips then face +Z, as nearly all do.
func (c *creature) hidesFacing() bool {
	return c.fallen || c.posed && forwardOf(c.chains).X != 0 && c.heading().Dot(c.facing.Rotate(plusZ)) > 0.2
}

// heading returns the level direction in which the hips face, or zero if there are none.
func (c *creature) heading() geom.Vec3 {
	ahead := level(c.betweenChains("RightLeg", "LeftLeg")).Unit().Cross(up)
	// Some rigs name their sides the wrong way round.
	return ahead.Scale(math.Copysign(1, ahead.Dot(c.forward)))
}

// InFirstFrame returns a rig that is turned and moved as on the first frame of a clip. It keeps its scales.
func InFirstFrame(rig *model.Rig, clip *model.Clip) *model.Rig {
	posed := &model.Rig{Nodes: slices.Clone(rig.Nodes)}
	for n := range posed.Nodes {
		rest := &posed.Nodes[n].Rest
		tracks := clip.Of(int32(n))
		first := tracks.At(0, *rest)
		rest.T = first.T
		rest.R = first.R
	}
	return posed
}

// fromFirstFrame returns the side in its first frame if it was saved after a turn or a fall. That is so if the first
// frame stands facing +Z and the saved pose does not. The side must have its chains.
func (s Side) fromFirstFrame(steering Steering) (first Side, ok bool) {
	if s.FirstFrame == nil || len(s.skeleton) == 0 {
		return s, false
	}
	saved := newCreature(s, s.Rig, geom.NoRotation())
	saved.findFall()
	if saved.forward == plusZ && !saved.fallen {
		return s, false
	}
	first = *s.FirstFrame
	if _, err := first.labelSource(steering); err != nil {
		return s, false
	}
	start := newCreature(first, first.Rig, geom.NoRotation())
	start.findFall()
	if start.posed && s.Bind == nil && !saved.posed && saved.forward.X != 0 {
		return s, false // the only rest pose would be lost, and the rig may be built facing along X
	}
	return first, !start.fallen && start.forward == plusZ && start.heading().Z > 0.7
}
