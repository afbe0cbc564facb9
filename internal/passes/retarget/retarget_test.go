package retarget

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/internal/passes/naming"
	"github.com/rigbuild/rigbuild/internal/passes/naming/preset"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

func expectSame(t *testing.T, f *figure, got, want []model.Pose) {
	t.Helper()
	for frame := range want {
		for n, name := range f.names {
			gap := got[frame][n].Sub(want[frame][n])
			if !(max(gap.X.Len(), gap.Y.Len(), gap.O.Len()) < 2e-4) {
				t.Fatalf("on frame %d, %s is %v, want %v", frame, name, got[frame][n], want[frame][n])
			}
		}
	}
}

// randomAxes has other bone axes, and another unit and facing.
func randomAxes(seed uint64) file {
	random := rand.New(rand.NewPCG(seed, 2))
	world := geom.AxisAngle(up, float64(random.IntN(4))*math.Pi/2).Affine().Mul(geom.Scaling(geom.Splat(math.Exp(8*random.Float64() - 4))))
	return file{axes: seed, world: &world, rest: map[string]geom.Quat{}}
}

// randomFile has random axes, and rests with one of the named pairs of bones swung.
func randomFile(seed uint64, f *figure, swung ...string) file {
	random := rand.New(rand.NewPCG(seed, 4))
	as := randomAxes(seed)
	name := swung[random.IntN(len(swung))]
	n := f.find(name)
	along := f.at[n+1].Sub(f.at[n]).Unit()
	axis := geom.AxisAngle(along, 2*math.Pi*random.Float64()).Rotate(along.Perpendicular())
	q := geom.AxisAngle(axis, 0.2+0.4*random.Float64())
	as.rest[name] = q
	as.rest[strings.Replace(name, "_l", "_r", 1)] = q
	if strings.HasSuffix(name, "_l") {
		as.rest[strings.Replace(name, "_l", "_r", 1)] = geom.Quat{X: q.X, Y: -q.Y, Z: -q.Z, W: q.W}
	}
	return as
}

func TestATwinGivesTheRigsOwnMotion(t *testing.T) {
	f := human()
	for seed := uint64(1); seed <= 40; seed++ {
		source, clip := f.save(randomFile(seed, f, "upperarm_l", "forearm_l", "thigh_l", "calf_l", "spine", "neck", "index1_l"), walk())
		expectSame(t, f, play(t, f.side(), source, clip, Steering{}), walk())
	}
}

func TestArmsMayRestSwungAnyWay(t *testing.T) {
	for _, target := range []*figure{dwarf(), faun(), puppet(), spider()} {
		want := target.walks(t)
		for seed := uint64(1); seed <= 15; seed++ {
			source, clip := human().save(randomFile(seed, human(), "upperarm_l", "forearm_l", "index1_l"), walk())
			expectSame(t, target, play(t, target.side(), source, clip, Steering{}), want)
		}
	}
}

func TestTheRigsAxesChangeNothing(t *testing.T) {
	source, clip := human().save(file{}, walk())
	for _, f := range []*figure{dwarf(), faun(), puppet(), spider()} {
		target, _ := f.save(file{axes: 7}, nil)
		rest := target.Rig.RestPose()
		got := play(t, target, source, clip, Steering{})
		for _, pose := range got {
			for n := range pose {
				unturn, _ := rest[n].Linear().Inverse()
				pose[n] = pose[n].Mul(unturn)
			}
		}
		expectSame(t, f, got, f.walks(t))
	}
}

func TestFeetStayPlantedAndBonesKeepTheirLengths(t *testing.T) {
	// Each foot is listed with the side of the human's that it steps with.
	for name, test := range map[string]struct {
		*figure
		feet map[string]string
	}{
		"short legs":        {dwarf(), map[string]string{"ball_l": "_l", "ball_r": "_r"}},
		"an extra joint":    {faun(), map[string]string{"ball_l": "_l", "ball_r": "_r"}},
		"feet off the root": {puppet(), map[string]string{"foot_l": "_l", "foot_r": "_r"}},
		"eight legs": {spider(), map[string]string{
			"leg_a_tip_l": "_l", "leg_b_tip_l": "_r", "leg_c_tip_l": "_l", "leg_d_tip_l": "_r", "leg_b_tip_r": "_l",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			poses := test.walks(t)
			for foot, side := range test.feet {
				n := test.find(foot)
				highest := 0.0
				for frame := 1; frame < walkFrames; frame++ {
					at := poses[frame][n].O
					highest = max(highest, at.Y-test.at[n].Y)
					slide := at.Sub(poses[frame-1][n].O).Len()
					if planted(side, frame) && planted(side, frame-1) && !(slide < 1e-3 && math.Abs(at.Y-test.at[n].Y) < 1e-3) {
						t.Fatalf("on frame %d, %s slides %g at height %g", frame, foot, slide, at.Y)
					}
				}
				if highest < 0.05 {
					t.Errorf("%s lifts only %g", foot, highest)
				}
			}
			for n, parent := range test.parents {
				if strings.HasPrefix(test.names[n], "foot") && parent == 0 {
					parent = test.find(strings.Replace(test.names[n], "foot", "calf", 1))
				}
				for frame := 1; frame < walkFrames && parent > 0; frame++ {
					length := poses[frame][n].O.Sub(poses[frame][parent].O).Len()
					turn := poses[frame][n].TRS().R.Gap(poses[frame-1][n].TRS().R)
					if math.Abs(length-test.at[n].Sub(test.at[parent]).Len()) > 1e-5 || turn > 0.35 {
						t.Fatalf("on frame %d, %s is %g long, and turns by %g", frame, test.names[n], length, turn)
					}
				}
			}
		})
	}
}

