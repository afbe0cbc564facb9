//go:build !amd64

package delta

func pack(dst, words, earlier []byte) int { return packPlain(dst, words, earlier) }
