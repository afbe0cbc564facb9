package edit

import (
	"errors"
	"testing"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

func noConvention(_, _ model.Skeleton) []int { return nil }

// chest is a base with a lid at an offset, and no joints. The base is turned about X and scaled, as by an exporter.
func chest(degrees, scale float64, offset geom.Vec3) Side {
	base, lid := geom.TRS{R: geom.Euler(geom.Vec3{X: degrees}, geom.XYZ), S: geom.Splat(scale)}, geom.NoTRS()
	lid.T = offset
	return Side{
		&model.Names{Nodes: []string{"base", "lid"}, Props: []int32{0, 1}},
		&model.Rig{Nodes: []model.Node{{Rest: base, Parent: model.None}, {Rest: lid, Parent: 0}}},
	}
}

// slid binds a clip in which the base slides 1 along X, and returns where the lid ends.
func slid(t *testing.T, rig, file Side, log *diag.Log) geom.Affine {
	t.Helper()
	clip, tracks := &model.Clip{Frames: 2, Rate: 30}, []model.Tracks{{Positions: []geom.Vec3f{{}, {X: 1}}}, {}}
	clip.SetTracks(2, func(n int) *model.Tracks { return &tracks[n] })
	bound, err := BindClips(rig, file, []*model.Clip{clip}, noConvention, log)
	if err != nil {
		t.Fatal(err)
	}
	pose := make(model.Pose, 2)
	bound[0].Pose(rig.Rig, rig.Rig.Order(), 1, pose)
	return pose[1]
}

func same(t *testing.T, what string, got, want geom.Affine) {
	t.Helper()
	if gap := got.X.Sub(want.X).Len() + got.Y.Sub(want.Y).Len() + got.Z.Sub(want.Z).Len() + got.O.Sub(want.O).Len(); !(gap < 1e-3) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestRigidClipFromAnotherExporter(t *testing.T) {
	// The same chest as Blender writes it to glTF, and to FBX with and without its scale of 100.
	exports := map[string]Side{
		"glTF": chest(0, 1, geom.Vec3{Y: 2}), "FBX": chest(-90, 100, geom.Vec3{Z: 0.02}), "FBX in metres": chest(-90, 1, geom.Vec3{Z: 2}),
	}
	for rigName, rig := range exports {
		for fileName, file := range exports {
			want := rig.Rig.RestPose()[1]
			want.O = geom.Vec3{X: 1, Y: 2}
			same(t, fileName+" on "+rigName, slid(t, rig, file, new(diag.Log)), want)
		}
	}
}

func TestScaleOfAPoseIsKept(t *testing.T) {
	want := geom.Scaling(geom.Splat(100))
	want.O = geom.Vec3{X: 1, Y: 200}
	same(t, "a giant", slid(t, chest(0, 1, geom.Vec3{Y: 2}), chest(0, 100, geom.Vec3{Y: 2}), new(diag.Log)), want)
}

func TestCameraOfAnFBXClip(t *testing.T) {
	file := chest(0, 1, geom.Vec3{Y: 2})
	file.Names.CamerasAlongX, file.Rig.Nodes[1].Rest.R = []int32{1}, geom.Euler(geom.Vec3{Y: 90}, geom.XYZ) // so it looks along -Z
	want := geom.Identity()
	want.O = geom.Vec3{X: 1, Y: 2}
	same(t, "the camera", slid(t, chest(0, 1, geom.Vec3{Y: 2}), file, new(diag.Log)), want)
}

func TestRigidPartsAreNotFrozenInSilence(t *testing.T) {
	rig, file, log := chest(0, 1, geom.Vec3{Y: 2}), chest(0, 1, geom.Vec3{Y: 2}), new(diag.Log)
	file.Names.Unavailable = []model.Unavailable{{Node: 1, Why: *diag.Errorf("unsupported node", "an expression drives it")}}
	_, err := BindClips(rig, file, []*model.Clip{{Frames: 1, Rate: 30}}, noConvention, log)
	if m, ok := errors.AsType[*diag.Message](err); !ok || m.Cause != "unsupported node" {
		t.Errorf("a part that cannot be read gave %v", err)
	}
	file.Names.Unavailable, file.Names.Nodes[1] = nil, "top"
	if slid(t, rig, file, log); len(log.Messages) != 1 || log.Messages[0].Cause != "clip lacks bones" {
		t.Errorf("a missing part gave %v", log.Messages)
	}
}
