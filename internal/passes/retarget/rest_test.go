package retarget

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// stance draws a rest pose for a figure, a part at a time.
type stance struct {
	*figure
	random *rand.Rand
	// local has the turns of some joints from their parents, and world those of others from the world.
	local, world map[string]geom.Quat
	// A lopsided stance draws each side by itself.
	lopsided bool
}

func newStance(f *figure, seed uint64) *stance {
	return &stance{figure: f, random: rand.New(rand.NewPCG(seed, 3)), local: map[string]geom.Quat{}, world: map[string]geom.Quat{}}
}

// draw returns a turn about an axis, by an angle between two given in degrees.
func (s *stance) draw(about func(float64) geom.Quat, least, most float64) geom.Quat {
	return about(geom.Lerp(least, most, s.random.Float64()) * geom.Degree)
}

// bothSides sets the turns that drawLeft gives for joints on the left, and their like on the right.
func (s *stance) bothSides(into map[string]geom.Quat, drawLeft func() map[string]geom.Quat) {
	turns := drawLeft()
	for name, q := range turns {
		into[name+"_l"] = q
	}
	if s.lopsided {
		turns = drawLeft()
	}
	for name, q := range turns {
		into[name+"_r"] = geom.Quat{X: q.X, Y: -q.Y, Z: -q.Z, W: q.W}
	}
}

// arms go from above a T pose to hanging, with bent elbows and curled fingers.
func (s *stance) arms() *stance {
	s.bothSides(s.local, func() map[string]geom.Quat {
		turns := map[string]geom.Quat{
			"upperarm": s.draw(aboutZ, -75, 10), "forearm": s.draw(aboutY, -40, 0),
			"index1": s.draw(aboutZ, -40, 0), "index2": s.draw(aboutZ, -60, 0),
		}
		if s.find("index3_l") == none {
			delete(turns, "index2") // no joint would show it
		}
		if s.lopsided {
			turns["upperarm"] = s.draw(aboutX, -50, 50).Mul(turns["upperarm"])
			turns["forearm"] = s.draw(aboutY, -100, -20)
			turns["hand"] = s.draw(aboutX, -80, 80).Mul(s.draw(aboutZ, -40, 40))
		}
		return turns
	})
	return s
}

func (s *stance) tail() *stance {
	for _, name := range s.names {
		if strings.HasPrefix(name, "tail") && s.find(name)+1 < int32(len(s.names)) {
			s.local[name] = s.draw(aboutX, -20, 20)
		}
	}
	return s
}

// legs go together or apart, with knees straight or bent, and flat feet that turn in or out.
func (s *stance) legs() *stance {
	s.bothSides(s.world, func() map[string]geom.Quat {
		apart := s.draw(aboutZ, -5, 20)
		return map[string]geom.Quat{
			"thigh": apart.Mul(s.draw(aboutX, -45, 0)), "calf": apart.Mul(s.draw(aboutX, 0, 35)), "foot": s.draw(aboutY, -10, 30),
		}
	})
	return s
}

// splay swings whole legs sideways, on flat feet. Each leg is given by its first joint and its foot.
func (s *stance) splay(legs ...[2]string) *stance {
	s.bothSides(s.world, func() map[string]geom.Quat {
		turns := map[string]geom.Quat{}
		apart := s.draw(aboutZ, -5, 20)
		for _, leg := range legs {
			turns[leg[0]] = apart
			turns[leg[1]] = geom.NoRotation()
		}
		return turns
	})
	return s
}

// slouch bends the trunk evenly from the pelvis to the neck. The head looks ahead.
func (s *stance) slouch() *stance {
	bend := s.draw(aboutX, -3, 9)
	for _, name := range []string{"pelvis", "spine", "chest", "neck"} {
		s.local[name] = bend
	}
	s.world["head"] = geom.NoRotation()
	return s
}

// midMotion draws a frame of some motion: the body is turned, tilted, twisted and bent, and its limbs are each their own way.
func (s *stance) midMotion() *stance {
	s.lopsided = true
	s.arms().tail().legs()
	heading := s.draw(aboutY, -75, 75)
	for name, turn := range s.world {
		s.world[name] = heading.Mul(turn)
	}
	body := heading.Mul(s.draw(aboutZ, -6, 6))
	twist, bend := s.draw(aboutY, -10, 10), s.draw(aboutX, -3, 9)
	bent := geom.NoRotation()
	for _, name := range []string{"pelvis", "spine", "chest", "neck"} {
		bent = bent.Mul(bend)
		s.world[name] = body.Mul(bent)
		if name == "pelvis" || name == "spine" {
			body = body.Mul(twist)
		}
	}
	s.world["head"] = geom.NoRotation()
	return s
}

