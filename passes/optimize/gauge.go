package optimize

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/internal/parallel"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// Measurement holds true bounds for one clip, over all its frames, as the player will pose it.
type Measurement struct {
	// Error covers merging, collapse, key reduction and packing. Weights covers dropped and rounded weights.
	Error, Weights Worst
	// PerFrame holds Error for each frame.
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

// Raise keeps the larger distance.
func (w *Worst) Raise(distance float64, frame int, node int32) {
	if distance > w.Distance {
		*w = Worst{distance, frame, node}
	}
}

// gauge poses source and export side by side. After the first frame it visits only what can change.
type gauge struct {
	source, export, slots model.Pose
	nodes                 []gaugeNode
	bones                 []gaugeBone
	// The lists hold all nodes, bones, boxes, slots and drifts at first, and then those that vary.
	nodeList, boneList, boxList, slotList, driftList []int32
}

type gaugeNode struct {
	model.Tracks
	varies bool
}

type gaugeBone struct {
	tracks [Kinds]cursor
	local  geom.TRS
	varies bool
	// doubt is how far the first frame may lie from where it is measured. A player reaches it through a
	// span that may normalise the stored rotations, or not, depending on the clip before.
	doubt float64
}

// cursor plays one track forward.
type cursor struct {
	keys     []Key // from the start of the current span
	from, to geom.Quat
}

func (g *gauge) measure(r *reducer) Measurement {
	g.start(r)
	probes := r.probes
	m := Measurement{PerFrame: make([]float32, r.clip.Frames), Bounds: probes.Still}
	m.Error.Node, m.Weights.Node = model.None, model.None
	// The file's ranges are float32 in the output's unit, so each bone's position may be off by their rounding.
	slack := float64(2 * float32Rounding * r.plan.Positions.reach())
	var unchanging float64 // the worst error among the boxes that never move
	for frame := range r.clip.Frames {
		g.pose(r, frame)
		worst := unchanging
		for _, i := range g.boxList {
			probe := &probes.Boxes[i]
			want, got := probe.InNode, probe.InBone
			if want.SetMul(&g.source[probe.Node], &want); probe.Bone != model.None {
				got.SetMul(&g.export[probe.Bone], &got)
			}
			if probe.Vertices != 0 {
				box := got.CubeBounds()
				m.Bounds.Add(box.Min)
				m.Bounds.Add(box.Max)
			}
			gap := got.Sub(want)
			rounding := float64(probe.Rounding*r.stretch(probe.Bone)) + slack
			if rough := gap.O.Abs().Add(gap.X.Abs()).Add(gap.Y.Abs()).Add(gap.Z.Abs()); frame > 0 && rough.Len()+rounding <= worst {
				continue
			}
			distance := gap.CubeReach() + rounding
			if frame == 0 && !g.boxVaries(probe) {
				unchanging = max(unchanging, distance)
			}
			if frame == 0 && probe.Bone != model.None {
				distance += g.bones[probe.Bone].doubt
			}
			worst = max(worst, distance)
			m.Error.Raise(distance, frame, probes.Nodes[probe.Node].Node)
		}
		m.PerFrame[frame] = float32(worst)
		for _, i := range g.slotList {
			g.slots[i].SetMul(&g.source[probes.Slots[i].Node], &probes.Slots[i].Matrix)
		}
		for _, i := range g.driftList {
			d := &probes.Drifts[i]
			if distance := d.bound(&g.slots[d.From], &g.slots[d.To]); distance > m.Weights.Distance {
				m.Weights = Worst{distance, frame, probes.Nodes[probes.Slots[d.From].Node].Node}
			}
		}
		if frame == 0 {
			g.keepVarying(probes)
		}
	}
	// Stored vertices lie up to their rounding outside the boxes.
	margin := 0.0
	for i := range probes.Boxes {
		margin = max(margin, float64(probes.Boxes[i].Rounding*r.stretch(probes.Boxes[i].Bone)))
	}
	if !m.Bounds.Empty() {
		m.Bounds = geom.Box{Min: m.Bounds.Min.Sub(geom.Splat(margin)), Max: m.Bounds.Max.Add(geom.Splat(margin))}
	}
	return m
}

func (g *gauge) start(r *reducer) {
	probes := r.probes
	g.source, g.export, g.slots = parallel.Resize(g.source, len(probes.Nodes)), parallel.Resize(g.export, len(r.bones)), parallel.Resize(g.slots, len(probes.Slots))
	g.nodes, g.bones = parallel.Resize(g.nodes, len(probes.Nodes)), parallel.Resize(g.bones, len(r.bones))
	for i := range probes.Nodes {
		node, own := &probes.Nodes[i], &g.nodes[i]
		own.Tracks = r.clip.Of(node.Node)
		own.varies = own.Len() > 1 || node.Parent != model.None && g.nodes[node.Parent].varies
	}
	for b := range g.bones {
		bone, own := &r.plan.Bones[b], &g.bones[b]
		own.varies = bone.Parent != model.None && g.bones[bone.Parent].varies
		if bone.Parent != model.None {
			own.doubt = g.bones[bone.Parent].doubt
		}
		own.local = geom.TRS{T: r.grids[Position].Store(bone.Local.T), S: r.grids[Scale].Store(bone.Local.S), R: r.profile.StoreRotation(bone.Local.R)}
		for kind := range Kinds {
			if keys := r.kept.Of(TrackIndex(b, kind)); len(keys) > 0 {
				value := r.stored(&keys[0], kind)
				own.set(kind, value)
				if len(keys) > 1 {
					own.tracks[kind], own.varies = cursor{keys, value, r.stored(&keys[1], kind)}, true
				}
			}
		}
		if q := own.local.R; bone.Moving(Rotation) {
			own.doubt += float64(2 * math.Abs(q.Dot(q)-1) * geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}.Len() * r.bones[b].weight[Rotation])
		}
	}
	g.nodeList, g.boneList, g.boxList = upTo(g.nodeList, len(g.nodes)), upTo(g.boneList, len(g.bones)), upTo(g.boxList, len(probes.Boxes))
	g.slotList, g.driftList = upTo(g.slotList, len(probes.Slots)), upTo(g.driftList, len(probes.Drifts))
}

