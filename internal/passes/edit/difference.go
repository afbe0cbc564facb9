package edit

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// Difference says in what way a clip file's skeleton is not the rig's, such as "its size". It is empty if
// BindClips gives the right motion: for the rig's own skeleton or a part of it, in any pose and from any exporter.
func Difference(rig, file Side, clips []*model.Clip, byConvention Matcher) string {
	b := newBinder(rig, file, byConvention)
	b.unpairContainers(clips)
	own, theirs := rig.Rig.RestPose(), file.Rig.RestPose()
	links := b.links(own, theirs)
	if ratio := median(b.sizeRatios(links, clips, own, theirs)); len(links) == 0 && math.Abs(ratio-1) > 0.1 {
		return "its size"
	}
	turn := b.commonTurn(links, own, theirs)
	fit := agreement(links, turn)
	sameRest := b.restsAgree(own, theirs, nil)
	var resized, turned []int32
	for _, l := range links {
		if b.file.Rig.SourceParent(b.twins[l.node]) != b.twins[rig.Rig.SourceParent(l.node)] {
			continue // the pose changes such a link
		}
		parent := rig.Rig.SourceParent(l.node)
		rolled := sameRest && theirs[b.twins[parent]].Mul(turn).TRS().R.Gap(own[parent].TRS().R) > 10*geom.Degree
		if math.Abs(l.ratio-1) > lengthTolerance {
			resized = append(resized, l.node)
		}
		if (!sameRest || fit >= 0.999) && (rolled || turn.Direction(l.own).Angle(l.theirs) > 4*geom.Degree) {
			turned = append(turned, l.node)
		}
	}
	unpaired := b.hasUnpairedOnBothSides()
	if len(resized)+len(turned) == 0 && !unpaired {
		return ""
	}
	// Controls and face bones are posed by moving them, so only the chains count.
	body := newBodyPlan(rig)
	if unpaired && body.isMostlyUnpaired(b.twins) {
		return "its bones"
	}
	resized = b.withoutStretched(resized, clips, own)
	turned = slices.DeleteFunc(turned, func(n int32) bool { return slidesIn(clips, b.twins[n]) })
	switch {
	case body.matters(resized) && math.Abs(median(b.sizeRatios(links, clips, own, theirs))-1) > 0.1:
		return "its size"
	case body.matters(resized):
		return "its proportions"
	case body.matters(turned) || fit < 0.8 && !sameRest:
		return "its bone axes or rest pose"
	}
	return ""
}

// lengthTolerance is the share by which two files of one skeleton may differ in a bone's length.
const lengthTolerance = 0.02

// median returns 1 for fewer than two ratios.
func median(ratios []float64) float64 {
	if len(ratios) < 2 {
		return 1
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}

// hasUnpairedOnBothSides reports whether the file has joints that the rig lacks, and the rig nodes that the file lacks.
func (b *binder) hasUnpairedOnBothSides() bool {
	paired := make([]bool, len(b.file.Rig.Nodes))
	missing := false
	for n, twin := range b.twins {
		if twin != model.None {
			paired[twin] = true
		} else if !b.rig.Rig.Nodes[n].Role.Helper() {
			missing = true
		}
	}
	return missing && slices.ContainsFunc(jointsOf(b.file), func(n int32) bool { return !paired[n] })
}

// jointsOf lists a file's joints. A glTF file with no skin marks none, and then the nodes of its limbs count.
func jointsOf(file Side) (joints []int32) {
	for n, node := range file.Rig.Nodes {
		if node.Role == model.Joint {
			joints = append(joints, int32(n))
		}
	}
	if len(joints) > 0 {
		return joints
	}
	body := newBodyPlan(file)
	for n := range int32(len(file.Rig.Nodes)) {
		if body.inLimb[n] {
			joints = append(joints, n)
		}
	}
	return joints
}

// slidesIn reports whether a clip moves a node by more than rounding does.
func slidesIn(clips []*model.Clip, n int32) bool {
	return slices.ContainsFunc(clips, func(clip *model.Clip) bool {
		track := clip.Positions.Of(n)
		return slices.ContainsFunc(track, func(v geom.Vec3f) bool {
			return v.Wide().Sub(track[0].Wide()).Len() > lengthTolerance*v.Wide().Len()
		})
	})
}

// withoutStretched drops the bones that have the rig's length at some time: the file was saved while they were stretched.
func (b *binder) withoutStretched(nodes []int32, clips []*model.Clip, own model.Pose) []int32 {
	const posesPerClip = 16
	file := b.file.Rig
	var ends []int32
	for _, n := range nodes {
		ends = append(ends, b.twins[n], b.twins[b.rig.Rig.SourceParent(n)])
	}
	order := file.WithAncestors(ends)
	pose := make(model.Pose, len(file.Nodes))
	shortest := slices.Repeat([]float64{math.Inf(1)}, len(own))
	longest := make([]float64, len(own))
	for _, clip := range clips {
		count := min(clip.Frames, posesPerClip)
		for i := range count {
			clip.Pose(file, order, i*(clip.Frames-1)/max(count-1, 1), pose)
			for _, n := range nodes {
				parent := b.rig.Rig.SourceParent(n)
				ratio := pose[b.twins[n]].O.Sub(pose[b.twins[parent]].O).Len() / own[n].O.Sub(own[parent].O).Len()
				shortest[n] = min(shortest[n], ratio)
				longest[n] = max(longest[n], ratio)
			}
		}
	}
	return slices.DeleteFunc(nodes, func(n int32) bool { return shortest[n] < 1+lengthTolerance && longest[n] > 1-lengthTolerance })
}

// bodyPlan holds the rig's nodes that are in its chains, less the root, the pelvis and the digits.
type bodyPlan struct {
	// inLimb has a key for each of them.
	inLimb map[int32]bool
}

func newBodyPlan(rig Side) bodyPlan {
	skeleton := model.NewSkeleton(rig.Names, rig.Rig, nil)
	found, _ := chains.Find(skeleton, nil, new(diag.Log)) // only pins can fail
	plan := bodyPlan{map[int32]bool{}}
	for _, chain := range found.Chains {
		for _, bone := range chain.Bones {
			if chain.Kind != chains.Root && chain.Kind != chains.Custom && chain.Digit == chains.NoDigit && bone != found.Pelvis {
				plan.inLimb[skeleton[bone].Node] = chain.Kind == chains.Leg || chain.Kind == chains.Arm
			}
		}
	}
	return plan
}

// matters reports whether the nodes include two bones of limbs, or a quarter of the body.
func (p bodyPlan) matters(nodes []int32) bool {
	ofBody, ofLimbs := 0, 0
	for _, n := range nodes {
		inLimb, inBody := p.inLimb[n]
		if inBody {
			ofBody++
		}
		if inLimb {
			ofLimbs++
		}
	}
	return ofLimbs >= 2 || 4*ofBody > len(p.inLimb)
}

func (p bodyPlan) isMostlyUnpaired(twins []int32) bool {
	unpaired := 0
	for n := range p.inLimb {
		if twins[n] == model.None {
			unpaired++
		}
	}
	return 2*unpaired > len(p.inLimb)
}