// file saves the stance with its lower foot on the floor.
func (s *stance) file(as file) file {
	as.rest = maps.Clone(s.local)
	for n, name := range s.names {
		if turn, ok := s.world[name]; ok {
			above := s.posed(as.rest, geom.Vec3{}).Of(s.parents[n]).TRS().R
			as.rest[name] = above.Inverse().Mul(turn)
		}
	}
	as.travel.Y = s.toFloor(as.rest)
	if s.lopsided {
		// A frame cannot show both which way its file faces and how far the body has turned from that.
		*as.world = geom.Scaling(geom.Splat(as.world.X.Len()))
		as.travel = as.travel.Add(vec(s.random.NormFloat64(), 0, s.random.NormFloat64()))
	}
	return as
}

// toFloor returns the rise of the pelvis that puts the ball of the lower foot on the floor, or 0 if the feet have none.
func (f *figure) toFloor(turns map[string]geom.Quat) float64 {
	left, right := f.find("ball_l"), f.find("ball_r")
	if left == none {
		return 0
	}
	pose := f.posed(turns, geom.Vec3{})
	return f.at[left].Y - min(pose[left].O.Y, pose[right].O.Y)
}

// withTail adds a straight tail of some joints.
func withTail(f *figure, joints int) *figure {
	parent := "pelvis"
	for i := range joints {
		name := fmt.Sprint("tail", i+1)
		f.run(parent, name, f.at[1].Add(vec(0, 0, -0.1-0.5*float64(i)/float64(joints))))
		parent = name
	}
	return f
}

// giant has other numbers of joints than the human in its spine, neck and fingers, and a curved back.
func giant() *figure {
	f := new(figure)
	f.run("", "root pelvis spine1 spine2 spine3 chest neck1 neck2 head", vec(0, 0, 0), vec(0, 1.5, 0), vec(0, 1.6, 0.03),
		vec(0, 1.75, 0.04), vec(0, 1.9, 0), vec(0, 2.1, -0.04), vec(0, 2.35, -0.02), vec(0, 2.45, 0.03), vec(0, 2.55, 0.08))
	f.run("chest", "clavicle_l upperarm_l forearm_l hand_l", vec(0.05, 2.3, 0), vec(0.3, 2.25, 0), vec(0.8, 2.25, 0), vec(1.2, 2.25, 0))
	f.run("hand_l", "index1_l index2_l", vec(1.4, 2.25, 0.04), vec(1.5, 2.25, 0.04))
	f.run("pelvis", "thigh_l calf_l foot_l ball_l", vec(0.2, 1.4, 0), vec(0.2, 0.8, 0), vec(0.2, 0.15, 0), vec(0.2, 0.03, 0.2))
	return f
}

// dog stands with its back at a height.
func dog(y float64) *figure {
	f := new(figure)
	f.run("", "root pelvis spine chest neck head", vec(0, 0, 0), vec(0, y, -0.4), vec(0, y, -0.1), vec(0, y, 0.3), vec(0, y+0.1, 0.45), vec(0, y+0.25, 0.6))
	f.run("pelvis", "thigh_l calf_l hock_l foot_l ball_l",
		vec(0.1, y, -0.4), vec(0.1, 0.7*y, -0.28), vec(0.1, 0.35*y, -0.5), vec(0.1, 0.08*y, -0.45), vec(0.1, 0.02*y, -0.38))
	f.run("chest", "upperarm_l forearm_l hand_l", vec(0.1, 0.96*y, 0.3), vec(0.1, 0.5*y, 0.22), vec(0.1, 0.04*y, 0.3))
	return f
}

// sway moves every joint of a figure about every axis.
func sway(f *figure) (poses []model.Pose) {
	for frame := range 20 {
		turns := map[string]geom.Quat{}
		for n, name := range f.names[1:] {
			wave := func(shift float64) float64 { return 0.15 * math.Sin(0.3*float64(frame)+shift*float64(n)) }
			turns[name] = aboutX(2 * wave(1)).Mul(aboutY(wave(2))).Mul(aboutZ(wave(3)))
		}
		poses = append(poses, f.posed(turns, vec(0, f.toFloor(turns), 0.03*float64(frame))))
	}
	return poses
}

// rigs has like and unlike creatures for any source.
func rigs() map[string]*figure {
	return map[string]*figure{
		"dwarf": withTail(dwarf(), 4), "giant": withTail(giant(), 6), "faun": withTail(faun(), 3), "puppet": puppet(),
		"dog": withTail(dog(0.4), 5), "spider": spider(),
	}
}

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
