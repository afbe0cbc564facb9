package hugepages

import (
	"os"
	"regexp"
	"strconv"
	"testing"
)

func TestTheKernelRecordsTheAdvice(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no huge pages")
	}
	adviseLargeFrame()
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	advised := 0
	for _, match := range regexp.MustCompile(`(?ms)^Size: +(\d+) kB.*?^VmFlags:([^\n]*)`).FindAllSubmatch(mappings, -1) {
		if regexp.MustCompile(`\bhg\b`).Match(match[2]) {
			kibibytes, _ := strconv.Atoi(string(match[1]))
			advised += kibibytes << 10
		}
	}
	if advised < 250<<20 {
		t.Errorf("%d bytes are advised", advised)
	}
}
