package cache

import (
	"cmp"
	"encoding/binary"
	"os"
	"slices"
	"sync"

	"github.com/rigbuild/rigbuild/internal/base/delta"
)

// A pack is a series of frames. Each holds the next piece of the blobs, and starts with the piece's length and the
// length that is stored. If they differ, the piece is compressed. A Location counts the bytes of the pieces.
const (
	frameHead = 4 + 4
	maxPiece  = 256 << 10
)

// encodeFrame returns a piece's frame, in the memory of scratch. It is compressed only if that saves an eighth.
func encodeFrame(scratch []byte, p piece) []byte {
	frame := slices.Grow(scratch[:0], frameHead+p.size)[:frameHead]
	for _, part := range p.parts {
		frame = delta.Append(frame, part)
	}
	if len(frame)-frameHead >= p.size-p.size/8 {
		frame = frame[:frameHead]
		for _, part := range p.parts {
			frame = append(frame, part...)
		}
	}
	binary.LittleEndian.PutUint32(frame, uint32(p.size))
	binary.LittleEndian.PutUint32(frame[4:], uint32(len(frame)-frameHead))
	return frame
}

// frame says that the piece from start to end is stored in the file from fileStart to fileEnd.
type frame struct{ start, end, fileStart, fileEnd int64 }

func (f frame) compressed() bool { return f.fileEnd-f.fileStart != f.end-f.start }

// reader is an open pack.
type reader struct {
	*os.File
	// users is guarded by packs.mu.
	users int

	mu sync.Mutex
	// frames lists the first frames, as far as any read has reached.
	frames []frame
}

// read returns the bytes at a location, which may have been appended since the pack was opened.
func (r *reader) read(location Location) ([]byte, error) {
	start, end := location.Offset, location.Offset+location.Size
	if start < 0 || end < start {
		return nil, errDamaged
	}
	frames, err := r.framesOf(start, end)
	if err != nil {
		return nil, err
	}
	data := make([]byte, location.Size)
	for _, f := range frames {
		from, to := max(start, f.start), min(end, f.end)
		if err := r.readFrame(f, from-f.start, data[from-start:to-start]); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// framesOf returns the frames that hold the bytes from start to end.
func (r *reader) framesOf(start, end int64) ([]frame, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var last frame
	if len(r.frames) > 0 {
		last = r.frames[len(r.frames)-1]
	}
	for head := make([]byte, frameHead); last.end < end; {
		if _, err := r.ReadAt(head, last.fileEnd); err != nil {
			return nil, err
		}
		size, stored := int64(u32(head, 0)), int64(u32(head, 4))
		if size > maxPiece || stored == 0 || stored > size {
			return nil, errDamaged
		}
		fileStart := last.fileEnd + frameHead
		last = frame{start: last.end, end: last.end + size, fileStart: fileStart, fileEnd: fileStart + stored}
		r.frames = append(r.frames, last)
	}
	first, _ := slices.BinarySearchFunc(r.frames, start+1, func(f frame, at int64) int { return cmp.Compare(f.end, at) })
	after, _ := slices.BinarySearchFunc(r.frames, end, func(f frame, at int64) int { return cmp.Compare(f.start, at) })
	return r.frames[first:after], nil
}

// frameScratch holds a frame as it is stored, and its piece. The next small blob often lies in the same one.
type frameScratch struct {
	stored, piece []byte
	reader        *reader
	frame         frame
}

var frameScratches = sync.Pool{New: func() any { return new(frameScratch) }}

// readFrame fills part from a frame's piece, starting at an offset.
func (r *reader) readFrame(f frame, offset int64, part []byte) error {
	if !f.compressed() {
		_, err := r.ReadAt(part, f.fileStart+offset)
		return err
	}
	scratch := frameScratches.Get().(*frameScratch)
	defer frameScratches.Put(scratch)
	if scratch.reader != r || scratch.frame != f {
		if err := scratch.decode(r, f); err != nil {
			return err
		}
	}
	copy(part, scratch.piece[offset:])
	return nil
}

func (scratch *frameScratch) decode(r *reader, f frame) error {
	scratch.reader = nil
	stored := int(f.fileEnd - f.fileStart)
	scratch.stored = slices.Grow(scratch.stored[:0], stored)[:stored]
	if _, err := r.ReadAt(scratch.stored, f.fileStart); err != nil {
		return err
	}
	size := int(f.end - f.start)
	scratch.piece = slices.Grow(scratch.piece[:0], size)[:size]
	err := delta.Decode(scratch.piece, scratch.stored)
	if err == nil {
		scratch.reader = r
		scratch.frame = f
	}
	return err
}
