package model

import "github.com/rigbuild/rigbuild/passes/geom"

// Skeleton is a rig as naming and chain labelling see it: the source's own nodes, with no helpers.
// Parents come before their children.
type Skeleton []Bone

// Bone is one node of a Skeleton.
type Bone struct {
	Name   string
	Parent int // an earlier index, or None
	// Position is in model space, with Y up, in the bind pose if the bone has one and else as saved.
	Position geom.Vec3
	// Joint is false for a plain transform, such as a group above the skeleton or a mesh's node.
	Joint bool
	// Hive is the joint's Hive metadata, if any.
	Hive *HiveJoint
	// Node is the bone's index in the rig.
	Node int32
}
