package cache

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rigbuild/rigbuild/internal/base/safefile"
)

// The cache may be set to a folder that holds other files, and its own may have any content after damage. So it
// recognises its files by name.
const (
	namePrefix     = "rigbuild-"
	indexName      = namePrefix + "index.db"
	setAsideSuffix = ".damaged"
	freshSuffix    = ".new"
)

// frameFormat must get another even value whenever frames are encoded differently. It is mixed into the names of
// packs, so a version that shares the folder takes the blobs that it cannot decode for evicted, and not for damaged.
const frameFormat = 2

func packName(id uint64) string { return fmt.Sprintf("%s%016x", namePrefix, id^frameFormat) }

// packID is the inverse of packName. It returns 0 for the name of no pack.
func packID(name string) uint64 {
	number, err := strconv.ParseUint(strings.TrimPrefix(name, namePrefix), 16, 64)
	if err != nil {
		return 0
	}
	return number ^ frameFormat
}

// isEntryName reports whether a name is that of a pack or a snapshot, or of one being written.
func isEntryName(name string) bool {
	digits, ok := strings.CutPrefix(name, namePrefix)
	isHex := (len(digits) == 16 || len(digits) == 32) && strings.Trim(digits, "0123456789abcdef") == ""
	return ok && isHex || safefile.IsTemporary(name)
}

var ownFile = safefile.Named(func(name string) bool { return isEntryName(name) || strings.HasPrefix(name, indexName) })
