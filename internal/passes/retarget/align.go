package retarget

import (
	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/passes/geom"
)

// aim says how a bone is turned to meet the source's reference pose. With the zero value it turns as its leader
// does, and so takes the source's change from rest.
type aim struct {
	// own is turned onto theirs by the smallest turn, and then rolled so that the sides meet, if there are any.
	own, theirs        geom.Vec3
	ownSide, theirSide geom.Vec3
	// level is for a foot that is flat in both poses, however its leg is turned. It is turned only about the vertical.
	level bool
}

// apply returns the bone's turn, given its leader's.
func (a *aim) apply(turn geom.Quat) geom.Quat {
	if a.level {
		return geom.AxisAngle(up, angleAbout(up, a.own, a.theirs))
	}
	axis := a.theirs.Unit()
	if axis == (geom.Vec3{}) || a.own.Unit() == (geom.Vec3{}) {
		return turn
	}
	turn = geom.Between(turn.Rotate(a.own), axis).Mul(turn)
	ownSide := across(turn.Rotate(a.ownSide.Unit()), axis)
	theirSide := across(a.theirSide.Unit(), axis)
	if min(ownSide.Len(), theirSide.Len()) < 0.05 {
		return turn
	}
	return geom.AxisAngle(axis, angleAbout(axis, ownSide, theirSide)).Mul(turn)
}

// align sets each bone's Align, parents first, so that an A pose meets a T pose.
func (p *pairer) align() {
	for _, n := range p.Order {
		bone := &p.Bones[n]
		bone.Align = geom.NoRotation()
		if bone.Leader != none {
			bone.Align = p.Bones[bone.Leader].Align
		}
		if p.sharedAxes && bone.From != none && bone.From == p.named[n] && p.target.carried[n] {
			bone.Align = p.betweenAxes(n)
		}
		if !p.sharedAxes || p.congruent || p.target.inLimb[n] {
			bone.Align = p.aims[n].apply(bone.Align)
		}
	}
}

// betweenAxes returns the turn that takes a bone's axes to those of its namesake.
func (p *pairer) betweenAxes(n int32) geom.Quat {
	return p.Facing.Mul(p.source.pose[p.named[n]].TRS().R).Mul(p.target.pose[n].TRS().R.Inverse())
}

// axesAgree reports whether bones of one name have the same axes, as in two Mixamo characters. Those then relate
// the skeletons better than a source with no rest pose can.
func (p *pairer) axesAgree() bool {
	t := p.target
	count, total := 0, 0.0
	for _, bone := range t.skeleton {
		n, parent := bone.Node, t.node(bone.Parent)
		if parent == none || !t.chained[n] || !t.carried[parent] || p.named[n] == none || p.named[parent] == none {
			continue
		}
		count++
		total += p.betweenAxes(parent).Rotate(t.step(parent, n).Unit()).Dot(p.source.step(p.named[parent], p.named[n]).Unit())
	}
	return count >= 8 && total > 0.95*float64(count) && p.rollsAgree()
}

// rollsAgree reports whether shared axes would put the source in a pose that a body can take. Most rigs have one axis
// along each bone, and differ only in the roll about it.
func (p *pairer) rollsAgree() bool {
	t, s := p.target, p.source
	// within reports whether a joint is turned from the target's rest by less than an angle.
	within := func(n, parent int32, degrees float64) bool {
		return p.named[n] == none || p.named[parent] == none || p.betweenAxes(n).Gap(p.betweenAxes(parent)) < degrees*geom.Degree
	}
	for _, chain := range t.chains.Chains {
		if chain.Kind != chains.Spine && chain.Kind != chains.Neck && chain.Kind != chains.Head && chain.Kind != chains.Clavicle {
			continue
		}
		for _, bone := range chain.Bones {
			if parent := t.node(t.skeleton[bone].Parent); parent != none && t.carried[parent] && !within(t.node(bone), parent, 70) {
				return false
			}
		}
	}
	for _, own := range t.limbs {
		theirs := s.limb(own.Label)
		if theirs == nil || min(own.ankle, theirs.ankle) < 2 || p.named[own.joints[0]] == none {
			continue
		}
		most := 120.0
		if own.Kind == chains.Leg {
			most = 80
		}
		hinge := p.betweenAxes(own.joints[0]).Rotate(t.hingeAxis(own, 1))
		bendsAwry := s.bend(theirs, 1) > 2*clearBend && hinge.Angle(s.hingeAxis(theirs, 1)) > 60*geom.Degree
		if bendsAwry || !within(own.joints[own.ankle], own.joints[own.ankle-1], most) {
			return false
		}
	}
	return true
}

// aimAtChildren aims a bone at its farthest child, and rolls it by the child that lies farthest from that line.
func (p *pairer) aimAtChildren(n int32, partners []int32) (a aim) {
	t, s := p.target, p.source
	var own, theirs []geom.Vec3
	for _, child := range t.children[n] {
		if partners[child] == none {
			continue
		}
		ownStep, theirStep := t.step(n, child), s.step(partners[n], partners[child])
		if gap := ownStep.Len() / (p.Scale * theirStep.Len()); gap > 0.99 && gap < 1.01 && ownStep.Len() > 1e-5 {
			own = append(own, ownStep)
			theirs = append(theirs, theirStep)
		}
	}
	for i := range own {
		if own[i].Len() > a.own.Len() {
			a.own, a.theirs = own[i], theirs[i]
		}
	}
	for i := range own {
		if side := across(own[i], a.own.Unit()); side.Len() > max(a.ownSide.Len(), 0.05*a.own.Len()) {
			a.ownSide, a.theirSide = side, theirs[i]
		}
	}
	for _, l := range t.limbs {
		if l.joints[0] == n && s.posed && l.ankle >= 2 && partners[l.joints[1]] != none && partners[l.joints[2]] != none {
			bent := &limb{Chain: l.Chain, joints: []int32{partners[n], partners[l.joints[1]], partners[l.joints[2]]}}
			if s.bend(bent, 1) > 15*geom.Degree && a.ownSide == (geom.Vec3{}) {
				a.ownSide, a.theirSide = t.hingeAxis(l, 1), s.hingeAxis(bent, 1)
			}
		}
	}
	return a
}

// betweenChains returns the step from the start of one chain to that of another, or zero if either is missing.
func (c *creature) betweenChains(from, to string) geom.Vec3 {
	a, b := c.chains.Chain(from), c.chains.Chain(to)
	if a == nil || b == nil {
		return geom.Vec3{}
	}
	return c.step(c.node(a.Start()), c.node(b.Start()))
}

// aimTrunk aligns the pelvis and chest of a source with no rest pose, by the joints that they carry.
func (p *pairer) aimTrunk() {
	t, s := p.target, p.source
	top := "Head"
	if t.chains.Chain("Neck") != nil && s.chains.Chain("Neck") != nil {
		top = "Neck"
	}
	girdle := func(n int32, limb string) {
		a := &p.aims[n]
		a.own = t.betweenChains("Right"+limb, "Left"+limb)
		a.theirs = s.betweenChains("Right"+limb, "Left"+limb)
		if t.isOnAllFours() == s.isOnAllFours() {
			a.ownSide = t.betweenChains("Spine", top)
			a.theirSide = s.betweenChains("Spine", top)
		}
	}
	girdle(t.pelvis, "Leg")
	if spine := t.chains.Chain("Spine"); spine != nil && t.node(spine.End()) != t.pelvis {
		girdle(t.node(spine.End()), "Arm")
	}
}