func upTo(list []int32, n int) []int32 {
	list = parallel.Resize(list, n)
	for i := range list {
		list[i] = int32(i)
	}
	return list
}

func (g *gauge) boxVaries(probe *Probe) bool {
	return g.nodes[probe.Node].varies || probe.Bone != model.None && g.bones[probe.Bone].varies
}

func (g *gauge) keepVarying(probes *Probes) {
	slotVaries := func(i int32) bool { return g.nodes[probes.Slots[i].Node].varies }
	keepIf(&g.nodeList, func(i int32) bool { return g.nodes[i].varies })
	keepIf(&g.boneList, func(b int32) bool { return g.bones[b].varies })
	keepIf(&g.boxList, func(i int32) bool { return g.boxVaries(&probes.Boxes[i]) })
	keepIf(&g.slotList, slotVaries)
	keepIf(&g.driftList, func(i int32) bool { return slotVaries(probes.Drifts[i].From) || slotVaries(probes.Drifts[i].To) })
}

func keepIf(list *[]int32, keep func(int32) bool) {
	*list = slices.DeleteFunc(*list, func(i int32) bool { return !keep(i) })
}

func (g *gauge) pose(r *reducer, frame int) {
	for _, i := range g.nodeList {
		node := &r.probes.Nodes[i]
		g.source.Set(i, node.Parent, g.nodes[i].At(frame, node.Rest))
	}
	for _, b := range g.boneList {
		own := &g.bones[b]
		for kind := range Kinds {
			c := &own.tracks[kind]
			if c.keys == nil || frame == 0 {
				continue
			}
			if frame == int(c.keys[1].Frame) {
				// The player reaches a key through its span, so the value is normalised as the span's are.
				own.set(kind, r.between(c, kind, 1))
				if c.keys = c.keys[1:]; len(c.keys) > 1 {
					c.from, c.to = c.to, r.stored(&c.keys[1], kind)
				}
				continue
			}
			own.set(kind, r.between(c, kind, float64(frame-int(c.keys[0].Frame))/float64(c.keys[1].Frame-c.keys[0].Frame)))
		}
		g.export.Set(b, r.plan.Bones[b].Parent, own.local)
	}
}

func (b *gaugeBone) set(kind Kind, value geom.Quat) {
	switch kind {
	case Position:
		b.local.T = geom.Vec3{X: value.X, Y: value.Y, Z: value.Z}
	case Scale:
		b.local.S = geom.Vec3{X: value.X, Y: value.Y, Z: value.Z}
	default:
		b.local.R = value
	}
}

func (r *reducer) stored(key *Key, kind Kind) geom.Quat {
	if kind == Rotation {
		return r.profile.StoreRotation(key.Rotation())
	}
	v := r.grids[kind].Store(key.Vector())
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z}
}

func (r *reducer) between(c *cursor, kind Kind, t float64) geom.Quat {
	if kind == Rotation && c.from != c.to {
		return r.profile.Turn(c.from, c.to, t)
	}
	return c.from.Add(c.to.Sub(c.from).Scale(t))
}
