package retarget

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"strings"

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
