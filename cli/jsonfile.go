package cli

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/atomicfile"
)

// jsonFile is the value of a flag such as --report. When its file is forgotten, it gets the next argument, so
// it takes no label and replaces no art.
type jsonFile string

func (f *jsonFile) String() string { return string(*f) }
func (f *jsonFile) Type() string   { return "file" }

func (f *jsonFile) Set(name string) error {
	if strings.HasPrefix(name, ":") || strings.HasPrefix(name, "//") && strings.Contains(name, ":") || strings.HasSuffix(name, "...") {
		return errors.New("this names targets; give a file, such as report.json")
	}
	*f = jsonFile(name)
	return nil
}

func writeJSON[T any](a *app, name jsonFile, value T) error {
	text, err := marshal(value)
	if err != nil {
		return err
	}
	file := a.abs(string(name))
	switch info, err := os.Stat(file); {
	case err != nil:
	case !info.Mode().IsRegular(): // such as /dev/stdout
		return os.WriteFile(file, text, 0o666)
	case info.Size() > 0 && !strings.EqualFold(filepath.Ext(file), ".json") && !startsAlike(file, text):
		m := diag.Errorf("would lose a file", "this file holds something else, and was left alone").Fixf("name a new file, or one that ends in .json")
		m.File = file
		return m
	}
	return atomicfile.Write(file, text)
}

// startsAlike reports whether a file is the same as a JSON text up to its first value.
func startsAlike(name string, text []byte) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // it is only read
	want, _, _ := bytes.Cut(text, []byte(":"))
	got := make([]byte, len(want))
	_, err = io.ReadFull(file, got)
	return err == nil && bytes.Equal(got, want)
}
