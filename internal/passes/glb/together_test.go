package glb_test

// These tests use several features at once.

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rigbuild/rigbuild/cli"
	"github.com/rigbuild/rigbuild/internal/passes/glb"
	"github.com/rigbuild/rigbuild/internal/passes/meshopt"
	"github.com/rigbuild/rigbuild/internal/testing/chainstest"
	"github.com/rigbuild/rigbuild/internal/testing/gathertest"
	"github.com/rigbuild/rigbuild/internal/testing/synth"
	w "github.com/rigbuild/rigbuild/internal/testing/synth/fbxwrite"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
	"github.com/rigbuild/rigbuild/rules/builtin"
)

// addSkeleton adds joints at a scale, and returns them by name.
func addSkeleton(s *w.Scene, skeleton model.Skeleton, scale float64) map[string]*w.Object {
	joints := map[string]*w.Object{}
	for _, bone := range skeleton {
		var parent *w.Object
		offset := bone.Position
		if bone.Parent != model.None {
			parent = joints[skeleton[bone.Parent].Name]
			offset = offset.Sub(skeleton[bone.Parent].Position)
		}
		offset = offset.Scale(scale)
		joints[bone.Name] = s.Model(bone.Name, "LimbNode", parent, w.Property("Lcl Translation", offset.X, offset.Y, offset.Z))
	}
	return joints
}

// addSmile has the face smile fully in one second, and vanish at 0.8.
func addSmile(s *w.Scene, face, smile *w.Object) (layer *w.Object) {
	_, layer = s.Take("talk", 0, 1)
	s.Animate(layer, smile, "DeformPercent", "DeformPercent", w.Key{}, w.Key{Seconds: 1, Value: 100})
	s.Animate(layer, face, "Visibility", "Visibility", w.Key{Value: 1, Flags: stepKey}, w.Key{Seconds: 0.8})
	return layer
}

// wantSmile checks the clip of addSmile. The triangle's first corner moves from 0 to -4, which makes its area 2.5.
func wantSmile(t *testing.T, file string) {
	t.Helper()
	wantAreas(t, file, areaAt{"0", 0, 0.5}, areaAt{"0", 0.5, 2.5}, areaAt{"0", 0.75, 3}, areaAt{"0", 0.8, 0})
}

// inWorkspace runs commands in a folder, and returns what they print.
func inWorkspace(t *testing.T, dir, buildFile string, commands ...string) string {
	t.Helper()
	write(t, dir, "WORKSPACE.hcl", nil)
	write(t, dir, "BUILD.hcl", []byte(buildFile))
	var out strings.Builder
	for _, command := range commands {
		args := slices.Concat([]string{"-C", dir}, strings.Fields(command), []string{"--no-cache"})
		if cli.Run(t.Context(), builtin.Rules(), args, &out, &out) != 0 {
			t.Fatalf("%s:\n%s", command, &out)
		}
	}
	return out.String()
}

func TestRetargetingKeepsWeightsVisibilityAndSteps(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	rig, _, _ := fbxFace("smile", 0)
	addSkeleton(rig, chainstest.Mannequin(), 0.6)
	write(t, dir, "hero.fbx", rig.ASCII())
	clip, face, smile := fbxFace("smile", 0)
	joints := addSkeleton(clip, chainstest.Mixamo(), 1)
	layer := addSmile(clip, face, smile)
	clip.Animate(layer, joints["m:LeftForeArm"], "Lcl Rotation", "Y", w.Key{Flags: stepKey}, w.Key{Seconds: 0.51, Value: -90, Flags: stepKey})
	write(t, dir, "talk.fbx", clip.ASCII())
	printed := inWorkspace(t, dir, `
		naming_preset "studio" {
			parent = "builtin:hive"
			config "armcomponent" {
				rules  = { skinJointName = "{id}_{side}" }
				fields = { id = { end = "paw" } }
			}
		}
		scene "hero" {
			src        = "hero.fbx"
			clip_files = ["talk.fbx"]
		}
		glb "glb" {
			scene         = ":hero"
			naming        = ":studio"
			skeleton_lock = "hero.lock"
		}`, "lock //:glb", "build --verify //:glb")
	if !strings.Contains(printed, "1 retargeted") {
		t.Error(printed)
	}
	file := filepath.Join(dir, "rigbuild-out", "hero.glb")
	wantSmile(t, file)
	index := map[string]int{}
	for n, node := range open(t, file).Nodes {
		index[node.Name] = n
	}
	player := must(glb.NewPlayer(must(os.ReadFile(file))))
	for seconds, want := range map[float64]geom.Vec3{0.505: {X: 1}, 0.515: {Z: 1}} {
		pose := player.Nodes(0, 30*seconds)
		if forearm := pose[index["paw_L"]].O.Sub(pose[index["elbow_L"]].O); !(forearm.Angle(want) < 6*geom.Degree) || forearm.Len() == 0 {
			t.Errorf("at %g s the forearm is %v", seconds, forearm)
		}
	}
}

