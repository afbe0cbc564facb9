package optimize

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// vertexMeter skins one vertex after another, as the source does and as the file does, on the frames of a batch.
type vertexMeter struct {
	batch          *poseBatch
	worst, weights Worst

	// main and others are the vertex's influences in the source, and node is that of main.
	main   uint32
	node   int32
	others []sourceShare
	// played is empty for a vertex that is in no triangle of the file.
	played []playedShare

	// These have an entry for each frame, and are kept only to be reused.
	near, moved, missed, lost [framesAtOnce]geom.Vec3
}

// sourceShare is how much of a vertex an influence moves with the stored weights, and how much more with the source's.
type sourceShare struct {
	influence  uint32
	kept, lost float64
}

// playedShare is how much of a vertex an influence of the file moves.
type playedShare struct {
	influence int
	weight    float64
}

// setSource takes all the weights of a vertex, and those that remain of them in the file.
func (m *vertexMeter) setSource(main uint32, all, kept []model.DroppedWeight) {
	m.main = main
	m.others = m.others[:0]
	for _, w := range all {
		isListed := slices.ContainsFunc(m.others, func(other sourceShare) bool { return other.influence == w.Influence })
		if w.Influence != main && !isListed {
			share := shareOf(kept, w.Influence)
			m.others = append(m.others, sourceShare{w.Influence, share, shareOf(all, w.Influence) - share})
		}
	}
}

func shareOf(weights []model.DroppedWeight, influence uint32) float64 {
	var own, total float64
	for _, w := range weights {
		if w.Influence == influence {
			own += float64(w.Weight)
		}
		total += float64(w.Weight)
	}
	return own / total
}

func (m *vertexMeter) setPlayed(stored *wideWeights, rider, steps int) {
	m.played = m.played[:0]
	if rider != Static {
		m.played = append(m.played, playedShare{rider, 1})
	} else {
		for i := range stored.count() {
			m.played = append(m.played, playedShare{int(stored.Influence[i]), float64(stored.Weight[i]) / float64(steps)})
		}
	}
	isLacking := func(share playedShare) bool { return share.influence != Static && m.batch.lacking[share.influence] }
	if slices.ContainsFunc(m.played, isLacking) {
		m.played = m.played[:0]
	}
}

// measure takes the vertex's position in the source and in the file, on a range of the batch's frames. The other
// influences count from where the main one puts it, so that rounding does not grow as a clip travels.
func (m *vertexMeter) measure(source, packed geom.Vec3, from, to int) {
	near, moved := m.near[from:to], m.moved[from:to]
	missed, lost := m.missed[from:to], m.lost[from:to]
	geom.PointUnderEach(near, m.batch.source[m.main][from:to], source)
	copy(missed, near)
	if len(m.others) > 0 {
		clear(lost)
		for _, share := range m.others {
			geom.PointUnderEach(moved, m.batch.source[share.influence][from:to], source)
			for f := range moved {
				away := moved[f].Sub(near[f])
				missed[f] = missed[f].Add(away.Scale(share.kept))
				lost[f] = lost[f].Add(away.Scale(share.lost))
			}
		}
		m.raise(&m.weights, lost, from)
	}
	if len(m.played) == 0 {
		return
	}
	for _, share := range m.played {
		geom.PointUnderEach(moved, m.batch.played[share.influence][from:to], packed)
		for f := range moved {
			missed[f] = missed[f].Sub(moved[f].Scale(share.weight))
		}
	}
	m.raise(&m.worst, missed, from)
}

// raise notes the longest of some offsets, which start at a frame of the batch.
func (m *vertexMeter) raise(worst *Worst, offsets []geom.Vec3, from int) {
	longest := float64(worst.Distance * worst.Distance)
	for f, offset := range offsets {
		if squared := offset.Dot(offset); squared > longest {
			longest = squared
			worst.raise(math.Sqrt(squared), m.batch.first+from+f, m.node)
		}
	}
}
