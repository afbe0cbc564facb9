package chains

import (
	"cmp"
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/internal/passes/chains/words"
	"github.com/rigbuild/rigbuild/passes/geom"
)

const limbWords = words.Arm | words.Leg | words.Wing | words.Limb | words.Hand | words.Foot

func (l *limb) named() bool { return l.sense.Has(limbWords) }

func keep(limbs []*limb, wanted func(*limb) bool) []*limb {
	return slices.DeleteFunc(slices.Clone(limbs), func(l *limb) bool { return !wanted(l) })
}

// prefer keeps the wanted limbs, if there are any.
func prefer(limbs []*limb, wanted func(*limb) bool) []*limb {
	if kept := keep(limbs, wanted); len(kept) > 0 {
		return kept
	}
	return limbs
}

// chooseLimbs tells the legs and arms from the other parts that come in pairs. heads are those known so far.
func (t *tree) chooseLimbs(all []*limb, heads []int) []*limb {
	onHead := t.below(heads)
	limbs := keep(all, func(l *limb) bool {
		start := l.line[0]
		return !t.is(start, words.Accessory) && !t.is(l.bones[0], words.Accessory) && t.joints[start].side != Centre &&
			!onHead[start] && (!onHead[l.attach] || l.sense.Has(words.Arm|words.Leg))
	})
	if len(limbs) == 0 { // an octopus
		limbs = keep(all, func(l *limb) bool { return l.named() && !l.sense.Has(words.Accessory) })
	}
	limbs = t.withoutControls(limbs)
	// A hand or foot that hangs from the trunk is an IK target, unless the creature has nothing else.
	limbs = prefer(limbs, func(l *limb) bool { return !t.detached(l) })
	limbs = t.withoutFootTargets(limbs)
	limbs = prefer(limbs, func(l *limb) bool { return len(l.bones) > 1 || l.sense.Has(words.Arm|words.Leg|words.Wing) })
	limbs = t.withoutDuplicates(limbs)
	if len(limbs) == 0 {
		return nil
	}
	limbs = t.bigEnough(limbs)
	if legs := keep(limbs, func(l *limb) bool { return !l.sense.Has(words.Wing) }); len(legs) > 2 {
		limbs = legs
	}
	return t.withoutAppendages(limbs)
}

// below marks the joints under any of the given ones, which are included.
func (t *tree) below(tops []int) []bool {
	marked := make([]bool, len(t.joints))
	for _, i := range tops {
		marked[i] = true
	}
	for _, i := range t.body[1:] {
		marked[i] = marked[i] || marked[t.joints[i].parent]
	}
	return marked
}

// withoutFootTargets drops the nameless parts that lie on the ground and hang from a root there, while
// the body is up on other limbs.
func (t *tree) withoutFootTargets(limbs []*limb) []*limb {
	box := geom.EmptyBox()
	for _, i := range t.body {
		box.Add(t.joints[i].at)
	}
	low := func(i int) bool { return t.joints[i].at.Y < geom.Lerp(box.Min.Y, box.Max.Y, 0.125) }
	if !low(t.top) || !slices.ContainsFunc(limbs, func(l *limb) bool { return len(l.bones) > 1 && !low(l.attach) && t.hangs(l) }) {
		return limbs
	}
	return keep(limbs, func(l *limb) bool { return l.named() || l.attach != t.top || !low(l.line[0]) })
}

func (t *tree) detached(l *limb) bool {
	start := l.line[0]
	if t.is(start, words.Hand|words.Foot|words.Toe|words.Ankle|words.Wrist) && !t.joints[start].below.Has(words.Upper|words.Lower) {
		return true
	}
	return !l.sense.Has(words.Arm|words.Leg|words.Wing) && len(l.bones) > 1 && t.distance(l.attach, start) > 2.5*l.reach
}

