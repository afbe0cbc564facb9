package cache

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// mixedPack returns a pack with frames of every kind, and the bytes that it holds.
func mixedPack() (pack, content []byte) {
	for i, size := range []int{1, 5000, maxPiece, 300, 2, 70000} {
		for _, data := range [][]byte{valueOf(i, size), bytes.Repeat(valueOf(i, 12), size)[:size]} {
			pack = append(pack, encodeFrame(nil, pieceOf(data))...)
			content = append(content, data...)
		}
	}
	return pack, content
}

// pieceOf has the bytes in two parts.
func pieceOf(data []byte) piece {
	return piece{parts: [][]byte{data[:len(data)/3], data[len(data)/3:]}, size: len(data)}
}

func openPack(t *testing.T, pack []byte) *reader {
	name := filepath.Join(t.TempDir(), "pack")
	must(t, os.WriteFile(name, pack, 0o666))
	file, err := os.Open(name)
	must(t, err)
	t.Cleanup(func() { must(t, file.Close()) })
	return &reader{File: file}
}

func TestAnyRangeOfAPackIsReadBack(t *testing.T) {
	pack, content := mixedPack()
	if len(pack) > len(content)*3/5 {
		t.Errorf("%d bytes, half of them repeats, take %d", len(content), len(pack))
	}
	r := openPack(t, pack)
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		start := random.IntN(len(content) + 1)
		size := random.IntN(len(content)-start+1) >> random.IntN(20)
		got, err := r.read(Location{Offset: int64(start), Size: int64(size)})
		if err != nil || !bytes.Equal(got, content[start:][:size]) {
			t.Fatalf("%d bytes at %d are wrong: %v", size, start, err)
		}
	}
	if _, err := r.read(Location{Offset: int64(len(content)), Size: 1}); err == nil {
		t.Error("read past the end")
	}
}

func TestAFrameWithAByteFlippedGivesAnErrorOrTheLengthAskedFor(t *testing.T) {
	frame := encodeFrame(nil, pieceOf(bytes.Repeat([]byte("rig"), 300)))
	for i := range frame {
		pack := slices.Concat(frame, frame)
		pack[i] ^= 0x81
		got, err := openPack(t, pack).read(Location{Offset: 700, Size: 500})
		if err == nil && len(got) != 500 {
			t.Errorf("byte %d: got %d bytes", i, len(got))
		}
	}
}

// The first format named a pack by its ID alone, and compressed frames with Snappy.
func TestABlobInAnEarlierFormatCountsAsEvicted(t *testing.T) {
	f := newFolder(t, 0)
	var it item
	f.with(func(c *Cache) { it = store(c, 1, 1000) })
	f.with(func(c *Cache) {
		earlier := filepath.Join(f.Dir, "packs", fmt.Sprintf("rigbuild-%016x", it.location.Pack))
		must(t, os.Remove(c.packs.path(it.location.Pack)))
		must(t, os.WriteFile(earlier, []byte("\xe8\x03\x00\x00\x04\x00\x00\x00\xe8\x07\x00a"), 0o666))
		if c.Blob(it.location, Sum(valueOf(1, 1000))) != nil || !c.Evicted(it.location) {
			t.Error("the blob is not missing")
		}
	})
	if len(f.warnings) > 0 {
		t.Errorf("the warnings are %q", f.warnings)
	}
	must(t, Collect(f.Options, 0))
	if left, _ := os.ReadDir(filepath.Join(f.Dir, "packs")); len(left) > 0 {
		t.Errorf("emptying the cache leaves %v", left)
	}
}
