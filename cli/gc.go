package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/rigbuild/rigbuild/internal/base/hugepages"
	"github.com/rigbuild/rigbuild/internal/driver"
)

// configureGC trades memory for fewer collections, unless the user has set GOGC. A heap of five times the
// live data may not fit in a large build, so a soft limit makes the collector run sooner there.
func configureGC() {
	if os.Getenv("GOGC") != "" {
		return
	}
	// The first collection comes at 4 MB for each 100%. Most exports end before 64 MB, and would free little.
	debug.SetGCPercent(1600)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, 400)
	if total := driver.Memory(); total > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(total / 4 * 3)
	}
}

var extendHugePages = sync.OnceFunc(hugepages.Extend)

// prepareHeapFor readies the heap for the export of one large source. A build of many sources gains nothing from
// that, since it reuses its memory.
func prepareHeapFor(source string) {
	const leastSize = 8 << 20
	if info, err := os.Stat(source); err == nil && info.Size() >= leastSize {
		extendHugePages()
	}
}
