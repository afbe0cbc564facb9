package retarget

import (
	"math"

	"github.com/rigbuild/rigbuild/passes/geom"
)

// goal is where a limb's ankle or wrist is to be.
type goal struct {
	at geom.Vec3
	// reach is the farthest that it may be from the hip.
	reach float64
	// grounded is 1 for a foot that the body must be lowered for, and 0 for one in the air.
	grounded float64
	// carried is the share by which it sinks with the body, and clearance the farthest that it may.
	carried, clearance float64
}

// straightest is the share of its length to which IK extends a limb. Beyond it, the knee would snap straight.
const straightest = 0.985

// solveLimbs puts each limb's end at its goal. The positions are stale afterwards.
func (p *player) solveLimbs(time float64) {
	var drop, rise float64
	for i := range p.Limbs {
		l, g := &p.Limbs[i], &p.goals[i]
		hip := p.at[l.Joints[0]]
		*g = goal{reach: max(p.at[l.Joints[l.Ankle]].Sub(hip).Len(), float64(straightest*p.longest(l)))}
		if !l.Planted {
			span := p.source.at[l.SourceTip].Sub(p.source.at[l.SourceHip])
			g.at = hip.Add(span.Scale(l.Length / l.SourceLength)).Sub(p.footOf(l))
			g.carried = 1
			g.clearance = math.Inf(1)
			continue
		}
		p.plant(l, &p.steps[i], time, g)
		// A goal that is far to the side is out of reach at any height.
		span := g.at.Sub(hip)
		aside := min(level(span).Len(), float64(0.85*g.reach))
		below := math.Sqrt((g.reach - aside) * (g.reach + aside))
		drop = max(drop, float64(g.grounded*(-span.Y-below)))
		if len(l.Hinges) == 0 {
			// A leg that cannot bend would go through the floor, unless it lies along it.
			standing := smoothstep(0.3, 0.6, -span.Y/g.reach)
			floor := min(g.at.Y, l.Height)
			rise = max(rise, float64(standing*(below+floor-hip.Y)))
		}
	}
	if rise > 0 {
		drop = -rise
	}
	if drop != 0 {
		p.at[p.Body.Pelvis].Y -= drop
		p.place(p.Order)
	}
	for i := range p.Limbs {
		g := &p.goals[i]
		g.at.Y -= min(float64(drop*g.carried), g.clearance)
		p.reach(&p.Limbs[i], g)
	}
}

// longest returns the distance from hip to ankle if every hinge were straight.
func (p *player) longest(l *Limb) (length float64) {
	from := p.at[l.Joints[0]]
	for _, hinge := range l.Hinges {
		to := p.at[l.Joints[hinge.Joint]]
		length += to.Sub(from).Len()
		from = to
	}
	return length + p.at[l.Joints[l.Ankle]].Sub(from).Len()
}

// footOf returns the step from a limb's ankle to its tip.
func (p *player) footOf(l *Limb) (foot geom.Vec3) {
	for i := l.Ankle; i+1 < len(l.Joints); i++ {
		n := l.Joints[i]
		foot = foot.Add(p.turn[n].Rotate(p.Bones[l.Joints[i+1]].At.Sub(p.Bones[n].At)))
	}
	return foot
}

// plant finds the goal of a leg. Near the ground it is set by the source's foot, and high above it by the body.
func (p *player) plant(l *Limb, steps *footsteps, time float64, g *goal) {
	lift := p.lift(l)
	airborne := p.carriedTip(l, steps.stance)
	if l.Direct {
		airborne = p.at[last(l.Joints)]
	}
	if l.SourceSprawled && !l.Sprawled {
		airborne = p.keptBelowHip(l, airborne)
	}
	contact := steps.contact(l, lift)
	if l.Flatten {
		p.flattenFoot(l, contact)
	}
	foot := p.footOf(l)
	rise := float64(lift * l.Length / l.SourceLength)
	if l.Flatten && l.Ankle < len(l.Joints)-1 { // the source's tip is its ankle, which rises while the ball stays down
		restingFoot := p.Bones[last(l.Joints)].At.Sub(p.Bones[l.Joints[l.Ankle]].At)
		rise = max(min(rise, 0), rise+foot.Y-restingFoot.Y)
	}
	rise -= min(p.turn[last(l.Joints)].Rotate(l.Toes).Y, 0)
	tip := p.source.at[l.SourceTip].Scale(p.Scale).Add(atTime(steps.offsets, time))
	tip.Y = l.Height + rise
	height := (lift - steps.lowest) / l.SourceLength
	standing := 1.0
	if l.Sprawled { // on its side, such a creature has no use for the ground
		standing = smoothstep(0.3, 0.9, p.turn[p.Body.Pelvis].Rotate(up).Y)
	}
	nearGround := float64(standing * (1 - smoothstep(0.15, 0.6, height)))
	tip = airborne.Lerp(tip, nearGround)
	g.at = tip.Sub(foot)
	g.carried = 1 - nearGround
	g.clearance = max(float64(0.75*(tip.Y-l.Height)), 0)
	g.grounded = float64(standing * (1 - smoothstep(0.035, 0.25, height)))
}

