// Package images makes the PNG and JPEG files of a glTF's textures: it converts other formats, packs channels,
// turns heights into normals, and shrinks.
//
// Its filters work on integers, and no rounding in its codecs depends on the processor, so the bytes are the same on
// every platform.
package images

import (
	"bytes"
	"image"
	"image/jpeg"

	"github.com/rigbuild/rigbuild/passes/model"
)

// Operation says what is made of the source files.
type Operation uint8

const (
	// Copy keeps the one source's pixels, and its bytes if it is a PNG or JPEG file that is small enough.
	Copy Operation = iota
	// Pack fills each channel from a source.
	Pack
	// Bump makes a normal map of the one source's heights. It copies a source that is a normal map already.
	Bump
)

// Recipe describes an image in terms of source files.
type Recipe struct {
	Operation Operation
	// Channels is for Pack: red, green, blue and alpha.
	Channels [4]Input
	// MaxSize is the most pixels along either side, or 0 for any number.
	MaxSize int
}

// Input says where one channel of a packed image comes from.
type Input struct {
	// Source is an index into the sources, or model.None for a channel that is full everywhere.
	Source   int
	Channel  model.ImageChannel
	Inverted bool
}

// The types of file that Make gives.
const (
	PNG  = "image/png"
	JPEG = "image/jpeg"
)

const jpegQuality = 92

// Make follows a recipe, and returns a file with its type.
func Make(recipe Recipe, sources [][]byte) (file []byte, mimeType string, err error) {
	if recipe.Operation == Pack {
		packed, err := pack(recipe, sources)
		if err != nil {
			return nil, "", err
		}
		return encode(packed, PNG)
	}
	source, err := open(sources[0])
	if err != nil {
		return nil, "", err
	}
	size := fit(source.size, recipe.MaxSize)
	isUsable := size == source.size && (source.mimeType == PNG || source.mimeType == JPEG)
	if isUsable && recipe.Operation == Copy {
		return sources[0], source.mimeType, nil
	}
	picture, err := source.decode()
	if err != nil {
		return nil, "", err
	}
	picture = resize(picture, size)
	switch {
	case recipe.Operation == Bump && !isNormalMap(picture):
		return encode(normalsOf(picture), PNG)
	case isUsable:
		return sources[0], source.mimeType, nil
	}
	return encode(picture, source.mimeType)
}

// encode writes a JPEG file if that type is asked for, and else a PNG file.
func encode(picture *image.NRGBA, mimeType string) ([]byte, string, error) {
	if mimeType != JPEG {
		return encodePNG(picture), PNG, nil
	}
	var out bytes.Buffer
	err := jpeg.Encode(&out, picture, &jpeg.Options{Quality: jpegQuality})
	return out.Bytes(), JPEG, err
}
