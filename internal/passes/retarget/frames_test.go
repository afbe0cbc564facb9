package retarget

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// turnedInStride saves a walking figure in a frame of motion whose pelvis has a further turn.
func turnedInStride(f *figure, turn geom.Quat, motion []model.Pose) (Side, *model.Clip) {
	rest := map[string]geom.Quat{
		"pelvis": turn, "thigh_l": aboutX(-0.6), "calf_l": aboutX(0.9),
		"upperarm_l": aboutZ(-1), "forearm_l": aboutY(-0.5), "forearm_r": aboutY(1),
	}
	return f.save(file{axes: 5, rest: rest}, motion)
}

func TestAFileSavedAfterATurnFacesAsItsFirstFrame(t *testing.T) {
	for name, rig := range map[string]*figure{"dwarf": dwarf(), "dog": dog(0.4), "twin": human()} {
		want := rig.walks(t)
		for _, degrees := range []float64{-150, -90, 110, 180} {
			source, clip := turnedInStride(human(), aboutY(degrees*geom.Degree), walk())
			source.FirstFrame = &Side{Names: source.Names, Rig: InFirstFrame(source.Rig, clip)}
			got := play(t, rig.side(), source, clip, Steering{})
			pelvis := rig.find("pelvis")
			if gap := last(got)[pelvis].Sub(last(want)[pelvis]); max(gap.Z.Len(), gap.O.Len()) > 1e-3 {
				t.Errorf("saved at %g degrees, the %s ends at %v, want %v", degrees, name, last(got)[pelvis], last(want)[pelvis])
			}
		}
	}
}

func TestARestPoseMayFaceAwayFromItsClips(t *testing.T) {
	rig, from := dog(0.4), dog(0.6)
	motion := append([]model.Pose{from.posed(nil, geom.Vec3{})}, sway(from)...)
	source, clip := from.save(file{}, motion)
	want := play(t, rig.side(), source, clip, Steering{})
	for _, degrees := range []float64{-90, 90, 180} {
		source, clip := from.save(file{axes: 2, rest: map[string]geom.Quat{"root": aboutY(degrees * geom.Degree)}}, motion)
		source.FirstFrame = &Side{Names: source.Names, Rig: InFirstFrame(source.Rig, clip)}
		expectSame(t, rig, play(t, rig.side(), source, clip, Steering{}), want)
	}
}

func TestABodyTurnedPastAQuarterIsNotTwisted(t *testing.T) {
	rig := dwarf()
	for _, degrees := range []float64{-120, 110} {
		turn := aboutY(degrees * geom.Degree)
		source, clip := turnedInStride(human(), turn, []model.Pose{human().posed(map[string]geom.Quat{"pelvis": turn}, geom.Vec3{})})
		pose := play(t, rig.side(), source, clip, Steering{})[0]
		for _, name := range []string{"thigh_l", "foot_r", "chest", "upperarm_l"} {
			if gap := pose[rig.find(name)].TRS().R.Gap(pose[rig.find("pelvis")].TRS().R); gap > 10*geom.Degree {
				t.Errorf("at %g degrees, %s is turned by %g from the pelvis", degrees, name, gap/geom.Degree)
			}
		}
	}
}

func TestEyesShowWhereASavedHeadLooks(t *testing.T) {
	rig := dwarf()
	sighted := human()
	sighted.run("head", "eye_l", vec(0.03, 1.6, 0.1))
	source, clip := turnedInStride(sighted, aboutY(0.6), []model.Pose{sighted.posed(nil, geom.Vec3{})})
	head := play(t, rig.side(), source, clip, Steering{})[0][rig.find("head")]
	if gap := head.TRS().R.Gap(geom.NoRotation()); gap > 1e-4 {
		t.Errorf("a head that looks ahead turns the rig's by %g", gap)
	}
}

