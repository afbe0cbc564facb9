package retarget

import (
	"math"
	"testing"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// blocky has one joint for each limb. Its legs are 0.6 long, and its arms hang.
func blocky() *figure {
	f := new(figure)
	f.run("", "root body head", vec(0, 0, 0), vec(0, 0.6, 0), vec(0, 1.3, 0))
	f.run("body", "leg_l", vec(0.15, 0.6, 0))
	f.run("body", "arm_l", vec(0.35, 1.2, 0))
	return f
}

func TestLimbsOfOneJointFollow(t *testing.T) {
	f, man := blocky(), human()
	for frame, pose := range f.walks(t) {
		theirs := walk()[frame]
		want := theirs[man.find("hand_l")].O.Sub(theirs[man.find("upperarm_l")].O)
		if gap := pose[f.find("arm_l")].Y.Scale(-1).Angle(want); gap > 1e-3 {
			t.Fatalf("on frame %d, the arm is %g from the line to the human's hand", frame, gap)
		}
		left := pose[f.find("leg_l")].Point(vec(0, -0.6, 0))
		right := pose[f.find("leg_r")].Point(vec(0, -0.6, 0))
		if lowest := min(left.Y, right.Y); math.Abs(lowest) > 0.02 {
			t.Fatalf("on frame %d, the lower sole is at %g", frame, lowest)
		}
		if stride := left.Z - right.Z; frame%30 == 0 && stride < 0.25 || frame%30 == 15 && stride > -0.25 {
			t.Fatalf("on frame %d, the left foot is %g ahead", frame, stride)
		}
	}
}

func TestLimbsOfOneJointLead(t *testing.T) {
	f, rig := blocky(), dwarf()
	reaching := f.posed(map[string]geom.Quat{"arm_l": aboutX(-math.Pi / 2)}, geom.Vec3{})
	source, clip := f.save(file{}, []model.Pose{reaching})
	pose := play(t, rig.side(), source, clip, Steering{})[0]
	for side, want := range map[string]geom.Vec3{"_l": {Z: 1}, "_r": {Y: -1}} {
		if got := pose[rig.find("hand"+side)].O.Sub(pose[rig.find("upperarm"+side)].O); got.Angle(want) > 1e-3 {
			t.Errorf("the arm%s lies along %v, want %v", side, got, want)
		}
	}
}