func TestMorphsWithVisibilityInEveryLayout(t *testing.T) {
	t.Parallel()
	for _, skinned := range []bool{false, true} {
		s, face, smile := fbxFace("smile", 0)
		if skinned {
			s, face, smile = fbxSkinnedFace()
		}
		addSmile(s, face, smile)
		for _, setting := range []string{"flatten = true", "generate_lods = [0.5]", "flatten = true\ngenerate_lods = [0.5]"} {
			dir := t.TempDir()
			write(t, dir, "face.fbx", s.ASCII())
			inWorkspace(t, dir, `
				scene "face" { src = "face.fbx" }
				glb "glb" {
					scene         = ":face"
					skeleton_lock = "face.lock"
					`+setting+`
				}`, "lock //:glb", "build --verify //:glb")
			t.Run(fmt.Sprint(skinned, setting), func(t *testing.T) { wantSmile(t, filepath.Join(dir, "rigbuild-out", "face.glb")) })
		}
	}
}

// fbxSkinnedFace is fbxFace on two joints.
func fbxSkinnedFace() (s *w.Scene, face, smile *w.Object) {
	s = &w.Scene{Settings: []*w.Node{w.Property("UnitScaleFactor", 100), w.Property("TimeMode", 6)}}
	face = s.Model("face", "Mesh", nil)
	geometry := addTriangle(s, face)
	smile = addSmileShapes(s, geometry, "smile", 0)
	skin := s.Object("Deformer", "", "Skin").Into(geometry)
	head := s.Model("head", "LimbNode", nil)
	s.Cluster(skin, head, [3]float64{}, 0, 1)
	s.Cluster(skin, s.Model("brow", "LimbNode", head, w.Property("Lcl Translation", 0, 1, 0)), [3]float64{0, 1, 0}, 2)
	return s, face, smile
}

func TestInstancesOfAMorphedMeshAreHiddenApart(t *testing.T) {
	t.Parallel()
	s, face := fbxCard()
	twin := s.Model("twin", "Mesh", nil, w.Property("Lcl Translation", 0, 0, 5))
	geometry := addTriangle(s, twin).Into(s.Model("other", "Mesh", face))
	addSmile(s, twin, addSmileShapes(s, geometry, "smile", 0))
	for _, flatten := range []string{"flatten=false", "flatten=true"} {
		file, _ := export(t, write(t, t.TempDir(), "faces.fbx", s.ASCII()), flatten)
		wantAreas(t, file, areaAt{"0", 0, 1.5}, areaAt{"0", 0.5, 5.5}, areaAt{"0", 1, 4})
	}
}

