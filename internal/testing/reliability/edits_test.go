package reliability

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rigbuild/rigbuild/internal/testing/synth/fbxwrite"
)

func (w *workspace) expectGathered(r *result, subjects ...string) {
	w.t.Helper()
	var got []string
	for _, step := range r.ran() {
		if subject, ok := strings.CutPrefix(step, "gather "); ok {
			got = append(got, subject)
		}
	}
	if !slices.Equal(got, subjects) {
		w.t.Fatalf("gathered %q, want %q", got, subjects)
	}
}

func (w *workspace) expectNothingRan(r *result) {
	w.t.Helper()
	if steps := r.ran(); steps != nil {
		w.t.Fatalf("these steps ran: %q", steps)
	}
}

func TestEditThatKeepsSizeAndTime(t *testing.T) {
	for _, old := range []bool{false, true} {
		for _, shift := range []time.Duration{0, -time.Hour} {
			w := newWorkspace(t, studio())
			for version := range 3 {
				if len(fbxText(version)) != len(fbxText(0)) {
					t.Fatal("the versions differ in size")
				}
				w.writeKeepingTime("hero/hero.fbx", fbxText(version), shift)
				if old {
					settle()
				}
				if r := w.build(); version > 0 {
					w.expectGathered(r, "hero/hero.fbx")
				}
			}
			w.expectClean()
		}
	}
}

func TestFilesThatNoBuildFileNames(t *testing.T) {
	w := newWorkspace(t, studio())
	settle()
	w.build()
	for _, edit := range []struct{ name, text, gathers string }{
		{"props/b.bin", gltfBuffer(1), "props/b.gltf"},
		{"lib/rigs/parts/leg.ma", mayaLeg(1), "bug/bug.ma"},
		{"hero/anim/run.fbx", fbxBinary(2), "hero/anim/run.fbx"},
		{"show/rigs/rig.ma", mayaRig(1), "bug/bug.ma"}, // a better match for the reference than the old one
		{"show/rigs/parts/leg.ma", mayaLeg(2), "bug/bug.ma"},
	} {
		before := w.outputs()
		w.write(edit.name, edit.text)
		settle()
		w.expectGathered(w.build(), edit.gathers)
		w.expectClean()
		if maps.Equal(before, w.outputs()) {
			t.Errorf("%s changed no output", edit.name)
		}
	}
}

func TestACopyOfTheWorkspaceSharesItsSteps(t *testing.T) {
	w, other := newWorkspace(t, studio()), newWorkspace(t, studio())
	other.cache = w.cache
	w.build()
	other.expectNothingRan(other.build())
	other.write("props/b.bin", gltfBuffer(1))
	other.expectGathered(other.build(), "props/b.gltf")
	other.expectClean()
	w.expectNothingRan(w.build())
	w.expectClean()
}

func TestCRLFCheckout(t *testing.T) {
	unix, windows := studio(), studio()
	unix["props/b.gltf"] = strings.ReplaceAll(unix["props/b.gltf"], ",", ",\n")
	for name, text := range unix {
		if strings.HasSuffix(name, ".hcl") || strings.HasSuffix(name, ".ma") || name == "props/b.gltf" || name == "hero/hero.fbx" {
			windows[name] = strings.ReplaceAll(text, "\n", "\r\n")
		}
	}
	w, other := newWorkspace(t, unix), newWorkspace(t, windows)
	other.cache = w.cache
	w.build()
	if got, want := other.build().ran(), []string{"gather bug/bug.ma", "gather hero/hero.fbx", "gather props/b.gltf"}; !slices.Equal(got, want) {
		t.Errorf("ran %q, want only %q", got, want)
	}
	other.expectOutputs(w.outputs())

	// In a buffer, these are numbers.
	for _, ending := range []string{"\r\n\r\n", "\n\n\r\n"} {
		w.write("props/b.bin", ending+gltfBuffer(0)[len(ending):])
		w.expectGathered(w.try(), "props/b.gltf")
	}
}

