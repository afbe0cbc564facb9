package retarget

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/passes/geom"
)

// legPair is a planted limb with the one that it follows.
type legPair struct {
	own, theirs *limb
	index       int // in Map.Limbs
}

func (p *pairer) pairLimb(own *limb) {
	t, s := p.target, p.source
	theirs := s.limb(own.Label)
	if own.planted && (theirs == nil || !theirs.planted) {
		if leg := p.borrowLeg(own); leg != nil {
			theirs = leg
		}
	}
	if theirs == nil {
		return
	}
	p.followed[own.Label] = theirs.Chain
	planted := own.planted && theirs.planted
	alike := theirs.Label == own.Label && (!planted || own.sprawled == theirs.sprawled)
	direct := alike && own.ankle == theirs.ankle && !theirs.sprawled
	switch {
	case direct:
		p.pairSegments(own, theirs)
	case !planted || alike && !own.sprawled:
		p.pairSpans(own, theirs, planted)
	}
	if alike && (!planted || !own.sprawled) {
		p.pairEnds(own, theirs, direct, planted)
	}
	if direct && !planted {
		return
	}
	solved := Limb{
		Joints: own.joints, Ankle: own.ankle, Hinges: t.hinges(own), Direct: direct, Planted: planted,
		SourceHip: theirs.joints[0], SourceTip: theirs.tip(),
		Length: t.length(own.joints), SourceLength: s.length(theirs.joints),
	}
	if planted {
		if !direct && !own.sprawled {
			solved.Spare = t.spareHinge(own, solved.Hinges)
		}
		if own.Side != theirs.Side {
			solved.Across = up.Cross(t.forward)
		}
		solved.Sprawled = own.sprawled
		solved.SourceSprawled = theirs.sprawled
		solved.OnMarker = own.onMarker
		solved.Flatten = own.hasBall() != theirs.hasBall()
		p.legs = append(p.legs, legPair{own, theirs, len(p.Limbs)})
	}
	p.Limbs = append(p.Limbs, solved)
}

// borrowLeg finds a leg for one that the source lacks: that of the nearest pair which it has. Neighbours take
// opposite sides, and so step in opposite phase.
func (p *pairer) borrowLeg(own *limb) *limb {
	row := slices.DeleteFunc(slices.Clone(p.target.limbs), func(l *limb) bool { return l.Side != own.Side || !l.planted })
	index := slices.Index(row, own)
	for gap := 1; gap < len(row); gap++ {
		for _, i := range []int{index - gap, index + gap} {
			if i < 0 || i >= len(row) {
				continue
			}
			leg := p.source.limb(row[i].Label)
			if leg == nil || !leg.planted {
				continue
			}
			if gap%2 == 1 {
				return p.source.opposite(leg)
			}
			return leg
		}
	}
	return nil
}

// pairSegments makes each segment point as the source's does.
func (p *pairer) pairSegments(own, theirs *limb) {
	t, s := p.target, p.source
	for i := range own.ankle {
		n := own.joints[i]
		p.Bones[n].From = theirs.joints[i]
		p.aims[n] = aim{own: t.step(n, own.joints[i+1]), theirs: s.step(theirs.joints[i], theirs.joints[i+1])}
	}
	// The plane in which the source's knee or elbow is bent settles the roll.
	if s.upright && own.planted && theirs.planted {
		thigh := &p.aims[own.joints[0]]
		thigh.ownSide = t.kneeAxis(own, t.forward)
		thigh.theirSide = up.Cross(t.forward)
	}
	if own.ankle >= 2 && s.bend(theirs, 1) > 15*geom.Degree && (s.posed || t.bend(own, 1) > 15*geom.Degree) {
		upper := &p.aims[own.joints[0]]
		upper.ownSide = t.hingeAxis(own, 1)
		upper.theirSide = s.hingeAxis(theirs, 1)
		if own.planted != theirs.planted || own.planted && upper.ownSide.Dot(upper.theirSide) < 0 {
			upper.ownSide = geom.Vec3{} // the two bend opposite ways
		}
	}
}

// pairSpans turns a limb as a whole. IK then bends it.
func (p *pairer) pairSpans(own, theirs *limb, planted bool) {
	n := own.joints[0]
	p.Bones[n].From = theirs.joints[0]
	if !planted || !p.source.standing {
		p.aims[n] = aim{own: p.target.step(n, own.tip()), theirs: p.source.step(theirs.joints[0], theirs.tip())}
	}
}

// pairEnds pairs the joints of the hands or feet.
func (p *pairer) pairEnds(own, theirs *limb, direct, planted bool) {
	t, s := p.target, p.source
	for i := own.ankle; i < len(own.joints); i++ {
		n := own.joints[i]
		index := min(theirs.ankle+i-own.ankle, len(theirs.joints)-1)
		if !planted && n == t.node(own.Limb.End) && theirs.Limb.End != none {
			index = slices.Index(theirs.joints, s.node(theirs.Limb.End))
		}
		if planted && !direct && i == own.ankle && own.hasBall() {
			ownArc := t.arc(own.joints)
			index, _ = s.arc(theirs.joints).locate(float64((ownArc.fraction(i) + ownArc.fraction(i+1)) / 2))
		}
		p.Bones[n].From = theirs.joints[index]
		switch {
		case planted && s.standing:
			p.aims[n].level = true
			if s.upright && pointsAhead(t.foot(own), t.forward) && pointsAhead(s.foot(theirs), t.forward) {
				p.aims[n].own = t.foot(own)
				p.aims[n].theirs = s.foot(theirs)
			}
		case s.posed && direct && i+1 < len(own.joints) && index+1 < len(theirs.joints):
			p.aims[n] = aim{own: t.step(n, own.joints[i+1]), theirs: s.step(theirs.joints[index], theirs.joints[index+1])}
		}
	}
}

