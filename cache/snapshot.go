package cache

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/rigbuild/rigbuild/internal/atomicfile"
	"github.com/rigbuild/rigbuild/internal/heap"
)

const snapshotFolder = "snapshots"

func snapshotPath(dir string, key Digest) string {
	return filepath.Join(dir, snapshotFolder, key.String()[:32])
}

// ReadSnapshot returns what WriteSnapshot last stored under a key, or nil. Snapshots are files of their
// own, so that a build with nothing to do need not open the cache.
func ReadSnapshot(dir string, key Digest) []byte {
	name := snapshotPath(dir, key)
	if info, err := os.Stat(name); err == nil {
		heap.Expect(info.Size() / 2)
	}
	data, err := os.ReadFile(name)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil
	}
	return data[:end]
}

// WriteSnapshot stores the parts as one snapshot.
func (c *Cache) WriteSnapshot(key Digest, parts [][]byte) {
	path, sum, growth := snapshotPath(c.Dir, key), uint32(0), int64(crc32.Size)
	for _, part := range parts {
		sum, growth = crc32.Update(sum, crc32.IEEETable, part), growth+int64(len(part))
	}
	if old, err := os.Stat(path); err == nil {
		growth -= old.Size()
		// ext4 writes a file out at once if it is renamed over another. Without one, a reader just misses.
		_ = os.Remove(path)
	} else {
		growth += leastOnDisk
	}
	if err := atomicfile.Write(path, append(parts[:len(parts):len(parts)], binary.LittleEndian.AppendUint32(nil, sum))...); err != nil {
		c.cannotWrite(err)
	} else if growth > 0 {
		c.packs.grew(growth)
	}
}
