package delta

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomArray has elements of some words, each of which drifts by amounts of its own size, and a ragged end.
func randomArray(random *rand.Rand) []byte {
	element := make([]uint32, 1+random.IntN(14))
	shifts := make([]int, len(element))
	for i := range shifts {
		shifts[i] = random.IntN(40)
	}
	var array []byte
	for range random.IntN(1 << random.IntN(12)) {
		for i := range element {
			element[i] += uint32(int32(random.Uint32()) >> shifts[i])
			array = binary.LittleEndian.AppendUint32(array, element[i])
		}
	}
	return append(array, make([]byte, random.IntN(wordSize))...)
}

func TestAGroupByHand(t *testing.T) {
	var words []byte
	for _, word := range []uint32{5, 4, 5 + 0x10000, 5 + 0x40000000} {
		words = binary.LittleEndian.AppendUint32(words, word)
	}
	earlier := bytes.Repeat([]byte{5, 0, 0, 0}, 4)
	// The differences are 0, -1, 2^16 and 2^30, which have the codes 3, 2, 1 and 0.
	want := []byte{0b0011_0101, 1, 0, 0, 2, 0, 0, 0, 0x80}
	got := make([]byte, maxPacked(groupSize))
	got = got[:pack(got, words, earlier)]
	if !bytes.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}

func TestPackGivesThePlainBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		array := append(randomArray(random), make([]byte, maxStride)...)
		words := array[strides[random.IntN(len(strides))]:]
		words = words[:len(words)/groupSize*groupSize]
		got := make([]byte, maxPacked(len(words)))
		want := make([]byte, len(got))
		if !bytes.Equal(got[:pack(got, words, array)], want[:packPlain(want, words, array)]) {
			t.Fatalf("the two differ on %x", array)
		}
	}
}

func TestJoinedArraysComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 300 {
		first := randomArray(random)
		second := randomArray(random)
		got := make([]byte, len(first)+len(second))
		err := Decode(got, Append(Append(nil, first), second))
		if err != nil || !bytes.Equal(got, slices.Concat(first, second)) {
			t.Fatalf("arrays of %d and %d bytes do not come back: %v", len(first), len(second), err)
		}
	}
}

func TestTheElementSizeIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	var element []byte
	for range 5 {
		element = binary.LittleEndian.AppendUint32(element, random.Uint32())
	}
	// After the first element, each group of 16 bytes is just its control byte.
	if size := len(Append(nil, bytes.Repeat(element, 801))); size != 3+len(element)+1000 {
		t.Errorf("the encoding has %d bytes", size)
	}
}

func TestDamageDoesNotCrash(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 2000 {
		array := append(randomArray(random), 0)
		encoding := Append(nil, array)
		if Decode(array, encoding[:random.IntN(len(encoding))]) == nil {
			t.Fatal("an encoding that was cut short is accepted")
		}
		encoding[random.IntN(min(len(encoding), 8))] = byte(random.Uint32())
		_ = Decode(array, encoding) // the caller's digest finds what this does not
	}
}
