package driver

import (
	"os"
	"slices"
	"sync/atomic"

	"github.com/rigbuild/rigbuild/cache"
	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/internal/base/flat"
	"github.com/rigbuild/rigbuild/internal/base/parallel"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/schema"
)

// snapshot is what the last build of some patterns read and reported. Each package is encoded by itself, so
// that they are checked in parallel, and those that have not changed are written back as they were read.
type snapshot struct {
	// Executable stands for the rules and passes. Taking it costs one stat, where their identity costs a hash.
	Executable uint64
	// FileStates decide which packages there are. Searched are the folders that references were looked for in.
	FileStates, Searched []tree.FileState
	// Shared holds the file states that packages refer to by ID.
	Shared []*tree.SharedStates
	// OutputLog is the output log's metadata, which tells whether another build has written outputs since.
	OutputLog uint64
	// OrphansLeft is set if some outputs that no target makes could not be removed.
	OrphansLeft bool
	Packages    []string
	Encoded     [][]byte
	// BaseID names the whole snapshot that this one is, or is a patch to, and base is that one's Encoded.
	BaseID uint64
	base   [][]byte
}

// packageHead is one package of a snapshot, as far as a build with nothing to do reads it.
type packageHead struct {
	FileStates []tree.FileState
	// Shared names further file states that decide what the jobs are.
	Shared []cache.Digest
	// JobShared names those that some of the jobs read.
	JobShared []cache.Digest
	// QuietJobs counts the jobs if all are jobSkippable and none has a message.
	QuietJobs int
	// Accepted holds the jobs' lists, each once.
	Accepted []rules.AcceptList
	Jobs     []byte // an encoded packageJobs
}

// packageState is one package of a snapshot, whole.
type packageState struct {
	// FileStates begins with the Analysis file states that decide what the package's jobs are.
	FileStates []tree.FileState
	packageJobs
}

type packageJobs struct {
	Analysis int
	Jobs     []jobRecord
}

// consistent reports whether every index that the state holds is that of one of its file states.
func (p *packageState) consistent() bool {
	outside := func(index uint32) bool { return int(index) >= len(p.FileStates) }
	return p.Analysis >= 0 && p.Analysis <= len(p.FileStates) &&
		!slices.ContainsFunc(p.Jobs, func(job jobRecord) bool { return slices.ContainsFunc(job.FileIndices, outside) })
}

// jobRecord is a job as the snapshot stores it.
type jobRecord struct {
	Outcome
	// FileIndices say which of the package's FileStates the job read or wrote.
	FileIndices []uint32
	// Shared names further file states that it read.
	Shared []cache.Digest
	Status jobStatus
}

func (s *Session) snapshotKey(patterns []schema.Pattern) cache.Digest {
	return cache.Sum(flat.Encode(&struct {
		Root     string
		Extra    []string
		Patterns []schema.Pattern
	}{s.Root, s.Extra, patterns}).Bytes())
}

func (s *Session) executableStamp() uint64 {
	name, _ := os.Executable() // without it there is no stamp, and no snapshot is used
	return s.Tree.Metadata(name)
}

// readSnapshot returns an empty one if there is none that can be used.
func (s *Session) readSnapshot(key cache.Digest) *snapshot {
	if s.Cache.Dir == "" || s.Engine.Verify {
		return new(snapshot)
	}
	last := loadSnapshot(s.Cache.Dir, key)
	if last == nil || last.Executable == 0 || last.Executable != s.executableStamp() {
		return new(snapshot)
	}
	return last
}

func (s *Session) writeSnapshot(key cache.Digest, last *snapshot, result *Result, logStamp uint64) {
	if !s.writesOutputs() || s.Engine.Verify || s.Cache.Dir == "" {
		return
	}
	s.startEngine()
	if s.store == nil {
		return
	}
	next := snapshot{
		Executable:  s.executableStamp(),
		FileStates:  result.fileStates,
		OutputLog:   logStamp,
		OrphansLeft: len(result.Messages) > 0,
		Packages:    make([]string, len(result.packages)),
		Encoded:     make([][]byte, len(result.packages)),
	}
	var searched fileTable
	searched.add(slices.Concat(last.Searched, s.Tree.SearchStates())...)
	next.Searched = searched.states
	next.Shared = sharedBy(result.packages)
	parallel.For(len(result.packages), func(i int) {
		next.Packages[i] = result.packages[i].name
		next.Encoded[i] = result.packages[i].encode()
	})
	storeSnapshot(s.store, key, last, next)
}

// check tests file states. It returns those that no longer hold, as marks, or nil if all do; and whether any stamp was renewed.
func (s *Session) check(states []tree.FileState) (broken []bool, renewed bool) {
	var anyBroken, anyRenewed atomic.Bool
	marks := make([]bool, len(states))
	const batch = 256
	parallel.For((len(states)+batch-1)/batch, func(r int) {
		for i := r * batch; i < min(len(states), (r+1)*batch); i++ {
			stamp := states[i].Stamp
			if !s.Tree.Holds(&states[i]) {
				marks[i] = true
				anyBroken.Store(true)
			} else if states[i].Stamp != stamp {
				anyRenewed.Store(true)
			}
		}
	})
	if anyBroken.Load() {
		return marks, anyRenewed.Load()
	}
	return nil, anyRenewed.Load()
}

// fileTable gathers the file states of a package, each once.
type fileTable struct {
	states  []tree.FileState
	indices map[tree.FileState]uint32
}

func (t *fileTable) add(states ...tree.FileState) []uint32 {
	if t.indices == nil {
		t.indices = map[tree.FileState]uint32{}
	}
	indices := make([]uint32, len(states))
	for i, file := range states {
		key := file
		key.Stamp = 0
		index, ok := t.indices[key]
		if !ok {
			index = uint32(len(t.states))
			t.indices[key] = index
			t.states = append(t.states, file)
		}
		indices[i] = index
	}
	return indices
}

func anyMarked(marks []bool, indices []uint32) bool {
	return marks != nil && slices.ContainsFunc(indices, func(index uint32) bool { return marks[index] })
}
