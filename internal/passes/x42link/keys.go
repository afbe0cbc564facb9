package x42link

import (
	"math/bits"
	"slices"

	"github.com/rigbuild/rigbuild/internal/base/parallel"
	"github.com/rigbuild/rigbuild/passes/x42"
)

// writeKeys fills in the pools and the key stream, given every track in the file's order and the count of their keys.
func writeKeys(f *x42.File, tracks [][]packedKey, total int, pools *[x42.TracksPerBone]pool) {
	// After each track's first two, keys are sorted by the frame of the key before. next is the counting sort's table of offsets.
	head := 2 * len(tracks)
	next := make([]int32, f.Frames+1)
	var counts [x42.TracksPerBone]int
	for t, track := range tracks {
		counts[t%x42.TracksPerBone] += len(track)
		for _, key := range track[1 : len(track)-1] {
			next[int(key.frame)+1]++
		}
	}
	next[0] = int32(head)
	for frame := range f.Frames {
		next[frame+1] += next[frame]
	}
	for kind := range pools {
		pools[kind].reset(counts[kind])
	}
	f.Keys = make([]x42.Key, total)
	for t, track := range tracks {
		kind := t % x42.TracksPerBone
		for i := range track {
			index := int32(2*t + i)
			if i >= 2 {
				index = next[track[i-1].frame]
				next[track[i-1].frame]++
			}
			key := &f.Keys[index]
			key.Kind = uint16(kind)
			key.Bone = uint16(t / x42.TracksPerBone)
			key.Frame = track[i].frame
			key.Value = pools[kind].add(track[i].value)
		}
	}
	f.Positions = pools[x42.PositionTrack].vectors()
	f.Scales = pools[x42.ScaleTrack].vectors()
	f.Rotations = make([][4]int16, len(pools[x42.RotationTrack].values))
	for i, v := range pools[x42.RotationTrack].values {
		f.Rotations[i] = [4]int16{int16(v), int16(v >> 16), int16(v >> 32), int16(v >> 48)}
	}
	if !slices.ContainsFunc(f.Scales, func(s [3]uint16) bool { return s[0] != s[1] || s[0] != s[2] }) {
		f.Flags |= x42.UniformScale
	}
}

// pool numbers distinct values as they come. Its table of 16-bit indices stays in the processor's cache,
// which makes it several times faster than a map.
type pool struct {
	values []uint64
	table  []uint16 // one more than a value's index
	shift  int
}

// reset empties the pool, and makes room for so many values.
func (p *pool) reset(most int) {
	size := bits.Len(uint(most * 3 / 2))
	p.values = slices.Grow(p.values[:0], most)
	p.table = parallel.Resize(p.table, 1<<size)
	p.shift = 64 - size
}

func (p *pool) add(value uint64) uint16 {
	for slot := (value ^ value>>29) * 0x9E3779B97F4A7C15 >> p.shift; ; slot = (slot + 1) & uint64(len(p.table)-1) {
		if p.table[slot] == 0 {
			p.values = append(p.values, value)
			p.table[slot] = uint16(len(p.values))
		}
		if index := p.table[slot] - 1; p.values[index] == value {
			return index
		}
	}
}

func (p *pool) vectors() [][3]uint16 {
	vectors := make([][3]uint16, len(p.values))
	for i, v := range p.values {
		vectors[i] = [3]uint16{uint16(v), uint16(v >> 16), uint16(v >> 32)}
	}
	return vectors
}
