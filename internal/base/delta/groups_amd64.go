package delta

import "golang.org/x/sys/cpu"

// pack gives the bytes of packPlain, several times faster.
func pack(dst, words, earlier []byte) int {
	if !cpu.X86.HasAVX {
		return packPlain(dst, words, earlier)
	}
	return packAVX(dst[:maxPacked(len(words))], words, earlier[:len(words)], layouts())
}

//go:noescape
func packAVX(dst, words, earlier []byte, table *[256]layout) (used int)
