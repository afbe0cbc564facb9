package tree

import (
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// statAt spares Fstatat's allocation and its word with the scheduler, which are a tenth of a build that
// has nothing to do.
func statAt(dir int, name string, st *unix.Stat_t) bool {
	var path [256]byte
	if len(name) >= len(path) || strings.IndexByte(name, 0) >= 0 {
		return unix.Fstatat(dir, name, st, 0) == nil
	}
	copy(path[:], name)
	_, _, errno := unix.RawSyscall6(unix.SYS_NEWFSTATAT, uintptr(dir), uintptr(unsafe.Pointer(&path)), uintptr(unsafe.Pointer(st)), 0, 0, 0)
	return errno == 0
}
