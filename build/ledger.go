package build

import (
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/rigbuild/rigbuild/cache"
	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/internal/atomicfile"
)

// ledgerFolder, in the output folder, holds the ledger and its locks.
const ledgerFolder = ".rigbuild"

// ledger lists the files that builds wrote, so that no others are ever removed. Builds append to it under a
// shared lock. One that finds itself alone at its end writes it anew.
type ledger struct {
	dir string

	mu      sync.Mutex
	lock    *flock.Flock
	file    *os.File
	marker  string // a file that outlives a build that is killed while it writes
	read    []entry
	dropped map[entry]bool
	// untidy has close look for leftovers even if this build writes nothing.
	untidy bool
}

// entry is one version of an output.
type entry struct {
	Package, Path string
	Digest        cache.Digest
}

// line starts with a line break, so that it also ends any line that a crash cut short.
func (e entry) line() string {
	return "\n" + e.Digest.String() + "\t" + strconv.Quote(e.Package) + "\t" + strconv.Quote(e.Path)
}

// parseEntry takes only paths in the output folder, since the ledger may have been checked in by anyone.
func parseEntry(line string) (e entry, ok bool) {
	fields := strings.Split(strings.TrimSpace(line), "\t")
	if len(fields) != 3 || len(fields[0]) != 2*len(e.Digest) {
		return e, false
	}
	_, digestErr := hex.Decode(e.Digest[:], []byte(fields[0]))
	e.Package, _ = strconv.Unquote(fields[1])
	e.Path, _ = strconv.Unquote(fields[2])
	return e, digestErr == nil && fs.ValidPath(e.Path) && filepath.IsLocal(e.Path) && !strings.Contains(e.Path, `..\`) && strings.HasPrefix(e.Path, tree.OutputFolder+"/")
}

func (l *ledger) path() string { return filepath.Join(l.dir, "outputs") }

// entries returns the ledger as it was when it was first asked for, oldest first.
func (l *ledger) entries() []entry {
	if l.read == nil {
		text, _ := os.ReadFile(l.path()) // without one, nothing is known to be ours
		l.read = []entry{}
		for line := range strings.Lines(string(text)) {
			if e, ok := parseEntry(line); ok {
				l.read = append(l.read, e)
			}
		}
	}
	return l.read
}

func (l *ledger) newLock() *flock.Flock {
	return flock.New(filepath.Join(l.dir, "lock"), flock.SetPermissions(0o666))
}

func (l *ledger) add(e entry) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		if err := os.MkdirAll(l.dir, 0o777); err != nil {
			return err
		}
		l.lock = l.newLock()
		_ = l.lock.RLock() // where locks fail, nobody gets to write the ledger anew either
		if marker, err := os.CreateTemp(l.dir, "writing-"); err == nil {
			l.marker, _ = marker.Name(), marker.Close()
		}
		file, err := os.OpenFile(l.path(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
		if err != nil {
			return err
		}
		l.file = file
	}
	_, err := l.file.WriteString(e.line())
	return err
}

func (l *ledger) drop(e entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.dropped == nil {
		l.dropped = map[entry]bool{}
	}
	l.dropped[e] = true
}

// close ignores errors: at worst the ledger keeps lines that it no longer needs.
func (l *ledger) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil && l.dropped == nil && !l.untidy {
		return
	}
	if l.file != nil {
		_, _, _ = l.file.Close(), os.Remove(l.marker), l.lock.Unlock()
	}
	if alone := l.newLock(); ignoreError(alone.TryLock()) {
		l.removeLeftovers()
		if l.dropped != nil || l.read != nil && len(latest(l.read)) < len(l.read)/2 {
			l.compact()
		}
		_ = alone.Unlock()
	}
	l.file, l.dropped, l.untidy = nil, nil, false
}

func ignoreError(ok bool, _ error) bool { return ok }

// latest keeps the last two versions of each path. A build that was killed may have entered one and not written it.
func latest(entries []entry) (kept []entry) {
	versions, seen := map[string]int{}, map[entry]bool{}
	for _, e := range slices.Backward(entries) {
		if !seen[e] && versions[e.Path] < 2 {
			seen[e], versions[e.Path], kept = true, versions[e.Path]+1, append(kept, e)
		}
	}
	slices.Reverse(kept)
	return kept
}

func (l *ledger) compact() {
	l.read = nil
	var text []byte
	for _, e := range latest(l.entries()) {
		if !l.dropped[e] {
			text = append(text, e.line()...)
		}
	}
	_ = atomicfile.Write(l.path(), text)
}

// removeLeftovers looks for temporary files only if a build was killed while it wrote.
func (l *ledger) removeLeftovers() {
	own, _ := os.ReadDir(l.dir)
	markers := slices.DeleteFunc(own, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), "writing-") })
	if len(markers) == 0 {
		return
	}
	_ = filepath.WalkDir(filepath.Dir(l.dir), func(name string, e fs.DirEntry, err error) error {
		if err == nil && atomicfile.IsTemporary(e.Name()) {
			_ = os.Remove(name)
		}
		return nil
	})
	for _, marker := range markers { // last, in case this build is killed too
		_ = os.Remove(filepath.Join(l.dir, marker.Name()))
	}
}