func TestTravelScalesWithTheLegs(t *testing.T) {
	// The human's leg is 0.4 + 0.4 + 0.17 long, and the dwarf's 0.2302 + 0.1703 + 0.0894.
	const want = 4 * walkStep * 0.4899 / 0.97
	poses := dwarf().walks(t)
	if got := last(poses)[1].O.Sub(poses[0][1].O); got.Sub(vec(0, 0, want)).Len() > 1e-3 {
		t.Errorf("the pelvis travels %v, want %g along Z", got, want)
	}
}

func TestJointsOutsideTheBodyGoWithIt(t *testing.T) {
	f := dwarf()
	f.run("root", "ik_root ik_hand", vec(0, 0, 0), f.at[f.find("hand_l")])
	f.run("root", "pouch", vec(0, 0.43, -0.1))
	end := last(f.walks(t))
	if gap := end[f.find("ik_hand")].O.Sub(end[f.find("hand_l")].O).Len(); gap > 1e-5 {
		t.Errorf("the IK target is %g from the hand", gap)
	}
	if gap := end[f.find("pouch")].O.Sub(end[f.find("pelvis")].O).Len(); math.Abs(gap-math.Hypot(0.02, 0.1)) > 1e-5 {
		t.Errorf("the pouch is %g from the pelvis", gap)
	}
	if at := end[f.find("ik_root")].O; at.Len() > 1e-6 {
		t.Errorf("the IK root has moved to %v", at)
	}
}

func TestAControlFollowsTheJointThatItLiesOn(t *testing.T) {
	// The human is paired by name alone, and the dwarf by chains.
	for _, f := range []*figure{human(), dwarf()} {
		f.run("", "eye_control", f.at[f.find("head")])
		f.run("", "frozen_control", geom.Vec3{})
		f.run("", "lamp_post", vec(0.5, 1, 0.5))
		target := f.side()
		control, post := f.find("eye_control"), f.find("lamp_post")
		target.Rig.Nodes[control].Role = model.Transform
		target.Rig.Nodes[post].Role = model.Transform
		frozen := f.find("frozen_control")
		target.Rig.Nodes[frozen].Role = model.Transform
		target.Pivots = []model.Pivot{{Node: int64(frozen), Point: f.at[control]}}
		source, clip := human().save(file{}, walk())
		pose := play(t, target, source, clip, Steering{})[40]
		if gap := pose[control].Sub(pose[f.find("head")]); max(gap.O.Len(), gap.Y.Len()) > 1e-5 {
			t.Errorf("the control is at %v, and the head at %v", pose[control], pose[f.find("head")])
		}
		if at := pose[frozen].Point(f.at[control]); at.Sub(pose[control].O).Len() > 1e-5 {
			t.Errorf("the frozen control's pivot is at %v, and the head at %v", at, pose[control].O)
		}
		if at := pose[post].O; at.Sub(f.at[post]).Len() > 1e-6 {
			t.Errorf("the post has moved to %v", at)
		}
	}
}

func TestAJointAtTheCentreOfMassCarriesTheBody(t *testing.T) {
	f := dwarf()
	f.at[0] = vec(0, 0.5, 0)
	end := last(f.walks(t))
	if gap := end[0].O.Sub(end[1].O).Len(); math.Abs(gap-0.05) > 1e-5 || end[0].O.Z < 1 {
		t.Errorf("the root is at %v, %g from the pelvis", end[0].O, gap)
	}
}

func TestAWideStanceSpreadsForelegsToo(t *testing.T) {
	wide := human().posed(map[string]geom.Quat{"thigh_l": aboutZ(0.3), "thigh_r": aboutZ(-0.3)}, vec(0, -0.04, 0))
	source, clip := human().save(file{}, []model.Pose{wide})
	rig := dog(0.6)
	pose := play(t, rig.side(), source, clip, Steering{})[0]
	fore, hind := pose[rig.find("hand_l")].O.X, pose[rig.find("ball_l")].O.X
	if hind < 0.2 || math.Abs(fore-hind) > 0.01 {
		t.Errorf("the left feet rest 0.1 from the middle, and stand at %g and %g", fore, hind)
	}
}

