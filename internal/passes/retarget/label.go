package retarget

import (
	"errors"
	"slices"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/internal/passes/naming"
	"github.com/rigbuild/rigbuild/internal/passes/naming/preset"
	"github.com/rigbuild/rigbuild/passes/model"
)

// Steering is what the user says about the two skeletons.
type Steering struct {
	// Pins are the target's. SourcePins are shared by all clip files, so those whose bones this one lacks do not apply.
	Pins, SourcePins []chains.Pin
	// Naming has the joint blocks and the presets that made the names. They apply to both sides.
	Naming naming.Options
}

// matches gives each bone of the target's skeleton one of the source's, or model.None.
type matches struct {
	// named pairs bones by their names or identities. stated holds the pairs that a joint block asks for.
	named, stated []int
}

// label finds both sides' chains, and the bones that pair without them.
func label(target, source *Side, steering Steering) (matches, error) {
	target.skeleton = model.NewSkeleton(target.Names, target.Rig, nil).WithUses(target.Uses)
	if target.Bind != nil {
		for i := range target.skeleton {
			target.skeleton[i].Position = target.Bind.Pose[target.skeleton[i].Node].O
		}
	}
	own, ownErr := target.label(steering.Pins, steering.Naming)
	if ownErr != nil {
		// The pins may hold only after reparent. If they are wrong even then, label_chains says so.
		own, ownErr = target.label(nil, steering.Naming)
	}
	theirs, theirErr := source.labelSource(steering)
	if err := errors.Join(ownErr, theirErr); err != nil {
		return matches{}, err
	}
	return match(target.skeleton, source.skeleton, own, theirs), nil
}

// labelSource finds a source's skeleton and labels it, with those pins whose bones it has.
func (s *Side) labelSource(steering Steering) ([]naming.Name, error) {
	s.skeleton = model.NewSkeleton(s.Names, s.Rig, nil).WithUses(s.Uses)
	if s.isJointless() {
		s.centreOnPivots()
	}
	index := s.skeleton.Index()
	return s.label(slices.DeleteFunc(slices.Clone(steering.SourcePins), func(pin chains.Pin) bool {
		_, fault := index.Find(pin.Start)
		return !pin.Remove && fault != nil && fault.Cause == model.UnknownBone
	}), steering.Naming)
}

// centreOnPivots puts each bone where it turns. The origins of parts whose transforms were frozen lie anywhere.
func (s *Side) centreOnPivots() {
	s.centres = s.Pivots
	pose := s.Rig.RestPose()
	for _, pivot := range s.Pivots {
		pose[pivot.Node].O = pose[pivot.Node].Point(pivot.Point)
	}
	for i := range s.skeleton {
		s.skeleton[i].Position = pose[s.skeleton[i].Node].O
	}
}

// label finds a side's chains, and returns the identity of each bone.
func (s *Side) label(pins []chains.Pin, options naming.Options) ([]naming.Name, error) {
	found, err := chains.Find(s.skeleton, pins, new(diag.Log))
	if err != nil {
		return nil, err
	}
	s.chains = &found
	options.Presets.Rig = preset.UE5
	options.ScenePreset = s.Names.HivePreset
	options.Chains = found
	// A clash of names leaves the identities whole, and the export reports what is wrong with the options.
	named, _ := naming.Apply(s.skeleton, nil, options, new(diag.Log))
	if implied := s.impliedPins(named.Bones); len(implied) > 0 {
		if steered, err := chains.Find(s.skeleton, slices.Concat(pins, implied), new(diag.Log)); err == nil {
			s.chains = &steered
		}
	}
	return named.Bones, nil
}

// impliedPins pins the limbs that a joint block, Hive's metadata or a preset identifies, where the labeller disagrees.
func (s *Side) impliedPins(names []naming.Name) (pins []chains.Pin) {
	kinds := map[string]string{"arm": "Arm", "leg": "Leg"}
	sides := map[string]string{"L": "Left", "R": "Right"}
	for start, name := range names {
		id := name.Identity
		if name.From == naming.FromChain || id.ID != "upr" || kinds[id.Component] == "" || sides[id.Side] == "" {
			continue
		}
		label := sides[id.Side] + kinds[id.Component]
		if chain := s.chains.Chain(label); chain != nil && (chain.Pinned || chain.Start() == start) {
			continue
		}
		end := start
		for bone := start; bone < len(names); bone++ {
			other := names[bone].Identity
			inLimb := other.Component == id.Component && other.Side == id.Side && slices.Contains([]string{"mid", "end", "ball"}, other.ID)
			if inLimb && names[bone].From != naming.FromChain {
				end = bone
			}
		}
		for _, chain := range s.chains.Chains {
			if end == start && chain.Start() == start {
				end = chain.End()
			}
		}
		pins = append(pins, chains.Pin{Label: label, Start: s.skeleton[start].Name, End: s.skeleton[end].Name})
	}
	return pins
}

func match(target, source model.Skeleton, own, theirs []naming.Name) matches {
	m := matches{named: slices.Repeat([]int{none}, len(target)), stated: slices.Repeat([]int{none}, len(target))}
	for theirBone, ownBone := range naming.Match(target, source) {
		if ownBone != none {
			m.named[ownBone] = theirBone
		}
	}
	bearers := map[preset.Identity]int{}
	for bone, name := range theirs {
		if _, taken := bearers[name.Identity]; name.From != naming.Unknown && (!taken || name.From == naming.FromBuildFile) {
			bearers[name.Identity] = bone
		}
	}
	for bone, name := range own {
		other, found := bearers[name.Identity]
		switch {
		case !found:
		case name.From == naming.FromBuildFile || theirs[other].From == naming.FromBuildFile:
			m.stated[bone] = other
		case m.named[bone] == none && name.From != naming.FromChain && theirs[other].From != naming.FromChain:
			m.named[bone] = other
		}
	}
	return m
}
