// Package chains labels a skeleton's retargeting chains by Unreal's convention, for any creature, and
// writes them out. It weighs hierarchy, rest geometry, symmetry, names, weights and motion, and needs only the first two.
package chains

import (
	"slices"

	"github.com/rigbuild/rigbuild/passes/model"
)

// Result is a labelled skeleton. Bones are indices into the model.Skeleton; model.None stands for no bone.
type Result struct {
	// Pelvis is the retarget root. It is None only for a skeleton with no bones.
	Pelvis int
	// PelvisGuess says why the pelvis is a guess, and is empty if it is certain.
	PelvisGuess string
	// Facing is the axis along which the creature faces: "+Z", "-Z", "+X" or "-X".
	Facing string
	// Chains share no bone. The trunk comes first, then the limbs from the back, left before right,
	// then their digits, then custom chains.
	Chains []Chain
}

// Chain is a labelled run of bones.
type Chain struct {
	Label string
	// Part is the label taken apart.
	Part
	// Bones run from the start to the end, each the parent of the next. There is at least one.
	Bones []int
	// Guess says why the label is a guess, and is empty if it is certain.
	Guess string
	// Pinned is true for a chain that the user gave.
	Pinned bool
	// Limb is set for legs and arms.
	Limb Limb
}

// Limb says what the bones of a leg or an arm do. A role that no bone has is None.
type Limb struct {
	// Upper is the thigh or upper arm, Middle the calf or forearm, End the foot or hand.
	Upper, Middle, End int
	// Ankle is the extra joint between Middle and End in the leg of a horse or a bird.
	Ankle int
	// Ball is the joint after a foot, at the base of its toes.
	Ball int
	// Twists are ordered by segment, and within one from the body outward.
	Twists []Twist
}

// Twist is a bone that spreads a segment's roll along its length.
type Twist struct {
	Bone int
	// Of is the bone at which the segment starts: the limb's Upper, Middle or Ankle.
	Of int
	// InChain is true if the bone is one of the chain's, as in Rigify, and false if it branches off
	// the chain, as in Unreal's mannequin.
	InChain bool
}

// Start returns the chain's first bone.
func (c *Chain) Start() int { return c.Bones[0] }

// End returns the chain's last bone.
func (c *Chain) End() int { return c.Bones[len(c.Bones)-1] }

// Chain returns the chain with a label, or nil.
func (r *Result) Chain(label string) *Chain {
	for i := range r.Chains {
		if r.Chains[i].Label == label {
			return &r.Chains[i]
		}
	}
	return nil
}

// WithRoot returns a copy whose Root chain is one bone, unless that bone is in another chain.
func (r *Result) WithRoot(bone int) *Result {
	others := slices.DeleteFunc(slices.Clone(r.Chains), func(c Chain) bool { return c.Kind == Root })
	if slices.ContainsFunc(others, func(c Chain) bool { return slices.Contains(c.Bones, bone) }) {
		return r
	}
	root := Chain{Part: Part{Kind: Root}, Bones: []int{bone}}
	root.Label = root.label()
	rooted := *r
	rooted.Chains = slices.Insert(others, 0, root)
	return &rooted
}

// Bones lists in order the bones that retargeting needs: the pelvis and those of every chain.
func (r *Result) Bones() []int {
	var bones []int
	if r.Pelvis != model.None {
		bones = append(bones, r.Pelvis)
	}
	for i := range r.Chains {
		bones = append(bones, r.Chains[i].Bones...)
	}
	slices.Sort(bones)
	return slices.Compact(bones)
}