// withoutDuplicates keeps one of each set of limbs that lie on top of each other, as a rig's IK, FK and
// skin joints do: the one with the most below it.
func (t *tree) withoutDuplicates(limbs []*limb) []*limb {
	cellSize := t.joints[t.top].reach / 500
	if cellSize == 0 {
		return limbs
	}
	cell := func(i int) geom.Vec3 {
		p := t.joints[i].at.Scale(1 / cellSize)
		return geom.Vec3{X: math.Round(p.X), Y: math.Round(p.Y), Z: math.Round(p.Z)}
	}
	where := func(l *limb) [2]geom.Vec3 {
		return [2]geom.Vec3{cell(l.bones[0]), cell(l.bones[min(2, len(l.bones)-1)])}
	}
	best := map[[2]geom.Vec3]*limb{}
	for _, l := range limbs {
		if other := best[where(l)]; other == nil || t.joints[l.line[0]].size > t.joints[other.line[0]].size {
			best[where(l)] = l
		}
	}
	return keep(limbs, func(l *limb) bool { return best[where(l)] == l })
}

// bigEnough drops what is too small to be a limb, unless its name says that it is one.
func (t *tree) bigEnough(limbs []*limb) []*limb {
	var senses words.Sense
	for _, l := range limbs {
		senses |= l.sense
	}
	longest := 0.0
	for _, l := range prefer(limbs, t.hangs) {
		longest = max(longest, l.reach)
	}
	wellNamed := senses.Has(words.Leg) && senses.Has(words.Arm|words.Front)
	return keep(limbs, func(l *limb) bool {
		switch {
		case l.named():
			return true
		case wellNamed:
			return l.digits && l.reach > longest/2
		case l.digits:
			return l.reach >= longest/10
		case len(l.line) > 2:
			return l.reach >= longest/5
		}
		return l.reach >= 0.4*longest
	})
}

// withoutAppendages drops the nameless pairs that are feelers, horns or clothes, going by the other limbs.
func (t *tree) withoutAppendages(limbs []*limb) []*limb {
	if len(limbs) <= 2 {
		return limbs
	}
	// A joint carries limbs if any of its parts is level or hangs, or is about as long as any.
	carriers := map[int]bool{}
	longest := slices.MaxFunc(limbs, func(a, b *limb) int { return cmp.Compare(a.reach, b.reach) }).reach
	ground := math.Inf(1)
	top := math.Inf(-1)
	hands := false
	reaches := make([]float64, len(limbs))
	for n, l := range limbs {
		carriers[l.attach] = carriers[l.attach] || t.slope(l) < 0.35 || l.reach > 0.9*longest
		ground = min(ground, t.joints[last(l.line)].at.Y)
		top = max(top, t.joints[l.bones[0]].at.Y)
		hands = hands || l.digits && !t.standsOn(l, ground, top)
		reaches[n] = l.reach
	}
	slices.Sort(reaches)
	usual := reaches[len(reaches)/2]
	clothed := hands && upright(t.bodyAxis(limbs))
	return keep(limbs, func(l *limb) bool {
		switch {
		case l.named():
			return true
		case !carriers[l.attach]:
			return len(limbs) <= 4 && l.reach > usual/2
		case l.digits || len(limbs) <= 4:
			return true
		case clothed:
			return t.standsOn(l, ground, top)
		}
		return len(limbs) <= 6 && t.standsOn(l, ground, top) || l.reach > 0.45*usual
	})
}

func (t *tree) standsOn(l *limb, ground, top float64) bool {
	return t.joints[last(l.line)].at.Y-ground < (top-ground)/8
}

