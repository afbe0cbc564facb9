package glb

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/rigbuild/rigbuild/internal/passes/meshopt"
	"github.com/rigbuild/rigbuild/passes/geom"
)

// storedAccessor is an accessor as it is read back.
type storedAccessor struct {
	storedArray
	Count      int
	Type       string
	Normalized bool
	Sparse     *struct {
		Count           int
		Indices, Values storedArray
	}
}

type storedArray struct{ BufferView, ByteOffset, ComponentType int }

func (p *Player) decodeViews(chunk []byte) (err error) {
	p.views = make([][]byte, len(p.file.BufferViews))
	for i := range p.views {
		offset, length := p.file.BufferViews[i].inChunk()
		p.views[i] = chunk[offset:][:length]
		if c := &p.file.BufferViews[i].Extensions.Meshopt; c.Mode != "" {
			p.views[i], err = meshopt.Decode(p.views[i], meshopt.Layout{Mode: c.Mode, Filter: c.Filter, Count: c.Count, Stride: c.ByteStride})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// elements reads the numbers of an accessor.
type elements struct {
	data              []byte
	stride, component int
	normalized        bool
}

func (p *Player) elements(accessor int) elements {
	a := &p.file.Accessors[accessor]
	width := 1
	switch a.Type {
	case "VEC2", "VEC3", "VEC4":
		width = int(a.Type[len("VEC")] - '0')
	case "MAT4":
		width = 16
	}
	e := p.elementsAt(a.storedArray, width)
	e.normalized = a.Normalized
	return e
}

func (p *Player) elementsAt(a storedArray, width int) elements {
	stride := cmp.Or(p.file.BufferViews[a.BufferView].ByteStride, width*componentSize(a.ComponentType))
	return elements{data: p.views[a.BufferView][a.ByteOffset:], stride: stride, component: a.ComponentType}
}

// at returns component i of an element.
func (e *elements) at(element, i int) float64 {
	data := e.data[element*e.stride:]
	var value, one float64
	switch e.component {
	case float:
		return float64(floatAt(data, i))
	case unsignedInt:
		return float64(binary.LittleEndian.Uint32(data[4*i:]))
	case unsignedShort:
		value, one = float64(binary.LittleEndian.Uint16(data[2*i:])), math.MaxUint16
	case signedShort:
		value, one = float64(int16(binary.LittleEndian.Uint16(data[2*i:]))), math.MaxInt16
	default:
		value, one = float64(data[i]), math.MaxUint8
	}
	if e.normalized {
		return value / one
	}
	return value
}

func (e *elements) vector(element int) geom.Vec3 {
	return geom.Vec3{X: e.at(element, 0), Y: e.at(element, 1), Z: e.at(element, 2)}
}

func (e *elements) rotation(element int) geom.Quat {
	q := geom.Quat{X: e.at(element, 0), Y: e.at(element, 1), Z: e.at(element, 2), W: e.at(element, 3)}
	if e.normalized {
		return q.Unit()
	}
	return q
}
