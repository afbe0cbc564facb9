package optimize

import (
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/internal/lanes"
	"github.com/rigbuild/rigbuild/passes/model"
)

// Measurement holds true bounds for one clip, over all its frames and subframes, as the player will pose it.
type Measurement struct {
	// Error covers merging, collapse, key reduction and packing. Weights covers dropped and rounded weights.
	Error, Weights Worst
	// OnFrames is Error without the subframes, which no choice of keys on frames may be able to follow. With
	// Profile.FreeKeys it is Error.
	OnFrames Worst
	// AtSteps is Error if that comes of sliding where the source jumps; else zero.
	AtSteps Worst
	// PerFrame holds Error for each frame, with the subframes that are nearest to it.
	PerFrame []float32
	// Bounds holds every vertex.
	Bounds geom.Box
}

// Worst is the largest of some distances, in metres, and where it occurs.
type Worst struct {
	Distance float64
	Frame    int
	Node     int32
}

// raise keeps the larger distance.
func (w *Worst) raise(distance float64, frame int, node int32) {
	if distance > w.Distance {
		*w = Worst{distance, frame, node}
	}
}

// errorMeter poses source and export side by side. After the first block of frames it visits only what can change.
type errorMeter struct {
	source sourcePlayer
	export exportPlayer
	boxes  []meterBox
	slots  []meterSlot
	pairs  []meterPair
	// The lists hold all boxes, slots and pairs on the first block, and then those that vary.
	boxList  []*meterBox
	slotList []*meterSlot
	pairList []*meterPair
	// inSource and inExport are one box, as each poses it.
	inSource, inExport lanes.Affine
}

// meterBox is a Probe, with the nodes that are still in this clip folded into it.
type meterBox struct {
	node, bone       *lanes.Affine
	inNode, inBone   geom.Affine
	rounding         float64
	worst            float64 // its largest error
	firstFrameMargin float64 // its bone's
	source           int32   // the rig's node
	vertices         bool
	varies           bool
}

// meterSlot is a Slot, folded in the same way.
type meterSlot struct {
	node   *lanes.Affine
	inNode geom.Affine
	world  lanes.Affine
	varies bool
}

// meterPair is a WeightErrorBound with its two slots.
type meterPair struct {
	*WeightErrorBound
	from, to *meterSlot
	source   int32 // the rig's node of from
}

// laneWorst is the largest distance in each lane of a block, and its node.
type laneWorst struct {
	distances lanes.Floats
	nodes     [lanes.Count]int32
}

func (w *laneWorst) raise(distances *lanes.Floats, node int32) {
	for lane, distance := range distances {
		if distance > w.distances[lane] {
			w.distances[lane] = distance
			w.nodes[lane] = node
		}
	}
}

// measure fills m in. The cost of weights does not depend on the keys, so it is measured only withWeights.
func (e *errorMeter) measure(r *reducer, m *Measurement, withWeights bool) {
	margin := e.start(r, withWeights)
	m.Error = Worst{Node: model.None}
	if withWeights {
		m.PerFrame = make([]float32, r.clip.Frames)
		m.Weights = Worst{Node: model.None}
	}
	clear(m.PerFrame)
	var bounds lanes.Box
	bounds.Fill(r.probes.Still)
	for b := range blocks(0, r.clip.Frames) {
		e.measureBlock(r, b, m, &bounds)
		if b.samples[0] == 0 {
			e.dropStill(m.PerFrame)
		}
	}
	m.Bounds = bounds.Merged() // the file's bounds are those of its frames
	if !m.Bounds.Empty() {     // stored vertices lie up to their rounding outside the boxes
		m.Bounds = geom.Box{Min: m.Bounds.Min.Sub(geom.Splat(margin)), Max: m.Bounds.Max.Add(geom.Splat(margin))}
	}
	m.OnFrames = m.Error

	if len(r.clip.Subframes) > 0 {
		e.export.start(r)
	}
	for b := range blocks(r.clip.Frames, r.clip.Samples()) {
		e.measureBlock(r, b, m, &bounds)
	}
	if r.profile.FreeKeys {
		m.OnFrames = m.Error
	}
}

// dropStill takes what never moves off the lists, once it is measured. Its error holds on every frame.
func (e *errorMeter) dropStill(perFrame []float32) {
	var unchanging float32
	for _, box := range e.boxList {
		if !box.varies {
			unchanging = max(unchanging, float32(box.worst))
		}
	}
	for frame := range perFrame {
		perFrame[frame] = max(perFrame[frame], unchanging)
	}
	e.boxList = slices.DeleteFunc(e.boxList, func(box *meterBox) bool { return !box.varies })
	e.slotList = slices.DeleteFunc(e.slotList, func(slot *meterSlot) bool { return !slot.varies })
	e.pairList = slices.DeleteFunc(e.pairList, func(d *meterPair) bool { return !d.from.varies && !d.to.varies })
}

