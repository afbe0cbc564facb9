package cache

import (
	"errors"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rigbuild/rigbuild/internal/base/safefile"
)

// Location says where a blob is stored. The zero Location holds nothing.
type Location struct {
	Pack         uint64
	Offset, Size int64
}

// packs appends blobs to this process's pack, and reads those of any process.
type packs struct {
	dir   string
	limit int64

	mu      sync.Mutex
	file    *os.File
	id      uint64
	written int64 // bytes of the pack that have gone to the writer
	next    piece // what follows them
	weight  int64 // of the pack and of the records that are evicted with it
	added   int64 // since the last flush, besides what the writer has written
	// failed ends all writing. It is fs.ErrClosed after close.
	failed error
	// used holds the packs whose time is to be renewed, for eviction.
	used    map[uint64]bool
	readers map[uint64]*reader
	writer  writer
}

const (
	// usualPiece bounds what is decompressed along with a small blob.
	usualPiece  = 64 << 10
	maxReaders  = 64
	minFileSize = 4096
)

func (p *packs) path(id uint64) string {
	return filepath.Join(p.dir, packName(id))
}

// reserve makes sure of a pack with room, and counts size against it.
func (p *packs) reserve(size int) error {
	if p.failed == nil && p.file != nil && p.weight >= p.limit {
		p.drain()
		p.failed = errors.Join(p.writer.wait(), p.file.Close())
		p.file = nil
	}
	if p.failed == nil && p.file == nil {
		p.id = rand.Uint64() | 1
		p.written = 0
		p.weight = 0
		p.file, p.failed = safefile.Create(p.path(p.id), 0o666)
		p.added += minFileSize
		p.used[p.id] = true
	}
	p.weight += int64(size)
	return p.failed
}

// drain hands the next piece to the writer.
func (p *packs) drain() {
	if p.next.size == 0 {
		return
	}
	if p.failed == nil {
		p.next.file = p.file
		p.failed = p.writer.add(p.next)
	}
	p.written += int64(p.next.size)
	p.next = piece{}
}

// waitWritten returns once all that was added is in the file.
func (p *packs) waitWritten() {
	p.drain()
	if p.failed == nil {
		p.failed = p.writer.wait()
	}
}

// homePack returns the pack that a new record is evicted with.
func (p *packs) homePack(recordSize int) (uint64, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	err := p.reserve(2 * (recordSize + 64)) // with its key, in pages that are partly full
	return p.id, err
}

func (p *packs) add(parts [][]byte) (Location, error) {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.reserve(size); err != nil {
		return Location{}, err
	}
	location := Location{Pack: p.id, Offset: p.written + int64(p.next.size), Size: int64(size)}
	for _, part := range parts {
		for chunk := range slices.Chunk(part, maxPiece) {
			if p.next.size+len(chunk) > usualPiece {
				p.drain()
			}
			p.next.parts = append(p.next.parts, chunk)
			p.next.size += len(chunk)
		}
	}
	if p.next.size > usualPiece {
		p.drain()
	}
	return location, p.failed
}

func (p *packs) flush() (added int64, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waitWritten()
	added = p.added + p.writer.written.Swap(0)
	p.added = 0
	return added, p.failed
}

func (p *packs) grew(bytes int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.added += bytes
}

func (p *packs) use(id uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.used[id] = true
}

func (p *packs) read(location Location) ([]byte, error) {
	r, err := p.acquire(location)
	if err != nil {
		return nil, err
	}
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		r.users--
		if r.users == 0 && len(p.readers) > maxReaders {
			delete(p.readers, location.Pack)
			_ = r.Close() // it was only read
		}
	}()
	return r.read(location)
}

// acquire opens the pack of a location.
func (p *packs) acquire(location Location) (*reader, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if errors.Is(p.failed, fs.ErrClosed) {
		return nil, p.failed
	}
	if location.Pack == p.id {
		p.waitWritten()
	}
	r := p.readers[location.Pack]
	if r == nil {
		file, err := os.Open(p.path(location.Pack))
		if err != nil {
			return nil, err
		}
		r = &reader{File: file}
		if p.readers == nil {
			p.readers = map[uint64]*reader{}
		}
		p.readers[location.Pack] = r
		p.used[location.Pack] = true
	}
	r.users++
	return r, nil
}

// close returns the packs that were read or written. It ignores errors: at worst a blob is missed, or evicted early.
func (p *packs) close() (used map[uint64]bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range p.readers {
		_ = r.Close()
	}
	if p.file != nil {
		_ = p.writer.wait()
		_ = p.file.Close()
	}
	for id := range p.used {
		_ = safefile.Touch(p.path(id), ownFile)
	}
	p.readers = nil
	p.file = nil
	p.failed = fs.ErrClosed
	return maps.Clone(p.used)
}
