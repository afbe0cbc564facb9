package cli_test

import (
	"archive/zip"
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	addScriptCommands(map[string]scriptCommand{
		// unzip ARCHIVE FOLDER extracts an archive, and prints its paths in their order.
		"unzip": func(ts *testscript.TestScript, _ bool, args []string) {
			data := ts.ReadFile(args[0])
			archive, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
			ts.Check(err)
			ts.Check(os.CopyFS(ts.MkAbs(args[1]), archive))
			for _, file := range archive.File {
				fmt.Fprintln(ts.Stdout(), file.Name)
			}
		},
	})
}