func TestGeneratedLODsKeepInstancesAndTheHierarchy(t *testing.T) {
	t.Parallel()
	ball := new(synth.Mesh)
	ball.AddTube(24, synth.Ovoid(geom.Vec3{}, geom.Vec3{Y: 100}, 50, 16)...)
	var points []float64
	for _, p := range ball.Positions {
		points = append(points, float64(p.X), float64(p.Y), float64(p.Z))
	}
	var faces [][]int32
	for corners := range slices.Chunk(ball.Triangles(), 3) {
		faces = append(faces, []int32{int32(corners[0]), int32(corners[1]), int32(corners[2])})
	}
	s := new(w.Scene)
	shelf := s.Model("Shelf", "Null", nil, w.Property("Lcl Rotation", 0, 40, 0))
	geometry := s.Geometry(s.Model("Ball0", "Mesh", shelf), points, faces...)
	for i := 1; i < 20; i++ {
		geometry.Into(s.Model(fmt.Sprint("Ball", i), "Mesh", shelf, w.Property("Lcl Translation", 200*float64(i), 0, 0)))
	}
	source := write(t, t.TempDir(), "balls.fbx", s.Binary(7400))
	plain, _ := export(t, source)
	for _, layout := range []string{"extension", "nodes"} {
		file, printed := export(t, source, "generate_lods=[0.25]", "lod_layout="+layout)
		validate(t, file)
		if got, before := len(open(t, file).chunk), len(open(t, plain).chunk); got > 2*before {
			t.Errorf("with %s, a LOD takes the buffer from %d to %d bytes:\n%s", layout, before, got, printed)
		}
		if layout == "extension" {
			if tree := openGraph(t, file).tree(); !strings.HasPrefix(tree, "Shelf(Ball0(Ball0_LOD0*) Ball1(Ball1_LOD0*) ") {
				t.Error(tree)
			}
			continue
		}
		back := readBack(t, file)
		pose := back.Rig.RestPose()
		if gathertest.World(back, pose, "Ball7_LOD1") != gathertest.World(back, pose, "Ball7") {
			t.Errorf("a LOD is not where its node is: %s", openGraph(t, file).tree())
		}
	}
}

func TestEightInfluencesWithinMaxSkinJoints(t *testing.T) {
	t.Parallel()
	var files []string
	cut := 0
	for seed := range uint64(12) {
		scene := synth.RandomRig(seed, synth.RigOptions{MaxJoints: 80, MaxWeights: 8})
		file, printed := export(t, write(t, t.TempDir(), "rig.glb", scene.GLB()), "fps=30", "max_influences=8", "max_skin_joints=24")
		files = append(files, file)
		skins := open(t, file).Skins
		for _, skin := range skins {
			if len(skin.Joints) > 24 {
				t.Errorf("seed %d has a skin of %d joints", seed, len(skin.Joints))
			}
		}
		if len(skins) > 1 {
			cut++
		}
		player := must(glb.NewPlayer(must(os.ReadFile(file))))
		last := scene.Clips[0].Frames - 1
		played := player.Vertices(player.Nodes(0, float64(last)), player.Weights(0, float64(last)))
		if d := gap(played, usedPoints(scene, 0, last)); !(d <= reported(t, printed)+1e-5) {
			t.Errorf("seed %d is off by %g m:\n%s", seed, d, printed)
		}
	}
	if cut == 0 {
		t.Error("no skin was cut")
	}
	validate(t, files...)
}

// The shape lifts one corner by 1, which tips the face from +Z to halfway between -Y and +Z.
func TestAShapeAtFullWeightTipsTheNormals(t *testing.T) {
	t.Parallel()
	s := &w.Scene{Settings: []*w.Node{w.Property("UnitScaleFactor", 100)}}
	geometry := addTriangle(s, s.Model("card", "Mesh", nil))
	geometry.Add(w.Element("Normal", "ByPolygonVertex", w.New("Normals", w.Reals{0, 0, 1, 0, 0, 1, 0, 0, 1})))
	shapes := s.Object("Deformer", "", "BlendShape").Into(geometry)
	channel := s.Object("Deformer", "tip", "BlendShapeChannel", w.Property("DeformPercent", 100)).Into(shapes)
	s.Object("Geometry", "", "Shape").Into(channel).Add(w.New("Indexes", w.Ints{2}), w.New("Vertices", w.Reals{0, 0, 1}))
	file, _ := export(t, write(t, t.TempDir(), "card.fbx", s.ASCII()))
	if !bytes.Contains(must(os.ReadFile(file)), []byte(`"weights":[1,1]`)) {
		t.Error("the saved weights of the target and of to_neutral are not 1")
	}
	back := readBack(t, file)
	mesh := &back.Geometry.Meshes[0]
	tipped := geom.Vec3{Y: -math.Sqrt2 / 2, Z: math.Sqrt2 / 2}
	for weights, want := range map[[2]float32]geom.Vec3{{1, 1}: tipped, {0, 0}: tipped, {0, 1}: {Z: 1}} {
		for v := range mesh.Positions {
			_, delta := model.Blend(mesh.Deltas.Of(v), weights[:])
			if got := mesh.Normals()[v].Wide().Add(delta); got.Sub(want).Len() > 1e-3 {
				t.Errorf("with the weights %v, vertex %d has the normal %v", weights, v, got)
			}
		}
	}
}

