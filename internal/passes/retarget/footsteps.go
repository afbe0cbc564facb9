package retarget

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// footsteps is where one foot goes in a clip. Along the ground, it is the source's at the map's scale, plus an offset
// for the difference in build. The offset turns with the body, but only while the foot is lifted.
type footsteps struct {
	offsets []geom.Vec3 // on each frame
	// stance is the limb's Stance, as fitted to the clip.
	stance geom.Vec3
	// lowest is the lift at which the source's foot is planted.
	lowest float64
}

// lift returns how far the source's foot is above its standing height.
func (p *player) lift(l *Limb) float64 { return p.source.at[l.SourceTip].Y - l.SourceHeight - p.floor }

// contact is 1 for a foot that is planted, and falls to 0 as it lifts.
func (f *footsteps) contact(l *Limb, lift float64) float64 {
	return 1 - smoothstep(0.035, 0.1, (lift-f.lowest)/l.SourceLength)
}

// findFootsteps plays the legs alone through the clip, and sets floor, steps and shifts.
func (p *player) findFootsteps(clip *model.Clip) {
	var legs []int
	for i := range p.Limbs {
		if p.Limbs[i].Planted {
			legs = append(legs, i)
		}
	}
	if legs == nil {
		return
	}
	order := p.orderToHips(legs)
	sources := p.sourcesOf(order)

	p.shifts = make([]geom.Vec3, clip.Frames)
	p.steps = make([]footsteps, len(p.Limbs))
	lifts := make([][]float64, len(p.Limbs))
	spans := make([][]geom.Vec3, len(p.Limbs))
	for _, i := range legs {
		lifts[i] = make([]float64, clip.Frames)
		p.steps[i] = footsteps{offsets: make([]geom.Vec3, clip.Frames), stance: p.Limbs[i].Stance}
		spans[i] = make([]geom.Vec3, clip.Frames)
	}
	turns := make([]geom.Quat, clip.Frames)
	lowest := slices.Repeat([]float64{math.Inf(1)}, clip.Frames)
	for frame := range clip.Frames {
		p.source.play(frame, sources)
		p.follow(order)
		turns[frame] = p.turn[p.Body.Pelvis]
		for _, i := range legs {
			l := &p.Limbs[i]
			lifts[i][frame] = p.lift(l)
			lowest[frame] = min(lowest[frame], lifts[i][frame])
			tip := p.carriedTip(l, l.Stance)
			p.steps[i].offsets[frame] = level(tip.Sub(p.source.at[l.SourceTip].Scale(p.Scale)))
			spans[i][frame] = turns[frame].Inverse().Rotate(tip.Sub(p.at[l.Joints[0]]))
		}
	}
	p.floor = p.Body.floorOf(lowest, p.Limbs[legs[0]].SourceLength)
	for _, i := range legs {
		l, steps := &p.Limbs[i], &p.steps[i]
		steps.lowest = min(max(slices.Min(lifts[i])-p.floor, 0), float64(0.1*l.SourceLength))
		fit := p.mirrorStance(l, spans[i])
		for frame, span := range spans[i] {
			spans[i][frame] = span.Add(fit)
		}
		fit = fit.Add(p.fitStance(l, spans[i]))
		steps.stance = steps.stance.Add(fit)
		stiffness := lifts[i]
		for frame, lift := range lifts[i] {
			steps.offsets[frame] = steps.offsets[frame].Add(level(turns[frame].Rotate(fit)))
			const holdSeconds = 1
			frames := float64(steps.contact(l, lift-p.floor) * holdSeconds * float64(clip.Rate))
			stiffness[frame] = float64(frames * frames)
		}
		wanted := slices.Clone(steps.offsets)
		loops := wanted[0].Sub(last(wanted)).Len() < 0.02*l.Length
		hold(steps.offsets, stiffness, loops)
		for frame := range wanted {
			p.shifts[frame] = p.shifts[frame].Add(steps.offsets[frame].Sub(wanted[frame]).Scale(1 / float64(len(legs))))
		}
	}
	// If the feet are held far from the body, as when it spins on the spot, the body goes with them.
	slack := float64(0.1 * p.Limbs[legs[0]].Length)
	for frame, shift := range p.shifts {
		p.shifts[frame] = shift.Unit().Scale(max(shift.Len()-slack, 0))
	}
}

