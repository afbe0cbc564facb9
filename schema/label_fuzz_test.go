package schema_test

import (
	"io/fs"
	"testing"

	"github.com/rigbuild/rigbuild/schema"
)

func FuzzLabel(f *testing.F) {
	for _, seed := range []string{"//a/b:c", ":c", "b:c", "//a", "//...", "../x/...:all", `a\b:c`, "//:all", "//a/f.fbx"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var label, again schema.Label
		if label.Resolve(text, "from/here") == nil {
			if err := again.Resolve(label.String(), "elsewhere"); err != nil || again != label || !fs.ValidPath(schema.Folder(label.Package)) {
				t.Errorf("%q is %#v, which reads back as %#v (%v)", text, label, again, err)
			}
		}
		if pattern, err := schema.ParsePattern(text, "from/here"); err == nil && !fs.ValidPath(schema.Folder(pattern.Package)) {
			t.Errorf("%q lies outside the workspace: %#v", text, pattern)
		}
	})
}
