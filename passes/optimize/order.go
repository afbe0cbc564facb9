package optimize

import (
	"github.com/rigbuild/rigbuild/internal/parallel"
)

// Ordered is a group as it is drawn.
type Ordered[Index uint16 | uint32] struct {
	// Vertices lists the batch's vertices that the group uses, in the order of their first use.
	Vertices []uint32
	// Indices are counter-clockwise triangles over that list.
	Indices []Index
}

// OrderTriangles orders each group's triangles so that a GPU finds most vertices already transformed,
// and its vertices so that they are fetched in sequence. Index must be wide enough for the groups.
func OrderTriangles[Index uint16 | uint32](batches []Batch, groups []Group) []Ordered[Index] {
	ordered := make([]Ordered[Index], len(groups))
	parallel.With(len(groups), func(o *orderer, g int) {
		o.load(&batches[groups[g].Batch], groups[g].Triangles)
		out := Ordered[Index]{make([]uint32, 0, len(o.vertices)), make([]Index, 0, len(o.corners))}
		triangles := o.fans()
		places := o.entered // one more than each vertex's new number
		clear(places)
		for _, t := range triangles {
			for _, v := range o.corners[3*t:][:3] {
				if places[v] == 0 {
					out.Vertices = append(out.Vertices, o.vertices[v])
					places[v] = uint32(len(out.Vertices))
				}
				out.Indices = append(out.Indices, Index(places[v]-1))
			}
		}
		ordered[g] = out
	})
	return ordered
}

// cacheSize is the length of the first-in, first-out vertex cache that the order is made for.
const cacheSize = 16

// orderer holds a set of triangles with their own numbering of vertices, and who touches whom.
type orderer struct {
	vertices []uint32 // the batch's number for each
	corners  []uint32
	// The triangles at vertex v are around[starts[v]:starts[v+1]], and waiting[v] of them are not yet out.
	starts, around, waiting []uint32

	local   []uint32 // for each of the batch's vertices; all zero between loads
	entered []uint32 // when each vertex last entered the cache
	done    []bool
	out     []uint32
	trail   []uint32
}

func (o *orderer) load(batch *Batch, runs []Run) {
	if len(o.local) < batch.Vertices {
		o.local = make([]uint32, batch.Vertices)
	}
	triangles := 0
	for _, run := range runs {
		triangles += int(run.End - run.Start)
	}
	o.vertices, o.corners = parallel.Resize(o.vertices, min(batch.Vertices, 3*triangles))[:0], parallel.Resize(o.corners, 3*triangles)[:0]
	for _, run := range runs {
		for _, v := range batch.Indices[3*run.Start : 3*run.End] {
			if o.local[v] == 0 {
				o.vertices = append(o.vertices, v)
				o.local[v] = uint32(len(o.vertices))
			}
			o.corners = append(o.corners, o.local[v]-1)
		}
	}
	for _, v := range o.vertices {
		o.local[v] = 0
	}
	count := len(o.vertices)
	o.waiting, o.starts, o.entered = parallel.Resize(o.waiting, count), parallel.Resize(o.starts, count+1), parallel.Resize(o.entered, count)
	o.around, o.done, o.out = parallel.Resize(o.around, 3*triangles), parallel.Resize(o.done, triangles), parallel.Resize(o.out, triangles)[:0]
	for _, v := range o.corners {
		o.waiting[v]++
	}
	end := uint32(0)
	for v, n := range o.waiting {
		end += n
		o.starts[v] = end
	}
	o.starts[count] = end
	for c := len(o.corners) - 1; c >= 0; c-- {
		v := o.corners[c]
		o.starts[v]--
		o.around[o.starts[v]] = uint32(c / 3)
	}
}

// fans returns the triangles as fans round one vertex after another, after Sander, Nehab and Barczak,
// "Fast triangle reordering for vertex locality and reduced overdraw" (2007). The next fan is round the
// oldest vertex of the last one that will still be in the cache when its own fan is done.
func (o *orderer) fans() []uint32 {
	clock, scan := uint32(cacheSize+1), 0
	o.trail = o.trail[:0]
	for centre := 0; len(o.out) < len(o.done); {
		fanStart := len(o.trail)
		for _, t := range o.around[o.starts[centre]:o.starts[centre+1]] {
			if o.done[t] {
				continue
			}
			o.done[t], o.out = true, append(o.out, t)
			for _, v := range o.corners[3*t:][:3] {
				if o.waiting[v]--; o.waiting[v] > 0 {
					o.trail = append(o.trail, v)
				}
				if clock-o.entered[v] > cacheSize {
					o.entered[v] = clock
					clock++
				}
			}
		}
		centre = -1
		best := -1
		for _, v := range o.trail[fanStart:] {
			if o.waiting[v] == 0 {
				continue
			}
			score := 0
			if age := clock - o.entered[v]; age+2*o.waiting[v] <= cacheSize {
				score = int(age)
			}
			if score > best {
				centre, best = int(v), score
			}
		}
		for centre < 0 && len(o.trail) > 0 { // a dead end: go back the way we came
			if v := o.trail[len(o.trail)-1]; o.waiting[v] > 0 {
				centre = int(v)
			}
			o.trail = o.trail[:len(o.trail)-1]
		}
		for ; centre < 0 && scan < len(o.waiting); scan++ {
			if o.waiting[scan] > 0 {
				centre = scan
			}
		}
	}
	return o.out
}

// spread returns the triangles breadth first, so that any stretch of them is a compact patch.
func (o *orderer) spread() []uint32 {
	for seed := range o.done {
		if o.done[seed] {
			continue
		}
		next := len(o.out)
		for o.done[seed], o.out = true, append(o.out, uint32(seed)); next < len(o.out); next++ {
			for _, v := range o.corners[3*o.out[next]:][:3] {
				for _, t := range o.around[o.starts[v]:][:o.waiting[v]] {
					if !o.done[t] {
						o.done[t], o.out = true, append(o.out, t)
					}
				}
				o.waiting[v] = 0
			}
		}
	}
	return o.out
}