func TestWrongCaseFailsOnEverySystem(t *testing.T) {
	for from, to := range map[string]string{
		"hero/hero.fbx": "hero/Hero.FBX", "props/b.bin": "props/B.bin", "hero/anim": "hero/Anim", "far/away": "far/Away", "far": "Far", "BUILD.hcl": "build.hcl",
	} {
		w := newWorkspace(t, studio())
		w.write("far/away/rock.glb", glb(1))
		w.write("rock/BUILD.hcl", strings.Replace(exportAll(""), `glob("")`, `["//far/away/rock.glb"]`, 1))
		patterns := []string{"//hero:all", "//props:all", "//rock:all"}
		settle()
		w.build(patterns...)
		w.rename(from, to)
		w.expect(w.try(patterns...), 1, fmt.Sprintf("is spelled %q on disk", to[strings.LastIndex(to, "/")+1:]))
	}

	w := newWorkspace(t, studio())
	w.write("hero/BUILD.hcl", heroBuild(0)+"x42 \"other\" {\n  scene = \":hero\"\n  out = \"Hero\"\n}\n")
	w.expect(w.try(), 1, "which are one file on Windows")
}

func TestFolderThatBecomesALinkToOutside(t *testing.T) {
	w := newWorkspace(t, props())
	outside := newWorkspace(t, files{"other": ""})
	w.write("far/away/rock.glb", glb(2))
	w.write("props/BUILD.hcl", strings.Replace(exportAll(""), `glob("")`, `["//far/away/rock.glb"]`, 1))
	settle()
	w.build()
	must(t, os.Rename(w.path("far"), outside.path("far")))
	w.link(outside.path("far"), "far")
	w.expect(w.try(), 1, "follows a link outside")
	w.build("--root", outside.root)
}

func TestScenesCannotReadOutsideTheWorkspace(t *testing.T) {
	w := newWorkspace(t, studio())
	w.write("../b.bin", gltfBuffer(0))
	w.write("../leg.ma", mayaLeg(0))
	for _, uri := range []string{"../../b.bin", "%2e%2e/%2E%2E/b.bin", `..\\..\\b.bin`, strings.ReplaceAll(w.path("../b.bin"), `\`, "/")} {
		w.write("props/b.gltf", strings.Replace(gltfText(0), "b.bin", uri, 1))
		w.expect(w.try("//props:all"), 1, "b.bin")
	}
	must(t, os.Remove(w.path("lib/rigs/parts/leg.ma")))
	for _, name := range []string{"../../leg.ma", w.path("../leg.ma")} {
		w.write("bug/bug.ma", mayaHeader+mayaReference("leg", name))
		w.expect(w.try("//bug:all"), 1, "leg.ma")
	}
	w.build("//bug:all", "--root", w.path(".."))
}

func TestLFSPointersGetOneMessage(t *testing.T) {
	w := newWorkspace(t, studio())
	for _, name := range []string{"props/a.glb", "props/b.bin", "hero/hero.fbx", "hero/anim/walk.fbx", "lib/rigs/rig.ma"} {
		w.write(name, lfsPointer)
	}
	for range 3 { // by the last, the pointers' digests are remembered
		r := w.expect(w.try(), 1, "4  Git LFS pointer")
		if n := strings.Count(r.stderr, "git lfs pull"); n != 1 {
			t.Fatalf("the command is given %d times:\n%s", n, r.stderr)
		}
		settle()
	}
}

func TestEditOfSettingsForASourceWithBlendShapes(t *testing.T) {
	for _, percent := range []float64{0, 40} {
		s := new(fbxwrite.Scene)
		face := s.Geometry(s.Model("face", "Mesh", nil), []float64{0, 0, 0, 1, 0, 0, 0, 1, 0}, []int32{0, 1, 2})
		shapes := s.Object("Deformer", "", "BlendShape").Into(face)
		smile := s.Object("Deformer", "smile", "BlendShapeChannel", fbxwrite.Property("DeformPercent", percent)).Into(shapes)
		s.Object("Geometry", "", "Shape").Into(smile).
			Add(fbxwrite.New("Indexes", fbxwrite.Ints{1}), fbxwrite.New("Vertices", fbxwrite.Reals{0, 0, 4}))
		const build = "scene \"face\" { src = \"face.fbx\" }\nglb \"glb\" {\nscene = \":face\"\nflatten = %t\n}\n"
		w := newWorkspace(t, files{"WORKSPACE.hcl": "", "face.fbx": string(s.ASCII()), "BUILD.hcl": fmt.Sprintf(build, false)})
		w.build()
		w.write("BUILD.hcl", fmt.Sprintf(build, true))
		w.expectGathered(w.build())
		w.expectClean()
	}
}
