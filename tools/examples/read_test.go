package main

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/rigbuild/rigbuild/internal/readers/fbx"
	"github.com/rigbuild/rigbuild/internal/readers/gltf"
	"github.com/rigbuild/rigbuild/internal/readers/maya"
	"github.com/rigbuild/rigbuild/internal/testing/gathertest"
	"github.com/rigbuild/rigbuild/internal/testing/synth"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// The files are read back, and must give what was modelled with no message.
func TestFilesHoldTheirScenes(t *testing.T) {
	const tolerance = 1e-4 // metres; the Maya files have three decimals
	robot, spider := &newRobot().Scene, &newSpider().Scene
	tests := []struct {
		file   string
		reader gather.Reader
		source *synth.Scene
		clip   int
		meshes bool
	}{
		{"chars/spider/spider.ma", maya.Reader, spider, 0, true},
		{"chars/spider/walk.ma", maya.Reader, spider, 1, true},
		{"chars/robot/robot.fbx", fbx.Reader, robot, synth.None, true},
		{"chars/robot/anim/robot@Idle.fbx", fbx.Reader, robot, 0, false},
		{"chars/robot/anim/robot@Walk.fbx", fbx.Reader, robot, 1, false},
		{"chars/robot/anim/robot@Wave.fbx", fbx.Reader, robot, 2, false},
		{"chars/fox/fox.glb", gltf.Reader, &newFox().Scene, synth.None, true},
		{"props/barrel.glb", gltf.Reader, barrel(), synth.None, true},
		{"props/crate.glb", gltf.Reader, crate(), synth.None, true},
		{"props/lantern.glb", gltf.Reader, lantern(), 0, true},
	}
	for _, tt := range tests {
		t.Run(tt.file, func(t *testing.T) {
			scene, log, err := gathertest.File(tt.reader, filepath.Join(workspace, tt.file), gather.Options{ClipsOnly: !tt.meshes})
			if err != nil || len(log.Messages) > 0 {
				t.Fatal(err, log.Messages)
			}
			frames := 1
			if tt.clip != synth.None {
				if frames = tt.source.Clips[tt.clip].Frames; len(scene.Clips) != 1 || scene.Clips[0].Frames != frames {
					t.Fatalf("want one clip of %d frames", frames)
				}
			}
			for frame := 0; frame < frames; frame += 6 {
				pose := gathertest.Pose(scene, len(scene.Clips)-1, frame)
				for _, n := range tt.source.Joints() {
					got := pose[slices.IndexFunc(scene.Names.Nodes, func(name string) bool {
						return model.WithoutNamespace(name) == model.WithoutNamespace(tt.source.Nodes[n].Name)
					})]
					if gap := got.Point(geom.Splat(0.1)).Sub(tt.source.Place(n, geom.Splat(0.1), tt.clip, frame)).Len(); !(gap < tolerance) {
						t.Fatalf("frame %d: %s is %g m out", frame, tt.source.Nodes[n].Name, gap)
					}
				}
				if !tt.meshes {
					continue
				}
				var got []geom.Vec3
				triangles := gathertest.Triangles(scene, pose)
				for _, c := range triangles {
					got = append(got, c[0].Position, c[1].Position, c[2].Position)
				}
				area, backward := gathertest.Area(triangles)
				if gap := gathertest.Distance(got, slices.Concat(tt.source.Posed(tt.clip, frame)...)); !(gap < tolerance) || backward > area/100 {
					t.Fatalf("frame %d: the surface is out by %g of its size, and %g of it faces inward", frame, gap, backward/area)
				}
			}
		})
	}
}

func TestSpiderUsesTheRulesForMayaScenes(t *testing.T) {
	scene, _, err := gathertest.File(maya.Reader, filepath.Join(workspace, "chars/spider/spider.ma"), gather.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(scene.Names.Materials, "models/spider/chitin") || !slices.Equal(slices.Sorted(slices.Values(scene.Names.Tags)), []string{"tag_eye", "tag_web"}) {
		t.Errorf("materials %q, tags %q", scene.Names.Materials, scene.Names.Tags)
	}
	var triangles [2]int
	for _, mesh := range scene.Geometry.Meshes {
		triangles[mesh.LOD] += len(mesh.Indices) / 3
	}
	if triangles[1] == 0 || triangles[1] > triangles[0]/2 {
		t.Errorf("the LODs have %d triangles", triangles)
	}
	camera := gathertest.World(scene, scene.Rig.RestPose(), "eye_camera")
	if forward := camera.Direction(at(0, 0, -1)); forward.Z < 0.999 {
		t.Errorf("the camera looks along %v", forward)
	}
}

// A clip file's meshes are not read, but its bind pose is.
func TestClipFilesKeepTheirBinds(t *testing.T) {
	for file, reader := range map[string]gather.Reader{"chars/robot/robot.fbx": fbx.Reader, "chars/fox/fox.glb": gltf.Reader} {
		t.Run(file, func(t *testing.T) {
			scene, log, err := gathertest.File(reader, filepath.Join(workspace, file), gather.Options{ClipsOnly: true})
			if err != nil || len(log.Messages) > 0 {
				t.Fatal(err, log.Messages)
			}
			if len(scene.Geometry.Meshes) > 0 || len(scene.Skin.Influences) < 10 {
				t.Fatalf("got %d meshes and %d influences", len(scene.Geometry.Meshes), len(scene.Skin.Influences))
			}
			// Both were bound as they rest, so each joint takes the mesh to the same place.
			rest := scene.Rig.RestPose()
			first := scene.Skin.Influences[0]
			want := rest[first.Node].Mul(first.Matrix)
			for _, influence := range scene.Skin.Influences {
				got := rest[influence.Node].Mul(influence.Matrix)
				if gap := got.Sub(want); max(gap.X.Len(), gap.Y.Len(), gap.O.Len()) > 1e-5 {
					t.Errorf("%s takes the mesh to %v, want %v", scene.Names.Nodes[influence.Node], got, want)
				}
			}
		})
	}
}
