// Goapi is a studio's own rigbuild: all the built-in rules and formats, and one more of each.
//
//	go run ./integrations/goapi -C integrations/goapi/art //... --explain
package main

import (
	"github.com/rigbuild/rigbuild/cli"
	"github.com/rigbuild/rigbuild/rules/builtin"
)

func main() {
	builtin.AddReader(trianglesReader)
	cli.Main(append(builtin.Rules(), budgetRule)...)
}
