package retarget

import (
	"math"
	"slices"
	"sort"

	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// pairer builds a Map.
type pairer struct {
	Map
	target, source *creature
	// named gives each node of the target the source's of the same name.
	named []int32
	// congruent is set if the source is the target at another size, with other axes or in another pose.
	congruent bool
	// sharedAxes is set if the source has no rest pose, and its bones have the axes of the target's.
	sharedAxes bool
	// aims says how each node of the target is aligned.
	aims []aim
	// followed gives the source's chain for each label of the target.
	followed map[string]*chains.Chain
	legs     []legPair
}

// Pair works out how the source drives the target. It fails if they have too little in common.
func Pair(target, source Side, steering Steering) (*Map, error) {
	matches, err := label(&target, &source, steering)
	if err != nil {
		return nil, err
	}
	if first, isBetter := source.fromFirstFrame(steering); isBetter {
		return Pair(target, first, steering)
	}
	if len(target.skeleton) == 0 || len(source.skeleton) == 0 {
		return nil, mismatch(target, source)
	}
	p := &pairer{followed: map[string]*chains.Chain{}}
	saved := len(source.Rig.Nodes)
	target = target.withTips()
	source = source.withTips()
	p.SourceTips = source.Rig.Nodes[saved:]
	p.SourceCentres = source.centres
	p.target = newCreature(target, target.Rig, geom.NoRotation())
	p.face(source)
	if p.source.hidesFacing() && source.chains.Facing != target.chains.Facing {
		source.chains.Facing = "+Z"
		p.face(source)
	}
	p.named = p.toNodes(matches.named)
	p.compareSizes()
	p.congruent = p.congruent && !p.isSteered(matches)
	p.preferBindPoses()
	// A spider in mid-stride has its trunk at rest.
	p.source.posed = p.source.posed && (p.congruent || !p.source.isSprawled())
	p.sharedAxes = p.source.posed && p.axesAgree()
	p.startBones()
	if p.congruent {
		p.Reference = p.source.reference(nil)
		p.pairCongruent()
	} else {
		p.poseSource()
		p.pairChains()
		if !p.enoughPaired() {
			return nil, mismatch(target, source)
		}
		p.measureBody()
		p.pairStated(p.toNodes(matches.stated))
		p.pairOthers()
	}
	p.attachControls()
	leaders := model.Rig{Nodes: make([]model.Node, len(p.Bones))}
	for n := range p.Bones {
		leaders.Nodes[n].Parent = p.Bones[n].Leader
	}
	p.Order = leaders.Order()
	p.align()
	p.listRolls()
	p.describe()
	return &p.Map, nil
}

func (p *pairer) toNodes(bones []int) []int32 {
	nodes := slices.Repeat([]int32{none}, len(p.target.at))
	for own, theirs := range bones {
		nodes[p.target.node(own)] = p.source.node(theirs)
	}
	return nodes
}

// isSteered reports whether a pin or a joint block pairs bones that their names do not.
func (p *pairer) isSteered(matches matches) bool {
	for own, theirs := range matches.stated {
		if theirs != none && theirs != matches.named[own] {
			return true
		}
	}
	return slices.ContainsFunc(p.target.chains.Chains, func(own chains.Chain) bool {
		theirs := p.source.chains.Chain(own.Label)
		return theirs != nil && (own.Pinned || theirs.Pinned) && matches.named[own.Start()] != theirs.Start()
	})
}

// compareSizes measures the bones that pair by name, and sets Scale and congruent.
func (p *pairer) compareSizes() {
	p.Scale = 1
	var own, theirs []float64
	var ownTotal, theirTotal float64
	unpaired := p.named[p.target.pelvis] == none
	for _, bone := range p.target.skeleton {
		n := bone.Node
		if !p.target.carried[n] || n == p.target.pelvis || !p.target.chained[n] && len(p.target.limbs) > 0 {
			continue
		}
		parent := p.target.node(bone.Parent)
		if p.named[n] == none || p.named[parent] == none {
			unpaired = unpaired || p.target.chained[n]
			continue
		}
		own = append(own, p.target.step(parent, n).Len())
		theirs = append(theirs, p.source.step(p.named[parent], p.named[n]).Len())
		ownTotal += last(own)
		theirTotal += last(theirs)
	}
	if min(ownTotal, theirTotal) > 0 {
		p.Scale = ownTotal / theirTotal
	}
	p.congruent = !unpaired
	for i := range own {
		if math.Abs(own[i]-float64(p.Scale*theirs[i])) > float64(0.005*own[i])+float64(1e-5*ownTotal) {
			p.congruent = false
		}
	}
}

func (p *pairer) startBones() {
	t := p.target
	p.Body.Pelvis = none
	p.Bones = make([]Bone, len(t.at))
	p.aims = make([]aim, len(t.at))
	for n, node := range t.Rig.Nodes {
		p.Bones[n] = Bone{Rest: t.rest[n], At: t.at[n], Leader: node.Parent, From: none, To: none}
	}
}

// pairCongruent pairs all by name. The motion then needs no correction.
func (p *pairer) pairCongruent() {
	t := p.target
	for n, from := range p.named {
		n := int32(n)
		if from == none || p.isContainer(n) {
			continue
		}
		p.Bones[n].From = from
		p.Bones[n].Move = Sliding
		if n == t.pelvis || !t.carried[n] {
			p.Bones[n].Move = Placed
		}
		if t.carried[n] {
			p.aims[n] = p.aimAtChildren(n, p.named)
		}
	}
	for _, chain := range t.chains.Chains {
		p.followed[chain.Label] = p.source.chains.Chain(chain.Label)
	}
}

// isContainer reports whether a node is a plain one outside the body, such as Blender's armature. Those come from exporters.
func (p *pairer) isContainer(n int32) bool {
	nodes := p.target.Rig.Nodes
	return !p.target.carried[n] && nodes[n].Role != model.Joint && nodes[p.target.pelvis].Role == model.Joint
}

// enoughPaired reports whether the two share a limb, a pinned chain, most names or, if neither has limbs, a trunk.
func (p *pairer) enoughPaired() bool {
	limbless := len(p.target.limbs)+len(p.source.limbs) == 0
	for _, own := range p.target.chains.Chains {
		theirs := p.followed[own.Label]
		if theirs == nil {
			continue
		}
		isTrunk := (own.Kind == chains.Spine || own.Kind == chains.Tail) && min(len(own.Bones), len(theirs.Bones)) > 1
		if p.target.limb(own.Label) != nil || own.Pinned || theirs.Pinned || limbless && isTrunk {
			return true
		}
	}
	bones, named := 0, 0
	for n, chained := range p.target.chained {
		if chained {
			bones++
		}
		if chained && p.named[n] != none {
			named++
		}
	}
	return 2*named > bones
}

func (p *pairer) pairChains() {
	t, s := p.target, p.source
	for n, node := range t.leaders().Nodes {
		p.Bones[n].Leader = node.Parent
	}
	p.Bones[t.pelvis].From = s.pelvis
	for i := range t.chains.Chains {
		own := &t.chains.Chains[i]
		if l := t.limb(own.Label); l != nil {
			p.pairLimb(l)
			continue
		}
		theirs := p.partnerOf(own)
		if theirs == nil {
			continue
		}
		p.followed[own.Label] = theirs
		p.pairRun(own, t.nodes(own.Bones), s.nodes(theirs.Bones))
	}
	p.bridgeNeck()
	if s.posed && !s.upright {
		p.aimTrunk()
	}
	p.levelTrunk()
}

// levelTrunk keeps a creature on all fours from leaning as far as one that is built higher, which would bury its head.
func (p *pairer) levelTrunk() {
	t := p.target
	if !t.isOnAllFours() || p.source.isOnAllFours() && (!t.isSprawled() || p.source.isSprawled()) {
		return
	}
	trunk := []int32{t.pelvis}
	for _, chain := range t.chains.Chains {
		if chain.Kind == chains.Spine || chain.Kind == chains.Neck || chain.Kind == chains.Head {
			trunk = append(trunk, t.nodes(chain.Bones)...)
		}
	}
	for _, n := range trunk {
		p.Bones[n].Level = 0.75
	}
}

// partnerOf returns the source's chain with the same label. Failing that, a finger follows the nearest, and an
// extra neck, head or tail the first.
func (p *pairer) partnerOf(own *chains.Chain) *chains.Chain {
	theirs := p.source.chains.Chain(own.Label)
	if own.Kind == chains.Tail && !own.Pinned && p.target.isSprawled() != p.source.isSprawled() {
		return nil // one of them is an abdomen
	}
	if own.Kind == chains.Custom && theirs != nil && !own.Pinned && !theirs.Pinned && p.named[p.target.node(own.Start())] != none {
		return nil // its label is a guess, and its names are not
	}
	if theirs != nil || own.Kind == chains.Custom || own.Digit == chains.Thumb {
		return theirs
	}
	gap := func(c *chains.Chain) int { return max(int(c.Digit)-int(own.Digit), int(own.Digit)-int(c.Digit)) }
	for i := range p.source.chains.Chains {
		c := &p.source.chains.Chains[i]
		fits := c.Kind == own.Kind && c.Side == own.Side && c.Digit != chains.Thumb && c.Letter == ""
		if fits && (theirs == nil || gap(c) < gap(theirs)) {
			theirs = c
		}
	}
	return theirs
}

// pairRun pairs two chains joint for joint or, if their numbers differ, by arc length.
func (p *pairer) pairRun(chain *chains.Chain, own, theirs []int32) {
	t, s := p.target, p.source
	// With no rest pose and no reference pose for a chain, where it points is all that is known of it.
	unknown := s.posed && (!s.upright || chain.Digit != chains.NoDigit)
	points := t.points(chain) || unknown && t.isOnAllFours() == s.isOnAllFours()
	ownArc, theirArc := t.arc(own), s.arc(theirs)
	for i, n := range own {
		index, share := i, 0.0
		switch {
		case len(own) == len(theirs):
		case len(own) == 1 && (chain.Kind == chains.Spine || chain.Kind == chains.Clavicle):
			index = len(theirs) - 1
		default:
			index, share = theirArc.locate(ownArc.fraction(i))
		}
		bone := &p.Bones[n]
		if n == t.pelvis {
			continue
		}
		bone.From = theirs[index]
		if share > 0 {
			bone.To = theirs[index+1]
			bone.Share = share
		}
		if !t.carried[n] {
			bone.Move = Free
		} else if points && i+1 < len(own) && index+1 < len(theirs) {
			p.aims[n] = aim{own: t.step(n, own[i+1]), theirs: s.step(theirs[index], theirs[index+1])}
		}
	}
}

// arc holds the distance along a run to each of its joints.
type arc []float64

func (c *creature) arc(run []int32) arc {
	a := make(arc, len(run))
	for i := 1; i < len(run); i++ {
		a[i] = a[i-1] + c.step(run[i-1], run[i]).Len()
	}
	return a
}

// fraction returns how far along the run one of its joints is, from 0 to 1.
func (a arc) fraction(index int) float64 {
	if total := last(a); total > 0 {
		return a[index] / total
	}
	return 0
}

// locate is the inverse of fraction: it gives a joint, and the share of the way to the next.
func (a arc) locate(fraction float64) (index int, share float64) {
	distance := float64(fraction * last(a))
	// A point that rounding leaves just short of a joint is at that joint.
	reached := distance + float64(1e-7*last(a))
	index = sort.Search(len(a)-1, func(i int) bool { return a[i+1] > reached })
	if index == len(a)-1 {
		return index, 0
	}
	return index, max(distance-a[index], 0) / (a[index+1] - a[index])
}

// bridgeNeck spreads the turn of the head over a neck that the source lacks.
func (p *pairer) bridgeNeck() {
	neck, head := p.target.chains.Chain("Neck"), p.followed["Head"]
	if neck == nil || head == nil || p.followed["Neck"] != nil || p.source.skeleton[head.Start()].Parent == none {
		return
	}
	for i, n := range p.target.nodes(neck.Bones) {
		bone := &p.Bones[n]
		bone.From = p.source.node(p.source.skeleton[head.Start()].Parent)
		bone.To = p.source.node(head.Start())
		bone.Share = float64(i+1) / float64(len(neck.Bones)+1)
	}
}
