package images

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"
)

// stripedPicture has runs of rows that suit each filter: noise, columns, flat rows, slopes and averages.
func stripedPicture(random *rand.Rand, width, height int, opaque bool) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	at := func(i int) int {
		if i < 0 {
			return 0
		}
		return int(picture.Pix[i])
	}
	for i := range picture.Pix {
		left, up, upLeft := at(i-4), at(i-picture.Stride), at(i-picture.Stride-4)
		guesses := [...]int{0, left, up, (left + up) / 2, left + up - upLeft}
		stripe := (i/picture.Stride + 3) / rowsPerChoice
		picture.Pix[i] = byte(guesses[stripe%len(guesses)] + random.IntN(9) - 4)
		if opaque && i%4 == 3 {
			picture.Pix[i] = 0xFF
		}
	}
	return picture
}

func TestPackagePNGReadsOurPixelsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []image.Point{{1, 1}, {1, 90}, {90, 1}, {33, 170}, {700, 1100}} { // the last has three bands
		for _, opaque := range []bool{true, false} {
			picture := stripedPicture(random, size.X, size.Y, opaque)
			back, err := png.Decode(bytes.NewReader(encodePNG(picture)))
			if err != nil {
				t.Fatalf("%v: %v", size, err)
			}
			if _, hasAlpha := back.(*image.NRGBA); hasAlpha == opaque {
				t.Errorf("%v, opaque %v: read back as %T", size, opaque, back)
			}
			if !bytes.Equal(toNRGBA(back, picture.Rect).Pix, picture.Pix) {
				t.Errorf("%v, opaque %v: the pixels differ", size, opaque)
			}
		}
	}
}

func TestFiltersByHand(t *testing.T) {
	// Pixels are of one byte. Paeth picks up for the first, left for the second, and the upper left for the third.
	row := []byte{0, 50, 30, 25}
	above := []byte{0, 20, 20, 10}
	for f, want := range map[filter][]byte{
		filterNone: {50, 30, 25}, filterSub: {50, 236, 251}, filterUp: {30, 10, 15}, filterAverage: {40, 251, 5}, filterPaeth: {30, 236, 5},
	} {
		got := make([]byte, 3)
		f.apply(got, row, above)
		if !bytes.Equal(got, want) {
			t.Errorf("filter %d gives %v, want %v", f, got, want)
		}
	}
}
