package meshopt

import (
	"math"
	"math/bits"
)

// element is four integers of one or two bytes each.
type element []byte

func (e element) signed(i int) float64 {
	if len(e) == 4 {
		return float64(int8(e[i]))
	}
	return float64(int16(le.Uint16(e[2*i:])))
}

func (e element) unsigned(i int) uint16 {
	if len(e) == 4 {
		return uint16(e[i])
	}
	return le.Uint16(e[2*i:])
}

// round is math.Round with no branch on the value's sign or size. A value that is not a number, which only damaged
// data gives, becomes 0 on every platform.
func round(value float64) int32 {
	const underHalf = 0.49999999999999994
	if math.Abs(value) < math.MaxInt32 {
		return int32(float64(value) + math.Copysign(underHalf, value))
	}
	return 0
}

// set rounds a value.
func (e element) set(i int, value float64) {
	whole := round(value)
	if len(e) == 4 {
		e[i] = byte(whole)
	} else {
		le.PutUint16(e[2*i:], uint16(whole))
	}
}

// bits is the size of each integer.
func (e element) bits() int { return 2 * len(e) }

// signedOne is 1 as a signed normalized integer.
func signedOne(bits int) float64 { return float64(int(1)<<(bits-1) - 1) }

func sumOfSquares(x, y, z float64) float64 { return float64(x*x) + float64(y*y) + float64(z*z) }

// Unfilter turns filtered elements, in place, into what accessors read. A writer needs it for bounds and errors.
func Unfilter(data []byte, filter Filter, stride int) {
	var decode func(element)
	switch filter {
	case Octahedral:
		decode = decodeOctahedral
	case Quaternion:
		decode = decodeQuaternion
	case Color:
		decode = decodeColor
	case Exponential:
		decode = decodeExponential
		stride = 4
	default:
		return
	}
	for ; len(data) > 0; data = data[stride:] {
		decode(data[:stride])
	}
}

func decodeOctahedral(e element) {
	x := e.signed(0)
	y := e.signed(1)
	z := e.signed(2) - math.Abs(x) - math.Abs(y)
	if z < 0 {
		x -= math.Copysign(z, x)
		y -= math.Copysign(z, y)
	}
	scale := signedOne(e.bits()) / math.Sqrt(sumOfSquares(x, y, z))
	e.set(0, x*scale)
	e.set(1, y*scale)
	e.set(2, z*scale)
}

func decodeQuaternion(e element) {
	var packed PackedQuaternion
	for i := range packed {
		packed[i] = int16(e.unsigned(i))
	}
	for i, value := range packed.Unpack() {
		le.PutUint16(e[2*i:], uint16(value))
	}
}

func decodeExponential(e element) {
	packed := int32(le.Uint32(e))
	le.PutUint32(e, math.Float32bits(float32(math.Ldexp(float64(packed<<8>>8), int(packed>>24)))))
}

func decodeColor(e element) {
	one := 1<<bits.Len16(e.unsigned(3)) - 1
	alpha := int(e.unsigned(3)) & (one >> 1)
	luma := float64(e.unsigned(0))
	orange := e.signed(1)
	green := e.signed(2)
	scale := signedOne(e.bits()+1) / float64(one)
	for i, value := range [4]float64{luma + orange - green, luma + green, luma - orange - green, float64(alpha<<1 | alpha&1)} {
		e.set(i, value*scale)
	}
}

// AppendOctahedral appends a direction for the Octahedral filter, with a fourth number such as a tangent's handedness.
// The stride is 4, for a precision of 2 to 8 bits, or 8, for up to 16.
func AppendOctahedral(out []byte, v [4]float32, stride, precision int) []byte {
	out = append(out, make([]byte, stride)...)
	e := element(out[len(out)-stride:])
	x := float64(v[0])
	y := float64(v[1])
	if length := math.Abs(x) + math.Abs(y) + math.Abs(float64(v[2])); length > 0 {
		x /= length
		y /= length
	}
	if v[2] < 0 {
		x, y = math.Copysign(1-math.Abs(y), x), math.Copysign(1-math.Abs(x), y)
	}
	one := signedOne(precision)
	e.set(0, x*one)
	e.set(1, y*one)
	e.set(2, one)
	e.set(3, float64(v[3])*signedOne(e.bits()))
	return out
}

// PackedQuaternion is an element for the Quaternion filter: the three smallest components, and then their unit
// with the index of the largest in its two lowest bits.
type PackedQuaternion [4]int16

// PackQuaternion packs a unit quaternion with a precision of 4 to 16 bits. It may unpack to its negative.
func PackQuaternion(q [4]float32, precision int) (packed PackedQuaternion) {
	largest, magnitude := 0, uint32(0)
	for i, x := range q {
		// The bits order as the magnitudes do, and integers are compared with no branch.
		if own := math.Float32bits(x) << 1; own > magnitude {
			largest, magnitude = i, own
		}
	}
	one := int32(1)<<(precision-1) - 1
	scale := math.Copysign(math.Sqrt2*float64(one), float64(q[largest]))
	for i := range 3 {
		packed[i] = int16(min(max(round(float64(q[(largest+1+i)&3])*scale), -one), one))
	}
	packed[3] = int16(int(one)&^3 | largest)
	return packed
}

// Unpack returns the four components as normalized shorts.
func (p *PackedQuaternion) Unpack() (q [4]int16) {
	largest := p[3] & 3
	scale := 1 / (math.Sqrt2 * float64(p[3]|3))
	x := float64(p[0]) * scale
	y := float64(p[1]) * scale
	z := float64(p[2]) * scale
	w := math.Sqrt(max(0, 1-sumOfSquares(x, y, z)))
	q[largest] = int16(round(w * math.MaxInt16))
	q[(largest+1)&3] = int16(round(x * math.MaxInt16))
	q[(largest+2)&3] = int16(round(y * math.MaxInt16))
	q[(largest+3)&3] = int16(round(z * math.MaxInt16))
	return q
}

const maxExponent = 100

// Exponent returns the least exponent with which numbers up to a magnitude fit a precision of 2 to 24 bits.
func Exponent(magnitude float32, precision int) int {
	_, exponent := math.Frexp(float64(magnitude))
	return min(max(exponent-(precision-1), -maxExponent), maxExponent)
}

// AppendExponential appends a number for the Exponential filter, in 4 bytes, rounded to a multiple of 2 to the
// exponent. It raises an exponent that is too small for the number. Numbers that share one compress best.
func AppendExponential(out []byte, value float32, exponent int) []byte {
	const mantissaBits = 24
	if value != 0 {
		exponent = max(exponent, Exponent(value, mantissaBits))
	}
	exponent = min(max(exponent, -maxExponent), maxExponent)
	limit := signedOne(mantissaBits)
	mantissa := min(max(math.Round(math.Ldexp(float64(value), -exponent)), -limit), limit)
	return le.AppendUint32(out, uint32(exponent)<<mantissaBits|uint32(int32(mantissa))&(1<<mantissaBits-1))
}
