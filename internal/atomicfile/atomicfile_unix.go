//go:build unix

package atomicfile

import "syscall"

// noPoll means nothing to a regular file, and spares package os four system calls that set and clear it.
const noPoll = syscall.O_NONBLOCK

func blocked(error) bool { return false }
