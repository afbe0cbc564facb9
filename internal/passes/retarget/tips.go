package retarget

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// withTips returns the side with a node at the far end of each limb that is a single joint, as on a blocky character.
// Such a leg is taken to reach the floor, and such an arm to be as long.
func (s Side) withTips() Side {
	isSingle := func(chain chains.Chain) bool {
		return len(chain.Bones) == 1 && (chain.Kind == chains.Leg || chain.Kind == chains.Arm)
	}
	if !slices.ContainsFunc(s.chains.Chains, isSingle) {
		return s
	}
	c := newCreature(s, s.Rig, geom.NoRotation())
	s.Rig = &model.Rig{Nodes: slices.Clone(s.Rig.Nodes)}
	pose, floor := c.pose, 0.0
	if s.Bind != nil {
		pose = s.Bind.Pose
		floor = s.Bind.Origin.Y
		s.Bind = &model.Bound{Pose: slices.Clone(pose), Origin: s.Bind.Origin}
	}
	s.tips = map[string]int32{}
	length := pose[c.pelvis].O.Y - floor
	for _, chain := range s.chains.Chains {
		n := c.node(chain.Start())
		toLocal, invertible := pose[n].Inverse()
		if !isSingle(chain) || c.limb(chain.Label) != nil || !invertible {
			continue
		}
		if chain.Kind == chains.Leg {
			length = pose[n].O.Y - floor
		}
		if !(length > 0) {
			continue
		}
		tip := model.Node{Rest: geom.NoTRS(), Parent: n, Role: model.Transform}
		tip.Rest.T = toLocal.Direction(c.limbDirection(pose, n).Scale(length))
		s.tips[chain.Label] = int32(len(s.Rig.Nodes))
		s.Rig.Nodes = append(s.Rig.Nodes, tip)
		if s.Bind != nil {
			s.Bind.Pose = append(s.Bind.Pose, s.Bind.Pose[n].Mul(tip.Rest.Affine()))
		}
	}
	return s
}

// limbDirection guesses which way a limb of one joint lies: along its Y, as Blender's bones do, if that points
// downward or outward, and else straight down.
func (c *creature) limbDirection(pose model.Pose, n int32) geom.Vec3 {
	left := up.Cross(c.forward)
	outward := left.Scale(math.Copysign(1, pose[n].O.Sub(pose[c.pelvis].O).Dot(left)))
	if along := pose[n].Y.Unit(); along.Y < -0.5 || along.Dot(outward) > 0.8 {
		return along
	}
	return up.Scale(-1)
}
