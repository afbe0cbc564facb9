package cli_test

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	addScriptCommands(map[string]scriptCommand{
		// picture FILE SHADE writes a GIF of one grey pixel.
		"picture": func(ts *testscript.TestScript, _ bool, args []string) {
			var out bytes.Buffer
			ts.Check(gif.Encode(&out, image.NewPaletted(image.Rect(0, 0, 1, 1), color.Palette{color.Gray{Y: uint8(numbers(ts, args[1:])[0])}}), nil))
			writeFile(ts, args[0], out.Bytes())
		},
	})
}
