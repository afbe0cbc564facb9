package cli_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/testing/reapitest"
	"github.com/rigbuild/rigbuild/internal/testing/synth"
)

// machine is a checkout with a cache of its own.
type machine struct {
	*testing.T
	dir, cache string
	env        []string
}

func newMachine(t *testing.T, checkout fs.FS) *machine {
	m := &machine{T: t, dir: t.TempDir(), cache: t.TempDir()}
	m.must(os.CopyFS(m.dir, checkout))
	m.must(os.RemoveAll(filepath.Join(m.dir, "rigbuild-out")))
	return m
}

// another returns an empty machine with the same sources.
func (m *machine) another(t *testing.T) *machine { return newMachine(t, os.DirFS(m.dir)) }

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) save(name string, data []byte) {
	m.must(os.MkdirAll(filepath.Dir(filepath.Join(m.dir, name)), 0o777))
	m.must(os.WriteFile(filepath.Join(m.dir, name), data, 0o666))
}

func (m *machine) command(args ...string) *exec.Cmd {
	command := exec.Command("rigbuild", args...)
	command.Dir = m.dir
	command.Env = slices.Concat(os.Environ(), m.env, []string{"RIGBUILD_CACHE=" + m.cache})
	return command
}

// built is what a build did.
type built struct {
	printed string
	// here and there list the passes that ran on the machine, and on the farm. Those of archives, which
	// are never sent, are only counted.
	here, there []string
	packing     int
	outputs     map[string]string
}

func (m *machine) build(args ...string) (b built) {
	m.Helper()
	file := filepath.Join(m.TempDir(), "report.json")
	printed, err := m.command(append([]string{"--report", file, "--remote-timeout", "1m"}, args...)...).CombinedOutput()
	if err != nil {
		m.Fatalf("%v:\n%s", err, printed)
	}
	var report struct {
		Steps []struct {
			Pass   string
			Status engine.Status
			Remote bool
		}
	}
	text, _ := os.ReadFile(file)
	m.must(json.Unmarshal(text, &report))
	for _, step := range report.Steps {
		if step.Status == engine.Ran && step.Remote {
			b.there = append(b.there, step.Pass)
		} else if step.Status == engine.Ran && (step.Pass == "compress" || step.Pass == "pk3") {
			b.packing++
		} else if step.Status == engine.Ran {
			b.here = append(b.here, step.Pass)
		}
	}
	b.printed = string(printed)
	b.outputs = m.outputs()
	return b
}

func (m *machine) outputs() map[string]string {
	outputs := map[string]string{}
	folder := os.DirFS(filepath.Join(m.dir, "rigbuild-out"))
	m.must(fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name[0] != '.' {
			data, _ := fs.ReadFile(folder, name)
			outputs[name] = string(data)
		}
		return err
	}))
	return outputs
}

// want checks the outputs against another build's, and counts the warnings that name a server.
func (b built) want(t *testing.T, local built, warnings int) {
	t.Helper()
	if len(local.outputs) == 0 || !maps.Equal(b.outputs, local.outputs) {
		t.Errorf("the outputs differ from a local build's:\n%s", b.printed)
	}
	got := 0
	for line := range strings.Lines(b.printed) {
		if strings.HasPrefix(line, "warning") && strings.Contains(line, "127.0.0.1") {
			got++
		}
	}
	if got != warnings {
		t.Errorf("%d warnings about the server, want %d:\n%s", got, warnings, b.printed)
	}
}

const everySource = `
scene "each" { srcs = glob("*.gl*") }
x42 "x42" {
  scene = ":each"
  # more
}
`

// texturedFlag has a texture that only reading it finds, and sharedTextures gives it another.
const (
	texturedFlag = `//Maya ASCII 2022 scene
createNode transform -n "flag";
createNode mesh -n "flagShape" -p "flag";
createNode polyPlane -n "plane";
createNode lambert -n "cloth";
createNode shadingEngine -n "clothSG";
createNode file -n "picture";
	setAttr ".ftn" -type "string" "C:/art/cloth.psd";
connectAttr "plane.out" "flagShape.i";
connectAttr "picture.oc" "cloth.c";
connectAttr "cloth.oc" "clothSG.ss";
connectAttr "flagShape.iog" "clothSG.dsm" -na;
`
	sharedTextures = `
scene "flag" { src = "flag.ma" }
glb "glb" {
  scene    = ":flag"
  textures = "shared"
  material "cloth" { emission_texture = "glow.tga" }
}
`
)

