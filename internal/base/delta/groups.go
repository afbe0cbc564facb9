package delta

import (
	"encoding/binary"
	"sync"
)

// A group is a control byte and four differences, each with its sign in the lowest bit. Bits i and i+4 of the
// control byte are the low and high bits of word i's code.

// sizes has the bytes that are stored for each code. Floats that move seldom differ by just two.
var sizes = [4]int{4, 3, 1, 0}

func codeOf(difference uint32) (code byte) {
	if difference < 1<<24 {
		code++
	}
	if difference < 1<<8 {
		code++
	}
	if difference == 0 {
		code++
	}
	return code
}

// maxPacked returns the room that pack needs for some bytes.
func maxPacked(size int) int { return size + size/groupSize }

// packPlain stores whole groups of words as their differences from those of earlier, and returns the bytes used.
func packPlain(dst, words, earlier []byte) (used int) {
	for at := 0; at < len(words); at += groupSize {
		group := (*[groupSize]byte)(words[at:])
		before := (*[groupSize]byte)(earlier[at:])
		out := (*[1 + groupSize]byte)(dst[used:])
		control := byte(0)
		size := 1
		for i := range 4 {
			signed := int32(binary.LittleEndian.Uint32(group[wordSize*i:]) - binary.LittleEndian.Uint32(before[wordSize*i:]))
			difference := uint32(signed<<1 ^ signed>>31)
			code := codeOf(difference)
			control |= (code&1 | code&2<<3) << i
			binary.LittleEndian.PutUint32(out[size:], difference)
			size += sizes[code&3]
		}
		out[0] = control
		used += size
	}
	return used
}

// layout says where the differences of a group lie, after its control byte.
type layout struct {
	masks  [4]uint32
	starts [4]uint8
	size   int
	// picks lists the bytes of the four differences that are stored.
	picks [groupSize]byte
}

// layouts has one for each control byte.
var layouts = sync.OnceValue(func() *[256]layout {
	table := new([256]layout)
	for control := range table {
		l := &table[control]
		for word := range 4 {
			l.starts[word] = uint8(l.size)
			for i := range sizes[control>>word&1|control>>(word+3)&2] {
				l.masks[word] |= 0xff << (8 * i)
				l.picks[l.size] = byte(wordSize*word + i)
				l.size++
			}
		}
	}
	return table
})

// unpack is the inverse of pack. earlier may overlap words, if it starts before them.
func unpack(words, earlier, packed []byte) (rest []byte, ok bool) {
	table := layouts()
	// The room after a group lets the compiler see that no read is out of range.
	var padded [1 + 2*groupSize]byte
	used := 0
	for at := 0; at < len(words) && used <= len(packed); at += groupSize {
		in := &padded
		if len(packed)-used >= len(padded) {
			in = (*[len(padded)]byte)(packed[used:])
		} else {
			copy(padded[:], packed[used:])
		}
		group := (*[groupSize]byte)(words[at:])
		before := (*[groupSize]byte)(earlier[at:])
		l := &table[in[0]]
		unpackWord(group[0:], before[0:], in[1:], l.masks[0])
		unpackWord(group[4:], before[4:], in[1+l.starts[1]%groupSize:], l.masks[1])
		unpackWord(group[8:], before[8:], in[1+l.starts[2]%groupSize:], l.masks[2])
		unpackWord(group[12:], before[12:], in[1+l.starts[3]%groupSize:], l.masks[3])
		used += 1 + l.size
	}
	if used > len(packed) {
		return nil, false
	}
	return packed[used:], true
}

func unpackWord(word, earlier, packed []byte, mask uint32) {
	difference := binary.LittleEndian.Uint32(packed) & mask
	signed := difference>>1 ^ -(difference & 1)
	binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(earlier)+signed)
}
