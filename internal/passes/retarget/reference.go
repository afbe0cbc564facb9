package retarget

import (
	"slices"

	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/passes/geom"
)

// poser moves a source from the pose that it was saved in to a reference pose, so that the saved pose does not reach
// the result. It changes what creatures of one build have in common, and keeps the rest.
//
// What it keeps cannot be told from build: a straight back that is saved bent is the same file as one built bent.
type poser struct {
	*creature
	left geom.Vec3
	// turns has the change in world rotation of some nodes. The others turn with their leaders.
	turns map[int32]geom.Quat
	// wrists has a turn for some hands, which comes before their leaders'.
	wrists map[int32]geom.Quat
	// hips is where the middle of the hip joints is to be, over the ground. If it is nil, they stay.
	hips *geom.Vec3
}

// poseSource puts the source in its reference pose, and sets Reference.
func (p *pairer) poseSource() {
	s := p.source
	r := &poser{creature: s, left: up.Cross(s.forward), turns: map[int32]geom.Quat{}, wrists: map[int32]geom.Quat{}}
	switch {
	case p.sharedAxes:
	case r.isHumanoid():
		r.standUp()
	case s.standing && !s.isSprawled():
		for _, l := range s.limbs {
			if l.planted && !l.sprawled {
				r.standLeg(l, p.target)
			}
		}
	}
	for _, l := range s.limbs {
		if s.posed && !p.sharedAxes && !l.planted && l.ankle >= 2 {
			r.straightenWrist(l)
		}
	}
	p.Reference = s.reference(r.apply())
}

// reference describes the pose, whose nodes have been turned by turns, if there are any.
func (c *creature) reference(turns []geom.Quat) []Reference {
	pose := make([]Reference, len(c.at))
	for n, carrier := range c.Rig.Carriers() {
		pose[n] = Reference{Rotation: c.facing.Mul(c.pose[carrier].TRS().R), At: c.at[n]}
		if turns != nil {
			pose[n].Rotation = turns[n].Mul(pose[n].Rotation)
		}
	}
	return pose
}

// standLeg poses a leg that has no usual shape, such as a dog's. It takes that of the target's, if the two are alike.
// Otherwise it is only brought under its hip from the side.
func (r *poser) standLeg(l *limb, target *creature) {
	like := target.limb(l.Label)
	down := up.Scale(-1)
	turn := geom.AxisAngle(r.forward, angleAbout(r.forward, r.step(l.joints[0], l.joints[l.ankle]), down))
	isLike := like != nil && like.planted && !like.sprawled && like.ankle == l.ankle
	for i, n := range l.joints[:l.ankle] {
		if isLike {
			turn = geom.Between(turn.Rotate(r.step(n, l.joints[i+1])), target.step(like.joints[i], like.joints[i+1])).Mul(turn)
		}
		r.turns[n] = turn
	}
	r.turns[l.joints[l.ankle]] = geom.NoRotation()
}

// straightenWrist lays a hand in line with its forearm, with the palm as in a T pose: the elbow bends towards the thumb.
func (r *poser) straightenWrist(l *limb) {
	side := l.Side.String()
	var hand aim
	for _, finger := range []string{"Index", "Middle", "Ring", "Pinky"} {
		if chain := r.chains.Chain(side + finger); chain != nil {
			hand.own = hand.own.Add(r.step(l.tip(), r.node(chain.Start())))
		}
	}
	hand.theirs = r.step(l.joints[l.ankle-1], l.joints[l.ankle])
	hand.ownSide = r.acrossPalm(l)
	hand.theirSide = r.hingeAxis(l, 1).Cross(hand.theirs)
	r.wrists[l.tip()] = hand.apply(geom.NoRotation())
}

// acrossPalm returns the step from an arm's little finger to its index finger, or zero if it lacks either.
func (c *creature) acrossPalm(l *limb) geom.Vec3 {
	return c.betweenChains(l.Side.String()+"Pinky", l.Side.String()+"Index")
}

// straightRuns maps each inner bone of a tail or finger to the bones before and after it.
func (r *poser) straightRuns() map[int32][2]int32 {
	inner := map[int32][2]int32{}
	for i := range r.chains.Chains {
		chain := &r.chains.Chains[i]
		if !r.points(chain) {
			continue
		}
		run := r.nodes(chain.Bones)
		for i := 1; i+1 < len(run); i++ {
			inner[run[i]] = [2]int32{run[i-1], run[i+1]}
		}
	}
	return inner
}

// points reports whether a chain lies where it is seen to, as fingers and tails do. Where a trunk's joints lie is
// the rigger's choice.
func (c *creature) points(chain *chains.Chain) bool {
	return chain.Kind == chains.Tail && !c.isSprawled() || chain.Kind == chains.Finger && chain.Digit != chains.Thumb
}

// apply turns the nodes, straightens tails and fingers, and stands the creature on its hind feet again. It returns
// the turn of each node.
func (r *poser) apply() []geom.Quat {
	leaders := r.leaders()
	inner := r.straightRuns()
	at := slices.Clone(r.at)
	turns := make([]geom.Quat, len(at))
	inBody := slices.Clone(r.carried)
	for _, n := range leaders.Order() {
		turn := geom.NoRotation()
		if leader := leaders.Nodes[n].Parent; leader != none {
			turn = turns[leader]
			at[n] = at[leader].Add(turn.Rotate(r.step(leader, n)))
			inBody[n] = inBody[n] || inBody[leader]
		}
		if own, isTurned := r.turns[n]; isTurned {
			turn = own
		}
		if wrist, isHand := r.wrists[n]; isHand {
			turn = turn.Mul(wrist)
		}
		if beside, isInner := inner[n]; isInner {
			straight := aim{own: r.step(n, beside[1]), theirs: at[n].Sub(at[beside[0]])}
			turn = straight.apply(turn)
		}
		turns[n] = turn
	}
	r.at = at
	shift := r.shift()
	for n := range at {
		if inBody[n] {
			at[n] = at[n].Add(shift)
		}
	}
	return turns
}

// shift returns the move that takes the posed body to its place.
func (r *poser) shift() (shift geom.Vec3) {
	if len(r.turns) == 0 {
		return shift
	}
	leg := r.limbs[0]
	other := r.opposite(leg)
	if r.hips != nil {
		shift = r.hips.Sub(centre(r.at, []int32{leg.joints[0], other.joints[0]}))
	}
	shift.Y = leg.height - min(r.at[leg.tip()].Y, r.at[other.tip()].Y)
	return shift
}
