package retarget

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func aboutX(angle float64) geom.Quat { return geom.AxisAngle(vec(1, 0, 0), angle) }
func aboutY(angle float64) geom.Quat { return geom.AxisAngle(up, angle) }
func aboutZ(angle float64) geom.Quat { return geom.AxisAngle(vec(0, 0, 1), angle) }

// figure is a skeleton whose joints have the world's axes. It faces +Z.
type figure struct {
	names   []string
	parents []int32
	at      []geom.Vec3
}

func (f *figure) find(name string) int32 { return int32(slices.Index(f.names, name)) }

// run adds a chain. One whose names end in _l is added on the right too.
func (f *figure) run(parent, names string, at ...geom.Vec3) {
	above := f.find(parent)
	for i, name := range strings.Fields(names) {
		f.names = append(f.names, name)
		f.parents = append(f.parents, above)
		f.at = append(f.at, at[i])
		above = int32(len(f.names) - 1)
		at[i].X = -at[i].X
	}
	if strings.HasSuffix(names, "_l") {
		f.run(strings.ReplaceAll(parent, "_l", "_r"), strings.ReplaceAll(names, "_l", "_r"), at...)
	}
}

// trunk is a biped without legs, whose hips are at a height.
func trunk(y float64) *figure {
	f := new(figure)
	f.run("", "root pelvis spine chest neck head", vec(0, 0, 0), vec(0, y, 0), vec(0, y+0.1, 0), vec(0, y+0.3, 0), vec(0, y+0.5, 0), vec(0, y+0.6, 0))
	f.run("chest", "clavicle_l upperarm_l forearm_l hand_l", vec(0.05, y+0.45, 0), vec(0.2, y+0.45, 0), vec(0.45, y+0.45, 0), vec(0.7, y+0.45, 0))
	f.run("hand_l", "index1_l index2_l index3_l", vec(0.8, y+0.45, 0.02), vec(0.84, y+0.45, 0.02), vec(0.87, y+0.45, 0.02))
	f.run("hand_l", "pinky1_l pinky2_l", vec(0.8, y+0.45, -0.02), vec(0.83, y+0.45, -0.02))
	f.run("hand_l", "thumb1_l thumb2_l", vec(0.74, y+0.44, 0.04), vec(0.77, y+0.43, 0.07))
	return f
}

func human() *figure {
	f := trunk(0.9)
	f.run("pelvis", "thigh_l calf_l foot_l ball_l", vec(0.1, 0.9, 0), vec(0.1, 0.5, 0), vec(0.1, 0.1, 0), vec(0.1, 0.02, 0.15))
	return f
}

func dwarf() *figure {
	f := trunk(0.45)
	f.run("pelvis", "thigh_l calf_l foot_l ball_l", vec(0.15, 0.45, 0), vec(0.15, 0.22, 0.01), vec(0.15, 0.05, 0), vec(0.15, 0.01, 0.08))
	f.run("forearm_l", "forearm_twist_l", vec(0.575, 0.9, 0))
	return f
}

func faun() *figure {
	f := trunk(1)
	f.run("pelvis", "thigh_l calf_l hock_l foot_l ball_l", vec(0.1, 1, 0), vec(0.1, 0.7, 0.2), vec(0.1, 0.4, -0.15), vec(0.1, 0.1, 0), vec(0.1, 0.02, 0.1))
	return f
}

// puppet has feet that hang off the root.
func puppet() *figure {
	f := trunk(0.7)
	f.run("pelvis", "thigh_l calf_l", vec(0.1, 0.7, 0), vec(0.1, 0.35, 0.02))
	f.run("root", "foot_l", vec(0.1, 0.03, 0))
	return f
}

func spider() *figure {
	f := new(figure)
	f.run("", "root body head", vec(0, 0, 0), vec(0, 0.3, 0), vec(0, 0.3, 0.4))
	for i, letter := range []string{"a", "b", "c", "d"} {
		z := 0.1 * (float64(i) - 1.5)
		names := strings.ReplaceAll("leg_X_1_l leg_X_2_l leg_X_3_l leg_X_tip_l", "X", letter)
		f.run("body", names, vec(0.1, 0.3, z), vec(0.45, 0.7, 3*z), vec(0.8, 0.5, 5*z), vec(1, 0, 6*z))
	}
	return f
}

// posed returns each joint in the world, with the named joints turned and the pelvis moved.
func (f *figure) posed(turns map[string]geom.Quat, travel geom.Vec3) model.Pose {
	pose := make(model.Pose, len(f.at))
	for n, parent := range f.parents {
		local := geom.NoTRS()
		local.T = f.at[n]
		if parent != none {
			local.T = local.T.Sub(f.at[parent])
		}
		if n == 1 {
			local.T = local.T.Add(travel)
		}
		if turn, ok := turns[f.names[n]]; ok {
			local.R = turn
		}
		pose.Set(int32(n), parent, local)
	}
	return pose
}

const (
	walkFrames = 61
	walkStep   = 0.5 // metres in 15 frames
)

