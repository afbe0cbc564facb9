// Package delta shortens arrays of vertices and keys, for the cache.
//
// Their numbers seldom repeat, which leaves a general compressor little to find, but each lies near the same
// number of the element before. So each 32-bit word is stored as its difference from that one, without its high
// zero bytes. The layout follows Stream VByte (Lemire, Kurz and Rupp 2018): four words share a control byte.
package delta

import (
	"encoding/binary"
	"errors"
	"slices"
)

// An encoding is a series of runs. Each has its length and a byte for its stride, which is the size of an element,
// or 0 if the run is stored as it is. The first element, and what is left after the last group, are too.
const (
	wordSize  = 4
	groupSize = 4 * wordSize
	// maxRun lets the stride change within an array that holds several others, such as a file.
	maxRun = 16 << 10
	// sampleSize is how much of a run is packed to choose its stride.
	sampleSize = 8 * groupSize
	maxStride  = 48
)

var strides = [...]int{4, 8, 12, 16, 20, 24, 28, 32, maxStride}

// Append appends the encoding of an array. Encodings may be joined.
func Append(dst, array []byte) []byte {
	for run := range slices.Chunk(array, maxRun) {
		stride := chooseStride(run)
		dst = binary.AppendUvarint(dst, uint64(len(run)))
		dst = append(dst, byte(stride))
		if stride == 0 {
			dst = append(dst, run...)
			continue
		}
		grouped := (len(run) - stride) / groupSize * groupSize
		dst = append(dst, run[:stride]...)
		dst = slices.Grow(dst, maxPacked(grouped))
		size := pack(dst[len(dst):cap(dst)], run[stride:][:grouped], run)
		dst = append(dst[:len(dst)+size], run[stride+grouped:]...)
	}
	return dst
}

// chooseStride returns the stride that packs the middle of a run best, or 0 if none makes it shorter.
func chooseStride(run []byte) (best int) {
	if len(run) < 2*maxStride+sampleSize {
		return 0
	}
	start := (len(run) - sampleSize) / 2 / wordSize * wordSize
	var packed [2 * sampleSize]byte
	least := sampleSize
	for _, stride := range strides {
		if size := pack(packed[:], run[start:][:sampleSize], run[start-stride:]); size < least {
			least = size
			best = stride
		}
	}
	return best
}

// ErrDamaged reports bytes that are no encoding of the length asked for.
var ErrDamaged = errors.New("the packed array is damaged")

// Decode fills dst, which must have the length of all the arrays that were encoded.
func Decode(dst, encoding []byte) error {
	for len(dst) > 0 {
		length, width := binary.Uvarint(encoding)
		if width <= 0 || width == len(encoding) || length > uint64(len(dst)) {
			return ErrDamaged
		}
		stride := int(encoding[width])
		rest, ok := decodeRun(dst[:length], encoding[width+1:], stride)
		if !ok {
			return ErrDamaged
		}
		encoding = rest
		dst = dst[length:]
	}
	return nil
}

func decodeRun(run, encoding []byte, stride int) (rest []byte, ok bool) {
	if stride > min(len(run), len(encoding)) {
		return nil, false
	}
	if stride > 0 {
		grouped := (len(run) - stride) / groupSize * groupSize
		copy(run, encoding[:stride])
		encoding, ok = unpack(run[stride:][:grouped], run, encoding[stride:])
		if !ok {
			return nil, false
		}
		run = run[stride+grouped:]
	}
	if len(run) > len(encoding) {
		return nil, false
	}
	return encoding[copy(run, encoding):], true
}
