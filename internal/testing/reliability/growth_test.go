package reliability

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rigbuild/rigbuild/internal/testing/synth"
	"github.com/rigbuild/rigbuild/passes/geom"
)

// withTakes returns one skeleton with takes that move as a seed says. Those whose name starts with Take stand still.
func withTakes(seed int, names ...string) string {
	scene := synth.Character(1, synth.Size{Triangles: 60, Bones: 8})
	moving := synth.Character(uint64(seed), synth.Size{Triangles: 60, Bones: 8, Clips: len(names), Frames: 4})
	for i, clip := range moving.Clips {
		clip.Name = names[i]
		for n := range clip.Tracks {
			clip.Tracks[n].Positions = nil
			if strings.HasPrefix(clip.Name, "Take") {
				clip.Tracks[n].Rotations = slices.Repeat([]geom.Quatf{scene.Nodes[n].Rest.R.Narrow()}, clip.Frames)
			}
		}
		scene.Clips = append(scene.Clips, clip)
	}
	return string(scene.GLB())
}

const heroScene = "scene \"hero\" {\nsrc = \"hero.glb\"\nclip_files = glob(\"anim/*\")\nretarget = %q\n}\n"

func clipTarget(number int, settings string) string {
	return fmt.Sprintf("glb \"t%d\" {\nscene = \"//:hero\"\nout = \"t%[1]d\"\n%s\n}\n", number, settings)
}

// clipStudio has targets that each choose two of many clip files, each target in a package of its own.
func clipStudio(targets, clipFiles int) files {
	sources := files{"WORKSPACE.hcl": "", "hero.glb": withTakes(1), "BUILD.hcl": fmt.Sprintf(heroScene, "auto")}
	for i := range clipFiles {
		sources[fmt.Sprintf("anim/c%d.glb", i)] = withTakes(2+i, "take")
	}
	for i := range targets {
		sources[fmt.Sprintf("p%d/BUILD.hcl", i)] = clipTarget(i, fmt.Sprintf(`clips = ["c%d", "c%d"]`, 2*i, 2*i+1))
	}
	return sources
}

func (r *result) count(pass string) (steps int) {
	for _, step := range r.Steps {
		if step.Pass == pass {
			steps++
		}
	}
	return steps
}

func (r *result) built() (names []string) {
	for _, job := range r.Jobs {
		if job.State == "built" {
			names = append(names, job.Name)
		}
	}
	return names
}

func TestTargetsAndClipFilesAddUp(t *testing.T) {
	const targets, clipFiles = 10, 60
	w := newWorkspace(t, clipStudio(targets, clipFiles))
	settle()
	// Each file is read for the index, and then by the target that chooses it. Every target reads the source.
	first := w.build()
	if first.count("gather") != 1+clipFiles+3*targets || first.count("bind_clips") != 2*targets {
		t.Errorf("the first build has %d gather and %d bind_clips", first.count("gather"), first.count("bind_clips"))
	}
	if steps := w.build().Steps; len(steps) > 0 {
		t.Errorf("a build with nothing to do has the steps %v", steps)
	}

	w.write("anim/c3.glb", withTakes(100, "take"))
	edited := w.build()
	if !slices.Equal(edited.built(), []string{"rigbuild-out/p1/t1.glb"}) || edited.count("gather") != 1+clipFiles+3 {
		t.Errorf("an edit of a chosen clip builds %v, with %d gather", edited.built(), edited.count("gather"))
	}
	w.write("anim/c50.glb", withTakes(101, "take"))
	if ran := w.build().ran(); !slices.Equal(ran, []string{"gather anim/c50.glb"}) {
		t.Errorf("an edit of a clip that no target chooses runs %v", ran)
	}
	w.expectClean()

	// The manifest and query still list every clip file, since each can take a chosen name.
	w.build("--manifest", w.path("manifest.json"))
	manifest, err := os.ReadFile(w.path("manifest.json"))
	must(t, err)
	if count := bytes.Count(manifest, []byte("anim/c50.glb")); count != targets {
		t.Errorf("the manifest lists a clip file for %d outputs", count)
	}
	if listed := w.run("query", "//p0:t0", "--json").stdout; !strings.Contains(listed, "anim/c50.glb") {
		t.Errorf("query lists %s", listed)
	}
}

func TestAnEditOfAnotherClipFileCanTakeAChosenName(t *testing.T) {
	sources := clipStudio(1, 30)
	sources["anim/a@c.glb"] = withTakes(50, "take")
	sources["anim/c_1.glb"] = withTakes(51, "take")
	sources["p0/BUILD.hcl"] = clipTarget(0, `clips = ["c_1"]`)
	w := newWorkspace(t, sources)
	settle()
	w.build()
	before := w.outputs()

	w.write("anim/a@c.glb", withTakes(50, "0", "1"))
	w.expect(w.try(), 0, `there is another clip named "c_1"`)
	if len(differences(before, w.outputs())) != 1 {
		t.Error("the target still exports the file that lost its name")
	}
	w.expectClean()

	w.write("anim/c9.glb", "damaged")
	w.expect(w.try(), 1, "anim/c9.glb")
}