// choosing has exports that need only some of their clip files and material blocks.
const choosing = `
scene "pair" {
  srcs       = glob("rig*.glb")
  clip_files = ["walk.glb", "run.glb"]
}
glb "glb" {
  scene           = ":pair"
  clips           = ["run"]
  accept_warnings = ["pattern matches nothing"]
  material "skin" { roughness = 0.5 }
%s}
`

func (m *machine) saveChoosing() {
	for i, name := range []string{"rig1", "rig2", "walk", "run"} {
		size := synth.Size{Triangles: 100 + i, Bones: 8, Clips: i / 2, Frames: 5 + i}
		m.save("choosing/"+name+".glb", synth.Character(1, size).GLB())
	}
	var unused strings.Builder
	for i := range 10 {
		fmt.Fprintf(&unused, "material \"unused%d\" { roughness = 1 }\n", i)
	}
	m.save("choosing/BUILD.hcl", fmt.Appendf(nil, choosing, &unused))
}

// newStudio has the example workspace, with Maya references, FBX clip files and GLB, a glTF with a buffer, and shared textures.
func newStudio(t *testing.T) *machine {
	m := newMachine(t, os.DirFS("../examples"))
	text, buffer := synth.Character(1, synth.Size{Triangles: 200, Bones: 8, Clips: 2, Frames: 12}).GLTF("hero.bin")
	m.save("hero/hero.gltf", text)
	m.save("hero/hero.bin", buffer)
	m.save("hero/BUILD.hcl", []byte(everySource))
	m.save("flag/flag.ma", []byte(texturedFlag))
	m.save("flag/cloth.tga", []byte{2: 2, 12: 1, 14: 1, 16: 24, 20: 10})
	m.save("flag/glow.tga", []byte{2: 2, 12: 1, 14: 1, 16: 24, 20: 20})
	m.save("flag/BUILD.hcl", []byte(sharedTextures))
	m.saveChoosing()
	return m
}

