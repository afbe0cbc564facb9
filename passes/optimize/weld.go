package optimize

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"math/bits"
	"slices"
	"sync"

	"github.com/rigbuild/rigbuild/internal/base/flat"
	"github.com/rigbuild/rigbuild/internal/base/parallel"
	"github.com/rigbuild/rigbuild/passes/model"
)

// BatchKey is what meshes must share to be drawn together.
type BatchKey struct {
	LOD, Surface, Material int
	// Object and Mesh keep apart meshes that are otherwise alike, for WeldAs. One whose Object is model.None is left out.
	Object, Mesh int
}

// BatchKeyOf returns the key of the batch that a mesh joins.
func BatchKeyOf(mesh *model.Mesh) BatchKey {
	return BatchKey{LOD: mesh.LOD, Surface: mesh.Surface, Material: mesh.Material}
}

// Batch is the triangles that share a key, over distinct stored vertices.
type Batch struct {
	BatchKey
	Vertices int
	// Weights has an entry for each vertex, or one for all.
	Weights []Weights
	// Further is as in a BoundMesh.
	Further []Weights
	// Indices are counter-clockwise.
	Indices []uint32
}

// WeightsOf returns the weights of a vertex.
func (b *Batch) WeightsOf(vertex uint32) *Weights {
	return &b.Weights[min(int(vertex), len(b.Weights)-1)]
}

// Sections says what vertices may hold besides positions and weights. Colors are written only if the source has some.
type Sections struct{ Normals, UVs, Tangents, Colors bool }

// Packer stores the vertices of one batch as a format does. V must hold only numbers, with no padding, since
// vertices are compared as bytes.
type Packer[V any] struct {
	// Stride is the number of Vs in a vertex: 1 for a record, or its size if V is byte.
	Stride int
	// Prepare, if it is set, returns the streams to use for a mesh, such as its own with tangents added.
	Prepare func(mesh *model.Mesh) model.Streams
	// Pack fills stored with the mesh's vertices from first on.
	Pack func(stored []V, mesh *Placed, first int)
}

// Weld packs the meshes, joins those that can be drawn together, and makes one vertex of all that are
// stored alike. Comparing them after packing also joins those that differed by less than can be stored.
// Batches come by rising LOD, then in the source's order.
func Weld[V any](geometry *model.Geometry, binding *Binding, packerFor func(BatchKey) Packer[V]) ([]Batch, [][]V) {
	keys := make([]BatchKey, len(geometry.Meshes))
	for m := range keys {
		keys[m] = BatchKeyOf(&geometry.Meshes[m])
	}
	return WeldAs(keys, geometry, binding, packerFor)
}

// WeldAs is Weld with a key of the format's choice for each mesh.
func WeldAs[V any](keys []BatchKey, geometry *model.Geometry, binding *Binding, packerFor func(BatchKey) Packer[V]) ([]Batch, [][]V) {
	members := groupMeshes(keys)
	batches := make([]Batch, len(members))
	vertices := make([][]V, len(members))
	parallel.For(len(members), func(i int) {
		batch := &batches[i]
		batch.BatchKey = keys[members[i][0]]
		packer := packerFor(batch.BatchKey)
		for _, m := range members[i] {
			batch.Vertices += len(geometry.Meshes[m].Positions)
		}
		var packed []V
		parallel.Do(
			func() { packed = packMeshes(batch.Vertices, geometry, binding, members[i], packer) },
			func() { joinMeshes(batch, geometry, binding, members[i]) },
		)
		dropRepeats(batch, flat.Cast[byte](packed))
		vertices[i] = packed[:batch.Vertices*packer.Stride]
	})
	return batches, vertices
}

// groupMeshes lists the meshes of each batch.
func groupMeshes(keys []BatchKey) (members [][]int) {
	batchOf := map[BatchKey]int{}
	for m, key := range keys {
		if key.Object == model.None {
			continue
		}
		if _, ok := batchOf[key]; !ok {
			batchOf[key] = len(members)
			members = append(members, nil)
		}
		members[batchOf[key]] = append(members[batchOf[key]], m)
	}
	slices.SortStableFunc(members, func(a, b []int) int {
		return cmp.Compare(keys[a[0]].LOD, keys[b[0]].LOD)
	})
	return members
}

// packMeshes returns the packed vertices of meshes, end to end.
func packMeshes[V any](total int, geometry *model.Geometry, binding *Binding, members []int, packer Packer[V]) []V {
	vertices := make([]V, total*packer.Stride)
	rest := vertices
	for _, m := range members {
		placed := binding.Place(geometry, m)
		if packer.Prepare != nil {
			prepared := placed.mesh
			prepared.Streams = packer.Prepare(&placed.mesh)
			placed.setMesh(prepared)
		}
		count := len(placed.mesh.Positions)
		own := rest
		parallel.Runs(count, func(start, end int) {
			packer.Pack(own[start*packer.Stride:end*packer.Stride], placed, start)
		})
		rest = rest[count*packer.Stride:]
	}
	return vertices
}

