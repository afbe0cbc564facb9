package meshopt

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rigbuild/rigbuild/internal/testing/testenv"
)

// sample is data with our encoding of it. With a filter, Plain holds floats.
type sample struct {
	Layout      Layout
	Plain, Ours []byte
	Bits        int
}

func pack[T any](values []T) []byte {
	data, _ := binary.Append(nil, le, values) // they have a fixed size
	return data
}

// attributeSample has channels that walk at random, each with steps of another size and position.
func attributeSample(random *rand.Rand, count, stride int) sample {
	words := make([]uint32, count*stride/4)
	for channel := range stride / 4 {
		step := uint32(1) << random.IntN(14)
		shift := random.IntN(20)
		value := random.Uint32()
		for i := range count {
			value += random.Uint32N(step) << shift
			words[i*stride/4+channel] = value
		}
	}
	plain := pack(words)
	return sample{Layout: Layout{Attributes, "", count, stride}, Plain: plain, Ours: EncodeAttributes(plain, stride)}
}

// grid returns triangles in narrow bands, with vertices numbered by first use. A share of them are stray.
func grid(random *rand.Rand, side uint32, stray float64) (indices []uint32) {
	const band = 5
	numbers := map[uint32]uint32{}
	for cell := range side * side {
		corner := cell/(band*side)*band + cell%band + cell/band%side*1000
		for _, v := range []uint32{corner, corner + 1, corner + 1000, corner + 1000, corner + 1, corner + 1001} {
			if _, seen := numbers[v]; !seen {
				numbers[v] = uint32(len(numbers))
			}
			indices = append(indices, numbers[v])
			if random.Float64() < stray {
				indices[len(indices)-1] = random.Uint32N(uint32(len(numbers) + 3))
			}
		}
	}
	return indices
}

func filterSample(random *rand.Rand, filter Filter, stride, bits int) sample {
	const count = 300
	var plain [][4]float32
	var filtered []byte
	for range count {
		var v [4]float32
		var squares float64
		for i := range v {
			v[i] = float32(random.NormFloat64())
			squares += float64(v[i] * v[i])
		}
		for i := range v {
			v[i] /= float32(math.Sqrt(squares))
		}
		switch filter {
		case Octahedral:
			filtered = AppendOctahedral(filtered, v, stride, bits)
		case Quaternion:
			for _, short := range PackQuaternion(v, bits) {
				filtered = le.AppendUint16(filtered, uint16(short))
			}
		case Exponential:
			for _, x := range v {
				filtered = AppendExponential(filtered, x, Exponent(x, bits))
			}
		default:
			v = [4]float32{random.Float32(), random.Float32(), random.Float32(), random.Float32()}
		}
		plain = append(plain, v)
	}
	s := sample{Layout: Layout{Attributes, filter, count, stride}, Plain: pack(plain), Bits: bits}
	if filtered != nil {
		s.Ours = EncodeAttributes(filtered, stride)
	}
	return s
}

func losslessSamples(seed uint64) (all []sample) {
	random := rand.New(rand.NewPCG(seed, 1))
	for _, stride := range []int{4, 12, 36, 256} {
		for _, count := range []int{1, 17, 1 + random.IntN(700)} {
			all = append(all, attributeSample(random, count, stride))
		}
	}
	for _, stray := range []float64{0, 0.05, 1} {
		indices := slices.Concat(grid(random, 30, stray), grid(random, 5, stray), grid(random, 10, 0))
		all = append(all,
			sample{Layout: Layout{Triangles, "", len(indices), 4}, Plain: pack(indices), Ours: EncodeTriangles(indices)},
			sample{Layout: Layout{Indices, "", len(indices), 4}, Plain: pack(indices), Ours: EncodeIndices(indices)})
	}
	return all
}

// same allows triangles to start at any corner, and filters other than the exponential to be off by one.
func same(layout Layout, got, want []byte) bool {
	if len(got) != len(want) {
		return false
	}
	switch {
	case layout.Mode == Triangles:
		for i := 0; i < len(got); i += 12 {
			twice := slices.Concat(got[i:i+12], got[i:i+12])
			if !slices.ContainsFunc([]int{0, 4, 8}, func(at int) bool { return bytes.Equal(twice[at:at+12], want[i:i+12]) }) {
				return false
			}
		}
		return true
	case layout.Filter == "" || layout.Filter == Exponential:
		return bytes.Equal(got, want)
	}
	for i := range 4 * layout.Count {
		start := i / 4 * layout.Stride
		a := element(got[start:][:layout.Stride])
		b := element(want[start:][:layout.Stride])
		if math.Abs(a.signed(i%4)-b.signed(i%4)) > 1 && math.Abs(float64(a.unsigned(i%4))-float64(b.unsigned(i%4))) > 1 {
			return false
		}
	}
	return true
}

