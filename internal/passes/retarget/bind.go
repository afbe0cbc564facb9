package retarget

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// preferBindPoses puts each side in its bind pose, where that is a better rest pose than the one it was saved in.
func (p *pairer) preferBindPoses() {
	saved := p.source
	// Twins that are saved at rest are related well by that.
	if !p.congruent || p.source.posed {
		if bound := p.source.bound(); bound != nil && bound.standsOnFloor() {
			p.source = bound
		}
	}
	if p.congruent && p.source == saved && (!p.target.posed || p.source.posed) {
		return
	}
	// A saved pose that is symmetric may still be a crouch or a bow.
	if bound := p.target.bound(); bound != nil && (p.target.posed || bound.standsOnFloor()) {
		p.target = bound
	}
}

// bound returns the creature in its bind pose. It is nil if that is the saved pose, or no rest pose.
func (c *creature) bound() *creature {
	if c.Bind == nil {
		return nil
	}
	rig := c.inBindPose()
	differs := false
	for n, chained := range c.chained {
		differs = differs || chained && c.rest[n].R.Gap(rig.Nodes[n].Rest.R) > geom.Degree
	}
	if !differs {
		return nil
	}
	if bound := newCreature(c.Side, rig, c.facing); !bound.posed {
		return bound
	}
	return nil
}

func (c *creature) standsOnFloor() bool {
	if !c.standing || len(c.limbs) == 0 || !c.limbs[0].planted {
		return false
	}
	_, atZero := c.floorUnder(c.limbs[0])
	return atZero
}

// inBindPose returns the rig with its joints turned as they were bound. Bones keep their saved lengths and scales.
func (c *creature) inBindPose() *model.Rig {
	rig := &model.Rig{Nodes: slices.Clone(c.Rig.Nodes)}
	bind := slices.Clone(c.Bind.Pose)
	// The bind pose hangs from the saved pelvis, which may be crouching. If the skin's origin is at its feet, that is the floor.
	if len(c.limbs) > 0 {
		leg := c.limbs[0]
		if math.Abs(bind[leg.tip()].O.Y-c.Bind.Origin.Y) < 0.3*c.length(leg.joints) {
			for n := range bind {
				if c.Rig.Nodes[n].Role != model.Transform || c.carried[n] {
					bind[n].O = bind[n].O.Sub(c.Bind.Origin)
				}
			}
		}
	}
	for n := range rig.Nodes {
		node := &rig.Nodes[n]
		toParent, ok := bind.Of(node.Parent).Inverse()
		if node.Role != model.Joint || !ok {
			continue
		}
		local := toParent.Mul(bind[n]).TRSWithSigns(node.Rest.S)
		node.Rest.R = local.R
		if int32(n) == c.pelvis || !c.carried[n] {
			node.Rest.T = local.T
		}
	}
	return rig
}
