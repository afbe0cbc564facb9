package schema_test

import (
	"testing"

	"github.com/rigbuild/rigbuild/schema"
)

func TestFormatKeepsWhatEditorsChose(t *testing.T) {
	for _, c := range []struct{ name, in, want string }{
		{"CRLF", "a=1\r\nbc=2\r\n", "a  = 1\r\nbc = 2\r\n"},
		{"a tidy file with a BOM", "\uFEFFa = 1\n", "\uFEFFa = 1\n"},
		{"CR, after a comment", "# note\ra=1\r", "# note\na = 1\n"},
		{"empty", "", ""},
	} {
		if got, err := schema.Format("BUILD.hcl", []byte(c.in)); err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}