// orderToHips returns the part of Order that places the hips, and the first joints of some limbs.
func (p *player) orderToHips(limbs []int) []int32 {
	needed := make([]bool, len(p.Bones))
	for _, i := range limbs {
		needed[p.Limbs[i].Joints[0]] = true
	}
	for _, n := range p.Body.Hips {
		needed[n] = true
	}
	needed[p.Body.Pelvis] = true
	for _, n := range slices.Backward(p.Order) {
		if leader := p.Bones[n].Leader; needed[n] && leader != none {
			needed[leader] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Order), func(n int32) bool { return !needed[n] })
}

// mirrorStance returns how far to move the path of a foot that follows one of the other side, so that it is as far
// out as that one is. Otherwise a wide stance would cross the legs. The path is given as for fitStance.
func (p *player) mirrorStance(l *Limb, spans []geom.Vec3) geom.Vec3 {
	rest := p.Bones[last(l.Joints)].At.Sub(p.Bones[l.Joints[0]].At)
	return l.Across.Scale(-2 * mean(spans).Sub(rest).Dot(l.Across))
}

func mean(points []geom.Vec3) (sum geom.Vec3) {
	for _, point := range points {
		sum = sum.Add(point)
	}
	return sum.Scale(1 / float64(len(points)))
}

// fitStance returns how far to move a foot's whole path, given as steps from the hip in the body's frame. A sprawled
// source may walk with its feet far from where they rest, and a sprawled target may rest with no reach to spare.
func (p *player) fitStance(l *Limb, spans []geom.Vec3) (fit geom.Vec3) {
	step := func(from, to int) geom.Vec3 { return p.Bones[l.Joints[to]].At.Sub(p.Bones[l.Joints[from]].At) }
	tip := len(l.Joints) - 1
	if l.SourceSprawled && !l.Sprawled {
		return level(step(0, tip).Sub(mean(spans)))
	}
	if !l.Sprawled {
		return fit
	}
	length := 0.0
	for i := range l.Ankle {
		length += step(i, i+1).Len()
	}
	rest := step(0, l.Ankle)
	reach := max(float64(0.93*length), rest.Len())
	farthest := 0.0
	for _, span := range spans {
		ankle := span.Sub(step(l.Ankle, tip))
		ankle.Y = rest.Y
		farthest = max(farthest, ankle.Len())
	}
	inward := level(rest).Scale(-1)
	return inward.Unit().Scale(min(float64(1.2*max(farthest-reach, 0)), float64(0.4*inward.Len())))
}

// carriedTip returns where a foot would be if it kept to the body, whatever the ground.
func (p *player) carriedTip(l *Limb, stance geom.Vec3) geom.Vec3 {
	span := p.source.at[l.SourceTip].Sub(p.source.at[l.SourceHip]).Scale(p.Scale)
	return p.at[l.Joints[0]].Add(span).Add(p.turn[p.Body.Pelvis].Rotate(stance))
}

// floorOf picks the floor that a clip's feet come nearest to. Unless that one is exact, it is then fitted to them.
// lowest has the lift of the lowest foot on each frame, and is sorted here.
func (b *Body) floorOf(lowest []float64, legLength float64) float64 {
	slices.Sort(lowest)
	usual := lowest[len(lowest)/10]
	best := 0
	for i, floor := range b.Floors {
		if math.Abs(usual-floor) < math.Abs(usual-b.Floors[best]) {
			best = i
		}
	}
	if best == 0 && b.ExactFloor || math.Abs(usual-b.Floors[best]) > 0.25*legLength {
		return b.Floors[best]
	}
	return usual
}

// hold replaces values by those that minimise their squared change plus stiffness times their squared speed. In a loop
// the first and the last stay, so that it still closes. The system is tridiagonal, and is solved by Thomas's algorithm.
func hold(values []geom.Vec3, stiffness []float64, loops bool) {
	end := len(values) - 1
	carried := make([]float64, len(values))
	for i := range values {
		if loops && (i == 0 || i == end) {
			continue
		}
		pivot := 1.0
		if i > 0 {
			before := min(stiffness[i-1], stiffness[i])
			pivot += float64(before * (1 - carried[i-1]))
			values[i] = values[i].Add(values[i-1].Scale(before))
		}
		if i < end {
			carried[i] = min(stiffness[i], stiffness[i+1])
			pivot += carried[i]
		}
		carried[i] /= pivot
		values[i] = values[i].Scale(1 / pivot)
	}
	for i := end - 1; i >= 0; i-- {
		values[i] = values[i].Add(values[i+1].Scale(carried[i]))
	}
}

// atTime interpolates values that are given for each frame.
func atTime(values []geom.Vec3, time float64) geom.Vec3 {
	frame := min(max(int(time), 0), len(values)-1)
	return values[frame].Lerp(values[min(frame+1, len(values)-1)], time-float64(frame))
}