// bodyAxis points from the hindmost limbs to the foremost: forward, up, or between the two.
func (t *tree) bodyAxis(limbs []*limb) geom.Vec3 {
	diagonal := t.forward.Add(up).Unit()
	if len(limbs) == 0 {
		return diagonal
	}
	along := func(a, b *limb) int { return cmp.Compare(t.step(b.bones[0], a.bones[0]).Dot(diagonal), 0) }
	hind, fore := slices.MinFunc(limbs, along), slices.MaxFunc(limbs, along)
	const limbWords = words.Arm | words.Leg
	if len(limbs) == 4 && hind.sense&limbWords == words.Arm && fore.sense&limbWords == words.Leg {
		hind, fore = fore, hind // it lies on its back
	}
	step := t.step(hind.bones[0], fore.bones[0])
	step = step.Sub(t.left.Scale(step.Dot(t.left)))
	if len(limbs) <= 2 || step.Len() <= limbs[0].reach/100 {
		return diagonal
	}
	return step.Unit()
}

func upright(axis geom.Vec3) bool { return axis.Y > 0.85 }

// orderLimbs sorts limbs from the back and gives each its part.
func (t *tree) orderLimbs(limbs []*limb) {
	t.axis = t.bodyAxis(limbs)
	var sides [3][]*limb
	for _, l := range limbs {
		// The tip counts a little, to order limbs that start from one point.
		l.position = t.joints[l.bones[0]].at.Lerp(t.joints[last(l.line)].at, 0.02).Dot(t.axis)
	}
	slices.SortStableFunc(limbs, func(a, b *limb) int { return cmp.Compare(a.position, b.position) })
	t.orderBySegment(limbs)
	for _, l := range limbs {
		side := t.joints[l.line[0]].side
		sides[side] = append(sides[side], l)
	}
	full, short := sides[Left], sides[Right]
	if len(short) > len(full) {
		full, short = short, full
	}
	for rank, l := range full {
		t.assign(l, rank, len(full))
	}
	rank := 0
	for n, l := range short {
		for len(full)-rank > len(short)-n && math.Abs(full[rank+1].position-l.position) < math.Abs(full[rank].position-l.position) {
			rank++
		}
		t.assign(l, rank, len(full))
		rank++
	}
	for _, l := range limbs {
		if len(short) != len(full) {
			l.guess = "the two sides have different numbers of limbs"
		}
	}
}

// orderBySegment orders the limbs of a long body by their joints on its spine, since it may be curled.
func (t *tree) orderBySegment(limbs []*limb) {
	byDepth := slices.Clone(limbs)
	slices.SortStableFunc(byDepth, func(a, b *limb) int { return cmp.Compare(t.joints[a.attach].depth, t.joints[b.attach].depth) })
	segments := 1
	for n := 1; n < len(byDepth); n++ {
		if !t.holds(byDepth[n-1].attach, byDepth[n].attach) {
			return
		}
		if byDepth[n-1].attach != byDepth[n].attach {
			segments++
		}
	}
	if segments < 5 || len(limbs) > 2*segments {
		return
	}
	if byDepth[0].position > last(byDepth).position {
		slices.Reverse(byDepth)
	}
	copy(limbs, byDepth)
	for _, l := range limbs {
		l.position = math.Abs(float64(t.joints[l.attach].depth - t.joints[limbs[0].attach].depth))
	}
}

func (t *tree) assign(l *limb, rank, pairs int) {
	l.part = Part{Kind: Leg, Side: t.joints[l.line[0]].side}
	switch {
	case pairs == 1:
		if l.sense.Has(words.Arm|words.Wing|words.Hand) || !l.sense.Has(words.Leg|words.Foot) && !t.hangs(l) {
			l.part.Kind = Arm
		}
		if !l.sense.Has(words.Arm | words.Leg) {
			l.guess = "the only pair of limbs could be legs or arms"
		}
	case rank == pairs-1:
		l.part.Kind = Arm
	default:
		l.part.Letter = letter(rank)
	}
	switch {
	case l.guess != "":
	case t.doubt(l) != "":
		l.guess = t.doubt(l)
	case !l.named():
		l.guess = byShape
	case l.part.Kind == Leg && l.sense.Has(words.Arm|words.Wing):
		l.guess = "it is named as an arm or a wing, but other limbs lie ahead of it"
	}
}
