package retarget

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/internal/passes/chains/words"
	"github.com/rigbuild/rigbuild/passes/geom"
)

// The reference pose of a humanoid faces forward, with its head over its pelvis, straight legs and flat feet.
const (
	// mostSlouch is the most lean that is put down to a bent back. Any more is that of the whole body.
	mostSlouch = 30 * geom.Degree
	// mostCrouch is the most lean of a creature that is on its feet.
	mostCrouch = 70 * geom.Degree
	// The angle from straight down at which a flat foot runs from its ankle to its ball.
	leastFootSlope, usualFootSlope, mostFootSlope = 40 * geom.Degree, 55 * geom.Degree, 72 * geom.Degree
)

// hasHumanLegs reports whether a creature stands on just two legs, each of a thigh and a calf.
func (c *creature) hasHumanLegs() bool {
	count := 0
	for _, l := range c.limbs {
		if l.planted && (l.Kind != chains.Leg || l.ankle != 2 || l.sprawled || c.opposite(l) == l) {
			return false
		}
		if l.planted {
			count++
		}
	}
	return count == 2 && c.limbs[0].planted
}

// findFall notices a biped in mid-motion whose hips are on the floor. Its hands are too, but it is not on all fours.
func (c *creature) findFall() {
	if !c.posed || len(c.limbs) != 4 {
		return
	}
	for _, l := range c.limbs {
		if l.Kind == chains.Leg && (l.ankle != 2 || math.Abs(c.at[l.joints[0]].Y) > 0.4*c.length(l.joints)) {
			return
		}
	}
	for _, l := range c.limbs {
		if l.planted && l.Kind == chains.Arm && c.step(l.tip(), l.joints[0]).Y > 0.9*c.length(l.joints) {
			return // a sitting dog
		}
	}
	c.fallen = true
	for _, l := range c.limbs {
		l.planted = l.Kind == chains.Leg
	}
}

// isHumanoid reports whether a creature has human legs and is upright at ease. One with a tail may lean as a dinosaur does.
func (r *poser) isHumanoid() bool {
	trunk := r.trunk()
	if !r.hasHumanLegs() || len(trunk) < 2 {
		return false
	}
	lean := r.step(r.pelvis, last(trunk)).Angle(up)
	return lean < mostSlouch || r.fallen || r.chains.Chain("Tail") == nil && (r.posed || lean < mostCrouch)
}

// trunk lists the pelvis, the bones of the spine and neck that it carries, and the first of the head.
func (c *creature) trunk() []int32 {
	trunk := []int32{c.pelvis}
	for _, label := range []string{"Spine", "Neck", "Head"} {
		chain := c.chains.Chain(label)
		if chain == nil {
			continue
		}
		for i, n := range c.nodes(chain.Bones) {
			if n != last(trunk) && c.holds(last(trunk), n) && (i == 0 || chain.Kind != chains.Head) {
				trunk = append(trunk, n)
			}
		}
	}
	return trunk
}

// standUp puts a humanoid in its reference pose.
func (r *poser) standUp() {
	trunk := r.trunk()
	hips := r.girdle("Leg")
	heading := geom.AxisAngle(up, angleAbout(up, hips, r.left))
	body := geom.Between(heading.Rotate(hips), r.left).Mul(heading)
	lean := angleAbout(r.left, body.Rotate(r.step(r.pelvis, last(trunk))), up)
	mayStand := math.Abs(lean) < mostCrouch
	excess := lean
	if mayStand {
		excess -= min(max(lean, -mostSlouch), mostSlouch)
	}
	body = geom.AxisAngle(r.left, excess).Mul(body)
	r.untwist(trunk, body)
	r.unbend(trunk)
	if head := r.chains.Chain("Head"); head != nil && r.node(head.Start()) == last(trunk) && mayStand {
		r.turns[last(trunk)] = r.faceAhead(last(trunk))
	}
	r.standOnBothLegs(body, mayStand && !r.fallen)
	r.upright = true
	r.standing = true
}

