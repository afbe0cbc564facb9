package edit

import (
	"cmp"
	"slices"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/passes/model"
)

// CauseNoBoneMatches is the cause of the error for a clip file that has none of the rig's bones.
const CauseNoBoneMatches = "clip matches no bone"

// Side is the rig, or a clip file.
type Side struct {
	Names *model.Names
	Rig   *model.Rig
	// MetresPerUnit is the file's own unit.
	MetresPerUnit float64
}

// Matcher pairs skeletons whose names differ by convention. It gives, for each bone of clip, one of rig or model.None.
type Matcher func(rig, clip model.Skeleton) []int

// matchNodes gives each node of the rig its twin in the clip file, or model.None: by name, then by name
// without namespace, and then by convention if that pairs more joints.
func matchNodes(rig, file Side, byConvention Matcher) []int32 {
	own := model.NewSkeleton(rig.Names, rig.Rig, nil)
	theirs := model.NewSkeleton(file.Names, file.Rig, nil)
	twins := slices.Repeat([]int32{model.None}, len(rig.Rig.Nodes))
	used := make([]bool, len(file.Rig.Nodes))
	pair := func(bone, other *model.Bone) {
		if twins[bone.Node] == model.None && !used[other.Node] {
			twins[bone.Node] = other.Node
			used[other.Node] = true
		}
	}
	pairRepeats(rig.Names, file.Names, own, theirs, pair)
	for _, spelling := range []func(string) string{func(name string) string { return name }, model.WithoutNamespace} {
		indexOf := make(map[string]int, len(theirs))
		for i, bone := range theirs {
			if _, repeated := indexOf[spelling(bone.Name)]; repeated {
				i = model.None // two characters in one file: a guess could take the wrong one
			}
			indexOf[spelling(bone.Name)] = i
		}
		for b := range own {
			if i, ok := indexOf[spelling(own[b].Name)]; ok && i != model.None {
				pair(&own[b], &theirs[i])
			}
		}
	}
	joints, paired := 0, 0
	for _, bone := range own {
		if bone.Joint {
			joints++
			if twins[bone.Node] != model.None {
				paired++
			}
		}
	}
	hasUnpaired := slices.ContainsFunc(theirs, func(bone model.Bone) bool { return !used[bone.Node] })
	// Two conventions often share half their names (Hips, Head, LeftHand). So conventions are tried
	// only if at least a quarter of the joints are unpaired.
	if hasUnpaired && 4*paired <= 3*joints {
		for i, b := range byConvention(own, theirs) {
			if b != model.None {
				pair(&own[b], &theirs[i])
			}
		}
	}
	return twins
}

// pairRepeats pairs the bones whose name either file repeats. Their suffixes cannot be compared, since those
// depend on what each file exports. So they go by their parent's name, and then by their order.
func pairRepeats(ownNames, theirNames *model.Names, own, theirs model.Skeleton, pair func(bone, other *model.Bone)) {
	repeated := map[string]bool{}
	for _, repeat := range slices.Concat(ownNames.Repeats, theirNames.Repeats) {
		repeated[model.WithoutNamespace(repeat.Name)] = true
	}
	if len(repeated) == 0 {
		return
	}
	type groupKey struct {
		name, parent string
		joint        bool
	}
	group := func(names *model.Names, skeleton model.Skeleton) map[groupKey][]*model.Bone {
		inSource := namesInSource(names)
		groups := map[groupKey][]*model.Bone{}
		for i, bone := range skeleton {
			key := groupKey{name: model.WithoutNamespace(inSource[bone.Node]), joint: bone.Joint}
			if bone.Parent != model.None {
				key.parent = model.WithoutNamespace(inSource[skeleton[bone.Parent].Node])
			}
			if repeated[key.name] {
				groups[key] = append(groups[key], &skeleton[i])
			}
		}
		return groups
	}
	theirGroups := group(theirNames, theirs)
	for key, bones := range group(ownNames, own) { // groups share no bone, so their order does not matter
		if others := theirGroups[key]; len(others) == len(bones) {
			for i := range bones {
				pair(bones[i], others[i])
			}
		}
	}
}

// reportMatch says how the two skeletons differ, and fails if they have nothing in common.
func reportMatch(rig, file Side, twins []int32, log *diag.Log) error {
	used := make([]bool, len(file.Rig.Nodes))
	twinOf := make([]int32, len(file.Rig.Nodes))
	var missing, extra, reparented []string
	matched, joints := 0, 0
	faults := unreadable(file.Names)
	for n, twin := range twins {
		isJoint := rig.Rig.Nodes[n].Role == model.Joint
		if isJoint {
			joints++
		}
		if twin == model.None {
			if isJoint {
				missing = append(missing, rig.Names.Nodes[n])
			}
			continue
		}
		used[twin] = true
		twinOf[twin] = int32(n)
		matched++
		_, isProp := slices.BinarySearch(rig.Names.Props, int32(n))
		if faults[twin] != nil && (isJoint || isProp) {
			return new(*faults[twin])
		}
	}
	if matched == 0 || joints > 0 && len(missing) == joints {
		return diag.Errorf(CauseNoBoneMatches,
			"no bone of this clip file is in the rig: it has %s, and the rig %s",
			cmp.Or(diag.List(boneNames(file)), "none"), cmp.Or(diag.List(boneNames(rig)), "none")).
			Fixf("take the file out of clip_files, or name its bones as the rig does")
	}
	for _, n := range rig.Names.Props {
		if joints == 0 && twins[n] == model.None { // with no skeleton, the parts are the bones
			missing = append(missing, rig.Names.Nodes[n])
		}
	}
	for n, node := range file.Rig.Nodes {
		if node.Role != model.Joint {
			continue
		}
		if !used[n] {
			extra = append(extra, file.Names.Nodes[n])
			continue
		}
		// Bones that only one side has are reported already, so parents are compared among the shared joints.
		theirs := file.Rig.SourceParent(int32(n))
		own := rig.Rig.SourceParent(twinOf[n])
		for theirs != model.None && (!used[theirs] || rig.Rig.Nodes[twinOf[theirs]].Role != model.Joint) {
			theirs = file.Rig.SourceParent(theirs)
		}
		for own != model.None && (twins[own] == model.None || rig.Rig.Nodes[own].Role != model.Joint) {
			own = rig.Rig.SourceParent(own)
		}
		if (own == model.None) != (theirs == model.None) || own != model.None && twins[own] != theirs {
			reparented = append(reparented, rig.Names.Nodes[twinOf[n]])
		}
	}
	if len(missing) > 0 {
		log.Warnf("clip lacks bones",
			"the clip file lacks %s, which keep the rig's saved pose: %s", diag.Count(len(missing), "bone",
				"bones"), diag.List(missing)).
			Fixf("export the clip from the same skeleton")
	}
	if len(extra) > 0 {
		log.Warnf("clip has extra bones",
			"the rig lacks %s of the clip file: %s", diag.Count(len(extra), "bone", "bones"), diag.List(extra)).
			Fixf("export the clip from the same skeleton")
	}
	if len(reparented) > 0 {
		log.Warnf("clip has reparented bones",
			"these have other parents in the clip file than in the rig, and keep the clip's motion in the world: %s",
			diag.List(reparented)).
			Fixf("export the clip from the same skeleton")
	}
	return nil
}

// boneNames lists a side's joints or, if it has none, its nodes.
func boneNames(side Side) (names []string) {
	for n, node := range side.Rig.Nodes {
		if node.Role == model.Joint {
			names = append(names, side.Names.Nodes[n])
		}
	}
	if names == nil {
		return side.Names.Nodes
	}
	return names
}
