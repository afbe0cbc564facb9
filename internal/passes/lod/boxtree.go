package lod

import (
	"math"
	"math/bits"

	"github.com/rigbuild/rigbuild/passes/geom"
)

// box is a geom.Box in half the memory.
type box struct{ min, max geom.Vec3f }

func (b *box) merge(low, high geom.Vec3f) {
	b.min = geom.Vec3f{X: min(b.min.X, low.X), Y: min(b.min.Y, low.Y), Z: min(b.min.Z, low.Z)}
	b.max = geom.Vec3f{X: max(b.max.X, high.X), Y: max(b.max.Y, high.Y), Z: max(b.max.Z, high.Z)}
}

// boxTree is a complete binary tree over triangles in spatial order, with the root at 1.
type boxTree struct {
	*posedMesh
	order []uint32
	// leafSize is the count of triangles in a leaf.
	leafSize int
	boxes    []box
}

func newBoxTree(mesh *posedMesh, order []uint32) *boxTree {
	t := &boxTree{posedMesh: mesh, order: order, leafSize: 4}
	if len(order) > 100_000 { // a dense model is seldom searched, so a smaller tree is worth slower searches
		t.leafSize = 16
	}
	leaves := 1 << bits.Len(uint((len(order)-1)/t.leafSize))
	boxes := make([]box, 2*leaves)
	for leaf := range leaves {
		b := box{geom.Splat(math.MaxFloat32).Narrow(), geom.Splat(-math.MaxFloat32).Narrow()}
		for _, index := range t.leaf(leaf) {
			for _, point := range &mesh.triangles[index] {
				b.merge(mesh.positions[point], mesh.positions[point])
			}
		}
		boxes[leaves+leaf] = b
	}
	for node := leaves - 1; node > 0; node-- {
		boxes[node] = boxes[2*node]
		boxes[node].merge(boxes[2*node+1].min, boxes[2*node+1].max)
	}
	t.boxes = boxes
	return t
}

// leaf returns the triangles of one.
func (t *boxTree) leaf(index int) []uint32 {
	start := min(index*t.leafSize, len(t.order))
	return t.order[start:min(start+t.leafSize, len(t.order))]
}

// nearest returns the nearest point, or any whose squared distance is at most enough. best is the nearest one known.
func (t *boxTree) nearest(p geom.Vec3, best hit, enough float64) hit {
	boxes := t.boxes
	type pending struct {
		node    int
		squared float64
	}
	var memory [64]pending
	stack := append(memory[:0], pending{node: 1})
	for len(stack) > 0 && best.squared > enough {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if top.squared >= best.squared {
			continue
		}
		if leaf := top.node - len(boxes)/2; leaf >= 0 {
			for _, index := range t.leaf(leaf) {
				if found, _ := t.nearestOn(index, p); found.squared < best.squared {
					best = found
				}
			}
			continue
		}
		near := pending{2 * top.node, squaredGap(&boxes[2*top.node], p)}
		far := pending{2*top.node + 1, squaredGap(&boxes[2*top.node+1], p)}
		if far.squared < near.squared {
			near, far = far, near
		}
		stack = append(stack, far, near)
	}
	return best
}

// squaredGap is vast for an empty box.
func squaredGap(b *box, p geom.Vec3) float64 {
	// x + |x| is twice the positive part of x, with no branch to mispredict.
	below, above := b.min.Wide().Sub(p), p.Sub(b.max.Wide())
	gap := below.Add(below.Abs()).Add(above.Add(above.Abs()))
	return float64(0.25 * gap.Dot(gap))
}

// spatialOrder sorts triangles along a Morton curve through their centres.
func spatialOrder(triangles []triangle, positions []geom.Vec3f) []uint32 {
	const axisBits = 10
	box := geom.EmptyBox()
	for _, position := range positions {
		box.Add(position.Wide())
	}
	perMetre := (1<<axisBits - 1) / max(box.Max.Sub(box.Min).MaxAbs(), 1e-30)
	keys := make([]uint64, len(triangles)) // the code, then the triangle
	for t := range triangles {
		cell := triangles[t].centre(positions).Sub(box.Min).Scale(perMetre).Abs()
		keys[t] = (spread(cell.X)|spread(cell.Y)<<1|spread(cell.Z)<<2)<<32 | uint64(t)
	}
	sorted := make([]uint64, len(keys))
	for shift := 32; shift < 32+3*axisBits; shift += axisBits {
		var starts [1<<axisBits + 1]int
		digit := func(key uint64) uint64 { return key >> shift & (1<<axisBits - 1) }
		for _, key := range keys {
			starts[digit(key)+1]++
		}
		for i := range 1 << axisBits {
			starts[i+1] += starts[i]
		}
		for _, key := range keys {
			sorted[starts[digit(key)]] = key
			starts[digit(key)]++
		}
		keys, sorted = sorted, keys
	}
	order := make([]uint32, len(keys))
	for i, key := range keys {
		order[i] = uint32(key)
	}
	return order
}

// spread puts two zero bits between the ten bits of a cell's number.
func spread(cell float64) uint64 {
	x := uint64(0)
	if cell < 1024 { // and so a number
		x = uint64(cell)
	}
	x = (x | x<<16) & 0x030000FF
	x = (x | x<<8) & 0x0300F00F
	x = (x | x<<4) & 0x030C30C3
	return (x | x<<2) & 0x09249249
}
