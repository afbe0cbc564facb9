package images

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	_ "image/gif" // to be converted
	_ "image/png" // to be decoded
	"slices"

	_ "golang.org/x/image/bmp"  // to be converted
	_ "golang.org/x/image/tiff" // to be converted
	_ "golang.org/x/image/webp" // to be converted

	"github.com/rigbuild/rigbuild/diag"
	_ "github.com/rigbuild/rigbuild/internal/passes/images/psd" // to be converted
	_ "github.com/rigbuild/rigbuild/internal/passes/images/tga" // to be converted
)

// Extensions lists those of the files that can be read, in the order in which they are preferred.
var Extensions = []string{".png", ".tga", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp", ".webp", ".gif", ".psd"}

// An image is decoded if it has at most maxPixels, and past freePixels at most maxPixelsPerByte of its file.
const maxPixels, freePixels, maxPixelsPerByte = 8192 * 8192, 4096 * 4096, 1024

// maxSide is JPEG's limit. It also keeps the squares in normalsOf within an int64.
const maxSide = 1<<16 - 1

const fixFormat = "save it as PNG or JPEG"

// source is a file whose header has been read.
type source struct {
	data     []byte
	mimeType string
	size     image.Point
}

func open(data []byte) (*source, error) {
	data = withExtraSampleAsAlpha(data)
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || config.Width <= 0 || config.Height <= 0 {
		return nil, diag.Errorf("bad image", "it cannot be read as PNG, JPEG, TGA, BMP, GIF, TIFF, WebP or 8-bit PSD").Fixf(fixFormat)
	}
	return &source{data: data, mimeType: "image/" + format, size: image.Pt(config.Width, config.Height)}, nil
}

func (s *source) decode() (*image.NRGBA, error) {
	limit := min(maxPixels, max(freePixels, maxPixelsPerByte*int64(len(s.data))))
	if max(s.size.X, s.size.Y) > maxSide || int64(s.size.X*s.size.Y) > limit {
		return nil, diag.Errorf("past a limit", "it has %d by %d pixels, which is too many to convert", s.size.X, s.size.Y).
			Fixf("save a smaller one")
	}
	picture, _, err := image.Decode(bytes.NewReader(s.data))
	if err != nil {
		return nil, diag.Errorf("bad image", "it cannot be converted: %v", err).Fixf(fixFormat)
	}
	return toNRGBA(picture, image.Rectangle{Max: s.size}), nil
}

func decode(data []byte) (*image.NRGBA, error) {
	source, err := open(data)
	if err != nil {
		return nil, err
	}
	return source.decode()
}

// toNRGBA keeps the colours of clear pixels, which an opaque material shows.
func toNRGBA(picture image.Image, bounds image.Rectangle) *image.NRGBA {
	if ready, ok := picture.(*image.NRGBA); ok && ready.Rect == bounds && ready.Stride == 4*bounds.Dx() {
		return ready
	}
	out := image.NewNRGBA(bounds)
	if solid, ok := picture.(interface{ Opaque() bool }); ok && solid.Opaque() {
		samePixels := &image.RGBA{Pix: out.Pix, Stride: out.Stride, Rect: bounds} // drawing to this type is faster
		draw.Draw(samePixels, bounds, picture, image.Point{}, draw.Src)
		return out
	}
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			c := picture.At(x, y)
			if wide, ok := c.(color.NRGBA64); ok {
				c = color.NRGBA{R: uint8(wide.R >> 8), G: uint8(wide.G >> 8), B: uint8(wide.B >> 8), A: uint8(wide.A >> 8)}
			}
			out.Set(x, y, c)
		}
	}
	return out
}

// withExtraSampleAsAlpha declares a TIFF file's one extra sample to be alpha if its meaning is unspecified.
// Photoshop saves an alpha channel so, and package tiff refuses it. Other files are returned as they are.
func withExtraSampleAsAlpha(data []byte) []byte {
	const headerSize, entrySize, extraSamplesTag, unassociatedAlpha = 8, 12, 338, 2
	var order binary.ByteOrder
	switch {
	case len(data) < headerSize:
		return data
	case string(data[:4]) == "II*\x00":
		order = binary.LittleEndian
	case string(data[:4]) == "MM\x00*":
		order = binary.BigEndian
	default:
		return data
	}
	directory := int64(order.Uint32(data[4:]))
	if directory+2 > int64(len(data)) {
		return data
	}
	entries := data[directory+2:]
	for range min(int(order.Uint16(data[directory:])), len(entries)/entrySize) {
		if order.Uint16(entries) == extraSamplesTag && order.Uint32(entries[4:]) == 1 && order.Uint32(entries[8:]) == 0 {
			patched := slices.Clone(data)
			order.PutUint16(patched[len(data)-len(entries)+8:], unassociatedAlpha)
			return patched
		}
		entries = entries[entrySize:]
	}
	return data
}

// LongestSide returns the width or height of a file that Make wrote, or 0 if its header cannot be read.
func LongestSide(file []byte) int {
	config, _, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return 0
	}
	return max(config.Width, config.Height)
}
