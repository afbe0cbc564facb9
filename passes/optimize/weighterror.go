package optimize

import (
	"math"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/internal/lanes"
	"github.com/rigbuild/rigbuild/passes/model"
)

// WeightErrorBound bounds the cost of moving weight between two influences.
//
// Dropping or rounding a vertex's weights moves shares m₁, m₂... from some of its influences to others.
// That moves the vertex v by the sum of mₖ·Dₖ·v, where Dₖ is the difference between the two influences'
// transforms, so by no more than (m₁+m₂+...) times the largest |Dₖ·v|. And |D·v| is at most
// |D·Centre| + |D|·|v - Centre|. So a few numbers for each pair of influences bound all their vertices.
type WeightErrorBound struct {
	Centre geom.Vec3
	// Share is the most weight that any of the pair's vertices moves in all, and Lever the largest
	// product of a vertex's share and its distance from Centre.
	Share, Lever float64
	From, To     int32 // indices into Probes.Slots
}

// bound sets distances to the most that the pair's vertices move, given the transforms of its influences.
func (d *WeightErrorBound) bound(distances *lanes.Floats, from, to *lanes.Affine) {
	distances.SetBallGap(from, to, &d.Centre, d.Share, d.Lever)
}

// weightErrorTable collects the vertices whose weights changed.
type weightErrorTable struct {
	indexOf map[uint64]int32
	// recent avoids most look-ups in indexOf. It holds one more than the index of a pair with each hash.
	recent [64]int32
	pairs  []influencePair
	// moves is a list of chunks, so that it grows without a copy.
	moves [][]weightMove
	gains []gain
	// morphReach is how far morph targets may move the vertex that is being added.
	morphReach float64
}

type influencePair struct {
	from, to uint32 // indices into InfluenceBounds.Influences
	sum      geom.Vec3
	weight   float64
}

type weightMove struct {
	at                geom.Vec3f
	share, morphReach float32
	pair              int32
}

type gain struct {
	influence uint32
	amount    float64
}

// add records a vertex that has weights w and dropped in the source, and kept in the export.
func (t *weightErrorTable) add(
	influences *InfluenceBounds, at geom.Vec3, w *model.WideWeights, kept *[model.MaxWideWeights]float64,
	dropped []model.DroppedWeight,
) {
	const negligible = 1e-7 // the rounding of a float32
	sourceShare := model.KeptShare(dropped)
	moved := 0.0
	t.gains = t.gains[:0]
	for i := range w.Count {
		amount := kept[i] - float64(float64(w.Weight[i])*sourceShare)
		t.gains = append(t.gains, gain{influences.Index[w.Influence[i]], amount})
		moved += float64(0.5 * (amount + math.Abs(amount)))
	}
	if moved < negligible {
		return
	}
	for _, s := range dropped {
		t.gains = append(t.gains, gain{influences.Index[s.Influence], -float64(s.Weight)})
	}
	// Any matching of losses with gains will do.
	gainer := 0
	for _, loser := range t.gains {
		for unmatched := -loser.amount; unmatched > negligible && gainer < len(t.gains); {
			g := &t.gains[gainer]
			if g.amount <= negligible {
				gainer++
				continue
			}
			matched := min(unmatched, g.amount)
			unmatched = unmatched - matched
			g.amount = g.amount - matched
			t.move(loser.influence, g.influence, at, moved)
		}
	}
}

func (t *weightErrorTable) pairIndex(from, to uint32) int32 {
	recent := &t.recent[(from*13+to)%uint32(len(t.recent))]
	if *recent > 0 && t.pairs[*recent-1].from == from && t.pairs[*recent-1].to == to {
		return *recent - 1
	}
	key := pairKey(from, to)
	index, ok := t.indexOf[key]
	if !ok {
		if t.indexOf == nil {
			t.indexOf = map[uint64]int32{}
		}
		index = int32(len(t.pairs))
		t.indexOf[key] = index
		t.pairs = append(t.pairs, influencePair{from: from, to: to})
	}
	*recent = index + 1
	return index
}

func (t *weightErrorTable) move(from, to uint32, at geom.Vec3, share float64) {
	// The centre is weighted towards the vertices that move the most, since they set the bound.
	index := t.pairIndex(min(from, to), max(from, to))
	weight := float64(share * share)
	t.pairs[index].add(at.Scale(weight), weight)
	const firstChunk, largestChunk = 64, 1024
	if last := len(t.moves) - 1; last < 0 || len(t.moves[last]) == cap(t.moves[last]) {
		t.moves = append(t.moves, make([]weightMove, 0, min(firstChunk*(len(t.moves)+1), largestChunk)))
	}
	chunk := &t.moves[len(t.moves)-1]
	*chunk = append(*chunk, weightMove{at.Narrow(), float32(share), float32(t.morphReach), index})
}

func (p *influencePair) add(sum geom.Vec3, weight float64) {
	p.sum = p.sum.Add(sum)
	p.weight += weight
}

// joinWeightErrors gives each pair of influences in any of the tables its WeightErrorBound.
func joinWeightErrors(tables []*weightErrorTable, influences *InfluenceBounds) (slots []Slot, bounds []WeightErrorBound) {
	var all weightErrorTable
	for _, t := range tables {
		for _, pair := range t.pairs {
			index := all.pairIndex(pair.from, pair.to)
			all.pairs[index].add(pair.sum, pair.weight)
		}
	}
	indexOf := map[uint32]int32{}
	slotOf := func(influence uint32) int32 {
		if _, ok := indexOf[influence]; !ok {
			indexOf[influence] = int32(len(slots))
			measured := &influences.Influences[influence]
			slots = append(slots, Slot{measured.Matrix, int64(measured.Node)})
		}
		return indexOf[influence]
	}
	bounds = make([]WeightErrorBound, len(all.pairs))
	for i, pair := range all.pairs {
		bounds[i] = WeightErrorBound{Centre: pair.sum.Scale(1 / pair.weight), From: slotOf(pair.from), To: slotOf(pair.to)}
	}
	var joined []*WeightErrorBound
	for _, t := range tables {
		joined = joined[:0]
		for _, pair := range t.pairs {
			joined = append(joined, &bounds[all.pairIndex(pair.from, pair.to)])
		}
		for _, chunk := range t.moves {
			for i := range chunk {
				joined[chunk[i].pair].cover(&chunk[i])
			}
		}
	}
	return slots, bounds
}

// cover raises the bound to hold one move.
func (d *WeightErrorBound) cover(move *weightMove) {
	share := float64(move.share)
	if share > d.Share {
		d.Share = share
	}
	distance := move.at.Wide().Sub(d.Centre).Len() + float64(move.morphReach)
	if lever := float64(share * distance); lever > d.Lever {
		d.Lever = lever
	}
}
