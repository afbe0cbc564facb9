package optimize

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/internal/lanes"
	"github.com/rigbuild/rigbuild/passes/model"
)

// BlendPairs lists the influences between which rounding may move weight: each vertex's strongest, and any other.
type BlendPairs struct {
	// Probes has only Nodes and Slots, one for each of InfluenceBounds.Influences.
	Probes
	Pairs [][2]uint32
}

// Spread bounds how far apart two influences take a point, in some poses. It is at most AtOrigin[i], plus PerUnit
// times the point's distance from the origin of influence i. Between a bone and its child, one of the former is 0.
type Spread struct {
	AtOrigin [2]float64
	PerUnit  float64
}

// FindBlendPairs looks at every vertex.
func FindBlendPairs(skin *model.Skin, influences *InfluenceBounds, rig *model.Rig) *BlendPairs {
	var table weightErrorTable
	for m := range skin.Meshes {
		for _, w := range exportedWeights(&skin.Meshes[m]) {
			for _, other := range w.Influence[1:w.Count] {
				table.pairIndex(influences.Index[w.Influence[0]], influences.Index[other])
			}
		}
	}
	blends := new(BlendPairs)
	for _, pair := range table.pairs {
		blends.Pairs = append(blends.Pairs, [2]uint32{pair.from, pair.to})
	}
	for _, measured := range influences.Influences {
		blends.Slots = append(blends.Slots, Slot{measured.Matrix, int64(measured.Node)})
	}
	blends.followNodes(rig)
	return blends
}

// exportedWeights yields those of each vertex, or once for all.
func exportedWeights(skin *model.MeshSkin) func(yield func(int, *model.WideWeights) bool) {
	return func(yield func(int, *model.WideWeights) bool) {
		var w model.WideWeights
		remaining := skin.Dropped
		for v := range skin.Weights {
			var dropped []model.DroppedWeight
			dropped, remaining = model.CutDropped(remaining, v)
			skin.Exported(&w, v, dropped)
			if !yield(v, &w) {
				return
			}
		}
	}
}

// origins returns the point that each slot's matrix takes to its node. Any point will do for one with no inverse.
func (b *BlendPairs) origins() []geom.Vec3 {
	origins := make([]geom.Vec3, len(b.Slots))
	for i := range origins {
		if inverse, ok := b.Slots[i].Matrix.Inverse(); ok {
			origins[i] = inverse.O
		}
	}
	return origins
}

// MeasureSpreads returns that of each pair, over a clip.
func MeasureSpreads(clip *model.Clip, blends *BlendPairs) []Spread {
	var e errorMeter
	e.source.start(clip, blends.Nodes)
	e.startWeights(&blends.Probes)
	origins := blends.origins()
	spreads := make([]Spread, len(blends.Pairs))
	var distances lanes.Floats
	for b := range blocks(0, clip.Samples()) {
		e.source.pose(b)
		e.poseSlots()
		for i, pair := range blends.Pairs {
			from, to := &e.slots[pair[0]], &e.slots[pair[1]]
			if b.samples[0] > 0 && !from.varies && !to.varies {
				continue
			}
			spread := &spreads[i]
			for side, slot := range pair {
				distances.SetBallGap(&from.world, &to.world, &origins[slot], 1, 0)
				spread.AtOrigin[side] = max(spread.AtOrigin[side], slices.Max(distances[:b.count]))
			}
			for lane := range b.count {
				gap := geom.Affine{
					X: from.world.X.At(lane).Sub(to.world.X.At(lane)),
					Y: from.world.Y.At(lane).Sub(to.world.Y.At(lane)),
					Z: from.world.Z.At(lane).Sub(to.world.Z.At(lane)),
				}
				spread.PerUnit = max(spread.PerUnit, gap.Stretch())
			}
		}
	}
	return spreads
}

// weightPacker judges what rounding one vertex's weights costs, over all clips.
type weightPacker struct {
	index   []uint32 // as InfluenceBounds.Index
	origins []geom.Vec3
	spreads map[uint64]*Spread
	allowed float64
}

func pairKey(from, to uint32) uint64 { return uint64(from)<<32 | uint64(to) }

