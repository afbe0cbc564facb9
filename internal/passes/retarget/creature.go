package retarget

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/internal/passes/chains/words"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// Side is the target or the source.
type Side struct {
	Names *model.Names
	Rig   *model.Rig
	// Bind is the pose that the mesh was bound in, or nil.
	Bind *model.Bound
	// FirstFrame is a source as its first clip starts. It may be nil.
	FirstFrame *Side
	// Uses is evidence for the labeller, or nil.
	Uses []model.Use
	// Pivots has the nodes that turn about a point other than their origin.
	Pivots []model.Pivot

	skeleton model.Skeleton
	chains   *chains.Result
	// centres has, for a source of plain nodes, the pivots that stand for its joints.
	centres []model.Pivot
	// tips has, by label, the nodes that withTips added to Rig.
	tips map[string]int32
}

func (s *Side) isJointless() bool {
	return !slices.ContainsFunc(s.skeleton, func(b model.Bone) bool { return b.Joint })
}

// creature is a Side in its reference pose.
type creature struct {
	Side
	rest     []geom.TRS
	pose     model.Pose
	at       []geom.Vec3
	children [][]int32
	facing   geom.Quat
	forward  geom.Vec3
	pelvis   int32
	// carried marks the pelvis and all below it, and chained the bones of chains.
	carried, chained []bool
	// inLimb marks the first bone of each leg or arm, and all below it.
	inLimb []bool
	limbs  []*limb
	// posed is set if the pose is a frame of some motion, and no rest pose.
	posed bool
	// fallen is set for a biped that was saved lying or sitting on the floor.
	fallen bool
	// standing is set if the pose has the feet flat on a floor, and exactFloor if clips can be trusted to have that floor.
	standing, exactFloor bool
	// upright is set for a humanoid that standUp has posed. savedFloor is the height that it was lifted from, if any.
	upright    bool
	savedFloor float64
}

// limb is a leg or an arm.
type limb struct {
	*chains.Chain
	// joints leaves out twist bones. It includes a foot that hangs off the root, and the marker that an insect stands on.
	joints []int32
	// ankle is the index of the foot or hand.
	ankle int
	// height is that of the tip, or of the opposite limb's if that is lower.
	height float64
	// standingHeight is that of the tip when the limb stands. A captured actor's two feet may differ in it.
	standingHeight float64
	// A sprawled leg goes out sideways, as a spider's does.
	planted, sprawled bool
	onMarker          bool
	// straight is set if the saved pose bends the knee or elbow too little to show its axis.
	straight bool
}

func (l *limb) tip() int32    { return last(l.joints) }
func (l *limb) hasBall() bool { return l.ankle < len(l.joints)-1 }

func forwardOf(found *chains.Result) geom.Vec3 {
	switch found.Facing {
	case "-Z":
		return geom.Vec3{Z: -1}
	case "+X":
		return geom.Vec3{X: 1}
	case "-X":
		return geom.Vec3{X: -1}
	}
	return plusZ
}

// newCreature measures a side in the pose that rig was saved in, turned by facing.
func newCreature(side Side, rig *model.Rig, facing geom.Quat) *creature {
	count := len(rig.Nodes)
	c := &creature{
		Side:     side,
		rest:     make([]geom.TRS, count),
		pose:     rig.RestPose(),
		at:       make([]geom.Vec3, count),
		children: make([][]int32, count),
		facing:   facing,
		forward:  facing.Rotate(forwardOf(side.chains)),
		carried:  make([]bool, count),
		chained:  make([]bool, count),
	}
	c.pelvis = c.node(side.chains.Pelvis)
	jointless := side.isJointless()
	for n, node := range rig.Nodes {
		c.rest[n] = node.Rest
		c.at[n] = facing.Rotate(c.pose[n].O)
		c.carried[n] = int32(n) == c.pelvis || node.Parent != none && c.carried[node.Parent]
	}
	for _, pivot := range side.centres {
		c.at[pivot.Node] = facing.Rotate(c.pose[pivot.Node].Point(pivot.Point))
	}
	for _, bone := range side.skeleton {
		if bone.Parent != none && (bone.Joint || jointless || words.Read(words.Split(bone.Name)).Has(words.Marker)) {
			parent := c.node(bone.Parent)
			c.children[parent] = append(c.children[parent], bone.Node)
		}
	}
	for _, bone := range side.chains.Bones() {
		c.chained[c.node(bone)] = true
	}
	c.markLimbs()
	c.findLimbs()
	c.standing = c.isStanding()
	c.exactFloor = c.standing
	for _, l := range c.limbs {
		l.straight = l.ankle >= 2 && c.bend(l, 1) <= 15*geom.Degree
		l.standingHeight = l.height
		if c.standing && !l.sprawled {
			l.standingHeight = c.at[l.tip()].Y
		}
	}
	return c
}

