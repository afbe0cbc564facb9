package cache

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folder is a cache on disk, with all that it has warned of.
type folder struct {
	Options
	t        testing.TB
	mu       sync.Mutex
	warnings []string
}

func newFolder(t testing.TB, maxSize int64) *folder {
	f := &folder{t: t}
	f.Options = Options{Dir: t.TempDir(), MaxSize: maxSize, Warn: func(text string) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.warnings = append(f.warnings, text)
	}}
	return f
}

func (f *folder) open() *Cache {
	c, err := Open(f.Options)
	must(f.t, err)
	return c
}

// with stands for one process.
func (f *folder) with(use func(*Cache)) {
	c := f.open()
	defer c.Close()
	use(c)
}

func (f *folder) warned(phrase string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.ContainsFunc(f.warnings, func(text string) bool { return strings.Contains(text, phrase) })
}

func (f *folder) bytesOnDisk() (size int64) {
	must(f.t, filepath.WalkDir(f.Dir, func(_ string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	return size
}

func keyOf(i int) Digest { return Sum(fmt.Append(nil, "key ", i)) }

// valueOf gives bytes that no other number does.
func valueOf(i, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8(keyOf(i)).Read(data)
	return data
}

// item is a record and a blob, stored together as a step's are.
type item struct {
	number   int
	location Location
}

func store(c *Cache, number, size int) item {
	location := c.PutBlob([][]byte{valueOf(number, size)})
	c.Put(keyOf(number), valueOf(number, 100))
	return item{number, location}
}

func (it item) in(c *Cache) bool {
	want := valueOf(it.number, int(it.location.Size))
	return bytes.Equal(c.Get(keyOf(it.number)), valueOf(it.number, 100)) && bytes.Equal(c.Blob(it.location, Sum(want)), want)
}

func TestSumIsBLAKE3(t *testing.T) {
	// From the test vectors of BLAKE3's specification, whose input counts from 0 to 250 over and over.
	input := make([]byte, 1025)
	for i := range input {
		input[i] = byte(i % 251)
	}
	for want, got := range map[string]Digest{
		"af1349b9f5f9a1a6a0404dea36dcc949": Sum(nil),
		"d00278ae47eb27b34faecf67b4fe263f": Sum(input[:7], input[7:]),
	} {
		if !strings.HasPrefix(got.String(), want) {
			t.Errorf("got %s, want %s...", got, want)
		}
	}
}

func TestWhatIsStoredIsFoundAtOnceAndLater(t *testing.T) {
	f := newFolder(t, 0)
	var items []item
	findAll := func(c *Cache) {
		for _, it := range items {
			if !it.in(c) {
				t.Errorf("a blob of %d bytes is lost", it.location.Size)
			}
		}
		if c.Get(keyOf(-1)) != nil || c.Blob(Location{}, Sum()) != nil {
			t.Error("found what was never stored")
		}
	}
	f.with(func(c *Cache) {
		for i, size := range []int{0, 1, usualPiece - 1, usualPiece, usualPiece + 1, 3, 5 * usualPiece} {
			items = append(items, store(c, i, size))
		}
		findAll(c)
	})
	f.with(findAll)
	if f.warnings != nil {
		t.Errorf("warnings: %q", f.warnings)
	}
}

func TestRecordsReachOtherProcessesBeforeClose(t *testing.T) {
	f := newFolder(t, 0)
	f.with(func(writer *Cache) {
		it := store(writer, 1, 10)
		f.with(func(reader *Cache) {
			for start := time.Now(); !it.in(reader); time.Sleep(20 * time.Millisecond) {
				if time.Since(start) > 30*flushEvery {
					t.Fatal("the record was never flushed")
				}
			}
		})
	})
}

func TestManyUsersAtOnce(t *testing.T) {
	f := newFolder(t, 0)
	items := make([]item, 8*5*20)
	var users sync.WaitGroup
	var next atomic.Int64
	for own := range slices.Chunk(items, 5*20) {
		users.Go(func() {
			for run := range slices.Chunk(own, 20) {
				f.with(func(c *Cache) {
					for i := range run {
						number := int(next.Add(1))
						c.Get(keyOf(number))
						run[i] = store(c, number, 500)
					}
				})
			}
		})
	}
	users.Wait()
	f.with(func(c *Cache) {
		if slices.ContainsFunc(items, func(it item) bool { return !it.in(c) }) {
			t.Errorf("an item is lost; warnings: %q", f.warnings)
		}
	})
}

// An interrupted build closes the cache under its running steps.
func TestUseAfterCloseWritesNothing(t *testing.T) {
	f := newFolder(t, 0)
	c := f.open()
	store(c, 1, 10)
	c.Close()
	before := f.bytesOnDisk()
	store(c, 2, 2*usualPiece)
	c.flush()
	if f.bytesOnDisk() != before || f.warnings != nil {
		t.Errorf("the cache went from %d to %d bytes; warnings: %q", before, f.bytesOnDisk(), f.warnings)
	}
}

func TestSizeStaysUnderTheCap(t *testing.T) {
	for _, blobSize := range []int{1, 4 << 10} { // first the index outgrows the cap, then the packs
		f := newFolder(t, 1<<20)
		var oldest, favourite item
		for build := range 100 {
			var own []item
			f.with(func(c *Cache) {
				for i := range 60 {
					own = append(own, store(c, 60*build+i, blobSize))
				}
				switch build {
				case 0:
					favourite = own[0]
				case 1:
					oldest = own[0]
				}
				if !favourite.in(c) {
					t.Fatalf("build %d lost what every build uses", build)
				}
			})
			if size := f.bytesOnDisk(); size > f.MaxSize {
				t.Fatalf("after build %d the cache holds %d bytes", build, size)
			}
			f.with(func(c *Cache) {
				if slices.ContainsFunc(own, func(it item) bool { return !it.in(c) }) {
					t.Fatalf("build %d evicted its own work", build)
				}
			})
		}
		f.with(func(c *Cache) {
			if c.Get(keyOf(oldest.number)) != nil || !c.Evicted(oldest.location) {
				t.Error("the least recently used item is still there")
			}
		})
	}
}

func TestNothingIsEvictedUnderARunningBuild(t *testing.T) {
	f := newFolder(t, 256<<10)
	var first item
	f.with(func(c *Cache) { first = store(c, 0, 1000) })
	collected := make(chan error)
	f.with(func(running *Cache) {
		f.with(func(c *Cache) { store(c, 1, 1<<20) })
		go func() { collected <- Collect(f.Options, 0) }()
		for !f.warned("waiting for running builds") {
			time.Sleep(10 * time.Millisecond)
		}
		if !first.in(running) {
			t.Error("an item was evicted")
		}
	})
	must(t, <-collected)
	if f.bytesOnDisk() > 64<<10 {
		t.Errorf("%d bytes are left", f.bytesOnDisk())
	}
}

func TestEvictionLeavesOtherFilesAlone(t *testing.T) {
	f := newFolder(t, 0)
	f.with(func(c *Cache) { store(c, 0, 1000) })
	names := []string{filepath.Join(f.Dir, "notes.txt"), filepath.Join(f.Dir, "packs", "holiday-2019.jpg")}
	for _, name := range names {
		must(t, os.WriteFile(name, nil, 0o666))
	}
	must(t, Collect(f.Options, 0))
	for _, name := range names {
		_, err := os.Stat(name)
		must(t, err)
	}
}

func TestAFlushOfSeveralTransactionsKeepsEveryRecord(t *testing.T) {
	const count = 2*maxInTransaction + 1
	f := newFolder(t, 0)
	f.with(func(c *Cache) {
		for i := range count {
			c.Put(keyOf(i), []byte{byte(i)})
		}
	})
	f.with(func(c *Cache) {
		for i := range count {
			if record := c.Get(keyOf(i)); len(record) != 1 || record[0] != byte(i) {
				t.Fatalf("record %d is %v", i, record)
			}
		}
	})
}