func TestAClipShowsTheRollOfLimbsSavedStraight(t *testing.T) {
	rig := dwarf()
	want := rig.walks(t)
	for _, degrees := range []float64{-170, -80, 45, 120} {
		rest := map[string]geom.Quat{
			"upperarm_l": aboutZ(-1).Mul(aboutX(degrees * geom.Degree)),
			"thigh_r":    aboutX(-0.5).Mul(aboutY(degrees / 2 * geom.Degree)),
		}
		// The walk bends the elbows too little, so it ends with one more frame.
		flexed := human().posed(map[string]geom.Quat{"forearm_l": aboutY(-1)}, geom.Vec3{})
		source, clip := human().save(file{axes: 5, rest: rest}, append(walk(), flexed))
		got := play(t, rig.side(), source, clip, Steering{})
		for _, name := range []string{"upperarm_l", "forearm_l", "hand_l", "thigh_r", "calf_r"} {
			n := rig.find(name)
			if gap := got[20][n].TRS().R.Gap(want[20][n].TRS().R); gap > 2*geom.Degree {
				t.Errorf("saved with a roll of %g degrees, %s is off by %g", degrees, name, gap/geom.Degree)
			}
		}
	}
}

// odd returns a figure with only its first joints, some of which lie on their parents or anywhere.
func odd(random *rand.Rand) *figure {
	makers := []func() *figure{human, faun, puppet, spider, giant, func() *figure { return withTail(dog(0.5), 3) }}
	f := makers[random.IntN(len(makers))]()
	if random.IntN(2) == 0 {
		count := 1 + random.IntN(len(f.at))
		f = &figure{f.names[:count], f.parents[:count], f.at[:count]}
	}
	share := []float64{0, 0.1, 0.5, 1}[random.IntN(4)]
	scatter := float64(random.IntN(2))
	for n := 1; n < len(f.at); n++ {
		if random.Float64() < share {
			f.at[n] = f.at[f.parents[n]].Add(vec(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()).Scale(scatter))
		}
	}
	return f
}

func TestOddSkeletonsGiveNumbersOrAnError(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 9))
		rig, from := odd(random), odd(random)
		target := rig.side()
		source, clip := turnedInStride(from, aboutY(7*random.Float64()), from.shrugs())
		source.FirstFrame = &Side{Names: source.Names, Rig: InFirstFrame(source.Rig, clip)}
		if seed%3 == 0 {
			source.Bind = &model.Bound{Pose: from.posed(nil, geom.Vec3{})}
			target.Bind = &model.Bound{Pose: rig.posed(map[string]geom.Quat{"spine": aboutX(0.2)}, geom.Vec3{})}
		}
		if _, err := Pair(target, source, Steering{}); err != nil {
			continue
		}
		for n, joint := range play(t, target, source, clip, Steering{})[2] {
			if sum := joint.X.Len() + joint.O.Len(); math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Errorf("with seed %d, %s is %v", seed, rig.names[n], joint)
				break
			}
		}
	}
}

// shrugs returns three poses, with each joint turned further in each.
func (f *figure) shrugs() (poses []model.Pose) {
	for frame := range 3 {
		turns := map[string]geom.Quat{}
		for _, name := range f.names {
			turns[name] = aboutX(0.4 * float64(frame))
		}
		poses = append(poses, f.posed(turns, geom.Vec3{}))
	}
	return poses
}

func TestASourceOfFrozenPartsTurnsAboutItsPivots(t *testing.T) {
	from := human()
	// Each part's origin is the world's, as when its transform has been frozen.
	frozen := func(pose model.Pose) model.Pose {
		parts := make(model.Pose, len(pose))
		for n, joint := range pose {
			parts[n] = joint
			parts[n].O = joint.Point(from.at[n].Scale(-1))
		}
		return parts
	}
	var motion []model.Pose
	for _, pose := range walk() {
		motion = append(motion, frozen(pose))
	}
	source, clip := from.save(file{}, motion)
	for n := range source.Rig.Nodes {
		source.Rig.Nodes[n].Rest = geom.NoTRS()
		source.Rig.Nodes[n].Role = model.Transform
		source.Pivots = append(source.Pivots, model.Pivot{Point: from.at[n], Node: int64(n)})
	}
	rig := dwarf()
	expectSame(t, rig, play(t, rig.side(), source, clip, Steering{}), rig.walks(t))
}
