// Rigbuild exports game characters and props, and redoes only what changed.
package main

import (
	"github.com/rigbuild/rigbuild/cli"
	"github.com/rigbuild/rigbuild/rules/builtin"
)

func main() { cli.Main(builtin.Rules()...) }