// Blender writes a clip for each object, and a game plays them all at once.
func TestClipsOfDifferentObjectsCanPlayTogether(t *testing.T) {
	t.Parallel()
	scene := arm("body")
	box := synth.Mesh{Name: "crate"}
	box.AddBox(geom.Vec3{}, geom.Splat(1))
	crate := scene.AddMesh(box, synth.None)
	for _, n := range []int{scene.Find("shoulder"), scene.Find("elbow"), crate} {
		scene.AddClip(scene.Nodes[n].Name+"Action.001", 30, 4, func(frame int, locals []geom.TRS) { locals[n].R = aboutZ(float64(10 * frame)) })
	}
	scene.AddClip("Open", 30, 4, func(frame int, locals []geom.TRS) { locals[crate].R = aboutZ(float64(-10 * frame)) })
	for flatten, want := range map[string]string{
		"flatten=false": "shoulder+elbow shoulder+elbow crate shoulder+elbow+crate",
		"flatten=true":  "shoulder+elbow+crate shoulder+elbow+crate shoulder+elbow+crate shoulder+elbow+crate",
	} {
		d := open(t, exportScene(t, scene, flatten))
		var got []string
		for _, clip := range d.Animations {
			var nodes []string
			for _, channel := range clip.Channels {
				nodes = append(nodes, d.Nodes[channel.Target.Node].Name)
			}
			got = append(got, strings.Join(nodes, "+"))
		}
		expect(t, flatten, strings.Join(got, " "), want)
	}
}

func TestATakeThatOnlyMovesACameraIsNotStill(t *testing.T) {
	t.Parallel()
	s, _ := fbxCard()
	eye := s.Model("Eye", "Camera", nil)
	_, layer := s.Take("Take 001", 0, 1)
	s.Animate(layer, eye, "Lcl Translation", "X", w.Key{}, w.Key{Seconds: 1, Value: 5})
	source := write(t, t.TempDir(), "set.fbx", s.ASCII())
	for flatten, want := range map[string]int{"flatten=false": 1, "flatten=true": 0} {
		if file, printed := export(t, source, flatten, "skip_still_takes=true"); len(open(t, file).Animations) != want {
			t.Errorf("with %s, want %d clips:\n%s", flatten, want, printed)
		}
	}
}

func TestAnImageInAMeshoptViewIsDecoded(t *testing.T) {
	t.Parallel()
	image := asPNG(t, pixel(1))
	image = append(image, make([]byte, -len(image)&3)...) // the codec takes whole words
	packed := meshopt.EncodeAttributes(image, 4)
	floats := must(binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0}))
	source := fmt.Appendf(nil, `{"asset":{"version":"2.0"},"extensionsRequired":["EXT_meshopt_compression"],
		"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0}]}],
		"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],"textures":[{"source":0}],"images":[{"bufferView":1}],
		"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},{"bufferView":0,"componentType":5126,"count":3,"type":"VEC2"}],
		"bufferViews":[{"buffer":0,"byteLength":36},{"buffer":1,"byteLength":%d,"extensions":{"EXT_meshopt_compression":
			{"buffer":0,"byteOffset":36,"byteLength":%d,"byteStride":4,"mode":"ATTRIBUTES","count":%d}}}],
		"buffers":[{"uri":"data:application/octet-stream;base64,%s"},{"extensions":{"EXT_meshopt_compression":{"fallback":true}}}]}`,
		len(image), len(packed), len(image)/4, base64.StdEncoding.EncodeToString(append(floats, packed...)))
	file, printed := export(t, write(t, t.TempDir(), "card.gltf", source))
	if d := open(t, file); len(d.Images) != 1 || !bytes.Equal(d.image(0), image) {
		t.Errorf("the image is not carried:\n%s", printed)
	}
}