// planted reports whether the walk has a foot on the ground.
func planted(side string, frame int) bool {
	if side == "_r" {
		frame += 15
	}
	return frame%30 <= 15
}

// walk has the human take four steps along +Z. Its legs are solved by the law of cosines, so a planted foot is still.
func walk() []model.Pose {
	var poses []model.Pose
	for frame := range walkFrames {
		swing := math.Sin(float64(frame) * math.Pi / 15)
		turns := map[string]geom.Quat{"chest": geom.AxisAngle(up, 0.2*swing), "head": aboutX(0.2 * swing)}
		for i, side := range []string{"_l", "_r"} {
			sign := float64(1 - 2*i)
			phase := float64((frame+15*i)%30) / 15
			ahead, below := walkStep*(0.5-phase), 0.74
			if phase > 1 {
				ahead = walkStep * (phase - 1.5)
				below -= 0.15 * math.Sin((phase-1)*math.Pi)
			}
			lean, bend := math.Atan2(ahead, below), math.Acos(math.Hypot(ahead, below)/0.8)
			turns["thigh"+side] = aboutX(-lean - bend)
			turns["calf"+side] = aboutX(2 * bend)
			turns["foot"+side] = aboutX(lean - bend)
			turns["upperarm"+side] = aboutX(0.4 * sign * swing).Mul(geom.AxisAngle(vec(0, 0, 1), -1.3*sign))
			turns["forearm"+side] = geom.AxisAngle(up, -0.5*sign)
			turns["hand"+side] = aboutX(swing)
			turns["index2"+side] = geom.AxisAngle(vec(0, 0, 1), -0.6*sign)
		}
		poses = append(poses, human().posed(turns, vec(0, -0.06, walkStep*float64(frame)/15)))
	}
	return poses
}

// file is how a figure is saved. The zero value changes nothing.
type file struct {
	// axes seeds the axes of each bone, and world is put over everything.
	axes  uint64
	world *geom.Affine
	// rolls turns the axes of some bones.
	rolls map[string]geom.Quat
	// rest turns joints in the rest pose, and travel moves its pelvis.
	rest   map[string]geom.Quat
	travel geom.Vec3
}

func (f *figure) save(as file, frames []model.Pose) (Side, *model.Clip) {
	random := rand.New(rand.NewPCG(as.axes, 1))
	axes := slices.Repeat([]geom.Affine{geom.Identity()}, len(f.at))
	for n := range axes {
		if roll, ok := as.rolls[f.names[n]]; ok {
			axes[n] = roll.Affine()
		}
		if as.axes != 0 {
			axes[n] = geom.Quat{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64(), W: random.NormFloat64()}.Unit().Affine()
		}
	}
	local := func(pose model.Pose, n int) geom.TRS {
		world := pose[n].Mul(axes[n])
		if parent := f.parents[n]; parent != none {
			toParent, _ := pose[parent].Mul(axes[parent]).Inverse()
			return toParent.Mul(world).TRS()
		}
		if as.world != nil {
			world = as.world.Mul(world)
		}
		return world.TRS()
	}
	rig := new(model.Rig)
	tracks := make([]model.Tracks, len(f.at))
	rest := f.posed(as.rest, as.travel)
	for n := range f.at {
		rig.Nodes = append(rig.Nodes, model.Node{Rest: local(rest, n), Parent: f.parents[n], Role: model.Joint})
		for _, pose := range frames {
			tracks[n].Append(local(pose, n))
		}
	}
	clip := &model.Clip{Frames: len(frames), Rate: 30}
	clip.SetTracks(len(tracks), func(n int) *model.Tracks { return &tracks[n] })
	return Side{Names: &model.Names{Nodes: f.names}, Rig: rig}, clip
}

// restInFrame makes a frame of a clip the rest pose.
func restInFrame(source Side, clip *model.Clip, frame int) {
	for n := range source.Rig.Nodes {
		tracks := clip.Of(int32(n))
		source.Rig.Nodes[n].Rest = tracks.At(frame, geom.NoTRS())
	}
}

// play retargets a clip, and returns the target's poses.
func play(t *testing.T, target, source Side, clip *model.Clip, steering Steering) []model.Pose {
	t.Helper()
	paired, err := Pair(target, source, steering)
	if err != nil {
		t.Fatal(err)
	}
	out := paired.Clip(clip, target.Rig, source.Rig)
	poses := make([]model.Pose, out.Samples())
	for sample := range poses {
		poses[sample] = make(model.Pose, len(target.Rig.Nodes))
		out.Pose(target.Rig, target.Rig.Order(), sample, poses[sample])
	}
	return poses
}

func (f *figure) side() Side {
	side, _ := f.save(file{}, nil)
	return side
}

// walks returns a figure's poses in the human's walk.
func (f *figure) walks(t *testing.T) []model.Pose {
	t.Helper()
	source, clip := human().save(file{}, walk())
	return play(t, f.side(), source, clip, Steering{})
}
