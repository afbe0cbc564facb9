package cli_test

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	addScriptCommands(map[string]scriptCommand{
		// snippet PAGE LANGUAGE FILE copies the first block in a language from a page of the docs.
		"snippet": func(ts *testscript.TestScript, _ bool, args []string) {
			page, err := os.ReadFile(filepath.Join("..", "docs", args[0]))
			ts.Check(err)
			_, rest, found := strings.Cut(string(page), "```"+args[1]+"\n")
			if !found {
				ts.Fatalf("%s has no %s block", args[0], args[1])
			}
			block, _, _ := strings.Cut(rest, "```")
			writeFile(ts, args[2], []byte(block))
		},
	})
}