// joinMeshes fills a batch with the weights and triangles of its meshes, end to end.
func joinMeshes(batch *Batch, geometry *model.Geometry, binding *Binding, members []int) {
	firstWeights := binding.Meshes[members[0]].Weights[:1:1]
	rigid := true
	indexCount := 0
	for _, m := range members {
		indexCount += len(geometry.Meshes[m].Indices)
		rigid = rigid && slices.Equal(binding.Meshes[m].Weights, firstWeights) && binding.Meshes[m].Further == nil
	}
	if slices.ContainsFunc(members, func(m int) bool { return binding.Meshes[m].Further != nil }) {
		batch.Further = make([]Weights, batch.Vertices)
	}
	batch.Indices = make([]uint32, 0, indexCount)
	batch.Weights = firstWeights
	if !rigid {
		batch.Weights = make([]Weights, 0, batch.Vertices)
	}
	base := 0
	for _, m := range members {
		bound := &binding.Meshes[m]
		source := &geometry.Meshes[m]
		if len(bound.Weights) > 1 {
			batch.Weights = append(batch.Weights, bound.Weights...)
		}
		for !rigid && len(batch.Weights) < base+len(source.Positions) {
			batch.Weights = append(batch.Weights, bound.Weights[0])
		}
		if bound.Further != nil {
			copy(batch.Further[base:], bound.Further)
		}
		batch.Indices = appendTriangles(batch.Indices, source.Indices, uint32(base), bound.Mirrored)
		base += len(source.Positions)
	}
}

// appendTriangles leaves out those that use a vertex twice, as the joins of a strip do.
func appendTriangles(out, indices []uint32, base uint32, mirrored []bool) []uint32 {
	for i := 0; i+2 < len(indices); i += 3 {
		a, b, c := indices[i], indices[i+1], indices[i+2]
		if mirrored[min(int(a), len(mirrored)-1)] {
			b, c = c, b
		}
		if a != b && b != c && a != c {
			out = append(out, base+a, base+b, base+c)
		}
	}
	return out
}

// weldScratch is memory that one batch after another uses.
type weldScratch struct {
	// table holds one more than a kept vertex's index, under the high bits of its hash. Those avoid most comparisons.
	table []uint32
	// remap holds each vertex's hash, and then its new index. Hashing ahead lets the look-ups, which miss the cache, overlap.
	remap []uint32
}

var weldScratches = sync.Pool{New: func() any { return new(weldScratch) }}

// dropRepeats keeps the first of each set of equal vertices, at the front of packed. The hash's seed cannot change which.
func dropRepeats(batch *Batch, packed []byte) {
	count := batch.Vertices
	size := len(packed) / max(count, 1)
	vertex := func(v uint32) []byte { return packed[int(v)*size:][:size] }
	weights := batch.Weights
	further := batch.Further
	skinned := len(weights) > 1

	seed := maphash.MakeSeed()
	mask := uint32(1)<<bits.Len(uint(count*3/2)) - 1
	scratch := weldScratches.Get().(*weldScratch)
	defer weldScratches.Put(scratch)
	scratch.table = parallel.Resize(scratch.table, int(mask)+1)
	scratch.remap = sized(scratch.remap, count)
	table := scratch.table
	remap := scratch.remap
	parallel.Runs(count, func(start, end int) {
		for v := start; v < end; v++ {
			hash := maphash.Bytes(seed, vertex(uint32(v)))
			if skinned {
				hash ^= maphash.Comparable(seed, weights[v]) >> 1
			}
			remap[v] = uint32(hash)
		}
	})
	kept := uint32(0)
	for v := range uint32(count) {
		slot := remap[v] & mask
		tag := remap[v] &^ mask
		for ; table[slot] != 0; slot = (slot + 1) & mask {
			if table[slot]&^mask != tag {
				continue
			}
			other := table[slot]&mask - 1
			same := bytes.Equal(vertex(other), vertex(v)) && (!skinned || weights[other] == weights[v])
			if same && (further == nil || further[other] == further[v]) {
				break
			}
		}
		if table[slot] == 0 {
			if kept < v {
				copy(vertex(kept), vertex(v))
			}
			if skinned {
				weights[kept] = weights[v]
			}
			if further != nil {
				further[kept] = further[v]
			}
			kept++
			table[slot] = tag | kept
		}
		remap[v] = table[slot]&mask - 1
	}
	if int(kept) == count {
		return
	}
	parallel.Runs(len(batch.Indices), func(start, end int) {
		for i := start; i < end; i++ {
			batch.Indices[i] = remap[batch.Indices[i]]
		}
	})
	batch.Vertices = int(kept)
	batch.Further = further[:min(len(further), batch.Vertices)]
	batch.Weights = weights[:min(len(weights), batch.Vertices)]
}