func TestKneesPointForward(t *testing.T) {
	f := dwarf()
	for frame, pose := range f.walks(t) {
		hip, knee, ankle := pose[f.find("thigh_l")].O, pose[f.find("calf_l")].O, pose[f.find("foot_l")].O
		if knee.Sub(hip).Cross(ankle.Sub(knee)).X <= 0 {
			t.Fatalf("on frame %d, the knee is bent backward", frame)
		}
	}
}

func TestATwistBoneTakesItsShare(t *testing.T) {
	f := dwarf()
	for frame, pose := range f.walks(t) {
		// The hand rolls by the sine, and the twist bone is halfway along the forearm.
		want := 0.5 * math.Sin(float64(frame)*math.Pi/15)
		forearm := pose[f.find("forearm_l")]
		if got := angleAbout(forearm.X, forearm.Y, pose[f.find("forearm_twist_l")].Y); math.Abs(got-want) > 1e-4 {
			t.Fatalf("on frame %d, the twist is %g, want %g", frame, got, want)
		}
	}
}

func TestAClipWithNoRestPose(t *testing.T) {
	f := dwarf()
	source, clip := human().save(file{axes: 3}, walk())
	restInFrame(source, clip, 5)
	want := f.walks(t)
	for frame, pose := range play(t, f.side(), source, clip, Steering{}) {
		for _, name := range []string{"pelvis", "chest", "upperarm_l", "forearm_r", "thigh_r", "calf_l", "foot_r"} {
			n := f.find(name)
			if gap := pose[n].TRS().R.Gap(want[frame][n].TRS().R); gap > 10*geom.Degree {
				t.Fatalf("on frame %d, %s is %g degrees from where a rest pose puts it", frame, name, gap/geom.Degree)
			}
		}
	}
}

func TestSubframesAreRetargeted(t *testing.T) {
	source, clip := human().save(file{}, append(walk(), walk()[10]))
	clip.Frames--
	clip.Subframes = []float64{10.000001}
	poses := play(t, dwarf().side(), source, clip, Steering{})
	expectSame(t, dwarf(), poses[walkFrames:], poses[10:11])
}

func TestAMismatchShowsThePinsThatSettleIt(t *testing.T) {
	worm := new(figure)
	worm.run("", "w0 w1 w2 w3", vec(0, 0, 0), vec(0, 0, 1), vec(0, 0, 2), vec(0, 0, 3))
	source, clip := human().save(file{}, walk())
	_, err := Pair(worm.side(), source, Steering{})
	if err == nil {
		t.Fatal("a human's walk was paired with a worm")
	}
	fault := diag.From(err)
	for _, want := range []string{"LeftLeg (thigh_l to ball_l)", "w2", `clip_chain "`, `start = "thigh_l"`} {
		if !strings.Contains(fault.Text+fault.Fix, want) {
			t.Errorf("the error lacks %s: %s\n%s", want, fault.Text, fault.Fix)
		}
	}
	poses := play(t, worm.side(), source, clip, Steering{
		Pins:       []chains.Pin{{Label: "Wiggle", Start: "w1", End: "w3"}},
		SourcePins: []chains.Pin{{Label: "Wiggle", Start: "thigh_l", End: "foot_l"}, {Label: "Tail", Start: "of another file"}},
	})
	if got, want := poses[3][2].Y, walk()[3][human().find("calf_l")].Y; got.Sub(want).Len() > 1e-4 {
		t.Errorf("the worm's middle has its Y along %v, and the calf along %v", got, want)
	}
}

func TestJointBlocksSteerBothSides(t *testing.T) {
	f := dwarf()
	f.run("chest", "lamp", vec(0, 0.8, -0.2))
	source, clip := human().save(file{}, walk())
	identity := preset.Identity{Component: "lamp", Side: "M", ID: "fk00", Type: preset.Chain}
	joints := []naming.Joint{{Bone: "lamp", Identity: identity}, {Bone: "thumb2_r", Identity: identity}}
	poses := play(t, f.side(), source, clip, Steering{Naming: naming.Options{Joints: joints}})
	if got, want := poses[3][f.find("lamp")].X, walk()[3][human().find("thumb2_r")].X; got.Sub(want).Len() > 1e-4 {
		t.Errorf("the lamp has its X along %v, want %v", got, want)
	}
}

func TestHold(t *testing.T) {
	// With a stiffness of 1 between 0 and 3, the least of a² + (b-3)² + (a-b)² is at 1 and 2.
	values := []geom.Vec3{{}, {X: 3}, {X: 9}}
	hold(values, []float64{1, 1, 0}, false)
	if want := []geom.Vec3{{X: 1}, {X: 2}, {X: 9}}; !slices.EqualFunc(values, want, func(a, b geom.Vec3) bool { return a.Sub(b).Len() < 1e-12 }) {
		t.Errorf("got %v, want %v", values, want)
	}
	// In a loop, the least of (b-3)² + 2b² is at 1.
	values = []geom.Vec3{{}, {X: 3}, {}}
	hold(values, []float64{1, 1, 1}, true)
	if want := []geom.Vec3{{}, {X: 1}, {}}; !slices.Equal(values, want) {
		t.Errorf("in a loop, got %v, want %v", values, want)
	}
}