func (c *creature) node(bone int) int32 {
	if bone == none {
		return none
	}
	return c.skeleton[bone].Node
}

func (c *creature) nodes(bones []int) []int32 {
	nodes := make([]int32, len(bones))
	for i, bone := range bones {
		nodes[i] = c.node(bone)
	}
	return nodes
}

func (c *creature) step(from, to int32) geom.Vec3 { return c.at[to].Sub(c.at[from]) }

func (c *creature) length(run []int32) (total float64) {
	for i := 1; i < len(run); i++ {
		total += c.step(run[i-1], run[i]).Len()
	}
	return total
}

// holds reports whether a is b or one of its ancestors.
func (c *creature) holds(a, b int32) bool {
	for b != none && b != a {
		b = c.Rig.Nodes[b].Parent
	}
	return b == a
}

// leaders returns the hierarchy in which a foot that hangs off the root is under its leg.
func (c *creature) leaders() *model.Rig {
	rig := &model.Rig{Nodes: slices.Clone(c.Rig.Nodes)}
	for _, l := range c.limbs {
		for i, n := range l.joints[1:] {
			if !c.holds(l.joints[i], n) {
				rig.Nodes[n].Parent = l.joints[i]
			}
		}
	}
	return rig
}

func (c *creature) limb(label string) *limb {
	for _, l := range c.limbs {
		if l.Label == label {
			return l
		}
	}
	return nil
}

// opposite returns the limb on the other side, or l if there is none.
func (c *creature) opposite(l *limb) *limb {
	for _, other := range c.limbs {
		if other.Kind == l.Kind && other.Letter == l.Letter && other.Side != l.Side {
			return other
		}
	}
	return l
}

func (c *creature) findLimbs() {
	for i := range c.chains.Chains {
		if chain := &c.chains.Chains[i]; chain.Kind == chains.Leg || chain.Kind == chains.Arm {
			c.limbs = append(c.limbs, c.newLimb(chain))
		}
	}
	c.limbs = slices.DeleteFunc(c.limbs, func(l *limb) bool { return !(c.length(l.joints) > 0) })
	c.posed = c.isLopsided()
	floor := math.Inf(1)
	for _, l := range c.limbs {
		if l.Kind == chains.Leg {
			floor = min(floor, c.lowestUnder(l.tip()))
		}
	}
	for _, l := range c.limbs {
		c.addStandingTip(l, floor)
	}
	for _, l := range c.limbs {
		length := c.length(l.joints)
		l.height = min(c.at[l.tip()].Y, c.at[c.opposite(l).tip()].Y)
		l.planted = l.Kind == chains.Leg || math.Abs(l.height-floor) < 0.25*length && !c.isUpright(l)
		span := c.step(l.joints[0], l.tip())
		l.sprawled = l.planted && len(l.joints) > 2 && level(span).Len() > -span.Y && (!c.posed || len(c.limbs) > 4)
	}
}

func (c *creature) isOnAllFours() bool {
	return slices.ContainsFunc(c.limbs, func(l *limb) bool { return l.planted && l.Kind == chains.Arm })
}

func (c *creature) isSprawled() bool {
	return len(c.limbs) > 4 && slices.ContainsFunc(c.limbs, func(l *limb) bool { return l.sprawled })
}

// isUpright reports whether an arm starts well above the hips, as a biped's does however long it is.
func (c *creature) isUpright(arm *limb) bool {
	return across(c.step(c.limbs[0].joints[0], arm.joints[0]), up.Cross(c.forward)).Unit().Y > 0.8
}

