package x42link

import (
	"slices"
	"sync"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/base/parallel"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/optimize"
	"github.com/rigbuild/rigbuild/passes/x42"
)

// packedKey is a key whose value is not yet in a pool.
type packedKey struct {
	value uint64 // three or four numbers of 16 bits, the first lowest
	frame uint16
	clip  uint16
}

// keyScratch is memory that one file after another uses.
type keyScratch struct {
	tracks [][]packedKey
	pools  [x42.TracksPerBone]pool
}

var keyScratches = sync.Pool{New: func() any { return new(keyScratch) }}

// linkTimeline lays the clips end to end.
func (l *linker) linkTimeline() error {
	f := l.Linked
	for _, clip := range l.Clips {
		first, last := f.Frames, f.Frames+clip.Keys.Frames-1
		f.Frames = last + 1
		if clip.Name == "" {
			continue
		}
		anim := x42.Anim{
			Name: clip.Name, First: uint16(first), Last: uint16(last),
			LoopStart: x42.NoLoop, LoopEnd: x42.NoLoop, Rate: uint16(clip.Keys.Rate),
		}
		if clip.Loop {
			anim.LoopStart, anim.LoopEnd = anim.First, anim.Last
		}
		f.Anims = append(f.Anims, anim)
	}
	if f.Frames > x42.MaxCount {
		return diag.Errorf("past a format limit", "the clips have %d frames in all, and x42 holds at most %d",
			f.Frames, x42.MaxCount).
			Fixf("lower fps, or spread the clips over several targets that share a skeleton_lock")
	}
	grids := [...]optimize.Grids{optimize.Position: l.Plan.PositionGrids(&Profile), optimize.Scale: l.Plan.ScaleGrids(&Profile)}
	scratch := keyScratches.Get().(*keyScratch)
	defer keyScratches.Put(scratch)
	count := len(l.order) * x42.TracksPerBone
	tracks := slices.Grow(scratch.tracks[:0], count)[:count]
	scratch.tracks = tracks
	parallel.For(len(l.order), func(bone int) {
		for kind := range optimize.Kinds {
			track := &tracks[optimize.TrackIndex(bone, kind)]
			*track = l.joinTrack((*track)[:0], l.order[bone], kind, &grids)
		}
	})
	f.ClipKeys = make([]int, len(l.Clips))
	total := 0
	for _, track := range tracks {
		for i := range track {
			f.ClipKeys[track[i].clip]++
		}
		total += len(track)
	}
	if total <= x42.MaxCount {
		writeKeys(f.File, tracks, total, &scratch.pools)
	}
	return nil
}

// joinTrack fills an empty track over the whole timeline, without the keys that lie between two equal ones.
func (l *linker) joinTrack(track []packedKey, planned int, kind optimize.Kind, grids *[2]optimize.Grids) []packedKey {
	pack := func(vector geom.Vec3, rotation geom.Quat) uint64 {
		if kind == optimize.Rotation {
			q := x42.PackRotation(rotation)
			return uint64(uint16(q[0])) | uint64(uint16(q[1]))<<16 | uint64(uint16(q[2]))<<32 | uint64(uint16(q[3]))<<48
		}
		v := grids[kind].Pack(vector)
		return uint64(v[0]) | uint64(v[1])<<16 | uint64(v[2])<<32
	}
	bone := &l.Plan.Bones[planned]
	last := uint16(l.Linked.Frames - 1)
	if !bone.Moving(kind) {
		vector := bone.Local.T
		if kind == optimize.Scale {
			vector = bone.Local.S
		}
		value := pack(vector, bone.Local.R)
		return append(track, packedKey{value: value}, packedKey{value: value, frame: last})
	}
	most := 0
	for _, clip := range l.Clips {
		most += 1 + len(clip.Keys.Tracks.Of(optimize.TrackIndex(planned, kind)))
	}
	track = slices.Grow(track, most)
	add := func(key packedKey) {
		if n := len(track); n >= 2 && track[n-1].value == key.value && track[n-2].value == key.value {
			track = track[:n-1]
		}
		track = append(track, key)
	}
	first := 0
	for c, clip := range l.Clips {
		keys := clip.Keys.Tracks.Of(optimize.TrackIndex(planned, kind))
		for i := range keys {
			add(packedKey{pack(keys[i].Vector(), keys[i].Rotation()), uint16(first + int(keys[i].Frame)), uint16(c)})
		}
		first += clip.Keys.Frames
		if len(keys) == 1 && (clip.Keys.Frames > 1 || last == 0) {
			add(packedKey{track[len(track)-1].value, uint16(first - 1), uint16(c)})
		}
	}
	return track
}
