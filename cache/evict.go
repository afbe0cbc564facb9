package cache

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/rigbuild/rigbuild/internal/base/safefile"
)

// entry is a pack or a snapshot.
type entry struct {
	path string
	pack uint64 // 0 for anything else
	size int64
	used time.Time
}

// entries lists them from the most recently used.
func (c *Cache) entries() (list []entry) {
	for _, dir := range []string{c.packs.dir, filepath.Join(c.Dir, snapshotFolder)} {
		files, _ := os.ReadDir(dir) // a missing folder holds nothing
		for _, file := range files {
			name := file.Name()
			if info, err := file.Info(); err == nil && info.Mode().IsRegular() && isEntryName(name) {
				pack := packID(name)
				if dir != c.packs.dir {
					pack = 0
				}
				list = append(list, entry{
					path: filepath.Join(dir, name),
					pack: pack,
					size: info.Size() + minFileSize,
					used: info.ModTime(),
				})
			}
		}
	}
	slices.SortFunc(list, func(a, b entry) int { return b.used.Compare(a.used) })
	return list
}

func (c *Cache) sizeOutsideIndex() (size int64) {
	if old, err := os.Stat(c.index.path + setAsideSuffix); err == nil {
		size = old.Size()
	}
	for _, e := range c.entries() {
		size += e.size
	}
	return size
}

// evict keeps the most recently used packs that fit in target with their records, and those that are
// in used as long as they fit in MaxSize. It writes a new index, since bbolt's file never shrinks.
func (c *Cache) evict(target int64, used map[uint64]bool) error {
	recordBytes := map[uint64]int64{}
	_, err := c.index.each(func(key Digest, sealed []byte) error {
		_, homePack, _ := unseal(key, sealed)
		recordBytes[homePack] += 2 * int64(len(sealed)+elementSize+len(storedKey{})) // bbolt may double its file as it grows
		return nil
	})
	if err != nil && !isDamage(err) {
		return err
	}
	kept := map[uint64]bool{}
	total := int64(0)
	outside := int64(1)
	for _, e := range c.entries() {
		total += e.size + recordBytes[e.pack]
		orphan := e.pack != 0 && err != nil
		fits := total <= target || used[e.pack] && total <= c.MaxSize
		if fits && !orphan {
			kept[e.pack] = true
			outside += e.size
		} else if err := safefile.Remove(e.path, ownFile); err != nil {
			return err
		}
	}
	_ = safefile.Remove(c.index.path+setAsideSuffix, ownFile) // most often there is none
	return c.rewriteIndex(outside, func(homePack uint64) bool { return err == nil && kept[homePack] })
}

// rewriteIndex copies the records that are to be kept, in transactions of a bounded size.
func (c *Cache) rewriteIndex(outside int64, keep func(homePack uint64) bool) error {
	fresh := c.index.path + freshSuffix
	_ = safefile.Remove(fresh, ownFile) // left by a process that was killed
	batch := map[Digest][]byte{}
	var next placement // every batch but the last makes a segment
	write := func() error {
		err := c.index.update(fresh, func(b *bolt.Bucket) error {
			return errors.Join(next.write(b, sortedKeys(batch), batch), b.SetSequence(uint64(outside)))
		})
		next.segments++
		clear(batch)
		return err
	}
	_, err := c.index.each(func(key Digest, sealed []byte) error {
		if _, homePack, _ := unseal(key, sealed); keep(homePack) {
			batch[key] = bytes.Clone(sealed)
		}
		if len(batch) < 100_000 {
			return nil
		}
		return write()
	})
	if err != nil && !isDamage(err) {
		return err
	}
	if err := write(); err != nil {
		return err
	}
	return safefile.Rename(fresh, c.index.path, ownFile)
}

// Collect shrinks a cache to a size, once no build is using it.
func Collect(opts Options, size int64) error {
	c, err := open(opts)
	if err == nil {
		err = c.await("running builds", time.Hour, c.inUse.TryLock)
	}
	if err != nil {
		return err
	}
	return errors.Join(c.evict(size, nil), c.inUse.Unlock())
}

// Stats describes a cache.
type Stats struct {
	Dir        string `json:"dir"`
	Bytes      int64  `json:"bytes"`
	MaxBytes   int64  `json:"max_bytes"`
	IndexBytes int64  `json:"index_bytes"`
	Records    int    `json:"records"`
	// Damaged counts the records whose checksums fail. An index that cannot be read counts as one.
	Damaged int `json:"damaged"`
}

// Survey measures the cache. If visit is not nil, it is called with each intact record, which it must not keep;
// it may call Blob and Evicted, and no other method.
func (c *Cache) Survey(visit func(record []byte)) Stats {
	stats := Stats{Dir: c.Dir, MaxBytes: c.MaxSize}
	if info, err := os.Stat(c.index.path); err == nil {
		stats.IndexBytes = info.Size()
	}
	stats.Bytes = stats.IndexBytes + c.sizeOutsideIndex()
	damaged, err := c.index.each(func(_ Digest, sealed []byte) error {
		stats.Records++
		if visit != nil {
			visit(sealed[sealBytes:])
		}
		return nil
	})
	stats.Damaged = damaged
	if err != nil {
		stats.Damaged++
	}
	return stats
}
