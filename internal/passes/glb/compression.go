package glb

import (
	"encoding/binary"
	"math"

	"github.com/rigbuild/rigbuild/internal/passes/meshopt"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/optimize"
)

// Compression says which extensions a file may need.
type Compression string

// The choices besides a plain file.
const (
	// Quantize stores integers, as KHR_mesh_quantization allows.
	Quantize Compression = "quantize"
	// Meshopt adds EXT_meshopt_compression. Its exponential filter stores rounded numbers as compactly as
	// integers, so positions stay in metres and no node needs a scale.
	Meshopt Compression = "meshopt"
)

const quantizationExtension = "KHR_mesh_quantization"

func (c Compression) rounds() bool { return c == Quantize || c == Meshopt }

// Packing returns that of the Profile, or nil for a plain file.
func (c Compression) Packing() *optimize.Packing {
	if !c.rounds() {
		return nil
	}
	return &optimize.Packing{RoundRotation: c.roundRotation, DeltaCoded: c == Meshopt}
}

// packRotation returns four normalized shorts, or what the quaternion filter turns into them.
func (c Compression) packRotation(q geom.Quat, bits optimize.Bits) (shorts [4]int16) {
	unit := q.Unit().Narrow()
	components := [4]float32{unit.X, unit.Y, unit.Z, unit.W}
	if c == Meshopt {
		return meshopt.PackQuaternion(components, int(bits))
	}
	for i, x := range components {
		shorts[i] = int16(math.Round(float64(x) * math.MaxInt16))
	}
	return shorts
}

func (c Compression) appendRotation(data []byte, q geom.Quat, bits optimize.Bits) []byte {
	for _, short := range c.packRotation(q, bits) {
		data = binary.LittleEndian.AppendUint16(data, uint16(short))
	}
	return data
}

func (c Compression) roundRotation(q geom.Quat, bits optimize.Bits) geom.Quat {
	shorts := c.packRotation(q, bits)
	if c == Meshopt {
		shorts = (*meshopt.PackedQuaternion)(&shorts).Unpack()
	}
	return geom.Quat{X: float64(shorts[0]), Y: float64(shorts[1]), Z: float64(shorts[2]), W: float64(shorts[3])}.Unit()
}

// putDirection writes a normal or a tangent in four bytes, which turns it by about a degree at most.
func (c Compression) putDirection(into []byte, values []float32) {
	var direction [4]float32
	copy(direction[:], values)
	if c == Meshopt {
		meshopt.AppendOctahedral(into[:0], direction, 4, 8)
		return
	}
	for i, x := range direction {
		into[i] = byte(int8(math.Round(float64(x) * math.MaxInt8)))
	}
}

// grid is a power of two, to whose multiples numbers are rounded for the exponential filter.
type grid struct {
	perUnit  float64
	exponent int
}

func gridOf(step float64) grid {
	_, exponent := math.Frexp(step)
	return grid{1 / step, exponent - 1}
}

// put writes the multiple that is nearest to x.
func (g grid) put(into []byte, x float32) {
	steps := math.RoundToEven(float64(x) * g.perUnit)
	if math.Abs(steps) > optimize.MaxSteps {
		meshopt.AppendExponential(into[:0], x, g.exponent)
		return
	}
	binary.LittleEndian.PutUint32(into, uint32(g.exponent)<<24|uint32(int32(steps))&(1<<24-1))
}

func (g grid) appendVector(data []byte, v geom.Vec3f) []byte {
	data = append(data, make([]byte, 12)...)
	into := data[len(data)-12:]
	g.put(into, v.X)
	g.put(into[4:], v.Y)
	g.put(into[8:], v.Z)
	return data
}

// lattice says how positions are stored as unsigned shorts: at origin, plus step times those. The zero value is for floats.
type lattice struct {
	origin geom.Vec3
	step   float64
}

// toMetres returns the transform that a node or a skin must apply to the stored positions.
func (l lattice) toMetres() geom.TRS {
	transform := geom.NoTRS()
	if l.step > 0 {
		transform.T = l.origin
		transform.S = geom.Splat(l.step)
	}
	return transform
}

func (l lattice) fromMetres() geom.Affine {
	if l.step == 0 {
		return geom.Identity()
	}
	inverse := geom.Scaling(geom.Splat(1 / l.step))
	inverse.O = l.store(geom.Vec3{})
	return inverse
}

func (l lattice) store(position geom.Vec3) geom.Vec3 { return position.Sub(l.origin).Scale(1 / l.step) }

// latticeFor returns the one that holds the vertices of some draws exactly, if there is one.
func (l *linker) latticeFor(draws []draw) lattice {
	if l.Compression != Quantize || len(draws) == 0 {
		return lattice{}
	}
	box := geom.EmptyBox()
	step := math.Inf(1)
	for _, d := range draws {
		box.Merge(l.boxOf(d.group))
		step = min(step, l.Vertices.Layouts[l.Groups[d.group].Batch].Step)
	}
	if step == 0 || box.Max.Sub(box.Min).MaxAbs() > float64(step*math.MaxUint16) {
		return lattice{}
	}
	return lattice{box.Min, step}
}

// addLatticeNode returns a node for a rigid mesh, with the transform of its lattice. That is a new child
// unless n was made for the mesh, so that clips, children and whatever a game attaches keep their scale.
func (l *linker) addLatticeNode(n int, madeForMesh bool, stored lattice) int {
	switch {
	case stored.step == 0:
	case madeForMesh:
		l.Nodes[n].setLocal(stored.toMetres())
	default:
		n = l.addNode(l.Nodes[n].Name+"_mesh", n, stored.toMetres())
	}
	return n
}
