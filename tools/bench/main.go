// Bench races rigbuild against its peers, as whole processes, and prints Markdown tables.
//
// It generates its workloads, with every asset distinct so that no two share a step. Real characters come
// from the corpus that RIGBUILD_CORPUS names. It needs ninja, gltfpack and assimp and, for the table of
// vertex orders, a C compiler and meshoptimizer. Remote hits are timed if RIGBUILD_REAPI_SERVER is set, and Draco
// if RIGBUILD_NPM is.
//
//	go run ./tools/bench [-only REGEXP] [-huge] [-keep DIR]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// bench is one run of the benchmarks.
type bench struct {
	dir, rigbuild, corpus string
	huge                  bool
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == launchFlag {
		launch(os.Args[2:])
		return
	}
	only := flag.String("only", "", "run only the sections whose names match: exports, first, textured, clips, retarget, trees, growth, features, matrix, products, width, quality")
	huge := flag.Bool("huge", false, "also build 100,000 assets and 5,000,000 triangles")
	keep := flag.String("keep", "", "work in this folder, and leave the workloads there")
	flag.Parse()
	b := &bench{dir: *keep, corpus: os.Getenv("RIGBUILD_CORPUS"), huge: *huge}
	if b.corpus == "" {
		log.Fatal("set RIGBUILD_CORPUS to the folder of real scenes")
	}
	if b.dir == "" {
		b.dir = must(os.MkdirTemp("", "rigbuild-bench"))
		defer func() { check(os.RemoveAll(b.dir)) }()
	}
	b.dir = must(filepath.Abs(b.dir))
	b.corpus = must(filepath.Abs(b.corpus))
	b.rigbuild = filepath.Join(b.dir, "rigbuild")
	compile := exec.Command("go", "build", "-o", b.rigbuild, "github.com/rigbuild/rigbuild/cmd/rigbuild")
	compile.Stderr = os.Stderr
	compile.Env = append(os.Environ(), "CGO_ENABLED=0") // as releases are
	check(compile.Run())

	wanted := must(regexp.Compile(*only))
	for _, section := range []struct {
		name string
		run  func()
	}{
		{"exports", b.exports},
		{"first", b.firstBuild},
		{"textured", b.textured},
		{"clips", b.clips},
		{"retarget", b.retarget},
		{"trees", b.trees},
		{"growth", b.growth},
		{"features", b.features},
		{"matrix", b.matrix},
		{"products", b.products},
		{"width", b.width},
		{"quality", b.quality},
	} {
		if wanted.MatchString(section.name) {
			fmt.Printf("\n### %s\n\n", section.name)
			section.run()
		}
	}
}

// check ends the benchmark on any error.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// folder returns an empty one.
func (b *bench) folder(name string) string {
	dir := filepath.Join(b.dir, name)
	check(os.RemoveAll(dir))
	check(os.MkdirAll(dir, 0o777))
	return dir
}

func write[Content string | []byte](dir, name string, content Content) {
	name = filepath.Join(dir, name)
	check(os.MkdirAll(filepath.Dir(name), 0o777))
	check(os.WriteFile(name, []byte(content), 0o666))
}

func remove(dir string, names ...string) {
	for _, name := range names {
		check(os.RemoveAll(filepath.Join(dir, name)))
	}
}
