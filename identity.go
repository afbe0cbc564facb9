// Package rigbuild names the code that this binary was built from.
//
// The command is in cmd/rigbuild. To add a rule, pass or source format of your own, see package rules.
package rigbuild

import (
	"bytes"
	"embed"
	"io/fs"
	"path"
	"runtime"
	"strings"
	"sync"

	"github.com/rigbuild/rigbuild/cache"
)

// Version is the release that this source tree is, or leads up to.
const Version = "0.1.0"

// Module is the path of this Go module.
const Module = "github.com/rigbuild/rigbuild"

// sources holds all the code that can decide what a step gives.
//
//go:embed go.sum cache/*.go diag/*.go engine/*.go engine/tree/*.go schema/*.go rules/*.go rules/*/*.go
//go:embed internal/flat/*.go internal/parallel/*.go passes/*/*.go passes/*/*/*.go
var sources embed.FS

// Identity is a hash of those sources, the dependencies' checksums and Go's version. It is the same
// for one source tree on every system and processor, however it was built.
var Identity = sync.OnceValue(func() cache.Digest {
	toolchain, _, _ := strings.Cut(runtime.Version(), " ")
	parts := [][]byte{[]byte(toolchain)}
	_ = fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, _ error) error { // embedded files cannot fail
		if !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
			text, _ := sources.ReadFile(name)
			if bytes.IndexByte(text, '\r') >= 0 {
				text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
			}
			parts = append(parts, []byte("\x00"+name+"\x00"), text)
		}
		return nil
	})
	return cache.Sum(bytes.Join(parts, nil))
})

// Covers reports whether Identity stands for the Go package with an import path.
func Covers(pkg string) bool {
	dir, ours := strings.CutPrefix(pkg, Module+"/")
	entries, _ := sources.ReadDir(path.Clean(dir))
	for _, entry := range entries {
		if ours && !entry.IsDir() {
			return true
		}
	}
	return false
}