// faceAhead returns the turn that makes a head look ahead. In a frame of motion, a pair of eyes or ears shows how it is
// turned. Failing that, it is taken to look ahead already, however the body is held.
func (r *poser) faceAhead(head int32) geom.Quat {
	var sums [2]geom.Vec3
	var counts [2]int
	for _, n := range r.children[head] {
		sense := words.Read(words.Split(r.Names.Nodes[n]))
		for i, side := range []words.Sense{words.Left, words.Right} {
			if sense.Has(side) {
				sums[i] = sums[i].Add(r.at[n])
				counts[i]++
			}
		}
	}
	apart := sums[0].Sub(sums[1])
	if !r.posed || counts[0] != counts[1] || level(apart).Len() < 0.01*r.length(r.limbs[0].joints) {
		return geom.NoRotation()
	}
	// The face's sides are named as the body's are.
	apart = apart.Scale(math.Copysign(1, r.betweenChains("RightLeg", "LeftLeg").Dot(r.girdle("Leg"))))
	heading := geom.AxisAngle(up, angleAbout(up, apart, r.left))
	return geom.Between(heading.Rotate(apart), r.left).Mul(heading)
}

// girdle returns the step to the left between the starts of a pair of chains, or zero if there is no such pair.
func (r *poser) girdle(part string) geom.Vec3 {
	step := r.betweenChains("Right"+part, "Left"+part)
	if step.Len() < 0.02*r.length(r.limbs[0].joints) {
		return geom.Vec3{}
	}
	if r.fallen {
		return step
	}
	// Some rigs name their sides the wrong way round.
	return step.Scale(math.Copysign(1, step.Dot(r.left)))
}

// untwist turns the trunk with the body, and each joint up to the chest by an even share more, until the shoulders lie
// as the hips do.
func (r *poser) untwist(trunk []int32, body geom.Quat) {
	shoulders := r.girdle("Clavicle")
	if shoulders == (geom.Vec3{}) {
		shoulders = r.girdle("Arm")
	}
	chest := 0
	if arm := r.limb("LeftArm"); arm != nil {
		for n := arm.joints[0]; n != none && chest == 0; n = r.Rig.Nodes[n].Parent {
			chest = max(slices.Index(trunk, n), 0)
		}
	}
	twist := geom.Between(body.Rotate(shoulders), r.left)
	for i, n := range trunk {
		r.turns[n] = body
		if chest > 0 {
			r.turns[n] = geom.NoRotation().Slerp(twist, float64(min(i, chest))/float64(chest)).Mul(body)
		}
	}
}

// unbend turns each joint of the trunk forward or back by the same angle, until its top is over the pelvis.
func (r *poser) unbend(trunk []int32) {
	const rounds = 8 // of Newton's method
	bent := func(i int, angle float64) geom.Quat {
		return geom.AxisAngle(r.left, float64(float64(i+1)*angle)).Mul(r.turns[trunk[i]])
	}
	angle := 0.0
	for range rounds {
		var ahead, slope float64
		for i := range len(trunk) - 1 {
			step := bent(i, angle).Rotate(r.step(trunk[i], trunk[i+1]))
			ahead += step.Dot(r.forward)
			slope += float64(float64(i+1) * step.Y)
		}
		if !(slope > math.Abs(ahead)) {
			break
		}
		angle -= ahead / slope
	}
	for i, n := range trunk {
		r.turns[n] = bent(i, angle)
	}
}