// isStanding reports whether the pose has the feet flat on a floor.
func (c *creature) isStanding() bool {
	if c.isSprawled() {
		return true // with so many legs, some always are
	}
	if c.posed {
		return false
	}
	lean := 15 * geom.Degree
	if c.isOnAllFours() || slices.ContainsFunc(c.limbs, func(l *limb) bool { return l.ankle > 2 }) {
		lean = 30 * geom.Degree
	}
	return !slices.ContainsFunc(c.limbs, func(l *limb) bool {
		raised := c.at[l.tip()].Y-l.height > 0.03*c.length(l.joints)
		leans := !l.sprawled && c.step(l.joints[l.ankle], l.joints[0]).Angle(up) > lean
		return l.Kind == chains.Leg && (raised || leans)
	})
}

// bend returns the angle by which a joint of a limb is bent.
func (c *creature) bend(l *limb, i int) float64 {
	return c.step(l.joints[i-1], l.joints[i]).Angle(c.step(l.joints[i], l.joints[i+1]))
}

const clearBend = 12 * geom.Degree

// hingeAxis returns the axis about which a joint bends. If it is nearly straight, a knee points forward and an elbow back.
func (c *creature) hingeAxis(l *limb, i int) geom.Vec3 {
	upper := c.step(l.joints[i-1], l.joints[i])
	switch {
	case c.bend(l, i) > clearBend && (l.Kind == chains.Arm || l.sprawled || !c.isKnockKneed(l, i)):
		return upper.Cross(c.step(l.joints[i], l.joints[i+1])).Unit()
	case l.Kind == chains.Leg:
		return c.forward.Cross(upper).Unit()
	}
	return upper.Cross(c.forward).Unit()
}

// isKnockKneed reports whether a slight bend is more sideways than forward or back.
func (c *creature) isKnockKneed(l *limb, i int) bool {
	axis := c.step(l.joints[i-1], l.joints[i]).Cross(c.step(l.joints[i], l.joints[i+1])).Unit()
	return !c.posed && c.bend(l, i) < 2*clearBend && math.Abs(axis.Dot(c.forward)) > 0.7
}

// hinges lists the joints that are clearly bent or, if none is, the one nearest the middle.
func (c *creature) hinges(l *limb) (hinges []Hinge) {
	middle := none
	along := c.arc(l.joints[:l.ankle+1])
	offCentre := func(i int) float64 { return math.Abs(along.fraction(i) - 0.5) }
	for i := 1; i < l.ankle; i++ {
		if c.bend(l, i) > clearBend {
			hinges = append(hinges, Hinge{i, c.hingeAxis(l, i)})
		}
		if middle == none || offCentre(i) < offCentre(middle) {
			middle = i
		}
	}
	if hinges == nil && middle != none {
		hinges = append(hinges, Hinge{middle, c.hingeAxis(l, middle)})
	}
	return hinges
}

// spareHinge finds a joint that rests straight below a leg's only hinge, if that hinge is too high to fold the leg well.
// A horse's foreleg has one. It bends the other way.
func (c *creature) spareHinge(l *limb, hinges []Hinge) (spare Hinge) {
	along := c.arc(l.joints[:l.ankle+1])
	if len(hinges) != 1 || along.fraction(hinges[0].Joint) > 0.35 {
		return spare
	}
	middle := geom.Lerp(along.fraction(hinges[0].Joint), 1, 0.5)
	nearest := 0.2
	for i := hinges[0].Joint + 1; i < l.ankle; i++ {
		if gap := math.Abs(along.fraction(i) - middle); gap < nearest {
			nearest = gap
			spare = Hinge{i, hinges[0].Axis.Scale(-1)}
		}
	}
	return spare
}

// addTwists spreads the roll of the shoulder or hip down the first segment, and that of the hand or foot up the last.
func (p *pairer) addTwists(l *limb) {
	t := p.target
	for _, twist := range l.Limb.Twists {
		segment := t.node(twist.Of)
		i := slices.Index(l.joints, segment)
		if i < 0 || i+1 == len(l.joints) {
			continue
		}
		n := t.node(twist.Bone)
		along := t.step(segment, l.joints[i+1])
		if along.Len() == 0 {
			continue
		}
		share := min(max(t.step(segment, n).Dot(along)/along.Dot(along), 0), 1)
		switch parent := t.Rig.Nodes[segment].Parent; {
		case i > 0:
			p.Twists = append(p.Twists, Twist{n, segment, l.joints[i+1], along.Unit(), share})
		case parent != none:
			p.Twists = append(p.Twists, Twist{n, segment, parent, along.Unit(), 1 - share})
		}
	}
}