// measureBlock raises m's errors and widens bounds by some samples.
func (e *errorMeter) measureBlock(r *reducer, b *block, m *Measurement, bounds *lanes.Box) {
	e.source.pose(b)
	e.export.pose(b)
	e.poseSlots()
	var boxes, weights laneWorst
	var distances lanes.Floats
	for _, box := range e.boxList {
		e.measureBox(box, &distances, bounds)
		if b.samples[0] == 0 {
			distances[0] += box.firstFrameMargin
		}
		boxes.raise(&distances, box.source)
	}
	for _, pair := range e.pairList {
		pair.bound(&distances, &pair.from.world, &pair.to.world)
		weights.raise(&distances, pair.source)
	}
	for lane, sample := range b.samples[:b.count] {
		frame := r.clip.NearestFrame(sample)
		m.Error.raise(boxes.distances[lane], frame, boxes.nodes[lane])
		m.Weights.raise(weights.distances[lane], frame, weights.nodes[lane])
		m.PerFrame[frame] = max(m.PerFrame[frame], float32(boxes.distances[lane]))
	}
}

// measureBox sets distances to the error of a box, and widens bounds by it.
func (e *errorMeter) measureBox(box *meterBox, distances *lanes.Floats, bounds *lanes.Box) {
	e.inSource.SetMul(box.node, &box.inNode)
	e.inExport.SetMul(box.bone, &box.inBone)
	if box.vertices {
		bounds.AddCube(&e.inExport)
	}
	distances.SetCubeGap(&e.inExport, &e.inSource)
	for lane := range distances {
		distances[lane] += box.rounding
		if distances[lane] > box.worst {
			box.worst = distances[lane]
		}
	}
}

// poseSlots follows the source's current pose.
func (e *errorMeter) poseSlots() {
	for _, slot := range e.slotList {
		slot.world.SetMul(slot.node, &slot.inNode)
	}
}

// start returns the most that storing moves any vertex.
func (e *errorMeter) start(r *reducer, withWeights bool) (margin float64) {
	probes := r.probes
	e.source.start(r.clip, probes.Nodes)
	e.export.start(r)
	// The file's ranges are float32 in the output's unit, so each bone's position may be off by their rounding.
	slack := float64(2 * float32Rounding * r.plan.Positions.reach())
	e.boxes = slices.Grow(e.boxes[:0], len(probes.Boxes))[:len(probes.Boxes)]
	e.boxList = e.boxList[:0]
	for i := range probes.Boxes {
		probe := &probes.Boxes[i]
		box := &e.boxes[i]
		node := &e.source.nodes[probe.Node]
		bone := e.export.bone(probe.Bone)
		rounding := float64(probe.Rounding * r.stretch(probe.Bone))
		box.node = node.fold(&box.inNode, &probe.InNode)
		box.bone = &bone.world
		box.inBone = probe.InBone
		box.rounding = rounding + slack + probe.WeightRounding
		box.worst = 0
		box.firstFrameMargin = bone.firstFrameMargin
		box.source = probes.Nodes[probe.Node].Node
		box.vertices = probe.Vertices != 0
		box.varies = node.varies || bone.varies
		e.boxList = append(e.boxList, box)
		margin = max(margin, rounding)
	}
	e.slotList = e.slotList[:0]
	e.pairList = e.pairList[:0]
	if withWeights {
		e.startWeights(probes)
	}
	return margin
}

func (e *errorMeter) startWeights(probes *Probes) {
	e.slots = slices.Grow(e.slots[:0], len(probes.Slots))[:len(probes.Slots)]
	e.pairs = slices.Grow(e.pairs[:0], len(probes.WeightErrorBounds))
	for i := range probes.Slots {
		slot := &e.slots[i]
		node := &e.source.nodes[probes.Slots[i].Node]
		slot.node = node.fold(&slot.inNode, &probes.Slots[i].Matrix)
		slot.varies = node.varies
		e.slotList = append(e.slotList, slot)
	}
	for i := range probes.WeightErrorBounds {
		d := &probes.WeightErrorBounds[i]
		source := probes.Nodes[probes.Slots[d.From].Node].Node
		e.pairs = append(e.pairs, meterPair{d, &e.slots[d.From], &e.slots[d.To], source})
		e.pairList = append(e.pairList, &e.pairs[i])
	}
}
