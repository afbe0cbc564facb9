//go:build !linux || !amd64

package hugepages

func adviseSmallFrame() {}
func adviseLargeFrame() {}