func (c *creature) lowestUnder(n int32) float64 {
	lowest := c.at[n].Y
	for _, child := range c.children[n] {
		lowest = min(lowest, c.at[child].Y)
	}
	return lowest
}

func (c *creature) newLimb(chain *chains.Chain) *limb {
	if tip, added := c.tips[chain.Label]; added {
		return &limb{Chain: chain, joints: []int32{c.node(chain.Start()), tip}, ankle: 1}
	}
	l := &limb{Chain: chain, ankle: none}
	for _, bone := range chain.Bones {
		if bone == chain.Limb.End {
			l.ankle = len(l.joints)
		}
		if !slices.ContainsFunc(chain.Limb.Twists, func(t chains.Twist) bool { return t.Bone == bone }) {
			l.joints = append(l.joints, c.node(bone))
		}
	}
	if l.ankle == none {
		if end := c.missingEnd(l); end != none {
			l.joints = append(l.joints, end)
		}
		l.ankle = len(l.joints) - 1
	}
	// A short bone before the hand or foot is a part of it.
	for l.ankle > 2 && c.length(l.joints[l.ankle-1:l.ankle+1]) < 0.15*c.length(l.joints[:l.ankle+1]) {
		l.ankle--
	}
	return l
}

// missingEnd finds the end of a limb whose chain has no foot or hand: one that hangs elsewhere, or else a marker.
func (c *creature) missingEnd(l *limb) int32 {
	end := l.tip()
	wanted := words.Hand | words.Wrist
	if l.Kind == chains.Leg {
		wanted = words.Foot | words.Ankle
	}
	best := int32(none)
	if len(l.joints) > 1 {
		segment := c.step(l.joints[len(l.joints)-2], end)
		expected := c.at[end].Add(segment)
		if len(c.children[end]) == 1 {
			expected = c.at[c.children[end][0]]
		}
		nearest := float64(1.5 * segment.Len())
		for _, bone := range c.skeleton {
			n := bone.Node
			distance := c.at[n].Sub(expected).Len()
			if bone.Joint && distance < nearest && words.Read(words.Split(bone.Name)).Has(wanted) && !c.holds(n, end) && !c.inLimb[n] {
				best = n
				nearest = distance
			}
		}
	}
	if best == none && len(c.children[end]) == 1 {
		return c.children[end][0]
	}
	return best
}

func (c *creature) markLimbs() {
	c.inLimb = make([]bool, len(c.at))
	for _, chain := range c.chains.Chains {
		if chain.Kind == chains.Leg || chain.Kind == chains.Arm {
			c.inLimb[c.node(chain.Start())] = true
		}
	}
	for n, node := range c.Rig.Nodes {
		c.inLimb[n] = c.inLimb[n] || node.Parent != none && c.inLimb[node.Parent]
	}
}

// addStandingTip ends a limb at the marker below its last joint, if that is what touches the ground.
func (c *creature) addStandingTip(l *limb, floor float64) {
	below := c.children[l.tip()]
	if len(below) != 1 || c.posed && len(c.limbs) <= 4 {
		return
	}
	reach := c.step(l.joints[0], l.tip()).Len()
	if c.at[l.tip()].Y-floor > 0.3*reach && math.Abs(c.at[below[0]].Y-floor) < 0.2*reach {
		l.joints = append(l.joints, below[0])
		l.ankle = len(l.joints) - 1
		l.onMarker = true
	}
}

// isLopsided reports whether no pair of limbs mirror each other, and some are far from it.
func (c *creature) isLopsided() bool {
	left := up.Cross(c.forward)
	worst := 0.0
	for _, l := range c.limbs {
		other := c.opposite(l)
		if other == l {
			continue
		}
		gap := 0.0
		for i := 1; i <= min(l.ankle, other.ankle); i++ {
			own := c.step(l.joints[i-1], l.joints[i])
			mirrored := own.Sub(left.Scale(2 * own.Dot(left)))
			gap = max(gap, mirrored.Angle(c.step(other.joints[i-1], other.joints[i])))
		}
		if gap < 3*geom.Degree {
			return false
		}
		worst = max(worst, gap)
	}
	return worst > 10*geom.Degree
}
