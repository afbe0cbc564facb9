package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestInAModuleOfItsOwn builds the example where Go lets it import nothing under internal.
func TestInAModuleOfItsOwn(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Vars = append(os.Environ(), "WORK="+env.WorkDir, "ROOT="+root, "RIGBUILD_CACHE="+t.TempDir(), "GOPROXY=off", "GOWORK=off")
		return os.CopyFS(env.WorkDir, os.DirFS("."))
	}})
}
