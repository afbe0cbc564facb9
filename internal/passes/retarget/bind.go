package retarget

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// atEase returns the creature in its bind pose, if that is a better rest pose than the one that it was saved in.
func (c *creature) atEase() *creature {
	bound := newCreature(c.Side, c.inBindPose(), geom.NoRotation())
	if bound.posed {
		return c
	}
	if c.posed {
		return bound
	}
	// The saved pose is symmetric, but so is a crouch or a bow.
	if !bound.standing || len(bound.limbs) == 0 || !bound.limbs[0].planted {
		return c
	}
	if _, onFloor := bound.floorUnder(bound.limbs[0]); !onFloor {
		return c
	}
	for n, chained := range c.chained {
		if chained && c.rest[n].R.Gap(bound.rest[n].R) > geom.Degree {
			return bound
		}
	}
	return c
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