// keptBelowHip limits how far an upright leg lifts its tip. A spider lifts its own above its back, which would take
// this one through the hip.
func (p *player) keptBelowHip(l *Limb, tip geom.Vec3) geom.Vec3 {
	hip := l.Joints[0]
	standing := p.Bones[hip].At.Y - l.Height
	down := p.turn[p.Body.Pelvis].Rotate(up).Scale(-1)
	lacking := float64(0.6*standing) - tip.Sub(p.at[hip]).Dot(down)
	return tip.Add(down.Scale(max(lacking, 0)))
}

// flattenFoot turns each joint of a foot towards lying flat, unless it is far from that, as when the creature kneels or lies.
func (p *player) flattenFoot(l *Limb, share float64) {
	for _, n := range l.Joints[l.Ankle:] {
		tilted := p.turn[n].Rotate(up)
		correction := geom.NoRotation().Slerp(geom.Between(tilted, up), float64(share*smoothstep(0, 0.6, tilted.Y)))
		p.turn[n] = correction.Mul(p.turn[n])
		p.solved[n] = true
	}
}

// reach bends a limb's hinges until it is as long as the way to its goal, and then aims it. The foot keeps its turn.
func (p *player) reach(l *Limb, g *goal) {
	joints := l.Joints[:l.Ankle+1]
	p.points = p.points[:0]
	p.copied = p.copied[:0]
	for _, n := range joints {
		p.points = append(p.points, p.at[n])
		p.copied = append(p.copied, p.turn[n])
	}
	hip := p.points[0]
	span := g.at.Sub(hip)
	wanted := min(span.Len(), g.reach)
	shortest := min(wanted, last(p.points).Sub(hip).Len())
	rotate := func(from int, turn geom.Quat) {
		for i := from; i < l.Ankle; i++ {
			p.turn[joints[i]] = turn.Mul(p.turn[joints[i]])
			p.points[i+1] = p.points[from].Add(turn.Rotate(p.points[i+1].Sub(p.points[from])))
		}
	}
	if drawnIn := 0.88 - wanted/g.reach; l.Spare.Joint > 0 && drawnIn > 0 {
		axis := p.turn[joints[l.Spare.Joint-1]].Rotate(l.Spare.Axis)
		rotate(l.Spare.Joint, geom.AxisAngle(axis, min(float64(5*drawnIn), 150*geom.Degree)))
	}
	// Each hinge takes an even share of the change. Further rounds make up for those that ran out.
	for round := range 2*len(l.Hinges) - 1 {
		for i, hinge := range l.Hinges {
			length := last(p.points).Sub(hip).Len()
			if round > 0 && math.Abs(length-wanted) < negligible*wanted {
				break
			}
			knee := p.points[hinge.Joint]
			axis := p.turn[joints[hinge.Joint-1]].Rotate(hinge.Axis)
			length = geom.Lerp(length, wanted, 1/float64(len(l.Hinges)-i))
			rotate(hinge.Joint, geom.AxisAngle(axis, bendFor(knee.Sub(hip), last(p.points).Sub(knee), axis, length)))
		}
	}
	if span.Len() > 0 {
		rotate(0, geom.Between(last(p.points).Sub(hip), span))
	}
	// When a leg of several hinges is folded flat, a small move of the ankle would swing it all round the hip.
	if trust := smoothstep(0.12, 0.35, shortest/g.reach); l.Direct && len(l.Hinges) > 1 && trust < 1 {
		for i, n := range joints {
			p.turn[n] = p.copied[i].Slerp(p.turn[n], trust)
		}
	}
	for _, n := range joints {
		p.solved[n] = true
	}
	if l.OnMarker {
		p.solved[last(joints)] = false // an insect has no foot to keep level
	}
}

// bendFor returns the turn of lower about a unit axis that brings upper plus lower nearest to a length. Of the two
// answers it takes the one that is bent the hinge's way, so a knee never flips.
func bendFor(upper, lower, axis geom.Vec3, length float64) float64 {
	radii := float64(across(upper, axis).Len() * across(lower, axis).Len())
	if radii == 0 {
		return 0
	}
	dot := float64(0.5 * (float64(length*length) - upper.Dot(upper) - lower.Dot(lower)))
	cos := (dot - float64(upper.Dot(axis)*lower.Dot(axis))) / radii
	return geom.Acos(cos) - angleAbout(axis, upper, lower)
}
