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
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/blake3"

	"github.com/rigbuild/rigbuild/cache"
)

// Version is the release that this source tree is, or leads up to.
const Version = "0.1.0"

// Module is the path of this Go module.
const Module = "github.com/rigbuild/rigbuild"

// sources holds whole folders, so that a new package or data file at any depth is covered without being named.
//
//go:embed go.mod go.sum identity.go cache diag engine internal passes rules schema
var sources embed.FS

// unhashed are the folders of sources that no step runs. Leaving them out only saves time.
var unhashed = []string{"internal/commands", "internal/testing"}

// Identity is a hash of the sources, the dependencies' versions and Go's version. It is the same
// for one source tree on every system and processor, however it was built.
func Identity() cache.Digest {
	identityOnce.Do(func() { identity = hashCode() })
	return identity
}

// AssumeIdentity avoids the hashing. It must be given what Identity returned in an earlier run of this very executable.
func AssumeIdentity(known cache.Digest) {
	identityOnce.Do(func() { identity = known })
}

var (
	identity     cache.Digest
	identityOnce sync.Once
)

func hashCode() cache.Digest {
	toolchain, _, _ := strings.Cut(runtime.Version(), " ")
	if build, ok := debug.ReadBuildInfo(); ok {
		goMod, _ := sources.ReadFile("go.mod") // it is embedded
		toolchain += overriddenModules(string(goMod), build.Deps)
	}
	return hashSources(sources, toolchain)
}

// overriddenModules lists the dependencies that a program which imports this module has upgraded or replaced.
func overriddenModules(goMod string, linked []*debug.Module) string {
	var list strings.Builder
	for _, module := range linked {
		_, rest, required := strings.Cut(goMod, "\t"+module.Path+" ")
		if !required {
			continue
		}
		if module.Replace != nil {
			list.WriteString("\n" + module.Replace.Path + " " + module.Replace.Version)
		} else if module.Version != rest[:strings.IndexAny(rest, " \r\n")] {
			list.WriteString("\n" + module.Path + " " + module.Version)
		}
	}
	return list.String()
}

// hashSources ignores errors, since neither embedded files nor a hash can fail.
func hashSources(files fs.FS, toolchain string) cache.Digest {
	const chunkSize = 64 << 10 // BLAKE3 is fastest on long pieces
	hash := blake3.New()
	pending := bytes.NewBuffer(make([]byte, 0, 2*chunkSize))
	pending.WriteString(toolchain)
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() && isUnhashed(name) {
			return fs.SkipDir
		}
		if entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		pending.WriteString("\x00" + name + "\x00")
		start := pending.Len()
		file, _ := files.Open(name)
		_, _ = pending.ReadFrom(file)
		if text := pending.Bytes()[start:]; isGoText(name) && bytes.IndexByte(text, '\r') >= 0 {
			pending.Truncate(start)
			pending.Write(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
		}
		if pending.Len() > chunkSize {
			_, _ = pending.WriteTo(hash)
		}
		return nil
	})
	_, _ = pending.WriteTo(hash)
	return cache.Digest(hash.Sum(nil))
}

func isUnhashed(dir string) bool {
	return path.Base(dir) == "testdata" || slices.Contains(unhashed, dir)
}

// isGoText reports whether a file's line ends cannot affect the program. Those of embedded data can.
func isGoText(name string) bool {
	return strings.HasSuffix(name, ".go") || strings.HasSuffix(name, ".s") || name == "go.mod" || name == "go.sum"
}

// Covers reports whether Identity hashes the Go package with an import path.
func Covers(pkg string) bool {
	dir, ours := strings.CutPrefix(pkg, Module+"/")
	if !ours {
		return pkg == Module
	}
	for parent := dir; parent != "."; parent = path.Dir(parent) {
		if isUnhashed(parent) {
			return false
		}
	}
	_, err := fs.Stat(sources, dir)
	return err == nil
}
