// Package heap suits Go's heap to a process that allocates tens of megabytes and soon ends. For such a
// process, early collections and page faults cost as much as the work.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// spare is how much garbage may always pile up before the collector runs. Most commands end before that.
const spare = 48 << 20

// firstPercent is the GOGC at which the first collection comes there: Go starts at 4 MiB for 100.
const firstPercent = 100 * spare / (4 << 20)

var prepared bool

// Prepare is for the start of main. A user's own GOGC is left alone.
func Prepare() {
	if prepared = os.Getenv("GOGC") == ""; prepared {
		debug.SetGCPercent(firstPercent)
		pace(struct{}{})
	}
}

// pace has itself called after each collection, to let a large heap grow only as Go usually does.
func pace(struct{}) {
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(int(min(max(100*spare/(live[0].Value.Uint64()+1), 100), firstPercent)))
		pace(struct{}{})
	}, struct{}{})
}

// worthHugePages is the least memory for which they save more than they cost.
const worthHugePages = 1 << 20

var expected sync.Once

// Expect says that about so many bytes are going to be allocated. The first time that those are many, the
// heap gets a stretch of huge pages, each of which spares 511 faults.
func Expect(bytes int64) {
	if prepared && hasHugePages && bytes >= worthHugePages {
		expected.Do(func() {
			// Go offers no way to advise its heap, but the advice outlives a block that is collected.
			useHugePages(make([]byte, min(max(bytes, spare/2), 1<<30)))
			runtime.GC()
		})
	}
}

// Bytes returns a buffer that is about to be filled.
func Bytes(size int) []byte {
	buffer := make([]byte, size)
	if size >= 2*worthHugePages {
		useHugePages(buffer)
	}
	return buffer
}
