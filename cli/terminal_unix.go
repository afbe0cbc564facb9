//go:build unix

package cli

import (
	"os"

	"golang.org/x/term"
)

func takesEscapes(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
