package images

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"image"
	"math"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/rigbuild/rigbuild/internal/base/parallel"
)

// Writing PNG files is most of the time of a folder with TGA or PSD textures. Package png gives no way to use a
// faster deflate, or a second core.

const (
	// deflateLevel gives files within about 1% of package png's.
	deflateLevel = 7
	// bandBytes is about how much of an image one core compresses. It is fixed, so that the bytes are.
	bandBytes = 1 << 20
	// rowsPerChoice is how many rows use the filter that suits the first of them.
	rowsPerChoice = 16
)

var deflaters = sync.Pool{New: func() any {
	deflater, _ := flate.NewWriter(nil, deflateLevel) // the level is valid
	return deflater
}}

// encodePNG writes 8 bits a channel, with alpha only if some pixel needs it.
func encodePNG(picture *image.NRGBA) []byte {
	const bitDepth, truecolor, truecolorWithAlpha = 8, 2, 6
	channels, colorType := 4, byte(truecolorWithAlpha)
	if picture.Opaque() {
		channels, colorType = 3, truecolor
	}
	header := binary.BigEndian.AppendUint32(nil, uint32(picture.Rect.Dx()))
	header = binary.BigEndian.AppendUint32(header, uint32(picture.Rect.Dy()))
	header = append(header, bitDepth, colorType, 0, 0, 0)

	file := []byte("\x89PNG\r\n\x1a\n")
	file = appendChunk(file, "IHDR", header)
	file = appendChunk(file, "IDAT", compressRows(picture, channels)...)
	return appendChunk(file, "IEND")
}

func appendChunk(file []byte, kind string, parts ...[]byte) []byte {
	start := len(file)
	file = append(file, 0, 0, 0, 0)
	file = append(file, kind...)
	for _, part := range parts {
		file = append(file, part...)
	}
	binary.BigEndian.PutUint32(file[start:], uint32(len(file)-start-8))
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start+4:]))
}

// compressRows returns the parts of a zlib stream. A band that ends in a flush can be followed by any other.
func compressRows(picture *image.NRGBA, channels int) [][]byte {
	height := picture.Rect.Dy()
	lineSize := 1 + channels*picture.Rect.Dx()
	bandRows := max(bandBytes/lineSize, 1)
	lines := make([]byte, height*lineSize)
	bands := make([][]byte, (height+bandRows-1)/bandRows)
	parallel.For(len(bands), func(b int) {
		first := b * bandRows
		end := min(first+bandRows, height)
		band := lines[first*lineSize : end*lineSize]
		filterRows(band, picture, channels, first)
		bands[b] = deflate(band, end == height)
	})
	const zlibHeader = "\x78\x9c"
	parts := append([][]byte{[]byte(zlibHeader)}, bands...)
	return append(parts, binary.BigEndian.AppendUint32(nil, adler32.Checksum(lines)))
}

// deflate ignores errors, since a buffer takes any write.
func deflate(data []byte, isLast bool) []byte {
	deflater := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(deflater)
	var out bytes.Buffer
	deflater.Reset(&out)
	_, _ = deflater.Write(data)
	if isLast {
		_ = deflater.Close()
	} else {
		_ = deflater.Flush()
	}
	return out.Bytes()
}

// filterRows fills lines with the rows from first on, each after the number of its filter.
func filterRows(lines []byte, picture *image.NRGBA, channels, first int) {
	size := channels * picture.Rect.Dx()
	// Both rows start with a pixel of zeros, which is what lies left of the image.
	row := make([]byte, channels+size)
	above := make([]byte, channels+size)
	if first > 0 {
		copyRow(above[channels:], picture, first-1)
	}
	var chosen filter
	for i := range len(lines) / (1 + size) {
		line := lines[i*(1+size):][:1+size]
		copyRow(row[channels:], picture, first+i)
		if i%rowsPerChoice == 0 {
			chosen = chooseFilter(line[1:], row, above)
		}
		line[0] = byte(chosen)
		chosen.apply(line[1:], row, above)
		row, above = above, row
	}
}

// copyRow leaves alpha out if there is no room for it.
func copyRow(row []byte, picture *image.NRGBA, y int) {
	pixels := picture.Pix[y*picture.Stride:][:4*picture.Rect.Dx()]
	if len(row) == len(pixels) {
		copy(row, pixels)
		return
	}
	for x := range len(pixels) / 4 {
		*(*[3]byte)(row[3*x:]) = [3]byte(pixels[4*x:])
	}
}

// filter predicts each byte from those to its left and above. The numbers are PNG's.
type filter byte

const (
	filterNone filter = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// chooseFilter takes the one with the least sum of absolute differences, as the PNG specification suggests.
func chooseFilter(scratch, row, above []byte) (best filter) {
	least := math.MaxInt
	for _, f := range [...]filter{filterUp, filterPaeth, filterNone, filterSub, filterAverage} {
		f.apply(scratch, row, above)
		sum := 0
		for _, difference := range scratch {
			sum += abs(int(int8(difference)))
		}
		if sum < least {
			least = sum
			best = f
		}
	}
	return best
}

// apply fills out with a row less its prediction. row and above are one pixel longer than out.
func (f filter) apply(out, row, above []byte) {
	pixel := len(row) - len(out)
	own, left := row[pixel:][:len(out)], row[:len(out)]
	up, upLeft := above[pixel:][:len(out)], above[:len(out)]
	switch f {
	case filterNone:
		copy(out, own)
	case filterSub:
		for i := range out {
			out[i] = own[i] - left[i]
		}
	case filterUp:
		for i := range out {
			out[i] = own[i] - up[i]
		}
	case filterAverage:
		for i := range out {
			out[i] = own[i] - byte((uint(left[i])+uint(up[i]))/2)
		}
	case filterPaeth:
		for i := range out {
			out[i] = own[i] - byte(paeth(int(left[i]), int(up[i]), int(upLeft[i])))
		}
	}
}

// paeth returns the neighbour that is nearest to left + up - upLeft, the earliest if several are.
func paeth(left, up, upLeft int) int {
	fromLeft := abs(up - upLeft)
	fromUp := abs(left - upLeft)
	fromUpLeft := abs(left + up - 2*upLeft)
	nearest := upLeft
	if fromUp <= fromUpLeft {
		nearest = up
	}
	if fromLeft <= min(fromUp, fromUpLeft) {
		nearest = left
	}
	return nearest
}

func abs(x int) int { return max(x, -x) }
