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

	"github.com/zeebo/blake3"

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
	h := blake3.New()
	text := append(make([]byte, 0, 128<<10), toolchain...)                             // BLAKE3 is fastest on long pieces
	_ = fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, _ error) error { // embedded files cannot fail, nor can a hash
		if entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, _ := sources.Open(name)
		whole := bytes.NewBuffer(append(append(append(text, 0), name...), 0))
		_, _ = whole.ReadFrom(file)
		if text = whole.Bytes(); bytes.IndexByte(text, '\r') >= 0 {
			text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		}
		if len(text) > 64<<10 {
			_, _ = h.Write(text)
			text = text[:0]
		}
		return nil
	})
	_, _ = h.Write(text)
	return cache.Digest(h.Sum(nil))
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