func TestRoundTrip(t *testing.T) {
	for seed := range uint64(10) {
		for _, s := range losslessSamples(seed) {
			if got, err := Decode(s.Ours, s.Layout); err != nil || !same(s.Layout, got, s.Plain) {
				t.Errorf("seed %d, %v: changed, with error %v", seed, s.Layout, err)
			}
			if _, err := Decode(s.Ours[:len(s.Ours)-1], s.Layout); err == nil {
				t.Errorf("seed %d, %v: accepted though cut short", seed, s.Layout)
			}
		}
	}
}

func TestAgreesWithMeshoptimizer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	samples := append(losslessSamples(0),
		filterSample(random, Octahedral, 4, 8), filterSample(random, Octahedral, 8, 11),
		filterSample(random, Quaternion, 8, 16), filterSample(random, Quaternion, 8, 9),
		filterSample(random, Exponential, 16, 15), filterSample(random, Color, 4, 6), filterSample(random, Color, 8, 12))
	input, _ := json.Marshal(samples)
	var answers []struct{ Theirs, Decoded [][]byte }
	if err := json.Unmarshal(testenv.Node(t, input, "reference.mjs"), &answers); err != nil {
		t.Fatal(err)
	}
	sizes := map[Mode][2]int{}
	for i, s := range samples {
		answer := answers[i]
		for j, data := range append([][]byte{s.Ours}, answer.Theirs...) {
			if got, err := Decode(data, s.Layout); data != nil && (err != nil || !same(s.Layout, got, answer.Decoded[j])) {
				t.Errorf("%v: encoding %d is decoded differently, with error %v", s.Layout, j, err)
			}
		}
		if s.Ours == nil {
			continue
		}
		if !same(s.Layout, answer.Decoded[0], answer.Decoded[1]) {
			t.Errorf("%v: our encoding and theirs hold different data", s.Layout)
		}
		size := sizes[s.Layout.Mode]
		sizes[s.Layout.Mode] = [2]int{size[0] + len(s.Ours), size[1] + len(answer.Theirs[0])}
	}
	t.Logf("bytes, ours and theirs: %v", sizes)
	for mode, size := range sizes {
		if size[0] > size[1]+size[1]/100 {
			t.Errorf("%s take %d bytes, and theirs %d", mode, size[0], size[1])
		}
	}
}

func TestFalseCountsAreRefused(t *testing.T) {
	for _, s := range losslessSamples(0) {
		s.Layout.Count = 3 << 28
		if _, err := Decode(s.Ours, s.Layout); err == nil {
			t.Errorf("%v was accepted", s.Layout)
		}
	}
}

func FuzzMeshopt(f *testing.F) {
	modes := []Mode{Attributes, Triangles, Indices}
	filters := []Filter{NoFilter, Octahedral, Quaternion, Exponential, Color}
	for _, s := range losslessSamples(0) {
		f.Add(s.Ours, uint8(slices.Index(modes, s.Layout.Mode)), uint16(s.Layout.Count), uint16(s.Layout.Stride))
	}
	f.Add(append([]byte{0xa1, 0x1b}, make([]byte, 31)...), uint8(3), uint16(1), uint16(4))
	f.Fuzz(func(t *testing.T, data []byte, kind uint8, count, stride uint16) {
		layout := Layout{modes[kind%3], filters[kind/3%5], int(count), int(stride)}
		if out, err := Decode(data, layout); err == nil && len(out) != layout.Count*layout.Stride {
			t.Errorf("%v gave %d bytes", layout, len(out))
		}
		indices := make([]uint32, len(data)/3*3)
		for i := range indices {
			indices[i] = uint32(data[i] % 32)
		}
		layout = Layout{Triangles, "", len(indices), 4}
		if got, err := Decode(EncodeTriangles(indices), layout); err != nil || !same(layout, got, pack(indices)) {
			t.Errorf("%v changed, with error %v", indices, err)
		}
	})
}

func BenchmarkAttributes(b *testing.B) {
	s := attributeSample(rand.New(rand.NewPCG(1, 2)), 1<<16, 16)
	b.Run("encode", func(b *testing.B) {
		b.SetBytes(int64(len(s.Plain)))
		for b.Loop() {
			EncodeAttributes(s.Plain, s.Layout.Stride)
		}
	})
	b.Run("decode", func(b *testing.B) {
		b.SetBytes(int64(len(s.Plain)))
		for b.Loop() {
			if _, err := Decode(s.Ours, s.Layout); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func TestRoundAgreesWithTheLibrary(t *testing.T) {
	for _, whole := range []float64{0, 1, 2, 127, 32767, 1 << 30} {
		half := whole + 0.5
		for _, value := range []float64{whole, math.Nextafter(half, 0), half, math.Nextafter(half, math.Inf(1))} {
			if want := int32(math.Round(value)); round(value) != want || round(-value) != -want {
				t.Errorf("±%v became %d and %d, want ±%d", value, round(value), round(-value), want)
			}
		}
	}
	if got := round(math.NaN()); got != 0 {
		t.Errorf("NaN became %d, want 0", got)
	}
}
