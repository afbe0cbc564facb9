package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rigbuild/rigbuild/internal/testing/synth"
	w "github.com/rigbuild/rigbuild/internal/testing/synth/fbxwrite"
	"github.com/rigbuild/rigbuild/internal/testing/synth/mbwrite"
)

// workload writes sources of size n into dir/art. It returns lines for the scene block and for the glb block.
type workload func(dir string, n int) (scene, settings string)

// features builds each to glb, at one and ten times the size.
func (b *bench) features() {
	verify := []string{"--verify"}
	growthHeading()
	for _, feature := range []struct {
		what  string
		from  int
		write workload
		flags []string
	}{
		{"triangles, plain", 10000, characterWith(""), nil},
		{"triangles, compressed", 10000, characterWith(`compression = "meshopt"`), nil},
		{"triangles, with a LOD", 1000, characterWith("generate_lods = [0.5]"), nil},
		{"triangles, verified", 10000, characterWith(""), verify},
		{"morph targets", 20, morphTargets, nil},
		{"textures, shrunk", 2, shrunkTextures, nil},
		{"instances", 300, instances, nil},
		{"instances, verified", 300, instances, verify},
		{"faces of a .mb", 10000, binaryScene, nil},
		{"nodes of Maya history", 50, extrusions, nil},
		{"clips, retargeted", 20, b.retargetedClips, nil},
		{"clips, mirrored", 20, b.mirroredClips, nil},
		{"clips, with root motion", 20, rootMotionClips, nil},
		{"sources, each with an override", 100, overriddenSources, nil},
	} {
		small := b.featureBuild("feature-small", feature.write, feature.from, feature.flags)
		large := b.featureBuild("feature-large", feature.write, 10*feature.from, feature.flags)
		costs := race(3, small, large)
		growthRow(feature.what, feature.from, costs[0], costs[1])
	}
}

func (b *bench) featureBuild(name string, writeSources workload, n int, flags []string) runner {
	dir := b.folder(name)
	scene, settings := writeSources(dir, n)
	writeFeatureBuild(dir, scene, settings)
	return b.cold(dir, append([]string{"//..."}, flags...)...)
}

// writeFeatureBuild exports dir/art to glb, with some lines in each block.
func writeFeatureBuild(dir, scene, settings string) {
	const build = "scene \"art\" {\nsrcs = glob(\"art/*\")\n%s\n}\nglb \"glb\" {\nscene = \":art\"\n%s\n}\n"
	write(dir, "WORKSPACE.hcl", "")
	write(dir, "BUILD.hcl", fmt.Sprintf(build, scene, settings))
}

func characterWith(settings string) workload {
	return func(dir string, triangles int) (string, string) {
		write(dir, "art/body.glb", synth.Character(1, synth.Size{Triangles: triangles, Bones: 40, Clips: 4, Frames: 30}).GLB())
		return "", settings
	}
}

// strip returns a row of squares. Each point is listed as x, y and z.
func strip(squares int) (points []float64, faces [][]int32) {
	for x := range squares + 1 {
		points = append(points, float64(x), 0, 0, float64(x), 1, 0)
	}
	for x := range int32(squares) {
		faces = append(faces, []int32{2 * x, 2*x + 2, 2*x + 3, 2*x + 1})
	}
	return points, faces
}

// morphTargets each move 500 of 5,000 vertices, and are all keyed.
func morphTargets(dir string, n int) (scene, settings string) {
	const vertices, moved = 5000, 500
	file := new(w.Scene)
	points, faces := strip(vertices/2 - 1)
	shapes := file.Object("Deformer", "", "BlendShape").Into(file.Geometry(file.Model("face", "Mesh", nil), points, faces...))
	_, layer := file.Take("talk", 0, 1)
	for target := range n {
		var indices w.Ints
		var moves w.Reals
		for v := range moved {
			indices = append(indices, int32((23*target+v)%vertices))
			moves = append(moves, 0, 0, 1+float64(v%7))
		}
		channel := file.Object("Deformer", fmt.Sprint("target", target), "BlendShapeChannel", w.Property("DeformPercent", 0)).Into(shapes)
		file.Object("Geometry", "", "Shape").Into(channel).Add(w.New("Indexes", indices), w.New("Vertices", moves))
		file.Animate(layer, channel, "DeformPercent", "DeformPercent", w.Key{}, w.Key{Seconds: 1, Value: 100})
	}
	write(dir, "art/face.fbx", file.Binary(7500))
	return "", ""
}

