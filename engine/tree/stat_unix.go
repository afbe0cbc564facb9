//go:build unix && !(linux && amd64)

package tree

import "golang.org/x/sys/unix"

func statAt(dir int, name string, st *unix.Stat_t) bool { return unix.Fstatat(dir, name, st, 0) == nil }
