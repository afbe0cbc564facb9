package retarget

import (
	"math"
	"strings"
	"testing"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

func TestAxesUnitAndRestPoseChangeNothing(t *testing.T) {
	hind, front := [2]string{"thigh", "foot"}, [2]string{"upperarm", "hand"}
	tailed := withTail(human(), 4)
	for name, test := range map[string]struct {
		source *figure
		motion []model.Pose
		rest   func(*stance) *stance
	}{
		"walk at rest":       {human(), walk(), func(s *stance) *stance { return s.arms().legs().slouch() }},
		"walk in mid-motion": {human(), walk(), (*stance).midMotion},
		"sway at rest":       {tailed, sway(tailed), func(s *stance) *stance { return s.arms().legs().slouch().tail() }},
		"sway in mid-motion": {tailed, sway(tailed), (*stance).midMotion},
		"faun":               {withTail(faun(), 5), nil, func(s *stance) *stance { return s.arms().splay(hind).tail() }},
		"dog":                {withTail(dog(0.6), 4), nil, func(s *stance) *stance { return s.splay(hind, front).tail() }},
	} {
		if test.motion == nil {
			test.motion = sway(test.source)
		}
		for rigName, rig := range rigs() {
			t.Run(name+" on "+rigName, func(t *testing.T) {
				source, clip := test.source.save(file{}, test.motion)
				want := play(t, rig.side(), source, clip, Steering{})
				for seed := uint64(1); seed <= 10; seed++ {
					source, clip := test.source.save(test.rest(newStance(test.source, seed)).file(randomAxes(seed)), test.motion)
					expectSame(t, rig, play(t, rig.side(), source, clip, Steering{}), want)
				}
			})
		}
	}
}

func TestTheRigsRestPoseChangesNothing(t *testing.T) {
	human := withTail(human(), 4)
	for name, rig := range rigs() {
		t.Run(name, func(t *testing.T) {
			source, clip := human.save(file{}, sway(human))
			want := play(t, rig.side(), source, clip, Steering{})
			for seed := uint64(1); seed <= 10; seed++ {
				// The rig's back is its own posture, and so are legs unlike the source's.
				rest := newStance(rig, seed).tail()
				if name != "dog" {
					rest.arms()
				}
				if name == "dwarf" || name == "giant" {
					rest.legs()
				}
				target, _ := rig.save(rest.file(file{}), nil)
				expectSame(t, rig, play(t, target, source, clip, Steering{}), want)
			}
		})
	}
}

// anyPose saves a figure with each joint turned at random, and with a bind pose. Every other seed is symmetric.
func anyPose(f *figure, seed uint64, motion []model.Pose) (Side, *model.Clip) {
	rest := newStance(f, seed)
	rest.lopsided = seed%2 == 0
	for _, name := range f.names[1:] {
		stem, isLeft := strings.CutSuffix(name, "_l")
		switch {
		case isLeft:
			rest.bothSides(rest.local, func() map[string]geom.Quat {
				return map[string]geom.Quat{stem: rest.draw(aboutX, -30, 30).Mul(rest.draw(aboutY, -15, 15)).Mul(rest.draw(aboutZ, -15, 15))}
			})
		case !strings.HasSuffix(name, "_r"):
			rest.local[name] = rest.draw(aboutX, -20, 20)
		}
	}
	side, clip := f.save(file{rest: rest.local, travel: vec(0, -0.1, 0.2)}, motion)
	side.Bind = &model.Bound{Pose: f.posed(nil, geom.Vec3{})}
	return side, clip
}

func TestWithBindPosesNoJointsRestMatters(t *testing.T) {
	for sourceName, from := range map[string]*figure{"human": withTail(human(), 3), "faun": faun(), "dog": dog(0.6), "spider": spider()} {
		for name, rig := range rigs() {
			if name == sourceName && name != "dog" {
				continue // twins
			}
			t.Run(sourceName+" on "+name, func(t *testing.T) {
				source, clip := from.save(file{}, sway(from))
				want := play(t, rig.side(), source, clip, Steering{})
				for seed := uint64(1); seed <= 6; seed++ {
					target, _ := anyPose(rig, seed, nil)
					source, clip := anyPose(from, 3*seed+1, sway(from))
					expectSame(t, rig, play(t, target, source, clip, Steering{}), want)
				}
			})
		}
	}
}

func TestATwinRestsInAnyPose(t *testing.T) {
	for name, f := range rigs() {
		t.Run(name, func(t *testing.T) {
			for seed := uint64(1); seed <= 10; seed++ {
				// Each bone that leads to another is swung, with the pair on the other side.
				rest := newStance(f, seed)
				for n, parent := range f.parents {
					if parent < 1 || strings.HasSuffix(f.names[parent], "_r") {
						continue
					}
					if _, taken := rest.local[f.names[parent]]; taken {
						continue
					}
					along := f.at[n].Sub(f.at[parent])
					if stem, sided := strings.CutSuffix(f.names[parent], "_l"); sided {
						axis := along.Cross(vec(rest.random.NormFloat64(), rest.random.NormFloat64(), rest.random.NormFloat64())).Unit()
						turn := geom.AxisAngle(axis, 0.3*rest.random.Float64())
						rest.bothSides(rest.local, func() map[string]geom.Quat { return map[string]geom.Quat{stem: turn} })
					} else {
						rest.local[f.names[parent]] = rest.draw(aboutX, -6, 12)
					}
				}
				source, clip := f.save(rest.file(randomAxes(seed)), sway(f))
				expectSame(t, f, play(t, f.side(), source, clip, Steering{}), sway(f))
			}
		})
	}
}

func TestTheFirstFrameServesAsARestPose(t *testing.T) {
	for name, rig := range rigs() {
		t.Run(name, func(t *testing.T) {
			source, clip := human().save(file{axes: 3}, walk())
			restInFrame(source, clip, 0)
			expectSame(t, rig, play(t, rig.side(), source, clip, Steering{}), rig.walks(t))
		})
	}
}

// Some changes of the rest pose must change the result. A straight-backed human that rests and stands with a bent joint
// is the same file as a human built with that bend, standing at ease. The first asks for a rig that bends, and the
// second for one at ease. Riggers put bends of up to 40 degrees in backs that look straight, so the second is taken.
func TestABendInTheRestPoseIsTakenAsBuild(t *testing.T) {
	for name, bends := range map[string]map[string]geom.Quat{
		"a nod": {"head": aboutX(0.4)},
		// The spine and the chest are each 0.2 long, so the head stays over the pelvis.
		"a curved back": {"spine": aboutX(0.4), "chest": aboutX(-0.8), "neck": aboutX(0.4)},
		"a shrug":       {"clavicle_l": aboutZ(0.3), "clavicle_r": aboutZ(-0.3)},
	} {
		t.Run(name, func(t *testing.T) {
			pose := human().posed(bends, geom.Vec3{})
			built := human()
			for n := range pose {
				built.at[n] = pose[n].O
			}
			rig := dwarf()
			source, clip := built.save(file{}, []model.Pose{built.posed(nil, geom.Vec3{})})
			atEase := play(t, rig.side(), source, clip, Steering{})
			for _, bone := range []string{"pelvis", "spine", "chest", "neck", "head", "clavicle_l"} {
				if gap := atEase[0][rig.find(bone)].TRS().R.Gap(geom.NoRotation()); gap > 1e-4 {
					t.Errorf("a source at ease turns the rig's %s by %g", bone, gap)
				}
			}
			source, clip = human().save(file{rest: bends}, []model.Pose{pose})
			expectSame(t, rig, play(t, rig.side(), source, clip, Steering{}), atEase)
		})
	}
}

func TestASourceMayRestOnTheFloor(t *testing.T) {
	rig := withTail(giant(), 6)
	tailed := withTail(human(), 4)
	source, clip := tailed.save(file{}, sway(tailed))
	want := play(t, rig.side(), source, clip, Steering{})
	for seed := uint64(1); seed <= 20; seed++ {
		rest := newStance(tailed, seed)
		rest.lopsided = true
		as := rest.arms().tail().file(randomAxes(seed))
		onBackOrFront := aboutX((float64(seed%2) - 0.5) * math.Pi)
		as.rest["pelvis"] = rest.draw(aboutY, -180, 180).Mul(onBackOrFront)
		as.rest["calf_l"] = rest.draw(aboutX, 20, 60)
		as.travel.Y = -0.8
		source, clip := tailed.save(as, sway(tailed))
		// Such a pose does not show how the feet lie when flat, so the legs are left out.
		for frame, pose := range play(t, rig.side(), source, clip, Steering{}) {
			for _, name := range []string{"pelvis", "chest", "head", "upperarm_l", "hand_r", "tail3"} {
				n := rig.find(name)
				if gap := pose[n].TRS().R.Gap(want[frame][n].TRS().R); gap > 2e-4 {
					t.Fatalf("with seed %d, on frame %d, %s differs by %g", seed, frame, name, gap)
				}
			}
		}
	}
}

func TestAxesThatDifferInRollAreNotShared(t *testing.T) {
	// The source has the rig's axis along each bone, but its arms and hands are rolled about it.
	rig := dwarf()
	rolled := map[string]geom.Quat{}
	for _, side := range []string{"_l", "_r"} {
		for _, name := range []string{"upperarm", "forearm", "hand"} {
			rolled[name+side] = aboutX(math.Pi / 2)
		}
	}
	source, clip := human().save(file{rolls: rolled}, walk())
	restInFrame(source, clip, 0)
	expectSame(t, rig, play(t, rig.side(), source, clip, Steering{}), rig.walks(t))
}

func TestAnyBendOfTheBackLeavesTheLean(t *testing.T) {
	rig := dwarf()
	trunk := func(pose model.Pose) geom.Vec3 { return pose[rig.find("head")].O.Sub(pose[rig.find("pelvis")].O) }
	want := rig.walks(t)
	for seed := uint64(1); seed <= 20; seed++ {
		rest := newStance(human(), seed).legs()
		for _, name := range []string{"pelvis", "spine", "chest", "neck"} {
			rest.local[name] = rest.draw(aboutX, -5, 12)
		}
		source, clip := human().save(rest.file(randomAxes(seed)), walk())
		for frame, pose := range play(t, rig.side(), source, clip, Steering{}) {
			if gap := trunk(pose).Angle(trunk(want[frame])); gap > 0.5*geom.Degree {
				t.Fatalf("with seed %d, on frame %d, the lean differs by %g degrees", seed, frame, gap/geom.Degree)
			}
		}
	}
}
