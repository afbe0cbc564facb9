// Package retarget plays one skeleton's clips on another.
//
// Pair does all that depends only on the two skeletons, and gives a Map. Map.Clip then restates a clip: it turns each
// bone by its source's change from a reference pose, carries the body at the ratio of the legs, and plants the feet.
// Only positions and changes of rotation are read, so bone axes and units do not matter.
//
// The source is the clip file's skeleton, and the target is the rig's. Nodes are indices into their model.Rig. The
// source's positions are turned to face as the target does.
package retarget

import (
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

const none = model.None

var up = geom.Vec3{Y: 1}

// Map says how a source drives a target.
type Map struct {
	// Facing turns the source to face as the target does.
	Facing geom.Quat
	// Scale is the ratio of the legs, by which travel is multiplied.
	Scale float64
	// SourceTips are nodes to add to the source, at the ends of limbs that are a single joint. Bones may have such too.
	SourceTips []model.Node
	// SourceCentres has the nodes of the source that are measured at their pivots.
	SourceCentres []model.Pivot
	// Reference has an entry for each node of the source.
	Reference []Reference
	// Bones has an entry for each node of the target, and Order lists them with each after its Leader.
	Bones  []Bone
	Order  []int32
	Body   Body
	Limbs  []Limb
	Twists []Twist
	Rolls  []Roll
	// Pairs describes the pairing, for people.
	Pairs []ChainPair
}

// Reference is a node of the source, in the world and in the reference pose, from which its motion is measured.
type Reference struct {
	Rotation geom.Quat
	At       geom.Vec3
}

// Bone is a node of the target.
type Bone struct {
	// Rest and At are its local transform and its position in the reference pose.
	Rest geom.TRS
	At   geom.Vec3
	// Leader is the node that carries it: its parent or, for a foot that hangs off the root, its leg.
	Leader int32
	// It turns as the source's From does, blended by Share towards To. If From is none, it turns with its Leader.
	From, To int32
	Share    float64
	// Align turns it from the reference pose to the source's.
	Align geom.Quat
	// Level is the share of its tilt that is taken out.
	Level float64
	Move  Move
}

// Move says where a bone's position comes from.
type Move uint32

const (
	// Rigid keeps the bone's offset from its leader.
	Rigid Move = iota
	// Sliding adds the source's translation and scale, in proportion.
	Sliding
	// Free adds the source's travel in the world. It is for bones that the pelvis does not carry.
	Free
	// Placed puts the bone where the source's is, at the map's scale.
	Placed
)

// Body says how the pelvis travels. It is measured between the hip joints, since rigs put the pelvis anywhere near them.
type Body struct {
	// Pelvis is none if the bones place themselves.
	Pelvis           int32
	Hips, SourceHips []int32
	// The target's hips are at Origin when the source's are at SourceOrigin.
	Origin, SourceOrigin geom.Vec3
	HeightScale          float64
	// Floors lists how far above SourceOrigin's floor the floor of a clip may be. If ExactFloor, the first is exact.
	Floors     []float64
	ExactFloor bool
}

// Limb is a leg or an arm whose end is placed by IK.
type Limb struct {
	// Joints run from the hip or shoulder to the tip, without twist bones. Ankle is the index of the foot or hand.
	Joints []int32
	Ankle  int
	Hinges []Hinge
	// Spare bends only when the limb is drawn far in. Its Joint is 0 if there is none.
	Spare Hinge
	// SourceHip and SourceTip are the ends of the limb that it follows.
	SourceHip, SourceTip int32
	Length, SourceLength float64
	// Direct is set if each segment copies one of the source's, so that IK only corrects it.
	Direct bool

	// Planted is set for a limb that stands on the ground. The fields below are for those.
	Planted bool
	// Sprawled is set for a leg that goes out sideways, as a spider's does. OnMarker is set if it has no foot.
	Sprawled, SourceSprawled, OnMarker bool
	// Height and SourceHeight are those of the tips when they stand.
	Height, SourceHeight float64
	// Stance is how far the tip rests from where the source's would put it.
	Stance geom.Vec3
	// Across is the target's left if the leg follows one of the other side, and else zero.
	Across geom.Vec3
	// Flatten is set if only one of the two feet has a ball to roll over.
	Flatten bool
	// Toes is, for a foot that has no ball, the level step to where the source's would be.
	Toes geom.Vec3
}

// Hinge is a joint that IK bends.
type Hinge struct {
	// Joint is an index into Limb.Joints.
	Joint int
	// Axis is in the reference pose. A positive turn about it bends the joint further.
	Axis geom.Vec3
}

// Twist is a bone that takes a share of the roll between two others.
type Twist struct {
	// Bone turns with Segment, and by Share of Other's roll about Axis, which is in the reference pose.
	Bone, Segment, Other int32
	Axis                 geom.Vec3
	Share                float64
}

// ChainPair is a chain of the target, and the source's that drives it. Source is empty if none does.
type ChainPair struct {
	Label, Source      string
	Bones, SourceBones string
}

// smoothstep rises from 0 at low to 1 at high.
func smoothstep(low, high, x float64) float64 {
	t := min(max((x-low)/(high-low), 0), 1)
	return float64(t * t * (3 - float64(2*t)))
}

func level(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: v.X, Z: v.Z} }

// across returns the part of v at right angles to a unit axis.
func across(v, axis geom.Vec3) geom.Vec3 { return v.Sub(axis.Scale(v.Dot(axis))) }

// angleAbout returns the signed angle about a unit axis from one vector to another.
func angleAbout(axis, from, to geom.Vec3) float64 {
	return geom.Atan2(from.Cross(to).Dot(axis), across(from, axis).Dot(to))
}

// rollOf returns the part of a rotation that is about a unit axis.
func rollOf(q geom.Quat, axis geom.Vec3) geom.Quat {
	v := axis.Scale(geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}.Dot(axis))
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: q.W}.Unit()
}

func centre(points []geom.Vec3, nodes []int32) (sum geom.Vec3) {
	for _, n := range nodes {
		sum = sum.Add(points[n])
	}
	return sum.Scale(1 / float64(len(nodes)))
}

func last[T any](list []T) T { return list[len(list)-1] }