// TestRemoteOnTheReferenceServer tells one story, since the server is slow to start. It ends with its death.
func TestRemoteOnTheReferenceServer(t *testing.T) {
	t.Parallel()
	server := reapitest.StartReference(t)
	studio := newStudio(t)
	url := "grpc://" + server.Host
	local := studio.build()
	runsNothing := func(t *testing.T, packing int, args ...string) {
		t.Helper()
		b := studio.another(t).build(args...)
		b.want(t, local, 0)
		if len(b.here)+len(b.there) > 0 || b.packing != packing {
			t.Errorf("with %v, an empty machine ran %v, %v and %d steps of archives", args, b.here, b.there, b.packing)
		}
	}

	t.Run("the farm gives the local bytes, and leaves edits incremental", func(t *testing.T) {
		m := studio.another(t)
		b := m.build("--remote-exec", url)
		b.want(t, local, 0)
		if len(b.here) > 0 || !slices.Contains(b.there, "gather") {
			t.Errorf("%v ran here, and %v on the farm", b.here, b.there)
		}
		for i, args := range [][]string{{}, {"--remote-exec", url}} {
			m.save("hero/BUILD.hcl", []byte(strings.Replace(everySource, "# more", fmt.Sprintf(`max_error = "%dmm"`, 5+i), 1)))
			b := m.build(args...)
			ran := [][]string{b.here, b.there}
			b.want(t, m.another(t).build(), 0)
			if !slices.Contains(ran[i], "link") || slices.Contains(ran[i], "gather") || len(ran[1-i]) > 0 {
				t.Errorf("after an edit, %v ran here and %v on the farm", b.here, b.there)
			}
		}
		runsNothing(t, local.packing, "--remote-exec", url)
	})

	t.Run("a second machine runs no step", func(t *testing.T) {
		if b := studio.another(t).build("--remote-cache", url); len(b.here) == 0 {
			t.Error("the cache was filled without --remote-upload")
		}
		studio.build("--remote-cache", url, "--remote-upload").want(t, local, 0) // all of it is up to date
		runsNothing(t, 0, "--remote-cache", url)
	})

	t.Run("only marked commands are sent", func(t *testing.T) {
		m := studio.another(t)
		m.save("copies/a.txt", []byte("text"))
		for name, marked := range map[string]bool{"here": false, "there": true} {
			m.save("copies/"+name+"/BUILD.hcl", fmt.Appendf(nil, "command \"copy\" {\nprogram = \"cp\"\nsrcs = [\"../a.txt\"]\nargs = [\"../a.txt\", \"b.txt\"]\nouts = [\"b.txt\"]\nremote = %t\n}\n", marked))
			b := m.build("--remote-exec", url, "//copies/"+name+":copy")
			if b.outputs["copies/"+name+"/b.txt"] != "text" || (len(b.there) == 1) != marked || (len(b.here) == 1) == marked {
				t.Errorf("%s: %v ran here, and %v on the farm:\n%s", name, b.here, b.there, b.printed)
			}
		}
	})

	t.Run("a bad asset fails as it does here", func(t *testing.T) {
		m := studio.another(t)
		m.must(os.Remove(filepath.Join(m.dir, "hero/hero.bin")))
		got, err := m.command("//hero:all", "--remote-exec", url, "--remote-timeout", "1m").CombinedOutput()
		if want, _ := m.command("//hero:all").CombinedOutput(); err == nil || string(got) != string(want) {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	})

	t.Run("a worker that is not ours costs a warning", func(t *testing.T) {
		m := studio.another(t)
		m.save("worker", []byte("#!/bin/sh\necho another program >&2; exit 3\n"))
		b := m.build("--remote-exec", url, "--remote-cache", "off", "--remote-worker", "worker")
		b.want(t, local, 1)
		if !strings.Contains(b.printed, "status 3: another program") {
			t.Error(b.printed)
		}
	})

	t.Run("damaged blobs end in a right build", func(t *testing.T) {
		// One bad blob must not cost the others. This reaches the output's entry in the cache, and the farm's own result.
		damage(t, server.Store, local.outputs["hero/hero.x42"])
		b := studio.another(t).build("--remote-cache", url)
		b.want(t, local, 1)
		if strings.Count(fmt.Sprint(b.here), "gather") != 1 || !strings.Contains(b.printed, "damaged") {
			t.Errorf("%v ran:\n%s", b.here, b.printed)
		}
		studio.another(t).build("--remote-exec", url).want(t, local, 1)
		source, _ := os.ReadFile(filepath.Join(studio.dir, "props/crate.glb"))
		damage(t, server.Store, string(source))
		studio.another(t).build("--remote-exec", url, "--no-cache").want(t, local, 1)
	})

	t.Run("killing the server ends in a right build", func(t *testing.T) {
		m := studio.another(t)
		m.save("many/BUILD.hcl", []byte(everySource))
		for i := range 40 {
			m.save(fmt.Sprintf("many/prop%d.glb", i), synth.Prop(uint64(i)).GLB())
		}
		r, err := startRigbuild(m.dir, m.cache, "//many:all", "--remote-exec", url, "--remote-upload", "--remote-jobs", "4", "--remote-timeout", "1m")
		m.must(err)
		defer r.kill()
		_, err = r.await(`^built .*prop`)
		m.must(err)
		server.Kill()
		m.must(r.command.Wait())
		built{printed: r.text, outputs: m.outputs()}.want(t, m.another(t).build("//many:all"), 1)
	})
}

// damage changes a byte of a text in each file of the store that holds it.
func damage(t *testing.T, store, text string) {
	count := 0
	err := filepath.WalkDir(store, func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(name)
		if at := strings.Index(string(data), text); at >= 0 {
			data[at+len(text)/2]++
			count++
			return os.WriteFile(name, data, 0o666)
		}
		return err
	})
	if err != nil || count == 0 {
		t.Fatalf("damaged %d blobs: %v", count, err)
	}
}
