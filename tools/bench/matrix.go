package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
)

// matrix times each feature through each command, to glb and with nothing cached, at one and ten times the size.
func (b *bench) matrix() {
	heading("In ms, from", "`export`", "`build`", "`init`", "`view`", "`--verify`")
	for _, feature := range []struct {
		what  string
		from  int
		write workload
	}{
		{"triangles, plain", 20000, characterWith("")},
		{"morph targets", 20, morphTargets},
		{"textures, shrunk", 2, shrunkTextures},
		{"triangles of Draco", 20000, dracoMesh},
		{"clips, retargeted", 10, b.retargetedClips},
		{"faces of a .mb", 10000, binaryScene},
		{"nodes of Maya history", 50, extrusions},
		{"triangles, compressed", 20000, characterWith(`compression="meshopt"`)},
		{"triangles, with a LOD", 1000, characterWith("generate_lods=[0.5]")},
	} {
		if strings.Contains(feature.what, "Draco") && os.Getenv("RIGBUILD_NPM") == "" {
			continue
		}
		small := b.commandsOn(b.folder(folderName(feature.what, "small")), feature.write, feature.from)
		large := b.commandsOn(b.folder(folderName(feature.what, "large")), feature.write, 10*feature.from)
		cells := []string{fmt.Sprint(diag.Number(feature.from), " ", feature.what)}
		for i := range small {
			costs := race(3, small[i], large[i])
			cells = append(cells, fmt.Sprintf("%.0f → %.0f", 1000*costs[0].time.Seconds(), 1000*costs[1].time.Seconds()))
		}
		row(cells...)
	}
}

func folderName(what, size string) string {
	return strings.NewReplacer(" ", "-", ",", "", ".", "").Replace(what) + "-" + size
}

// commandsOn writes a workload of one source, whose lines for blocks must suit --set too. It returns a runner for each column.
func (b *bench) commandsOn(dir string, writeSources workload, n int) []runner {
	scene, settings := writeSources(dir, n)
	source := must(filepath.Glob(filepath.Join(dir, "art", "*")))[0]
	export := []string{"export", source, "-o", "out.glb"}
	if assignment := cmp.Or(scene, settings); assignment != "" {
		export = append(export, "--set", assignment)
	}
	withoutBuildFiles := func() {
		for _, file := range must(filepath.Glob(filepath.Join(dir, "*", "BUILD.hcl"))) {
			check(os.Remove(file))
		}
		remove(dir, "WORKSPACE.hcl", "BUILD.hcl", ".cache", "rigbuild-out", "out.glb")
	}
	inWorkspace := func(args ...string) runner {
		return b.ours(dir, func() {
			withoutBuildFiles()
			writeFeatureBuild(dir, scene, settings)
		}, args...)
	}
	return []runner{
		inWorkspace(export...),
		inWorkspace("//..."),
		b.ours(dir, withoutBuildFiles, "init", "--format", "glb"),
		inWorkspace("view", "//:glb", "--no-open"),
		inWorkspace("//...", "--verify"),
	}
}
