package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/testing/synth"
	w "github.com/rigbuild/rigbuild/internal/testing/synth/fbxwrite"
)

// textured builds a folder of FBX models to glb. Ten models share each image, which both programs embed.
func (b *bench) textured() {
	const models = 200
	dir := b.folder("textured")
	write(dir, "WORKSPACE.hcl", "")
	write(dir, "BUILD.hcl", "scene \"props\" {\n  srcs = glob(\"art/*.fbx\")\n}\n\nglb \"glb\" {\n  scene = \":props\"\n}\n")
	var ninja strings.Builder
	ninja.WriteString("builddir = ninja-out\nrule convert\n  command = assimp export $in $out -fglb2 -tri -jiv -embtex\n")
	for i := range models {
		texture := fmt.Sprintf("paint%02d.png", i/10)
		if i%10 == 0 {
			write(dir, "art/"+texture, paint(uint64(i), 512))
		}
		write(dir, fmt.Sprintf("art/prop%03d.fbx", i), texturedFBX(uint64(i), texture))
		fmt.Fprintf(&ninja, "build ninja-out/prop%03d.glb: convert art/prop%03[1]d.fbx\n", i)
	}
	write(dir, "build.ninja", ninja.String())
	raceHeading()
	compare("First build of 200 textured FBX models, to glb", 3, b.cold(dir, "//..."),
		"Ninja with assimp", runner{dir, []string{"ninja"}, func() { remove(dir, "ninja-out") }})
	compareCache(dir)
}

// compareCache prints the row of the cache's size over that of the outputs.
func compareCache(dir string) {
	cache := sizeOf(filepath.Join(dir, ".cache"))
	outputs := sizeOf(filepath.Join(dir, "rigbuild-out"))
	row("Its cache", diag.Bytes(cache), "the outputs", diag.Bytes(outputs), fmt.Sprintf("%.2f", float64(cache)/float64(outputs)))
}

func sizeOf(dir string) (size int64) {
	check(filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			size += must(entry.Info()).Size()
		}
		return err
	}))
	return size
}

// paint returns a square PNG: gradients, with some grain.
func paint(seed uint64, side int) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			picture.SetRGBA(x, y, color.RGBA{R: uint8(x / 2), G: uint8(y / 2), B: uint8(random.IntN(8)), A: 255})
		}
	}
	var file bytes.Buffer
	check(png.Encode(&file, picture))
	return file.Bytes()
}

// texturedFBX returns a static model with 1,000 to 10,000 triangles for each texture.
func texturedFBX(seed uint64, textures ...string) []byte {
	scene := new(w.Scene)
	for i, texture := range textures {
		addTextured(scene, seed+10*uint64(i), texture)
	}
	return scene.Binary(7500)
}

func addTextured(scene *w.Scene, seed uint64, texture string) {
	shape := synth.Character(seed, synth.Size{Triangles: 1000 * int(1+seed%10), Bones: 10})
	material := scene.Object("Material", "paint", "")
	scene.Object("Texture", "paint", "").Feeds(material, "DiffuseColor").
		Add(w.New("FileName", w.Text(texture)), w.New("RelativeFilename", w.Text(texture)))
	for _, mesh := range shape.Meshes {
		var points, normals, uvs w.Reals
		for v, p := range mesh.Positions {
			n, uv := mesh.Normals[v], mesh.UVs[v]
			points = append(points, float64(p.X)*100+float64(seed), float64(p.Y)*100, float64(p.Z)*100)
			normals = append(normals, float64(n.X), float64(n.Y), float64(n.Z))
			uvs = append(uvs, float64(uv.X), 1-float64(uv.Y))
		}
		faces := make([][]int32, len(mesh.Faces))
		for f, face := range mesh.Faces {
			for _, corner := range face {
				faces[f] = append(faces[f], int32(corner))
			}
		}
		node := scene.Model(mesh.Name, "Mesh", nil)
		material.Into(node)
		scene.Geometry(node, points, faces...).Add(
			w.Element("Normal", "ByVertice", w.New("Normals", normals)),
			w.Element("UV", "ByVertice", w.New("UV", uvs)),
			w.Element("Material", "AllSame", w.New("Materials", w.Ints{0})),
			layerOf("Normal", "UV", "Material"))
	}
}

// layerOf lists a geometry's elements, without which assimp ignores them.
func layerOf(kinds ...string) *w.Node {
	layer := w.New("Layer", w.Int32(0))
	for _, kind := range kinds {
		layer.Add(w.New("LayerElement").Add(w.New("Type", w.Text("LayerElement"+kind)), w.New("TypedIndex", w.Int32(0))))
	}
	return layer
}
