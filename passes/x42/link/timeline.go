package link

import (
	"slices"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/optimize"
	"github.com/rigbuild/rigbuild/passes/x42"
)

// packedKey is a key whose value is not yet in a pool.
type packedKey struct {
	value [4]uint16
	frame uint16
	clip  uint16
}

// linkTimeline lays the clips end to end.
func (l *linker) linkTimeline() error {
	f := l.Linked
	for _, clip := range l.Clips {
		first, last := f.Frames, f.Frames+clip.Keys.Frames-1
		if f.Frames = last + 1; clip.Name == "" {
			continue
		}
		anim := x42.Anim{Name: clip.Name, First: uint16(first), Last: uint16(last), LoopStart: x42.NoLoop, LoopEnd: x42.NoLoop, Rate: uint16(clip.Keys.Rate)}
		if clip.Loop {
			anim.LoopStart, anim.LoopEnd = anim.First, anim.Last
		}
		f.Anims = append(f.Anims, anim)
	}
	if f.Frames > x42.MaxCount {
		return diag.Errorf("past a format limit", "the clips have %d frames in all, and x42 holds at most %d", f.Frames, x42.MaxCount).
			Fixf("lower fps, or spread the clips over several targets that share a skeleton_lock")
	}
	f.ClipKeys = make([]int, len(l.Clips))
	total := 0
	for _, clip := range l.Clips {
		total += len(clip.Keys.Tracks.Values)
	}
	grids := [...]optimize.Grids{optimize.Position: l.Plan.PositionGrids(&Profile), optimize.Scale: l.Plan.ScaleGrids(&Profile)}
	stream := newStream(f.File, total+2*x42.TracksPerBone*len(l.order))
	var track []packedKey
	for bone, planned := range l.order {
		for kind := range optimize.Kinds {
			track = l.joinTrack(track[:0], planned, kind, &grids)
			for _, key := range track {
				f.ClipKeys[key.clip]++
			}
			stream.add(bone, int(kind), track)
		}
	}
	stream.finish()
	return nil
}

// joinTrack returns a track over the whole timeline, without the keys that lie between two equal ones.
func (l *linker) joinTrack(track []packedKey, planned int, kind optimize.Kind, grids *[2]optimize.Grids) []packedKey {
	pack := func(vector geom.Vec3, rotation geom.Quat) [4]uint16 {
		if kind == optimize.Rotation {
			q := x42.PackRotation(rotation)
			return [4]uint16{uint16(q[0]), uint16(q[1]), uint16(q[2]), uint16(q[3])}
		}
		v := grids[kind].Pack(vector)
		return [4]uint16{v[0], v[1], v[2]}
	}
	bone, last := &l.Plan.Bones[planned], uint16(l.Linked.Frames-1)
	if !bone.Moving(kind) {
		value := pack([...]geom.Vec3{optimize.Position: bone.Local.T, optimize.Scale: bone.Local.S, optimize.Rotation: {}}[kind], bone.Local.R)
		return append(track, packedKey{value: value}, packedKey{value: value, frame: last})
	}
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
		if first += clip.Keys.Frames; len(keys) == 1 && (clip.Keys.Frames > 1 || last == 0) {
			add(packedKey{track[len(track)-1].value, uint16(first - 1), uint16(c)})
		}
	}
	return track
}

// stream builds the pools and the key stream.
type stream struct {
	file  *x42.File
	pools [x42.TracksPerBone]map[[4]uint16]uint16
	// tail holds the keys after each track's first two, and due the frame of the key before each.
	tail []x42.Key
	due  []uint16
}

func newStream(f *x42.File, keys int) *stream {
	keys = min(keys, 2*x42.MaxCount)
	s := &stream{file: f, tail: make([]x42.Key, 0, keys), due: make([]uint16, 0, keys)}
	s.pools = [...]map[[4]uint16]uint16{{}, {}, x42.RotationTrack: make(map[[4]uint16]uint16, keys*3/4)}
	f.Keys, f.Rotations = make([]x42.Key, 0, keys), make([][4]int16, 0, keys)
	return s
}

// add ignores what lies past the format's limit, which the caller finds from the counts. No pool is larger than the stream.
func (s *stream) add(bone, kind int, track []packedKey) {
	f := s.file
	if len(f.Keys)+len(s.tail)+len(track) > x42.MaxCount {
		return
	}
	for i, key := range track {
		place, pooled := s.pools[kind][key.value]
		if v := key.value; !pooled {
			place = uint16(len(s.pools[kind]))
			switch s.pools[kind][v] = place; kind {
			case x42.PositionTrack:
				f.Positions = append(f.Positions, [3]uint16(v[:]))
			case x42.ScaleTrack:
				f.Scales = append(f.Scales, [3]uint16(v[:]))
			default:
				f.Rotations = append(f.Rotations, [4]int16{int16(v[0]), int16(v[1]), int16(v[2]), int16(v[3])})
			}
		}
		if stored := (x42.Key{Kind: uint16(kind), Bone: uint16(bone), Frame: key.frame, Value: place}); i < 2 {
			f.Keys = append(f.Keys, stored)
		} else {
			s.tail, s.due = append(s.tail, stored), append(s.due, track[i-1].frame)
		}
	}
}

// finish appends the tail by a counting sort on the frames at which its keys fall due.
func (s *stream) finish() {
	f := s.file
	starts := make([]int32, f.Frames+1)
	for _, due := range s.due {
		starts[due+1]++
	}
	starts[0] = int32(len(f.Keys))
	for frame := range f.Frames {
		starts[frame+1] += starts[frame]
	}
	f.Keys = slices.Grow(f.Keys, len(s.tail))[:len(f.Keys)+len(s.tail)]
	for i, due := range s.due {
		f.Keys[starts[due]] = s.tail[i]
		starts[due]++
	}
	if !slices.ContainsFunc(f.Scales, func(s [3]uint16) bool { return s[0] != s[1] || s[0] != s[2] }) {
		f.Flags |= x42.UniformScale
	}
}
