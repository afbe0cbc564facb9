package main

import (
	"fmt"
	"path/filepath"

	"github.com/rigbuild/rigbuild/internal/testing/synth"
)

// products makes two things ten times as many at once. Time and memory should grow tenfold, not a hundredfold.
func (b *bench) products() {
	growthHeading()
	for _, product := range []struct {
		what string
		from int
		// write returns a function that edits one file.
		write func(dir string, n int) (edit func())
	}{
		{"clip files, and a target for each 30", 300, chosenClips},
		{"models, and a material block for each 10", 200, paintedModels},
	} {
		small, large := b.folder("product-small"), b.folder("product-large")
		editSmall := product.write(small, product.from)
		editLarge := product.write(large, 10*product.from)
		costs := race(3, b.cold(small, "//..."), b.cold(large, "//..."))
		growthRow(product.what+", first build", product.from, costs[0], costs[1])
		b.settle(small)
		b.ours(large, nil, "//...").run()
		costs = race(5, b.ours(small, nil, "//..."), b.ours(large, nil, "//..."))
		growthRow("the same, no-op", product.from, costs[0], costs[1])
		costs = race(3, b.ours(small, editSmall, "//..."), b.ours(large, editLarge, "//..."))
		growthRow("the same, one edit", product.from, costs[0], costs[1])
	}
}

// chosenClips has targets that each choose three of a scene's clip files.
func chosenClips(dir string, n int) (edit func()) {
	size := synth.Size{Triangles: 2000, Bones: 40, Frames: 30}
	write(dir, "hero.glb", synth.Character(1, size).GLB())
	size.Clips = 1
	write(dir, "moving.glb", synth.Character(1, size).GLB())
	moving := readAsset(filepath.Join(dir, "moving.glb"))
	for i := range n {
		write(dir, fmt.Sprintf("anim/clip%d.glb", i), moving.clipFile(0, i))
	}
	build := "scene \"hero\" {\nsrc = \"hero.glb\"\nclip_files = glob(\"anim/*\")\n}\n"
	build += numbered(n/30, "x42 \"t%d\" {\nscene = \":hero\"\nout = \"t%[1]d\"\nclips = [\"clip%[1]d\", \"clip1%[1]d\", \"clip2%[1]d\"]\n}\n")
	write(dir, "WORKSPACE.hcl", "")
	write(dir, "BUILD.hcl", build)
	return func() {
		n++
		write(dir, "anim/clip5.glb", moving.clipFile(0, n))
	}
}

// paintedModels has one target, with a material block and an image for each ten of its models.
func paintedModels(dir string, n int) (edit func()) {
	for i := range n {
		prop := synth.Prop(uint64(i))
		prop.Materials[0].Name = fmt.Sprint("paint", i/10)
		write(dir, fmt.Sprintf("art/prop%d.glb", i), prop.GLB())
	}
	for i := range n / 10 {
		write(dir, fmt.Sprintf("paint/%d.png", i), paint(uint64(i), 16))
	}
	writeFeatureBuild(dir, "", numbered(n/10, "material \"paint%d\" {\nbase_color_texture = \"paint/%[1]d.png\"\n}\n"))
	return func() {
		n++
		write(dir, "paint/5.png", paint(uint64(n), 16))
	}
}