// standOnBothLegs straightens the legs, and lays the feet flat. body is the turn of the whole body.
func (r *poser) standOnBothLegs(body geom.Quat, mayStand bool) {
	legs := []*limb{r.limbs[0], r.opposite(r.limbs[0])}
	if r.at[legs[1].joints[2]].Y < r.at[legs[0].joints[2]].Y {
		slices.Reverse(legs)
	}
	lower := legs[0]
	flat := r.standing || mayStand && r.isFlatOnFloor(lower)
	down := up.Scale(-1)
	slope := usualFootSlope
	if flat {
		slope = r.foot(lower).Angle(down)
	}
	heading := rollOf(body, up)
	for _, l := range legs {
		thigh := aim{own: r.step(l.joints[0], l.joints[1]), theirs: down}
		thigh.ownSide = r.kneeAxis(l, body.Inverse().Rotate(r.forward))
		thigh.theirSide = r.left
		calf := aim{own: r.step(l.joints[1], l.joints[2]), theirs: down}
		r.turns[l.joints[0]] = thigh.apply(body)
		r.turns[l.joints[1]] = calf.apply(r.turns[l.joints[0]])
		// A foot that is on the floor or points ahead is taken not to be rolled. Any other turns with its calf.
		foot := r.turns[l.joints[1]]
		isFlat := flat && (l == lower || !r.posed)
		if isFlat || r.posed && mayStand && pointsAhead(heading.Rotate(r.foot(l)), r.forward) {
			foot = heading
		}
		if toes := foot.Rotate(r.foot(l)); pointsAhead(toes, r.forward) {
			foot = geom.AxisAngle(up, angleAbout(up, toes, r.forward)).Mul(foot)
		}
		if r.posed && !isFlat {
			ball := aim{own: r.foot(l), theirs: geom.AxisAngle(r.left, -slope).Rotate(down)}
			foot = ball.apply(foot)
		}
		r.turns[l.joints[2]] = foot
	}
	r.findFloor(legs, flat)
}

// findFloor says where a humanoid is to stand. The first of its legs is the lower.
func (r *poser) findFloor(legs []*limb, flat bool) {
	length := r.length(legs[0].joints)
	// A rest pose that stands a little way from the origin is taken to be where its clips start.
	r.hips = new(level(centre(r.at, []int32{legs[0].joints[2], legs[1].joints[2]})))
	if r.posed || r.hips.Len() < 0.5*length {
		*r.hips = geom.Vec3{}
	}
	r.exactFloor = flat && !r.posed
	if flat {
		return
	}
	r.savedFloor, _ = r.floorUnder(legs[0])
	for _, l := range legs {
		l.height = float64(0.08 * length)
		if l.hasBall() {
			l.height = float64(0.03 * length)
		}
		l.standingHeight = l.height
	}
}

// foot returns the step from a leg's ankle to its ball, or zero if it has none.
func (c *creature) foot(l *limb) geom.Vec3 {
	return c.step(l.joints[l.ankle], l.joints[min(l.ankle+1, len(l.joints)-1)])
}

// pointsAhead reports whether a foot reaches far enough forward to show which way it faces.
func pointsAhead(foot, forward geom.Vec3) bool { return foot.Dot(forward) > 0.3*foot.Len() }

// isFlatOnFloor reports whether a foot is the lower of its pair, near a floor at 0, and sloped as flat feet are.
func (c *creature) isFlatOnFloor(l *limb) bool {
	length := c.length(l.joints)
	height := c.at[l.tip()].Y
	if height-l.height > 0.01*length || height < -0.02*length {
		return false
	}
	if !l.hasBall() {
		return height < 0.12*length
	}
	slope := c.foot(l).Angle(up.Scale(-1))
	return height < 0.06*length && slope > leastFootSlope && slope < mostFootSlope
}

// kneeAxis returns the axis of a knee, pointing to the creature's left. Only a deep bend shows it well.
func (c *creature) kneeAxis(l *limb, forward geom.Vec3) geom.Vec3 {
	thigh := c.step(l.joints[0], l.joints[1])
	if c.bend(l, 1) < 2*clearBend {
		return forward.Cross(thigh).Unit()
	}
	axis := thigh.Cross(c.step(l.joints[1], l.joints[2])).Unit()
	if axis.Dot(up.Cross(forward)) < -0.7 { // it bends backward, as a bird's does
		return axis.Scale(-1)
	}
	return axis
}