func newWeightPacker(in *BindInput) *weightPacker {
	p := &weightPacker{index: in.InfluenceBounds.Index, origins: in.Blends.origins(), spreads: map[uint64]*Spread{}}
	_, p.allowed = in.allowances()
	for i, pair := range in.Blends.Pairs {
		widest := new(Spread)
		for _, spreads := range in.Spreads {
			own := &(*spreads)[i]
			widest.AtOrigin = [2]float64{max(widest.AtOrigin[0], own.AtOrigin[0]), max(widest.AtOrigin[1], own.AtOrigin[1])}
			widest.PerUnit = max(widest.PerUnit, own.PerUnit)
		}
		p.spreads[pairKey(pair[0], pair[1])] = widest
	}
	return p
}

// distances bounds how far each of a vertex's influences takes it from where the strongest does. If the mesh has
// one entry of weights for all its vertices, it covers them all.
func (p *weightPacker) distances(mesh *model.Mesh, skin *model.MeshSkin, v int, w *model.WideWeights) (apart [model.MaxWideWeights]float64) {
	end := v + 1
	if len(skin.Weights) == 1 {
		end = len(mesh.Positions)
	}
	strongest := p.index[w.Influence[0]]
	for ; v < end; v++ {
		position := mesh.Positions[v].Wide()
		reach := mesh.MorphReach(v, &origin).Len()
		fromStrongest := position.Sub(p.origins[strongest]).Len() + reach
		for i := 1; i < w.Count; i++ {
			other := p.index[w.Influence[i]]
			spread := p.spreads[pairKey(strongest, other)]
			fromOther := position.Sub(p.origins[other]).Len() + reach
			bound := min(spread.AtOrigin[0]+float64(spread.PerUnit*fromStrongest), spread.AtOrigin[1]+float64(spread.PerUnit*fromOther))
			apart[i] = max(apart[i], bound)
		}
	}
	return apart
}

// costOfWeights bounds how far a vertex moves if its weights w become kept.
func costOfWeights(apart *[model.MaxWideWeights]float64, w *model.WideWeights, kept *[model.MaxWideWeights]float64) (moved float64) {
	for i := 1; i < w.Count; i++ {
		moved += float64(apart[i] * math.Abs(kept[i]-float64(w.Weight[i])))
	}
	return moved
}

// chooseWeightSteps takes bytes if they are good enough for every vertex.
func (b *binder) chooseWeightSteps(exported []uint16) int {
	if b.Profile.Packing == nil {
		return b.Profile.WeightSteps
	}
	b.weightPacker = newWeightPacker(&b.BindInput)
	var kept [model.MaxWideWeights]float64
	for m := range b.Skin.Meshes {
		skin := &b.Skin.Meshes[m]
		for v, w := range exportedWeights(skin) {
			if w.Count == 1 {
				continue
			}
			roundWeights(w, exported, math.MaxUint8, new(wideWeights), &kept)
			apart := b.weightPacker.distances(&b.Geometry.Meshes[m], skin, v, w)
			if costOfWeights(&apart, w, &kept) > b.weightPacker.allowed {
				return math.MaxUint16
			}
		}
	}
	return math.MaxUint8
}

// packWeights is roundWeights for vertex v. What it costs goes to the run, so kept is left as the source's.
func (b *binder) packWeights(binding *Binding, run *vertexRun, v int, w *model.WideWeights, out *wideWeights, kept *[model.MaxWideWeights]float64) {
	// Multiples of 256 leave the low bytes alike from one vertex to the next, where delta coding drops them.
	const coarse = 256
	steps := binding.WeightSteps
	if steps == math.MaxUint16 && b.Profile.Packing.DeltaCoded {
		steps = coarse
	}
	apart := b.weightPacker.distances(&b.Geometry.Meshes[run.mesh], &b.Skin.Meshes[run.mesh], v, w)
	roundWeights(w, binding.Exported, steps, out, kept)
	cost := costOfWeights(&apart, w, kept)
	if steps == coarse && cost > b.weightPacker.allowed {
		*out = wideWeights{}
		roundWeights(w, binding.Exported, math.MaxUint16, out, kept)
		cost = costOfWeights(&apart, w, kept)
	} else if steps == coarse {
		for slot := range out.Weight {
			out.Weight[slot] *= coarse
		}
		out.Weight[0]-- // the total must be 65,535, and a whole weight wraps round to that
		cost += 2 * slices.Max(apart[:]) / math.MaxUint16
	}
	if run.weightCosts == nil {
		run.weightCosts = map[uint32]float64{}
	}
	for i := range w.Count {
		index := b.InfluenceBounds.Index[w.Influence[i]]
		if cost > run.weightCosts[index] {
			run.weightCosts[index] = cost
		}
		kept[i] = float64(w.Weight[i])
	}
}
