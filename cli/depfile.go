package cli

import (
	"path/filepath"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
)

// depfile writes a rule in the part of Make's syntax that Ninja and CMake read too.
func depfile(output string, inputs []string) ([]byte, error) {
	var text strings.Builder
	for i, name := range append([]string{output}, inputs...) {
		if name = filepath.ToSlash(name); strings.ContainsAny(name, "\n\r\t") {
			return nil, diag.Errorf("bad name", "a depfile cannot hold the name %q", name).Fixf("rename the file")
		}
		if i > 0 {
			text.WriteString(" \\\n  ")
		}
		text.WriteString(strings.NewReplacer(" ", `\ `, "#", `\#`, "$", "$$").Replace(name))
		if i == 0 {
			text.WriteString(":")
		}
	}
	return []byte(text.String() + "\n"), nil
}