// A pattern that matches nothing makes an export read all the takes, and changes nothing else.
func TestChoosingByTheIndexEqualsReadingAll(t *testing.T) {
	stems := []string{"a", "b", "x@a", "y@A", "a_2", "a_run", "run", "lib", "x@lib"}
	takes := []string{"a", "run", "walk", "b_walk", "Take 001", "Take 002"}
	patterns := []string{"a", "a_2", "a*", "*run", "*_2", "lib*", "walk", "b*", "*a*"}
	for seed := range 12 {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		some := func(names []string, count int) (picked []string) {
			for _, i := range random.Perm(len(names))[:count] {
				picked = append(picked, names[i])
			}
			return picked
		}
		sources := files{"WORKSPACE.hcl": "", "hero.glb": withTakes(1, some(takes, random.IntN(3))...)}
		for i, stem := range some(stems, 7) {
			sources["anim/"+stem+".glb"] = withTakes(2+i, some(takes, random.IntN(4))...)
		}
		build := fmt.Sprintf(heroScene, []string{"auto", "always"}[seed%2])
		for i, pattern := range patterns {
			settings := fmt.Sprintf("clips = [%q]\nskip_still_takes = %t\n", pattern, random.IntN(2) == 0)
			build += clipTarget(2*i, settings) + clipTarget(2*i+1, settings+`loop = ["nothing*"]`)
		}
		sources["BUILD.hcl"] = build
		w := newWorkspace(t, sources)
		w.try()
		outputs := w.outputs()
		if len(outputs) < len(patterns) {
			t.Fatalf("seed %d gives only %d outputs", seed, len(outputs))
		}
		for i, pattern := range patterns {
			if outputs[fmt.Sprintf("t%d.glb", 2*i)] != outputs[fmt.Sprintf("t%d.glb", 2*i+1)] {
				t.Errorf("with seed %d, %q chooses other clips by the index", seed, pattern)
			}
		}
	}
}

func greyPNG(t *testing.T, level int) string {
	picture := image.NewGray(image.Rect(0, 0, 1, 1))
	picture.SetGray(0, 0, color.Gray{Y: uint8(level)})
	var file bytes.Buffer
	must(t, png.Encode(&file, picture))
	return file.String()
}

func TestMaterialBlocksAndModelsAddUp(t *testing.T) {
	const models = 12
	sources := files{"WORKSPACE.hcl": ""}
	blocks := "material \"m*3\" { roughness = 0.25 }\nmaterial \"unused\" { roughness = 1 }\n"
	alone := ""
	for i := range models {
		prop := synth.Prop(uint64(i))
		for m := range prop.Materials {
			prop.Materials[m].Name = fmt.Sprint("m", i)
		}
		sources[fmt.Sprintf("props/p%02d.glb", i)] = string(prop.GLB())
		sources[fmt.Sprintf("paint/%d.png", i)] = greyPNG(t, i)
		blocks += fmt.Sprintf("material \"m%d\" { base_color_texture = \"paint/%[1]d.png\" }\n", i)
		alone += fmt.Sprintf("scene \"p%02d\" { src = \"props/p%02[1]d.glb\" }\n", i)
		alone += fmt.Sprintf("glb \"glb%02d\" {\nscene = \":p%02[1]d\"\nsettings = \":paint\"\n}\n", i)
	}
	settings := "export_settings \"paint\" {\n" + blocks + "}\n"
	sources["BUILD.hcl"] = settings + alone
	want := cleanOutputs(t, sources)

	sources["BUILD.hcl"] = settings + "scene \"props\" { srcs = glob(\"props/*\") }\nglb \"glb\" {\nscene = \":props\"\nsettings = \":paint\"\n}\n"
	w := newWorkspace(t, sources)
	settle()
	first := w.build()
	w.expectOutputs(want)
	if strings.Count(first.stderr, "no material matches") != 1 || !strings.Contains(first.stderr, `matches "unused"`) {
		t.Errorf("the warnings are:\n%s", first.stderr)
	}

	// The target's first export has all the blocks, so that it can warn. No other sees an image that it does not use.
	w.write("paint/7.png", greyPNG(t, 200))
	edited := w.build()
	if !slices.Equal(edited.built(), []string{"rigbuild-out/p07.glb"}) || edited.count("gather") != 2 {
		t.Errorf("an edit of an image builds %v, with %d gather", edited.built(), edited.count("gather"))
	}
	w.expectClean()
}

func TestVerifyRunsEachStepOnce(t *testing.T) {
	w := newWorkspace(t, clipStudio(5, 10))
	w.build()
	var gathered []string
	for _, step := range w.build("--verify", "-j", "1").ran() {
		if strings.HasPrefix(step, "gather ") {
			gathered = append(gathered, step)
		}
	}
	if len(gathered) != 11 || len(slices.Compact(gathered)) != 11 {
		t.Errorf("11 files are verified by %v", gathered)
	}
}
