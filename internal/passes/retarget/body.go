package retarget

import (
	"math"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// sprawledStride is the share of an upright leg's stride that a sprawled leg of the same length takes.
const sprawledStride = 0.6

// measureBody finds the ratio of the legs, and where each side has its hips and feet when it stands.
func (p *pairer) measureBody() {
	t, s := p.target, p.source
	body := &p.Body
	body.Pelvis = t.pelvis
	if len(p.legs) == 0 {
		p.measureLegless()
		return
	}
	p.Scale = p.legRatio()
	hind := p.legs[0]
	p.carryCentreOfMass(t.at[t.pelvis].Y - hind.own.height)
	body.Hips = []int32{hind.own.joints[0], t.opposite(hind.own).joints[0]}
	body.SourceHips = []int32{hind.theirs.joints[0], s.opposite(hind.theirs).joints[0]}
	body.Origin = centre(t.at, body.Hips)
	body.SourceOrigin = centre(s.at, body.SourceHips)
	if s.upright && t.hasHumanLegs() {
		// The source's legs are straight, so the target is measured as if its own were.
		leg := hind.own.joints[:3]
		body.Origin.Y += t.length(leg) + t.step(leg[0], leg[2]).Y
	}
	body.ExactFloor = s.exactFloor
	floor, _ := t.floorUnder(hind.own)
	sourceFloor, atZero := s.floorUnder(hind.theirs)
	body.HeightScale = p.Scale
	body.Floors = []float64{0}
	if s.standing {
		if height := body.SourceOrigin.Y - sourceFloor; height > 0 && body.Origin.Y > floor {
			body.HeightScale = min((body.Origin.Y-floor)/height, 1.5*p.Scale)
		}
		if !atZero {
			body.Floors = append(body.Floors, -sourceFloor)
		}
		if s.savedFloor != 0 {
			body.Floors = append(body.Floors, s.savedFloor)
		}
	} else {
		// The source's pose gives no heights, so it is taken to stand as the target does.
		body.SourceOrigin.Y = (body.Origin.Y - floor) / p.Scale
		body.Floors = append(body.Floors, sourceFloor)
	}
	if s.posed || level(body.SourceOrigin).Len() > 2*s.length(hind.theirs.joints) {
		body.SourceOrigin.X = 0
		body.SourceOrigin.Z = 0
	}
	for _, leg := range p.legs {
		p.measureLeg(leg, floor)
	}
}

// carryCentreOfMass moves the body by a joint above the pelvis that lies near it, as 3ds Max's Biped does.
// Such a joint may hold weights.
func (p *pairer) carryCentreOfMass(pelvisHeight float64) {
	t := p.target
	for n := t.Rig.SourceParent(t.pelvis); n != none; n = t.Rig.SourceParent(n) {
		if t.Rig.Nodes[n].Role != model.Joint || t.step(n, t.pelvis).Len() > 0.5*pelvisHeight {
			return
		}
		bone := &p.Bones[n]
		bone.From = p.source.pelvis
		bone.To = none
		bone.Move = Rigid
		p.aims[n] = p.aims[t.pelvis]
		bone.Level = p.Bones[t.pelvis].Level
		p.Body.Pelvis = n
	}
}

// floorUnder returns the height of the floor: 0 if the leg stands near that, and else that of its lowest joint.
func (c *creature) floorUnder(l *limb) (height float64, atZero bool) {
	lowest := min(c.lowestUnder(l.tip()), c.lowestUnder(c.opposite(l).tip()))
	if math.Abs(lowest) < 0.3*c.length(l.joints) {
		return 0, true
	}
	return lowest, false
}

func (p *pairer) legRatio() float64 {
	var own, theirs float64
	for _, leg := range p.legs {
		ownJoints, theirJoints := leg.own.joints, leg.theirs.joints
		if l := &p.Limbs[leg.index]; l.Direct && l.Flatten {
			ownJoints = ownJoints[:leg.own.ankle+1]
			theirJoints = theirJoints[:leg.theirs.ankle+1]
		}
		own += stride(leg.own, p.target.length(ownJoints))
		theirs += stride(leg.theirs, p.source.length(theirJoints))
	}
	if min(own, theirs) > 0 {
		return own / theirs
	}
	return p.Scale
}

func stride(l *limb, length float64) float64 {
	if l.sprawled {
		return float64(sprawledStride * length)
	}
	return length
}

func (p *pairer) measureLeg(leg legPair, floor float64) {
	t, s := p.target, p.source
	own, theirs := leg.own, leg.theirs
	l := &p.Limbs[leg.index]
	l.Height = own.height
	l.SourceHeight = theirs.standingHeight
	span := t.step(own.joints[0], own.tip())
	if theirs.hasBall() && !own.hasBall() && l.Direct {
		l.Toes = t.forward.Scale(float64(p.Scale * s.length(theirs.joints[theirs.ankle:])))
	}
	switch {
	case !s.standing:
		l.SourceHeight = (own.height - floor) / p.Scale
		if own.hasBall() && !theirs.hasBall() {
			l.SourceHeight = (t.at[own.joints[own.ankle]].Y - floor) / p.Scale
		}
		if !l.Direct {
			l.Stance = span.Add(up.Scale(float64(0.9 * p.Scale * l.SourceLength)))
		}
	case l.Direct:
		ankle := own.joints[own.ankle]
		foot := p.aims[ankle].apply(geom.NoRotation()).Rotate(t.step(ankle, own.tip()))
		l.Stance = foot.Sub(s.step(theirs.joints[theirs.ankle], theirs.tip()).Scale(p.Scale))
	default:
		l.Stance = span.Sub(s.step(theirs.joints[0], theirs.tip()).Scale(p.Scale))
	}
}

// measureLegless scales travel by the chains that pair, for a fish, a snake or a pair of arms.
func (p *pairer) measureLegless() {
	t, s := p.target, p.source
	var own, theirs float64
	for _, chain := range t.chains.Chains {
		if partner := p.followed[chain.Label]; partner != nil {
			own += t.length(t.nodes(chain.Bones))
			theirs += s.length(s.nodes(partner.Bones))
		}
	}
	if min(own, theirs) > 0 {
		p.Scale = own / theirs
	}
	p.Body = Body{
		Pelvis: t.pelvis, Hips: []int32{t.pelvis}, SourceHips: []int32{s.pelvis},
		Origin: t.at[t.pelvis], SourceOrigin: s.at[s.pelvis], HeightScale: p.Scale,
	}
}
