package cache

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
)

const (
	testPage    = 4096
	testRecords = 60
)

// soundIndex returns an index of two levels, with free pages and a record longer than a page.
func soundIndex(t testing.TB) []byte {
	f := newFolder(t, 0)
	for half := range 2 {
		f.with(func(c *Cache) {
			for i := half; i < testRecords; i += 2 {
				c.Put(keyOf(i), recordOf(i))
			}
		})
	}
	data, err := os.ReadFile(filepath.Join(f.Dir, "rigbuild-index.db"))
	must(t, err)
	return data
}

func recordOf(i int) []byte {
	if i == 7 {
		return valueOf(i, 5000)
	}
	return valueOf(i, 100)
}

// survives puts an index in location, and does all that can be done with a cache. Nothing wrong may come
// back, and what is written next must be found.
func (f *folder) survives(t testing.TB, index []byte) {
	restore := func() { must(t, os.WriteFile(filepath.Join(f.Dir, "rigbuild-index.db"), index, 0o666)) }
	read := func(c *Cache) {
		for i := range testRecords {
			if got := c.Get(keyOf(i)); got != nil && !bytes.Equal(got, recordOf(i)) {
				t.Fatalf("record %d came back changed", i)
			}
		}
	}
	write := func(c *Cache) {
		for i := 0; i < testRecords; i += 6 {
			c.Put(keyOf(i), recordOf(i))
		}
	}
	restore()
	f.with(read)
	restore()
	f.with(write)
	f.with(read)
	f.with(write)
	f.with(func(c *Cache) {
		if c.Get(keyOf(6)) == nil || f.warned("cannot") {
			t.Fatalf("the cache did not heal; warnings: %q", f.warnings)
		}
		if size := c.Survey(nil).IndexBytes; size > 1<<20+4*int64(len(index)) {
			t.Fatalf("the index grew to %d bytes", size)
		}
	})
	restore()
	must(t, Collect(f.Options, 0))
}

func TestIndexWithAPageLostOrMisplaced(t *testing.T) {
	f := newFolder(t, 0)
	sound := soundIndex(t)
	for at := 0; at < len(sound); at += testPage {
		f.survives(t, sound[:at])
		f.survives(t, sound[:at+100])
		data := bytes.Clone(sound)
		clear(data[at : at+testPage])
		f.survives(t, data)
		// After a power cut, a page may hold what an earlier transaction wrote there: a sound page with its number.
		for from := 2 * testPage; from < len(sound) && at >= 2*testPage; from += testPage {
			copy(data[at+8:at+testPage], sound[from+8:])
			binary.LittleEndian.PutUint64(data[at:], uint64(at/testPage))
			f.survives(t, data)
		}
	}
}

// The head of a page holds its kind, its length, and the offsets of its first keys and of the pages below it.
func TestIndexWithAByteFlipped(t *testing.T) {
	f := newFolder(t, 0)
	sound := soundIndex(t)
	for page := 0; page < len(sound); page += testPage {
		for offset := range 33 {
			if offset == 32 {
				offset = testPage / 2
			}
			data := bytes.Clone(sound)
			data[page+offset] ^= 0xff
			f.survives(t, data)
		}
	}
}

func FuzzIndex(f *testing.F) {
	dir := newFolder(f, 0)
	sound := soundIndex(f)
	f.Add([]byte{2, 15, 0x7f})
	f.Add([]byte{5, 24, 5, 6, 8, 1})
	f.Fuzz(func(t *testing.T, edits []byte) { // each is a page, a location near its head, and a new byte
		data := bytes.Clone(sound)
		for ; len(edits) >= 3; edits = edits[3:] {
			data[(int(edits[0])*testPage+int(edits[1]))%len(data)] = edits[2]
		}
		dir.t, dir.warnings = t, nil
		dir.survives(t, data)
	})
}

func TestDamagedBlobIsAReportedMiss(t *testing.T) {
	for name, harm := range map[string]func([]byte) []byte{
		"empty":     func(data []byte) []byte { return nil },
		"truncated": func(data []byte) []byte { return data[:len(data)-1] },
		"flipped":   func(data []byte) []byte { data[500] ^= 1; return data },
	} {
		f := newFolder(t, 0)
		var it item
		f.with(func(c *Cache) { it = store(c, 1, 1000) })
		f.with(func(c *Cache) {
			must(t, os.WriteFile(c.packs.path(it.location.Pack), harm(encodeFrame(nil, pieceOf(valueOf(1, 1000)))), 0o666))
			if c.Blob(it.location, Sum(valueOf(1, 1000))) != nil || !f.warned("damaged value") {
				t.Errorf("%s: no miss, or no warning in %q", name, f.warnings)
			}
			for _, location := range []Location{{it.location.Pack, -1, 1}, {it.location.Pack, 0, -1}, {it.location.Pack, 0, 1 << 62}, {it.location.Pack, -1 << 63, 1 << 62}} {
				if c.Blob(location, Sum()) != nil {
					t.Errorf("found something at %v", location)
				}
			}
		})
	}
}

func TestDamagedSnapshotIsAMiss(t *testing.T) {
	f := newFolder(t, 0)
	f.with(func(c *Cache) { c.WriteSnapshot(keyOf(1), []byte("snapshot")) })
	if got := ReadSnapshot(f.Dir, keyOf(1)); string(got) != "snapshot" {
		t.Fatalf("got %q", got)
	}
	name := snapshotPath(f.Dir, keyOf(1))
	sound, err := os.ReadFile(name)
	must(t, err)
	for at := range sound {
		flipped := bytes.Clone(sound)
		flipped[at] ^= 1
		for _, data := range [][]byte{flipped, sound[:at], make([]byte, at)} {
			must(t, os.WriteFile(name, data, 0o666))
			if got := ReadSnapshot(f.Dir, keyOf(1)); len(got) > 0 {
				t.Errorf("%q gave %q", data, got)
			}
		}
	}
}
