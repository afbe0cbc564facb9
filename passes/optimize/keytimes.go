package optimize

import (
	"math"
	"math/bits"
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
)

// What the description of an array costs in the file, and each key's time.
const (
	accessorBytes = 110
	timeBytes     = 3
	// sharedPrice is one track's part of that for evenly spaced times, which others are likely to use too.
	sharedPrice = 0.2
)

// recentLists is how many of a clip's lists of key times are tried for each track.
const recentLists = 6

// trackPacker chooses the key times and the bits of one track after another. A list of times costs as much as
// dozens of keys, so tracks share them.
type trackPacker struct {
	*fitter
	// lists are those that the clip uses, in order. even[i] has every point that is a multiple of strides[i], and the last.
	lists [][]uint32
	even  [len(strides)][]uint32
	own   []uint32
	best  packedTrack
	// reach is the largest coordinate of a position or scale.
	reach float64
	// bytes is about what the clip's tracks cost so far.
	bytes float64
}

var strides = [...]int{1, 2, 3, 4, 6, 10, math.MaxInt32}

type packedTrack struct {
	points       []uint32
	bits         Bits
	erred, bytes float64
}

func (p *trackPacker) start(f *fitter, points int) {
	p.fitter = f
	p.lists = p.lists[:0]
	p.bytes = 0
	for i, stride := range strides {
		p.even[i] = p.even[i][:0]
		for point := 0; point < points-1; point += stride {
			p.even[i] = append(p.even[i], uint32(point))
		}
		p.even[i] = append(p.even[i], uint32(points-1))
	}
}

// choose returns the cheapest way to store the fitter's track.
func (p *trackPacker) choose(allowed float64) packedTrack {
	const skipShare = 0.9 // the rest is for rounding
	p.allowAll(float64(skipShare * allowed))
	p.reach = 0
	for i := 0; i < len(p.values) && p.grids != nil; i++ {
		p.reach = max(p.reach, vectorOf(geom.Quatf(p.values[i]).Wide()).MaxAbs())
	}
	p.best = packedTrack{bytes: math.Inf(1)}
	for _, points := range p.even {
		if !p.consider(points, allowed, float64(sharedPrice*p.priceOf(points))) {
			break
		}
	}
	for _, points := range p.lists[max(len(p.lists)-recentLists, 0):] {
		if len(points) < len(p.best.points) {
			p.consider(points, allowed, 0)
		}
	}
	const likelySharers = 1.5
	if p.best.bytes > accessorBytes/likelySharers {
		p.own = p.appendFewest(p.own[:0])
		p.consider(p.own, allowed, p.priceOf(p.own)/likelySharers)
	}
	p.use(p.best.points)
	return p.best
}

func (p *trackPacker) use(points []uint32) {
	if p.priceOf(points) > 0 {
		p.lists = append(p.lists, slices.Clone(points))
	}
}

// cheapest returns the times for a track of floats: those of every point, if that saves bytes, or else its fewest.
func (p *trackPacker) cheapest(fewest []uint32) []uint32 {
	all := p.even[0]
	added := p.bytesOf(&packedTrack{points: all}, 0) - p.bytesOf(&packedTrack{points: fewest}, 0)
	if len(fewest) > 2 && added+float64(sharedPrice*p.priceOf(all)) < p.priceOf(fewest) {
		fewest = all
	}
	p.use(fewest)
	return fewest
}

// priceOf returns the bytes that a list of times would add to the clip.
func (p *trackPacker) priceOf(points []uint32) float64 {
	if slices.ContainsFunc(p.lists[max(len(p.lists)-4*recentLists, 0):], func(list []uint32) bool { return slices.Equal(list, points) }) {
		return 0
	}
	return float64(accessorBytes + timeBytes*len(points))
}

// consider makes keys at some points the best choice, if they are cheaper. It reports whether they are near enough.
func (p *trackPacker) consider(points []uint32, allowed, price float64) bool {
	skipped, ok := p.errorOfKeys(points)
	if !ok {
		return false
	}
	track := packedTrack{points: points}
	var step float64
	track.bits, step = p.bitsFor(math.Sqrt(max(float64(allowed*allowed)-skipped, 0)))
	track.erred = math.Sqrt(skipped + float64(step*step))
	track.bytes = price + p.bytesOf(&track, step)
	if track.bytes < p.best.bytes || p.best.points == nil {
		p.best = track
	}
	return true
}

// bitsFor returns the fewest bits with which rounding errs by no more than allowed, and about how far it then does.
func (p *trackPacker) bitsFor(allowed float64) (Bits, float64) {
	isRotation := p.grids == nil
	if !isRotation && !p.profile.Packing.DeltaCoded {
		return Float32, 0
	}
	// A rotation's components span √2, and an error in one turns it twice as far.
	fewest, most := Bits(1), Bits(60)
	perStep := 0.6
	if isRotation {
		fewest, most = minRotationBits, MaxRotationBits
		perStep = 1.8
	}
	if !p.profile.Packing.DeltaCoded {
		fewest = most
	}
	erred := float64(perStep * fewest.Step())
	for count := fewest; count <= most; count++ {
		if erred <= allowed && (isRotation || p.reach < float64(MaxSteps*count.Step())) {
			return count, erred
		}
		erred = float64(erred * 0.5)
	}
	return Float32, 0
}

// bytesOf estimates what a track's values cost. step is about the distance between those that can be stored.
func (p *trackPacker) bytesOf(track *packedTrack, step float64) float64 {
	switch {
	case track.bits == Float32 && p.grids == nil:
		return float64(16 * len(track.points))
	case track.bits == Float32:
		return float64(12 * len(track.points))
	case !p.profile.Packing.DeltaCoded:
		return float64(8 * len(track.points))
	}
	total := 0
	for i, point := range track.points[1:] {
		gap := p.gap(geom.Quatf(p.values[point]).Wide(), geom.Quatf(p.values[track.points[i]]).Wide())
		total += 3 * (1 + bits.Len32(uint32(min(gap/step, MaxSteps))))
	}
	return float64(float64(total) * (1.0 / 8))
}

// allowAll lets every point err as far.
func (f *fitter) allowAll(allowed float64) {
	f.allowed = sized(f.allowed, len(f.values))
	f.trial = sized(f.trial, len(f.values))
	f.errors = sized(f.errors, len(f.values))
	for point := range f.allowed {
		f.allowed[point] = float32(allowed * allowed)
	}
}

// errorOfKeys returns the largest squared error of the points between some keys, if none is more than allowed.
func (f *fitter) errorOfKeys(points []uint32) (worst float64, ok bool) {
	for i, point := range points[1:] {
		start, end := int(points[i]), int(point)
		if end == start+1 {
			continue
		}
		if !f.fits(start, end, f.stored(start), f.stored(end)) {
			return 0, false
		}
		worst = max(worst, float64(slices.Max(f.trial[start+1:end])))
	}
	return worst, true
}

// appendFewest appends the points of the longest spans that fit.
func (f *fitter) appendFewest(points []uint32) []uint32 {
	points = append(points, 0)
	from := f.stored(0)
	for start := 0; start < len(f.values)-1; {
		start, from = f.longestSpan(start, from)
		points = append(points, uint32(start))
	}
	return points
}