func shrunkTextures(dir string, n int) (scene, settings string) {
	var textures []string
	for i := range n {
		texture := fmt.Sprintf("paint/%d.png", i)
		write(dir, texture, paint(uint64(i), 512))
		textures = append(textures, "../"+texture)
	}
	write(dir, "art/props.fbx", texturedFBX(0, textures...))
	return "", "max_texture_size=256"
}

// instances have 400 vertices each, and turn together for a second.
func instances(dir string, n int) (scene, settings string) {
	file := new(w.Scene)
	table := file.Model("table", "Null", nil)
	points, faces := strip(199)
	shape := file.Geometry(file.Model("original", "Mesh", table), points, faces...)
	for i := range n - 1 {
		shape.Into(file.Model(fmt.Sprint("copy", i), "Mesh", table, w.Property("Lcl Translation", 0, 0, float64(1+i))))
	}
	_, layer := file.Take("turn", 0, 1)
	file.Animate(layer, table, "Lcl Rotation", "Y", w.Key{}, w.Key{Seconds: 1, Value: 90})
	write(dir, "art/table.fbx", file.Binary(7500))
	return "", ""
}

func binaryScene(dir string, n int) (scene, settings string) {
	var points [][3]float32
	var faces [][][]uint32
	for x := range n + 1 {
		points = append(points, [3]float32{float32(x), 0, 0}, [3]float32{float32(x), 1, 0})
	}
	for x := range uint32(n) {
		faces = append(faces, [][]uint32{{2 * x, 2*x + 2, 2*x + 3, 2*x + 1}})
	}
	file := mbwrite.New(2024, "cm", "film")
	file.Node("XFRM", "strip", "")
	file.Node("DMSH", "stripShape", "strip", file.Mesh(points, make([][2]float32, len(points)), faces...))
	write(dir, "art/strip.mb", file.Bytes())
	return "", ""
}

// extrusions lift the top of a cube again and again, so the mesh that each works on grows too.
func extrusions(dir string, n int) (scene, settings string) {
	const cube = `//Maya ASCII 2024 scene
createNode transform -n "tower";
createNode mesh -n "towerShape" -p "tower";
createNode polyCube -n "step0";
`
	const extrusion = `createNode polyExtrudeFace -n "step%[2]d";
	setAttr ".ics" -type "componentList" 1 "f[1]";
	setAttr ".ws" yes;
	setAttr ".lt" -type "double3" 0 0 1;
connectAttr "step%[1]d.out" "step%[2]d.ip";
`
	text := []byte(cube)
	for i := range n {
		text = fmt.Appendf(text, extrusion, i, i+1)
	}
	write(dir, "art/tower.ma", fmt.Appendf(text, "connectAttr \"step%d.out\" \"towerShape.i\";\n", n))
	return "", ""
}

// writeKnightClips returns the line that names the files.
func (b *bench) writeKnightClips(dir string, n int) string {
	knight := readAsset(filepath.Join(b.corpus, glbCharacters[0]))
	for i := range n {
		write(dir, fmt.Sprintf("anim/clip%d.glb", i), knight.clipFile(i%20, i/20))
	}
	return `clip_files=glob("anim/*.glb")`
}

func (b *bench) retargetedClips(dir string, n int) (scene, settings string) {
	write(dir, "art/zombie.glb", must(os.ReadFile(filepath.Join(b.corpus, "quality/human-zombie.glb"))))
	return b.writeKnightClips(dir, n), ""
}

func (b *bench) mirroredClips(dir string, n int) (scene, settings string) {
	write(dir, "art/knight.glb", must(os.ReadFile(filepath.Join(b.corpus, glbCharacters[0]))))
	return b.writeKnightClips(dir, n), "clips = [\"clip*\"]\n" + numbered(n, "clip \"clip%d\" {\nmirror = true\n}\n")
}

func rootMotionClips(dir string, n int) (scene, settings string) {
	write(dir, "art/body.glb", synth.Character(1, synth.Size{Triangles: 2000, Bones: 40, Clips: n, Frames: 30}).GLB())
	return "", "root_motion {\nbone = \"root\"\nroot = \"ground\"\n}"
}

func overriddenSources(dir string, n int) (scene, settings string) {
	for i := range n {
		write(dir, fmt.Sprintf("art/prop%d.glb", i), synth.Prop(uint64(i)).GLB())
	}
	return "", numbered(n, "override \"prop%d\" {\nmax_error = \"2mm\"\n}\n")
}

// numbered repeats a format with each number below n.
func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}
