package schema

import (
	"bytes"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Format returns a BUILD or WORKSPACE file with HCL's usual spacing, or its syntax errors. Line ends are
// kept. A file that needs no change is returned as it is, and any other as plain UTF-8.
func Format(file string, data []byte) ([]byte, error) {
	d := &decoder{file: file}
	if d.parse(data) == nil {
		return nil, d.takeMistakes()
	}
	if formatted := hclwrite.Format(d.text); !bytes.Equal(formatted, d.text) {
		return formatted, nil
	}
	return data, nil
}
